//! What the world shows of itself.

use gavel_protocol::{Actor, EntityId, EntityKind, EntityView, Life, PlayerId, PlayerInfo};

use super::{World, entities::Entity, lives::PawnOf};
use crate::{Character, Rules, Weapon, defs::Relevance, features::hooks, variant::Variant};

impl World {
    /// Replaces the contents of `out` with every entity, sorted by id.
    pub fn entities(&self, out: &mut Vec<EntityView>) {
        out.clear();
        out.extend(self.state.entities.iter().filter_map(|(id, it)| Some(self.view_of(id, it)?.0)));
    }

    /// The public state of one entity.
    pub fn entity(&self, id: EntityId) -> Option<EntityView> {
        Some(self.view_of(id, self.state.entities.get(id)?)?.0)
    }

    /// With who may know of it.
    pub(super) fn view_of(&self, id: EntityId, entity: &Entity) -> Option<(EntityView, Relevance)> {
        let rules = &self.game.rules;
        if let Some(&PawnOf(player)) = PawnOf::of(&entity.kind) {
            let character = self.character_of(Actor { entity: id, player })?;
            let relevance = match character.class_def(rules).relevance {
                Relevance::Owner => Relevance::Owner,
                _ if self.is_concealed(character) => Relevance::Team,
                relevance => relevance,
            };
            let mut view = character.view(player, rules)?;
            if let Some(action) = &mut view.action {
                // A character whose commands are late is behind the world.
                let lag = self.tick().since(character.clock());
                action.began = action.began.wrapping_add(lag as u16);
            }
            return Some((view, relevance));
        }
        let Entity { body, yaw, warps, team, parent, .. } = *entity;
        let (position, velocity, parent) =
            (body.position, body.displacement, parent.map(|it| it.entity));
        let mut view = EntityView {
            id,
            position,
            velocity,
            yaw,
            warps,
            team,
            parent,
            ..EntityView::default()
        };
        let relevance = hooks::fill_view(entity, &mut view, rules)?;
        Some((view, relevance))
    }

    /// Replaces the contents of `out` with the player's private state, for
    /// [`Character::from_bytes`]. Few of its bytes change from tick to tick.
    pub fn owner_state(&self, player: PlayerId, out: &mut Vec<u8>) {
        self.owner_state_knowing(player, |_| true, out);
    }

    /// The same, naming no entity but those that the player `knows`.
    pub fn owner_state_knowing(
        &self,
        player: PlayerId,
        knows: impl Fn(EntityId) -> bool,
        out: &mut Vec<u8>,
    ) {
        out.clear();
        if let Some(character) = self.character(player) {
            let mut told = character.as_told();
            Character::forget_targets(&mut told, &knows);
            Character::write_owner_state(told, &self.game.rules, out);
        }
    }

    pub fn life(&self, player: PlayerId) -> Option<Life> {
        self.character(player).map(Character::life)
    }

    /// The players that are marked as bots, in order.
    pub fn bots(&self) -> impl Iterator<Item = PlayerId> {
        self.players().filter(|info| info.bot).map(|info| info.id)
    }

    /// The same lines as [`World::roster`], borrowed.
    pub fn players(&self) -> impl Iterator<Item = &PlayerInfo> {
        // Players' records sort before all others.
        self.state.records.values().map_while(|record| record.info.as_ref())
    }

    /// The scoreboard, in the order of player ids.
    pub fn roster(&self) -> impl Iterator<Item = PlayerInfo> {
        self.players().cloned()
    }
}

impl Character {
    /// What others see of it.
    pub fn view(&self, player: Option<PlayerId>, rules: &Rules) -> Option<EntityView> {
        let kind =
            if self.class_def(rules).object { EntityKind::Object } else { EntityKind::Character };
        let (position, velocity) = self.motion();
        let mut view = EntityView::new(self.entity()?, kind, self.class().0, position);
        (view.player, view.team, view.owner) = (player, self.team(), self.owner());
        (view.velocity, view.yaw, view.pitch) = (velocity, self.yaw(), self.pitch());
        (view.health, view.max_health) = self.shown_health(rules);
        view.warps = self.warps();
        view.states = self.states().clone();
        view.effects = self.effects().iter().map(|active| active.effect).collect();
        view.weapon = self.held_weapon().map(Weapon::def);
        view.action = self.action(rules);
        Some(view)
    }
}
