//! What a reloaded level does to spawners and to things that lie about. These have no names, so
//! a spawner is known by its place and by what it makes.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{MatchStage, wire};

use super::{World, items::Collectible, records::Owner, reload::Before, spawners::SpawnerState};
use crate::secrets::{Product, Spawner};

impl Before {
    /// Whether the level's spawners and hazards have been set out.
    pub fn is_populated(&self) -> bool {
        self.state.status.stage != MatchStage::Lobby
            && self.state.spawners.len() == self.game.secrets.places.spawners.len()
    }

    /// By old index, the spawner among `new` that is the same one.
    fn successors(&self, new: &[Spawner]) -> Vec<Option<u16>> {
        let key = |it: &Spawner, makes: &Vec<Product>| wire::encode(&(it.at, it.area, makes));
        let mut unclaimed = BTreeMap::<_, Vec<u16>>::new();
        for (index, spawner) in new.iter().enumerate().rev() {
            unclaimed.entry(key(spawner, &spawner.makes)).or_default().push(index as u16);
        }
        let old = self.game.secrets.places.spawners.iter();
        old.map(|it| unclaimed.get_mut(&key(it, &self.renames.carry(&it.makes)?))?.pop()).collect()
    }
}

impl World {
    /// Gives each thing its spawner's new index, and counts what is out. What a spawner that is
    /// gone had set down goes with it, but for its characters, which are returned.
    pub(super) fn migrate_spawners(&mut self, before: &Before) -> Vec<Owner> {
        let (spawners, state) = (&self.game.secrets.places.spawners, &mut self.state);
        let successors = before.successors(spawners);
        let mut out = vec![0; spawners.len()];
        let mut is_orphaned = |home: &mut Option<u16>| {
            let Some(old) = *home else { return false };
            *home = successors[usize::from(old)];
            home.inspect(|&new| out[usize::from(new)] += 1).is_none()
        };

        let mut orphans = Vec::new();
        for (&owner, record) in &mut state.records {
            orphans.extend(is_orphaned(&mut record.home).then_some(owner));
            for weapon in record.character.weapons_mut() {
                is_orphaned(&mut weapon.home);
            }
        }
        state.items.retain_mut(|item| {
            let (home, weapons) = match &mut item.thing {
                Collectible::Pickup { home, .. } => (home, 0),
                Collectible::Weapon(weapon) => (&mut weapon.home, 1),
                Collectible::Stack { .. } => return true,
            };
            let stays = !is_orphaned(home) || item.is_drop;
            state.tally.weapons_returned += if stays { 0 } else { weapons };
            stays
        });
        state.loose.retain_mut(|object| !is_orphaned(&mut object.home) || !object.is_at_large());

        let states = std::mem::take(&mut state.spawners).into_iter().zip(&successors);
        let mut kept: BTreeMap<u16, SpawnerState> =
            states.filter_map(|(stock, &new)| Some((new?, stock))).collect();
        if before.is_populated() {
            let states = spawners.iter().zip(out).zip(0..).map(|((spawner, out), index)| {
                let stock = kept.remove(&index).unwrap_or_else(|| SpawnerState::new(spawner));
                stock.recounted(out, spawner, state.tick)
            });
            state.spawners = states.collect();
        }
        orphans
    }

    /// One that is now inside the level, with no room beside it, goes back where it came from.
    pub(super) fn migrate_items(&mut self, before: &Before) {
        let (game, now) = (Arc::clone(&self.game), self.state.tick);
        let former = before.state.room_state.space(&before.game.rules, now);
        for index in (0..self.state.items.len()).rev() {
            let (item, rules) = (&mut self.state.items[index], &game.rules);
            if let Collectible::Weapon(weapon) = &mut item.thing {
                weapon.migrate(rules);
            }
            if !item.body.resettle_as_item(former, self.state.room_state.space(rules, now)) {
                self.discard_item(index);
            }
        }
        for index in (0..self.state.loose.len()).rev() {
            let (object, space) =
                (&mut self.state.loose[index], self.state.room_state.space(&game.rules, now));
            if object.is_at_large() && !object.body.resettle_as_item(former, space) {
                let lost = self.state.loose.remove(index);
                self.replace_from_spawner(lost.home);
            }
        }
    }
}
