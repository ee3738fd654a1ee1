//! Joins patches wherever two edges lie along each other, within a tile or between two.

use glam::{I64Vec2, Vec3};

use super::input::BakeInput;
use super::tiles::{Grid, Patch};
use crate::nav::mesh::{Ground, Polygon, Portal, UNEVENNESS};
use crate::nav::plane::{area, middle};

/// Play is likelier under a roof than on one, and unlikely on the bottom of the play volume.
const ROOFED: f32 = 4.0;
const BOTTOM: f32 = 0.02;

struct Edge {
    /// The line that it is on: a direction in lowest terms, and an offset.
    line: (i64, i64, i64),
    /// How far along the line its ends are, the lesser first, and the ends in that order.
    range: (i64, i64),
    ends: (Vec3, Vec3),
    /// It runs from the lesser to the greater.
    is_forward: bool,
    polygon: u32,
    place: u8,
}

impl Edge {
    fn at(&self, along: i64) -> Vec3 {
        let share = (along - self.range.0) as f32 / (self.range.1 - self.range.0) as f32;
        self.ends.0.lerp(self.ends.1, share)
    }
}

pub(super) fn join(patches: Vec<Patch>, input: &BakeInput, grid: Grid) -> Vec<Polygon> {
    let (mut polygons, mut edges) = (Vec::new(), Vec::new());
    for mut patch in patches {
        let in_metres = |patch: &Patch| -> Vec<Vec3> {
            let corners = patch.corners.iter();
            corners
                .map(|&(at, y)| Vec3::new(at.x as f32 * grid.cell, y, at.y as f32 * grid.cell))
                .collect()
        };
        if area(&in_metres(&patch)) < 0.0 {
            patch.corners.reverse();
        }
        let corners = in_metres(&patch);
        let Some(appeal) =
            appeal(&corners, input).filter(|_| area(&corners) > grid.cell * grid.cell / 8.0)
        else {
            continue;
        };
        for place in 0..corners.len() {
            let next = (place + 1) % corners.len();
            let [a, b] = [place, next].map(|it| patch.corners[it].0.as_i64vec2());
            let Some(way) = direction(b - a) else { continue };
            let is_forward = way.dot(b - a) > 0;
            let (range, ends) = match is_forward {
                true => ((way.dot(a), way.dot(b)), (corners[place], corners[next])),
                false => ((way.dot(b), way.dot(a)), (corners[next], corners[place])),
            };
            let (line, polygon) = ((way.x, way.y, way.perp_dot(a)), polygons.len() as u32);
            edges.push(Edge { line, range, ends, is_forward, polygon, place: place as u8 });
        }
        let eye = middle(&corners) + Vec3::Y * input.agent.eye_height();
        let is_submerged = input.rules.level().liquid_at(eye).is_some();
        let ground = if is_submerged { patch.ground.max(Ground::Submerged) } else { patch.ground };
        polygons.push(Polygon { corners, ground, portals: Vec::new(), appeal });
    }
    edges.sort_by_key(|it| (it.line, it.range, it.polygon));
    let tolerance =
        UNEVENNESS.max(input.agent.body.step_height).min(0.9 * input.agent.crouch_height);
    for (place, one) in edges.iter().enumerate() {
        let along = edges[place + 1..]
            .iter()
            .take_while(|it| it.line == one.line && it.range.0 < one.range.1);
        for other in along.filter(|it| it.is_forward != one.is_forward) {
            let shared = [other.range.0, one.range.1.min(other.range.1)];
            let [start, end] = shared.map(|it| one.at(it).y - other.at(it).y);
            if (start + end).abs() / 2.0 > tolerance {
                continue;
            }
            for (from, to) in [(one, other), (other, one)] {
                let [a, b] = shared.map(|it| from.at(it));
                let (a, b) = if from.is_forward { (a, b) } else { (b, a) };
                let portal = Portal { to: to.polygon, edge: from.place, a, b };
                polygons[from.polygon as usize].portals.push(portal);
            }
        }
    }
    polygons
}

/// None for a floor that is inside a solid, which only its surface was there to show.
fn appeal(corners: &[Vec3], input: &BakeInput) -> Option<f32> {
    let (level, floor) = (input.rules.level(), middle(corners));
    let (head, bounds) = (floor + Vec3::Y * 0.9 * input.agent.crouch_height, level.bounds());
    if !input.closed.space(input.rules, Default::default()).fits(Vec3::splat(0.01), head) {
        return None;
    }
    Some(match floor.y < bounds.0.y + 0.1 {
        true => BOTTOM,
        false if level.is_clear(head, head.with_y(bounds.1.y)) => 1.0,
        false => ROOFED,
    })
}

/// The shortest whole vector along `way` or against it, the same for both.
fn direction(way: I64Vec2) -> Option<I64Vec2> {
    let (mut divisor, mut rest) = (way.x.abs(), way.y.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let sign = if (way.x, way.y) < (0, 0) { -1 } else { 1 };
    (divisor != 0).then(|| way / divisor * sign)
}
