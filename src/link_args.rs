//! The flags that put a bad network between bots and their server.

use std::time::Duration;

use gavel_client_sim::link::Impairment;

const MAX_LATENCY_MS: f64 = 2000.0;
const MAX_JITTER_MS: f64 = 1000.0;

// A negative number is taken as the value, so that its refusal says what is wrong with it.
#[derive(clap::Args)]
pub(crate) struct LinkArgs {
    /// Milliseconds added to the round trip, half each way
    #[arg(long, value_name = "MS", default_value = "0", allow_negative_numbers = true)]
    #[arg(value_parser = up_to(MAX_LATENCY_MS, "milliseconds"))]
    latency: f64,
    /// Each packet waits a further 0 to MS milliseconds, so packets reorder
    #[arg(long, value_name = "MS", default_value = "0", allow_negative_numbers = true)]
    #[arg(value_parser = up_to(MAX_JITTER_MS, "milliseconds"))]
    jitter: f64,
    /// The percentage of packets lost, each way
    #[arg(long, value_name = "PERCENT", default_value = "0", allow_negative_numbers = true)]
    #[arg(value_parser = up_to(100.0, "a percentage"))]
    loss: f64,
}

impl LinkArgs {
    pub fn each_way(&self) -> Impairment {
        Impairment {
            delay: Duration::from_secs_f64(self.latency / 1000.0) / 2,
            jitter: Duration::from_secs_f64(self.jitter / 1000.0),
            loss: self.loss / 100.0,
            ..Impairment::default()
        }
    }
}

pub(crate) fn up_to(most: f64, what: &'static str) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (0.0..=most).contains(number));
        number.ok_or_else(|| format!("expected {what} from 0 to {most}, as a plain number"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn latency_is_shared_between_the_two_ways_and_the_rest_is_not() {
        let it = LinkArgs { latency: 150.0, jitter: 20.0, loss: 5.0 }.each_way();
        assert_eq!((it.delay.as_micros(), it.jitter.as_micros(), it.loss), (75_000, 20_000, 0.05));
        let none = LinkArgs { latency: 0.0, jitter: 0.0, loss: 0.0 };
        assert_eq!(none.each_way(), Impairment::default());
    }
}
