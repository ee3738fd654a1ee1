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
    let (model, rules) = (&room.model, &room.model.rules);
    let lesser = |who: String, deed: String| Some((format!("    {who} {deed}"), Some(deed)));
    let line = match *event {
        Event::Died { victim, killer, cause, ref assists } => {
            let (dead, means) = (room.title(victim), rules.cause_name(cause));
            let death = match killer.filter(|killer| killer.entity != victim.entity) {
                Some(killer) => format!("{} killed {dead} with {means}", room.title(killer)),
                None => format!("{dead} died of {means}"),
            };
            let helpers: Vec<&str> = assists.iter().map(|&id| model.player_name(id)).collect();
            match helpers[..] {
                [] => death,
                _ => format!("{death}, assisted by {}", helpers.join(", ")),
            }
        }
        Event::Revived { who, by: Some(by), .. } if by.player != who.player => {
            format!("{} revived {}", room.title(by), room.title(who))
        }
        Event::Revived { who, .. } => format!("{} rose again", room.title(who)),
        Event::Spawned { who, respawn: true, .. } => {
            format!("    {} respawned", model.name_of(who))
        }
        Event::Message { action, from: Some(from), ref body } if action == Verb::Chat.id() => {
            format!("{} says: {}", model.player_name(from), String::from_utf8_lossy(body))
        }
        Event::AbilityCommitted { who, ability } if rules.abilities()[ability].weapon.is_none() => {
            return lesser(room.title(who), format!("used {}", rules.abilities().name(ability)));
        }
        Event::Collected { who, pickup } => {
            return lesser(
                model.name_of(who),
                format!("picked up {}", rules.pickups().name(pickup)),
            );
        }
        Event::WeaponTaken { who, weapon, result } if result != WeaponResult::Refilled => {
            return lesser(
                model.name_of(who),
                format!("took the {}", rules.weapons().name(weapon)),
            );
        }
        _ => {
            let told =
                model.event(event).filter(|it| !QUIET.split(' ').any(|kind| kind == it.kind))?;
            let names = told.fields.iter().filter(|it| it.kind == "name");
            let topic = names.fold(told.kind.to_owned(), |topic, it| topic + &it.text.text);
            return Some((format!("    {}", told.text), Some(topic)));
        }
    };
    Some((line, None))
}
