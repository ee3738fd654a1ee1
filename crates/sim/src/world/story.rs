//! The one door for changing the room's situation or a character's belongings.

use gavel_protocol::{Actor, Cause, Event, FlagId, PlayerId};

use super::{Audience, World, hits::Hit};
use crate::{
    PlayerState, RoomState,
    character::Instigator,
    defs::{Facts, MAX_FLAG, Outcome},
};

impl World {
    /// The room's flags and props.
    pub fn room_state(&self) -> &RoomState {
        &self.state.room_state
    }

    pub fn player_state(&self, player: PlayerId) -> Option<&PlayerState> {
        self.state.records.get(&player.into()).map(|record| &record.player_state)
    }

    /// What a condition sees, asked of `who` or of nobody.
    pub(crate) fn facts(&self, who: Option<Actor>) -> Facts<'_> {
        let record = who.and_then(|who| self.state.records.get(&who.into()));
        Facts {
            rules: &self.game.rules,
            phase: self.state.status.phase,
            now: self.state.tick,
            room_state: &self.state.room_state,
            who: record.map(|it| (&it.character, &it.player_state)),
        }
    }

    pub(super) fn change_room_state(&mut self, event: Event) {
        self.state.room_state.apply_event(&event);
        self.disclose(Audience::Everyone, event);
    }

    pub(super) fn change_player_state(&mut self, who: Actor, event: Event) {
        if let Some(record) = self.state.records.get_mut(&who.into()) {
            record.player_state.apply_event(&event);
            self.disclose(Audience::owner(who), event);
        }
    }

    /// A secret is still an event of the match, addressed to nobody.
    fn disclose(&mut self, audience: Audience, event: Event) {
        let is_secret =
            matches!(event, Event::FlagChanged { flag, .. } if self.game.rules.flags[flag].secret);
        self.emit(if is_secret { Audience::NOBODY } else { audience }, event);
    }

    /// Tells a player all that it would have learnt by being there from the start.
    pub(super) fn recap(&mut self, player: PlayerId) {
        let Some(record) = self.state.records.get(&player.into()) else { return };
        let who = record.character.as_instigator(Some(player)).actor;
        let events: Vec<Event> =
            self.state.room_state.recap().chain(record.player_state.recap(who)).collect();
        for event in events {
            self.disclose(Audience::owner(who), event);
        }
    }

    /// The events that bring flags and props from a match's beginning to how they are now.
    pub fn room_state_recap(&self) -> impl Iterator<Item = Event> {
        self.state.room_state.recap()
    }

    /// Puts everything as it is when a match begins.
    pub(super) fn reset_story(&mut self) {
        self.state.records.values_mut().for_each(|it| it.player_state.apply_event(&Event::Reset));
        self.change_room_state(Event::Reset);
        self.start_props();
    }

    /// Brings about outcomes that no hit carries. With nobody to do them to, only those that
    /// change the room have an effect.
    pub(super) fn apply_outcomes(&mut self, outcomes: &[Outcome], on: Option<Actor>, cause: Cause) {
        let target = on.and_then(|it| Some(self.character_of(it)?.as_instigator(it.player)));
        match target {
            Some(target) => self.apply_hit(&Hit::direct(target, None, cause, 1), outcomes),
            None => self.apply_without_target(outcomes, cause),
        }
    }

    pub(super) fn apply_without_target(&mut self, outcomes: &[Outcome], cause: Cause) {
        let prop = if let Cause::Prop(prop) = cause { Some(prop) } else { None };
        for outcome in outcomes {
            match *outcome {
                Outcome::Give { item, count } => self.leave_gift(item, count, prop),
                _ => self.advance_story(outcome, None),
            }
        }
    }

    /// Has what `work` brings about count for `by`, who may have died, left or changed sides.
    pub(super) fn on_behalf_of<T>(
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
    pub(super) fn instigator_of(&self, on: Option<Actor>) -> Option<Instigator> {
        self.scratch.instigator.or_else(|| {
            let record = self.state.records.get(&on?.into())?;
            let team = record.character.entity().and(record.character.team());
            Some(Instigator {
                actor: on?,
                team: team.or(record.info.as_ref().and_then(|it| it.team)),
            })
        })
    }

    /// The outcomes that change flags, items and props.
    pub(super) fn advance_story(&mut self, outcome: &Outcome, on: Option<Actor>) {
        match (outcome, on) {
            (&Outcome::Play { prop, play }, _) => self.play_prop(prop, play, on),
            (Outcome::Trial(_) | Outcome::Cutscene(_) | Outcome::EndMatch { .. }, _) => {
                self.direct_scene(outcome, on);
            }
            (&Outcome::SetFlag { flag, value }, _) => self.set_flag(flag, on, |_| value),
            (&Outcome::AddToFlag { flag, amount }, _) => {
                self.set_flag(flag, on, |old| old.saturating_add(amount));
            }
            // One who goes to watch keeps its body until the tick's deaths are declared.
            (&Outcome::Give { item, count }, Some(who))
                if who.player.and_then(|it| self.info(it)).is_some_and(|it| it.spectator) =>
            {
                let by = self.instigator_of(on);
                self.on_behalf_of(by, |world| world.leave_gift(item, count, None));
            }
            (&Outcome::Give { item, count }, Some(who)) => {
                self.give_items(who, item, count);
            }
            (&Outcome::Take { item, count }, Some(who)) => {
                self.take_items(who, item, count);
            }
            (&Outcome::Journal(entry), Some(who)) => self.write_journal(who, entry),
            _ => {}
        }
    }

    fn set_flag(&mut self, flag: FlagId, on: Option<Actor>, change: impl FnOnce(i32) -> i32) {
        let Facts { rules, room_state, who, .. } = self.facts(on);
        let old = room_state.flag_for(flag, who.map(|(_, own)| own), rules);
        let value = change(old).clamp(-MAX_FLAG, MAX_FLAG);
        match (rules.flags[flag].personal, on) {
            _ if value == old => {}
            (false, _) => self.change_room_state(Event::FlagChanged { flag, value, of: None }),
            (true, Some(who)) => {
                self.change_player_state(who, Event::FlagChanged { flag, value, of: on });
            }
            (true, None) => {}
        }
    }
}
