//! Reads scenario files.

use std::collections::BTreeMap;

use gavel_protocol::TickRate;

use super::{
    Deed, Scenario, Step, Suite,
    cast::{MAX_CAST, Role, Scope},
    events::EventCheck,
    expect,
    floor::Floors,
    orders::{self, Order},
};
use crate::{
    Diagnostic, Game, Modes, Severity, Source,
    data::{Document, Fields, Report, Value},
    schema::FileKind,
};

const MAX_FILE_BYTES: usize = 256 << 10;
const MAX_SCENARIOS: usize = 2000;
pub(crate) const MAX_SECONDS: f32 = 900.0;

pub(super) fn suite(source: &Source, modes: &Modes) -> Suite {
    let (games, diagnostics) = Game::load_each_mode(source, TickRate::DEFAULT, modes);
    let is_sound = diagnostics.iter().all(|it| it.severity != Severity::Error);
    let floors = games.into_iter().filter(|_| is_sound).map(|it| Floors::new(source, modes, it));
    let (floors, report): (Vec<_>, _) = (floors.collect(), Report::default());
    let mut suite = Suite { scenarios: Vec::new(), diagnostics };
    for (path, text) in source.files().filter(|(path, _)| path.starts_with(Source::SCENARIOS)) {
        if text.len() > MAX_FILE_BYTES {
            let why = format!("a scenario file may have at most {} KiB", MAX_FILE_BYTES >> 10);
            report.add(&Diagnostic::about(Severity::Error, &source.label(path), 1, "", why));
            continue;
        }
        let document = Document::parse(source.label(path), text, &report);
        // Without a game, only their syntax can be judged.
        if floors.is_empty() {
            continue;
        }
        let file = document.open(FileKind::Scenario);
        let listed = file.get("scenario").filled();
        let mut lines = BTreeMap::new();
        for value in listed.list() {
            if suite.scenarios.len() == MAX_SCENARIOS {
                value.error(format_args!("a game may have at most {MAX_SCENARIOS} scenarios"));
                break;
            }
            let fields = value.fields();
            let Some(floors) = Floors::of_mode(&floors, fields.get("mode")) else {
                fields.abandon();
                continue;
            };
            let scenario = scenario(&fields, path, document.path(), floors);
            if let Some(line) = lines.insert(scenario.name.clone(), scenario.line) {
                value.error(format_args!("the scenario at line {line} has the same name"));
            }
            suite.scenarios.push(scenario);
        }
    }
    if report.has_errors() {
        suite.scenarios.clear();
    }
    suite.diagnostics.extend(report.take());
    suite
}

fn scenario(fields: &Fields, path: &str, file: &str, floors: &Floors) -> Scenario {
    let game = floors.choose(fields);
    let listed = fields.get("cast");
    if let Some(extra) = listed.entries().nth(MAX_CAST) {
        extra.error(format_args!("a cast may have at most {MAX_CAST} characters"));
    }
    let entries: Vec<Fields> = listed.entries().take(MAX_CAST).map(Value::fields).collect();
    let cast: Vec<Role> = entries.iter().map(|entry| Role::read(entry, &game)).collect();
    if listed.is_present() && !cast.iter().any(|role| role.is_player) {
        listed.error("the cast needs a player, as a match ends without one");
    }
    let scope = Scope { rules: &game.rules, secrets: &game.secrets, cast: &cast };

    let mut steps = Vec::new();
    let mut at_start = |line, order| steps.push(Step { line, tick: 0, deed: Deed::Order(order) });
    for (who, entry) in entries.iter().enumerate() {
        orders::starting(entry, who, scope).into_iter().for_each(|it| at_start(cast[who].line, it));
    }
    for thing in fields.get("place").list() {
        orders::placing(thing, scope.rules).into_iter().for_each(|it| at_start(thing.line(), it));
    }

    let (mut seconds, mut expects) = (0.0, false);
    for step in fields.get("steps").list().map(Value::fields) {
        seconds = time(&step, seconds);
        expects |= ["expect", "event", "refused"].iter().any(|key| step.has(key));
        let tick = game.rules.tick_rate.ticks(seconds);
        steps.extend(deeds(step, scope).into_iter().map(|(line, deed)| Step { line, tick, deed }));
    }
    if !expects {
        fields.error("this scenario expects nothing: give a step `expect`, `event` or `refused`");
    }
    let name = fields.get("name").text();
    if name.is_some_and(|name| name.trim().is_empty()) {
        fields.get("name").error("a scenario needs a name, to be known by in the results");
    }
    Scenario {
        name: name.unwrap_or_default().to_owned(),
        path: path.strip_prefix(Source::SCENARIOS).unwrap_or(path).to_owned(),
        file: file.to_owned(),
        line: fields.value().line(),
        seed: fields.integer("seed"),
        game,
        cast,
        steps,
    }
}

/// A step's time, given that of the one before.
fn time(step: &Fields, before: f32) -> f32 {
    let (time, wait) = (step.get("time"), step.get("wait"));
    match (time.number(), wait.number()) {
        (Some(_), Some(_)) => wait.error("give `time` or `wait`, not both"),
        // Sums of waits are not exact.
        (Some(seconds), _) if seconds < before - 1e-3 => {
            time.error(format_args!("steps go in order, and the one before is at {before} s"));
        }
        (Some(seconds), _) => return seconds,
        (_, Some(seconds)) if before + seconds > MAX_SECONDS => {
            wait.error(format_args!("a scenario may last at most {MAX_SECONDS} s"));
        }
        (_, Some(seconds)) => return before + seconds,
        (None, None) => {}
    }
    before
}

/// What one step says to do, each with its line.
fn deeds(step: Fields, scope: Scope) -> Vec<(usize, Deed)> {
    let line = step.value().line();
    let mut deeds = vec![(line, Deed::Wait)];
    if step.has("event") {
        for other in ["expect", "refused"].into_iter().filter(|key| step.has(key)) {
            step.get(other).error(format_args!("{other:?} needs a step of its own"));
        }
        deeds.extend(EventCheck::read(step, scope).map(|check| (line, Deed::Event(check))));
        return deeds;
    }
    let orders: Vec<Order> = orders::read(&step, scope);
    deeds.extend(orders.into_iter().map(|order| (line, Deed::Order(order))));
    deeds.extend(expect::read(&step, scope).into_iter().map(|it| (it.line, Deed::Check(it))));
    deeds
}
