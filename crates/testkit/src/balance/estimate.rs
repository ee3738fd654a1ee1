//! Confidence intervals and tests. Every figure is a ratio of two sums over matches, and its error
//! comes from how whole matches vary (a cluster-robust error), as the players and shots of one
//! match are not independent.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance that an interval misses, and that a comparison lists any change that is only noise.
pub(super) const ALPHA: f64 = 0.05;
/// A figure is compared only if this many matches of each game bear on it.
pub(super) const LEAST_MATCHES: usize = 8;
/// Two figures that differ by less than this share differ only by rounding.
const ROUNDING: f64 = 1e-5;

/// What one match adds to a figure, such as damage and hits, or wins and contests.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ratio {
    pub part: f64,
    pub whole: f64,
}

impl Ratio {
    pub fn new(part: impl Into<f64>, whole: impl Into<f64>) -> Self {
        Self { part: part.into(), whole: whole.into() }
    }
}

impl std::iter::Sum for Ratio {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, it| Self::new(sum.part + it.part, sum.whole + it.whole))
    }
}

/// A figure with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    /// One match gives an amount no upper bound.
    pub high: Option<f64>,
    /// Those that bear on it.
    pub matches: usize,
}

/// An estimate of a win rate, under the keys that a class, a side and a matchup have in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct WinRate {
    pub win_rate: f64,
    pub low: f64,
    pub high: f64,
    pub matches: usize,
}

impl From<Option<Estimate>> for WinRate {
    /// A class that is always on both sides alike wins as often as it loses, which says nothing.
    fn from(estimate: Option<Estimate>) -> Self {
        let unknown = Self { win_rate: 0.5, low: 0.0, high: 1.0, matches: 0 };
        estimate.map_or(unknown, |Estimate { value, low, high, matches }| Self {
            win_rate: value,
            low,
            high: high.unwrap_or(1.0),
            matches,
        })
    }
}

impl Estimate {
    /// None if no match bears on it. A share lies between 0 and 1, and gets Wilson's interval.
    pub(super) fn of(samples: &[Ratio], is_share: bool) -> Option<Self> {
        let (total, matches) = (samples.iter().copied().sum::<Ratio>(), bearing(samples));
        let value = (matches > 0).then(|| total.part / total.whole)?;
        let Ok(distribution) = StudentsT::new(0.0, 1.0, matches as f64 - 1.0) else {
            return Some(Self { value, low: 0.0, high: is_share.then_some(1.0), matches });
        };
        let t = distribution.inverse_cdf(1.0 - ALPHA / 2.0);
        let variance = squares(residuals(samples, value)) * matches as f64 / (matches as f64 - 1.0);
        let (middle, reach) = if is_share {
            // So many independent trials would be as precise. If all the matches agree, each is one.
            let trials = match variance > ROUNDING.powi(2) {
                true => value * (1.0 - value) / variance,
                false => total.whole.powi(2) / squares(samples.iter().map(|it| it.whole)),
            };
            let pull = t * t / trials;
            let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt();
            ((value + pull / 2.0) / (1.0 + pull), reach / (1.0 + pull))
        } else {
            (value, t * variance.sqrt())
        };
        let high = (middle + reach).min(if is_share { 1.0 } else { f64::MAX });
        Some(Self { value, low: (middle - reach).max(0.0), high: Some(high), matches })
    }
}

/// The two-sided p-value of a score test that two figures are the same. With `is_paired`, samples
/// at one index share a seed. None if too few matches bear on it.
pub(super) fn p_value(a: &[Ratio], b: &[Ratio], is_share: bool, is_paired: bool) -> Option<f64> {
    let matches = Some(bearing(a).min(bearing(b))).filter(|&it| it >= LEAST_MATCHES)? as f64;
    let pooled: Ratio = a.iter().chain(b).copied().sum();
    let common = pooled.part / pooled.whole;
    let (a, b) = (residuals(a, common), residuals(b, common).map(|it| -it));
    // They sum to the difference between the two figures.
    let terms: Vec<f64> =
        if is_paired { a.zip(b).map(|(a, b)| a + b).collect() } else { a.chain(b).collect() };
    let difference = terms.iter().sum::<f64>().abs();
    if difference <= ROUNDING * common.abs() {
        return Some(1.0);
    }
    let z = difference / squares(terms.iter().copied()).sqrt();
    if is_share {
        // For wins this is McNemar's test. A t-test would be certain of any short winning streak.
        return Some(2.0 * Normal::standard().sf(z));
    }
    let count = terms.len() as f64;
    let t = z * ((count - 1.0) / (count - z * z).max(f64::EPSILON)).sqrt();
    Some(2.0 * StudentsT::new(0.0, 1.0, matches - 1.0).ok()?.sf(t))
}

fn bearing(samples: &[Ratio]) -> usize {
    samples.iter().filter(|it| it.whole > 0.0).count()
}

/// How far each match pulls the figure away from `value`.
fn residuals(samples: &[Ratio], value: f64) -> impl Iterator<Item = f64> {
    let whole: f64 = samples.iter().map(|it| it.whole).sum();
    samples.iter().map(move |it| (it.part - value * it.whole) / whole)
}

fn squares(all: impl Iterator<Item = f64>) -> f64 {
    all.map(|it| it * it).sum()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::{Random, assert_near};

    fn wins(won: usize, played: usize, players: u32) -> Vec<Ratio> {
        (0..played).map(|index| Ratio::new(u32::from(index < won) * players, players)).collect()
    }

    fn interval(samples: &[Ratio], is_share: bool) -> [f32; 2] {
        let it = Estimate::of(samples, is_share).unwrap();
        [it.low as f32, it.high.unwrap() as f32]
    }

    #[test]
    fn intervals_agree_with_the_textbook() {
        // A mean of 3 with an error of 0.7071, and t = 2.776 at 4 degrees of freedom.
        let [low, high] = interval(&[1, 2, 3, 4, 5].map(|it| Ratio::new(it, 1)), false);
        assert_near(low, 1.0368, 1e-3);
        assert_near(high, 4.9632, 1e-3);
        for (won, played, wilson) in [(120, 200, [0.5308, 0.6654]), (200, 200, [0.9812, 1.0])] {
            let found = interval(&wins(won, played, 1), true);
            found.into_iter().zip(wilson).for_each(|(it, known)| assert_near(it, known, 1e-3));
        }
        let [low, high] = interval(&wins(50_000, 100_000, 1), true);
        assert_near(high - low, 0.006198, 1e-5);
        assert_eq!(interval(&wins(1, 1, 1), true), [0.0, 1.0]);
        assert_eq!(Estimate::of(&[Ratio::default()], true), None);
    }

    #[test]
    fn more_players_in_a_match_do_not_narrow_an_interval() {
        for won in [12, 20] {
            assert_eq!(interval(&wins(won, 20, 1), true), interval(&wins(won, 20, 8), true));
        }
    }

    #[test]
    fn about_one_interval_and_one_test_in_twenty_is_wrong() {
        let mut random = Random::seed_from_u64(1);
        let mut draw = || -> Vec<Ratio> {
            let sample = |_| {
                let weight = random.random_range(0..4);
                Ratio::new(weight * i32::from(random.random_bool(0.3)), weight)
            };
            (0..80).map(sample).collect()
        };
        let mut wrong = [0; 4];
        for _ in 0..1000 {
            let (a, b) = (draw(), draw());
            let [low, high] = interval(&a, true);
            let differs = |is_share, is_paired| p_value(&a, &b, is_share, is_paired) < Some(ALPHA);
            let misses = !(low..high).contains(&0.3);
            let all = [misses, differs(true, true), differs(true, false), differs(false, true)];
            wrong.iter_mut().zip(all).for_each(|(count, is_so)| *count += u32::from(is_so));
        }
        assert!(wrong.iter().all(|it| (25..=75).contains(it)), "{wrong:?}");
    }

    #[test]
    fn pairing_finds_a_small_change_among_matches_that_vary_widely() {
        let lengths = |more: i32| {
            Vec::from_iter((0..20).map(|it| Ratio::new(20 * it + more * (1 + it % 3), 1)))
        };
        let (a, b) = (lengths(0), lengths(2));
        assert!(p_value(&a, &b, false, true).unwrap() < 1e-6);
        assert!(p_value(&a, &b, false, false).unwrap() > 0.5);
        assert_eq!(p_value(&a[..LEAST_MATCHES - 1], &b[..LEAST_MATCHES - 1], false, true), None);
    }
}
