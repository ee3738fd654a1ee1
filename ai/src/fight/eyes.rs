//! Picks an enemy in sight, and turns toward it no better than a person would.

use gavel_protocol::{Angle, ClassId, EntityId, EntityKind, EntityView, Input, to_metres};
use glam::Vec3;
use rand::Rng;

use super::find;
use crate::Senses;
use crate::motion::{Timer, normal, turn_between, turned};

/// In radians a second.
const TURN_SPEED: f32 = 6.0;
/// The deviation of its aim, in radians.
const AIM_ERROR: f32 = 0.03;
/// It attacks once its view is within this many radians of where it means to aim.
const AIM_TOLERANCE: f32 = 0.08;
/// Seconds from seeing an enemy to attacking it.
const REACTION: std::ops::Range<f32> = 0.2..0.4;
/// Each search tests its sight of only this many of the nearest enemies.
const CANDIDATES: usize = 4;
/// The chest and the head, as shares of a body's height.
const MARKS: [f32; 2] = [0.55, 0.9];

/// The enemy that it is fighting.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quarry {
    pub id: EntityId,
    pub point: Vec3,
    pub distance: f32,
    pub in_sights: bool,
}

#[derive(Debug, Default)]
pub(super) struct Eyes {
    yaw: Angle,
    pitch: Angle,
    /// An enemy, and how far above its feet it can be seen.
    mark: Option<(EntityId, f32)>,
    error: (f32, f32),
    reaction: Timer,
}

impl Eyes {
    pub fn new(yaw: Angle) -> Self {
        Self { yaw, ..Self::default() }
    }

    /// Keeps its enemy while that is in sight, or else takes the nearest one that is.
    pub fn search(&mut self, senses: &Senses, rng: &mut impl Rng) {
        self.error = (normal(rng, AIM_ERROR), normal(rng, AIM_ERROR));
        self.mark = self.marked(senses).and_then(|(enemy, _)| sight_of(enemy, senses));
        if self.mark.is_none() {
            let mut nearest = nearest_enemies::<CANDIDATES>(senses).into_iter().flatten();
            self.mark = nearest.find_map(|enemy| sight_of(enemy, senses));
            self.reaction = Timer::random(REACTION, senses.rules.tick_rate(), rng);
        }
    }

    fn marked<'a>(&self, senses: &Senses<'a>) -> Option<(&'a EntityView, f32)> {
        let (id, height) = self.mark?;
        find(senses, id).filter(|enemy| is_enemy(enemy, senses)).map(|enemy| (enemy, height))
    }

    pub fn quarry(&self, senses: &Senses) -> Option<Quarry> {
        let (enemy, height) = self.marked(senses)?;
        let point = to_metres(enemy.position) + Vec3::Y * height;
        let distance = point.distance(senses.me.eye(senses.rules));
        Some(Quarry { id: enemy.id, point, distance, in_sights: false })
    }

    /// Turns for one tick toward its enemy, or along `heading` if it has none.
    pub fn track(&mut self, senses: &Senses, heading: Angle) -> (Input, Option<Quarry>) {
        let quarry = self.quarry(senses);
        let (yaw, pitch) = quarry.map_or((heading, Angle::default()), |quarry| {
            let (yaw, pitch) = Angle::facing(quarry.point - senses.me.eye(senses.rules));
            (turned(yaw, self.error.0), turned(pitch, self.error.1).clamped_to_vertical())
        });
        let most = TURN_SPEED * senses.rules.tick_rate().seconds(1);
        let mut off = 0.0_f32;
        for (angle, goal) in [(&mut self.yaw, yaw), (&mut self.pitch, pitch)] {
            *angle = turned(*angle, turn_between(*angle, goal).clamp(-most, most));
            off = off.max(turn_between(*angle, goal).abs());
        }
        let in_sights = self.reaction.tick() && off < AIM_TOLERANCE;
        (Input::looking(self.yaw, self.pitch), quarry.map(|quarry| Quarry { in_sights, ..quarry }))
    }
}

fn is_enemy(entity: &EntityView, senses: &Senses) -> bool {
    entity.kind == EntityKind::Character
        && entity.health > 0
        && Some(entity.id) != senses.me.entity()
        && (entity.team.is_none() || entity.team != senses.me.team())
}

/// Nearest first.
pub(super) fn nearest_enemies<'a, const N: usize>(
    senses: &Senses<'a>,
) -> [Option<&'a EntityView>; N] {
    let mut nearest = [(f32::INFINITY, None); N];
    for enemy in senses.entities.iter().filter(|entity| is_enemy(entity, senses)) {
        let distance = to_metres(enemy.position).distance_squared(senses.me.position());
        if let Some(place) = nearest.iter().position(|&(other, _)| distance < other) {
            nearest[place..].rotate_right(1);
            nearest[place] = (distance, Some(enemy));
        }
    }
    nearest.map(|(_, enemy)| enemy)
}

fn sight_of(enemy: &EntityView, &Senses { rules, me, .. }: &Senses) -> Option<(EntityId, f32)> {
    let height = rules.classes().get(ClassId(enemy.def))?.height(false);
    let (eye, feet) = (me.eye(rules), to_metres(enemy.position));
    let mut marks = MARKS.into_iter().map(|share| share * height);
    marks
        .find(|&mark| rules.level().is_clear(eye, feet + Vec3::Y * mark))
        .map(|mark| (enemy.id, mark))
}
