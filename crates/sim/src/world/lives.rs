//! Begins lives, and takes pawns out of the world without a death.

use crate::character::Instigator;
use gavel_protocol::{Actor, Angle, ClassId, EntityId, Life, PlayerId, TeamId};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{
    World,
    entities::Entity,
    records::{Owner, Record},
};
use crate::{
    Character, Spawn, character::NewLife, defs::VariableLifetime, features::hooks, movement::Body,
};

/// Where and as what a life is to begin.
pub(crate) struct SpawnSpec {
    pub class: ClassId,
    pub team: Option<TeamId>,
    pub body: Body,
    pub yaw: Angle,
}

/// A character's body in the entity table: the player whose it is, if any.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct PawnOf(pub Option<PlayerId>);

impl World {
    /// None if the class does not fit there.
    pub(super) fn spawn_spec(
        &self,
        class: ClassId,
        team: Option<TeamId>,
        feet: Vec3,
        yaw: Angle,
    ) -> Option<SpawnSpec> {
        let def = &self.game.rules.classes[class];
        let body = Body::place(self.space(), &def.move_params, def.height(false), feet)?;
        Some(SpawnSpec { class, team, body, yaw })
    }

    pub(super) fn new_pawn(&mut self, player: Option<PlayerId>) -> EntityId {
        self.state.entities.insert(Entity::new(PawnOf(player), Body::default()))
    }

    pub(super) fn spawn_pawn(
        &mut self,
        player: PlayerId,
        spec: SpawnSpec,
    ) -> Option<(Actor, Life)> {
        self.leave_queue(player);
        self.update_player(player, |info| info.respawn_at = None);
        self.remove_pawn(player.into());
        self.clear_variables(player.into(), |def| def.lifetime == VariableLifetime::Life);
        let entity = self.new_pawn(Some(player));
        self.begin_life(player.into(), entity, spec)
    }

    /// Makes a character that owns itself, if it fits there.
    pub(crate) fn create_character(
        &mut self,
        class: ClassId,
        spawn: &Spawn,
        owner: Option<Instigator>,
    ) -> Option<EntityId> {
        let team = spawn.team.or(owner.and_then(|it| it.team));
        let spec = self.spawn_spec(class, team, spawn.at, spawn.yaw)?;
        let (entity, mut character) =
            (self.new_pawn(None), Character::new(class, self.state.tick, &self.game.rules));
        character.set_owner(owner.and_then(|it| it.side().player));
        self.state.entities.get_mut(entity).into_iter().for_each(|it| it.owner = owner);
        self.state.records.insert(Owner::Itself(entity), Record::new(None, character));
        self.begin_life(Owner::Itself(entity), entity, spec);
        self.refresh_hitboxes();
        Some(entity)
    }

    pub(super) fn begin_life(
        &mut self,
        owner: Owner,
        entity: EntityId,
        spec: SpawnSpec,
    ) -> Option<(Actor, Life)> {
        let SpawnSpec { class, team, body, yaw } = spec;
        let weapons = hooks::starting_weapons(self, owner, class);
        let record = self.state.records.get_mut(&owner)?;
        record.last_input = Default::default();
        record.left_with = None;
        record.recent_hits.clear();
        record.attackers.clear();
        let life = self.with_character(owner, |character, cx| {
            character.begin_life(NewLife { entity, class, team, body, yaw, weapons }, cx);
            (character.as_instigator(cx.player).actor, character.life())
        });
        hooks::created(self, entity);
        life
    }

    /// Takes a player's pawn, living or dead, out of the world.
    pub(super) fn despawn_pawn(&mut self, player: PlayerId) {
        // A death that has not been declared yet goes with the pawn.
        self.change_record(player, |it| it.fatal = None);
        hooks::despawning(self, player.into());
        self.remove_pawn(player.into());
        self.with_character(player, |character, cx| character.despawn(cx));
        if !self.state.waiting.iter().any(|it| it.is_for(player)) {
            self.update_player(player, |info| info.respawn_at = None);
        }
    }

    pub(super) fn remove_character(&mut self, owner: Owner) {
        hooks::despawning(self, owner);
        self.remove_pawn(owner);
        self.state.records.remove(&owner);
        hooks::character_removed(self, owner);
    }

    fn remove_pawn(&mut self, owner: Owner) {
        if let Some(pawn) = self.character_of(owner).and_then(Character::entity) {
            self.remove_entity(pawn);
        }
    }

    /// Removes the bodies of those that no player owns, when their time is up.
    pub(super) fn remove_corpses(&mut self) {
        let is_due = |it: &Record| it.remove_at.is_some_and(|at| self.state.tick.has_reached(at));
        let due =
            self.records().filter(|(_, it)| is_due(it)).filter_map(|(_, it)| it.character.entity());
        for pawn in due.filter(|&it| self.stays_dead(it)).collect::<Vec<_>>() {
            self.remove_character(Owner::Itself(pawn));
        }
    }

    /// Whether it is the body of one that no player owns, and that nothing is about to revive.
    pub(crate) fn stays_dead(&self, entity: EntityId) -> bool {
        let who = Actor { entity, player: None };
        self.character_of(who).is_some_and(|it| !it.is_alive()) && !self.awaits_revival(who)
    }
}
