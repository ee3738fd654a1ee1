//! Names and refusals, as a player reads them.

use gavel_protocol::{Blocker, BlockerKind, Label, LabelValue, Op, PlayerId, Term, Text};
use gavel_sim::Rules;
use serde::Serialize;

/// A definition with no `name` is called by its key: `war_cry` reads as `War cry`.
pub fn title(name: impl ToString) -> String {
    let name = name.to_string().replace('_', " ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// One thing that stands in the way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Reason {
    /// What to look up to show the sentence in another language.
    pub key: String,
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
        let Text { key, text: sentence } = blocker.sentence();
        let badge = blocker.badge.as_ref().map(|badge| badge.text.clone());
        let terms = blocker.terms.iter().filter_map(|it| term(rules, blocker, it));
        match reasons.iter_mut().find(|it| it.sentence == sentence && it.badge == badge) {
            Some(same) => same.terms.extend(terms),
            None => reasons.push(Reason { key, sentence, badge, terms: terms.collect() }),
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

/// A label's text with each placeholder filled in. What a value brings is not searched for more.
pub(crate) fn fill<'a>(label: &Label, name_of: impl Fn(PlayerId) -> &'a str) -> Text {
    // A definition that has no name for players goes by the one in its file.
    let words_of =
        |it: &Text| if it.key.starts_with("text.") { it.text.clone() } else { title(it) };
    let pattern = words_of(&label.text);
    let mut parts = pattern.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once('}').unwrap_or_default();
        text += &match label.values.iter().find(|it| it.0 == name).map(|it| &it.1) {
            Some(LabelValue::Number(number)) => format!("{number}{rest}"),
            Some(&LabelValue::Player(player)) => format!("{}{rest}", name_of(player)),
            Some(LabelValue::Text(value)) => words_of(value) + rest,
            None => format!("{{{part}"),
        };
    }
    Text { text, ..label.text.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_looks_like_a_placeholder_stays_a_name() {
        let gun = LabelValue::Text(Text::new("weapon.big_gun.name", "big_gun"));
        let values = [("who", LabelValue::Player(PlayerId(1))), ("it", gun)];
        let values = values.map(|(name, value)| (name.to_owned(), value)).into();
        let label = Label { text: Text::new("text.a", "{who} has {it} {other} {"), values };
        assert_eq!(fill(&label, |_| "{it}").text, "{it} has Big gun {other} {");
    }
}
