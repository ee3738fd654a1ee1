//! Local avoidance of what the mesh cannot know: other bodies, and the harmful areas in view.

use gavel_protocol::{EntityKind, EntityView, to_metres};
use gavel_sim::Rules;
use gavel_sim::defs::Outcome;
use glam::Vec3;

use super::plane::{flat_distance, flat_offset, nearest_between, turn};
use crate::Senses;

const MAX_DANGERS: usize = 8;
/// It heeds areas within this many metres, and keeps this far out of them.
const DANGER_RANGE: f32 = 25.0;
const MARGIN: f32 = 0.3;
/// It makes room for bodies within this many times its own width.
const PERSONAL_SPACE: f32 = 3.0;

/// An upright cylinder to keep feet out of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Danger {
    pub foot: Vec3,
    radius: f32,
    height: f32,
}

impl Danger {
    pub fn holds(&self, point: Vec3) -> bool {
        (-2.0..=self.height).contains(&(point.y - self.foot.y))
            && flat_distance(self.foot, point) < self.radius
    }

    pub fn is_between(&self, from: Vec3, to: Vec3) -> bool {
        self.holds(nearest_between(from, to, self.foot))
    }

    /// The headings that pass it on the nearer and the farther side, if it is in the way.
    pub fn ways_round(&self, at: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
        let (towards, distance) = flat_offset(at, self.foot).normalize_and_length();
        if distance > self.radius + 3.0 || !self.is_between(at, to) || self.holds(to) {
            return None;
        }
        let aside = Vec3::new(-towards.z, 0.0, towards.x) * turn(towards, to - at).signum();
        let sine = ((self.radius + MARGIN) / distance).min(1.0);
        let on = if distance < self.radius { -0.7 } else { (1.0 - sine * sine).sqrt() };
        Some([1.0, -1.0].map(|side| (towards * on + aside * side * sine).normalize_or_zero()))
    }
}

#[derive(Debug, Default)]
pub(super) struct Crowd {
    pub dangers: Vec<Danger>,
    /// The positions of the nearest bodies.
    others: [Option<Vec3>; 3],
}

impl Crowd {
    /// Tells whether there is a danger that it had not seen.
    pub fn look(&mut self, senses: &Senses) -> bool {
        let (at, own) = (senses.me.position(), senses.me.entity());
        let known = self.dangers.len();
        self.dangers.clear();
        self.others = [None; 3];
        for entity in senses.entities {
            let foot = to_metres(entity.position);
            let distance = foot.distance_squared(at);
            match entity.kind {
                EntityKind::Character
                    if entity.health > 0 && Some(entity.id) != own && distance < 36.0 =>
                {
                    let remoteness =
                        |it: &Option<Vec3>| it.map_or(f32::MAX, |it| it.distance_squared(at));
                    let others = self.others.iter_mut();
                    let farthest = others.max_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
                    if let Some(place) = farthest.filter(|it| remoteness(it) > distance) {
                        *place = Some(foot);
                    }
                }
                EntityKind::Area
                    if distance < DANGER_RANGE * DANGER_RANGE
                        && self.dangers.len() < MAX_DANGERS =>
                {
                    self.dangers.extend(danger_of(entity, senses));
                }
                EntityKind::Character
                | EntityKind::Pickup
                | EntityKind::Weapon
                | EntityKind::Projectile
                | EntityKind::Area
                | EntityKind::Object
                | EntityKind::Stack
                | EntityKind::Loose
                | EntityKind::Plain => {}
            }
        }
        self.dangers.len() > known
    }

    /// What to add to a heading, to pass others. Two who meet head on both keep to the same hand.
    pub fn sidestep(&self, at: Vec3, heading: Vec3, width: f32) -> Vec3 {
        let aside = Vec3::new(-heading.z, 0.0, heading.x);
        let pushes =
            self.others.iter().flatten().filter(|it| (it.y - at.y).abs() < 1.5).map(|&other| {
                let way = flat_offset(at, other);
                let (ahead, off) = (way.dot(heading), way.dot(aside));
                let is_in_the_way = (-width..2.0 * PERSONAL_SPACE * width).contains(&ahead);
                let side = if off > 0.02 { -1.0 } else { 1.0 };
                if is_in_the_way { side * (1.0 - off.abs() / (1.6 * width)).max(0.0) } else { 0.0 }
            });
        aside * (0.8 * pushes.sum::<f32>()).clamp(-0.8, 0.8)
    }
}

/// None for an area that could not hurt it.
fn danger_of(area: &EntityView, senses: &Senses) -> Option<Danger> {
    let def = senses.area_affecting(area)?;
    let radius = def.radius + 1.5 * senses.class().half_width() + MARGIN;
    let danger = Danger { foot: to_metres(area.position), radius, height: def.height };
    def.outcomes.iter().any(|it| hurts(it, senses.rules)).then_some(danger)
}

pub(crate) fn hurts(outcome: &Outcome, rules: &Rules) -> bool {
    let wounds = |it: &Outcome| matches!(it, Outcome::Damage(_) | Outcome::Drain { .. });
    match *outcome {
        Outcome::Apply(effect) => rules.effects()[effect].outcomes.iter().any(wounds),
        _ => wounds(outcome),
    }
}
