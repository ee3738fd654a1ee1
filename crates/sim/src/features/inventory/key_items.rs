//! Items that the match may need. Those that a leaver holds or is owed are left where they can be had.

use gavel_protocol::{Cause, ItemId, PlayerId, PropId, TeamId, to_metres, to_units};
use glam::Vec3;

use super::world::take_items;
use crate::{
    character::Instigator,
    defs::Outcome,
    features::{
        areas,
        pickups::{self, Collectible, Lying},
    },
    level::Extent,
    movement::Body,
    world::{Owner, World},
};

/// Of one item. More are added to the last stack.
const MAX_STACKS: usize = 16;
/// On a slope, the ground is up to this far below the middle of a body.
const GROUND_REACH: f32 = 0.6;
/// How far from a prop's side an item is left.
const GAP: f32 = 0.5;
/// Half the box around an item that must be free of harm, so that a body can fetch it.
const BERTH: Vec3 = Vec3::new(0.6, 1.0, 0.6);

pub(crate) fn step(world: &mut World) {
    for player in world.players().map(|it| it.id).collect::<Vec<_>>() {
        note_footing(world, player);
    }
}

/// A place that kills is no place to leave a key.
pub(crate) fn died(world: &mut World, owner: Owner, cause: Cause) {
    if matches!(cause, Cause::Fall | Cause::Hazard(_) | Cause::Prop(_)) {
        forget(world, owner);
    }
}

pub(crate) fn forget(world: &mut World, owner: Owner) {
    owner.player().and_then(|it| world.features_mut().inventory.footings.remove(&it));
}

/// Notes where a holder of key items stands, if that is safe and firm ground.
fn note_footing(world: &mut World, player: PlayerId) {
    let Some(record) = world.record(player) else { return };
    let (character, rules) = (&record.character, &world.game.rules);
    let (feet, level) = (character.position(), rules.level());
    let footing = if key_items(world, player).next().is_none() {
        None
    } else if character.is_alive()
        && character.is_grounded()
        && !level.is_clear(feet + Vec3::Y * 0.1, feet - Vec3::Y * GROUND_REACH)
        && level.liquid_at(feet).is_none()
        && !is_by_a_trap(world, feet)
        && !areas::is_in_a_hazard(world, &character.hitbox(Some(player), rules))
    {
        Some(character.motion().0)
    } else {
        return;
    };
    match footing {
        Some(feet) => _ = world.features_mut().inventory.footings.insert(player, feet),
        None => forget(world, player.into()),
    }
}

/// They lie where their holder last stood safely, or else at a spawn, and never expire.
pub(crate) fn drop_key_items(world: &mut World, player: PlayerId) {
    note_footing(world, player);
    let Some(record) = world.record(player) else { return };
    let (who, team) = (record.character.as_instigator(Some(player)).actor, record.character.team());
    let held: Vec<_> = key_items(world, player).collect();
    if held.is_empty() {
        return;
    }
    let footing = world.features().inventory.footings.get(&player).copied();
    let Some(body) = resting_place(world, footing.map(to_metres), team) else { return };
    for (item, count) in held {
        take_items(world, who, item, count);
        leave_stack(world, item, count, body);
    }
}

/// For a gift to a player who is no longer there to take it. One that the match may need is
/// left beside the prop that gives it, or else at a spawn.
pub(super) fn leave_gift(
    world: &mut World,
    owed: Option<Instigator>,
    item: ItemId,
    count: u16,
    prop: Option<PropId>,
) {
    let owed = owed.filter(|it| it.actor.player.is_some());
    if let Some(owed) = owed.filter(|_| is_needed(world, item))
        && let Some(body) = resting_place(world, prop.and_then(|it| beside(world, it)), owed.team)
    {
        leave_stack(world, item, count, body);
    }
}

/// Firm, dry ground next to a prop. Only one that is used by hand is sure to be within reach.
fn beside(world: &World, prop: PropId) -> Option<Vec3> {
    let (def, level) = (&world.game.rules.props[prop], world.game.rules.level());
    if !def.is_usable() {
        return None;
    }
    let (from, out) = (def.at + Vec3::Y * 0.1, def.size.x.max(def.size.z) / 2.0 + GAP);
    [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X].map(|way| from + way * out).into_iter().find(
        |&at| {
            level.is_clear(from, at)
                && !level.is_clear(at, at - Vec3::Y * GROUND_REACH)
                && level.liquid_at(at).is_none()
                && !is_by_a_trap(world, at)
        },
    )
}

/// Whether a body there may touch a prop that harms or moves it.
fn is_by_a_trap(world: &World, feet: Vec3) -> bool {
    let rules = &world.game.rules;
    let [half, centre] = [BERTH, feet + Vec3::Y * BERTH.y].map(|it| to_units(it).as_dvec3());
    let harms = |it: &Outcome| {
        matches!(
            it,
            Outcome::Teleport { .. }
                | Outcome::Launch(_)
                | Outcome::Pull(_)
                | Outcome::Damage(_)
                | Outcome::Set { .. }
                | Outcome::Apply(_)
        )
    };
    rules.prop_index().near(Extent::around(centre, half)).into_iter().any(|prop| {
        rules.props[prop].reactions.touch.iter().flat_map(|it| &it.outcomes).any(harms)
            && world.room_state().placed(prop, world.tick(), 0.0, rules).overlaps(half, centre)
    })
}

/// At `wanted`, or else at a spawn of the team.
fn resting_place(world: &World, wanted: Option<Vec3>, team: Option<TeamId>) -> Option<Body> {
    let spawns = world.game.secrets.places.spawns.iter();
    let spawns = spawns.filter(|it| it.team.is_none() || team.is_none() || it.team == team);
    let mut places = wanted.into_iter().chain(spawns.map(|it| it.feet));
    places.find_map(|at| Body::item_at(world.space(), at))
}

fn leave_stack(world: &mut World, item: ItemId, count: u16, body: Body) {
    let is_alike = |it: &Lying| {
        !it.is_drop && matches!(it.thing, Collectible::Stack { item: of, .. } if of == item)
    };
    let stacks = world.entity_table().all::<Lying>().filter(|(.., it)| is_alike(it));
    let last = stacks.skip(MAX_STACKS - 1).last().map(|(id, ..)| id);
    match last.and_then(|id| world.entities_mut().state_mut::<Lying>(id)) {
        Some(Lying { thing: Collectible::Stack { count: held, .. }, .. }) => {
            *held = held.saturating_add(count)
        }
        _ => _ = pickups::place_until(world, Collectible::Stack { item, count }, body, None),
    }
}

fn is_needed(world: &World, item: ItemId) -> bool {
    world.game.rules.items[item].key_item || world.game.secrets.required_items.contains(&item)
}

pub(super) fn key_items(world: &World, player: PlayerId) -> impl Iterator<Item = (ItemId, u16)> {
    let held = world.player_state(player).into_iter().flat_map(|it| it.items());
    held.filter(|&(item, _)| is_needed(world, item))
}
