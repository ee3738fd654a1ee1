//! Outcomes that need no hit, and the events that change the room's state or a player's.

use std::sync::Arc;

use gavel_protocol::{Actor, Cause, Event, Holder, PlayerId, Value, VariableId};

use super::{Listener, hits::Hit};
use crate::{
    Audience, Hook, World,
    character::Instigator,
    defs::{Branches, Facts, HitContext, HolderKind, Outcome, Party},
    features::hooks,
};

impl World {
    /// What a condition sees, asked of `who` or of nobody.
    pub(crate) fn facts(&self, who: Option<Actor>) -> Facts<'_> {
        let record = who.and_then(|who| self.state.records.get(&who.into()));
        Facts {
            rules: &self.game.rules,
            phase: self.state.status.phase,
            now: self.state.tick,
            room_state: &self.state.room_state,
            who: record.map(|it| (&it.character, &it.player_state)),
            player: who.and_then(|it| it.player),
        }
    }

    pub(crate) fn change_room_state(&mut self, event: Event) {
        self.state.room_state.apply_event(&event);
        self.emit(Audience::Everyone, event);
    }

    pub(crate) fn change_player_state(&mut self, who: Actor, event: Event) {
        if let Some(record) = self.state.records.get_mut(&who.into()) {
            record.player_state.apply_event(&event);
            self.emit(Audience::owner(who), event);
        }
    }

    /// Tells a player all that it would have learnt by being there from the start. Variables are
    /// not among it, as the server keeps each client up to date with those that it may read.
    pub(super) fn recap(&mut self, player: PlayerId) {
        let Some(record) = self.record(player) else { return };
        let who = record.character.as_instigator(Some(player)).actor;
        let events = self.state.room_state.recap().chain(record.player_state.recap(who));
        for event in events.collect::<Vec<_>>() {
            self.emit(Audience::owner(who), event);
        }
        hooks::recap(self, player);
    }

    /// The events that bring the props, the round, and the variables and widgets of a spectator, from a
    /// match's beginning to how they are now.
    pub fn room_state_recap(&self) -> impl Iterator<Item = Event> {
        let (room, rules) = (&self.state.room_state, &self.game.rules);
        let public = room
            .variables
            .iter()
            .filter(|(_, it, _)| rules.variables[*it].audience.includes_spectators());
        let variables = public.map(|(holder, variable, value)| Event::VariableChanged {
            holder,
            variable,
            value: Some(value),
        });
        variables.chain(room.recap()).chain(hooks::public_recap(self))
    }

    /// Brings about outcomes that no hit carries. With nobody to do them to, only those that
    /// change the room have an effect.
    pub(crate) fn apply_outcomes(&mut self, outcomes: &[Outcome], on: Option<Actor>, cause: Cause) {
        let Some((on, character)) = on.and_then(|it| Some((it, self.character_of(it)?))) else {
            return self.apply_without_target(outcomes, cause);
        };
        if character.entity().is_some() {
            let hit = Hit::direct(character.as_instigator(on.player), None, cause, 1);
            return self.apply_hit(&hit, outcomes);
        }
        // A player with no pawn, as in the lobby, still has its variables.
        let Some(player) = on.player.filter(|&it| self.is_playing(it)) else { return };
        let (context, mut branches) = (
            HitContext { target: self.as_party(player), ..HitContext::default() },
            Branches { rest: outcomes },
        );
        while let Some((outcome, _)) = branches.next(|it| self.holds(it, context)) {
            if outcome.needs_no_pawn() {
                self.apply_to_room(outcome, context.target, context, cause);
            }
        }
    }

    /// A player in the room, with or without a pawn.
    pub(super) fn as_party(&self, player: PlayerId) -> Option<Instigator> {
        let who = self.character(player)?.as_instigator(Some(player));
        Some(Instigator { team: self.info(player)?.team, ..who })
    }

    pub(super) fn apply_without_target(&mut self, outcomes: &[Outcome], cause: Cause) {
        let (context, mut branches) = (
            HitContext { by: self.scratch.instigator, ..HitContext::default() },
            Branches { rest: outcomes },
        );
        while let Some((outcome, _)) = branches.next(|it| self.holds(it, context)) {
            self.apply_to_room(outcome, None, context, cause);
        }
    }

    /// Has what `work` brings about count for `by`, who may have died, left or changed sides.
    pub(crate) fn on_behalf_of<T>(
        &mut self,
        by: Option<Instigator>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let former = std::mem::replace(&mut self.scratch.instigator, by);
        let result = work(self);
        self.scratch.instigator = former;
        result
    }

    /// Whom an outcome that is done to `on` counts for.
    pub(crate) fn instigator_of(&self, on: Option<Actor>) -> Option<Instigator> {
        self.scratch.instigator.or_else(|| {
            let record = self.state.records.get(&on?.into())?;
            let team = record.character.entity().and(record.character.team());
            Some(Instigator {
                actor: on?,
                team: team.or(record.info.as_ref().and_then(|it| it.team)),
                owner: record.character.owner(),
            })
        })
    }

    /// The outcomes that are not done to a body. One that is refused does nothing.
    pub(super) fn apply_to_room(
        &mut self,
        outcome: &Outcome,
        target: Option<Instigator>,
        context: HitContext,
        cause: Cause,
    ) {
        let (game, on) = (Arc::clone(&self.game), target.map(|it| it.actor));
        let party = |of| match of {
            Party::Target => target,
            Party::Instigator => context.by,
        };
        let holder = |variable: VariableId, of| game.rules.variables[variable].on.holder(party(of));
        match *outcome {
            Outcome::SetVariable { variable, of, ref value } => {
                let value =
                    self.value_of(value, game.rules.variables[variable].value_type, context);
                holder(variable, of).map(|it| self.set_variable(variable, it, value));
            }
            Outcome::AddToVariable { variable, of, ref amount } => {
                let Some(holder) = holder(variable, of) else { return };
                let value_type = game.rules.variables[variable].value_type;
                let Some(amount) = self.value_of(amount, value_type, context) else { return };
                let old = self.state.room_state.variables.get(variable, holder, &game.rules);
                let sum = match (old, amount) {
                    (Some(Value::Integer(old)), Value::Integer(more)) => {
                        Value::Integer(old.saturating_add(more))
                    }
                    (Some(Value::Number(old)), Value::Number(more)) => Value::Number(old + more),
                    _ => amount,
                };
                self.set_variable(variable, holder, Some(sum)).ok();
            }
            Outcome::Emit { event, of, ref values } => {
                let given = values.iter().zip(&game.rules.events[event].fields);
                let values: Vec<_> =
                    given.map(|(it, def)| self.value_of(it, def.value_type, context)).collect();
                let about = HolderKind::Player.holder(party(of)).unwrap_or(Holder::Room);
                self.emit_game_event(event, about, &values).ok();
            }
            Outcome::EndMatch { won } => self.end_match(won, on),
            Outcome::Call(script) => {
                let instigator = context.by.map(|it| it.actor);
                self.notify(Listener::Script(script), Hook::Call { target: on, instigator });
            }
            Outcome::Despawn(prefab) => self.despawn_owned(context.by.or(target), prefab, 0),
            _ => hooks::apply_outcome(self, outcome, (on, context), cause),
        }
    }
}
