//! The report's numbers and headings, in words.

use gavel_testkit::balance::{Balance, Counted, Definition, Estimate, Format, Measure};

use crate::output::word;

pub(super) fn title(balance: &Balance) -> String {
    match balance.mode.as_str() {
        "" => balance.game.clone(),
        mode => format!("{}, {mode}", balance.game),
    }
}

pub(super) fn summary(&Balance { matches, people, bots, counted, .. }: &Balance) -> String {
    let each = |seats: u32| (10.0 * f64::from(seats) / matches as f64).round() / 10.0;
    if matches == 0 {
        return "No match was played to its end. Does the mode need more bots, or more time?"
            .into();
    }
    let matches = count(matches, "match", "matches");
    let whose = match counted {
        _ if people == 0 => return format!("{matches} of {} bots.", each(bots)),
        _ if bots == 0 => "",
        Counted::People => " Only the people's play is counted.",
        Counted::Bots => " Only the bots' play is counted.",
        Counted::All => " People and bots are counted together.",
    };
    format!(
        "{matches}, with {} people and {} bots in each on average.{whose}",
        each(people),
        each(bots)
    )
}

pub(super) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

pub(super) fn about_win_rates(format: Format) -> &'static str {
    match format {
        Format::Teams => {
            "How often the team with more of this class beat a team with less. 50% is even, and a \
             draw is half a win. Brackets hold the 95% confidence interval."
        }
        Format::FreeForAll => {
            "How often this class finished ahead of a player of another. 50% is even. Brackets \
             hold the 95% confidence interval."
        }
        Format::Coop => {
            "How often a party with this class won. Compare it with the party's own rate, and not \
             with 50%. Brackets hold the 95% confidence interval."
        }
    }
}

/// With about three digits that matter.
pub(super) fn amount(value: f64) -> String {
    let decimals =
        [100.0, 10.0, 0.1].iter().filter(|&&it| value.abs() < it && value != 0.0).count();
    format!("{value:.decimals$}")
}

pub(super) fn value(estimate: Option<Estimate>) -> String {
    estimate.map_or("-".to_owned(), |it| amount(it.value))
}

pub(super) fn with_interval(it: Estimate, is_share: bool) -> String {
    let number = |it: f64| if is_share { format!("{:.0}", it * 100.0) } else { amount(it) };
    let unit = if is_share { "%" } else { "" };
    let interval = it.high.map(|high| format!(" ({}-{})", number(it.low), number(high)));
    format!("{}{unit}{}", number(it.value), interval.unwrap_or_default())
}

pub(super) fn definition(Definition { kind, name }: &Definition) -> String {
    format!("{} {name}", word(kind))
}

pub(super) fn measure(measure: Measure) -> String {
    word(measure).replace('_', " ")
}
