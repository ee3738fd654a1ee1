//! Names and refusals, as a player reads them.

use gavel_protocol::{Blocker, BlockerKind, Op, Term};
use gavel_sim::Rules;
use serde::Serialize;

/// A definition with no `name` is called by its key: `war_cry` reads as `War cry`.
pub fn title(name: impl ToString) -> String {
    let name = name.to_string().replace('_', " ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// One thing that stands in the way.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Reason {
    pub sentence: String,
    pub badge: Option<String>,
    /// Such as `Strength 6/8`.
    pub terms: Vec<String>,
}

/// Why something is refused or locked, the most important reason first.
/// Blockers that read alike, as several states of one rule do, make one reason.
pub fn reasons(rules: &Rules, blockers: &[Blocker]) -> Vec<Reason> {
    let mut reasons: Vec<Reason> = Vec::new();
    for blocker in blockers {
        let sentence = blocker.sentence().text;
        let badge = blocker.badge.as_ref().map(|badge| badge.text.clone());
        let terms = blocker.terms.iter().filter_map(|it| term(rules, blocker, it));
        match reasons.iter_mut().find(|it| it.sentence == sentence && it.badge == badge) {
            Some(same) => same.terms.extend(terms),
            None => reasons.push(Reason { sentence, badge, terms: terms.collect() }),
        }
    }
    reasons
}

fn term(rules: &Rules, blocker: &Blocker, term: &Term) -> Option<String> {
    let &Term { have, op, want, .. } = term;
    let label = rules.term_label(&term.name).map_or_else(|| title(&term.name), title);
    match op {
        _ if blocker.kind == BlockerKind::Cooldown => {
            Some(format!("{:.1} s", (have * 10.0).ceil() / 10.0))
        }
        // Rounded down, so that 7.99 never reads as 8/8.
        Op::AtLeast if want >= 10.0 => Some(format!("{label} {}/{want}", have.floor())),
        Op::AtLeast => Some(format!("{label} {}/{want}", (have * 10.0).floor() / 10.0)),
        // A yes or a no has no figures worth showing, and the author's sentence says it better.
        Op::NotEqual if want == 0.0 => blocker.reason.is_none().then(|| format!("Needs: {label}")),
        _ => Some(Term::new(label, have, op, want).to_string()),
    }
}
