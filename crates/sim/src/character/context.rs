//! What goes into a character's step besides its command, and what comes out.

use gavel_protocol::{
    AbilityId, Actor, Angle, EffectId, EndReason, EntityId, Event, Intent, IntentSeq, PhaseId,
    PlayerId, Refusal, TeamId,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Character, Hitbox};
use crate::{
    Allegiance, PlayerState, RoomState, Rules,
    defs::{Captures, Facts, HitContext, Scope},
    features::character_hooks::FeatureSignal,
};

pub(crate) struct Context<'a> {
    pub rules: &'a Rules,
    pub phase: PhaseId,
    pub player: Option<PlayerId>,
    /// The characters that an ability may be aimed at, sorted by entity.
    pub others: &'a [Hitbox],
    pub room_state: &'a RoomState,
    pub player_state: &'a PlayerState,
    pub signals: &'a mut Vec<Signal>,
    /// The ticks by which the camera of the command that is being run was behind.
    pub camera_lag: f32,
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
    /// An effect gave it this passive ability, which is yet to start.
    Granted(AbilityId),
    Started(AbilityId),
    Committed(AbilityId),
    Released(Release),
    Ended(AbilityId, EndReason),
    /// An effect's outcomes are due.
    Pulsed {
        effect: EffectId,
        stacks: u8,
        from: Option<Instigator>,
        captures: Captures,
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
            Self::Drowning | Self::Granted(_) | Self::Feature(_) => return None,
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
    /// Degrees of spread, beyond the steps' own.
    pub bloom: f32,
    pub captures: Captures,
    pub target: Option<EntityId>,
}

/// Who is behind something. It stays true after that character has died or left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Instigator {
    pub actor: Actor,
    pub team: Option<TeamId>,
    /// The player that it belongs to, if it is a pet, a turret or the like.
    pub owner: Option<PlayerId>,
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
        !self.is(other) && self.side().is_with(other.side())
    }

    pub fn side(self) -> Allegiance {
        Allegiance { team: self.team, player: self.actor.player.or(self.owner) }
    }

    /// How events name it: what it does is its owner's doing.
    pub fn credited(self) -> Actor {
        Actor { player: self.side().player, ..self.actor }
    }
}

impl Character {
    /// What a condition sees, asked of this character at its own time.
    pub(crate) fn facts<'a>(&'a self, cx: &Context<'a>) -> Facts<'a> {
        let &Context { rules, phase, room_state, player_state, player, .. } = cx;
        Facts { rules, phase, now: self.clock, room_state, who: Some((self, player_state)), player }
    }

    pub(crate) fn as_instigator(&self, player: Option<PlayerId>) -> Instigator {
        Instigator {
            actor: Actor { entity: self.pawn.entity, player },
            team: self.team,
            owner: self.owner,
        }
    }

    pub fn side(&self, player: Option<PlayerId>) -> Allegiance {
        self.as_instigator(player).side()
    }

    /// For what it does to itself.
    pub(crate) fn scope<'a>(&'a self, captures: Captures, cx: &Context<'a>) -> Scope<'a> {
        let facts = self.facts(cx);
        Scope {
            target: Some(facts),
            hit: HitContext { captures, stacks: 1, ..HitContext::default() },
            ..facts.into()
        }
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
            yaw: Angle::default(),
            lets_through: Default::default(),
        }
    }
}
