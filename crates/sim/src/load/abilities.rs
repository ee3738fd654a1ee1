//! Loads abilities.

use gavel_protocol::{AbilityId, AttributeId};

use super::{Names, attributes::of_kind, steps};
use crate::{
    data::{Fields, Value},
    defs::{AbilityDef, Aimed, Cooldown, Pulses, Table, Trigger, Verb},
};

pub(super) fn load(names: &Names) -> Table<AbilityId, AbilityDef> {
    let mut groups = Groups::default();
    names.abilities.read(|_, fields| {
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
        let verb = if trigger.is_some() { Verb::TriggerAbility } else { Verb::UseAbility };
        AbilityDef {
            name: fields.title(),
            requires: names.public().requirements(fields.get("requires"), &fields.path()),
            gate: fields.get("gate").id(&names.actions).unwrap_or(verb.id()),
            costs: costs(fields.get("cost"), names),
            pulse_costs: costs(fields.get("pulse_cost"), names),
            cooldown: groups.cooldown(fields, names),
            windup: fields.ticks("windup", names.rate),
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
    })
}

/// `{ mana = 30 }`.
pub(crate) fn costs(table: Value, names: &Names) -> Vec<(AttributeId, f32)> {
    let cost = |entry: Value| {
        let amount = entry.number();
        Some((of_kind(entry, entry.key_id(&names.attributes)?, true, &names.attributes)?, amount?))
    };
    table.entries().filter_map(cost).collect()
}

/// Cooldown groups by number. An ability that names none is alone in its own.
#[derive(Default)]
struct Groups(Vec<Option<String>>);

impl Groups {
    fn cooldown(&mut self, fields: &Fields, names: &Names) -> Option<Cooldown> {
        let is_needed = fields.has("cooldown_group") || fields.has("charges");
        let length = if is_needed { fields.need("cooldown") } else { fields.get("cooldown") };
        let (name, charges) = (fields.string("cooldown_group"), fields.integer("charges"));
        if length.number() == Some(0.0) {
            fields.warn_unused(&["cooldown_group", "charges"], "the `cooldown` is 0");
        }
        let period = length.slow_period(names.rate)?;
        let known = self.0.iter().position(|known| known.is_some() && *known == name);
        let group = known.unwrap_or(self.0.len());
        self.0.extend(known.is_none().then_some(name));
        Some(Cooldown { group: group as u16, ticks: period.ticks(), period, charges })
    }
}
