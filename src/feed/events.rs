//! One line for each thing that happens to a character. Lesser news is indented.

use gavel_protocol::{Event, WeaponResult};
use gavel_sim::defs::Verb;

use super::Room;

/// The kinds that get no line but one worded below. Any other is shown as a scenario words it.
const QUIET: &str = "ability_committed ability_ended ability_started broken cue damaged equipped \
    flag_changed grabbed items_changed journal_written jumped landed let_go message reached \
    refused region_found restored spawned traced used weapon_dropped weapon_taken";

/// The line, and a topic if it is so common that telling of it each time would bury the kills.
pub(super) fn describe(room: &Room, event: &Event) -> Option<(String, Option<String>)> {
    if let Some(line) = headline(room, event) {
        return Some((line, None));
    }
    if let Some((who, deed)) = deed(room, event) {
        return Some((format!("    {who} {deed}"), Some(deed)));
    }
    let told =
        room.model.event(event).filter(|it| !QUIET.split(' ').any(|kind| kind == it.kind))?;
    let names = told.fields.iter().filter(|it| it.kind == "name");
    let topic = names.fold(told.kind.to_owned(), |topic, it| topic + &it.text.text);
    Some((format!("    {}", told.text), Some(topic)))
}

/// What is told every time.
fn headline(room: &Room, event: &Event) -> Option<String> {
    let model = &room.model;
    if let Event::Died { victim, killer, cause, ref assists } = *event {
        let (dead, means) = (room.title(victim), model.rules.cause_name(cause));
        let death = match killer.filter(|killer| killer.entity != victim.entity) {
            Some(killer) => format!("{} killed {dead} with {means}", room.title(killer)),
            None => format!("{dead} died of {means}"),
        };
        let helpers: Vec<&str> = assists.iter().map(|&id| model.player_name(id)).collect();
        Some(match helpers[..] {
            [] => death,
            _ => format!("{death}, assisted by {}", helpers.join(", ")),
        })
    } else if let Event::Revived { who, by, .. } = *event {
        Some(match by.filter(|by| by.player != who.player) {
            Some(by) => format!("{} revived {}", room.title(by), room.title(who)),
            None => format!("{} rose again", room.title(who)),
        })
    } else if let Event::Spawned { who, respawn: true, .. } = *event {
        Some(format!("    {} respawned", model.name_of(who)))
    } else if let Event::Message { action, from: Some(from), ref body } = *event {
        let says = format!("{} says: {}", model.player_name(from), String::from_utf8_lossy(body));
        (action == Verb::Chat.id()).then_some(says)
    } else {
        None
    }
}

/// Who did it, and what.
fn deed(room: &Room, event: &Event) -> Option<(String, String)> {
    let (model, rules) = (&room.model, &room.model.rules);
    if let Event::AbilityCommitted { who, ability } = *event
        && rules.abilities()[ability].weapon.is_none()
    {
        Some((room.title(who), format!("used {}", rules.abilities().name(ability))))
    } else if let Event::Collected { who, pickup } = *event {
        Some((model.name_of(who), format!("picked up {}", rules.pickups().name(pickup))))
    } else if let Event::WeaponTaken { who, weapon, result } = *event
        && result != WeaponResult::Refilled
    {
        Some((model.name_of(who), format!("took the {}", rules.weapons().name(weapon))))
    } else {
        None
    }
}
