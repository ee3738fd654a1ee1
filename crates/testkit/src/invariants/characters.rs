//! Every character and player is in a state that the game's definitions allow.

use std::collections::{BTreeMap, BTreeSet};

use gavel_protocol::{Event, MAX_OWNER_STATE_BYTES, PlayerId, PlayerInfo};
use gavel_sim::{
    Character, PlayerState, Rules, World,
    defs::{HEALTH, Posture},
};

use super::Step;
use crate::{Check, require};

#[derive(Default)]
pub(super) struct Characters {
    /// How many abilities each player was running before the step. They are counted across its
    /// lives, as one can end as its pawn is withdrawn.
    running: BTreeMap<PlayerId, usize>,
}

impl Characters {
    pub fn of(world: &World) -> Self {
        let running = players(world).map(|(info, it, _)| (info.id, it.activations().len()));
        Self { running: running.collect() }
    }

    pub fn check(&mut self, step: &Step, has_own_code: bool) -> Check {
        let Step { world, input, .. } = *step;
        let (rules, before) = (world.game().rules(), std::mem::replace(self, Self::of(world)));
        let (mut occupied, mut bytes) = (BTreeSet::new(), Vec::new());
        let teams = rules.player_teams().count();
        require!(world.status().team_points.len() == teams, "not every team has points");
        for (info @ &PlayerInfo { id, .. }, character, own) in players(world) {
            let about = |why: String| format!("{id:?}: {why}");
            let class = &rules.classes()[info.class];
            let may_be_it = class.playable || has_own_code && !class.object;
            require!(may_be_it, "the class of {id:?} is not for players");
            world.owner_state(id, &mut bytes);
            check_player(info, character, &bytes, rules).map_err(about)?;
            check_character(character, own, rules).map_err(about)?;
            let is_alone = character.occupies().is_none_or(|prop| occupied.insert(prop));
            require!(is_alone, "two players occupy one prop");
            let (started, ended) = abilities_started_and_ended(step, id);
            let ran = before.running.get(&id).copied().unwrap_or(0);
            let adds_up = ran + started == character.activations().len() + ended;
            // No event can name an ability that a reload has removed.
            require!(
                adds_up || input.reload.is_some(),
                "an ability of {id:?} began or ended with no event"
            );
        }
        world.enemies().try_for_each(|(entity, it)| {
            check_character(it.character, it.player_state, rules)
                .map_err(|why| format!("{entity:?}: {why}"))
        })
    }
}

fn players(world: &World) -> impl Iterator<Item = (&PlayerInfo, &Character, &PlayerState)> {
    world.players().map(|info| {
        let record = world.character(info.id).zip(world.player_state(info.id));
        let (character, own) = record.expect("every player has a character and a state");
        (info, character, own)
    })
}

fn abilities_started_and_ended(step: &Step, player: PlayerId) -> (usize, usize) {
    let is_start =
        |it: &&Event| matches!(it, Event::AbilityStarted { who, .. } if who.player == Some(player));
    let is_end =
        |it: &&Event| matches!(it, Event::AbilityEnded { who, .. } if who.player == Some(player));
    (step.events().filter(is_start).count(), step.events().filter(is_end).count())
}

fn check_player(info: &PlayerInfo, character: &Character, sent: &[u8], rules: &Rules) -> Check {
    require!(!info.spectator || character.entity().is_none(), "a spectator has a pawn");
    let needs_a_team = !info.spectator && rules.player_teams().next().is_some();
    require!(info.team.is_some() == needs_a_team, "its team is {:?}", info.team);
    require!(sent.len() <= MAX_OWNER_STATE_BYTES, "its private state has {} bytes", sent.len());
    Character::from_bytes(sent, rules)
        .map_err(|it| format!("its private state is unreadable: {it}"))?;
    Ok(())
}

fn check_character(it: &Character, own: &PlayerState, rules: &Rules) -> Check {
    check_attributes(it, rules)?;
    check_weapons(it, rules)?;
    check_effects_and_tags(it, own, rules)?;
    check_player_state(own, rules)?;
    require!(it.is_alive() || it.activations().is_empty(), "it is dead and runs an ability");
    require!(it.is_alive() || it.held_prop().is_none(), "it is dead and holds a prop");
    require!(it.occupies().is_none() || it.traversal().is_none(), "it climbs from within a prop");
    require!(it.posture() != Posture::Sitting || it.occupies().is_some(), "it sits on nothing");
    Ok(())
}

fn check_attributes(it: &Character, rules: &Rules) -> Check {
    for (id, def) in rules.attributes().iter() {
        let most = if def.pool.is_some() { it.maximum(id, rules) } else { def.highest };
        let (value, range) = (it.attribute(id, rules), def.lowest..=most);
        let name = rules.attributes().name(id);
        require!(range.contains(&value), "{name} is {value}, outside {range:?}");
    }
    let health = it.attribute(HEALTH, rules);
    require!(it.is_alive() == (health > 0.0), "its health of {health} belies whether it lives");
    Ok(())
}

fn check_weapons(it: &Character, rules: &Rules) -> Check {
    for weapon in it.weapons() {
        let (def, name) = (&rules.weapons()[weapon.def()], rules.weapons().name(weapon.def()));
        let fits = weapon.magazine().is_some() == def.magazine.is_some()
            && weapon.magazine() <= def.magazine
            && weapon.reserve() <= def.max_reserve;
        require!(fits, "its {name} holds ammunition that it cannot");
        let in_slot = it.weapons().iter().filter(|it| rules.weapons()[it.def()].slot == def.slot);
        let room = usize::from(rules.slots()[def.slot].count);
        require!(in_slot.count() <= room, "the slot of {name} overflows");
    }
    for (weapon, _) in
        it.activations().iter().filter_map(|it| rules.abilities()[it.ability()].weapon)
    {
        require!(it.weapon(weapon).is_some(), "it uses a weapon that it lacks");
    }
    Ok(())
}

fn check_effects_and_tags(it: &Character, own: &PlayerState, rules: &Rules) -> Check {
    let mut tags = rules.classes()[it.class()].tags.clone();
    for active in it.effects() {
        let (def, name) = (&rules.effects()[active.effect], rules.effects().name(active.effect));
        require!(active.stacks <= def.max_stacks, "it has {} stacks of {name}", active.stacks);
        require!(it.is_alive() || def.survives_death, "{name} has outlasted its death");
        tags |= &def.tags;
    }
    let of_abilities = it.activations().iter().map(|it| &rules.abilities()[it.ability()].tags);
    let of_equipment = own.equipment(rules).map(|(_, worn)| &worn.tags);
    let tags = of_abilities.chain(of_equipment).fold(tags, |all, it| all | it);
    require!(*it.tags() == tags, "it has the tags {:?}, and holders of {tags:?}", it.tags());
    Ok(())
}

fn check_player_state(own: &PlayerState, rules: &Rules) -> Check {
    let are_items_real =
        own.items().all(|(item, count)| count > 0 && rules.items().get(item).is_some());
    require!(are_items_real, "it lists an item that it cannot have");
    require!(own.equipment(rules).all(|(item, _)| own.count(item) > 0), "it wears what it lacks");
    let is_sound = own.journal().unseen().len() <= own.journal().all().len()
        && own.map().unseen().len() <= own.map().all().len();
    require!(is_sound, "it has more unseen discoveries than discoveries");
    Ok(())
}
