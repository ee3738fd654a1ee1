//! One parsed TOML file.

use std::ops::Range;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Diagnostic, Fields, Origin, Report, Severity, Value, syntax};
use crate::schema::FileKind;

/// The version of the data format that this release reads and writes.
const FORMAT_VERSION: u32 = 1;
const MAX_EXCERPT_BYTES: usize = 2000;

pub(crate) struct Document<'a> {
    path: String,
    text: &'a str,
    root: Spanned<DeValue<'a>>,
    pub(super) report: &'a Report,
    /// What could be recovered from a file with a syntax error still declares its names, but
    /// faults found in it would only be echoes of that error.
    muted: bool,
    /// For generated text, where each line came from.
    origins: Option<&'a [Origin]>,
    pub is_inherited: bool,
}

impl<'a> Document<'a> {
    /// The key of the table that is the whole file.
    pub(super) const TOP: &'static str = "the file";

    pub fn parse(path: String, text: &'a str, report: &'a Report) -> Self {
        Self::parse_from(path, text, None, report)
    }

    pub fn parse_from(
        path: String,
        text: &'a str,
        origins: Option<&'a [Origin]>,
        report: &'a Report,
    ) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let (table, mut errors) = DeTable::parse_recoverable(text);
        errors.sort_by_key(|error| error.span().map(|span| span.start));
        let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let mut document =
            Self { path, text, root, report, muted: false, origins, is_inherited: false };
        let (mut reported_to, mut clash_ends) = (None, None);
        for (nth, error) in errors.iter().enumerate() {
            let span = error.span().unwrap_or(0..0);
            let same_line = reported_to
                .and_then(|from| text.get(from..span.start))
                .is_some_and(|between: &str| !between.contains('\n'));
            // The keys under a repeated header repeat too.
            let is_clash = syntax::is_clash(error.message());
            let is_echo = is_clash && clash_ends.is_some_and(|end| span.start < end);
            if is_clash
                && text[..text.floor_char_boundary(span.start)]
                    .rsplit('\n')
                    .next()
                    .is_some_and(|it| it.starts_with('['))
            {
                let rest = text.get(span.start..).unwrap_or_default();
                clash_ends = Some(span.start + rest.find("\n[").unwrap_or(rest.len()));
            }
            if !same_line && !is_echo {
                let describe = || syntax::explain(error.message(), &span, text, nth);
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

    /// The whole file, to peek into before it is known what kind it is.
    pub fn top(&self) -> Value<'_> {
        Value::new(self, Self::TOP, &self.root).typed(&FileKind::Game.top())
    }

    /// The top-level keys, with the file's `version` already checked.
    pub fn open(&self, kind: FileKind) -> Fields<'_> {
        let fields = Value::new(self, Self::TOP, &self.root).typed(&kind.top()).fields();
        let version = fields.optional("version");
        match version.integer::<u32>() {
            Some(newer) if newer > FORMAT_VERSION => version.error(format!(
                "the file has format version {newer}, but this Gavel reads up to {FORMAT_VERSION}"
            )),
            None if self.text.trim().is_empty() => fields.error(format!(
                "the file is empty; it must start with `version = {FORMAT_VERSION}`"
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
        self.report.add_at(severity, (&self.path, span.start), describe, |message, hint| {
            let (line, column) = self.locate(span.start);
            if let Some(origins) = self.origins {
                let origin = origins.get(line - 1);
                let (line, name) = origin.map_or((0, ""), |it| (it.line, it.name.as_str()));
                let fault = Diagnostic::about(severity, &self.path, line, name, message);
                return Diagnostic { hint, ..fault };
            }
            let (before, after) = self.text.split_at(self.text.floor_char_boundary(span.start));
            let after = after.lines().next().unwrap_or_default();
            let width = after.char_indices().take_while(|(at, _)| *at < span.len()).count();
            let parts = [before.rsplit('\n').next().unwrap_or_default(), after];
            let is_short = parts[0].len() + parts[1].len() <= MAX_EXCERPT_BYTES;
            let excerpt = if is_short { parts.concat() } else { String::new() };
            let (file, end_column) = (self.path.clone(), column + width);
            Diagnostic { severity, file, line, column, end_column, excerpt, message, hint }
        });
    }

    /// Where `word` stands alone within `span`, as a name does in a condition.
    pub(super) fn find(&self, word: &str, span: Range<usize>) -> Option<Range<usize>> {
        let text = self.text.get(span.clone())?;
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let (at, _) = text.match_indices(word).find(|&(at, _)| {
            !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
        })?;
        Some(span.start + at..span.start + at + word.len())
    }

    /// The line of a byte offset, in the file that the author wrote.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        let line = self.locate(offset).0;
        self.origins.map_or(line, |origins| origins.get(line - 1).map_or(0, |it| it.line))
    }

    /// The line and the column of a byte offset.
    fn locate(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let this_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, this_line.chars().count() + 1)
    }
}
