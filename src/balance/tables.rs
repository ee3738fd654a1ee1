//! The parts of a report, each as a table.

use gavel_testkit::balance::{Balance, CauseReport, Change, Comparison, Definition, Pairing};

use super::{
    Against,
    table::{Cell, Table},
    words::{self, amount, count, value, with_interval},
};
use crate::output::word;

/// The page has a grid of them all.
const MAX_MATCHUPS: usize = 12;
const MAX_REFUSALS: usize = 8;

pub(super) fn classes(balance: &Balance) -> Table {
    let rows = balance.classes.iter().map(|it| {
        let rates = [
            it.kills_per_minute,
            it.deaths_per_minute,
            it.damage_per_minute,
            it.healing_per_minute,
        ];
        let first = [Cell::text(&it.name), Cell::Rate(it.wins), Cell::number(it.wins.matches)];
        first.into_iter().chain(rates.map(|it| Cell::Number(value(it)))).collect()
    });
    let mut note = words::about_win_rates(balance.format).to_owned();
    if balance.classes.iter().any(|it| it.wins.matches == 0) {
        note += " A class that every side always had alike has no win rate.";
    }
    Table {
        title: "Classes".into(),
        note,
        columns: vec![
            "class",
            "win rate",
            "matches",
            "kills/min",
            "deaths/min",
            "damage/min",
            "healing/min",
        ],
        rows: rows.collect(),
        ..Table::default()
    }
}

pub(super) fn sides(balance: &Balance) -> Table {
    let rows = balance.sides.iter();
    let rows = rows.map(|it| vec![Cell::text(&it.name), Cell::Rate(it.wins), Cell::number(it.won)]);
    let note = match balance.sides.len() {
        3.. => "A side's win rate is how often it finished ahead of another, so 50% is even.",
        _ => "",
    };
    Table {
        title: "Sides".into(),
        note: note.into(),
        columns: vec!["side", "win rate", "matches won"],
        rows: rows.collect(),
        ..Table::default()
    }
}

pub(super) fn matchups(balance: &Balance) -> Table {
    let mut all: Vec<_> = balance.matchups.iter().collect();
    // The surest departure from even first, as a rare matchup is lopsided by chance.
    let lead = |low: f64, high: f64| (low - 0.5).max(0.5 - high);
    all.sort_by(|a, b| lead(b.wins.low, b.wins.high).total_cmp(&lead(a.wins.low, a.wins.high)));
    let rows = all.iter().take(MAX_MATCHUPS).map(|it| {
        vec![
            Cell::text(&it.class),
            Cell::text(&it.against),
            Cell::Rate(it.wins),
            Cell::number(format_args!("{}:{}", it.kills, it.deaths)),
            Cell::Rate(it.kill_share.into()),
        ]
    });
    Table {
        title: match all.len() {
            ..=MAX_MATCHUPS => "Matchups".into(),
            number => format!("Matchups: the {MAX_MATCHUPS} most uneven of {number}"),
        },
        columns: vec!["class", "against", "win rate", "kills:deaths", "kill share"],
        rows: rows.collect(),
        ..Table::default()
    }
}

pub(super) fn causes(balance: &Balance) -> [Table; 3] {
    let lists = [&balance.weapons, &balance.abilities, &balance.other_causes];
    let most = lists.iter().copied().flatten().map(|it| it.damage).fold(1.0, f64::max);
    let table = |title: &str, noun, list: &[CauseReport], name: fn(&Definition) -> String| {
        let rows = list.iter().map(|it| {
            let time_to_kill = it.time_to_kill.map(|it| with_interval(it, false));
            vec![
                Cell::Text(name(&it.cause)),
                Cell::Bar(format!("{:.0}", it.damage), it.damage / most),
                Cell::number(it.kills),
                Cell::number(it.uses),
                Cell::Number(value(it.damage_per_use)),
                Cell::Number(value(it.damage_per_hit)),
                Cell::Number(time_to_kill.unwrap_or("-".into())),
                Cell::number(format_args!("{:.0}", it.healing)),
            ]
        });
        Table {
            title: title.into(),
            columns: vec![
                noun,
                "damage",
                "kills",
                "uses",
                "damage/use",
                "damage/hit",
                "time to kill, s",
                "healing",
            ],
            rows: rows.collect(),
            ..Table::default()
        }
    };
    [
        table("Weapons", "weapon", lists[0], |it| it.name.clone()),
        table("Abilities", "ability", lists[1], |it| it.name.clone()),
        table("Other causes", "cause", lists[2], words::definition),
    ]
}

pub(super) fn never_used(balance: &Balance) -> Table {
    let (available, absent): (Vec<_>, Vec<_>) =
        balance.never_used.iter().partition(|it| it.available);
    let rows = available.iter().map(|it| &it.definition);
    let rows = rows.map(|it| vec![Cell::Text(word(it.kind)), Cell::text(&it.name)]);
    let note = "Also unused, but not in the level or in a class that was played";
    Table {
        title: "Never used".into(),
        note: listed(note, absent.iter().map(|it| &it.definition)),
        if_empty: if balance.matches > 0 { "All that was available was used." } else { "" }.into(),
        columns: vec!["kind", "name"],
        rows: rows.collect(),
    }
}

pub(super) fn refusals(balance: &Balance) -> Table {
    let rows = balance.refusals.iter().take(MAX_REFUSALS).map(|it| {
        let blocker = format!("{}: {}", it.kind, it.name);
        vec![Cell::text(&it.action), Cell::Text(blocker), Cell::number(it.count)]
    });
    Table {
        title: "Commonest refusals".into(),
        columns: vec!["action", "blocker", "times"],
        rows: rows.collect(),
        ..Table::default()
    }
}

pub(super) fn length(balance: &Balance) -> Table {
    let rows = balance.length.iter().map(|it| {
        let seconds = [it.shortest, it.median, it.longest].map(|it| amount(it.into()));
        let counts = [it.ended_by_time, it.draws].map(|it| it.to_string());
        let all = [with_interval(it.mean, false)].into_iter().chain(seconds).chain(counts);
        all.map(Cell::Number).collect()
    });
    Table {
        title: "Length of matches, in seconds".into(),
        columns: vec!["mean", "shortest", "median", "longest", "ended by time", "draws"],
        rows: rows.collect(),
        ..Table::default()
    }
}

pub(super) fn changes(after: &Balance, Against { name, comparison, balance }: &Against) -> Table {
    let Comparison { pairing, tested, untested, changes, added, removed } = comparison;
    // The figures of one thing stay together, where the surest of them is.
    let mut changes: Vec<&Change> = changes.iter().collect();
    changes.sort_by_key(|it| comparison.changes.iter().position(|first| first.of == it.of));
    let rows = changes.into_iter().map(|Change { of, measure, before, after, .. }| {
        let (is_share, step) = (measure.is_share(), after.value - before.value);
        let change = match before.value {
            _ if is_share => format!("{:+.0} points", 100.0 * step),
            0.0 => "new".to_owned(),
            former => format!("{:+.0}%", 100.0 * step / former),
        };
        let [before, after] = [before, after].map(|it| Cell::Number(with_interval(*it, is_share)));
        let (of, measure) = (words::definition(of), words::measure(*measure));
        vec![Cell::Text(of), Cell::Text(measure), before, after, Cell::Number(change)]
    });
    let seeds = if *pairing == Pairing::BySeed { " on the same seeds" } else { "" };
    let mut notes = vec![format!(
        "{} compared with {} of {name}{seeds}. If nothing had changed, at most about one report in \
         twenty would list anything.",
        count(*tested, "figure was", "figures were"),
        count(balance.matches, "match", "matches"),
    )];
    let least = Comparison::LEAST_MATCHES;
    notes.extend(
        (*untested > 0).then(|| format!("{untested} more came up in under {least} matches.")),
    );
    notes.extend((balance.mode != after.mode).then(|| format!("Its mode was {}.", balance.mode)));
    notes.extend([listed("Added", added.iter()), listed("Removed", removed.iter())]);
    notes.retain(|it| !it.is_empty());
    Table {
        title: format!("What changed since {name}"),
        note: notes.join(" "),
        if_empty: match tested {
            0 => "There are too few matches to tell.".into(),
            _ => "Nothing changed beyond noise.".into(),
        },
        columns: vec!["what", "figure", "before", "after", "change"],
        rows: rows.collect(),
    }
}

/// Empty for none.
fn listed<'a>(lead: &str, all: impl Iterator<Item = &'a Definition>) -> String {
    let all: Vec<String> = all.map(words::definition).collect();
    if all.is_empty() { String::new() } else { format!("{lead}: {}.", all.join(", ")) }
}
