//! A server's `/metrics` at one moment, or their change between two.

use std::{collections::BTreeMap, net::SocketAddr};

use crate::loopback;

const TICK_BUCKET: &str = "gavel_tick_seconds_bucket{le=\"";

pub(super) struct Metrics(BTreeMap<String, f64>);

impl Metrics {
    pub fn fetch(http: SocketAddr) -> Result<Self, ureq::Error> {
        Ok(Self::read(&String::from_utf8_lossy(&loopback::get(http, "metrics")?)))
    }

    fn read(text: &str) -> Self {
        let series = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
            let (name, value) = line.rsplit_once(' ')?;
            Some((name.to_owned(), value.parse().ok()?))
        });
        Self(series.collect())
    }

    /// `name` is without its `gavel_`.
    pub fn get(&self, name: &str) -> f64 {
        self.0.get(&format!("gavel_{name}")).copied().unwrap_or(f64::NAN)
    }

    pub fn since(mut self, earlier: &Self) -> Self {
        self.0.iter_mut().for_each(|(name, value)| *value -= earlier.0.get(name).unwrap_or(&0.0));
        self
    }

    /// The seconds within which this share of ticks ran, taking each bucket to be evenly filled.
    pub fn tick_quantile(&self, share: f64) -> f64 {
        let buckets = self.0.iter().filter_map(|(name, &count)| {
            Some((name.strip_prefix(TICK_BUCKET)?.strip_suffix("\"}")?.parse().ok()?, count))
        });
        let mut buckets: Vec<(f64, f64)> = buckets.collect();
        buckets.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (rank, mut below) = (share * self.get("tick_seconds_count"), (0.0, 0.0));
        for (bound, count) in buckets.into_iter().filter(|(bound, _)| bound.is_finite()) {
            if count >= rank {
                return below.0 + (bound - below.0) * (rank - below.1) / (count - below.1);
            }
            below = (bound, count);
        }
        below.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks([one, two, ten, all]: [u32; 4]) -> Metrics {
        Metrics::read(&format!(
            "# TYPE gavel_tick_seconds histogram\n{TICK_BUCKET}1\"}} {one}\n{TICK_BUCKET}2\"}} {two}\n\
             {TICK_BUCKET}10\"}} {ten}\n{TICK_BUCKET}+Inf\"}} {all}\ngavel_tick_seconds_count {all}"
        ))
    }

    #[test]
    fn a_quantile_is_of_the_window_alone() {
        let window = ticks([540, 560, 598, 600]).since(&ticks([500; 4]));
        assert_eq!(
            [0.2, 0.5, 0.79, 0.99].map(|it| window.tick_quantile(it)),
            [0.5, 1.5, 6.0, 10.0]
        );
    }
}
