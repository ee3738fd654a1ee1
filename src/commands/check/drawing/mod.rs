//! A level from above, as SVG. Where floors lie over one another, the upper one is shown.

mod canvas;
mod legend;

use gavel_ai::{LinkKind, NavMesh};
use gavel_sim::{Game, Matter};
use glam::{Vec2, Vec3, Vec3Swizzles};

use self::canvas::{Canvas, MARGIN};
use super::{reach::Reach, survey::link_name};

const STYLE: &str = include_str!("style.css");
const DEFINITIONS: &str = r##"<defs>
<pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M0 0h6v6H0z" fill="#fff" opacity=".7"/><path d="M0 0h2v6H0z" fill="#d10f1e"/></pattern>
<marker id="arrow" viewBox="0 -3 6 6" refX="5" markerWidth="4.5" markerHeight="4.5" orient="auto"><path d="M0 -3L6 0L0 3z" fill="context-stroke"/></marker>
</defs>"##;
const SPAWN: &str = "M0 -12L8 9L0 4L-8 9z";
const PICKUP: &str = "M0 -6L6 0L0 6L-6 0z";
const RING: &str = "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0 -22 0z";
/// The commonest first, so that the others are drawn over them.
const LINKS: [LinkKind; 6] = [
    LinkKind::Drop,
    LinkKind::Jump,
    LinkKind::Door,
    LinkKind::Lift,
    LinkKind::JumpPad,
    LinkKind::Teleporter,
];
/// From the lowest ground to the highest.
const SHADES: [Vec3; 3] =
    [Vec3::new(84.0, 140.0, 200.0), Vec3::new(150.0, 212.0, 190.0), Vec3::new(250.0, 246.0, 205.0)];

pub(super) fn svg(title: &str, game: &Game, mesh: &NavMesh, reach: &Reach) -> String {
    let (min, max) = extent(game, mesh, reach);
    let mut canvas = Canvas::showing(min, max);
    canvas.text("heading", Vec2::new(MARGIN, 40.0), title);
    canvas.begin_level();
    canvas.shadow("solid", game.rules().level().triangles_of(Matter::Solid));
    let heights = ground(&mut canvas, game, mesh, reach);
    props(&mut canvas, game);
    links(&mut canvas, mesh, reach);
    canvas.add("</g>");
    places(&mut canvas, game, reach);
    legend::draw(&mut canvas, heights);

    let width = (canvas.end.x + MARGIN + legend::SIZE.x).ceil();
    let height = (canvas.end.y + MARGIN).max(legend::SIZE.y).ceil();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<style>\n{STYLE}</style>\n{DEFINITIONS}\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
        canvas.body
    )
}

/// Around where play happens, as scenery may reach far beyond that.
fn extent(game: &Game, mesh: &NavMesh, reach: &Reach) -> (Vec2, Vec2) {
    let ground = chosen(mesh, &reach.reached).flatten().copied();
    let spawns = reach.spawns.iter().map(|it| it.0.feet);
    let points = ground.chain(spawns).chain(reach.pickups.iter().map(|it| it.0.at));
    let (least, most) = game.rules().level().bounds();
    let (min, max) = points.fold((most, least), |(min, max), it| (min.min(it), max.max(it)));
    let room = 2.0 + (max - min).xz().max_element() * 0.02;
    (min.xz() - room, max.xz() + room)
}

fn chosen<'a>(mesh: &'a NavMesh, wanted: &[bool]) -> impl Iterator<Item = &'a [Vec3]> {
    mesh.polygons().zip(wanted).filter(|it| *it.1).map(|it| it.0)
}

fn shade(share: f32) -> String {
    let [low, middle, high] = SHADES;
    let colour = low.lerp(middle, (share * 2.0).min(1.0)).lerp(high, (share * 2.0 - 1.0).max(0.0));
    format!("#{:02x}{:02x}{:02x}", colour.x as u8, colour.y as u8, colour.z as u8)
}

/// Gives the heights of the lowest and the highest that is reached.
fn ground(canvas: &mut Canvas, game: &Game, mesh: &NavMesh, reach: &Reach) -> (f32, f32) {
    let height =
        |corners: &[Vec3]| corners.iter().map(|it| it.y).sum::<f32>() / corners.len() as f32;
    let mut floors: Vec<&[Vec3]> = chosen(mesh, &reach.reached).collect();
    floors.sort_by(|a, b| height(a).total_cmp(&height(b)));
    let [low, high] = [floors.first(), floors.last()].map(|it| it.map_or(0.0, |it| height(it)));

    let idle: Vec<bool> = reach.reached.iter().map(|&is_reached| !is_reached).collect();
    for corners in chosen(mesh, &idle) {
        canvas.add(format!(r#"<path class="idle" d="{}"/>"#, canvas.outline(corners)));
    }
    let (mut pools, mut floors) =
        (pools(canvas, game).into_iter().peekable(), floors.into_iter().peekable());
    // A pool lies over the floors below its surface, and under the others.
    while let Some(corners) = floors.next() {
        let fill = shade((height(corners) - low) / (high - low).max(1.0));
        canvas.add(format!(
            r#"<path class="ground" fill="{fill}" d="{}"/>"#,
            canvas.outline(corners)
        ));
        let next = floors.peek().map_or(f32::INFINITY, |it| height(it));
        while let Some((_, pool)) = pools.next_if(|(surface, _)| *surface < next) {
            canvas.add(pool);
        }
    }
    for corners in chosen(mesh, &reach.cut_off) {
        canvas.add(format!(r#"<path class="cut_off" d="{}"/>"#, canvas.outline(corners)));
    }
    (low, high)
}

/// Water and hazards, each with the height of its top, the lowest first.
fn pools(canvas: &mut Canvas, game: &Game) -> Vec<(f32, String)> {
    let (rules, drawn) = (game.rules(), std::mem::take(&mut canvas.body));
    let mut pools = Vec::new();
    let mut add = |class: &str, triangles: Vec<[Vec3; 3]>| {
        canvas.shadow(class, triangles.iter().copied());
        let top = triangles.as_flattened().iter().map(|it| it.y).fold(f32::MIN, f32::max);
        pools.push((top, std::mem::take(&mut canvas.body)));
    };
    add("water", rules.level().triangles_of(Matter::Water).collect());
    for (prop, _) in rules.props().iter().filter(|(_, def)| def.hurts()) {
        add("hazard", rules.survey(prop).triangles);
    }
    for (area, at) in game.hazard_places() {
        let (def, Vec2 { x, y }) = (&rules.areas()[area], canvas.pixel(at));
        let radius = def.radius * canvas.scale;
        let circle = format!(r#"<circle class="hazard" cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#);
        pools.push((at.y + def.height, circle));
    }
    canvas.body = drawn;
    pools.sort_by(|a, b| a.0.total_cmp(&b.0));
    pools
}

fn props(canvas: &mut Canvas, game: &Game) {
    for (prop, _) in game.rules().props().iter().filter(|(_, def)| def.solid) {
        canvas.shadow("prop", game.rules().survey(prop).triangles.into_iter());
    }
}

fn links(canvas: &mut Canvas, mesh: &NavMesh, reach: &Reach) {
    let starts = || reach.spawns.iter().map(|it| it.0.feet);
    for kind in LINKS {
        for (from, to, _) in mesh.links().filter(|link| link.2 == kind) {
            if starts().any(|start| mesh.can_reach(start, from)) {
                let class = format!("link {}", link_name(kind));
                canvas.line(&class, canvas.pixel(from), canvas.pixel(to));
            }
        }
    }
}

fn places(canvas: &mut Canvas, game: &Game, reach: &Reach) {
    for (pickup, _) in &reach.pickups {
        canvas.text("label", canvas.pixel(pickup.at) + Vec2::Y * 17.0, pickup.name);
    }
    let mut mark = |class, path, at: Vec3, degrees, name: &str, is_sound: bool| {
        let (pixel, title) = (canvas.pixel(at), format!("{name} at {at:.1}"));
        canvas.mark(class, path, pixel, degrees, &title);
        if !is_sound {
            canvas.mark("unreachable", RING, pixel, 0.0, &title);
        }
    };
    for &(pickup, is_reached) in &reach.pickups {
        mark("pickup", PICKUP, pickup.at, 0.0, pickup.name, is_reached);
    }
    for &(spawn, gets_out) in &reach.spawns {
        let team = spawn.team.map(|team| format!("{} spawn", game.rules().teams().name(team)));
        let degrees = -spawn.yaw.radians().to_degrees();
        mark("spawn", SPAWN, spawn.feet, degrees, team.as_deref().unwrap_or("spawn"), gets_out);
    }
}
