//! Ways to look at a rig's world, and at what has happened in it.

use gavel_ai::Senses;
use gavel_protocol::{
    AttributeId, EndReason, EntityId, EntityKind, EntityView, Event, MatchStage, PlayerId, Refusal,
    Score, TeamId, to_metres,
};
use gavel_sim::{Character, defs::HEALTH};
use glam::Vec3;

use super::Rig;

impl Rig {
    pub fn of(&self, player: PlayerId) -> &Character {
        self.world.character(player).unwrap()
    }

    pub fn entity(&self, player: PlayerId) -> EntityId {
        self.of(player).entity().unwrap()
    }

    pub fn get(&self, player: PlayerId, attribute: AttributeId) -> f32 {
        self.of(player).attribute(attribute, &self.rules)
    }

    pub fn states(&self, player: PlayerId) -> Vec<&str> {
        self.of(player).states().iter().map(|state| self.rules.states().name(state)).collect()
    }

    /// The magazine and the reserve of the weapon in hand.
    pub fn ammo(&self, player: PlayerId) -> (u16, u16) {
        let weapon = self.of(player).held_weapon().unwrap();
        (weapon.magazine().unwrap(), weapon.reserve())
    }

    pub fn score(&self, player: PlayerId) -> Score {
        self.world.roster().find(|info| info.id == player).unwrap().score
    }

    pub fn count(&self, is_wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_wanted(event)).count()
    }

    pub fn endings(&self) -> Vec<EndReason> {
        let reason = |event: &Event| match event {
            Event::AbilityEnded { reason, .. } => Some(*reason),
            _ => None,
        };
        self.events.iter().filter_map(reason).collect()
    }

    /// The refusals of held controls.
    pub fn refusals(&self) -> Vec<&Refusal> {
        let refusals = self.events.iter().filter_map(|event| match event {
            Event::Refused { intent: None, refusal } => Some(refusal),
            _ => None,
        });
        refusals.collect()
    }

    pub fn health(&self, player: PlayerId) -> f32 {
        self.get(player, HEALTH)
    }

    pub fn value(&self, player: PlayerId, attribute: &str) -> f32 {
        self.get(player, self.rules.attributes().id(attribute).unwrap())
    }

    pub fn effects(&self, player: PlayerId) -> Vec<&str> {
        self.of(player).effects().iter().map(|it| self.rules.effects().name(it.effect)).collect()
    }

    pub fn carried(&self, player: PlayerId) -> Vec<&str> {
        self.of(player).weapons().iter().map(|it| self.rules.weapons().name(it.def())).collect()
    }

    pub fn held(&self, player: PlayerId) -> Option<&str> {
        self.of(player).held_weapon().map(|it| self.rules.weapons().name(it.def()))
    }

    /// In order of id.
    pub fn entities(&self) -> Vec<EntityView> {
        let mut entities = Vec::new();
        self.world.entities(&mut entities);
        entities
    }

    pub fn all(&self, kind: EntityKind) -> Vec<EntityView> {
        self.entities().into_iter().filter(|entity| entity.kind == kind).collect()
    }

    pub fn places(&self, kind: EntityKind) -> Vec<Vec3> {
        self.all(kind).iter().map(|entity| to_metres(entity.position)).collect()
    }

    pub fn stage(&self) -> MatchStage {
        self.world.status().stage
    }

    pub fn team(&self, player: PlayerId) -> Option<TeamId> {
        self.world.info(player).unwrap().team
    }

    /// Each death's victim and killer.
    pub fn deaths(&self) -> Vec<(Option<PlayerId>, Option<PlayerId>)> {
        let death = |event: &Event| match event {
            Event::Died { victim, killer, .. } => {
                Some((victim.player, killer.and_then(|it| it.player)))
            }
            _ => None,
        };
        self.events.iter().filter_map(death).collect()
    }

    /// The weapons that are out of their pools.
    pub fn weapons_out(&self) -> u64 {
        self.world.tally().weapons_issued - self.world.tally().weapons_returned
    }

    /// For a brain that decides this player's next command. It hears nothing, and has no mesh.
    pub fn senses<'a>(&'a self, player: PlayerId, entities: &'a [EntityView]) -> Senses<'a> {
        Senses {
            objectives: Default::default(),
            rules: &self.rules,
            tick: self.world.tick().next(),
            me: self.of(player),
            entities,
            lag: 1,
            room_state: self.world.room_state(),
            status: self.world.status(),
            info: self.world.info(player),
            player_state: self.world.player_state(player),
            heard: &[],
            nav: None,
        }
    }
}
