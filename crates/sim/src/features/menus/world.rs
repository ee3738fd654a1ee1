//! What lies behind the menus: the journal, the map and the settings.

use std::sync::Arc;

use gavel_protocol::{
    Actor, Blocker, BlockerKind, Cause, Event, Intent, JournalId, Op, PlayerId, Preference,
};

use crate::{character::Verdict, defs::Menu, world::World};

pub(crate) fn step(world: &mut World) {
    let players: Vec<PlayerId> = world.players().map(|it| it.id).collect();
    for player in players {
        let Some(character) = world.character(player) else { continue };
        let who = character.as_instigator(Some(player)).actor;
        let menu = character.menu(&world.game.rules);
        explore(world, who);
        match menu {
            Some(Menu::Journal) => read_journal(world, who),
            Some(Menu::Map) => read_map(world, who),
            _ => {}
        }
    }
}

/// This event is the first that a client hears of the entry's words.
pub(crate) fn write_journal(world: &mut World, who: Actor, entry: JournalId) {
    if world.player_state_of(who).is_some_and(|own| !own.has_entry(entry)) {
        let entry = Arc::clone(&world.game.secrets.journal[entry].entry);
        world.change_player_state(who, Event::JournalWritten { who, entry });
    }
}

pub(crate) fn change_setting(world: &mut World, who: Actor, intent: Intent) -> Verdict {
    let unknown =
        || vec![Blocker::new(BlockerKind::Unknown, format!("setting {}", intent.subject))];
    let &setting = Preference::ALL.get(usize::from(intent.subject)).ok_or_else(unknown)?;
    if intent.detail > 1 {
        let bad = Blocker::new(BlockerKind::Unknown, format!("such value of {}", setting.key()));
        return Err(vec![bad.with_term("value", intent.detail as f32, Op::AtMost, 1.0)]);
    }
    let on = intent.detail == 1;
    if world.player_state_of(who).is_some_and(|own| own.prefers(setting) != on) {
        world.change_player_state(who, Event::SettingChanged { who, setting, on });
    }
    Ok(())
}

fn explore(world: &mut World, who: Actor) {
    let Some((character, own)) = world.facts(Some(who)).who else { return };
    let (feet, _) = character.motion();
    let is_alive = character.is_alive();
    // One a tick, which spares the search an allocation.
    let new = world.game.secrets.regions.iter().find(|(id, def)| {
        is_alive && def.region.contains(feet) && own.map().all().iter().all(|known| known.id != *id)
    });
    let Some(id) = new.map(|(id, _)| id) else { return };
    let game = Arc::clone(&world.game);
    let def = &game.secrets.regions[id];
    world.change_player_state(who, Event::RegionFound { who, region: Arc::clone(&def.region) });
    world.apply_outcomes(&def.outcomes, Some(who), Cause::Finding);
}

fn read_journal(world: &mut World, who: Actor) {
    let unread = world.player_state_of(who).map_or(Vec::new(), |it| it.journal().unseen().to_vec());
    if unread.is_empty() {
        return;
    }
    world.change_player_state(who, Event::JournalRead { who });
    let game = Arc::clone(&world.game);
    for def in unread.iter().filter_map(|entry| game.secrets.journal.get(entry.id)) {
        world.apply_outcomes(&def.outcomes, Some(who), Cause::Finding);
    }
}

fn read_map(world: &mut World, who: Actor) {
    if world.player_state_of(who).is_some_and(|own| !own.map().unseen().is_empty()) {
        world.change_player_state(who, Event::MapRead { who });
    }
}
