//! Loads classes.

use gavel_protocol::{AbilityId, AttributeId, DefId, WeaponId};

use super::{Draft, Names, attributes::MAX_AMOUNT};
use crate::{
    Rules,
    data::{Fields, Value},
    defs::{AbilityDef, Agility, AttributeDef, ClassDef, Gait, HEALTH, Loot, STAMINA, Table},
    movement::MoveParams,
};

pub(super) fn load(names: &Names, Draft { rules, secrets, .. }: &mut Draft) {
    let both = names.classes.read(|_, fields| {
        let moves = fields.get("movement").fields();
        let (mut gait, mut agility, move_params) = movement(&moves);
        let object = fields.flag("object");
        let (attributes, has_stamina) = attributes(fields.get("attributes"), object, names);
        if !has_stamina && !object {
            waive_stamina(&moves, &mut gait, &mut agility);
        }
        let def = ClassDef {
            name: fields.title(),
            object,
            relevance: fields.word("relevance"),
            playable: !object && fields.flag("playable"),
            attributes,
            abilities: fields.get("abilities").distinct().ids(&names.abilities),
            weapons: loadout(fields.get("weapons").distinct(), rules),
            effects: fields.get("effects").distinct().ids(&names.effects),
            tags: names.granted_tags(fields.get("tags")),
            gait,
            agility,
            move_params,
        };
        warn_of_costs_too_high(fields.get("abilities"), &def, &rules.abilities, names);
        if object {
            fields.get("mind").warn_unused("an `object` never thinks");
        }
        // It is read with the scripts.
        fields.get("script");
        secrets.class_minds.push(names.mind(fields.get("mind")));
        let drops = fields.get("drops").list();
        (def, drops.filter_map(|entry| loot(&entry.fields(), names)).collect::<Vec<Loot>>())
    });
    rules.classes = both.map(|_, (def, _)| def.clone());
    secrets.loot = both.map(|_, (_, loot)| loot.clone());
}

fn warn_of_costs_too_high(
    at: Value,
    class: &ClassDef,
    abilities: &Table<AbilityId, AbilityDef>,
    names: &Names,
) {
    for &ability in &class.abilities {
        for (pool, cost) in
            abilities[ability].costs.iter().filter_map(|(pool, it)| Some((*pool, it.fixed()?)))
        {
            let def = names.attributes[pool].pool.as_ref();
            let most = def.map_or(0.0, |it| class.attributes[it.max.index()]);
            if cost > most {
                let (ability, pool) = (abilities.name(ability), names.attributes.name(pool));
                at.warn(format_args!(
                    "{ability:?} costs {cost} {pool}, and this class's maximum is {most}"
                ));
            }
        }
    }
}

fn loot(fields: &Fields, names: &Names) -> Option<Loot> {
    let chance = fields.number("chance");
    Some(Loot { pickup: fields.get("pickup").id(&names.pickups)?, chance })
}

/// By attribute id, and whether the class has any stamina to speak of. A pool and its maximum each
/// stand in for the other, and with neither the pool is empty. An object has only its health.
fn attributes(table: Value, is_object: bool, names: &Names) -> (Vec<f32>, bool) {
    let all = &names.attributes;
    let mut given: Vec<Option<Value>> = vec![None; all.len()];
    for entry in table.entries() {
        if let Some(id) = entry.key_id(all) {
            given[id.index()] = Some(entry);
        }
    }
    let max_of = |id: AttributeId| all[id].pool.as_ref().map(|pool| pool.max);
    let is_stated = |id: AttributeId| given[id.index()].is_some() || all[id].default.is_some();
    let has_pool = |id| is_stated(id) || max_of(id).is_some_and(is_stated);
    let read = |id: AttributeId, highest: f32| {
        let def = &all[id];
        let lowest = if id == HEALTH { 1.0f32.min(highest) } else { def.lowest };
        match given[id.index()] {
            Some(value) => value.within(lowest..=def.highest.min(highest)).number(),
            None => def.default.map(|default| default.clamp(lowest, highest.max(lowest))),
        }
    };
    let value = |(id, def): (AttributeId, &AttributeDef)| {
        let pool = all.iter().map(|(pool, _)| pool).find(|&pool| max_of(pool) == Some(id));
        let is_missing = match id {
            HEALTH => !has_pool(id),
            _ => !is_stated(id) && !is_object && max_of(id).or(pool).is_none(),
        };
        if is_missing && table.is_table() {
            table.error(format_args!("the class lacks the attribute {:?}", all.name(id)));
        }
        let max = max_of(id).and_then(|max| read(max, MAX_AMOUNT));
        let implied = || max.or_else(|| Some(read(pool?, def.highest)?.max(def.lowest)));
        let is_implied = !is_object || [Some(id), pool].contains(&Some(HEALTH));
        read(id, max.unwrap_or(MAX_AMOUNT)).or_else(|| is_implied.then(implied)?).unwrap_or(0.0)
    };
    (all.iter().map(value).collect(), has_pool(STAMINA))
}

/// A class without stamina sprints, vaults, climbs and slides for nothing.
fn waive_stamina(movement: &Fields, gait: &mut Gait, agility: &mut Agility) {
    for (key, cost) in [
        ("sprint_cost", &mut gait.sprint_cost),
        ("sprint_needs", &mut gait.sprint_needs),
        ("vault_cost", &mut agility.vault_cost),
        ("climb_cost", &mut agility.climb_cost),
        ("slide_cost", &mut agility.slide_cost),
    ] {
        if movement.has(key) && *cost > 0.0 {
            movement.get(key).warn_unused("the class has no `stamina`");
        }
        *cost = 0.0;
    }
}

fn loadout(list: Value, Rules { weapons, slots, .. }: &Rules) -> Vec<WeaponId> {
    let mut carried: Vec<WeaponId> = Vec::new();
    for (entry, weapon) in list.list().filter_map(|entry| Some((entry, entry.id(weapons)?))) {
        let slot = weapons[weapon].slot;
        let taken = carried.iter().filter(|&&other| weapons[other].slot == slot).count();
        if slots.get(slot).is_some_and(|def| taken >= usize::from(def.count)) {
            let (slot, weapon) = (slots.name(slot), weapons.name(weapon));
            entry.error(format_args!("no {slot:?} slot is left for {weapon:?}"));
        }
        carried.push(weapon);
    }
    carried
}

pub(super) fn movement(fields: &Fields) -> (Gait, Agility, MoveParams) {
    let walk_speed = fields.number("walk_speed");
    let height = fields.number("height");
    let gravity = fields.number("gravity");
    let or = |key, default| fields.get(key).number().unwrap_or(default);
    let part_of = |key, whole: f32, share: f32| {
        fields.get(key).at_most(whole).number().unwrap_or(whole * share)
    };
    let crouch_height = part_of("crouch_height", height, 0.6);
    let gait = Gait {
        walk_speed,
        sprint_speed: or("sprint_speed", walk_speed * 1.5),
        crouch_speed: or("crouch_speed", walk_speed * 0.5),
        crawl_speed: or("crawl_speed", walk_speed * 0.25),
        braced_speed: or("braced_speed", walk_speed * 0.6),
        height,
        crouch_height,
        crawl_height: part_of("crawl_height", crouch_height, 0.5),
        sit_height: part_of("sit_height", height, 0.75),
        sprint_cost: fields.number("sprint_cost"),
        sprint_needs: fields.number("sprint_needs"),
        air_braking: fields.flag("air_braking"),
    };
    let run_up = (walk_speed + gait.sprint_speed) / 2.0;
    let agility = Agility {
        ledge_reach: fields.number("ledge_reach"),
        vault_height: or("vault_height", height * 0.75),
        vault_depth: fields.number("vault_depth"),
        vault_speed: fields.number("vault_speed"),
        vault_cost: fields.number("vault_cost"),
        climb_height: or("climb_height", height * 1.5),
        climb_speed: fields.number("climb_speed"),
        climb_cost: fields.number("climb_cost"),
        slide_needs: or("slide_needs", run_up),
        slide_speed: or("slide_speed", gait.sprint_speed * 1.2),
        slide_friction: fields.number("slide_friction"),
        slide_cost: fields.number("slide_cost"),
    };
    let move_params = MoveParams {
        half_width: fields.number("width") / 2.0,
        step_height: part_of("step_height", height, 0.25),
        min_ground_normal_y: libm::cosf(fields.number("slope_limit").to_radians()),
        gravity,
        acceleration: fields.number("acceleration"),
        air_acceleration: fields.number("air_acceleration"),
        jump_speed: (2.0 * gravity * fields.number("jump_height")).sqrt(),
        max_fall_speed: fields.number("max_fall_speed"),
    };
    (gait, agility, move_params)
}
