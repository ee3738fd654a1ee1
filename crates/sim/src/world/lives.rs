//! The one door into a life, and the ways out of the world that are no death.

use gavel_protocol::{Actor, Angle, ClassId, EntityId, Life, PlayerId, TeamId};

use super::{
    World,
    records::{Owner, Record},
};
use crate::{Character, Weapon, character::NewLife, defs::DropPolicy, movement::Body};

/// Where and as what a life is to begin.
pub(super) struct SpawnSpec {
    pub class: ClassId,
    pub team: Option<TeamId>,
    pub body: Body,
    pub yaw: Angle,
}

impl World {
    pub(super) fn spawn_pawn(
        &mut self,
        player: PlayerId,
        spec: SpawnSpec,
    ) -> Option<(Actor, Life)> {
        self.leave_queue(player);
        self.update_player(player, |info| info.respawn_at = None);
        let entity = self.new_entity();
        self.begin_life(player.into(), entity, spec)
    }

    /// Makes a character that owns itself. `home` is the spawner that counts it.
    pub(super) fn create_character(&mut self, spec: SpawnSpec, home: Option<u16>) {
        let entity = self.new_entity();
        let character = Character::new(spec.class, self.state.tick, &self.game.rules);
        self.state
            .records
            .insert(Owner::Itself(entity), Record { home, ..Record::new(None, character) });
        self.begin_life(Owner::Itself(entity), entity, spec);
    }

    pub(super) fn begin_life(
        &mut self,
        owner: Owner,
        entity: EntityId,
        spec: SpawnSpec,
    ) -> Option<(Actor, Life)> {
        let SpawnSpec { class, team, body, yaw } = spec;
        let weapons = self.outfit(owner, class);
        let record = self.state.records.get_mut(&owner)?;
        record.last_input = Default::default();
        record.left_with = None;
        record.recent_hits.clear();
        record.attackers.clear();
        self.with_character(owner, |character, cx| {
            character.begin_life(NewLife { entity, class, team, body, yaw, weapons }, cx);
            (character.as_instigator(cx.player).actor, character.life())
        })
    }

    /// What was kept from the last life, if the class is the same, and as much of the class's
    /// own weapons as the slots then hold.
    fn outfit(&mut self, owner: Owner, class: ClassId) -> Vec<Weapon> {
        if self.character_of(owner).is_some_and(|it| it.class() != class) {
            self.release_weapons(owner, |_| DropPolicy::Pool);
        }
        let game = self.game.clone();
        let (rules, loadout) = (&game.rules, &game.rules.classes[class].weapons);
        let mut weapons = self
            .with_character(owner, |character, cx| character.give_up_all(cx, |_| true))
            .unwrap_or_default();
        for &id in loadout {
            let slot = rules.weapons[id].slot;
            let peers = weapons.iter().filter(|it| rules.weapons[it.def()].slot == slot).count();
            if peers < usize::from(rules.slots[slot].count)
                && weapons.iter().all(|it| it.def() != id)
            {
                weapons.push(self.issue_weapon(id, None));
            }
        }
        weapons
            .sort_by_key(|it| loadout.iter().position(|&id| id == it.def()).unwrap_or(usize::MAX));
        weapons
    }

    /// Takes a player's pawn, living or dead, out of the world.
    pub(super) fn despawn_pawn(&mut self, player: PlayerId) {
        self.release_weapons(player.into(), |_| DropPolicy::Pool);
        self.with_character(player, |character, cx| character.despawn(cx));
        if !self.state.waiting.iter().any(|it| it.is_for(player)) {
            self.update_player(player, |info| info.respawn_at = None);
        }
    }

    pub(super) fn remove_character(&mut self, owner: Owner) {
        self.release_weapons(owner, |_| DropPolicy::Pool);
        if let Some(record) = self.state.records.remove(&owner) {
            self.release_to_spawner(record.home);
        }
    }
}
