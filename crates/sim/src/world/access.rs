//! What a feature may read and change of the kernel's state.

use gavel_protocol::{Blocker, BlockerKind, EntityId, Op};
use rand_pcg::Pcg32;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::entities::Entities;
use crate::{
    RoomState, Space, Tally, World,
    character::{Hitbox, Instigator},
    features::{FeatureStates, hooks::ScriptState},
};

impl World {
    /// The level and the props, as of the tick last stepped.
    pub fn space(&self) -> Space<'_> {
        self.state.room_state.space(&self.game.rules, self.state.tick)
    }

    /// The same, as `who` saw it with a view that was `age` ticks old.
    pub(crate) fn space_seen_by(&self, who: Instigator, age: f32) -> Space<'_> {
        let (state, viewer) = (&self.state, self.character_of(who.actor));
        let space =
            state.room_state.space_among(self.obstacles_seen(age), &self.game.rules, state.tick);
        viewer.map_or(space, |it| space.as_seen(it.position(), age)).for_side(who.side())
    }

    /// The room's variables and props.
    pub fn room_state(&self) -> &RoomState {
        &self.state.room_state
    }

    pub(crate) fn entity_table(&self) -> &Entities {
        &self.state.entities
    }

    pub fn entity_count(&self) -> usize {
        self.state.entities.len()
    }

    pub(crate) fn is_in_a_script(&self) -> bool {
        self.scratch.savepoint.is_some()
    }

    pub(crate) fn script_state(&self) -> &ScriptState {
        &self.state.script_state
    }

    pub(crate) fn script_state_mut(&mut self) -> &mut ScriptState {
        &mut self.state.script_state
    }

    pub(crate) fn entities_mut(&mut self) -> &mut Entities {
        &mut self.state.entities
    }

    /// A feature can name only its own field of these.
    pub(crate) fn features(&self) -> &FeatureStates {
        &self.state.features
    }

    pub(crate) fn features_mut(&mut self) -> &mut FeatureStates {
        &mut self.state.features
    }

    /// Where every body was at the last [`Self::refresh_hitboxes`], in order of id.
    pub(crate) fn hitboxes(&self) -> &[Hitbox] {
        &self.scratch.hitboxes
    }

    /// Goes through them from `None`, for a loop in which a hook may add or remove some.
    pub(crate) fn next_hitbox(&self, last: &mut Option<(usize, EntityId)>) -> Option<Hitbox> {
        let (all, id) = (&self.scratch.hitboxes, |it: &Hitbox| it.who.actor.entity);
        let index = last.map_or(0, |(index, entity)| match all.get(index) {
            Some(it) if id(it) == entity => index + 1,
            _ => all.partition_point(|it| id(it) <= entity),
        });
        *last = Some((index, id(all.get(index)?)));
        Some(all[index])
    }

    pub(crate) fn rng(&mut self) -> &mut Pcg32 {
        &mut self.state.rng
    }

    /// A number to settle a tie among these in this tick, which leaves [`Self::rng`] as it is.
    pub(crate) fn draw_lot(&self, among: &[EntityId]) -> u64 {
        let draw = [self.state.tick.0].into_iter().chain(among.iter().map(|it| it.0));
        xxh3_64_with_seed(&draw.flat_map(u32::to_le_bytes).collect::<Vec<u8>>(), self.state.salt)
    }

    pub(crate) fn tally_mut(&mut self) -> &mut Tally {
        &mut self.state.tally
    }

    pub(crate) fn note_limit(&mut self, times: u64) {
        self.state.tally.limits_reached += times;
    }

    /// Notes that the room has `most` of `what`, and gives the reason to refuse one more.
    pub(crate) fn refuse_at_limit(&mut self, what: &str, most: usize) -> Blocker {
        self.note_limit(1);
        let full = Blocker::new(BlockerKind::NotOwned, format!("room for more {what}"));
        full.with_term(what, most as f32, Op::Less, most as f32)
    }
}
