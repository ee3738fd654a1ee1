//! All that can change a world.

use gavel_protocol::{
    Angle, AttributeId, ClassId, Command, EffectId, EntityId, ItemId, MatchStage, PhaseId,
    PlayerId, StateId, TeamId, VariableId, stream::Message,
};
use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Identity, Reload, Spawn, defs::ValueSource};

/// The argument of one step. A list of these, a game and a seed are a whole match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TickInput {
    /// Applied before all else, so every id below is one of the new game.
    pub reload: Option<Reload>,
    /// One for a player who is already there is ignored. One who has left this match gets its
    /// record back, with its class and team.
    pub joins: Vec<Join>,
    pub leaves: Vec<PlayerId>,
    /// Carried out before the commands.
    pub directives: Vec<Directive>,
    /// Each player's in the order of their ticks. A command for a tick that its character has
    /// passed, or that the world has not reached, is ignored.
    pub commands: Vec<(PlayerId, Command)>,
    /// For characters that no player owns. One for any tick but this step's is ignored.
    pub enemy_commands: Vec<(EntityId, Command)>,
    /// Taken after the commands.
    pub messages: Vec<(PlayerId, Message)>,
}

impl TickInput {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Empties it, keeping its memory.
    pub fn clear(&mut self) {
        self.reload = None;
        self.joins.clear();
        self.leaves.clear();
        self.directives.clear();
        self.commands.clear();
        self.enemy_commands.clear();
        self.messages.clear();
    }
}

/// An order from an operator or a test, never from a client. One that names something that does
/// not exist is ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Directive {
    /// Ignored if the body does not fit there.
    Teleport {
        player: PlayerId,
        feet: IVec3,
        yaw: Angle,
    },
    /// Restores, drains or damages the character towards `value`.
    SetPool {
        player: PlayerId,
        pool: AttributeId,
        value: f32,
    },
    ApplyEffect {
        player: PlayerId,
        effect: EffectId,
    },
    /// Puts the character in a state, until that state's exit.
    EnterState {
        player: PlayerId,
        state: StateId,
    },
    /// As the outcome `var` would, done to the player if there is one.
    SetVariable {
        player: Option<PlayerId>,
        variable: VariableId,
        value: ValueSource,
    },
    GiveItem {
        player: PlayerId,
        item: ItemId,
        count: u16,
    },
    /// Tells a player again all that it learns by events. It changes nothing.
    Recap(PlayerId),
    /// Holds until the match's next stage.
    SetPhase(PhaseId),
    /// Begins that stage now. Play begins a new match.
    SetStage(MatchStage),
    /// Gives a player a new life there, with no death before it and no protection.
    Spawn {
        player: PlayerId,
        feet: IVec3,
        yaw: Angle,
    },
    /// Puts an entity in the world.
    Place(Spawn),
    /// Whether a player is without its connection, which the scoreboard shows as being away.
    SetAbsent {
        player: PlayerId,
        absent: bool,
    },
    /// Lets the players be told the result that [`World::unsaved_result`](crate::World) gave.
    ResultSaved,
    /// Replaces the world's source of chance.
    Reseed([u8; 16]),
    /// Begins the round of this number now, in a match that is played in rounds.
    SetRound(u16),
    /// Has the clock of the round's stage, or with no rounds of the match, run out in so many ticks.
    SetTimeLeft(u32),
}

/// A player arriving.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Join {
    pub player: PlayerId,
    pub name: String,
    /// By default the game chooses. One that players cannot be is ignored.
    pub class: Option<ClassId>,
    /// By default the smallest. It is not checked for balance, so it must not come from a client.
    pub team: Option<TeamId>,
    pub spectator: bool,
    /// Marks it on the scoreboard as played by the server.
    pub bot: bool,
    /// It joins as a spectator, and may not ask to play.
    pub watch_only: bool,
    #[serde(default)]
    pub identity: Option<Identity>,
}

impl Join {
    pub fn new(player: PlayerId, name: impl Into<String>) -> Self {
        let (class, team, spectator, bot, watch_only, identity) = Default::default();
        Self { player, name: name.into(), class, team, spectator, bot, watch_only, identity }
    }

    /// One that the server plays, named after its id.
    pub fn bot(player: PlayerId) -> Self {
        Self { bot: true, ..Self::new(player, format!("bot {player}")) }
    }
}
