//! The balance report: many matches, summed up.

use std::collections::BTreeMap;

use gavel_sim::{EndCause, MatchOutcome};
use glam::Vec3Swizzles;
use serde::Serialize;

use super::{
    estimate::{Estimate, WinRate},
    measure::{Measure, Subject},
    record::{Counted, Definition, Kind, MatchRecord, Matches},
    unused::{Unused, never_used},
};

const MAX_REFUSALS: usize = 20;
/// The side of a cell of the map of deaths, in metres.
const CELL: f32 = 1.0;
const ABOUT_BOTS: &str = "Bots are not people. They aim, move and choose by simple rules, and do \
    not learn or plan together. A class that wins for bots may lose for people. Use these figures \
    to find what to test with people.";

#[derive(Debug, PartialEq, Serialize)]
pub struct Balance {
    pub game: String,
    pub mode: String,
    pub format: Format,
    pub counted: Counted,
    /// Set if a bot played.
    pub caveat: Option<&'static str>,
    pub matches: usize,
    /// Each is counted once for each match.
    pub people: u32,
    pub bots: u32,
    /// The strongest first.
    pub classes: Vec<ClassReport>,
    pub sides: Vec<SideReport>,
    pub matchups: Vec<MatchupReport>,
    /// In these three, the most damage first.
    pub weapons: Vec<CauseReport>,
    pub abilities: Vec<CauseReport>,
    pub other_causes: Vec<CauseReport>,
    pub never_used: Vec<Unused>,
    pub refusals: Vec<RefusalCount>,
    pub length: Option<Length>,
    pub deaths: DeathMap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    FreeForAll,
    Coop,
    Teams,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct ClassReport {
    pub name: String,
    #[serde(flatten)]
    pub wins: WinRate,
    pub minutes: f64,
    pub kills_per_minute: Option<Estimate>,
    pub deaths_per_minute: Option<Estimate>,
    pub damage_per_minute: Option<Estimate>,
    pub healing_per_minute: Option<Estimate>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct SideReport {
    pub name: String,
    #[serde(flatten)]
    pub wins: WinRate,
    pub won: usize,
}

/// Each two classes are listed once.
#[derive(Debug, PartialEq, Serialize)]
pub struct MatchupReport {
    pub class: String,
    pub against: String,
    #[serde(flatten)]
    pub wins: WinRate,
    pub kills: u32,
    pub deaths: u32,
    pub kill_share: Option<Estimate>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct CauseReport {
    #[serde(flatten)]
    pub cause: Definition,
    pub uses: u64,
    pub hits: u64,
    pub damage: f64,
    pub absorbed: f64,
    pub healing: f64,
    pub kills: u64,
    pub damage_per_hit: Option<Estimate>,
    pub damage_per_use: Option<Estimate>,
    pub time_to_kill: Option<Estimate>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct RefusalCount {
    pub action: String,
    /// These two are those of the first blocker.
    pub kind: &'static str,
    pub name: String,
    pub count: u64,
}

/// In seconds of play.
#[derive(Debug, PartialEq, Serialize)]
pub struct Length {
    pub mean: Estimate,
    pub shortest: f32,
    pub median: f32,
    pub longest: f32,
    pub draws: usize,
    pub ended_by_time: usize,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct DeathMap {
    pub cell_size: f32,
    pub cells: Vec<DeathCell>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct DeathCell {
    /// The x and z of its middle.
    pub at: [f32; 2],
    pub deaths: u32,
}

impl Balance {
    pub fn new(matches: &Matches) -> Self {
        let (rules, records) = (matches.game.rules(), &matches.records);
        let bots = records.iter().map(|it| it.bots).sum();
        let (classes, sides, matchups, weapons, abilities, other_causes) = Default::default();
        let mut balance = Self {
            game: rules.name().to_owned(),
            mode: rules.mode().to_owned(),
            format: match rules.player_teams().count() {
                0 => Format::FreeForAll,
                1 => Format::Coop,
                _ => Format::Teams,
            },
            counted: matches.counted,
            caveat: (bots > 0).then_some(ABOUT_BOTS),
            matches: records.len(),
            people: records.iter().map(|it| it.people).sum(),
            bots,
            classes,
            sides,
            matchups,
            weapons,
            abilities,
            other_causes,
            never_used: if records.is_empty() { Vec::new() } else { never_used(matches) },
            refusals: refusals(records),
            length: length(matches),
            deaths: death_map(records),
        };
        matches.subjects().into_iter().for_each(|subject| balance.add(subject, matches));
        balance.classes.sort_by(|a, b| b.wins.win_rate.total_cmp(&a.wins.win_rate));
        for list in [&mut balance.weapons, &mut balance.abilities, &mut balance.other_causes] {
            list.sort_by(|a, b| b.damage.total_cmp(&a.damage));
        }
        balance
    }

    fn add(&mut self, subject: Subject, matches: &Matches) {
        let (records, estimate) = (|| matches.records.iter(), |it| matches.estimate(subject, it));
        let wins = estimate(Measure::WinRate).into();
        match subject {
            Subject::Match => {}
            Subject::Side(name) => {
                let teams = records().flat_map(|it| &it.report.teams);
                let won = teams.filter(|it| it.won && it.name == name).count();
                self.sides.push(SideReport { name: name.to_owned(), wins, won });
            }
            Subject::Class(name) => self.classes.push(ClassReport {
                name: name.to_owned(),
                wins,
                minutes: records()
                    .filter_map(|it| Some(it.classes.get(name)?.seconds / 60.0))
                    .sum(),
                kills_per_minute: estimate(Measure::KillsPerMinute),
                deaths_per_minute: estimate(Measure::DeathsPerMinute),
                damage_per_minute: estimate(Measure::DamagePerMinute),
                healing_per_minute: estimate(Measure::HealingPerMinute),
            }),
            Subject::Matchup(..) if self.format == Format::Coop => {}
            Subject::Matchup(class, against) => self.matchups.push(MatchupReport {
                class: class.to_owned(),
                against: against.to_owned(),
                wins,
                kills: records().map(|it| it.kills_of(class, against)).sum(),
                deaths: records().map(|it| it.kills_of(against, class)).sum(),
                kill_share: estimate(Measure::KillShare),
            }),
            Subject::Cause(cause) => {
                let tallies = || records().filter_map(|it| it.causes.get(cause));
                let list = match cause.kind {
                    Kind::Weapon => &mut self.weapons,
                    Kind::Ability => &mut self.abilities,
                    _ => &mut self.other_causes,
                };
                list.push(CauseReport {
                    cause: cause.clone(),
                    uses: tallies().map(|it| u64::from(it.uses)).sum(),
                    hits: tallies().map(|it| u64::from(it.hits)).sum(),
                    damage: tallies().map(|it| it.damage).sum(),
                    absorbed: tallies().map(|it| it.absorbed).sum(),
                    healing: tallies().map(|it| it.healing).sum(),
                    kills: tallies().map(|it| u64::from(it.kills)).sum(),
                    damage_per_hit: estimate(Measure::DamagePerHit),
                    damage_per_use: estimate(Measure::DamagePerUse),
                    time_to_kill: estimate(Measure::TimeToKill),
                });
            }
        }
    }
}

fn refusals(records: &[MatchRecord]) -> Vec<RefusalCount> {
    let mut counts = BTreeMap::<_, u64>::new();
    for (key, &count) in records.iter().flat_map(|it| &it.refusals) {
        *counts.entry(key).or_default() += u64::from(count);
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|it| std::cmp::Reverse(it.1));
    let commonest = counts.into_iter().take(MAX_REFUSALS).map(|(key, count)| (key.clone(), count));
    commonest
        .map(|((action, kind, name), count)| RefusalCount { action, kind, name, count })
        .collect()
}

fn length(matches: &Matches) -> Option<Length> {
    let reports = || matches.records.iter().map(|it| &it.report);
    let mut seconds: Vec<f32> = reports().map(|it| it.seconds).collect();
    seconds.sort_by(f32::total_cmp);
    Some(Length {
        mean: matches.estimate(Subject::Match, Measure::Seconds)?,
        shortest: *seconds.first()?,
        median: seconds[(seconds.len() - 1) / 2].midpoint(seconds[seconds.len() / 2]),
        longest: *seconds.last()?,
        draws: reports().filter(|it| it.outcome == MatchOutcome::Draw).count(),
        ended_by_time: reports().filter(|it| it.ended_by == Some(EndCause::Time)).count(),
    })
}

fn death_map(records: &[MatchRecord]) -> DeathMap {
    let mut counts = BTreeMap::<[i32; 2], u32>::new();
    for at in records.iter().flat_map(|it| &it.deaths) {
        *counts.entry((at.xz() / CELL).floor().as_ivec2().into()).or_default() += 1;
    }
    let middle = |cell: [i32; 2]| cell.map(|it| (it as f32 + 0.5) * CELL);
    let cells = counts.into_iter().map(|(cell, deaths)| DeathCell { at: middle(cell), deaths });
    DeathMap { cell_size: CELL, cells: cells.collect() }
}
