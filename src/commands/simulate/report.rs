//! A simulated match's report, as text.

use std::fmt;

use gavel_testkit::simulate::{Report, Way};

use crate::output::word;

/// More would bury the balance report, and JSON lists them all.
const MAX_MATCHES_LISTED: usize = 20;

pub(super) struct Text<'a>(pub &'a Report);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.0;
        let moment = |at: Option<f32>| at.map_or("never".to_owned(), |at| format!("{at:.1} s"));
        let rows = [
            ("first kill", moment(report.first_kill_s)),
            ("first pickup", moment(report.first_pickup_s)),
            ("kills", report.kills.to_string()),
            ("deaths", report.deaths.to_string()),
            ("pickups", report.pickups.to_string()),
            ("left the level", report.left_the_level.to_string()),
            ("stuck", format!("{:.2}%", report.stuck_percent)),
            ("still, for any reason", format!("{:.2}%", report.still_percent)),
            (
                "pickup places collected",
                format!("{} of {}", report.places_collected, report.places),
            ),
        ];
        write!(f, "{} bots for {:.0} s, seed {}", report.bots, report.seconds, report.seed)?;
        rows.iter().try_for_each(|(name, value)| write!(f, "\n{name:<26}{value:>12}"))?;
        list(f, "never collected", &report.missed, |it| (it.at, it.name.clone()))?;
        list(f, "stuck", &report.stuck_at, |it| (it.at, format!("{:.1} s", it.seconds)))?;
        list(f, "left the level", &report.escapes, |it| {
            let how = match it.how {
                Way::InASolid => "in a solid",
                Way::OutOfBounds => "out of bounds",
                Way::Fell => "fell to the bottom",
            };
            (it.at, format!("after {:.1} s, {how}", it.seconds))
        })?;
        let listed = Some(&report.matches[..]).filter(|it| it.len() <= MAX_MATCHES_LISTED);
        let listed = listed.unwrap_or_default();
        if !listed.is_empty() {
            write!(
                f,
                "\n\n{:>6}  {:>8}  {:<16}{:<12}points",
                "seed", "seconds", "winner", "ended by"
            )?;
        }
        for it in listed {
            let seed = it.seed.unwrap_or(report.seed);
            let winner = it.winner.clone().unwrap_or_else(|| format!("({})", word(it.outcome)));
            let points: Vec<_> = it.teams.iter().map(|team| team.points.to_string()).collect();
            let (cause, points) = (word(it.ended_by), points.join(":"));
            write!(f, "\n{seed:>6}  {:>8.0}  {winner:<16}{cause:<12}{points}", it.seconds)?;
        }
        report.script_prints.iter().try_for_each(|it| write!(f, "\n{it}"))?;
        report.script_errors.iter().try_for_each(|it| write!(f, "\n\nerror: {it}"))?;
        report.inspections.iter().try_for_each(|it| write!(f, "\n\n{it}"))
    }
}

/// Writes nothing for no items.
fn list<T>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    items: &[T],
    line: impl Fn(&T) -> ([f32; 3], String),
) -> fmt::Result {
    if !items.is_empty() {
        write!(f, "\n\n{title}:")?;
    }
    let mut lines = items.iter().map(line);
    lines.try_for_each(|([x, y, z], what)| write!(f, "\n  {what} at [{x:.1}, {y:.1}, {z:.1}]"))
}
