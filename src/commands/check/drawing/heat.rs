//! Where players died, over a level from above.

use std::collections::BTreeMap;

use gavel_ai::NavMesh;
use gavel_sim::Game;
use gavel_testkit::balance::DeathMap;
use glam::{IVec2, Vec2, Vec3};

use super::{
    DEFINITIONS, Reachability, STYLE,
    canvas::{Canvas, MARGIN},
    extent, ground, legend, places, props,
};

/// The side of a square of one colour, in pixels.
const SQUARE: f32 = 10.0;
/// The standard deviation of the spot that a death makes, in pixels.
const SPREAD: f32 = 12.0;
/// A square with less than this share of the hottest one's heat is left clear.
const FAINTEST: f32 = 0.02;
/// From the fewest deaths to the most.
const SHADES: [Vec3; 3] =
    [Vec3::new(255.0, 214.0, 64.0), Vec3::new(240.0, 80.0, 20.0), Vec3::new(120.0, 0.0, 50.0)];

/// SVG, to be put in a page.
pub(crate) fn heat_map(game: &Game, mesh: &NavMesh, deaths: &DeathMap) -> String {
    let reach = Reachability::of(game, mesh);
    let (min, max) = extent(game, mesh, &reach);
    let mut canvas = Canvas::showing(min, max);
    canvas.begin_level();
    canvas.add(r#"<g style="filter: grayscale(1) contrast(.6) brightness(1.35)">"#);
    ground::draw(&mut canvas, game, mesh, &reach);
    props(&mut canvas, game);
    canvas.add(r#"</g><g style="filter: blur(4px)">"#);
    let heat = heat(&canvas, deaths);
    let most = heat.values().copied().fold(f32::MIN_POSITIVE, f32::max);
    for (&square, &it) in heat.iter().filter(|it| it.1 / most >= FAINTEST) {
        swatch(&mut canvas, IVec2::from(square).as_vec2() * SQUARE, it / most);
    }
    canvas.add("</g></g>");
    places(&mut canvas, game, &reach);
    key(&mut canvas, deaths.cells.iter().map(|it| it.deaths).sum());

    let Vec2 { x: width, y: height } = (canvas.end + MARGIN).max(Vec2::new(0.0, 320.0)).ceil();
    format!(
        "<svg role=\"img\" aria-label=\"A heat map of deaths\" viewBox=\"0 40 {} {}\">\n\
         <style>\n{STYLE}text {{ font-size: 22px }}</style>\n{DEFINITIONS}\n{}</svg>",
        width + legend::SIZE.x,
        height - 40.0,
        canvas.body
    )
}

/// By square. Each cell's deaths are spread about it, so that a few hundred make a smooth picture.
fn heat(canvas: &Canvas, deaths: &DeathMap) -> BTreeMap<[i32; 2], f32> {
    let spread = SPREAD.max(deaths.cell_size * canvas.scale * 0.7);
    let (reach, mut heat) = ((3.0 * spread / SQUARE) as i32, BTreeMap::new());
    let last = (canvas.end / SQUARE).as_ivec2();
    for cell in &deaths.cells {
        let at = canvas.pixel(Vec3::new(cell.at[0], 0.0, cell.at[1]));
        let middle = (at / SQUARE).as_ivec2();
        let (min, max) = ((middle - reach).max(IVec2::ZERO), (middle + reach).min(last));
        for square in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| IVec2::new(x, y))) {
            let away = at.distance((square.as_vec2() + 0.5) * SQUARE) / spread;
            *heat.entry(square.into()).or_default() +=
                cell.deaths as f32 * (-away * away / 2.0).exp();
        }
    }
    heat
}

fn swatch(canvas: &mut Canvas, Vec2 { x, y }: Vec2, share: f32) {
    let (fill, opacity) = (ground::blend(SHADES, share), (0.05 + 2.2 * share).min(0.92));
    canvas.add(format_args!(
        r#"<path d="M{x:.0} {y:.0}h{SQUARE}v{SQUARE}h-{SQUARE}z" fill="{fill}" opacity="{opacity:.2}" shape-rendering="crispEdges"/>"#
    ));
}

fn key(canvas: &mut Canvas, deaths: u32) {
    let left = (canvas.end.x + MARGIN).round();
    let at = |x: f32, y: f32| Vec2::new(left + x, y);
    canvas.text("", at(0.0, 78.0), &format!("Deaths: {deaths}"));
    for (step, row) in (0..20_u8).flat_map(|step| [(step, 92.0), (step, 102.0)]) {
        swatch(canvas, at(f32::from(step) * SQUARE, row), f32::from(step) / 19.0);
    }
    canvas.text("", at(0.0, 134.0), "few");
    canvas.text("", at(146.0, 134.0), "most");
    for (y, class, path, meaning) in [
        (172.0, "spawn", super::SPAWN, "Spawn"),
        (204.0, "pickup", super::PICKUP, "Pickup or weapon"),
    ] {
        canvas.mark(class, path, at(12.0, y), 0.0, meaning);
        canvas.text("", at(34.0, y + 6.0), meaning);
    }
    legend::ruler(canvas, at(0.0, 246.0));
}
