//! Characters that no player owns, and that have a mind. The world never runs one.

use std::sync::Arc;

use gavel_protocol::{Actor, EntityId};

use super::{
    World,
    records::{Owner, Record},
};
use crate::{Character, PlayerState, defs::Mind};

/// A living character, and how it should think.
#[derive(Clone, Copy)]
pub struct Npc<'a> {
    pub character: &'a Character,
    pub player_state: &'a PlayerState,
    pub mind: &'a Arc<Mind>,
}

impl World {
    /// The living characters that own themselves and have a mind, in order of id.
    pub fn enemies(&self) -> impl Iterator<Item = (EntityId, Npc<'_>)> {
        self.state.records.iter().filter_map(|(owner, record)| match *owner {
            Owner::Itself(entity) => Some((entity, self.as_enemy(record)?)),
            Owner::Player(_) => None,
        })
    }

    /// Whether anybody could be steering it.
    pub(crate) fn is_controlled(&self, who: Actor) -> bool {
        let record = self.state.records.get(&who.into());
        who.player.is_some() || record.is_some_and(|it| self.as_enemy(it).is_some())
    }

    fn as_enemy<'a>(&'a self, record: &'a Record) -> Option<Npc<'a>> {
        let Record { character, player_state, .. } = record;
        let number = self.state.entities.get(character.entity()?)?.spawner;
        let spawner = number.and_then(|it| self.game.secrets.places.spawners.get(usize::from(it)));
        let mind = self.game.mind_of_made(character.class(), spawner)?;
        character.is_alive().then_some(Npc { character, player_state, mind })
    }
}
