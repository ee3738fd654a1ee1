//! A value in a file, with its place and its declaration. A read that fails reports the fault and
//! gives `None`, and the caller carries on with a placeholder. The reads are in the files beside this.

use std::{fmt::Display, ops::Range};

use glam::Vec3;
use toml::{Spanned, de::DeValue};

use super::{Document, Severity, suggest};
use crate::schema::keys::{self, Absence, Form, Key};

/// A value in a file, or the place where an absent one would be.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) key: &'a str,
    pub(super) raw: Option<&'a DeValue<'a>>,
    pub(super) span: (usize, usize),
    /// Where its key is, if the author chose that.
    pub(super) key_span: Option<(usize, usize)>,
    /// How it is declared.
    pub(super) forms: &'static [Form],
    pub(super) absence: Absence,
    /// Narrows the declared range.
    pub(super) limits: (f64, f64),
    /// Added to every point read from it or from within it.
    pub(super) shift: Vec3,
}

impl<'a> Value<'a> {
    pub(super) fn new(document: &'a Document, key: &'a str, raw: &'a Spanned<DeValue>) -> Self {
        Self {
            document,
            key,
            raw: Some(raw.get_ref()),
            span: ends(raw),
            key_span: None,
            forms: &[],
            absence: Absence::Nothing,
            limits: (f64::NEG_INFINITY, f64::INFINITY),
            shift: Vec3::ZERO,
        }
    }

    pub(super) fn child(self, key: &'a str, raw: &'a Spanned<DeValue<'a>>) -> Self {
        Self::new(self.document, key, raw).shifted(self.shift)
    }

    pub(super) fn declared_by(self, key: &'static Key) -> Self {
        Self { forms: &key.forms, absence: key.absence, ..self }
    }

    /// For a value whose type depends on another. `name` is a type, or `table.key`.
    #[must_use]
    pub fn typed(self, name: &str) -> Self {
        self.declared_by(keys::named(name))
    }

    /// What `read` makes of it, or of its declared default if it is absent or at fault.
    pub fn or_default<T>(self, read: impl Fn(Self) -> Option<T>) -> T {
        let found = match self.absence {
            Absence::Default(raw, _) => {
                read(self).or_else(|| read(Self { raw: Some(raw), shift: Vec3::ZERO, ..self }))
            }
            _ => None,
        };
        found.unwrap_or_else(|| panic!("{:?} is declared with no default of this type", self.key))
    }

    pub fn key(self) -> &'a str {
        self.key
    }

    pub fn is_present(self) -> bool {
        self.raw.is_some()
    }

    /// No value, at this one's place.
    pub fn absent(self) -> Self {
        Self { raw: None, ..self }
    }

    #[must_use]
    pub fn shifted(self, shift: Vec3) -> Self {
        Self { shift, ..self }
    }

    /// Whether its file is another game's or a library's, and so serves other games too.
    pub fn is_inherited(self) -> bool {
        self.document.is_inherited
    }

    pub fn is_table(self) -> bool {
        self.raw.is_some_and(DeValue::is_table)
    }

    pub fn is_list(self) -> bool {
        self.raw.is_some_and(DeValue::is_array)
    }

    pub fn is_text(self) -> bool {
        self.raw.is_some_and(DeValue::is_str)
    }

    pub fn is_flag(self) -> bool {
        self.raw.is_some_and(DeValue::is_bool)
    }

    pub fn is_false(self) -> bool {
        self.raw.and_then(DeValue::as_bool) == Some(false)
    }

    pub fn line(self) -> usize {
        self.document.line_at(self.span.0)
    }

    /// `file:line`, for a message about another place to point here.
    pub fn place(self) -> String {
        format!("{}:{}", self.document.path(), self.line())
    }

    /// Whether an error has been found so far, in any file.
    pub fn game_has_errors(self) -> bool {
        self.document.report.has_errors()
    }

    pub fn error(self, message: impl Display) {
        self.document.fault(Severity::Error, &self.span(), || (message.to_string(), None));
    }

    pub fn error_with_hint(self, message: String, hint: Option<String>) {
        self.document.fault(Severity::Error, &self.span(), || (message, hint));
    }

    pub fn warn(self, message: impl Display) {
        self.document.fault(Severity::Warning, &self.span(), || (message.to_string(), None));
    }

    /// Warns that this key, if it is given, does nothing.
    pub fn warn_unused(self, why: impl Display) {
        if self.is_present() {
            self.warn(format_args!("`{}` does nothing here: {why}", self.key));
        }
    }

    /// Reports that `name` is no `what`, and suggests one that is.
    pub fn unknown<'k>(self, what: &str, name: &str, known: impl Iterator<Item = &'k str>) {
        let known: Vec<&str> = known.collect();
        let text = self.raw.and_then(DeValue::as_str);
        let span = match self.key_span {
            // The key itself, and not a value that is spelt like it.
            Some((start, end)) if std::ptr::eq(name, self.key) => start..end,
            _ if text.is_some_and(|text| text != name) => {
                self.document.find(name, self.span()).unwrap_or(self.span())
            }
            _ => self.span(),
        };
        let describe = || (format!("unknown {what} {name:.80?}"), suggest(name, known.into_iter()));
        self.document.fault(Severity::Error, &span, describe);
    }

    /// The place of `name` among the `known`. That it is none of them is reported.
    pub fn position<'k>(
        self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<usize> {
        let known = Vec::from_iter(known);
        let found = known.iter().position(|it| *it == name);
        if found.is_none() {
            self.unknown(what, name, known.into_iter());
        }
        found
    }

    pub(super) fn span(self) -> Range<usize> {
        self.span.0..self.span.1
    }

    pub(super) fn expect<T>(
        self,
        what: &str,
        read: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Option<T> {
        let raw = self.raw?;
        let value = read(raw);
        if value.is_none() {
            let message = format!("{:?} must be {what}, found {}", self.key, raw.type_str());
            let is_quoted = raw.as_str().is_some_and(|text| match text {
                "true" | "false" => what.contains(text),
                _ => what.ends_with("number") && text.parse::<f32>().is_ok(),
            });
            let key = self.key;
            let hint = match (what, raw) {
                _ if is_quoted => Some("write it without the quotes".to_owned()),
                ("a list", DeValue::Table(_)) => {
                    Some(format!("write its header as [[{key}]], or the table within [ and ]"))
                }
                ("a list", _) => Some(format!("write `{key} = [...]`, even for one")),
                ("a table", DeValue::Array(_)) => {
                    Some("write its header with single brackets, or `{ ... }` with none".to_owned())
                }
                _ => None,
            };
            self.error_with_hint(message, hint);
        }
        value
    }
}

pub(super) fn ends<T>(spanned: &Spanned<T>) -> (usize, usize) {
    (spanned.span().start, spanned.span().end)
}
