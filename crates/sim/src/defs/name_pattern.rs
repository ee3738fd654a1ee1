//! Which entry of an import table a class or a material falls under.

const ANY_TEXT: &str = "...";
const ANY_DIGIT: &str = "[0-9]";
/// Matching takes time in proportion, and no editor writes a longer name.
const MAX_NAME_BYTES: usize = 128;

/// Where an entry of a game's import table came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Authorship {
    /// The game's own, and unlike the default table's.
    Own,
    /// The game's own, and the same as the default table's.
    Copied,
    Inherited,
}

/// An exact name wins, and then the longest pattern. What a game chose for itself wins over all
/// that it inherits. What it only copied gives way to an inherited entry that fits better.
/// A pattern with no folder ignores the name's.
pub(super) fn best_match<'a, T>(
    entries: impl Iterator<Item = (&'a str, Authorship, T)>,
    name: &str,
) -> Option<T> {
    let whole = name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_lowercase().replace('\\', "/");
    let last = whole.rsplit('/').next().unwrap_or_default();
    let (mut own, mut inherited) = (None::<((bool, usize), Authorship, T)>, None);
    for (pattern, authorship, value) in entries {
        let name = if pattern.contains('/') { &whole } else { last };
        let best = if authorship == Authorship::Inherited { &mut inherited } else { &mut own };
        if let Some(fit) = fit(pattern, name)
            && best.as_ref().is_none_or(|(known, ..)| fit >= *known)
        {
            *best = Some((fit, authorship, value));
        }
    }
    if own.as_ref().is_some_and(|(_, authorship, _)| *authorship == Authorship::Own) {
        inherited = None;
    }
    inherited.into_iter().chain(own).max_by_key(|(fit, ..)| *fit).map(|(.., value)| value)
}

/// Whether the pattern is exact, and its length, if it fits.
fn fit(pattern: &str, name: &str) -> Option<(bool, usize)> {
    let mut parts = pattern.split(ANY_TEXT).peekable();
    let mut rest = after(parts.next()?, name)?;
    let is_exact = parts.peek().is_none();
    while let Some(part) = parts.next() {
        let starts = rest.char_indices().map(|(at, _)| &rest[at..]).chain([""]);
        let is_last = parts.peek().is_none();
        rest = starts.filter_map(|it| after(part, it)).find(|it| !is_last || it.is_empty())?;
    }
    rest.is_empty().then(|| (is_exact, pattern.split(ANY_TEXT).map(str::len).sum()))
}

/// The rest of `text`, if it begins with `part`.
fn after<'a>(mut part: &str, mut text: &'a str) -> Option<&'a str> {
    while let Some(letter) = part.chars().next() {
        (part, text) = match part.strip_prefix(ANY_DIGIT) {
            Some(rest) => (rest, text.strip_prefix(|it: char| it.is_ascii_digit())?),
            None => (&part[letter.len_utf8()..], text.strip_prefix(letter)?),
        };
    }
    Some(text)
}
