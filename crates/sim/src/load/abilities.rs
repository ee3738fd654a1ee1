//! Loads abilities.

use gavel_protocol::{AbilityId, AttributeId, Buttons, EffectId, IdSet};

use super::{Names, attributes::of_kind, steps};
use crate::{
    data::{Fields, Value},
    defs::{
        AbilityDef, Aimed, Amount, Cooldown, EffectDef, Hold, Lifetime, Period, Pulses, Table,
        Timing, Trigger, Verb,
    },
};

pub(super) const BUTTONS: &[(&str, Buttons)] = &[
    ("jump", Buttons::JUMP),
    ("aim", Buttons::AIM),
    ("fire", Buttons::FIRE),
    ("block", Buttons::BLOCK),
    ("sprint", Buttons::SPRINT),
    ("crouch", Buttons::CROUCH),
];

pub(super) fn load(
    names: &Names,
    effects: &mut Table<EffectId, EffectDef>,
) -> Table<AbilityId, AbilityDef> {
    let mut groups = Groups::default();
    let all = names.abilities.read(|id, fields| {
        names.needs.ability.set(Some(id));
        let aimed = fields.get("aim").present_fields().map(|aim| Aimed {
            who: steps::affects(aim.get("at")),
            range: aim.number("range"),
            needs_sight: aim.flag("sight"),
        });
        let (channel, timeout) = (fields.get("channel"), fields.get("timeout"));
        if channel.is_present() && timeout.is_present() {
            timeout.error(
                "give `channel` for a fixed length, or `timeout` to go on until cancelled; \
                 not both",
            );
        }
        let length = channel.number().or(timeout.number()).unwrap_or(0.0);
        let channel = names.rate.ticks(length);
        let interval = fields.get("interval");
        if interval.is_present() && channel == 0 {
            interval.error("`interval` needs a `channel` or a `timeout` to repeat in");
        }
        if channel > 0 && interval.number().is_some_and(|it| it > length) {
            interval.warn_unused("it is longer than the channel, so the steps run only once");
        }
        let trigger = fields.get("trigger").word();
        for lasting in ["windup", "channel", "timeout"].map(|key| fields.get(key)) {
            if trigger == Some(Trigger::Died) && lasting.is_present() {
                let why = "the death ends this ability";
                lasting.error(format_args!("{why}, so it can have no `{}`", lasting.key()));
            }
        }
        if !interval.is_present() {
            fields.needs(&["pulse_cost"], "an `interval` to be paid at");
        }
        if trigger.is_some() {
            for key in ["hold", "button", "bot_when"].into_iter().filter(|key| fields.has(key)) {
                fields.get(key).error(format_args!(
                    "no player starts a triggered ability, so it can have no `{key}`"
                ));
            }
        }
        if aimed.is_some() {
            fields.needs(&["button"], "an ability with no `aim`, as a button names no target");
        }
        let (windup, computed_windup) = time(fields.get("windup"), names);
        let (cooldown, computed_cooldown) = groups.cooldown(fields, names).unzip();
        let verb = if trigger.is_some() { Verb::TriggerAbility } else { Verb::UseAbility };
        AbilityDef {
            name: fields.title(),
            requires: names.public().requirements(fields.get("requires"), &fields.path()),
            gate: fields.get("gate").id(&names.actions).unwrap_or(verb.id()),
            costs: computed_costs(fields.get("cost"), names),
            pulse_costs: computed_costs(fields.get("pulse_cost"), names),
            cooldown,
            windup: names.rate.ticks(windup),
            timing: Timing {
                windup: computed_windup,
                cooldown: computed_cooldown.flatten(),
                refire: None,
            },
            hold: hold(fields, names),
            button: fields.get("button").choice(BUTTONS),
            recast: fields
                .get("recast")
                .present_fields()
                .and_then(|it| recast(id, (fields, &it), effects, names)),
            bot_when: names.on_hit().shared().condition(fields.get("bot_when")),
            channel,
            sustained: timeout.is_present(),
            interval: interval.period(names.rate).map(|it| Pulses::through(it, length, names.rate)),
            recovery: fields.ticks("recovery", names.rate),
            states: names.granted_states(fields.get("states")),
            tags: names.granted_tags(fields.get("tags")),
            blocked_by: fields.get("blocked_by").set(&names.tags),
            cancels: fields.get("cancels").set(&names.tags),
            aimed,
            trigger,
            steps: steps::load(fields.get("step"), steps::Runner::Ability(aimed, trigger), names),
            ..AbilityDef::default()
        }
    });
    names.needs.ability.set(None);
    all
}

/// A time in seconds: what it typically is, and its expression if it has one. It is 0 if it is absent.
pub(crate) fn time(value: Value, names: &Names) -> (f32, Option<Amount>) {
    let amount = names.in_use().amount(value).unwrap_or_default();
    (amount.typical(), amount.fixed().is_none().then_some(amount))
}

pub(crate) fn hold(fields: &Fields, names: &Names) -> Option<Hold> {
    let full = fields.get("hold").ticks(names.rate);
    if full.is_none() && !fields.has("hold") {
        fields.needs(&["hold_limit"], "a `hold`");
    }
    let limit = fields.get("hold_limit").ticks(names.rate);
    Some(Hold { full: full?, limit })
}

/// A recast is an effect that replaces the ability until it is used.
fn recast(
    first: AbilityId,
    (ability, fields): (&Fields, &Fields),
    effects: &mut Table<EffectId, EffectDef>,
    names: &Names,
) -> Option<EffectId> {
    let (second, within) =
        (fields.get("ability").id(&names.abilities), fields.ticks("within", names.rate));
    if effects.len() >= IdSet::<EffectId>::CAPACITY {
        fields.error("a recast counts as an effect, and the game has as many of those as it may");
        return None;
    }
    let def = EffectDef {
        name: ability.title(),
        lifetime: Lifetime::Timed(within),
        max_stacks: 1,
        replaces: vec![(first, second?)],
        ends_on_use: true,
        ..EffectDef::default()
    };
    Some(effects.push(&format!("{}:recast", ability.key()), def))
}

/// `{ mana = 30 }`.
pub(crate) fn costs(table: Value, names: &Names) -> Vec<(AttributeId, f32)> {
    by_pool(table, Value::number, names)
}

pub(crate) fn computed_costs(table: Value, names: &Names) -> Vec<(AttributeId, Amount)> {
    by_pool(table, |it| names.in_use().amount(it), names)
}

fn by_pool<'a, T>(
    table: Value<'a>,
    read: impl Fn(Value<'a>) -> Option<T>,
    names: &Names,
) -> Vec<(AttributeId, T)> {
    let cost = |entry: Value<'a>| {
        let amount = read(entry);
        Some((of_kind(entry, entry.key_id(&names.attributes)?, true, &names.attributes)?, amount?))
    };
    table.entries().filter_map(cost).collect()
}

/// Cooldown groups by number. An ability that names none is alone in its own.
#[derive(Default)]
struct Groups(Vec<Option<String>>);

impl Groups {
    fn cooldown(&mut self, fields: &Fields, names: &Names) -> Option<(Cooldown, Option<Amount>)> {
        let is_needed = fields.has("cooldown_group") || fields.has("charges");
        let length = if is_needed { fields.need("cooldown") } else { fields.get("cooldown") };
        let (name, charges) = (fields.string("cooldown_group"), fields.integer("charges"));
        let (seconds, computed) = time(length, names);
        let is_none = seconds == 0.0 && computed.is_none();
        if is_none && length.is_present() && !length.game_has_errors() {
            fields.warn_unused(&["cooldown_group", "charges"], "the `cooldown` is 0");
        }
        let period = (!is_none).then(|| Period::new(seconds, names.rate).max(Period::TICK))?;
        let known = self.0.iter().position(|known| known.is_some() && *known == name);
        let group = known.unwrap_or(self.0.len());
        self.0.extend(known.is_none().then_some(name));
        Some((Cooldown { group: group as u16, ticks: period.ticks(), period, charges }, computed))
    }
}
