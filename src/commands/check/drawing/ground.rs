//! The layers under a drawing's marks: solids, the navigation mesh, water and hazards.

use std::collections::BTreeMap;

use gavel_ai::NavMesh;
use gavel_sim::{Game, Matter};
use glam::{Vec2, Vec3};

use super::{Reachability, canvas::Canvas, chosen};

/// What lies this far below all reachable ground, in metres, is the depth beneath the level.
const DEPTH: f32 = 1.5;
/// Ground this far above it all is the outside of the sky.
const SKY: f32 = 10.0;
/// From the lowest ground to the highest.
const SHADES: [Vec3; 3] = [
    Vec3::new(104.0, 156.0, 212.0),
    Vec3::new(150.0, 212.0, 190.0),
    Vec3::new(250.0, 246.0, 205.0),
];

/// An element, and the height that decides what it covers.
type Layer = (f32, String);

pub(super) fn shade(share: f32) -> String {
    blend(SHADES, share)
}

/// The colour that is `share` of the way along a scale.
pub(super) fn blend([low, middle, high]: [Vec3; 3], share: f32) -> String {
    let colour = low.lerp(middle, (share * 2.0).min(1.0)).lerp(high, (share * 2.0 - 1.0).max(0.0));
    format!("#{:02x}{:02x}{:02x}", colour.x as u8, colour.y as u8, colour.z as u8)
}

/// Gives the heights of the lowest and the highest ground that is reached.
pub(super) fn draw(
    canvas: &mut Canvas,
    game: &Game,
    mesh: &NavMesh,
    reach: &Reachability,
) -> (f32, f32) {
    let heights = || chosen(mesh, &reach.reached).map(height);
    let [low, high] = [f32::min, f32::max].map(|pick| heights().reduce(pick).unwrap_or(0.0));
    let (rules, is_near) = (game.rules(), |points: &[Vec3]| top(points) > low - DEPTH);

    let mut layers = pools(canvas, game);
    for (prop, _) in rules.props().iter().filter(|(_, def)| def.hurts()) {
        let triangles = rules.survey(prop).triangles;
        if is_near(triangles.as_flattened()) {
            layers.extend(surfaces(canvas, "hazard", triangles.into_iter()));
        } else {
            canvas.add(canvas.shadow("pit", triangles.into_iter()));
        }
    }
    let solids = rules.level().triangles_of(Matter::Solid).filter(|it| is_near(it));
    canvas.add(canvas.shadow("solid", solids));
    // Most of it is roofs, which would hide all the rest.
    let idle: Vec<bool> = reach.reached.iter().map(|&is_reached| !is_reached).collect();
    for corners in chosen(mesh, &idle).filter(|it| is_near(it) && height(it) < high + SKY) {
        canvas.add(format!(r#"<path class="idle" d="{}"/>"#, canvas.outline(corners)));
    }

    layers.extend(chosen(mesh, &reach.reached).map(|corners| {
        let fill = shade((height(corners) - low) / (high - low).max(1.0));
        let outline = canvas.outline(corners);
        (height(corners), format!(r#"<path class="ground" fill="{fill}" d="{outline}"/>"#))
    }));
    layers.sort_by(|a, b| a.0.total_cmp(&b.0));
    layers.into_iter().for_each(|(_, element)| canvas.add(element));
    for corners in chosen(mesh, &reach.cut_off) {
        canvas.add(format!(r#"<path class="cut_off" d="{}"/>"#, canvas.outline(corners)));
    }
    (low, high)
}

/// Water, and the areas that the level places.
fn pools(canvas: &Canvas, game: &Game) -> Vec<Layer> {
    let mut pools = surfaces(canvas, "water", game.rules().level().triangles_of(Matter::Water));
    pools.extend(game.hazard_places().map(|(area, at)| {
        let (def, Vec2 { x, y }) = (&game.rules().areas()[area], canvas.pixel(at));
        let radius = def.radius * canvas.scale;
        (
            at.y + def.height,
            format!(r#"<circle class="hazard" cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#),
        )
    }));
    pools
}

/// The tops of some solids, each at its own height.
fn surfaces(
    canvas: &Canvas,
    class: &str,
    triangles: impl Iterator<Item = [Vec3; 3]>,
) -> Vec<Layer> {
    let mut by_height = BTreeMap::<u32, Vec<[Vec3; 3]>>::new();
    for triangle in triangles.filter(|&[a, b, c]| (b - a).cross(c - a).y > 0.0) {
        by_height.entry(top(&triangle).to_bits()).or_default().push(triangle);
    }
    let layer =
        |(top, all): (u32, Vec<_>)| (f32::from_bits(top), canvas.shadow(class, all.into_iter()));
    by_height.into_iter().map(layer).collect()
}

fn height(corners: &[Vec3]) -> f32 {
    corners.iter().map(|it| it.y).sum::<f32>() / corners.len() as f32
}

fn top(points: &[Vec3]) -> f32 {
    points.iter().map(|it| it.y).fold(f32::MIN, f32::max)
}
