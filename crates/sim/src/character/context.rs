//! What goes into a character's step besides its command, and what comes out.

use gavel_protocol::{
    AbilityId, Actor, Angle, EffectId, EndReason, EntityId, Event, Intent, IntentSeq, PhaseId,
    PlayerId, PropId, Refusal, TeamId, Tick,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Character;
use crate::{
    PlayerState, RoomState, Rules, Space,
    defs::{Affects, Facts},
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
    /// It held its breath for too long.
    Gasped,
    /// It has spent another second in a liquid with no air left.
    Drowning,
    Landed {
        speed: f32,
    },
    /// A prop moved into it on the tick `at`, and it could not get out of the way.
    Pinned {
        prop: PropId,
        at: Tick,
    },
    /// `index` is the place of the prop's reaction.
    Touched {
        prop: PropId,
        index: usize,
    },
    /// A held use is complete.
    Held {
        prop: PropId,
        index: usize,
    },
    Started(AbilityId),
    Committed(AbilityId),
    Released(Release),
    Ended(AbilityId, EndReason),
    /// The object that it carried has left its arms.
    Threw {
        from: Vec3,
        velocity: Vec3,
    },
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
            Self::Pinned { .. } | Self::Touched { .. } | Self::Held { .. } => return None,
            Self::Gasped | Self::Drowning | Self::Threw { .. } => return None,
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
    pub half_width: f32,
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
        let side = self.half_width;
        (self.feet - Vec3::new(side, 0.0, side), self.feet + Vec3::new(side, self.height, side))
    }

    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        let (low, high) = self.corners();
        point.clamp(low, high)
    }

    /// Whether the level and the props leave its middle or its head open to `point`.
    pub fn is_in_sight_of(&self, point: Vec3, space: Space) -> bool {
        // Its own seat or hiding place is no shield, or nothing could reach it in a solid one.
        let space = self.occupies.map_or(space, |prop| space.without(prop));
        let head = self.feet + Vec3::Y * (self.height * 0.9);
        space.is_clear(point, self.centre()) || space.is_clear(point, head)
    }

    /// Whether any of several points on it is open to `point`, as a blast or a blow needs.
    pub fn is_exposed_to(&self, point: Vec3, space: Space) -> bool {
        let space = self.occupies.map_or(space, |prop| space.without(prop));
        // Nothing keeps a sitter's sides out of the wall behind its seat.
        let side = if self.occupies.is_some() { 0.0 } else { (self.half_width - SKIN).max(0.0) };
        let skin = SKIN.min(self.height / 2.0);
        let low = self.feet + Vec3::new(-side, skin, -side);
        let high = self.feet + Vec3::new(side, self.height - skin, side);
        let corners = [high.y, self.centre().y, low.y].into_iter().flat_map(|y| {
            [(low.x, low.z), (low.x, high.z), (high.x, low.z), (high.x, high.z)]
                .map(|(x, z)| Vec3::new(x, y, z))
        });
        self.is_in_sight_of(point, space)
            || [point.max(low).min(high)]
                .into_iter()
                .chain(corners)
                .any(|it| space.is_clear(point, it))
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
        let &Context { rules, phase, room_state, player_state, .. } = cx;
        Facts { rules, phase, now: self.clock, room_state, who: Some((self, player_state)) }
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
            height: self.height(rules),
        }
    }
}
