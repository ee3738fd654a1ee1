//! Groups repeated warnings and bounds a list of faults, so that no flood of one kind hides another.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{Diagnostic, Severity};

/// Past this many entries, only the first few of each kind are listed.
const MAX_LISTED: usize = 200;
const FEW: usize = 3;
/// Past this many, further kinds are only counted.
const MAX_WITH_RARE_KINDS: usize = 400;
const MAX_QUOTED_BYTES: usize = 300;

/// Faults as they are found. Warnings that differ only in their places and numbers are a group.
/// Faults that differ only in those and in what they quote are of one kind.
#[derive(Default)]
pub struct Listing {
    groups: Vec<Group>,
    /// The index of each group of warnings, by its message without numbers.
    by_message: BTreeMap<String, usize>,
    kinds: BTreeMap<(bool, String), Kind>,
    seen: BTreeSet<u64>,
    /// Of kinds that found no room.
    unlisted: usize,
    has_unlisted_error: bool,
}

struct Group {
    /// The first few, each with the name of its place.
    first: Vec<(Diagnostic, String)>,
    count: usize,
}

#[derive(Default)]
struct Kind {
    listed: usize,
    last_group: usize,
    unlisted: usize,
    /// The message of the first that is not listed.
    example: String,
}

impl Listing {
    /// `place` tells it from others with the same message, and names it if it is on no line.
    /// `describe` is called only if it will be shown, as finding a line takes time.
    pub fn add(
        &mut self,
        severity: Severity,
        place: &str,
        message: &str,
        describe: impl FnOnce() -> Diagnostic,
    ) {
        let (is_error, mut hasher) = (severity == Severity::Error, DefaultHasher::new());
        (is_error, place, message).hash(&mut hasher);
        if !self.seen.insert(hasher.finish()) {
            return;
        }
        let described = || {
            let fault = describe();
            let name = fault.message.strip_suffix(message).and_then(|it| it.strip_suffix(": "));
            let name = match fault.line {
                0 => name.unwrap_or(place).to_owned(),
                line => format!("line {line}"),
            };
            (fault, name)
        };
        let (general, kind) = outlines(message);
        if let Some(&index) = self.by_message.get(&general).filter(|_| !is_error) {
            let group = &mut self.groups[index];
            group.count += 1;
            group.first.extend((group.count <= FEW + 1).then(described));
            return;
        }
        let (index, key) = (self.groups.len(), (is_error, kind));
        let has_room = index < MAX_WITH_RARE_KINDS || (is_error && !self.lists_an_error());
        if !has_room && !self.kinds.contains_key(&key) {
            return self.count(severity);
        }
        let kind = self.kinds.entry(key).or_default();
        if index < MAX_LISTED || (has_room && kind.listed < FEW) {
            (kind.listed, kind.last_group) = (kind.listed + 1, index);
            self.groups.push(Group { first: vec![described()], count: 1 });
            self.by_message.extend((!is_error).then_some((general, index)));
        } else {
            kind.unlisted += 1;
            if kind.example.is_empty() {
                kind.example = message[..message.floor_char_boundary(MAX_QUOTED_BYTES)]
                    .replace(char::is_control, "?");
            }
        }
    }

    /// Adds a fault that is not to be listed.
    pub(super) fn count(&mut self, severity: Severity) {
        self.unlisted += 1;
        self.has_unlisted_error |= severity == Severity::Error;
    }

    fn lists_an_error(&self) -> bool {
        self.kinds.keys().next_back().is_some_and(|(is_error, _)| *is_error)
    }

    /// In the order of their files and lines, and then the counts of those that are not listed.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        let count = |like: &Diagnostic, severity, message| Diagnostic {
            severity,
            message,
            hint: None,
            excerpt: String::new(),
            ..like.clone()
        };
        let mut counts = Vec::new();
        for Kind { last_group, unlisted, example, .. } in self.kinds.values() {
            let like = &self.groups[*last_group].first[0].0;
            let noun = if like.severity == Severity::Error { "faults" } else { "warnings" };
            let message = format!("{unlisted} more {noun} are not listed, such as: {example}");
            counts.extend((*unlisted > 0).then(|| count(like, like.severity, message)));
        }
        if let Some(last) = self.groups.last().filter(|_| self.unlisted > 0) {
            let severity =
                if self.has_unlisted_error { Severity::Error } else { Severity::Warning };
            let message = format!("{} more faults are not listed", self.unlisted);
            counts.push(count(&last.first[0].0, severity, message));
        }
        let mut listed: Vec<Diagnostic> = self.groups.into_iter().flat_map(Group::shown).collect();
        listed.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        listed.extend(counts);
        listed
    }
}

impl Group {
    /// A few are shown one by one. More are shown as the first, with a count and the next places.
    fn shown(mut self) -> Vec<Diagnostic> {
        if self.count > FEW {
            let (others, first) = (self.first.split_off(1), &mut self.first[0].0);
            let place = |(other, name): (Diagnostic, String)| match other.file == first.file {
                true => name,
                false => format!("{name} of {}", other.file),
            };
            let places: Vec<String> = others.into_iter().map(place).collect();
            let more = if self.count > FEW + 1 { ", …" } else { "" };
            first.message += &format!(" ({} in all; also {}{more})", self.count, places.join(", "));
        }
        self.first.into_iter().map(|(fault, _)| fault).collect()
    }
}

/// The message without its numbers, and the same without what it quotes.
fn outlines(message: &str) -> (String, String) {
    let (mut general, mut kind) = (String::new(), String::new());
    let (mut is_quoted, mut is_escaped) = (false, false);
    for letter in message.chars() {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        if is_quoted {
            general.push(letter);
        } else if !matches!(letter, '0'..='9' | '.' | '-') {
            general.push(letter);
            kind.push(letter);
        }
    }
    (general, kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(faults: impl IntoIterator<Item = (Severity, usize, String)>) -> Vec<String> {
        let mut listing = Listing::default();
        for (severity, line, message) in faults {
            let describe = || Diagnostic::about(severity, "a", line, "", &message);
            listing.add(severity, &line.to_string(), &message, describe);
        }
        listing.into_diagnostics().into_iter().map(|it| it.message).collect()
    }

    #[test]
    fn a_repeated_warning_is_one_entry_with_a_count_and_a_few_places() {
        let moved = (1..=300).map(|line| (Severity::Warning, line, format!("moved {line}.5 m")));
        let lost = [301, 302, 302].map(|line| (Severity::Warning, line, "lost".to_owned()));
        assert_eq!(
            listed(moved.chain(lost)),
            ["moved 1.5 m (300 in all; also line 2, line 3, line 4, …)", "lost", "lost"]
        );
    }

    #[test]
    fn a_flood_of_one_kind_hides_no_other() {
        for severity in [Severity::Warning, Severity::Error] {
            let flood = (1..=900).map(|line| (severity, line, format!("unknown \"x{line}\"")));
            let all = listed(flood.chain([(Severity::Warning, 999, "lost".to_owned())]));
            assert_eq!((all.len(), &*all[200]), (202, "lost"));
            assert!(all[201].starts_with("700 more") && all[201].ends_with("\"x201\""));
        }
    }

    #[test]
    fn endless_kinds_of_warning_are_bounded_and_hide_no_error() {
        let flood = (1..=900).map(|line| (Severity::Warning, line, "x".repeat(line)));
        let all = listed(flood.chain([(Severity::Error, 999, "broken".to_owned())]));
        assert_eq!(all[400..], ["broken", "500 more faults are not listed"]);
    }
}
