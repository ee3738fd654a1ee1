//! Spawners keep the level stocked with pickups, weapons and characters.

use gavel_protocol::{Cause, Tick};
use glam::Vec3;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{
    World,
    items::Collectible,
    lives::SpawnSpec,
    records::{Owner, Record},
};
use crate::{
    defs::Carry,
    movement::Body,
    secrets::{Product, Spawner},
};

/// A spawner's state. Its pool is whatever of its cap is not out.
#[derive(Serialize, Deserialize)]
pub(super) struct SpawnerState {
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

impl World {
    pub(super) fn reset_spawners(&mut self) {
        self.state.spawners =
            self.game.secrets.places.spawners.iter().map(SpawnerState::new).collect();
    }

    /// One of a spawner's things has left the match, so it may make another.
    pub(super) fn release_to_spawner(&mut self, home: Option<u16>) {
        if let Some(stock) = home.and_then(|home| self.state.spawners.get_mut(usize::from(home))) {
            stock.out = stock.out.saturating_sub(1);
        }
    }

    /// The same, and it makes one at once.
    pub(super) fn replace_from_spawner(&mut self, home: Option<u16>) {
        self.release_to_spawner(home);
        if let Some(stock) = home.and_then(|home| self.state.spawners.get_mut(usize::from(home))) {
            (stock.owed, stock.made) = (stock.owed + 1, stock.made.saturating_sub(1));
        }
    }

    pub(super) fn run_spawners(&mut self) {
        let (game, now) = (self.game.clone(), self.state.tick);
        let gone = self.state.records.iter().filter(|(_, it)| {
            it.remove_at.is_some_and(|at| now.has_reached(at)) && self.stays_dead(it)
        });
        for owner in gone.map(|(owner, _)| *owner).collect::<Vec<Owner>>() {
            self.remove_character(owner);
        }

        for (index, spawner) in
            game.secrets.places.spawners.iter().enumerate().take(self.state.spawners.len())
        {
            if self.state.spawners[index].stage == Stage::Waiting {
                if spawner.wave.when.as_ref().is_some_and(|it| !it.holds(self.facts(None))) {
                    continue;
                }
                self.state.spawners[index].stage = Stage::Running;
            }
            let stock = &mut self.state.spawners[index];
            let has_more = |stock: &SpawnerState| stock.owed < stock.left(spawner);
            if stock.next_at.take_if(|at| now.has_reached(*at)).is_some() && has_more(stock) {
                stock.owed += 1;
            }
            if stock.next_at.is_none() && stock.out + stock.owed < spawner.cap && has_more(stock) {
                stock.next_at =
                    spawner.interval.map(|it| now.after(it.next_wait(&mut stock.carry)));
            }
            while self.state.spawners[index].owed > 0 && self.produce(index, spawner).is_some() {
                let stock = &mut self.state.spawners[index];
                (stock.out, stock.owed, stock.made) =
                    (stock.out + 1, stock.owed - 1, stock.made.wrapping_add(1));
            }
            if !spawner.wave.cleared.is_empty() && self.is_newly_cleared(index, spawner) {
                self.state.spawners[index].stage = Stage::Cleared;
                self.apply_outcomes(&spawner.wave.cleared, None, Cause::Story);
            }
        }
    }

    fn stays_dead(&self, Record { character, .. }: &Record) -> bool {
        !character.is_alive() && !self.awaits_revival(character.as_instigator(None).actor)
    }

    /// The dead are still out, until their bodies go.
    fn is_newly_cleared(&self, index: usize, spawner: &Spawner) -> bool {
        let stock = &self.state.spawners[index];
        let own = self.state.records.values().filter(|it| it.home == Some(index as u16));
        stock.stage == Stage::Running
            && stock.owed == 0
            && (spawner.interval.is_none() || stock.left(spawner) == 0)
            && own.filter(|it| self.stays_dead(it)).count() == usize::from(stock.out)
    }

    /// Tries one place. If that is not free, the next tick tries another.
    fn produce(&mut self, index: usize, spawner: &Spawner) -> Option<()> {
        let (game, home) = (self.game.clone(), Some(index as u16));
        let mut at = spawner.at;
        if spawner.area != Vec3::ZERO {
            at += (Vec3::from(self.state.rng.random::<[f32; 3]>()) - 0.5) * spawner.area;
        }
        match spawner.makes[self.state.spawners[index].made as usize % spawner.makes.len()] {
            Product::Pickup(pickup) => {
                self.place_item(
                    Collectible::Pickup { pickup, home },
                    Body::item_at(self.space(), at)?,
                );
            }
            Product::Weapon(id) => {
                let body = Body::item_at(self.space(), at)?;
                let weapon = self.issue_weapon(id, home);
                self.place_item(Collectible::Weapon(weapon), body);
            }
            Product::Loose(id) => self.place_loose(id, Body::item_at(self.space(), at)?, home),
            Product::Character(class) => {
                let def = &game.rules.classes[class];
                self.refresh_hitboxes();
                let body = Body::place(self.space(), &def.move_params, def.height(false), at);
                let body = body.filter(|_| !self.is_occupied(at, def))?;
                self.create_character(
                    SpawnSpec { class, team: spawner.team, body, yaw: spawner.yaw },
                    home,
                );
                self.refresh_hitboxes();
            }
        }
        Some(())
    }
}
