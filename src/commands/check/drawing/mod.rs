//! A level from above, as SVG. Where floors lie over one another, the upper one is shown.

mod canvas;
mod ground;
mod heat;
mod legend;

use gavel_ai::{LinkKind, NavMesh};
use gavel_sim::Game;
use glam::{Vec2, Vec3, Vec3Swizzles};

use self::canvas::{Canvas, MARGIN};
pub(crate) use self::heat::heat_map;
use super::{level_report::link_name, reach::Reachability};

const STYLE: &str = include_str!("style.css");
const DEFINITIONS: &str = r##"<defs>
<pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M0 0h6v6H0z" fill="#fff" opacity=".7"/><path d="M0 0h2v6H0z" fill="#d10f1e"/></pattern>
<marker id="arrow" viewBox="0 -3 6 6" refX="5" markerWidth="4.5" markerHeight="4.5" orient="auto"><path d="M0 -3L6 0L0 3z" fill="context-stroke"/></marker>
</defs>"##;
const SPAWN: &str = "M0 -12L8 9L0 4L-8 9z";
const PICKUP: &str = "M0 -6L6 0L0 6L-6 0z";
const RING: &str = "M-11 0a11 11 0 1 0 22 0a11 11 0 1 0 -22 0z";
/// The commonest first, so that the others are drawn over them.
const LINKS: [LinkKind; 7] = [
    LinkKind::Drop,
    LinkKind::Jump,
    LinkKind::Swim,
    LinkKind::Door,
    LinkKind::Lift,
    LinkKind::JumpPad,
    LinkKind::Teleporter,
];
/// About the room that a mark takes, and a letter of a label, in pixels.
const MARK: Vec2 = Vec2::splat(12.0);
const LETTER: Vec2 = Vec2::new(7.0, 11.0);

pub(super) fn svg(title: &str, game: &Game, mesh: &NavMesh, reach: &Reachability) -> String {
    let (min, max) = extent(game, mesh, reach);
    let mut canvas = Canvas::showing(min, max);
    canvas.text("heading", Vec2::new(MARGIN, 40.0), title);
    canvas.begin_level();
    let heights = ground::draw(&mut canvas, game, mesh, reach);
    props(&mut canvas, game);
    links(&mut canvas, mesh, reach);
    canvas.add("</g>");
    places(&mut canvas, game, reach);
    labels(&mut canvas, reach);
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
fn extent(game: &Game, mesh: &NavMesh, reach: &Reachability) -> (Vec2, Vec2) {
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

fn props(canvas: &mut Canvas, game: &Game) {
    for (prop, _) in game.rules().props().iter().filter(|(_, def)| def.solid) {
        canvas.add(canvas.shadow("prop", game.rules().survey(prop).triangles.into_iter()));
    }
}

fn links(canvas: &mut Canvas, mesh: &NavMesh, reach: &Reachability) {
    for kind in LINKS {
        for (from, to, _) in mesh.links().filter(|link| link.2 == kind) {
            if reach.starts.iter().any(|&start| mesh.can_reach(start, from)) {
                let class = format!("link {}", link_name(kind));
                canvas.line(&class, canvas.pixel(from), canvas.pixel(to));
            }
        }
    }
}

fn places(canvas: &mut Canvas, game: &Game, reach: &Reachability) {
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

/// Each goes on the first side of its pickup that is free. With none, it is left out.
fn labels(canvas: &mut Canvas, reach: &Reachability) {
    let spawns = reach.spawns.iter().map(|it| (it.0.feet, 1.5 * MARK));
    let marks = spawns.chain(reach.pickups.iter().map(|it| (it.0.at, MARK)));
    let mut taken: Vec<(Vec2, Vec2)> = marks.map(|(at, size)| (canvas.pixel(at), size)).collect();
    for (pickup, is_reached) in &reach.pickups {
        let size = LETTER * Vec2::new(pickup.name.chars().count() as f32, 1.0);
        let gap = (size + if *is_reached { MARK } else { 2.0 * MARK }) / 2.0 + 1.0;
        let sides = [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X];
        let is_free = |middle: &Vec2| {
            taken.iter().all(|&(at, other)| (at - middle).abs().cmpge((size + other) / 2.0).any())
        };
        let mut places = sides.into_iter().map(|side| canvas.pixel(pickup.at) + side * gap);
        if let Some(middle) = places.find(is_free) {
            taken.push((middle, size));
            canvas.text("label", middle + Vec2::Y * 0.3 * LETTER, pickup.name);
        }
    }
}
