//! What goes into a character's step besides its command, and what comes out.

use gavel_protocol::{
    AbilityId, Actor, Angle, EffectId, EndReason, EntityId, Event, Intent, IntentSeq, PhaseId,
    PlayerId, PropId, Refusal, TeamId,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Character;
use crate::{
    PlayerState, RoomState, Rules, Space,
    defs::{Affects, Facts},
    features::character_hooks::FeatureSignal,
};

/// How far within a body its outermost points are taken to be, so that none is in a wall.
const SKIN: f32 = 0.03;

pub(crate) struct Context<'a> {
    pub rules: &'a Rules,
    pub phase: PhaseId,
    pub player: Option<PlayerId>,
    /// The characters that an ability may be aimed at, sorted by entity.
    pub others: &'a [Hitbox],
    pub room_state: &'a RoomState,
    pub player_state: &'a PlayerState,
    pub signals: &'a mut Vec<Signal>,
}

/// What a character tells the world, or a predicting client.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Signal {
    Accepted(IntentSeq),
    Refused(Option<IntentSeq>, Refusal),
    /// The intent passed its gate, and only the world can answer it.
    Requested(Intent),
    Jumped,
    /// It has spent another second in a liquid with no air left.
    Drowning,
    Landed {
        speed: f32,
    },
    Feature(FeatureSignal),
    Started(AbilityId),
    Committed(AbilityId),
    Released(Release),
    Ended(AbilityId, EndReason),
    /// An effect's outcomes are due.
    Pulsed {
        effect: EffectId,
        stacks: u8,
        from: Option<Instigator>,
    },
}

impl Signal {
    /// The event that reports it; none for one that asks the world to act.
    pub fn into_event(self, who: Actor) -> Option<Event> {
        Some(match self {
            Self::Accepted(intent) => Event::Accepted { intent },
            Self::Refused(intent, refusal) => Event::Refused { intent, refusal },
            Self::Jumped => Event::Jumped { who },
            Self::Landed { .. } => Event::Landed { who },
            Self::Started(ability) => Event::AbilityStarted { who, ability },
            Self::Committed(ability) => Event::AbilityCommitted { who, ability },
            Self::Ended(ability, reason) => Event::AbilityEnded { who, ability, reason },
            Self::Drowning | Self::Feature(_) => return None,
            Self::Requested(_) | Self::Released(_) | Self::Pulsed { .. } => return None,
        })
    }
}

/// One pulse of an ability: its steps are due.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Release {
    pub ability: AbilityId,
    pub activation: u16,
    pub pulse: u16,
    pub eye: Vec3,
    pub yaw: Angle,
    pub pitch: Angle,
    pub aiming: bool,
    pub target: Option<EntityId>,
}

/// Who is behind something. It stays true after that character has died or left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Instigator {
    pub actor: Actor,
    pub team: Option<TeamId>,
}

impl Instigator {
    /// The same character, in this life or another.
    pub fn is(self, other: Self) -> bool {
        match (self.actor.player, other.actor.player) {
            (None, None) => self.actor.entity == other.actor.entity,
            (mine, theirs) => mine == theirs,
        }
    }

    pub fn is_ally_of(self, other: Self) -> bool {
        !self.is(other) && self.team.is_some() && self.team == other.team
    }
}

/// A character as others can find and hit it: an upright box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hitbox {
    pub who: Instigator,
    pub alive: bool,
    pub object: bool,
    /// Its seat or hiding place.
    pub occupies: Option<PropId>,
    pub hidden: bool,
    pub feet: Vec3,
    /// Along x, and along z.
    pub half_width: f32,
    pub half_depth: f32,
    pub height: f32,
}

impl Hitbox {
    pub fn find(sorted: &[Self], entity: EntityId) -> Option<&Self> {
        let index = sorted.binary_search_by_key(&entity, |it| it.who.actor.entity).ok()?;
        sorted.get(index)
    }

    pub fn centre(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    /// The lowest and the highest corner.
    pub fn corners(&self) -> (Vec3, Vec3) {
        let side = Vec3::new(self.half_width, 0.0, self.half_depth);
        (self.feet - side, self.feet + side.with_y(self.height))
    }

    /// Larger by `radius` on every side.
    pub fn grown(&self, radius: f32) -> Self {
        Self {
            feet: self.feet - Vec3::Y * radius,
            half_width: self.half_width + radius,
            half_depth: self.half_depth + radius,
            height: self.height + 2.0 * radius,
            ..*self
        }
    }

    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        let (low, high) = self.corners();
        point.clamp(low, high)
    }

    /// Whether its middle or its head can be seen from `point`.
    pub fn is_in_sight_of(&self, point: Vec3, space: Space) -> bool {
        self.middle_and_head().into_iter().any(|it| self.outside(space).is_clear(point, it))
    }

    /// Whether nothing solid is between `point` and its middle or its head.
    pub fn is_reachable_from(&self, point: Vec3, space: Space) -> bool {
        self.middle_and_head().into_iter().any(|it| self.outside(space).is_open(point, it))
    }

    fn middle_and_head(&self) -> [Vec3; 2] {
        [self.centre(), self.feet + Vec3::Y * (self.height * 0.9)]
    }

    /// Its own seat or hiding place is no shield, or nothing could reach it in a solid one.
    fn outside<'a>(&self, space: Space<'a>) -> Space<'a> {
        self.occupies.map_or(space, |prop| space.without(prop))
    }

    /// Whether any of several points on it is open to `point`, as a blast or a blow needs.
    pub fn is_exposed_to(&self, point: Vec3, space: Space) -> bool {
        // Nothing keeps a sitter's sides out of the wall behind its seat.
        let side = Vec3::new(self.half_width - SKIN, 0.0, self.half_depth - SKIN).max(Vec3::ZERO);
        let side = if self.occupies.is_some() { Vec3::ZERO } else { side };
        let skin = SKIN.min(self.height / 2.0);
        let (low, high) =
            (self.feet + (-side).with_y(skin), self.feet + side.with_y(self.height - skin));
        let corners = [high.y, self.centre().y, low.y].into_iter().flat_map(|y| {
            [(low.x, low.z), (low.x, high.z), (high.x, low.z), (high.x, high.z)]
                .map(|(x, z)| Vec3::new(x, y, z))
        });
        self.is_reachable_from(point, space)
            || [point.max(low).min(high)]
                .into_iter()
                .chain(corners)
                .any(|it| self.outside(space).is_open(point, it))
    }

    /// Like [`Self::is_affected`], for what is aimed: that never finds an enemy who is hidden.
    pub fn is_target(&self, affects: Affects, by: Instigator) -> bool {
        self.is_affected(Affects { enemies: affects.enemies && !self.hidden, ..affects }, by)
    }

    pub fn is_affected(&self, affects: Affects, by: Instigator) -> bool {
        let related = if by.is(self.who) {
            affects.own
        } else if by.is_ally_of(self.who) {
            affects.allies
        } else {
            affects.enemies
        };
        related && self.alive != affects.dead
    }
}

impl Character {
    /// What a condition sees, asked of this character at its own time.
    pub(crate) fn facts<'a>(&'a self, cx: &Context<'a>) -> Facts<'a> {
        let &Context { rules, phase, room_state, player_state, player, .. } = cx;
        Facts { rules, phase, now: self.clock, room_state, who: Some((self, player_state)), player }
    }

    pub(crate) fn as_instigator(&self, player: Option<PlayerId>) -> Instigator {
        Instigator { actor: Actor { entity: self.pawn.entity, player }, team: self.team }
    }

    pub(crate) fn hitbox(&self, player: Option<PlayerId>, rules: &Rules) -> Hitbox {
        let class = self.class_def(rules);
        Hitbox {
            who: self.as_instigator(player),
            alive: self.is_alive(),
            object: class.object,
            occupies: self.occupies(),
            hidden: self.is_hidden(),
            feet: self.position(),
            half_width: class.half_width(),
            half_depth: class.half_width(),
            height: self.height(rules),
        }
    }
}
