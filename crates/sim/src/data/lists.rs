//! Reads of lists, and of tables whose keys the author chooses.

use std::collections::BTreeSet;

use toml::de::DeValue;

use super::{Value, value::ends};
use crate::schema::keys::Form;

impl<'a> Value<'a> {
    /// The most items that it may have.
    pub fn most(self) -> usize {
        self.declared_items().1
    }

    fn declared_items(self) -> (&'static [Form], usize) {
        let declared = self.forms.iter().find_map(|form| match form {
            Form::List { of, most, .. } => Some((&of[..], most.unwrap_or(usize::MAX))),
            _ => None,
        });
        declared.unwrap_or((&[], usize::MAX))
    }

    /// The items of a list; none if it is absent. Those past its declared length are a fault.
    pub fn list(self) -> impl Iterator<Item = Value<'a>> {
        let items = self.expect("a list", DeValue::as_array).map_or(&[][..], |items| items);
        let ((forms, most), length) = (self.declared_items(), items.len());
        if length > most {
            self.error(format_args!("{:?} may hold at most {most}, not {length}", self.key));
        }
        items.iter().take(most).map(move |raw| Self { forms, ..self.child(self.key, raw) })
    }

    /// The items of a list, or a value that stands alone.
    pub fn one_or_many(self) -> impl Iterator<Item = Value<'a>> {
        let (one, many) =
            if self.is_list() { (self.absent(), self) } else { (self, self.absent()) };
        one.is_present().then_some(one).into_iter().chain(many.list())
    }

    /// Reports a name that a list has twice.
    #[must_use]
    pub fn distinct(self) -> Self {
        let mut seen = BTreeSet::new();
        for item in self.list() {
            if let Some(name) = item.text().filter(|&name| !seen.insert(name)) {
                item.error(format_args!("{name:?} is listed twice"));
            }
        }
        self
    }

    /// Warns of a list that is there and empty.
    #[must_use]
    pub fn filled(self) -> Self {
        if self.raw.and_then(DeValue::as_array).is_some_and(|list| list.is_empty()) {
            self.warn(format_args!("{:?} is empty, so this does nothing", self.key));
        }
        self
    }

    /// The entries of a table, in the order written.
    pub fn entries(self) -> impl Iterator<Item = Value<'a>> {
        let table = self.expect("a table", DeValue::as_table);
        table.into_iter().flatten().map(move |(key, raw)| Self {
            key_span: Some(ends(key)),
            ..self.entry(key.get_ref(), raw)
        })
    }
}
