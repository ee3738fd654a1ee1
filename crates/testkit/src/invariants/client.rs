//! What one client is told is what the server meant it to know, and nothing else.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use gavel_client_sim::{ClientCore, ClientStatus};
use gavel_protocol::{Actor, EntityId, Event, IntentSeq, Mention, Tick};
use gavel_server::core::{ConnectionId, ServerCore};

use super::Counts;
use crate::{
    Check, Meaning,
    harness::{History, Meant},
    require,
};

/// On a clear link, an intent is answered well within this.
const ANSWER_TIME: Duration = Duration::from_secs(2);
/// The most that a server sends one client in a tick.
const MAX_VARIABLE_CHANGES: usize = 256;

/// For one connection.
#[derive(Default)]
pub(crate) struct ClientInvariants {
    connection: Option<ConnectionId>,
    last_checked: Option<Tick>,
    /// By number, with when each was given.
    unanswered: BTreeMap<u16, Duration>,
}

impl ClientInvariants {
    /// Intents are still owed their answers, if only that they were lost.
    pub fn connect(&mut self, connection: ConnectionId) {
        (self.connection, self.last_checked) = (Some(connection), None);
    }

    pub fn expect_answers(&mut self, intents: Vec<IntentSeq>, now: Duration) {
        self.unanswered.extend(intents.into_iter().map(|seq| (seq.0, now)));
    }

    pub fn check_view(
        &mut self,
        core: &ClientCore,
        history: &History,
        checked: &mut Counts,
    ) -> Check {
        let stats = core.stats();
        require!(stats.decode_errors == 0, "a client could not read what it was sent");
        require!(stats.state_mismatches == 0, "a client's view failed its checksum");
        let Some(view) = core.view().filter(|_| *core.status() == ClientStatus::Playing) else {
            return Ok(());
        };
        if self.last_checked.replace(view.tick()) == Some(view.tick()) {
            return Ok(());
        }
        for (as_of, entity) in view.dated() {
            let meant = self.meant_at(history, as_of);
            let was_meant = meant.is_none_or(|it| it.view.get(entity.id) == Some(entity));
            require!(was_meant, "a client shows what it was never meant to: {entity:?}");
        }
        if let Some(meant) = self.meant_at(history, view.tick()).filter(|_| view.is_complete()) {
            let has_all = meant.view.entities().len() == view.entities().len();
            require!(has_all, "a whole view lacks something");
        }
        checked.add(if view.is_complete() { "whole_views" } else { "partial_views" }, 1);
        Ok(())
    }

    /// `has_asked` is whether all its intents were passed to [`Self::expect_answers`].
    pub fn check_answer(&mut self, event: &Event, has_asked: bool) -> Check {
        if let Some(intent) = Meaning::of(event).answers {
            let was_due = self.unanswered.remove(&intent.0).is_some();
            require!(was_due || !has_asked, "{intent:?} was answered twice, or never given");
        }
        Ok(())
    }

    /// No event names what the fog hides from this client.
    pub fn check_event(
        &self,
        core: &ClientCore,
        history: &History,
        tick: Tick,
        event: &Event,
    ) -> Check {
        let (Some(Meant { view: now, is_spectator: false, .. }), Some(Meant { view: before, .. })) =
            (self.meant_at(history, tick), self.meant_at(history, tick.before(1)))
        else {
            return Ok(());
        };
        let is_known = |it: &Actor| {
            let is_in_view = [now, before].iter().any(|view| view.get(it.entity).is_some());
            is_in_view || it.player == core.player() || it.entity == EntityId::NOBODY
        };
        let mut is_hidden = false;
        event.visit_mentions(|it| is_hidden |= matches!(it, Mention::Actor(it) if !is_known(&it)));
        // The check of variables covers these, whose holder or value may have just gone.
        let is_variable = matches!(event, Event::VariableChanged { .. });
        require!(!is_hidden || is_variable, "a client was told of what it cannot see: {event:?}");
        Ok(())
    }

    /// Call it once the client has taken in `changes` of variables, the last of them of `tick`.
    pub fn check_variables(
        &self,
        core: &ClientCore,
        history: &History,
        (tick, changes): (Tick, usize),
        checked: &mut Counts,
    ) -> Check {
        // The server may have kept some for the next tick.
        let meant = self.meant_at(history, tick).filter(|_| changes < MAX_VARIABLE_CHANGES);
        let Some((room, meant)) = core.room_state().zip(meant) else { return Ok(()) };
        for held @ (holder, variable, value) in room.variables().iter() {
            let may_read = meant.variables.stored(variable, holder) == Some(value);
            require!(may_read, "a client holds a variable that it may not read: {held:?}");
            checked.add("variables_held", 1);
        }
        Ok(())
    }

    /// Holds at a moment when nothing is on its way. It leaves the entities to its caller.
    pub fn check_agreement(
        &self,
        core: &ClientCore,
        server: &ServerCore,
        history: &History,
        now: Duration,
    ) -> Check {
        let world = server.world();
        require!(*core.status() == ClientStatus::Playing, "a client is still {:?}", core.status());
        let player = core.player().ok_or("a client has no player")?;
        let view = core.view().ok_or("a client has no view")?;
        let age = view.tick().until(world.tick());
        require!(view.tick() == world.tick(), "a client's view is {age} ticks old");
        let has_rules =
            core.rules().is_some_and(|it| it.fingerprint() == world.game().rules().fingerprint());
        require!(has_rules, "a client has another version of the game");
        require!(core.roster().eq(world.players()), "a client's scoreboard is not the server's");
        let has_status = core.match_status() == Some(world.status());
        require!(has_status, "a client's match is not the server's");
        let (own, real) = (core.player_state(), world.player_state(player));
        require!(own == real, "a client's player state is {own:?}, and the server's {real:?}");
        let held = core.room_state().map(|it| it.variables());
        let meant = self.meant_at(history, world.tick()).map(|it| &it.variables);
        require!(held == meant, "a client's variables are {held:?}, and it may read {meant:?}");
        let round = core.room_state().map(|it| it.round());
        require!(round == Some(world.round()), "a client's round is {round:?}");
        // What a widget says may wait for its turn to be sent.
        let held: BTreeSet<_> = core.widgets().iter().map(|it| it.0).collect();
        let shown: BTreeSet<_> = world.widgets(player).map(|it| it.0).collect();
        require!(held == shown, "a client has the widgets {held:?}, and is shown {shown:?}");
        let overdue = self.unanswered.iter().find(|(_, given)| now - **given > ANSWER_TIME);
        require!(overdue.is_none(), "an intent was never answered: {overdue:?}");
        Ok(())
    }

    fn meant_at<'a>(&self, history: &'a History, tick: Tick) -> Option<&'a Meant> {
        history.meant_at(self.connection?, tick)
    }
}
