//! One parsed TOML file.

use std::ops::Range;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Diagnostic, Fields, Report, Severity, Value};

/// The version of the data format that this release reads and writes.
const FORMAT_VERSION: u32 = 1;

pub(crate) struct Document<'a> {
    path: String,
    text: &'a str,
    root: Spanned<DeValue<'a>>,
    pub(super) report: &'a Report,
    /// What could be recovered from a file with a syntax error still declares its names, but
    /// faults found in it would only be echoes of that error.
    muted: bool,
}

impl<'a> Document<'a> {
    pub fn parse(path: String, text: &'a str, report: &'a Report) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let (table, mut errors) = DeTable::parse_recoverable(text);
        errors.sort_by_key(|error| error.span().map(|span| span.start));
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let mut document = Self { path, text, root, report, muted: false };
        let mut reported_to = None;
        for error in &errors {
            let span = error.span().unwrap_or(0..0);
            let same_line = reported_to
                .and_then(|from| text.get(from..span.start))
                .is_some_and(|between: &str| !between.contains('\n'));
            if !same_line {
                let describe = || (error.message().to_owned(), odd_space(text, span.start));
                document.fault(Severity::Error, &span, describe);
            }
            reported_to = Some(span.start);
        }
        document.muted = !errors.is_empty();
        document
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The top-level keys, with the file's `version` already checked.
    pub fn open(&self) -> Fields<'_> {
        let fields = Value::new(self, "the file", &self.root).fields();
        let version = fields.get("version");
        match version.integer(1..=u32::MAX) {
            Some(newer) if newer > FORMAT_VERSION => version.error(format!(
                "the file has format version {newer}, but this Gavel reads up to {FORMAT_VERSION}"
            )),
            None if !version.is_present() => {
                fields.error(format!("the file must start with `version = {FORMAT_VERSION}`"));
            }
            _ => {}
        }
        fields
    }

    /// `describe` gives the message and a hint.
    pub(super) fn fault(
        &self,
        severity: Severity,
        span: &Range<usize>,
        describe: impl FnOnce() -> (String, Option<String>),
    ) {
        if self.muted {
            return;
        }
        self.report.add(severity, || {
            let (line, column) = self.locate(span.start);
            let (message, hint) = describe();
            Diagnostic { severity, file: self.path.clone(), line, column, message, hint }
        });
    }

    /// The line and the column of a byte offset.
    pub(super) fn locate(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let this_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, this_line.chars().count() + 1)
    }
}

/// Text copied from a web page can hold spaces that look ordinary, and that TOML does not take.
fn odd_space(text: &str, offset: usize) -> Option<String> {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
    let odd = text[start..].lines().next()?.chars().find(|c| c.is_whitespace() && !c.is_ascii())?;
    Some(format!("this line has the unusual space U+{:04X}; retype it", u32::from(odd)))
}
