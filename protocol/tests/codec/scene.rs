//! A made-up world, which changes in every way that a real one might.

use gavel_protocol::{AbilityId, Action, Stage};
use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Angle, EntityId, EntityKind, EntityView, IdSet, PlayerId, StateId, TeamId, Tick, WeaponId,
    snapshot::{MAX_OWNER_DELTA_BYTES, View},
};
use glam::IVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub struct Scene {
    pub tick: Tick,
    pub entities: BTreeMap<EntityId, EntityView>,
    pub owner_state: Vec<u8>,
    next_id: u32,
    rng: Pcg64Mcg,
}

impl Scene {
    /// Its tick and its ids are about to wrap.
    pub fn new(seed: u64, entities: u32) -> Self {
        let mut scene = Self {
            tick: Tick(u32::MAX - 40),
            entities: BTreeMap::new(),
            owner_state: vec![7; 100],
            next_id: u32::MAX - entities / 2,
            rng: Pcg64Mcg::seed_from_u64(seed),
        };
        (0..entities).for_each(|_| scene.spawn());
        scene
    }

    pub fn view(&self) -> Arc<View> {
        Arc::new(View::new(self.tick, self.entities.values().cloned().collect()))
    }

    /// A tick in which everything only moves on.
    pub fn coast(&mut self) {
        self.tick = self.tick.next();
        for entity in self.entities.values_mut() {
            entity.position = entity.position.wrapping_add(entity.velocity);
        }
    }

    /// A tick in which each entity changes with this chance.
    pub fn stir(&mut self, chance: f64) {
        for entity in self.entities.values_mut() {
            if self.rng.random_bool(chance) {
                change(entity, &mut self.rng);
            }
        }
        self.coast();
    }

    /// Each entity looks round with this chance, by up to so many steps.
    pub fn glance(&mut self, chance: f64, steps: i32) {
        for entity in self.entities.values_mut() {
            if self.rng.random_bool(chance) {
                for angle in [&mut entity.yaw, &mut entity.pitch] {
                    *angle =
                        Angle::from_steps(angle.steps() + self.rng.random_range(-steps..=steps));
                }
            }
        }
    }

    /// Entities come and go, an id is taken over, one acts, and the private state changes.
    pub fn churn(&mut self) {
        for _ in 0..self.rng.random_range(0..3) {
            let index = self.rng.random_range(0..=self.entities.len());
            match self.entities.keys().nth(index).copied() {
                Some(id) if self.rng.random_bool(0.3) => self.place(id),
                Some(id) => drop(self.entities.remove(&id)),
                None => {}
            }
        }
        match self.rng.random_range(0..4) {
            0 => self.spawn(),
            1 => self.place(EntityId(self.next_id.wrapping_sub(self.tick.0 % 50))),
            _ => {}
        }
        let (rng, actor) = (&mut self.rng, self.tick.0 as usize % self.entities.len().max(1));
        if let Some(entity) = self.entities.values_mut().nth(actor) {
            let stage = [Stage::WindUp, Stage::Channel, Stage::Recovery][rng.random_range(0..3)];
            let (began, ticks) = (number(rng) as u16, number(rng) as u16);
            let action = |id| Action { ability: AbilityId(id as u16), stage, began, ticks };
            entity.action = maybe(rng).map(action);
        }
        if self.rng.random_bool(0.05) {
            self.owner_state.resize(self.rng.random_range(0..=MAX_OWNER_DELTA_BYTES / 4), 1);
        }
        for byte in &mut self.owner_state {
            if self.rng.random_bool(0.05) {
                *byte = self.rng.random();
            }
        }
    }

    fn spawn(&mut self) {
        self.next_id = self.next_id.wrapping_add(1);
        self.place(EntityId(self.next_id));
    }

    fn place(&mut self, id: EntityId) {
        let kind = if self.rng.random() { EntityKind::Character } else { EntityKind::Pickup };
        let mut entity = EntityView::new(id, kind, number(&mut self.rng) as u16, IVec3::ZERO);
        entity.player = maybe(&mut self.rng).map(PlayerId);
        (0..4).for_each(|_| change(&mut entity, &mut self.rng));
        self.entities.insert(id, entity);
    }
}

fn change(entity: &mut EntityView, rng: &mut Pcg64Mcg) {
    let vector = |rng: &mut _| IVec3::from_array([(); 3].map(|()| number(rng) as i32));
    match rng.random_range(0..10) {
        0 => entity.position = vector(rng),
        1 => entity.velocity = vector(rng),
        2 => entity.yaw = Angle::from_steps(number(rng) as i32),
        3 => entity.pitch = Angle::from_steps(number(rng) as i32),
        4 => entity.health = number(rng),
        5 => entity.max_health = number(rng),
        6 => entity.states = IdSet::only(StateId(rng.random_range(0..128))),
        7 => {
            let bits = rng.random::<u128>() >> rng.random_range(0..128);
            entity.effects = IdSet::from_le_bytes(&bits.to_le_bytes());
        }
        8 => entity.weapon = maybe(rng).map(|id| WeaponId(id as u16)),
        _ => entity.team = maybe(rng).map(|id| TeamId(id as u16)),
    }
}

/// Mostly small, sometimes anything, and sometimes at a limit.
fn number(rng: &mut Pcg64Mcg) -> u32 {
    match rng.random_range(0..10) {
        0 => rng.random(),
        1 => [0, u32::MAX, 1 << 31, (1 << 31) - 1][rng.random_range(0..4)],
        _ => rng.random_range(-200..200_i32) as u32,
    }
}

fn maybe(rng: &mut Pcg64Mcg) -> Option<u32> {
    rng.random_bool(0.7).then(|| number(rng))
}
