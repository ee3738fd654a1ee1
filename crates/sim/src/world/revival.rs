//! Revivals. One that meets a character on the tick of its death waits for the next, or dying and
//! reviving could set each other off without end.

use gavel_protocol::{Actor, Cause, EntityId, Event};
use serde::{Deserialize, Serialize};

use super::{Audience, World, hits::Hit, lives::SpawnSpec, records::Owner};
use crate::{
    character::Instigator,
    defs::{HolderKind, Outcome, VariableDef, VariableLifetime},
    features::hooks,
    movement::Body,
};

/// A revival that waits, and the outcomes that follow it in its list.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Revival {
    pub corpse: Instigator,
    by: Option<Instigator>,
    cause: Cause,
    health: f32,
    then: Vec<Outcome>,
}

impl World {
    /// Does the revival and `then` the outcomes after it, or has them all wait.
    pub(super) fn ask_revival(&mut self, hit: &Hit, health: f32, then: Vec<Outcome>) {
        let (corpse, by, cause) = (hit.target, hit.origin.by, hit.origin.cause);
        let revival = Revival { corpse, by, cause, health, then };
        let is_fresh = self.scratch.died.contains(&corpse.actor)
            || self.record_in_life(corpse.actor).is_some_and(|it| it.fatal.is_some());
        if !is_fresh {
            self.carry_out_revival(revival);
        } else if !self.awaits_revival(corpse.actor) {
            self.state.revivals.push(revival);
        }
    }

    pub(super) fn awaits_revival(&self, corpse: Actor) -> bool {
        self.state.revivals.iter().any(|it| it.corpse.actor == corpse)
    }

    pub(super) fn run_revivals(&mut self) {
        for revival in std::mem::take(&mut self.state.revivals) {
            self.carry_out_revival(revival);
        }
    }

    fn carry_out_revival(&mut self, Revival { corpse, by, cause, health, then }: Revival) {
        if self.record_in_life(corpse.actor).is_none() {
            return;
        }
        let reviver = by.map(|by| by.actor);
        let owner = match corpse.actor.player {
            Some(player) => {
                self.revive(corpse.actor, reviver, health);
                player.into()
            }
            None => {
                self.revive_unowned(corpse.actor, reviver, health).unwrap_or(corpse.actor.into())
            }
        };
        if let Some(target) = self.character_of(owner).map(|it| it.as_instigator(owner.player())) {
            let by = by.map(|by| if by == corpse { target } else { by });
            self.apply_hit(&Hit::direct(target, by, cause, 1), &then);
        }
    }

    /// The old and the new pawn of each that no player owns, and that the last step revived.
    pub(crate) fn renewed_pawns(&self) -> &[(EntityId, EntityId)] {
        &self.scratch.renewed
    }

    /// Gives a new pawn the spawner of the old one, and the variables that outlast a life.
    fn hand_down(&mut self, old: EntityId, new: EntityId) {
        let (rules, own) = (&self.game.rules, self.state.room_state.variables.of(old.into()));
        let lasts = |def: &VariableDef| {
            def.on == HolderKind::Player && def.lifetime != VariableLifetime::Life
        };
        for (variable, value) in
            own.filter(|(it, _)| lasts(&rules.variables[*it])).collect::<Vec<_>>()
        {
            self.store_variable(variable, new.into(), Some(value));
        }
        if let Some((old, new)) = self.take_entity(old).zip(self.state.entities.get_mut(new)) {
            *new = old;
        }
        hooks::character_removed(self, Owner::Itself(old));
    }

    /// Its record, with its cooldowns, passes to the new pawn.
    fn revive_unowned(&mut self, corpse: Actor, by: Option<Actor>, health: f32) -> Option<Owner> {
        let dead = self.character_of(corpse).filter(|it| !it.is_alive())?;
        let (def, posture) = (dead.class_def(&self.game.rules), dead.posture());
        let body =
            Body::place(self.space(), &def.move_params, def.height_in(posture), dead.position())?;
        let spec = SpawnSpec { class: dead.class(), team: dead.team(), body, yaw: dead.yaw() };
        let mut record = self.state.records.remove(&corpse.into())?;
        let entity = self.new_pawn(None);
        self.hand_down(corpse.entity, entity);
        (record.remove_at, record.broken_by) = (None, None);
        self.scratch.renewed.push((corpse.entity, entity));
        let owner = Owner::Itself(entity);
        self.state.records.insert(owner, record);
        let (who, life) = self.begin_life(owner, entity, spec)?;
        self.with_character(owner, |character, cx| character.rise(health, posture, cx));
        self.emit(Audience::Witnesses(entity), Event::Revived { who, life, by });
        Some(owner)
    }
}
