//! Pickups, weapons and stacks of items while they lie in the world.

use gavel_protocol::{EntityId, EntityKind, EntityView, ItemId, PickupId, Tick};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::World;
use crate::{Rules, Weapon, defs::PickupRules, movement::Body};

/// How long whoever dropped a thing does not take it back by touch.
const IGNORE_DROPPER_SECONDS: f32 = 1.0;

#[derive(Serialize, Deserialize)]
pub(super) enum Collectible {
    /// `home` is the spawner that counts it.
    Pickup {
        pickup: PickupId,
        home: Option<u16>,
    },
    Weapon(Weapon),
    Stack {
        item: ItemId,
        count: u16,
    },
}

impl Collectible {
    pub fn taking<'r>(&self, rules: &'r Rules) -> &'r PickupRules {
        match self {
            Self::Pickup { pickup, .. } => &rules.pickups[*pickup].taking,
            Self::Weapon(weapon) => &rules.weapons[weapon.def()].taking,
            Self::Stack { item, .. } => &rules.items[*item].taking,
        }
    }

    pub fn name<'r>(&self, rules: &'r Rules) -> &'r str {
        match self {
            Self::Pickup { pickup, .. } => rules.pickups.name(*pickup),
            Self::Weapon(weapon) => rules.weapons.name(weapon.def()),
            Self::Stack { item, .. } => rules.items.name(*item),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Item {
    pub entity: EntityId,
    pub thing: Collectible,
    pub body: Body,
    /// Who dropped it, and until when.
    pub ignores: Option<(EntityId, Tick)>,
    pub is_drop: bool,
    expires_at: Option<Tick>,
}

impl Item {
    pub fn view(&self) -> EntityView {
        let (kind, def) = match &self.thing {
            Collectible::Pickup { pickup, .. } => (EntityKind::Pickup, pickup.0),
            Collectible::Weapon(weapon) => (EntityKind::Weapon, weapon.def().0),
            Collectible::Stack { item, .. } => (EntityKind::Stack, item.0),
        };
        let mut view = EntityView::new(self.entity, kind, def, self.body.position);
        view.velocity = self.body.displacement;
        view
    }
}

impl World {
    pub(super) fn place_item(&mut self, thing: Collectible, body: Body) {
        let expires_at =
            thing.taking(&self.game.rules).expires_after.map(|it| self.state.tick.after(it));
        self.place_item_until(thing, body, expires_at);
    }

    pub(super) fn place_item_until(
        &mut self,
        thing: Collectible,
        body: Body,
        expires_at: Option<Tick>,
    ) {
        let entity = self.new_entity();
        self.state.items.push(Item {
            entity,
            thing,
            body,
            ignores: None,
            is_drop: false,
            expires_at,
        });
    }

    pub(super) fn drop_item(
        &mut self,
        thing: Collectible,
        at: Vec3,
        velocity: Vec3,
        from: EntityId,
    ) {
        let (game, now) = (self.game.clone(), self.state.tick);
        let Some(mut body) = Body::item_at(self.space(), at) else {
            return self.dispose(thing);
        };
        body.push(velocity);
        if self.state.items.iter().filter(|item| item.is_drop).count() >= game.secrets.drops.cap
            && let Some(oldest) = self.state.items.iter().position(|item| item.is_drop)
        {
            self.discard_item(oldest);
            self.state.tally.limits_reached += 1;
        }
        let lasts =
            thing.taking(&game.rules).expires_after.unwrap_or(game.secrets.drops.expires_after);
        let ignores = Some((from, now.after(game.rules.tick_rate.ticks(IGNORE_DROPPER_SECONDS))));
        let entity = self.new_entity();
        self.state.items.push(Item {
            entity,
            thing,
            body,
            ignores,
            is_drop: true,
            expires_at: Some(now.after(lasts)),
        });
    }

    pub(super) fn move_items(&mut self) {
        let now = self.state.tick;
        for index in (0..self.state.items.len()).rev() {
            let item = &mut self.state.items[index];
            item.body.step_as_item(&self.game.rules, &self.state.room_state, now);
            item.ignores.take_if(|(_, until)| now.has_reached(*until));
            if let Collectible::Weapon(weapon) = &mut item.thing {
                // By then the clock of anybody who might take it has passed that time too.
                weapon.cool(now.before(self.game.rules.max_input_lag()));
            }
            if item.expires_at.is_some_and(|at| now.has_reached(at)) {
                self.discard_item(index);
            }
        }
    }

    pub(super) fn discard_item(&mut self, index: usize) {
        let item = self.state.items.remove(index);
        self.dispose(item.thing);
    }

    /// Gives a thing back to where it came from.
    pub(super) fn dispose(&mut self, thing: Collectible) {
        match thing {
            Collectible::Pickup { home, .. } => self.release_to_spawner(home),
            Collectible::Weapon(weapon) => self.return_weapon(weapon),
            Collectible::Stack { .. } => {}
        }
    }
}
