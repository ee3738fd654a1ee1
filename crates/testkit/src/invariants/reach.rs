//! Whether one entity might have seen another. It is far more generous than the server: either may
//! pass through walls at the game's top speed, and props hide nothing.

use gavel_protocol::{ClassId, EntityKind, EntityView, to_metres};
use gavel_sim::{Rules, defs::Outcome};
use glam::Vec3;

/// The most speed that a jump or a leap is taken to have.
const RISE_SPEED: f32 = 8.0;

/// A viewer and its target at one moment, and the seconds for which each may move.
pub(super) struct Encounter {
    pub viewer: EntityView,
    pub target: EntityView,
    pub seconds: f32,
}

/// Into how many steps the way is cut that a party could go to each side, to and fro, and up.
#[derive(Clone, Copy)]
pub(super) struct Steps(i32, i32, i32);

impl Steps {
    pub const NONE: Self = Self(0, 0, 0);
    pub const FEW: Self = Self(3, 1, 2);
    /// These two find a view through a slit.
    pub const WIDE: Self = Self(150, 2, 2);
    pub const TALL: Self = Self(12, 1, 80);
}

impl Encounter {
    pub fn has_a_view(&self, [of_viewer, of_target]: [Steps; 2], rules: &Rules) -> bool {
        let marks = self.places(&self.target, of_target, rules);
        let eyes = self.places(&self.viewer, of_viewer, rules);
        eyes.into_iter().any(|eye| marks.iter().any(|&mark| rules.level().is_clear(eye, mark)))
    }

    fn places(&self, it: &EntityView, Steps(across, along, up): Steps, rules: &Rules) -> Vec<Vec3> {
        let (feet, size) = (to_metres(it.position), rules.size_of(it).unwrap_or(Vec3::splat(0.4)));
        if across == 0 {
            return vec![feet + Vec3::Y * 0.9 * size.y];
        }
        let speed = if it.kind == EntityKind::Character { top_speed(rules) } else { 0.0 };
        let areas = rules.areas().iter().filter(|_| it.kind == EntityKind::Area);
        let reach =
            areas.map(|(_, def)| def.radius).fold(1.1 * speed * self.seconds + size.x, f32::max);
        let ahead = to_metres(self.target.position - self.viewer.position)
            .with_y(0.0)
            .normalize_or(Vec3::X);
        let shares = |steps: i32| {
            (0..=2 * steps).map(move |n| ((n + 1) / 2 * (n % 2 * 2 - 1)) as f32 / steps as f32)
        };
        let around = shares(along).flat_map(|to| {
            shares(across).map(move |by| (ahead * to + ahead.cross(Vec3::Y) * by) * reach)
        });
        let onward = to_metres(it.velocity) * rules.tick_rate().hz() as f32 * self.seconds;
        let class = rules.classes().get(ClassId(it.def)).filter(|_| speed > 0.0);
        let top = class.map_or(size.y, |it| it.height(false))
            + speed.min(RISE_SPEED) * self.seconds
            + 0.5;
        let between = (0..=up).rev().map(|n| 0.02 + top * n as f32 / up as f32);
        let heights = [0.9 * size.y, 0.99 * size.y].into_iter().chain(between);
        let offsets = around.chain([onward, onward / 2.0]);
        offsets
            .flat_map(|offset| heights.clone().map(move |up| feet + offset + Vec3::Y * up))
            .collect()
    }
}

fn top_speed(rules: &Rules) -> f32 {
    let gaits = rules.classes().iter().map(|(_, it)| &it.gait);
    let run = gaits.map(|it| it.sprint_speed.max(it.walk_speed)).fold(0.0, f32::max);
    let steps = rules.abilities().iter().flat_map(|(_, it)| &it.steps);
    steps.flat_map(|it| &it.outcomes).fold(run, |most, outcome| match *outcome {
        Outcome::Dash { ref speed, .. } => most.max(speed.most()),

        Outcome::Impulse { ref away, .. } => most.max(run + away.most().abs()),
        _ => most,
    })
}
