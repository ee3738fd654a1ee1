//! Game modes: what scores, who may respawn, and who wins.

mod coop;
mod custom;
mod deathmatch;
mod handler;
mod hook;
mod registry;
mod settings;

use gavel_protocol::{Cause, PlayerId, TeamId, Winner};
use serde::{Serialize, de::DeserializeOwned};

pub(crate) use deathmatch::MAX_POINTS;
pub use handler::{Handler, Request};
pub use hook::{Answer, Harm, Hook};
pub use registry::Modes;
pub(crate) use registry::{AnyMode, Restore};
pub use settings::Settings;

use crate::Match;

/// The rules of a match that data cannot express. Register one with [`Modes::with`], and name it
/// in a game's `[mode] kind`.
///
/// The value is the mode's state. It is saved and hashed with the world, and every match begins
/// with the one that [`Mode::new`] made. Like the rest of the simulation it must read no clock,
/// file or outside randomness, and keep nothing in a `HashMap`.
///
/// The lobby, warm-up, teams, classes and the time limit are the same for every mode. The methods
/// are called only during play.
pub trait Mode: Serialize + DeserializeOwned + Send + 'static {
    /// Reads the mode's own keys of `[mode]`. A key that nobody reads is a load error.
    fn new(settings: &Settings) -> Self;

    /// Called at the end of each tick, before anybody respawns.
    fn on_tick(&mut self, _game: &mut Match) {}

    /// Called when a player dies. Kills, deaths and assists are counted already; points are the
    /// mode's to give.
    fn on_death(&mut self, _game: &mut Match, _death: &Death) {}

    /// Whether a player whose respawn is due gets it on this tick.
    fn may_respawn(&self, _game: &Match, _player: PlayerId) -> bool {
        true
    }

    /// Called for every hook that a script can have. If the mode also has a script, that is
    /// called next, unless this has answered.
    fn on_hook(&mut self, _game: &mut Match, _hook: &Hook) -> Answer {
        Answer::Pass
    }

    /// Ends the match by giving a result. By default, whoever leads at the score or time limit.
    fn winner(&self, game: &Match) -> Option<Winner> {
        game.is_at_a_limit().then(|| game.leader())
    }
}

/// A player's death.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Death {
    pub victim: PlayerId,
    /// None if no other player is to blame.
    pub killer: Option<PlayerId>,
    /// The team that the killer was on when it struck. It may have left since.
    pub killer_team: Option<TeamId>,
    /// The killer is on the victim's team.
    pub betrayal: bool,
    /// No other character is to blame, whether a player's or not.
    pub suicide: bool,
    pub assists: Vec<PlayerId>,
    pub cause: Cause,
}
