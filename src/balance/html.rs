//! A report as one page, which has no script and fetches nothing. `maud` escapes every name.

use gavel_testkit::balance::{Balance, Format, MatchupReport, WinRate};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    BalanceReport,
    table::{Cell, Table},
    tables, words,
};

const STYLE: &str = include_str!("style.css");
const MAX_BARS: f32 = 24.0;

/// `lengths` are those of the matches, and `heat_map` is SVG.
pub(super) fn page(report: &BalanceReport, lengths: &[f32], heat_map: &str) -> String {
    let (balance, title) = (&report.balance, words::title(&report.balance));
    // In co-op, half is nothing to aim for.
    let has_even = balance.format != Format::Coop;
    let plain = |it: Table| section(&it, rows(&it, has_even));
    let length = tables::length(balance);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy"
                    content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Balance of " (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { "Balance of " (title) }
                p { (words::summary(balance)) }
                @if let Some(caveat) = balance.caveat { p.caveat { (caveat) } }
                @if let Some(against) = &report.against { (plain(tables::changes(balance, against))) }
                (plain(tables::classes(balance)))
                @if has_even {
                    p.note { "The green band is 40% to 60%. A rate is coloured if its interval leaves out 50%." }
                }
                (plain(tables::sides(balance)))
                @if !balance.matchups.is_empty() { (matchups(balance)) }
                @for table in tables::causes(balance) { (plain(table)) }
                section { h2 { "Where players died" } (PreEscaped(heat_map)) }
                (section(&length, html! { (histogram(lengths)) (rows(&length, has_even)) }))
                div.pair { (plain(tables::never_used(balance))) (plain(tables::refusals(balance))) }
            }
        }
    };
    page.into_string()
}

fn section(table: &Table, body: Markup) -> Markup {
    html! {
        @if table.is_shown() {
            section {
                h2 { (table.title) }
                @if table.rows.is_empty() { p { (table.if_empty) } } @else { (body) }
                @if !table.note.is_empty() { p.note { (table.note) } }
            }
        }
    }
}

fn rows(table: &Table, has_even: bool) -> Markup {
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => html! { td.words { (text) } },
        Cell::Number(text) => html! { td { (text) } },
        Cell::Bar(text, share) => html! {
            td { (text) span.bar { i style={ "width:" (percent(*share)) } {} } }
        },
        Cell::Rate(rate) => html! {
            td {
                (cell)
                span.interval.even[has_even].(if has_even { verdict(rate) } else { "" }) {
                    @if rate.matches > 0 {
                        i style={ "left:" (percent(rate.low)) ";right:" (percent(1.0 - rate.high)) } {}
                        b style={ "left:" (percent(rate.win_rate)) } {}
                    }
                }
            }
        },
    };
    let is_rate = |it: &Cell| matches!(it, Cell::Rate(_));
    html! {
        table {
            tr {
                @for (index, name) in table.columns.iter().enumerate() {
                    th.words[table.is_text(index)] {
                        (name)
                        @match &table.rows.first().map(|it| &it[index]) {
                            Some(it) if is_rate(it) => span.axis { span { "0" } span { "50" } span { "100%" } },
                            Some(Cell::Bar(..)) => span.bar {},
                            _ => {}
                        }
                    }
                }
            }
            @for row in &table.rows { tr { @for it in row { (cell(it)) } } }
        }
    }
}

/// Only a rate whose whole interval is on one side of even is coloured.
fn verdict(rate: &WinRate) -> &'static str {
    match rate {
        it if it.low > 0.5 => "strong",
        it if it.high < 0.5 => "weak",
        _ => "",
    }
}

fn matchups(balance: &Balance) -> Markup {
    let grid = |caption: &str, rate: fn(&MatchupReport) -> WinRate| {
        let of = |class: &str, against: &str| {
            let find = |a, b| balance.matchups.iter().find(|it| it.class == a && it.against == b);
            let flipped = find(against, class).map(rate).map(|it| WinRate {
                win_rate: 1.0 - it.win_rate,
                low: 1.0 - it.high,
                high: 1.0 - it.low,
                ..it
            });
            find(class, against).map(rate).or(flipped).filter(|it| it.matches > 0)
        };
        html! {
            table.grid {
                caption { (caption) }
                tr { th {} @for it in &balance.classes { th { span { (it.name) } } } }
                @for class in &balance.classes {
                    tr {
                        th.words { (class.name) }
                        @for against in &balance.classes {
                            @match of(&class.name, &against.name) {
                                Some(it) => td class=(verdict(&it)) title=(Cell::Rate(it)) {
                                    (format!("{:.0}", 100.0 * it.win_rate))
                                },
                                None => td.blank {},
                            }
                        }
                    }
                }
            }
        }
    };
    html! {
        section {
            h2 { "Matchups" }
            div.pair {
                (grid("Win rate, %", |it| it.wins))
                (grid("Kill share, %", |it| it.kill_share.into()))
            }
            p.note {
                "Each is for the row's class against the column's. A cell is coloured if its 95% \
                 confidence interval leaves out 50%. Point at one to see the interval."
            }
        }
    }
}

fn histogram(lengths: &[f32]) -> Markup {
    let longest = lengths.iter().copied().fold(1.0, f32::max);
    let steps = (0..6).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    let step = steps.into_iter().find(|&it| longest / (it as f32) < MAX_BARS).unwrap_or(u32::MAX);
    let bar_of = |seconds: f32| (seconds / step as f32) as usize;
    let mut counts = vec![0_u32; bar_of(longest) + 1];
    lengths.iter().for_each(|&it| counts[bar_of(it)] += 1);
    let most = counts.iter().copied().fold(1, u32::max);
    html! {
        div.histogram {
            @for (index, &count) in (0..).zip(&counts) {
                div {
                    @if count > 0 { (count) }
                    i style={ "height:" (110 * count / most) "px" } {}
                    span { (index * step) }
                }
            }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
