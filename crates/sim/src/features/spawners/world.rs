//! Spawners make the level's pickups, weapons, characters and entities, and replace them.

use gavel_protocol::{Cause, MatchStage, Tick};
use glam::Vec3;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::defs::Spawner;
use crate::{
    Spawn,
    defs::{Carry, Prefab},
    features::{
        hooks,
        pickups::{Collectible, Lying},
    },
    variant::Variant,
    world::{Entity, World},
};

/// One for each of the level's spawners.
pub(crate) type State = Vec<SpawnerState>;

/// A spawner's state. Its pool is whatever of its cap is not out.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SpawnerState {
    out: u16,
    /// How many are due, and wait only for a free place.
    owed: u16,
    next_at: Option<Tick>,
    carry: Carry,
    /// How many it has made.
    made: u32,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    Waiting,
    Running,
    Cleared,
}

impl SpawnerState {
    pub fn new(spawner: &Spawner) -> Self {
        Self {
            out: 0,
            owed: spawner.first,
            next_at: None,
            carry: Carry::default(),
            made: 0,
            stage: Stage::Waiting,
        }
    }

    /// How many more a wave has to give.
    fn left(&self, spawner: &Spawner) -> u16 {
        spawner.wave.total.map_or(u16::MAX, |it| u32::from(it).saturating_sub(self.made) as u16)
    }

    /// With `out` things out, and nothing due that a reloaded `spawner` would not make.
    pub fn recounted(self, out: u16, spawner: &Spawner, now: Tick) -> Self {
        let owed = self.owed.min(spawner.cap.saturating_sub(out)).min(self.left(spawner));
        let next = self.next_at.zip(spawner.interval).filter(|_| out + owed < spawner.cap);
        Self {
            out,
            owed,
            next_at: next.map(|(at, it)| now.at_most(Some(at), it.longest())),
            ..self
        }
    }
}

pub(crate) fn reset_spawners(world: &mut World) {
    world.features_mut().spawners =
        world.game.secrets.places.spawners.iter().map(SpawnerState::new).collect();
}

fn state_of(world: &mut World, spawner: Option<u16>) -> Option<&mut SpawnerState> {
    world.features_mut().spawners.get_mut(usize::from(spawner?))
}

/// One of a spawner's things has left the match, so it may make another.
pub(crate) fn release(world: &mut World, spawner: Option<u16>) {
    if let Some(state) = state_of(world, spawner) {
        state.out = state.out.saturating_sub(1);
    }
}

/// The same, and it makes one at once.
pub(crate) fn replace(world: &mut World, spawner: Option<u16>) {
    release(world, spawner);
    if let Some(state) = state_of(world, spawner) {
        (state.owed, state.made) = (state.owed + 1, state.made.saturating_sub(1));
    }
}

pub(crate) fn step(world: &mut World) {
    let (game, now) = (world.game.clone(), world.tick());
    for (index, spawner) in
        game.secrets.places.spawners.iter().enumerate().take(world.features().spawners.len())
    {
        if world.features().spawners[index].stage == Stage::Waiting {
            if spawner.wave.when.as_ref().is_some_and(|it| !it.holds(world.facts(None))) {
                continue;
            }
            world.features_mut().spawners[index].stage = Stage::Running;
        }
        let state = &mut world.features_mut().spawners[index];
        let has_more = |state: &SpawnerState| state.owed < state.left(spawner);
        if state.next_at.take_if(|at| now.has_reached(*at)).is_some() && has_more(state) {
            state.owed += 1;
        }
        if state.next_at.is_none() && state.out + state.owed < spawner.cap && has_more(state) {
            state.next_at = spawner.interval.map(|it| now.after(it.next_wait(&mut state.carry)));
        }
        while world.features().spawners[index].owed > 0 && produce(world, index, spawner).is_some()
        {
            let state = &mut world.features_mut().spawners[index];
            (state.out, state.owed, state.made) =
                (state.out + 1, state.owed - 1, state.made.wrapping_add(1));
        }
        if !spawner.wave.cleared.is_empty() && is_newly_cleared(world, index, spawner) {
            world.features_mut().spawners[index].stage = Stage::Cleared;
            world.apply_outcomes(&spawner.wave.cleared, None, Cause::Story);
        }
    }
}

/// The dead are still out, until their bodies go.
fn is_newly_cleared(world: &World, index: usize, spawner: &Spawner) -> bool {
    let state = &world.features().spawners[index];
    let own = world.entity_table().iter().filter(|(_, it)| it.spawner == Some(index as u16));
    state.stage == Stage::Running
        && state.owed == 0
        && (spawner.interval.is_none() || state.left(spawner) == 0)
        && own.filter(|&(id, _)| world.stays_dead(id)).count() == usize::from(state.out)
}

/// Tries one place. If that is not free, the next tick tries another.
fn produce(world: &mut World, index: usize, spawner: &Spawner) -> Option<()> {
    let mut at = spawner.at;
    if spawner.area != Vec3::ZERO {
        at += (Vec3::from(world.rng().random::<[f32; 3]>()) - 0.5) * spawner.area;
    }
    let prefab =
        spawner.makes[world.features().spawners[index].made as usize % spawner.makes.len()];
    if let Prefab::Character(class) = prefab {
        world.refresh_hitboxes();
        if world.is_occupied(at, &world.game.rules.classes[class]) {
            return None;
        }
    }
    let spawn = Spawn { yaw: spawner.yaw, team: spawner.team, ..Spawn::new(prefab, at) };
    let id = hooks::spawn(world, &spawn, None)?;
    *counted_by(world.entities_mut().get_mut(id)?) = Some(index as u16);
    Some(())
}

/// A weapon takes its spawner's number with it into its carrier's hands.
pub(super) fn counted_by(entity: &mut Entity) -> &mut Option<u16> {
    match Lying::of_mut(&mut entity.kind) {
        Some(Lying { thing: Collectible::Weapon(weapon), .. }) => &mut weapon.spawner,
        _ => &mut entity.spawner,
    }
}

/// Whether the level's spawners and hazards have been set out.
pub(crate) fn is_populated(world: &World) -> bool {
    world.status().stage != MatchStage::Lobby
        && world.features().spawners.len() == world.game.secrets.places.spawners.len()
}
