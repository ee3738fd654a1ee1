//! Gathers everything about one character.

use gavel_protocol::{Actor, AttributeId, DefId, Tick};

use super::{
    World,
    inspection::{
        Ability, Attribute, Effect, Inspection, Memory, Modifier, Subject, UnderWay, Variable,
        Weapon,
    },
};
use crate::{Character, Rules, defs::ModifierKind};

impl World {
    /// Everything about a player's character, or the character whose pawn an entity is.
    pub fn inspect(&self, subject: impl Into<Subject>) -> Option<Inspection> {
        self.inspect_naming(subject.into(), &|actor| self.name_of(actor))
    }

    /// The character whose pawn this is, or this player's.
    pub(crate) fn find_character(&self, subject: Subject) -> Option<&Character> {
        self.find_record(subject).map(|record| &record.character)
    }

    fn find_record(&self, subject: Subject) -> Option<&super::Record> {
        match subject {
            Subject::Player(player) => self.state.records.get(&player.into()),
            Subject::Entity(entity) => self.record(self.owner_of_pawn(entity)?),
        }
    }

    pub(crate) fn inspect_naming(
        &self,
        subject: Subject,
        name_of: &dyn Fn(Actor) -> String,
    ) -> Option<Inspection> {
        let (record, rules) = (self.find_record(subject)?, &*self.game.rules);
        let (it, owner) = (&record.character, record.info.as_ref().map(|info| info.id));
        let left = |until: Tick| rules.tick_rate.seconds(it.clock().until(until));
        let effects = it.effects().iter().map(|active| Effect {
            name: rules.effects.name(active.effect).to_owned(),
            stacks: active.stacks,
            seconds_left: active.until.map(left),
        });
        let own_abilities = it.abilities(rules);
        let abilities = own_abilities.iter().map(|&id| Ability {
            name: rules.abilities.name(id).to_owned(),
            charges: it.charges(id, rules),
            cooldown_left: rules.tick_rate.seconds(it.cooldown_left(id, rules)),
        });
        let under_way = it.activations().iter().map(|running| UnderWay {
            ability: rules.abilities.name(running.ability()).to_owned(),
            stage: running.stage(),
            seconds_left: left(running.until()),
        });
        let weapons = it.weapons().iter().map(|weapon| Weapon {
            name: rules.weapons.name(weapon.def()).to_owned(),
            in_hand: it.held_weapon().is_some_and(|held| held.def() == weapon.def()),
            magazine: weapon.magazine(),
            reserve: weapon.reserve(),
        });
        let variables = rules.variables.iter().filter_map(|(id, def)| {
            let holder = def.on.holder(Some(it.as_instigator(owner)))?;
            let value = self.datum(Some(self.room_state().variables.stored(id, holder)?), name_of);
            Some(Variable { name: rules.variables.name(id).to_owned(), value: value.to_string() })
        });
        let recent = record.history.iter().filter_map(|(tick, event)| {
            let event = self.describe(event, name_of)?.to_string();
            Some(Memory { seconds_ago: rules.tick_rate.seconds(tick.until(self.tick())), event })
        });
        Some(Inspection {
            name: name_of(it.as_instigator(owner).actor),
            owner,
            pawn: it.entity(),
            life: it.life(),
            alive: it.is_alive(),
            class: rules.classes.name(it.class()).to_owned(),
            team: it.team().map(|team| rules.teams.name(team).to_owned()),
            position: it.position().to_array(),
            states: it.states().iter().map(|id| rules.states.name(id).to_owned()).collect(),
            tags: it.tags().iter().map(|id| rules.tags.name(id).to_owned()).collect(),
            attributes: rules.attributes.iter().map(|(id, _)| attribute(it, id, rules)).collect(),
            effects: effects.collect(),
            abilities: abilities.collect(),
            under_way: under_way.collect(),
            weapons: weapons.collect(),
            variables: variables.collect(),
            recent: recent.collect(),
            intention: None,
        })
    }
}

fn attribute(character: &Character, id: AttributeId, rules: &Rules) -> Attribute {
    let modifiers = character.effects().iter().flat_map(|active| {
        active.modifiers_of(id, rules).map(|(kind, amount)| Modifier {
            effect: rules.effects.name(active.effect).to_owned(),
            kind: match kind {
                ModifierKind::Add => "add",
                ModifierKind::Percent => "percent",
                ModifierKind::Multiply => "multiply",
                ModifierKind::Strongest => "strongest",
                ModifierKind::Override => "override",
            },
            amount,
            stacks: active.stacks,
        })
    });
    Attribute {
        name: rules.attributes.name(id).to_owned(),
        base: character.class_def(rules).attributes[id.index()],
        value: character.attribute(id, rules),
        maximum: rules.attributes[id].pool.as_ref().map(|_| character.maximum(id, rules)),
        modifiers: modifiers.collect(),
    }
}
