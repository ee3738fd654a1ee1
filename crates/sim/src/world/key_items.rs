//! Items that the match may need. Those that a leaver holds or is owed are left where they can be had.

use gavel_protocol::{ItemId, PlayerId, PropId, TeamId, to_metres, to_units};
use glam::Vec3;

use super::{World, items::Collectible};
use crate::{defs::Outcome, level::Extent, movement::Body};

/// Of one item. More are added to the last stack.
const MAX_STACKS: usize = 16;
/// On a slope, the ground is up to this far below the middle of a body.
const GROUND_REACH: f32 = 0.6;
/// How far from a prop's side an item is left.
const GAP: f32 = 0.5;
/// Half the box around an item that must be free of harm, so that a body can fetch it.
const BERTH: Vec3 = Vec3::new(0.6, 1.0, 0.6);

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
            && !self.is_by_a_trap(feet)
            && !self.is_in_a_hazard(&character.hitbox(Some(player), rules))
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
        let held: Vec<_> = self.key_items(player).collect();
        if held.is_empty() {
            return;
        }
        let Some(body) = self.resting_place(record.footing.map(to_metres), team) else { return };
        for (item, count) in held {
            self.take_items(who, item, count);
            self.leave_stack(item, count, body);
        }
    }

    /// For a gift to a player who is no longer there to take it. One that the match may need is
    /// left beside the prop that gives it, or else at a spawn.
    pub(super) fn leave_gift(&mut self, item: ItemId, count: u16, prop: Option<PropId>) {
        let owed = self.scratch.instigator.filter(|it| it.actor.player.is_some());
        if let Some(owed) = owed.filter(|_| self.is_needed(item))
            && let Some(body) = self.resting_place(prop.and_then(|it| self.beside(it)), owed.team)
        {
            self.leave_stack(item, count, body);
        }
    }

    /// Firm, dry ground next to a prop. Only one that is used by hand is sure to be within reach.
    fn beside(&self, prop: PropId) -> Option<Vec3> {
        let (def, level) = (&self.game.rules.props[prop], self.game.rules.level());
        if def.reactions.instant.is_empty() && def.reactions.held.is_empty() {
            return None;
        }
        let (from, out) = (def.at + Vec3::Y * 0.1, def.size.x.max(def.size.z) / 2.0 + GAP);
        [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X].map(|way| from + way * out).into_iter().find(
            |&at| {
                level.is_clear(from, at)
                    && !level.is_clear(at, at - Vec3::Y * GROUND_REACH)
                    && level.liquid_at(at).is_none()
                    && !self.is_by_a_trap(at)
            },
        )
    }

    /// Whether a body there may touch a prop that harms or moves it.
    fn is_by_a_trap(&self, feet: Vec3) -> bool {
        let (rules, state) = (&self.game.rules, &self.state);
        let [half, centre] = [BERTH, feet + Vec3::Y * BERTH.y].map(|it| to_units(it).as_dvec3());
        let harms = |it: &Outcome| {
            it.moves_at_once()
                || matches!(it, Outcome::Damage(_) | Outcome::Set { .. } | Outcome::Apply(_))
        };
        rules.prop_index().near(Extent::around(centre, half)).into_iter().any(|prop| {
            rules.props[prop].reactions.touch.iter().flat_map(|it| &it.outcomes).any(harms)
                && state.room_state.placed(prop, state.tick, 0.0, rules).overlaps(half, centre)
        })
    }

    /// At `wanted`, or else at a spawn of the team.
    fn resting_place(&self, wanted: Option<Vec3>, team: Option<TeamId>) -> Option<Body> {
        let spawns = self.game.secrets.places.spawns.iter();
        let spawns = spawns.filter(|it| it.team.is_none() || team.is_none() || it.team == team);
        let mut places = wanted.into_iter().chain(spawns.map(|it| it.feet));
        places.find_map(|at| Body::item_at(self.space(), at))
    }

    fn leave_stack(&mut self, item: ItemId, count: u16, body: Body) {
        let stacks = self.state.items.iter_mut().filter_map(|it| match &mut it.thing {
            Collectible::Stack { item: of, count } if *of == item && !it.is_drop => Some(count),
            _ => None,
        });
        match stacks.skip(MAX_STACKS - 1).last() {
            Some(last) => *last = last.saturating_add(count),
            None => self.place_item_until(Collectible::Stack { item, count }, body, None),
        }
    }

    fn is_needed(&self, item: ItemId) -> bool {
        self.game.rules.items[item].key_item || self.game.secrets.required_items.contains(&item)
    }

    fn key_items(&self, player: PlayerId) -> impl Iterator<Item = (ItemId, u16)> {
        let held = self.player_state(player).into_iter().flat_map(|it| it.items());
        held.filter(|&(item, _)| self.is_needed(item))
    }
}
