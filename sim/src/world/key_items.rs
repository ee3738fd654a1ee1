//! Key items that a leaver holds. The match may need them, so they are left where they can be had.

use gavel_protocol::{ItemId, PlayerId, to_metres};
use glam::Vec3;

use super::{World, items::Thing};
use crate::movement::Body;

/// Of one item. More are added to the last stack.
const MAX_STACKS: usize = 16;
/// On a slope, the ground is up to this far below the middle of a body.
const GROUND_REACH: f32 = 0.6;

impl World {
    /// Notes where a holder of key items stands, if that is safe and firm ground.
    pub(super) fn note_footing(&mut self, player: PlayerId) {
        let Some(record) = self.state.records.get(&player.into()) else { return };
        let (character, rules) = (&record.character, &self.game.rules);
        let (feet, level) = (character.position(), rules.level());
        let footing = if self.key_items(player).next().is_none() {
            None
        } else if character.is_alive()
            && character.is_grounded()
            && !level.is_clear(feet + Vec3::Y * 0.1, feet - Vec3::Y * GROUND_REACH)
            && level.liquid_at(feet).is_none()
            && !self.is_in_a_hazard(&character.silhouette(Some(player), rules))
        {
            Some(character.motion().0)
        } else {
            return;
        };
        self.state.records.entry(player.into()).and_modify(|it| it.footing = footing);
    }

    /// They lie where their holder last stood safely, or else at a spawn, and never expire.
    pub(super) fn drop_key_items(&mut self, player: PlayerId) {
        self.note_footing(player);
        let Some(record) = self.state.records.get(&player.into()) else { return };
        let (who, team) =
            (record.character.as_instigator(Some(player)).actor, record.character.team());
        let spawns = self.game.secrets.places.spawns.iter();
        let spawns = spawns.filter(|it| it.team.is_none() || team.is_none() || it.team == team);
        let mut places = record.footing.map(to_metres).into_iter().chain(spawns.map(|it| it.feet));
        let held: Vec<_> = self.key_items(player).collect();
        if held.is_empty() {
            return;
        }
        let Some(body) = places.find_map(|at| Body::item_at(self.space(), at)) else { return };
        for (item, count) in held {
            self.take_items(who, item, count);
            let stacks = self.state.items.iter_mut().filter_map(|it| match &mut it.thing {
                Thing::Stack { item: of, count } if *of == item => Some(count),
                _ => None,
            });
            match stacks.skip(MAX_STACKS - 1).last() {
                Some(last) => *last = last.saturating_add(count),
                None => self.place_item_until(Thing::Stack { item, count }, body, None),
            }
        }
    }

    fn key_items(&self, player: PlayerId) -> impl Iterator<Item = (ItemId, u16)> {
        let held = self.belongings(player).into_iter().flat_map(|it| it.items());
        held.filter(|&(item, _)| self.game.rules.items[item].key_item)
    }
}
