//! What a reloaded level does to spawners. They have no names, so
//! each is known by its place and by what it makes.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::wire;

use super::{
    defs::Spawner,
    world::{SpawnerState, counted_by, is_populated},
};
use crate::{
    Character,
    defs::Prefab,
    features::pickups::Lying,
    variant::Variant,
    world::{Before, Owner, PawnOf, World},
};

/// By old index, the spawner among `new` that is the same one.
fn successors(before: &Before, new: &[Spawner]) -> Vec<Option<u16>> {
    let key = |it: &Spawner, makes: &Vec<Prefab>| wire::encode(&(it.at, it.area, makes));
    let mut unclaimed = BTreeMap::<_, Vec<u16>>::new();
    for (index, spawner) in new.iter().enumerate().rev() {
        unclaimed.entry(key(spawner, &spawner.makes)).or_default().push(index as u16);
    }
    let old = before.world.game.secrets.places.spawners.iter();
    old.map(|it| unclaimed.get_mut(&key(it, &before.renames.carry(&it.makes)?))?.pop()).collect()
}

/// Gives each thing its spawner's new index, and counts what is out. What a spawner that is gone
/// had set down goes with it, but for its characters, which are returned.
pub(crate) fn migrate_spawners(world: &mut World, before: &Before) -> Vec<Owner> {
    let game = Arc::clone(&world.game);
    let spawners = &game.secrets.places.spawners;
    let successors = successors(before, spawners);
    let mut out = vec![0; spawners.len()];
    let mut is_orphaned = |spawner: &mut Option<u16>| {
        let Some(old) = *spawner else { return false };
        *spawner = successors[usize::from(old)];
        spawner.inspect(|&new| out[usize::from(new)] += 1).is_none()
    };

    for weapon in world.characters_mut().flat_map(Character::weapons_mut) {
        is_orphaned(&mut weapon.spawner);
    }
    let mut characters = Vec::new();
    for id in world.entity_table().iter().map(|(id, _)| id).collect::<Vec<_>>() {
        let Some(entity) = world.entities_mut().get_mut(id) else { continue };
        let was_moved =
            entity.parent.is_some() || Lying::of(&entity.kind).is_some_and(|it| it.is_drop);
        match is_orphaned(counted_by(entity)) && !was_moved {
            true if PawnOf::of(&entity.kind).is_some() => characters.push(Owner::Itself(id)),
            true => world.remove_entity(id),
            false => {}
        }
    }

    let states = std::mem::take(&mut world.features_mut().spawners).into_iter().zip(&successors);
    let mut kept: BTreeMap<u16, SpawnerState> =
        states.filter_map(|(state, &new)| Some((new?, state))).collect();
    if is_populated(&before.world) {
        let states = spawners.iter().zip(out).zip(0..).map(|((spawner, out), index)| {
            let state = kept.remove(&index).unwrap_or_else(|| SpawnerState::new(spawner));
            state.recounted(out, spawner, world.tick())
        });
        world.features_mut().spawners = states.collect();
    }
    characters
}
