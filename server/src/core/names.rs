//! Cleans up players' names, so that none is blank and no two look alike.

use std::collections::BTreeMap;

use gavel_protocol::PlayerId;
use gavel_sim::World;
use unicode_security::skeleton;
use unicode_width::UnicodeWidthChar;

/// Of visible characters. A longer name is cut, and ends in an ellipsis.
const MAX_CHARACTERS: usize = 32;
const UNNAMED: &str = "player";

/// The confusable skeleton of each name in a room. Players who have left a match keep their names
/// until it is over.
#[derive(Debug, Default)]
pub(super) struct Names(BTreeMap<PlayerId, String>);

impl Names {
    pub fn of(world: &World) -> Self {
        let all = world.players().chain(world.leavers().map(|(info, _)| info));
        Self(all.map(|it| (it.id, lookalike_key(&it.name))).collect())
    }

    /// Frees the names of those who are no longer known.
    pub fn retain(&mut self, is_known: impl Fn(PlayerId) -> bool) {
        self.0.retain(|&player, _| is_known(player));
    }

    /// The name that `player` is to go by. One that looks like another's gets a number.
    pub fn claim(&mut self, player: PlayerId, wanted: &str) -> String {
        self.0.remove(&player);
        let plain = sanitize(wanted);
        let (mut name, mut key) = (plain.clone(), lookalike_key(&plain));
        let numbered = format!("{key}(");
        let mut number = 2 + self.0.values().filter(|it| it.starts_with(&numbered)).count();
        while self.0.values().any(|it| *it == key) {
            name = format!("{plain} ({number})");
            (key, number) = (lookalike_key(&name), number + 1);
        }
        self.0.insert(player, key);
        name
    }
}

/// These take up room, and draw nothing.
const BLANKS: [char; 6] =
    ['\u{115f}', '\u{2800}', '\u{fffc}', '\u{13441}', '\u{13442}', '\u{1d159}'];
/// On one character. More would be drawn over other lines.
const MAX_MARKS: usize = 8;

fn is_visible(c: char) -> bool {
    c.width().is_some_and(|it| it > 0) && !c.is_whitespace() && !BLANKS.contains(&c)
}

fn sanitize(name: &str) -> String {
    let words: Vec<_> = name.split_whitespace().filter(|it| it.contains(is_visible)).collect();
    let (mut name, mut marks) = (words.join(" "), 0);
    name.retain(|c| {
        marks = if c.width() == Some(0) { marks + 1 } else { 0 };
        marks <= MAX_MARKS
    });
    let mut starts = name.char_indices().filter(|&(_, c)| is_visible(c)).map(|(at, _)| at);
    match (starts.nth(MAX_CHARACTERS - 1), starts.next()) {
        _ if name.is_empty() => UNNAMED.to_owned(),
        (Some(last), Some(_)) => format!("{}…", &name[..last]),
        _ => name,
    }
}

/// The same for names that differ only in case, spacing, accents, or letters that look alike.
fn lookalike_key(name: &str) -> String {
    let folded = skeleton(name).collect::<String>().to_lowercase();
    // A capital I looks like an l, and case is ignored.
    skeleton(&folded).filter(|&c| is_visible(c)).map(|c| if c == 'i' { 'l' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claimed(wanted: &[&str]) -> Vec<String> {
        let mut names = Names::default();
        (0..).zip(wanted).map(|(id, it)| names.claim(PlayerId(id), it)).collect()
    }

    #[test]
    fn a_name_that_shows_nothing_is_replaced() {
        for blank in [
            "",
            " ",
            "\u{200b}\u{200d}",
            "\u{3164}",
            "\u{2800} \u{115f}",
            "\u{301}",
            "\u{e0041}\u{1d159}",
        ] {
            assert_eq!(claimed(&[blank]), [UNNAMED], "{blank:?}");
        }
    }

    #[test]
    fn names_that_look_alike_are_numbered() {
        for twin in ["Bill", "bill", "BiII", "B\u{456}ll", "Bi\u{200b}ll", "B ill", "\u{412}ill"] {
            assert_eq!(claimed(&["Bill", twin])[1], format!("{twin} (2)"));
        }
        assert_eq!(
            claimed(&["Ann (2)", "Ann", "Ann", "Anne"]),
            ["Ann (2)", "Ann", "Ann (3)", "Anne"]
        );
    }

    #[test]
    fn a_name_in_any_script_is_kept_whole_and_a_long_one_shows_that_it_was_cut() {
        let (long, wide) = ("x".repeat(33), "龍".repeat(32));
        let kept = [&*wide, "👩\u{200d}🚀", "अनुष्का", "می\u{200c}نا"];
        assert_eq!(claimed(&kept), kept);
        let marked = |count| format!("x{}", "\u{301}".repeat(count));
        assert_eq!(claimed(&[&marked(70)]), [marked(MAX_MARKS)]);
        assert_eq!(claimed(&[&long]), ["x".repeat(31) + "…"]);
    }
}
