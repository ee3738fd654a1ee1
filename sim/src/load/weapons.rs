//! Loads slots and weapons. A weapon's attack and reload become abilities of their own.

use gavel_protocol::{AbilityId, IdSet, SlotId, StateId, WeaponId};

use super::{Names, abilities::costs, pickups, steps};
use crate::{
    character::MAX_WEAPONS,
    data::Fields,
    defs::{AbilityDef, Fate, Guard, SlotDef, Table, Verb, WeaponDef, WeaponUse},
};

const MAX_ROUNDS: u16 = 10_000;
const MAX_BURST: u32 = 20;
/// A slow weapon frees the hands after this long, though it cannot yet attack again.
const LONGEST_DEFAULT_RECOVERY: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Semi,
    Burst,
    Automatic,
}

const TRIGGERS: &[(&str, Trigger)] =
    &[("semi", Trigger::Semi), ("burst", Trigger::Burst), ("automatic", Trigger::Automatic)];

/// One who leaves cannot keep anything, so `keep` is the last.
const FATES: &[(&str, Fate)] = &[("drop", Fate::Drop), ("pool", Fate::Pool), ("keep", Fate::Keep)];

pub(super) fn slots(names: &Names) -> Table<SlotId, SlotDef> {
    let mut total = 0;
    names.slots.map(|_, slot| {
        let fields = slot.fields();
        let count = fields.get("count").integer(1..=MAX_WEAPONS as u8).unwrap_or(1);
        total += usize::from(count);
        if total > MAX_WEAPONS {
            fields.error(format_args!(
                "the slots of a game may hold at most {MAX_WEAPONS} weapons in all"
            ));
        }
        SlotDef { count, thrown: fields.get("thrown").flag().unwrap_or(false) }
    })
}

pub(super) fn load(
    names: &Names,
    slots: &Table<SlotId, SlotDef>,
    abilities: &mut Table<AbilityId, AbilityDef>,
) -> Table<WeaponId, WeaponDef> {
    names.weapons.map(|id, weapon| {
        let fields = weapon.fields();
        let slot = fields.need("slot").id(&names.slots);
        let trigger = fields.get("trigger").choice(TRIGGERS).unwrap_or(Trigger::Semi);
        let refire = fields.need("refire").ticks(names.rate).unwrap_or(1).max(1);
        let thrown = slot.is_some_and(|slot| slots[slot].thrown);
        let attack = attack(id, &fields, (trigger, refire, thrown), names);
        let reload = reload(id, &fields, names);
        let magazine =
            if reload.is_some() { fields.need("magazine") } else { fields.get("magazine") };
        let rounds =
            |key, least| reload.as_ref().and_then(|_| fields.get(key).integer(least..=MAX_ROUNDS));
        let reserve = rounds("reserve", 0).unwrap_or(0);
        let on_death = fields.get("on_death").choice(FATES).unwrap_or(Fate::Pool);
        let on_leave = if on_death == Fate::Drop { Fate::Drop } else { Fate::Pool };
        WeaponDef {
            name: fields.title("weapon"),
            taking: pickups::taking(
                &fields.get("pickup").fields(),
                format_args!("weapon.{}.pickup", fields.value().key()),
                names,
            ),
            on_death,
            on_leave: fields.get("on_leave").choice(&FATES[..2]).unwrap_or(on_leave),
            slot: slot.unwrap_or_default(),
            attack: abilities.push(&format!("{}:attack", weapon.key()), attack),
            magazine: magazine.integer(1..=MAX_ROUNDS),
            reserve,
            max_reserve: rounds("max_reserve", reserve).unwrap_or(reserve),
            reload: reload.map(|def| abilities.push(&format!("{}:reload", weapon.key()), def)),
            automatic: trigger == Trigger::Automatic,
            refire,
            equip: fields.get("equip").ticks(names.rate).unwrap_or(0),
            guard: fields.get("guard").present_fields().map(|guard| Guard {
                share: guard.need("share").number(0.0..=1.0).unwrap_or(0.0),
                half_angle: guard.get("angle").radians(0.0..=360.0).unwrap_or(120f32.to_radians())
                    / 2.0,
                stamina_cost: guard.get("stamina_cost").number(0.0..=1000.0).unwrap_or(0.0),
            }),
        }
    })
}

fn attack(
    id: WeaponId,
    fields: &Fields,
    (trigger, refire, thrown): (Trigger, u32, bool),
    names: &Names,
) -> AbilityDef {
    let (verb, state) = match (thrown, fields.get("melee").flag().unwrap_or(false)) {
        (true, _) => (Verb::Throw, "Throwing"),
        (false, true) => (Verb::Melee, "SwingMelee"),
        (false, false) => (Verb::Fire, "FiringFirearm"),
    };
    let burst = (trigger == Trigger::Burst).then(|| {
        let interval = fields.need("burst_interval").ticks(names.rate).unwrap_or(1).max(1);
        (fields.need("burst").integer(2..=MAX_BURST).unwrap_or(2), interval)
    });
    let windup = fields.get("windup").ticks(names.rate).unwrap_or(0);
    let channel = burst.map_or(0, |(rounds, interval)| (rounds - 1) * interval);
    let spare = refire.saturating_sub(windup + channel);
    let recovery = fields.get("recovery").ticks(names.rate);
    AbilityDef {
        name: fields.title("weapon"),
        gate: verb.id(),
        costs: costs(fields.get("cost"), names),
        windup,
        channel,
        interval: burst.map(|(_, interval)| interval),
        recovery: recovery.unwrap_or(spare.min(names.rate.ticks(LONGEST_DEFAULT_RECOVERY))),
        states: conventional(state, names),
        tags: names.granted_tags(fields.get("tags")),
        blocked_by: fields.get("blocked_by").set(&names.tags),
        steps: steps::load(fields.need("step"), false, names),
        weapon: Some((id, WeaponUse::Attack)),
        ..AbilityDef::default()
    }
}

fn reload(id: WeaponId, fields: &Fields, names: &Names) -> Option<AbilityDef> {
    let length = fields.get("reload");
    length.is_present().then(|| AbilityDef {
        name: fields.title("weapon"),
        gate: Verb::Reload.id(),
        windup: length.ticks(names.rate).unwrap_or(0),
        states: conventional("Reloading", names),
        weapon: Some((id, WeaponUse::Reload)),
        ..AbilityDef::default()
    })
}

/// The state of that name, if the game declares it.
pub(super) fn conventional(state: &str, names: &Names) -> IdSet<StateId> {
    names.give_states(names.states.id(state).into_iter().collect())
}
