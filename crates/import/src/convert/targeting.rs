//! Entity targeting: `target`, `killtarget` and `targetname`.

use std::collections::{BTreeMap, BTreeSet};

use gavel_sim::defs::Role;

use super::{Converter, map_entity::MapEntity, prop::Prop, text, triggers::switches_harm};
use crate::{
    Format,
    scene::{Entity, Fault, Location},
};

/// A list of outcomes holds 16, and one may have to hold those of a target and of a kill target.
const MAX_DIRECT: usize = 7;
const MAX_OUTCOMES: usize = 16;
/// The state of a prop that has been removed.
pub(super) const GONE: &str = "Gone";

#[derive(Default)]
pub(super) struct Targeting<'a> {
    /// The first entity of each name, and one that is kept before any that is left out.
    pub named: BTreeMap<&'a str, &'a Entity>,
    /// The names that some entity removes.
    pub killed: BTreeSet<&'a str>,
    /// The names that an entity sets off which the level has no use for, such as a monster.
    pub orphaned: BTreeSet<&'a str>,
    /// The outcomes for a name, by whether it is removed or only set off.
    outcomes: BTreeMap<(&'a str, bool), BTreeSet<String>>,
    relays: usize,
}

impl<'a> Targeting<'a> {
    /// Has `prop` play `action` whenever the name of `entity` is set off.
    pub fn listen(&mut self, entity: &'a Entity, prop: &str, action: &str) {
        if let Some(name) = entity.text("targetname") {
            self.outcomes.entry((name, false)).or_default().insert(text::play(prop, action));
        }
    }

    pub fn can_be_removed(&self, entity: &Entity) -> bool {
        entity.text("targetname").is_some_and(|name| self.killed.contains(name))
    }

    /// Whether it waits for a signal that can come.
    pub fn is_remote(&self, entity: &Entity) -> bool {
        entity.text("targetname").is_some_and(|name| !self.orphaned.contains(name))
    }

    /// Notes all that each prop answers to. Doors listen for themselves, as they move in groups.
    pub fn connect(&mut self, things: &[MapEntity<'a>], format: Format) {
        for MapEntity { entity, class, name: prop, .. } in things {
            let action = match class.role {
                Role::Trigger | Role::TriggerOnce | Role::Relay | Role::Teleporter => Some("fire"),
                Role::SecretDoor => Some("open"),
                Role::Lift => Some("Bottom"),
                Role::Train => Some("start"),
                Role::Button => Some("press"),
                Role::Counter => Some("@Next"),
                Role::Hurt if switches_harm(entity, format) => Some("@Next"),
                _ => None,
            };
            if let Some(action) = action {
                self.listen(entity, prop, action);
            }
            if let Some(name) = entity.text("targetname").filter(|_| self.can_be_removed(entity)) {
                self.outcomes.entry((name, true)).or_default().insert(text::play(prop, GONE));
            }
            let signals = !matches!(class.role, Role::Train | Role::Teleporter | Role::JumpPad);
            if let Some(name) = entity.text("target").filter(|_| signals) {
                self.orphaned.remove(name);
            }
        }
    }
}

impl<'a> Converter<'a> {
    /// The entity that its `key` names. Warns if nothing has that name.
    pub(super) fn named_by(&mut self, entity: &'a Entity, key: &str) -> Option<&'a Entity> {
        let name = entity.text(key)?;
        let found = self.targeting.named.get(name).copied();
        if found.is_none() {
            self.warn(&entity.place, format!("its {key} is {name:?}, which nothing is called"));
        }
        found
    }

    /// The `outcomes` key of a state that sets off the thing's targets at once, or no key.
    pub(super) fn firing(&mut self, ent: &MapEntity<'a>) -> Result<String, Fault> {
        let mut all = Vec::new();
        for (key, removes) in [("target", false), ("killtarget", true)] {
            self.named_by(ent.entity, key);
            let Some(name) = ent.entity.text(key) else { continue };
            let mut outcomes = self.targeting.outcomes.remove(&(name, removes)).unwrap_or_default();
            // Kept, so that all who set off this name share the relays.
            while outcomes.len() > MAX_DIRECT {
                let long = Vec::from_iter(std::mem::take(&mut outcomes));
                for some in long.chunks(MAX_OUTCOMES) {
                    let keys = format!("outcomes = {}", text::list(some.iter().cloned()));
                    outcomes.insert(self.spare_relay(&ent.entity.place, 0.0, &keys)?);
                }
            }
            all.extend(outcomes.iter().cloned());
            self.targeting.outcomes.insert((name, removes), outcomes);
        }
        Ok(if all.is_empty() { String::new() } else { format!("outcomes = {}", text::list(all)) })
    }

    /// The same, after the thing's `delay`.
    pub(super) fn delayed_firing(&mut self, ent: &MapEntity<'a>) -> Result<String, Fault> {
        match (self.firing(ent)?, self.number(ent, "delay")) {
            (keys, Some(delay)) if !keys.is_empty() => {
                Ok(format!("outcomes = [{}]", self.spare_relay(&ent.entity.place, delay, &keys)?))
            }
            (keys, _) => Ok(keys),
        }
    }

    /// Gives the outcome that sets it off.
    fn spare_relay(&mut self, place: &Location, delay: f32, firing: &str) -> Result<String, Fault> {
        self.targeting.relays += 1;
        let name = self.names.claim(&format!("signal_{}", self.targeting.relays));
        let outcome = text::play(&name, "fire");
        self.add_prop(Prop::relay(name, place, delay, firing))?;
        Ok(outcome)
    }

    /// Adds the thing's own prop.
    pub(super) fn finish(&mut self, ent: &MapEntity, mut prop: Prop) -> Result<(), Fault> {
        if self.targeting.can_be_removed(ent.entity) {
            prop.unseen_state(GONE, "");
            prop.add(format!("requires = ':!{GONE}'"));
        }
        self.note(ent.role().name());
        self.add_prop(prop)
    }
}

impl Prop {
    /// It leaves `Fired` before it can reach it again, so it may set itself off.
    pub(super) fn relay(name: String, place: &Location, delay: f32, firing: &str) -> Self {
        let mut prop = Self::logic(name, place);
        prop.unseen_state("Ready", "");
        prop.unseen_state("Waiting", &format!("duration = {}", text::seconds(delay)));
        prop.unseen_state("Fired", firing);
        prop.add("action.fire = ['Waiting', 'Fired']");
        prop
    }
}
