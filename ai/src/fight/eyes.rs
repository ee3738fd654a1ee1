//! Picks an enemy in sight, and turns no better than a person would.

use gavel_protocol::{Angle, ClassId, EntityId, EntityKind, EntityView, Input, to_metres};
use glam::Vec3;
use rand::Rng;

use super::{find, is_enemy, nearest, payload::AIM_ERROR};
use crate::Senses;
use crate::motion::{Timer, normal, turn_between, turned};

/// In radians a second.
const TURN_SPEED: f32 = 6.0;
/// It attacks once its view is within this many radians of where it means to aim.
const AIM_TOLERANCE: f32 = 0.08;
/// Or within this many metres of it, which is more for a near target.
const NEAR_MISS: f32 = 0.6;
/// Seconds from seeing an enemy to attacking it.
const REACTION: std::ops::Range<f32> = 0.2..0.4;
/// Each search tests its sight of only this many of the nearest enemies.
const CANDIDATES: usize = 4;
/// The chest and the head, as shares of a body's height.
const MARKS: [f32; 2] = [0.55, 0.9];
/// With no enemy in sight, it breaks objects within this many metres.
const VANDALISM: f32 = 8.0;

/// A body in sight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub id: EntityId,
    /// How far above its feet it can be seen.
    pub height: f32,
    pub is_object: bool,
}

impl Mark {
    pub fn sight(body: &EntityView, senses @ &Senses { rules, me, .. }: &Senses) -> Option<Self> {
        let tall = rules.classes().get(ClassId(body.def))?.height(false);
        let (eye, feet) = (me.eye(rules), to_metres(body.position));
        let mut heights = MARKS.into_iter().map(|share| share * tall);
        let height =
            heights.find(|&height| senses.space().is_clear(eye, feet + Vec3::Y * height))?;
        Some(Self { id: body.id, height, is_object: body.kind == EntityKind::Object })
    }

    /// None once it is out of view.
    pub fn locate<'a>(self, senses: &Senses<'a>) -> Option<Sighting<'a>> {
        let body = find(senses, self.id)?;
        let point = to_metres(body.position) + Vec3::Y * self.height;
        Some(Sighting { mark: self, body, distance: point.distance(senses.me.eye(senses.rules)) })
    }
}

/// A mark, as it is on this tick.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub mark: Mark,
    pub body: &'a EntityView,
    pub distance: f32,
}

#[derive(Debug, Default)]
pub(super) struct Eyes {
    yaw: Angle,
    pitch: Angle,
    mark: Option<Mark>,
    error: (f32, f32),
    reaction: Timer,
}

impl Eyes {
    pub fn new(yaw: Angle) -> Self {
        Self { yaw, ..Self::default() }
    }

    /// Keeps its enemy while that is in sight and none is much nearer, or else takes the nearest.
    pub fn search(&mut self, senses: &Senses, rng: &mut impl Rng) {
        self.error = (normal(rng, AIM_ERROR), normal(rng, AIM_ERROR));
        let old = self.quarry(senses).filter(|it| !it.mark.is_object);
        let kept = old.and_then(|it| Mark::sight(it.body, senses));
        let within = old.filter(|_| kept.is_some()).map_or(f32::INFINITY, |it| it.distance / 2.0);
        let enemies = nearest::<CANDIDATES>(senses, within, |it| is_enemy(it, senses));
        let mark = enemies.into_iter().flatten().find_map(|it| Mark::sight(it, senses));
        let mark = mark.or(kept).or_else(|| {
            let [object] = nearest(senses, VANDALISM, |it| it.kind == EntityKind::Object);
            Mark::sight(object?, senses)
        });
        if mark.map(|it| it.id) != self.mark.map(|it| it.id) {
            self.reaction = Timer::random(REACTION, senses.rules.tick_rate(), rng);
        }
        self.mark = mark;
    }

    /// What it is fighting.
    pub fn quarry<'a>(&self, senses: &Senses<'a>) -> Option<Sighting<'a>> {
        self.mark?.locate(senses).filter(|it| it.body.health > 0)
    }

    /// Turns for one tick to look along `aim`, or else `heading`, and tells if it is on its aim.
    pub fn turn(&mut self, aim: Option<Vec3>, heading: Angle, senses: &Senses) -> (Input, bool) {
        let (yaw, pitch) =
            aim.map(Angle::facing).map_or((heading, Angle::default()), |(yaw, pitch)| {
                (turned(yaw, self.error.0), turned(pitch, self.error.1).clamped_to_vertical())
            });
        let most = TURN_SPEED * senses.rules.tick_rate().seconds(1);
        let mut off = 0.0_f32;
        for (angle, goal) in [(&mut self.yaw, yaw), (&mut self.pitch, pitch)] {
            *angle = turned(*angle, turn_between(*angle, goal).clamp(-most, most));
            off = off.max(turn_between(*angle, goal).abs());
        }
        let is_on_aim = self.reaction.tick()
            && aim.is_some_and(|way| off < AIM_TOLERANCE.max(NEAR_MISS / way.length()));
        (Input::looking(self.yaw, self.pitch), is_on_aim)
    }
}
