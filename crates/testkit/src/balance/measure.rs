//! Every figure that has an interval, defined once for the report and for comparisons.

use std::collections::BTreeSet;

use gavel_sim::MatchOutcome;
use serde::Serialize;

use super::{
    estimate::{Estimate, Ratio},
    record::{Definition, Kind, MatchRecord, Matches},
};

/// A minute is one that a counted player played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Seconds,
    DrawRate,
    WinRate,
    /// Of the kills between two classes, those by the first.
    KillShare,
    UsesPerMinute,
    DamagePerHit,
    DamagePerUse,
    DamagePerMinute,
    HealingPerMinute,
    KillsPerMinute,
    DeathsPerMinute,
    TimeToKill,
}

/// What a figure is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject<'a> {
    Match,
    Side(&'a str),
    Class(&'a str),
    Matchup(&'a str, &'a str),
    Cause(&'a Definition),
}

impl Measure {
    pub fn is_share(self) -> bool {
        matches!(self, Self::DrawRate | Self::WinRate | Self::KillShare)
    }
}

impl Subject<'_> {
    pub fn definition(self) -> Definition {
        match self {
            Self::Match => Definition::new(Kind::Match, "match"),
            Self::Side(name) => Definition::new(Kind::Side, name),
            Self::Class(name) => Definition::new(Kind::Class, name),
            Self::Matchup(a, b) => Definition::new(Kind::Matchup, &format!("{a} against {b}")),
            Self::Cause(cause) => cause.clone(),
        }
    }

    pub fn measures(self) -> &'static [Measure] {
        use Measure::*;
        match self {
            Self::Match => &[Seconds, DrawRate],
            Self::Side(_) => &[WinRate],
            Self::Class(_) => {
                &[WinRate, DamagePerMinute, HealingPerMinute, KillsPerMinute, DeathsPerMinute]
            }
            Self::Matchup(..) => &[WinRate, KillShare],
            Self::Cause(_) => &[
                UsesPerMinute,
                DamagePerHit,
                DamagePerUse,
                DamagePerMinute,
                HealingPerMinute,
                KillsPerMinute,
                TimeToKill,
            ],
        }
    }

    /// Nothing, for a measure that is not one of [`Self::measures`].
    pub fn sample(self, measure: Measure, record: &MatchRecord) -> Ratio {
        use Measure::*;
        match (self, measure) {
            (Self::Match, Seconds) => Ratio::new(record.report.seconds, 1),
            (Self::Match, DrawRate) => Ratio::new(record.report.outcome == MatchOutcome::Draw, 1),
            (Self::Side(team), WinRate) => record.team_wins(team),
            (Self::Class(class), WinRate) => record.class_wins(class),
            (Self::Matchup(a, b), WinRate) => record.matchup_wins(a, b),
            (Self::Matchup(a, b), KillShare) => {
                Ratio::new(record.kills_of(a, b), record.kills_of(a, b) + record.kills_of(b, a))
            }
            (Self::Class(class), _) => {
                let it = record.classes.get(class).copied().unwrap_or_default();
                let minutes = it.seconds / 60.0;
                match measure {
                    DamagePerMinute => Ratio::new(it.damage, minutes),
                    HealingPerMinute => Ratio::new(it.healing, minutes),
                    KillsPerMinute => Ratio::new(it.kills, minutes),
                    DeathsPerMinute => Ratio::new(it.deaths, minutes),
                    _ => Ratio::default(),
                }
            }
            (Self::Cause(cause), _) => {
                let it = record.causes.get(cause).copied().unwrap_or_default();
                match measure {
                    UsesPerMinute => Ratio::new(it.uses, record.minutes_played()),
                    DamagePerHit => Ratio::new(it.damage, it.hits),
                    DamagePerUse => Ratio::new(it.damage, it.uses),
                    DamagePerMinute => Ratio::new(it.damage, record.minutes_played()),
                    HealingPerMinute => Ratio::new(it.healing, record.minutes_played()),
                    KillsPerMinute => Ratio::new(it.kills, record.minutes_played()),
                    TimeToKill => Ratio::new(it.kill_seconds, it.timed_kills),
                    _ => Ratio::default(),
                }
            }
            _ => Ratio::default(),
        }
    }
}

impl MatchRecord {
    pub(super) fn kills_of(&self, killer: &str, victim: &str) -> u32 {
        self.kills.get(&(killer.to_owned(), victim.to_owned())).copied().unwrap_or(0)
    }
}

impl Matches {
    pub(super) fn estimate(&self, subject: Subject, measure: Measure) -> Option<Estimate> {
        let samples: Vec<Ratio> =
            self.records.iter().map(|it| subject.sample(measure, it)).collect();
        Estimate::of(&samples, measure.is_share())
    }

    /// All that these matches have figures for, by kind and name.
    pub(super) fn subjects(&self) -> BTreeSet<Subject<'_>> {
        let mut all = BTreeSet::from([Subject::Match]);
        for record in &self.records {
            all.extend(record.sides.iter().filter_map(|it| it.team.as_deref()).map(Subject::Side));
            all.extend(record.causes.keys().map(Subject::Cause));
            let classes = || record.classes.keys();
            for class in classes() {
                all.insert(Subject::Class(class));
                all.extend(
                    classes().filter(|&it| class < it).map(|it| Subject::Matchup(class, it)),
                );
            }
        }
        all
    }
}
