//! Loads the kinds of item. Using one becomes an ability of its own.

use gavel_protocol::{AbilityId, EffectId, EquipmentSlotId, IdSet, ItemId, Text};

use crate::{
    data::{Fields, Value},
    defs::{AbilityDef, EffectDef, Equipment, ItemDef, Lifetime, Table, Usage, Verb},
    features::{pickups, weapons::load::conventional},
    load::{
        Names,
        conditions::{self, Place},
        delivery::{Bearer, Delivery},
        outcomes,
        sections::Sections,
        states,
    },
};

const MAX_EQUIPMENT_SLOTS: usize = 8;

pub(crate) fn inventory_slots(sections: &Sections) -> u16 {
    sections.single("inventory", false).fields().integer("slots")
}

pub(crate) fn equipment_slots(sections: &Sections) -> Table<EquipmentSlotId> {
    states::names(sections, "equipment_slots", "equipment slot", MAX_EQUIPMENT_SLOTS)
}

pub(crate) fn load(
    names: &Names,
    slots: &Table<EquipmentSlotId>,
    effects: &Table<EffectId, EffectDef>,
    abilities: &mut Table<AbilityId, AbilityDef>,
) -> Table<ItemId, ItemDef> {
    names.items.map(|id, item| {
        let (fields, name) = (item.fields(), item.key());
        let equipment = fields.get("equip").present_fields().map(|equip| Equipment {
            slot: equip.need("slot").id(slots).unwrap_or_default(),
            tags: names.granted_tags(equip.get("tags")),
            effects: worn_effects(equip.get("effects"), effects),
        });
        let title = fields.title("item");
        let lying = fields.get("pickup").fields();
        ItemDef {
            name: title.clone(),
            description: fields.get("description").phrase(format_args!("item.{name}.description")),
            stack: fields.integer("stack"),
            key_item: fields.flag("key_item"),
            equipment,
            usage: fields
                .get("use")
                .present_fields()
                .map(|it| usage((id, &title), &it, names, abilities)),
            pickup_rules: pickups::load::pickup_rules(
                &lying,
                format_args!("item.{name}.pickup"),
                names,
            ),
        }
    })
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
    let key = format_args!("item.{name}.use");
    let ability = AbilityDef {
        name: title.clone(),
        gate: if consumed { Verb::Consume } else { Verb::UseItem }.id(),
        requires: conditions::requirements(fields.get("requires"), key, Place::public(names)),
        windup: fields.ticks("windup", names.rate),
        recovery: fields.ticks("recovery", names.rate),
        states: if consumed { conventional("UsingConsumable", names) } else { IdSet::EMPTY },
        item: Some(item),
        ..AbilityDef::default()
    };
    Usage {
        ability: abilities.push(&format!("{name}:use"), ability),
        consumed,
        outcomes: outcomes::delivered(fields.need("outcomes"), Delivery::to(Bearer::Living), names),
    }
}
