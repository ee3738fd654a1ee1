//! Each of the shipped states is held exactly while what holds it lasts.

use gavel_protocol::{IdSet, PlayerId, StateId};
use gavel_sim::{Character, Cover, Rules, Traversal, World, defs::Posture};

use crate::{Check, require};

/// The states that only an ability holds.
const LOCKS: [&str; 5] = ["Casting", "FiringFirearm", "SwingMelee", "Throwing", "Reloading"];

pub(super) fn check(world: &World) -> Check {
    world
        .players()
        .try_for_each(|it| check_player(world, it.id).map_err(|why| format!("{:?}: {why}", it.id)))
}

fn check_player(world: &World, player: PlayerId) -> Check {
    let (rules, it) = (world.game().rules(), world.character(player).ok_or("it has no character")?);
    let held = names(it.states().clone(), rules);
    let holders = [
        ("Sitting", it.occupies().is_some() && it.cover().is_none()),
        ("Hiding", it.cover().is_some()),
        ("Peeking", it.cover() == Some(Cover::Peeking)),
        ("HoldingBreath", it.cover() == Some(Cover::HoldingBreath)),
        ("Crawling", it.is_alive() && it.posture() == Posture::Crawling),
        ("Vaulting", it.traversal() == Some(Traversal::Vault)),
        ("Climbing", it.traversal() == Some(Traversal::Climb)),
        ("GrabbingObject", it.carried().is_some_and(|load| load.lifting > 0)),
        ("Carrying", it.carried().is_some_and(|load| load.lifting == 0)),
        ("InDialogue", world.dialogue(player).is_some()),
        ("InPuzzle", world.puzzle(player).is_some()),
    ];
    for (state, has_a_holder) in holders {
        require!(held.contains(&state) == has_a_holder, "{held:?} is wrong about {state}");
    }
    let is_using = held.contains(&"UsingObject");
    require!(!is_using || it.held_prop().is_some(), "it uses no prop, in {held:?}");

    let unowned = names(it.states() - granted(it, rules), rules);
    let is_locked = unowned.iter().any(|it| LOCKS.contains(it));
    require!(!is_locked, "a lock has outlived its owner: {unowned:?}");
    // The table lets the dead open the settings.
    let is_plainly_dead = unowned == ["Dead"] || unowned == ["Dead", "InSettings"];
    require!(it.is_alive() || is_plainly_dead, "it is dead, and holds {unowned:?}");
    Ok(())
}

/// By its abilities and effects.
fn granted(it: &Character, rules: &Rules) -> IdSet<StateId> {
    let of_abilities = it.activations().iter().map(|it| &rules.abilities()[it.ability()].states);
    let of_effects = it.effects().iter().map(|it| &rules.effects()[it.effect].states);
    IdSet::union(of_abilities.chain(of_effects))
}

fn names(states: IdSet<StateId>, rules: &Rules) -> Vec<&str> {
    states.iter().map(|it| rules.states().name(it)).collect()
}
