//! What a match says about who wins. A match is taken as a contest between each two of its sides,
//! so that 50% is even however many sides there are.

use gavel_sim::MatchOutcome;

use super::{
    estimate::Ratio,
    record::{MatchRecord, Side},
};

/// Sides whose shares of a class differ by less than this had it alike, but for a late spawn.
const LEAST_LEAD: f64 = 0.01;

impl MatchRecord {
    pub(super) fn team_wins(&self, team: &str) -> Ratio {
        self.wins(|side, _| f64::from(side.team.as_deref() == Some(team)))
    }

    /// A contest counts for the side that had more of the class, by how much more it had.
    pub(super) fn class_wins(&self, class: &str) -> Ratio {
        self.wins(|side, rival| lead(class, Some(side), rival))
    }

    /// The same, where the other side had more of `against`.
    pub(super) fn matchup_wins(&self, class: &str, against: &str) -> Ratio {
        self.wins(|side, rival| {
            lead(class, Some(side), rival).min(lead(against, rival, Some(side)))
        })
    }

    /// A side that plays alone, as in co-op, has no rival.
    fn wins(&self, weight: impl Fn(&Side, Option<&Side>) -> f64) -> Ratio {
        let is_draw = self.report.outcome == MatchOutcome::Draw;
        let contest = |side: &Side, rival: Option<&Side>| {
            let score = match rival {
                _ if side.won => 1.0,
                None if is_draw => 0.5,
                None => 0.0,
                Some(rival) if rival.won => 0.0,
                Some(_) if self.sides.len() == 2 => 0.5,
                Some(rival) if side.points != rival.points => f64::from(side.points > rival.points),
                Some(_) if is_draw => 0.5,
                // Two losers with the same points would only pull every rate towards even.
                Some(_) => return Ratio::default(),
            };
            let weight = weight(side, rival);
            Ratio::new(score * weight, weight)
        };
        if let ([side], [_]) = (&self.sides[..], &self.report.teams[..]) {
            return contest(side, None);
        }
        let sides = || self.sides.iter().enumerate();
        let pairs = sides().flat_map(|a| sides().filter(move |b| a.0 != b.0).map(move |b| (a, b)));
        pairs.map(|(a, b)| contest(a.1, Some(b.1))).sum()
    }
}

fn lead(class: &str, side: Option<&Side>, rival: Option<&Side>) -> f64 {
    let share =
        |side: Option<&Side>| side.and_then(|it| it.classes.get(class)).map_or(0.0, |it| *it);
    Some(share(side) - share(rival)).filter(|&it| it >= LEAST_LEAD).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use gavel_sim::TeamResult;

    use super::*;

    /// Each side is its players' classes, a letter for each, and its points.
    fn played(outcome: MatchOutcome, sides: &[(&str, i32)]) -> MatchRecord {
        let mut record = MatchRecord::default();
        record.report.outcome = outcome;
        for (index, &(classes, points)) in sides.iter().enumerate() {
            let won = index == 0 && outcome == MatchOutcome::Won;
            let mut side = Side { won, points, ..Side::default() };
            for class in classes.chars() {
                *side.classes.entry(class.into()).or_default() += 1.0 / classes.len() as f64;
            }
            record.sides.push(side);
            record.report.teams.push(TeamResult::default());
        }
        record
    }

    #[test]
    fn a_class_counts_for_the_team_that_had_more_of_it() {
        let record = played(MatchOutcome::Won, &[("aabc", 1), ("bccd", 0)]);
        let found = ["a", "b", "c", "d"].map(|class| record.class_wins(class));
        let expected = [(0.5, 0.5), (0.0, 0.0), (0.0, 0.25), (0.0, 0.25)];
        assert_eq!(found, expected.map(|(part, whole)| Ratio::new(part, whole)));
        assert_eq!(record.matchup_wins("a", "c"), Ratio::new(0.25, 0.25));
        assert_eq!(record.matchup_wins("c", "a"), Ratio::new(0, 0.25));
        assert_eq!(record.matchup_wins("c", "d"), Ratio::default());

        let draw = played(MatchOutcome::Draw, &[("a", 3), ("b", 0)]);
        assert_eq!(draw.class_wins("a"), Ratio::new(0.5, 1));
    }

    #[test]
    fn in_a_free_for_all_it_is_the_share_of_rivals_beaten() {
        let record = played(MatchOutcome::Won, &[("a", 9), ("b", 5), ("c", 2), ("d", 2)]);
        let found = ["a", "b", "c"].map(|class| record.class_wins(class));
        assert_eq!(found, [Ratio::new(3, 3), Ratio::new(2, 3), Ratio::new(0, 2)]);
    }

    #[test]
    fn in_co_op_it_is_how_often_the_party_wins() {
        assert_eq!(played(MatchOutcome::Won, &[("ab", 0)]).class_wins("a"), Ratio::new(0.5, 0.5));
        assert_eq!(played(MatchOutcome::Lost, &[("ab", 0)]).class_wins("a"), Ratio::new(0, 0.5));
    }
}
