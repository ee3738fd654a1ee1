//! Expected events.

use gavel_protocol::BlockerKind;

use super::{Miss, cast::Scope, load::MAX_SECONDS, refusals, want::Want};
use crate::{
    data::Fields,
    world::{Datum, Description},
};

/// Each kind of event, and the fields that it has besides `who`.
const KINDS: &[(&str, &[&str])] = &[
    ("spawned", &["respawn"]),
    ("jumped", &[]),
    ("landed", &[]),
    ("ability_started", &["ability"]),
    ("ability_committed", &["ability"]),
    ("ability_ended", &["ability", "reason"]),
    ("traced", &["cause"]),
    ("damaged", &["by", "cause", "amount", "absorbed", "headshot"]),
    ("restored", &["by", "cause", "pool", "amount"]),
    ("died", &["by", "cause", "assist"]),
    ("broken", &["by", "class"]),
    ("revived", &["by"]),
    ("collected", &["pickup"]),
    ("weapon_taken", &["weapon", "result"]),
    ("weapon_dropped", &["weapon"]),
    ("dialogue", &["prop", "node"]),
    ("dialogue_ended", &["prop", "ending"]),
    ("guessed", &["prop", "right"]),
    ("puzzle_ended", &["prop", "ending"]),
    ("trial_ended", &["trial", "ending"]),
    ("shot", &["number"]),
    ("cutscene_ended", &["cutscene", "ending"]),
    ("cue", &["cue"]),
    ("message", &["action", "body"]),
    ("used", &["prop"]),
    ("reached", &["prop", "state"]),
    ("flag_changed", &["flag", "value"]),
    ("items_changed", &["item", "held"]),
    ("equipped", &["item", "worn"]),
    ("grabbed", &["loose"]),
    ("let_go", &["loose", "thrown"]),
    ("journal_written", &["entry"]),
    ("region_found", &["region"]),
    ("refused", &["action", "kind", "name"]),
];
const END_REASONS: [&str; 10] = [
    "completed",
    "cancelled",
    "interrupted",
    "commit_failed",
    "target_lost",
    "died",
    "unequipped",
    "disconnected",
    "phase_changed",
    "timed_out",
];
/// The cause of what the scenario itself sets.
const DIRECTIVE: &str = "directive";

pub(super) struct EventCheck {
    kind: &'static str,
    fields: Vec<(&'static str, Want)>,
    count: Want,
    /// Events before this tick do not count.
    since: u32,
    about: Vec<usize>,
}

impl EventCheck {
    pub fn read(step: Fields, scope: Scope) -> Option<Self> {
        let kinds: Vec<_> = KINDS.iter().map(|kind| (kind.0, *kind)).collect();
        let Some((kind, keys)) = step.get("event").choice(&kinds) else {
            step.abandon();
            return None;
        };
        let keys = ["who"].iter().chain(keys);
        let fields: Vec<(&str, Want)> =
            keys.filter_map(|&key| Some((key, field(&step, key, scope)?))).collect();
        let roles = ["who", "by"].into_iter().filter_map(|key| {
            let (_, want) = fields.iter().find(|(own, _)| *own == key)?;
            scope.names().position(|name| want.is_met_by(&Datum::name(name)))
        });
        let since = step.get("since").number(0.0..=MAX_SECONDS).unwrap_or(0.0);
        Some(Self {
            kind,
            about: roles.collect(),
            fields,
            count: Want::number(step.get("count")).unwrap_or(Want::SOME),
            since: scope.rules.tick_rate.ticks(since),
        })
    }

    /// `log` has each event with the tick in which it happened.
    pub fn judge(&self, log: &[(u32, Description)]) -> Result<(), Miss> {
        let recent = log.iter().filter(|(tick, _)| *tick >= self.since);
        let count = recent.filter(|(_, event)| self.matches(event)).count();
        if self.count.is_met_by(&Datum::Number(count as f32)) {
            return Ok(());
        }
        let fields: String = self.fields.iter().map(|(key, it)| format!(" {key}={it}")).collect();
        Err(Miss {
            expected: format!("{} of: {}{fields}", self.count, self.kind),
            actual: format!("{count} of them"),
            about: self.about.clone(),
        })
    }

    fn matches(&self, event: &Description) -> bool {
        let is_set_up = matches!(self.kind, "damaged" | "restored")
            && *event.field("cause") == Datum::name(DIRECTIVE)
            && self.fields.iter().all(|(key, _)| *key != "cause");
        event.kind == self.kind
            && !is_set_up
            && self.fields.iter().all(|(key, want)| want.is_met_by(event.field(key)))
    }
}

/// Names are checked here, or a misspelt one would pass every `count = 0`.
fn field(step: &Fields, key: &'static str, scope: Scope) -> Option<Want> {
    let (rules, value) = (scope.rules, step.get(key));
    match key {
        "who" | "by" | "assist" => Want::name(value, "character", scope.names()),
        "amount" | "absorbed" | "value" | "held" => Want::number(value),
        "headshot" | "respawn" => Want::flag(value),
        "number" => Want::number(value),
        "right" => Want::flag(value),
        "node" | "ending" | "trial" | "cutscene" => super::story::name(value, &scope.secrets.story),
        "ability" => Want::name(value, key, rules.abilities.names()),
        "action" => Want::name(value, key, rules.actions.names()),
        "class" => Want::name(value, key, rules.classes.names()),
        "cue" => Want::name(value, key, rules.cues.names()),
        "flag" => Want::name(value, key, rules.flags.names()),
        "item" => Want::name(value, key, rules.items.names()),
        "worn" | "thrown" => Want::flag(value),
        "loose" => Want::name(value, "loose object", rules.loose.names()),
        "entry" => Want::name(value, "journal entry", scope.secrets.journal.names()),
        "region" => Want::name(value, key, scope.secrets.regions.names()),
        "pickup" => Want::name(value, key, rules.pickups.names()),
        "prop" => Want::name(value, key, rules.props.names()),
        "state" => {
            let named = step.get("prop").text().and_then(|name| rules.props.id(name));
            let props = rules.props.iter().filter(|(id, _)| named.is_none_or(|named| named == *id));
            let states: Vec<&str> = props.flat_map(|(_, def)| def.states.names()).collect();
            Want::name(value, key, states.into_iter())
        }
        "pool" => Want::name(value, key, rules.attributes.names()),
        "weapon" => Want::name(value, key, rules.weapons.names()),
        "kind" => refusals::read_kind(value).map(|kind| Want::Exactly(Datum::name(kind.key()))),
        "name" => {
            let given = step.get("kind").text();
            let kind = BlockerKind::ALL.iter().copied().find(|kind| Some(kind.key()) == given);
            refusals::read_name(value, kind, rules).map(|name| Want::Exactly(Datum::name(&name)))
        }
        "reason" => Want::name(value, key, END_REASONS.into_iter()),
        "result" => Want::name(value, key, ["refilled", "accepted", "stored"].into_iter()),
        "cause" => {
            let used = rules.weapons.names().chain(rules.abilities.names());
            let met = rules.effects.names().chain(rules.pickups.names()).chain(rules.areas.names());
            let met = met
                .chain(rules.actions.names())
                .chain(rules.props.names())
                .chain(rules.items.names());
            let met = met.chain(rules.loose.names()).chain(["finding", "story", "drowning"]);
            Want::name(value, key, used.chain(met).chain(["fall", "forfeit", "mode", DIRECTIVE]))
        }
        _ => value.text().map(|text| Want::Exactly(Datum::name(text))),
    }
}
