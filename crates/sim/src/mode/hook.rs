//! What the world tells and asks a mode, or a script.

use gavel_protocol::{
    ActionId, Actor, Angle, Blocker, Cause, ClassId, EntityId, PlaceId, PlayerId, TeamId, Winner,
};
use glam::Vec3;

use crate::{Death, ScriptValue};

/// A hook that takes an [`Answer`] is called at once, and not at all for what a hook itself does.
/// Any other may wait until later in the same tick.
#[derive(Clone, Debug, PartialEq)]
pub enum Hook {
    /// Play has begun, and nobody has spawned yet.
    MatchStart,
    /// The match is decided, and its result not yet written. An abandoned one has no winner.
    MatchEnd(Option<Winner>),
    /// The world has been reset, and nobody has spawned yet.
    RoundStart,
    FreezeEnd,
    RoundEnd(Winner),
    /// The round's time is up, or with no rounds the match's. Unless the hook ends it or gives it
    /// overtime, a round is drawn and a match goes to the leader.
    TimeLimit,
    Tick,
    /// It is also called for each player who is there as the match starts.
    Join(PlayerId),
    /// It is leaving, or going to watch. Its pawn is still there.
    Leave(PlayerId),
    /// May be refused.
    MayRespawn(PlayerId),
    /// May be answered with a place.
    ChooseSpawn(PlayerId),
    Spawn(PlayerId),
    /// May be refused.
    ChooseTeam(PlayerId, TeamId),
    /// May be refused.
    ChooseClass(PlayerId, ClassId),
    /// Before any defence. May be answered with another amount.
    Damage(Harm),
    /// After all defences, a character is about to lose its last health. May be answered with another
    /// amount.
    Dying(Harm),
    Death(Death),
    /// Only an entity's own script is told this and the next.
    Create(EntityId),
    Update(EntityId),
    /// A plain entity, or a character that no player owns, has lost its last health.
    Destroy {
        entity: EntityId,
        by: Option<Actor>,
    },
    Enter(Actor, PlaceId),
    /// It has walked out of the zone, died or gone.
    Exit(Actor, PlaceId),
    /// A character has come within a plain entity's `touch`.
    Touch(Actor, EntityId),
    /// A player begins to use the marker of this name. May be refused.
    MayUse(PlayerId, String),
    /// A player is about to use the prop of this name.
    Interact(PlayerId, String),
    /// A player has used the marker or the prop of this name. May be refused.
    Use(PlayerId, String),
    /// A player is about to take what lies on the ground. May be refused.
    Collect(PlayerId, EntityId),
    /// May be refused.
    Choose {
        player: PlayerId,
        menu: String,
        choice: String,
    },
    /// One of the game's own actions. May be refused.
    Action {
        player: PlayerId,
        action: ActionId,
        subject: u16,
        detail: u32,
        target: Option<EntityId>,
    },
    /// Chat, or one of the game's own messages. May be refused.
    Message {
        player: PlayerId,
        action: ActionId,
        body: Vec<u8>,
    },
    Timer {
        name: String,
        subject: Option<ScriptValue>,
    },
    /// From the outcome `call`.
    Call {
        target: Option<Actor>,
        instigator: Option<Actor>,
    },
}

/// Damage that is about to be dealt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Harm {
    /// A character, or a plain entity.
    pub victim: Actor,
    pub by: Option<Actor>,
    pub cause: Cause,
    pub amount: f32,
    pub headshot: bool,
}

/// What a hook gives back. One that does not suit the hook counts as [`Self::Pass`].
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Answer {
    /// Go on as usual.
    #[default]
    Pass,
    Refuse(Blocker),
    Amount(f32),
    /// Where the feet go, in metres, and the way to face.
    Place(Vec3, Angle),
}

impl Answer {
    pub(crate) fn verdict(self) -> Result<(), Blocker> {
        if let Self::Refuse(blocker) = self { Err(blocker) } else { Ok(()) }
    }
}
