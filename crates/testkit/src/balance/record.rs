//! What is kept of one match. It holds names and no ids, so that two games can be compared.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gavel_protocol::Cause;
use gavel_sim::{EndCause, Game, MatchOutcome, Rules, TeamResult};
use glam::Vec3;
use serde::Serialize;

/// Some matches of one game.
pub struct Matches {
    pub game: Arc<Game>,
    pub counted: Counted,
    pub records: Vec<MatchRecord>,
}

/// Whose play the figures are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Counted {
    People,
    Bots,
    All,
}

impl Counted {
    pub(super) fn includes(self, is_bot: bool) -> bool {
        self == Self::All || is_bot == (self == Self::Bots)
    }
}

/// Why a match gave no record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Skipped {
    Abandoned,
    /// Its beginning, its end or some ticks between are missing.
    Incomplete,
    Reloaded,
    NobodyCounted,
    Duplicate,
}

/// How a match ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct MatchReport {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<String>,
    /// The name of a team or a player.
    pub winner: Option<String>,
    pub outcome: MatchOutcome,
    /// A journal has it only for a match that a person played in.
    pub ended_by: Option<EndCause>,
    /// Of play.
    pub seconds: f32,
    pub teams: Vec<TeamResult>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchRecord {
    pub report: MatchReport,
    pub(super) people: u32,
    pub(super) bots: u32,
    pub(super) sides: Vec<Side>,
    pub(super) classes: BTreeMap<String, ClassTally>,
    pub(super) causes: BTreeMap<Definition, CauseTally>,
    /// By the killer's class and the victim's.
    pub(super) kills: BTreeMap<(String, String), u32>,
    pub(super) used: BTreeSet<Definition>,
    pub(super) weapons_taken: BTreeSet<String>,
    /// By the action, and the kind and name of its first blocker.
    pub(super) refusals: BTreeMap<(String, &'static str, String), u32>,
    pub(super) deaths: Vec<Vec3>,
}

/// A team, or in a game with no teams a player.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Side {
    pub team: Option<String>,
    pub won: bool,
    pub points: i32,
    /// The share of its players' time that counted players spent as each class.
    pub classes: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ClassTally {
    pub seconds: f64,
    pub kills: u32,
    pub deaths: u32,
    pub damage: f64,
    pub healing: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct CauseTally {
    pub uses: u32,
    pub hits: u32,
    pub damage: f64,
    pub absorbed: f64,
    pub healing: f64,
    pub kills: u32,
    /// The kills that ended a fight whose beginning is known, and the length of those fights.
    pub timed_kills: u32,
    pub kill_seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Definition {
    pub kind: Kind,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Match,
    Side,
    Class,
    Matchup,
    Weapon,
    Ability,
    Effect,
    Pickup,
    /// An attack by a character that no player owns.
    Enemy,
    /// Falls, hazards, the mode and so on.
    Other,
}

impl Definition {
    pub(super) fn new(kind: Kind, name: &str) -> Self {
        Self { kind, name: name.to_owned() }
    }

    pub(super) fn of_cause(cause: Cause, rules: &Rules) -> Self {
        let kind = match cause {
            Cause::Weapon(_) => Kind::Weapon,
            Cause::Ability(_) => Kind::Ability,
            Cause::Effect(_) => Kind::Effect,
            Cause::Pickup(_) => Kind::Pickup,
            _ => Kind::Other,
        };
        Self::new(kind, rules.cause_name(cause))
    }
}

impl MatchRecord {
    /// For a match that was stopped early, which goes to the leader. A party that plays alone
    /// always leads, but has not reached its goal.
    pub(crate) fn cut_short(&mut self) {
        if let [party] = &mut self.report.teams[..] {
            (party.won, self.report.winner) = (false, None);
            self.report.outcome = MatchOutcome::Lost;
            self.sides.iter_mut().for_each(|it| it.won = false);
        }
    }

    /// Summed over the counted players.
    pub(super) fn minutes_played(&self) -> f64 {
        self.classes.values().map(|it| it.seconds).sum::<f64>() / 60.0
    }
}
