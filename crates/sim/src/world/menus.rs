//! What lies behind the menus: the journal, the map and the settings.

use std::sync::Arc;

use gavel_protocol::{
    Actor, Blocker, BlockerKind, Cause, Event, Intent, JournalId, Op, PlayerId, Preference,
};

use super::World;
use crate::defs::Menu;

impl World {
    pub(super) fn run_menus(&mut self) {
        let players: Vec<PlayerId> =
            self.state.records.keys().filter_map(|it| it.player()).collect();
        for player in players {
            let Some(character) = self.character(player) else { continue };
            let who = character.as_instigator(Some(player)).actor;
            let menu = character.menu(&self.game.rules);
            self.explore(who);
            match menu {
                Some(Menu::Journal) => self.read_journal(who),
                Some(Menu::Map) => self.read_map(who),
                _ => {}
            }
            self.note_footing(player);
            self.mark_away(player, matches!(menu, Some(Menu::Pause | Menu::Settings)));
        }
    }

    /// This event is the first that a client hears of the entry's words.
    pub(super) fn write_journal(&mut self, who: Actor, entry: JournalId) {
        if self.player_state_of(who).is_some_and(|own| !own.has_entry(entry)) {
            let entry = Arc::clone(&self.game.secrets.journal[entry].entry);
            self.change_player_state(who, Event::JournalWritten { who, entry });
        }
    }

    pub(super) fn change_setting(&mut self, who: Actor, intent: Intent) -> Result<(), Blocker> {
        let unknown = || Blocker::new(BlockerKind::Unknown, format!("setting {}", intent.subject));
        let &setting = Preference::ALL.get(usize::from(intent.subject)).ok_or_else(unknown)?;
        if intent.detail > 1 {
            let bad =
                Blocker::new(BlockerKind::Unknown, format!("such value of {}", setting.key()));
            return Err(bad.with_term("value", intent.detail as f32, Op::AtMost, 1.0));
        }
        let on = intent.detail == 1;
        if self.player_state_of(who).is_some_and(|own| own.prefers(setting) != on) {
            self.change_player_state(who, Event::SettingChanged { who, setting, on });
        }
        Ok(())
    }

    fn explore(&mut self, who: Actor) {
        let Some((character, own)) = self.facts(Some(who)).who else { return };
        let (feet, _) = character.motion();
        let is_alive = character.is_alive();
        // One a tick, which spares the search an allocation.
        let new = self.game.secrets.regions.iter().find(|(id, def)| {
            is_alive
                && def.region.contains(feet)
                && own.map().all().iter().all(|known| known.id != *id)
        });
        let Some(id) = new.map(|(id, _)| id) else { return };
        let game = Arc::clone(&self.game);
        let def = &game.secrets.regions[id];
        self.change_player_state(who, Event::RegionFound { who, region: Arc::clone(&def.region) });
        self.apply_outcomes(&def.outcomes, Some(who), Cause::Finding);
    }

    fn read_journal(&mut self, who: Actor) {
        let unread =
            self.player_state_of(who).map_or(Vec::new(), |it| it.journal().unseen().to_vec());
        if unread.is_empty() {
            return;
        }
        self.change_player_state(who, Event::JournalRead { who });
        let game = Arc::clone(&self.game);
        for def in unread.iter().filter_map(|entry| game.secrets.journal.get(entry.id)) {
            self.apply_outcomes(&def.outcomes, Some(who), Cause::Finding);
        }
    }

    fn read_map(&mut self, who: Actor) {
        if self.player_state_of(who).is_some_and(|own| !own.map().unseen().is_empty()) {
            self.change_player_state(who, Event::MapRead { who });
        }
    }
}
