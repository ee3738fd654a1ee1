//! Debounces edits: tells a finished one from one that an editor is in the middle of saving.

use std::collections::BTreeMap;

/// Each file's text, or why they could not be read.
pub(super) type Reading = Result<BTreeMap<String, String>, String>;

/// How many readings in a row must agree.
const STEADY: u32 = 2;
/// The same, when a file is missing or empty. That is how many editors begin to save, and a game
/// may well load without it, by inheriting the file.
const STEADY_AFTER_A_LOSS: u32 = 8;

pub(super) struct Debouncer {
    taken: Reading,
    latest: Reading,
    agreeing: u32,
}

impl Debouncer {
    pub fn new(first: Reading) -> Self {
        Self { taken: first.clone(), latest: first, agreeing: 0 }
    }

    /// Whether `reading` is an edit to act on. It is so only once.
    pub fn is_ready(&mut self, reading: Reading) -> bool {
        self.agreeing = if reading == self.latest { self.agreeing.saturating_add(1) } else { 1 };
        self.latest = reading;
        let needed = if self.has_lost_a_file() { STEADY_AFTER_A_LOSS } else { STEADY };
        let is_ready = self.agreeing >= needed && self.latest != self.taken;
        if is_ready {
            self.taken = self.latest.clone();
        }
        is_ready
    }

    fn has_lost_a_file(&self) -> bool {
        let Ok(latest) = &self.latest else { return true };
        let mut had = self.taken.iter().flatten().filter(|(_, text)| !text.is_empty());
        had.any(|(path, _)| latest.get(path).is_none_or(String::is_empty))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The readings, by place, that are acted on. Each is the text of a second file: `-` if that
    /// is missing, and `!` if nothing can be read.
    fn acted_on(readings: &[&str]) -> Vec<usize> {
        let read = |text: &str| match text {
            "!" => Err("unreadable".to_owned()),
            "-" => Ok(BTreeMap::from([("a".to_owned(), "a".to_owned())])),
            _ => Ok([("a", "a"), ("b", text)].map(|(k, v)| (k.to_owned(), v.to_owned())).into()),
        };
        let mut debounce = Debouncer::new(read("old"));
        (0..readings.len()).filter(|&at| debounce.is_ready(read(readings[at]))).collect()
    }

    #[test]
    fn a_file_that_is_written_in_parts_is_taken_once_and_whole() {
        assert_eq!(acted_on(&["old", "", "", "", "n", "ne", "new", "new", "new", "new"]), [7]);
    }

    #[test]
    fn a_file_that_is_briefly_missing_is_waited_for() {
        assert_eq!(acted_on(&["-", "-", "-", "old", "old", "!", "!", "!", "new", "new"]), [9]);
    }

    #[test]
    fn one_that_stays_away_is_an_edit() {
        assert_eq!(acted_on(&["-"; 20]), [7]);
        assert_eq!(acted_on(&["!"; 20]), [7]);
    }
}
