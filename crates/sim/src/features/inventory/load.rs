//! Loads the kinds of item. Using one becomes an ability of its own.

use gavel_protocol::{AbilityId, EffectId, IdSet, ItemId, Text};

use crate::{
    data::{Fields, Value},
    defs::{AbilityDef, EffectDef, Equipment, ItemDef, Lifetime, Table, Usage, Verb},
    features::{pickups, weapons::load::conventional},
    load::{Bearer, Delivery, Draft, Names, outcomes, states},
};

const MAX_EQUIPMENT_SLOTS: usize = 8;

pub(crate) fn load(names: &Names, Draft { sections, rules, .. }: &mut Draft) {
    rules.inventory_slots = sections.fields("inventory").integer("slots");
    rules.equipment_slots =
        states::names(sections, "equipment_slots", "equipment slot", MAX_EQUIPMENT_SLOTS);
    rules.items = names.items.read(|id, fields| {
        let equipment = fields.get("equip").present_fields().map(|equip| Equipment {
            slot: equip.get("slot").id(&rules.equipment_slots).unwrap_or_default(),
            tags: names.granted_tags(equip.get("tags")),
            effects: worn_effects(equip.get("effects"), &rules.effects),
        });
        let (title, path) = (fields.title(), fields.path());
        let used = fields.get("use").present_fields();
        ItemDef {
            description: fields.phrase("description", &path),
            stack: fields.integer("stack"),
            key_item: fields.flag("key_item"),
            equipment,
            usage: used.map(|it| usage((id, &title), &it, names, &mut rules.abilities)),
            pickup_rules: pickups::load::rules_of(fields, names),
            name: title,
        }
    });
}

fn worn_effects(list: Value, effects: &Table<EffectId, EffectDef>) -> Vec<EffectId> {
    let read = |name: Value| {
        let id = name.id(effects)?;
        let (def, effect) = (&effects[id], effects.name(id));
        if def.lifetime != Lifetime::Endless {
            name.error(format_args!("{effect:?} lasts while worn, so it needs `endless = true`"));
        } else if def.pulses.is_none() && !def.outcomes.is_empty() {
            name.error(format_args!(
                "the outcomes of {effect:?} need a `period`, or each equipping would repeat them"
            ));
        }
        Some(id)
    };
    list.list().filter_map(read).collect()
}

fn usage(
    (item, title): (ItemId, &Text),
    fields: &Fields,
    names: &Names,
    abilities: &mut Table<AbilityId, AbilityDef>,
) -> Usage {
    let (name, consumed) = (names.items.name(item), fields.flag("consumed"));
    let key = format!("item.{name}.use");
    let ability = AbilityDef {
        name: title.clone(),
        gate: if consumed { Verb::Consume } else { Verb::UseItem }.id(),
        requires: names.public().requirements(fields.get("requires"), &key),
        windup: fields.ticks("windup", names.rate),
        recovery: fields.ticks("recovery", names.rate),
        states: if consumed { conventional("UsingConsumable", names) } else { IdSet::EMPTY },
        item: Some(item),
        ..AbilityDef::default()
    };
    Usage {
        ability: abilities.push(&format!("{name}:use"), ability),
        consumed,
        outcomes: outcomes::delivered(fields.get("outcomes"), Delivery::to(Bearer::Living), names),
    }
}
