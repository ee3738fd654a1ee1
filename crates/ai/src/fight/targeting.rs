//! Picks a target in line of sight, and turns towards it with a person's reaction time and aim
//! error.

use gavel_protocol::{Angle, ClassId, EntityId, EntityKind, EntityView, Input, to_metres};
use gavel_sim::defs::{Perception, Skill};
use glam::Vec3;
use rand::Rng;

use super::{find, is_enemy, nearest};
use crate::Senses;
use crate::motion::{Timer, ahead, normal, turn_between, turned};

/// It attacks once its view is within this many radians of where it means to aim.
const AIM_TOLERANCE: f32 = 0.08;
/// Or within this many metres of it, which is more for a near target.
const NEAR_MISS: f32 = 0.6;
/// Each reaction takes this many times its usual one.
const REACTION: std::ops::Range<f32> = 0.67..1.33;
/// It notices what is within this many metres, whichever way it faces.
const AWARENESS_RADIUS: f32 = 1.5;
/// Each search tests its sight of only this many of the nearest enemies.
const CANDIDATES: usize = 4;
/// The chest and the head, as shares of a body's height.
const TEST_HEIGHTS: [f32; 2] = [0.55, 0.9];
/// With no enemy in sight, it breaks objects within this many metres.
const OBJECT_RANGE: f32 = 8.0;

/// Headings with at least this dot product count as the same.
const SAME_WAY: f32 = 0.999;
/// The share of its recoil that a bot pulls against.
const RECOIL_CONTROL: f32 = 0.7;

/// Its field of view, ignoring what is in the way.
#[derive(Clone, Copy)]
pub(super) struct ViewCone {
    eye: Vec3,
    ahead: Vec3,
    /// Of the widest angle from straight ahead.
    cosine: f32,
    range: f32,
}

impl ViewCone {
    pub fn covers(self, point: Vec3) -> bool {
        let way = point - self.eye;
        let level = way.with_y(0.0).length();
        way.length_squared() <= self.range * self.range
            && (level < AWARENESS_RADIUS || way.dot(self.ahead) >= self.cosine * level)
    }
}

/// A character or an object in sight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub id: EntityId,
    /// How far above its feet it can be seen.
    pub height: f32,
    pub is_object: bool,
}

impl Contact {
    pub fn sight(body: &EntityView, senses @ &Senses { rules, me, .. }: &Senses) -> Option<Self> {
        let tall = rules.classes().get(ClassId(body.def))?.height(false);
        let (eye, feet) = (me.eye(rules), to_metres(body.position));
        let mut heights = TEST_HEIGHTS.into_iter().map(|share| share * tall);
        let height =
            heights.find(|&height| senses.space().is_clear(eye, feet + Vec3::Y * height))?;
        Some(Self { id: body.id, height, is_object: body.kind == EntityKind::Object })
    }

    /// None once it is out of view.
    pub fn locate<'a>(self, senses: &Senses<'a>) -> Option<Sighting<'a>> {
        let body = find(senses, self.id)?;
        let point = to_metres(body.position) + Vec3::Y * self.height;
        let distance = point.distance(senses.me.eye(senses.rules));
        Some(Sighting { contact: self, body, distance })
    }
}

/// A contact, as it is on this tick.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub contact: Contact,
    pub body: &'a EntityView,
    pub distance: f32,
}

#[derive(Debug, Default)]
pub(super) struct Targeting {
    yaw: Angle,
    pitch: Angle,
    contact: Option<Contact>,
    error: (f32, f32),
    reaction: Timer,
    /// A recent heading and its yaw, which is costly to compute.
    travel: (Vec3, Angle),
}

impl Targeting {
    pub fn new(yaw: Angle) -> Self {
        Self { yaw, ..Self::default() }
    }

    /// Under fire, it sees in every direction.
    pub fn view_cone(
        &self,
        perception: &Perception,
        is_under_fire: bool,
        senses: &Senses,
    ) -> ViewCone {
        let cosine = if is_under_fire { -2.0 } else { libm::cosf(perception.field_of_view / 2.0) };
        let eye = senses.me.eye(senses.rules);
        ViewCone { eye, ahead: ahead(self.yaw), cosine, range: perception.sight }
    }

    /// Keeps its enemy while that is in sight and none is much nearer, or else takes the nearest.
    pub fn search(
        &mut self,
        view_cone: ViewCone,
        (skill, targets_objects): (&Skill, bool),
        senses: &Senses,
        rng: &mut impl Rng,
    ) {
        let is_ahead = |it: &EntityView| view_cone.covers(to_metres(it.position));
        let old = self.opponent(senses).filter(|it| !it.contact.is_object && is_ahead(it.body));
        let kept = old.and_then(|it| Contact::sight(it.body, senses));
        let within = old.filter(|_| kept.is_some()).map_or(view_cone.range, |it| it.distance / 2.0);
        let enemies =
            nearest::<CANDIDATES>(senses, within, |it| is_enemy(it, senses) && is_ahead(it));
        let contact = enemies.into_iter().flatten().find_map(|it| Contact::sight(it, senses));
        let contact = contact.or(kept).or_else(|| {
            let is_object = |it: &EntityView| it.kind == EntityKind::Object && it.health > 0;
            let within = targets_objects.then_some(OBJECT_RANGE)?;
            let [object] = nearest(senses, within, |it| is_object(it) && is_ahead(it));
            Contact::sight(object?, senses)
        });
        if let Some(contact) = contact {
            self.error = (normal(rng, skill.aim_error), normal(rng, skill.aim_error));
            if Some(contact.id) != self.watched() {
                let seconds = skill.reaction * rng.random_range(REACTION);
                self.reaction = Timer::new(seconds, senses.rules.tick_rate());
            }
        }
        self.contact = contact;
    }

    pub fn watched(&self) -> Option<EntityId> {
        self.contact.map(|it| it.id)
    }

    /// What it is fighting.
    pub fn opponent<'a>(&self, senses: &Senses<'a>) -> Option<Sighting<'a>> {
        self.contact?.locate(senses).filter(|it| it.body.health > 0)
    }

    /// Turns for one tick to look along `aim`, or else `gaze`, or else `heading`, and tells if it
    /// is on its aim.
    pub fn turn(
        &mut self,
        aim: Option<Vec3>,
        (gaze, heading): (Option<Vec3>, Vec3),
        skill: &Skill,
        senses: &Senses,
    ) -> (Input, bool) {
        let (yaw, pitch) = match (aim.map(Angle::facing), gaze) {
            (Some((yaw, pitch)), _) => {
                let (right, up) = senses.me.with_recoil(Default::default(), senses.rules);
                let [right, up] =
                    [right, up].map(|it| turn_between(Angle::default(), it) * RECOIL_CONTROL);
                (
                    turned(yaw, self.error.0 - right),
                    turned(pitch, self.error.1 - up).clamped_to_vertical(),
                )
            }
            (None, Some(gaze)) => Angle::facing(gaze),
            (None, None) if heading == Vec3::ZERO => (self.yaw, Angle::default()),
            (None, None) => {
                if heading.dot(self.travel.0) < SAME_WAY {
                    self.travel = (heading, Angle::facing(heading).0);
                }
                (self.travel.1, Angle::default())
            }
        };
        let most = skill.turn_speed * senses.rules.tick_rate().seconds(1);
        let mut off = 0.0_f32;
        for (angle, goal) in [(&mut self.yaw, yaw), (&mut self.pitch, pitch)] {
            let turn = turn_between(*angle, goal);
            *angle = if turn.abs() <= most { goal } else { turned(*angle, most.copysign(turn)) };
            off = off.max(turn.abs() - most);
        }
        let is_on_aim = self.reaction.tick()
            && aim.is_some_and(|way| off < AIM_TOLERANCE.max(NEAR_MISS / way.length()));
        (Input::looking(self.yaw, self.pitch), is_on_aim)
    }
}
