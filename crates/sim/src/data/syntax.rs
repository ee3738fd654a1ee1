//! Says in an author's terms what the TOML parser found wrong, and how to mend it.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

/// Finding a repeated key's first place parses the file again, so only so many faults get that.
const MOST_TRACED: usize = 16;

/// The message and a hint, for the `nth` fault of a file: the parser's `message` about `span`.
pub(super) fn explain(
    message: &str,
    span: &Range<usize>,
    text: &str,
    nth: usize,
) -> (String, Option<String>) {
    let at = text.floor_char_boundary(span.start);
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let trace = || clash(span, line, text, DeTable::parse_recoverable(&text[..start]).0.get_ref());
    let clash = (is_clash(message) && nth < MOST_TRACED).then(trace).flatten();
    clash.unwrap_or_else(|| (message.to_owned(), slip(line, &text[start..at], &text[at..])))
}

/// Whether the parser's `message` is of a key that the file has already given.
pub(super) fn is_clash(message: &str) -> bool {
    message.starts_with("duplicate key") || message.starts_with("cannot extend value")
}

fn clash(
    span: &Range<usize>,
    line: &str,
    text: &str,
    root: &DeTable,
) -> Option<(String, Option<String>)> {
    let key = unquoted(text.get(span.clone())?);
    let header = line.trim_start().strip_prefix('[').and_then(|it| it.split(']').next());
    let (first, value) = match header {
        Some(path) => along(root, path.trim_start_matches('[').split('.').map(unquoted), key)?,
        None if line.matches(key).count() > 1 && line.contains('{') => {
            return Some((
                format!("{key:?} is given twice in this table"),
                Some("keep one of them".to_owned()),
            ));
        }
        None => latest(root, key)?,
    };
    let is_header = text[text[..first].rfind('\n').map_or(0, |end| end + 1)..].starts_with('[');
    let first = text[..first].matches('\n').count() + 1;
    let hint = match value {
        _ if header.is_none() => format!(
            "keep one of them; a key belongs to the nearest [header] above it, and line {first} \
             is under the same one"
        ),
        DeValue::Array(_) if !is_header => format!(
            "line {first} writes it as `{key} = [...]`, which a header cannot add to; put this \
             entry in that list, as `{{ key = value, ... }},`"
        ),
        DeValue::Array(_) => format!("it is a list, so write each entry as [[{key}]]"),
        _ => format!("move these keys to line {first}, or give this another name"),
    };
    Some((format!("{key:?} is already given on line {first}"), Some(hint)))
}

fn unquoted(key: &str) -> &str {
    key.trim().trim_matches(['"', '\''])
}

type Found<'t, 'i> = (usize, &'t DeValue<'i>);

/// Where `key` was given, on the way down a header's `path`.
fn along<'t, 'i, 'p>(
    mut table: &'t DeTable<'i>,
    path: impl Iterator<Item = &'p str>,
    key: &str,
) -> Option<Found<'t, 'i>> {
    for part in path {
        let (name, value) = table.iter().find(|(name, _)| name.get_ref() == part)?;
        let value = value.get_ref();
        if part == key {
            return Some((name.span().start, value));
        }
        let last = value.as_array().and_then(|list| list.last());
        table = last.map_or(value, |it| it.get_ref()).as_table()?;
    }
    None
}

/// The last place where `key` was given, at any depth.
fn latest<'t, 'i>(table: &'t DeTable<'i>, key: &str) -> Option<Found<'t, 'i>> {
    let each = table.iter().flat_map(|(name, value)| {
        let (start, value) = (name.span().start, value.get_ref());
        let items =
            value.as_array().into_iter().flat_map(|list| list.iter().map(|it| it.get_ref()));
        let within = items.chain([value]).filter_map(move |it| latest(it.as_table()?, key));
        within.chain((name.get_ref() == key).then_some((start, value)))
    });
    each.max_by_key(|(start, _)| *start)
}

/// What other formats, web pages and merges leave in a `line`, around the fault's place in it.
fn slip(line: &str, before: &str, after: &str) -> Option<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts = |marks: &[&str]| marks.iter().any(|mark| line.trim_start().starts_with(mark));
    let hint = if line.contains('\r') {
        "its lines end with CR alone; save the file with LF or CRLF line endings"
    } else if starts(&["```"]) {
        "this is a Markdown code fence, and no TOML; delete the line"
    } else if starts(&["<<<<<<<", "=======", ">>>>>>>"]) {
        "this marks a merge conflict; keep one side, and delete the marks"
    } else if starts(&["//", ";", "--"]) || after.starts_with("//") {
        "a comment begins with #"
    } else if after.starts_with(['“', '”', '‘', '’', '„']) {
        "these are curly quotes; retype them as \""
    } else if let Some(odd) = line.chars().find(|c| c.is_whitespace() && !c.is_ascii()) {
        return Some(format!(
            "this line has the unusual space U+{:04X}; retype it",
            u32::from(odd)
        ));
    } else if before.ends_with(is_digit)
        && after.strip_prefix(',').is_some_and(|it| it.starts_with(is_digit))
    {
        "write a number with a decimal point and no commas, as 1500.5"
    } else if line.contains(':') && !line.contains('=') {
        "write `key = value`"
    } else {
        return None;
    };
    Some(hint.to_owned())
}

/// Where a key belongs that is often put in the wrong file, or below a header.
pub(super) fn proper_place(key: &str, is_at_top: bool) -> Option<&'static str> {
    Some(match (key, is_at_top) {
        ("version" | "extends" | "cues" | "equipment_slots", false) => {
            "a key belongs to the nearest [header] above it; move this above the file's first"
        }
        ("meta", false) => "only a definition that clients are sent can have `meta`",
        ("scenario", true) => "a file of scenarios belongs in the game's scenarios/ folder",
        ("bounds" | "box" | "spawn" | "spawner" | "hazard" | "region", true) => {
            "it belongs in level.toml"
        }
        ("prop" | "prop_kind", true) => "it belongs in a file of the game, such as props.toml",
        _ => return None,
    })
}
