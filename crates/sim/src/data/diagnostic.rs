//! Faults in a game's data.

use std::{cell::RefCell, collections::BTreeMap, fmt};

use gavel_protocol::Text;
use serde::Serialize;

use super::Listing;
use crate::schema::keys::Key;

/// Errors past this many are only counted, as finding a hint takes time.
const MAX_WORDED_ERRORS: usize = 10_000;
const MAX_MESSAGE_BYTES: usize = 500;

/// Whether a fault stops the game from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// One fault, and where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: String,
    /// Counted from 1; 0 for a fault that is on no line, as in a glTF file.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The column after the last one at fault, on the same line.
    pub end_column: usize,
    /// The text of the line; empty if it is very long.
    pub excerpt: String,
    pub message: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    /// A fault of what is called `name`, if that is not empty, in a file that is not TOML.
    pub fn about(
        severity: Severity,
        file: &str,
        line: usize,
        name: &str,
        message: impl fmt::Display,
    ) -> Self {
        let message = format!("{name}{}{message}", if name.is_empty() { "" } else { ": " });
        // It may quote the file, whose words have no bound.
        let message = &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)];
        let [file, message] = [file, message].map(|text| text.replace(char::is_control, "?"));
        let excerpt = String::new();
        Self { severity, file, line, column: 1, end_column: 1, excerpt, message, hint: None }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if self.line > 0 {
            write!(f, ":{}:{}", self.line, self.column)?;
        }
        write!(f, ": {}: {}", self.severity, self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

/// The errors that stopped a game from loading.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the game's data has errors:{}", errors.iter().map(|it| format!("\n{it}")).collect::<String>())]
pub struct LoadError {
    pub errors: Vec<Diagnostic>,
}

/// Cuts out the middle of a text that quotes something huge, as its cause may come last.
fn shorten(text: &mut String) {
    if text.len() > 4 * MAX_MESSAGE_BYTES {
        let end = text.floor_char_boundary(text.len() - MAX_MESSAGE_BYTES);
        text.replace_range(text.floor_char_boundary(MAX_MESSAGE_BYTES)..end, "…");
    }
}

/// Collects faults while loading goes on, so that one run finds them all.
#[derive(Default)]
pub(crate) struct Report {
    findings: RefCell<Findings>,
    /// The keys that modes in Rust have asked for.
    pub mode_keys: RefCell<Vec<Key>>,
}

#[derive(Default)]
struct Findings {
    listing: Listing,
    errors: usize,
    /// The words of each text, by its key.
    texts: BTreeMap<String, String>,
}

impl Report {
    /// A fault of a file as a whole.
    pub fn add(&self, fault: &Diagnostic) {
        let words = || (fault.message.clone(), fault.hint.clone());
        self.add_at(fault.severity, (&fault.file, fault.line), words, |_, _| fault.clone());
    }

    /// `words` gives the message and a hint. `locate` is called only if the fault will be listed.
    pub(super) fn add_at(
        &self,
        severity: Severity,
        (file, offset): (&str, usize),
        words: impl FnOnce() -> (String, Option<String>),
        locate: impl FnOnce(String, Option<String>) -> Diagnostic,
    ) {
        let mut findings = self.findings.borrow_mut();
        findings.errors += usize::from(severity == Severity::Error);
        if findings.errors > MAX_WORDED_ERRORS {
            return findings.listing.count(severity);
        }
        let (mut message, mut hint) = words();
        hint.iter_mut().chain([&mut message]).for_each(shorten);
        let place = format!("byte {offset} of {file}");
        findings.listing.add(severity, &place, &message, || locate(message.clone(), hint));
    }

    /// Gives the words that its key already has, if they are others.
    pub(super) fn note_text(&self, text: &Text) -> Option<String> {
        let mut findings = self.findings.borrow_mut();
        let words = findings.texts.entry(text.key.clone()).or_insert_with(|| text.text.clone());
        (*words != text.text).then(|| words.clone())
    }

    pub(super) fn texts(&self) -> Vec<Text> {
        self.findings.borrow().texts.iter().map(|(key, words)| Text::new(key, words)).collect()
    }

    pub fn has_errors(&self) -> bool {
        self.findings.borrow().errors > 0
    }

    /// Takes the faults, and fails if any is an error.
    pub fn check(&self) -> Result<(), LoadError> {
        let mut errors = self.take();
        errors.retain(|fault| fault.severity == Severity::Error);
        if errors.is_empty() { Ok(()) } else { Err(LoadError { errors }) }
    }

    /// The faults, in the order of their files and lines.
    pub fn take(&self) -> Vec<Diagnostic> {
        self.findings.take().listing.into_diagnostics()
    }
}

/// A hint for a name that is not among `known`: the nearest, or all of them if they are few.
pub fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let known: Vec<&str> = known.collect();
    let typed: String = name.to_lowercase().chars().take(80).collect();
    let distance = |candidate: &str| strsim::osa_distance(&typed, &candidate.to_lowercase());
    match known.iter().min_by_key(|candidate| distance(candidate)) {
        Some(near) if distance(near) <= (typed.len() / 3).clamp(1, 4) => {
            Some(format!("did you mean {near:?}?"))
        }
        Some(_) if known.len() <= 64 => Some(format!("expected one of: {}", known.join(", "))),
        _ => None,
    }
}
