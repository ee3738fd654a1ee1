//! What differs between two games by more than noise.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{
    estimate::{ALPHA, Estimate, LEAST_MATCHES, Ratio, p_value},
    measure::Measure,
    record::{Definition, MatchRecord, Matches},
    unused::definitions,
};

/// Whether each match of one game has a twin in the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pairing {
    BySeed,
    None,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub pairing: Pairing,
    /// How many figures were compared.
    pub tested: usize,
    /// Those that too few matches bear on.
    pub untested: usize,
    /// The surest first.
    pub changes: Vec<Change>,
    /// The definitions that only the later game has, and only the earlier.
    pub added: Vec<Definition>,
    pub removed: Vec<Definition>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub of: Definition,
    pub measure: Measure,
    pub before: Estimate,
    pub after: Estimate,
    /// Adjusted for the number of figures.
    pub p: f64,
}

impl Comparison {
    /// A figure is compared only if this many matches of each game bear on it.
    pub const LEAST_MATCHES: usize = LEAST_MATCHES;

    pub fn new(before: &Matches, after: &Matches, pairing: Pairing) -> Self {
        let [old, new] = [before, after].map(|it| definitions(it.game.rules()));
        let records = match pairing {
            Pairing::BySeed => paired(&before.records, &after.records),
            Pairing::None => [before, after].map(|it| it.records.iter().collect()),
        };
        let in_one: BTreeSet<&Definition> = old.symmetric_difference(&new).collect();
        let (mut tests, mut untested) = (Vec::new(), 0);
        for subject in &before.subjects() | &after.subjects() {
            let of = subject.definition();
            for &measure in subject.measures().iter().filter(|_| !in_one.contains(&of)) {
                let [a, b] = records.each_ref().map(|all| -> Vec<Ratio> {
                    all.iter().map(|it| subject.sample(measure, it)).collect()
                });
                // A weapon's healing, say. Testing it would only raise the bar for the others.
                if a.iter().chain(&b).all(|it| it.part == 0.0) {
                    continue;
                }
                let is_share = measure.is_share();
                let p = p_value(&a, &b, is_share, pairing == Pairing::BySeed);
                match (p, Estimate::of(&a, is_share), Estimate::of(&b, is_share)) {
                    (Some(p), Some(before), Some(after)) => {
                        tests.push(Change { of: of.clone(), measure, before, after, p });
                    }
                    _ => untested += 1,
                }
            }
        }
        Self {
            pairing,
            tested: tests.len(),
            untested,
            changes: beyond_noise(tests),
            added: new.difference(&old).cloned().collect(),
            removed: old.difference(&new).cloned().collect(),
        }
    }
}

/// The matches whose seeds both have.
fn paired<'a>(a: &'a [MatchRecord], b: &'a [MatchRecord]) -> [Vec<&'a MatchRecord>; 2] {
    let twins: BTreeMap<_, _> = b.iter().filter_map(|it| Some((it.report.seed?, it))).collect();
    let (a, b) = a.iter().filter_map(|it| Some((it, *twins.get(&it.report.seed?)?))).unzip();
    [a, b]
}

/// Holm's correction, which holds however the figures depend on one another.
fn beyond_noise(mut tests: Vec<Change>) -> Vec<Change> {
    tests.sort_by(|a, b| a.p.total_cmp(&b.p));
    let (count, mut floor) = (tests.len(), 0.0);
    for (rank, test) in tests.iter_mut().enumerate() {
        floor = (test.p * (count - rank) as f64).max(floor);
        test.p = floor;
    }
    tests.retain(|it| it.p <= ALPHA);
    tests
}

#[cfg(test)]
mod tests {
    use super::{super::Kind, *};

    #[test]
    fn the_bar_rises_with_the_number_of_figures() {
        let kept = |all: &[f64]| {
            let it = Estimate { value: 0.0, low: 0.0, high: None, matches: 0 };
            let (of, measure) = (Definition::new(Kind::Match, ""), Measure::Seconds);
            let test = |&p| Change { of: of.clone(), measure, before: it, after: it, p };
            beyond_noise(all.iter().map(test).collect()).iter().map(|it| it.p).collect::<Vec<_>>()
        };
        assert_eq!(kept(&[0.04]), [0.04]);
        assert_eq!(kept(&[0.04, 0.005, 0.03, 0.01]), [0.02, 0.03]);
    }
}
