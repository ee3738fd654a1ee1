//! Loads slots and weapons. A weapon's attack and reload become abilities of their own.

use gavel_protocol::{IdSet, SlotId, StateId, WeaponId};

use glam::Vec2;

use super::defs::Recoil;
use crate::defs::Timing;
use crate::{
    Rules,
    character::MAX_WEAPONS,
    data::Fields,
    defs::{
        AbilityDef, DropPolicy, Guard, Period, Pulses, SlotDef, Table, Verb, WeaponDef, WeaponUse,
    },
    features::pickups,
    load::{Draft, Names, abilities, steps},
};

/// A slow weapon frees the hands after this long, though it cannot yet attack again.
const LONGEST_DEFAULT_RECOVERY: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
enum Trigger {
    Semi,
    Burst,
    Automatic,
}

fn slots(names: &Names) -> Table<SlotId, SlotDef> {
    let mut total = 0;
    names.slots.read(|_, fields| {
        let count = fields.integer::<u8>("count");
        total += usize::from(count);
        if total > MAX_WEAPONS {
            fields.error(format_args!(
                "the slots of a game may hold at most {MAX_WEAPONS} weapons in all"
            ));
        }
        SlotDef { count, thrown: fields.flag("thrown") }
    })
}

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.rules.slots = slots(names);
    let Rules { slots, abilities, weapons, .. } = &mut draft.rules;
    *weapons = names.weapons.read(|id, fields| {
        let slot = fields.get("slot").id(&names.slots);
        let trigger = fields.word("trigger");
        let (seconds, computed_refire) = abilities::time(fields.get("refire"), names);
        let refire = Period::new(seconds, names.rate);
        let thrown = slot.is_some_and(|slot| slots[slot].thrown);
        let mut attack = attack(id, fields, (trigger, refire, thrown), names);
        attack.timing.refire = computed_refire;
        let reload = reload(id, fields, names);
        let magazine =
            if reload.is_some() { fields.need("magazine") } else { fields.get("magazine") };

        if reload.is_none() {
            let what = "a `reload` to move its rounds to the magazine";
            fields.needs(&["reserve", "max_reserve"], what);
        }
        if thrown {
            let why = "a weapon of a `thrown` slot is never in hand";
            fields.warn_unused(&["guard", "equip", "reload"], why);
            if trigger == Trigger::Automatic {
                fields.get("trigger").warn_unused(why);
            }
        }
        let reserve = if reload.is_some() { fields.integer("reserve") } else { 0 };
        let max_reserve =
            reload.as_ref().and_then(|_| fields.get("max_reserve").at_least(reserve).integer());
        let on_death = fields.word("on_death");
        let on_leave =
            if on_death == DropPolicy::Drop { DropPolicy::Drop } else { DropPolicy::Pool };
        WeaponDef {
            name: fields.title(),
            pickup_rules: pickups::load::rules_of(fields, names),
            on_death,
            on_leave: fields.get("on_leave").word().unwrap_or(on_leave),
            slot: slot.unwrap_or_default(),
            attack: abilities.push(&format!("{}:attack", fields.key()), attack),
            magazine: magazine.integer(),
            reserve,
            max_reserve: max_reserve.unwrap_or(reserve),
            reload: reload.map(|def| abilities.push(&format!("{}:reload", fields.key()), def)),
            automatic: trigger == Trigger::Automatic,
            refire,
            equip: fields.ticks("equip", names.rate),
            recoil: recoil(fields, names),
            guard: fields.get("guard").present_fields().map(|guard| Guard {
                share: guard.number("share"),
                half_angle: guard.radians("angle") / 2.0,
                stamina_cost: guard.number("stamina_cost"),
            }),
        }
    });
}

fn attack(
    id: WeaponId,
    fields: &Fields,
    (trigger, refire, thrown): (Trigger, Period, bool),
    names: &Names,
) -> AbilityDef {
    let (verb, state) = match (thrown, fields.flag("melee")) {
        (true, _) => (Verb::Throw, "Throwing"),
        (false, true) => (Verb::Melee, "SwingMelee"),
        (false, false) => (Verb::Fire, "FiringFirearm"),
    };
    let rate = names.rate;
    let burst = (trigger == Trigger::Burst).then(|| {
        let interval = fields.need("burst_interval").period(rate).unwrap_or(Period::TICK);
        let rounds = fields.need("burst").integer::<u32>().unwrap_or(2);
        (interval, (rounds - 1) as f32 * interval.seconds(rate))
    });
    if burst.is_none() {
        fields.needs(&["burst", "burst_interval"], "`trigger = \"burst\"`");
    }
    let channel = burst.map_or(0.0, |(_, seconds)| seconds);
    let (windup, computed_windup) = abilities::time(fields.get("windup"), names);
    let (recovery, hold) = (fields.get("recovery").number(), abilities::hold(fields, names));
    if thrown {
        fields.needs(&["hold"], "a weapon that is fired from the hand");
    }
    // What fits within the refire time as written must still fit once it is rounded to ticks.
    let fits = |seconds: f32| seconds <= refire.seconds(rate) + 1e-4;
    if !fits(windup) && !fields.value().game_has_errors() {
        let why = "it counts from the start of the `windup`, which is longer";
        fields.get("refire").warn_unused(why);
    }
    let longest_windup = if fits(windup) { refire.shortest() } else { u32::MAX };
    AbilityDef {
        name: fields.title(),
        gate: verb.id(),
        costs: abilities::computed_costs(fields.get("cost"), names),
        timing: Timing { windup: computed_windup, ..Timing::default() },
        hold,
        button: hold.map(|_| gavel_protocol::Buttons::FIRE),
        windup: rate.ticks(windup).min(longest_windup),
        channel: rate.ticks(channel),
        interval: burst.map(|(interval, _)| Pulses::through(interval, channel, rate)),
        recovery: rate.ticks(recovery.unwrap_or(LONGEST_DEFAULT_RECOVERY)),
        recovers_by_refire: recovery.is_none_or(|recovery| fits(windup + channel + recovery)),
        states: conventional(state, names),
        tags: names.granted_tags(fields.get("tags")),
        blocked_by: fields.get("blocked_by").set(&names.tags),
        steps: steps::load(fields.get("step"), steps::Runner::WEAPON, names),
        weapon: Some((id, WeaponUse::Attack)),
        ..AbilityDef::default()
    }
}

fn reload(id: WeaponId, fields: &Fields, names: &Names) -> Option<AbilityDef> {
    let length = fields.get("reload");
    let (seconds, windup) = abilities::time(length, names);
    length.is_present().then(|| AbilityDef {
        timing: Timing { windup, ..Timing::default() },
        name: fields.title(),
        gate: Verb::Reload.id(),
        windup: names.rate.ticks(seconds),
        states: conventional("Reloading", names),
        weapon: Some((id, WeaponUse::Reload)),
        ..AbilityDef::default()
    })
}

/// The state of that name, if the game declares it.
pub(crate) fn conventional(state: &str, names: &Names) -> IdSet<StateId> {
    names.give_states(names.states.id(state).into_iter().collect())
}

fn recoil(fields: &Fields, names: &Names) -> Recoil {
    let kick = |it: crate::data::Value| {
        let it = it.fields();
        Vec2::new(it.number("right"), it.number("up"))
    };
    let sums = fields.get("recoil").list().map(kick).scan(Vec2::ZERO, |sum, it| {
        *sum += it;
        Some(*sum)
    });
    let bloom = fields.get("bloom").number();
    if !fields.has("bloom") {
        fields.needs(&["max_bloom"], "a `bloom`");
    }
    let max_bloom = bloom.and_then(|it| fields.need("max_bloom").at_least(it).number());
    Recoil {
        pattern: sums.collect(),
        bloom: bloom.unwrap_or(0.0),
        max_bloom: max_bloom.unwrap_or(0.0),
        settle: fields.ticks("settle", names.rate),
    }
}
