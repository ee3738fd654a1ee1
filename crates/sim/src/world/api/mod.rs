//! The game API. Modes, handlers, outcomes, scenarios and an operator's orders all change the
//! world through these calls. One that is refused changes nothing, and says why.

mod characters;
mod entities;
mod flow;
mod queries;
mod score;

use gavel_protocol::{
    Blocker, Cause, CueId, Event, GameEventId, Holder, MatchStatus, PlayerId, PlayerInfo, Tick,
    Value, VariableId, to_units,
};
use glam::Vec3;
use rand::Rng;

use crate::{Audience, Character, Rules, World, defs::HolderKind, mode::AnyMode, world::Listener};

pub use self::{
    entities::Spawn,
    queries::{Query, RayHit},
};

/// The match, as its [`Mode`](crate::Mode) or a [`Handler`](crate::Handler) is given it.
pub struct Match<'a> {
    pub(crate) world: &'a mut World,
    /// What damage and the like are put down to.
    pub(crate) cause: Cause,
    /// Who hears of the timers and widgets that are made through it.
    pub(crate) listener: Listener,
}

impl World {
    pub(crate) fn api(&mut self, cause: Cause) -> Match<'_> {
        Match { world: self, cause, listener: Listener::Mode }
    }

    /// Calls the mode, if the match is in play.
    pub(super) fn with_mode<T>(
        &mut self,
        call: impl FnOnce(&mut dyn AnyMode, &mut Match) -> T,
    ) -> Option<T> {
        let mut mode = self.mode.take()?;
        let result = call(mode.as_mut(), &mut self.api(Cause::Mode));
        self.mode = Some(mode);
        Some(result)
    }
}

impl Match<'_> {
    /// All that can be read of it.
    pub fn world(&self) -> &World {
        self.world
    }

    pub fn rules(&self) -> &Rules {
        &self.world.game.rules
    }

    pub fn tick(&self) -> Tick {
        self.world.state.tick
    }

    pub fn status(&self) -> &MatchStatus {
        &self.world.state.status
    }

    /// Everybody but the spectators, in the order of their ids.
    pub fn players(&self) -> impl Iterator<Item = (&PlayerInfo, &Character)> {
        let staying =
            self.world.active_players().filter(|it| Some(it.id) != self.world.scratch.leaving);
        staying.filter_map(|info| Some((info, self.world.character(info.id)?)))
    }

    /// Has every client show or play a cue.
    pub fn cue(&mut self, cue: CueId, at: Vec3) {
        if self.rules().cues.get(cue).is_some() {
            let (on, by, direction, surface, size) = Default::default();
            let event = Event::Cue { cue, at: to_units(at), on, by, direction, surface, size };
            self.world.emit(Audience::Everyone, event);
        }
    }

    /// What `holder` has, or else the default. None for one that is unset and has no default.
    pub fn variable(&self, variable: VariableId, holder: impl Into<Holder>) -> Option<Value> {
        self.world.room_state().variables.get(variable, holder.into(), self.rules())
    }

    /// None gives it its default. It is refused if the holder or the value is of another kind.
    pub fn set_variable(
        &mut self,
        variable: VariableId,
        holder: impl Into<Holder>,
        value: Option<Value>,
    ) -> Result<(), Blocker> {
        self.world.set_variable(variable, holder.into(), value)
    }

    /// An integer variable of the room, or of `player` if each player has one.
    pub fn flag(&self, flag: VariableId, player: Option<PlayerId>) -> i32 {
        let variables = &self.world.room_state().variables;
        variables.integer(flag, self.flag_holder(flag, player), self.rules())
    }

    /// Sets what [`Self::flag`] reads.
    pub fn set_flag(&mut self, flag: VariableId, player: Option<PlayerId>, value: i32) {
        self.set_variable(flag, self.flag_holder(flag, player), Some(Value::Integer(value))).ok();
    }

    fn flag_holder(&self, flag: VariableId, player: Option<PlayerId>) -> Holder {
        let is_personal =
            self.rules().variables.get(flag).is_some_and(|it| it.on == HolderKind::Player);
        player.filter(|_| is_personal).map_or(Holder::Room, Holder::Player)
    }

    /// Emits one of the game's events. Its audience is reckoned from whom it is `about`, and
    /// `values` are in the order of its fields.
    pub fn emit(
        &mut self,
        event: GameEventId,
        about: impl Into<Holder>,
        values: &[Option<Value>],
    ) -> Result<(), Blocker> {
        self.world.emit_game_event(event, about.into(), values)
    }

    /// Sends one of the game's messages, or chat, to a player or to all. It is refused if the game
    /// has no such message, or allows it no body that long.
    pub fn send(&mut self, action: &str, to: Option<PlayerId>, body: &[u8]) -> Result<(), Blocker> {
        let (action, def) = self.rules().message(action)?;
        def.check_length(body)?;
        let audience = to.map_or(Audience::Everyone, |_| Audience::Only([to, None]));
        self.world.emit(audience, Event::Message { action, from: None, body: body.to_vec() });
        Ok(())
    }

    /// From 0 up to 1, from the world's seed.
    pub fn random(&mut self) -> f32 {
        self.world.state.rng.random()
    }

    /// From `low` to `high`, both included.
    pub fn random_between(&mut self, low: i32, high: i32) -> i32 {
        self.world.state.rng.random_range(low..=high.max(low))
    }
}
