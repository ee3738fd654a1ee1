//! The level from above, cut at the height of the player's chest so that no roof hides it.

use gavel_client_sim::ClientCore;
use gavel_sim::Level;
use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;
use tsify::Tsify;

/// From the feet to the cut.
const CUT: f32 = 1.3;
/// The least that a floor's normal points up.
const FLOOR_SLOPE: f32 = 0.5;

/// Points are x and z, in metres.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Plan {
    min: [f32; 2],
    max: [f32; 2],
    /// The lowest first.
    floors: Vec<Floor>,
    /// Where the cut meets solids. Each runs the same way round its solid.
    solids: Vec<[[f32; 2]; 2]>,
    /// Where it meets meshes, which have no inside.
    sheets: Vec<[[f32; 2]; 2]>,
}

#[derive(Debug, Serialize, Tsify)]
struct Floor {
    corners: [[f32; 2]; 3],
    /// Above the player's feet.
    height: f32,
}

pub fn plan(client: &ClientCore) -> Plan {
    let feet = client.predicted().map_or(0.0, |me| me.position().y);
    client.rules().map(|rules| Plan::of(rules.level(), feet)).unwrap_or_default()
}

impl Plan {
    fn of(level: &Level, feet: f32) -> Self {
        let ((min, max), cut) = (level.bounds(), feet + CUT);
        let mut plan = Self { min: min.xz().into(), max: max.xz().into(), ..Self::default() };
        for (face @ [a, b, c], is_mesh) in level.obstacles() {
            let up = (b - a).cross(c - a).normalize_or_zero().y;
            let is_floor = if is_mesh { up.abs() } else { up } >= FLOOR_SLOPE;
            if is_floor && a.y.min(b.y).min(c.y) <= cut {
                let height = a.y.max(b.y).max(c.y).min(cut) - feet;
                plan.floors.push(Floor { corners: face.map(|it| it.xz().into()), height });
            }
            let lines = if is_mesh { &mut plan.sheets } else { &mut plan.solids };
            lines.extend(section(face, cut));
        }
        plan.floors.sort_by(|a, b| a.height.total_cmp(&b.height));
        plan
    }
}

/// The line from where a face's outline rises through `height` to where it falls through it.
fn section([a, b, c]: [Vec3; 3], height: f32) -> Option<[[f32; 2]; 2]> {
    let crossing = |rising: bool| {
        let is_crossing = |(p, q): &(Vec3, Vec3)| (p.y <= height, q.y > height) == (rising, rising);
        let (p, q) = [(a, b), (b, c), (c, a)].into_iter().find(is_crossing)?;
        Some(p.lerp(q, (height - p.y) / (q.y - p.y)).xz().into())
    };
    Some([crossing(true)?, crossing(false)?])
}
