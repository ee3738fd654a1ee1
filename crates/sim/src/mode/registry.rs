//! The modes that a game may name.

use gavel_protocol::{
    PlayerId, Winner,
    wire::{self, WireError},
};

use super::{
    Answer, Death, Handler, Hook, Mode, Settings, coop::Coop, custom::Custom,
    deathmatch::Deathmatch,
};
use crate::{Match, Renames, ScriptEngine};

/// A [`Mode`] of any type.
pub(crate) trait AnyMode: Send {
    fn save(&self) -> Vec<u8>;
    /// Saved, with the ids of a reloaded game.
    fn carried(&self, renames: &Renames) -> Option<Vec<u8>>;
    fn on_tick(&mut self, game: &mut Match);
    fn on_death(&mut self, game: &mut Match, death: &Death);
    fn on_hook(&mut self, game: &mut Match, hook: &Hook) -> Answer;
    fn may_respawn(&self, game: &Match, player: PlayerId) -> bool;
    fn winner(&self, game: &Match) -> Option<Winner>;
}

impl<M: Mode> AnyMode for M {
    fn save(&self) -> Vec<u8> {
        wire::encode(self)
    }

    fn carried(&self, renames: &Renames) -> Option<Vec<u8>> {
        renames.carry(self).map(|mode| mode.save())
    }

    fn on_tick(&mut self, game: &mut Match) {
        Mode::on_tick(self, game);
    }

    fn on_death(&mut self, game: &mut Match, death: &Death) {
        Mode::on_death(self, game, death);
    }

    fn on_hook(&mut self, game: &mut Match, hook: &Hook) -> Answer {
        Mode::on_hook(self, game, hook)
    }

    fn may_respawn(&self, game: &Match, player: PlayerId) -> bool {
        Mode::may_respawn(self, game, player)
    }

    fn winner(&self, game: &Match) -> Option<Winner> {
        Mode::winner(self, game)
    }
}

/// Makes a mode from what [`AnyMode::save`] wrote.
pub(crate) type Restore = fn(&[u8]) -> Result<Box<dyn AnyMode>, WireError>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Maker {
    /// Reads the settings, and gives the first state, saved.
    pub configure: fn(&Settings) -> Vec<u8>,
    pub restore: Restore,
}

/// The game modes by name. The default has `deathmatch`, `team_deathmatch`, `coop` and `custom`, and runs
/// no scripts.
#[derive(Clone, Debug)]
pub struct Modes {
    pub(crate) makers: Vec<(&'static str, Maker)>,
    pub(crate) handlers: Vec<(&'static str, Handler)>,
    pub(crate) scripts: Option<ScriptEngine>,
}

impl Default for Modes {
    fn default() -> Self {
        Self { makers: Vec::new(), handlers: Vec::new(), scripts: None }
            .with::<Deathmatch<false>>("deathmatch")
            .with::<Deathmatch<true>>("team_deathmatch")
            .with::<Coop>("coop")
            .with::<Custom>(Self::CUSTOM)
    }
}

impl Modes {
    /// The kind of a mode that has a script, and names no other.
    pub(crate) const CUSTOM: &str = "custom";

    /// Lets games have scripts.
    #[must_use]
    pub fn with_scripts(self, engine: ScriptEngine) -> Self {
        Self { scripts: Some(engine), ..self }
    }

    /// Adds a mode, or replaces the one of that name.
    #[must_use]
    pub fn with<M: Mode>(mut self, name: &'static str) -> Self {
        let maker = Maker {
            configure: |settings| M::new(settings).save(),
            restore: |bytes| Ok(Box::new(wire::decode::<M>(bytes)?)),
        };
        self.makers.retain(|(known, _)| *known != name);
        self.makers.push((name, maker));
        self
    }

    /// Whether a program has added code of its own, which may spawn anything.
    pub(crate) fn is_extended(&self) -> bool {
        !self.handlers.is_empty() || self.makers.len() > Self::default().makers.len()
    }

    /// Adds a handler for an `[[action]]` to name, or replaces the one of that name.
    #[must_use]
    pub fn with_handler(mut self, name: &'static str, handler: Handler) -> Self {
        self.handlers.retain(|(known, _)| *known != name);
        self.handlers.push((name, handler));
        self
    }
}
