//! One line for each thing that happens to a character. Lesser news is indented.

use gavel_protocol::{AbilityId, Event, PickupId, WeaponId, WeaponResult};
use gavel_sim::defs::Verb;

use super::Room;

/// Something so common that telling of it each time would bury the kills.
#[derive(PartialEq)]
pub(super) enum Topic {
    Ability(AbilityId),
    Pickup(PickupId),
    Weapon(WeaponId),
}

impl Topic {
    pub(super) fn of(event: &Event) -> Option<Self> {
        match *event {
            Event::AbilityCommitted { ability, .. } => Some(Self::Ability(ability)),
            Event::Collected { pickup, .. } => Some(Self::Pickup(pickup)),
            Event::WeaponTaken { weapon, result, .. } if result != WeaponResult::Refilled => {
                Some(Self::Weapon(weapon))
            }
            _ => None,
        }
    }
}

pub(super) fn describe(room: &Room, event: &Event) -> Option<String> {
    let rules = room.rules;
    Some(match *event {
        Event::Died { victim, killer, cause, ref assists } => {
            let (dead, means) = (room.title(victim), rules.cause_name(cause));
            let death = match killer.filter(|killer| killer.entity != victim.entity) {
                Some(killer) => format!("{} killed {dead} with {means}", room.title(killer)),
                None => format!("{dead} died of {means}"),
            };
            let helpers: Vec<&str> = assists.iter().map(|&id| room.player_name(id)).collect();
            match helpers[..] {
                [] => death,
                _ => format!("{death}, assisted by {}", helpers.join(", ")),
            }
        }
        Event::Revived { who, by: Some(by), .. } if by.player != who.player => {
            format!("{} revived {}", room.title(by), room.title(who))
        }
        Event::Revived { who, .. } => format!("{} rose again", room.title(who)),
        Event::Spawned { who, respawn: true, .. } => format!("    {} respawned", room.name(who)),
        Event::AbilityCommitted { who, ability } if rules.abilities()[ability].weapon.is_none() => {
            format!("    {} used {}", room.title(who), rules.abilities().name(ability))
        }
        Event::Collected { who, pickup } => {
            format!("    {} picked up {}", room.name(who), rules.pickups().name(pickup))
        }
        Event::WeaponTaken { who, weapon, result } if result != WeaponResult::Refilled => {
            format!("    {} took the {}", room.name(who), rules.weapons().name(weapon))
        }
        Event::Message { action, from: Some(from), ref body } if action == Verb::Chat.id() => {
            format!("{} says: {}", room.player_name(from), String::from_utf8_lossy(body))
        }
        _ => return None,
    })
}
