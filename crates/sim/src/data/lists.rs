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

    /// The same, each with the key of its texts: `key`, and then `key.2`, `key.3` and so on.
    pub fn numbered(self, key: String) -> impl Iterator<Item = (String, Value<'a>)> {
        let key_of = move |nth: usize| if nth == 1 { key.clone() } else { format!("{key}.{nth}") };
        (1..).map(key_of).zip(self.one_or_many())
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

    pub fn is_empty_list(self) -> bool {
        self.raw.and_then(DeValue::as_array).is_some_and(|list| list.is_empty())
    }

    /// Warns of a list that is there and empty.
    #[must_use]
    pub fn filled(self) -> Self {
        if self.is_empty_list() {
            self.warn(format_args!("{:?} is empty, so this does nothing", self.key));
        }
        self
    }

    /// For a table that is known by the one key that names its kind: that key, and what `kinds` has
    /// for it. Messages call the table `noun`, and an unknown key `what`.
    pub fn kind<T: Copy>(
        self,
        noun: &str,
        what: &str,
        kinds: &[(&'static str, T)],
    ) -> Option<(&'static str, T)> {
        let kind = self.entries().find_map(|key| kinds.iter().find(|(kind, _)| *kind == key.key()));
        match (kind, self.entries().next()) {
            (None, Some(first)) => first.unknown(what, first.key(), kinds.iter().map(|it| it.0)),
            (None, None) if self.is_table() => self.error(format_args!("the {noun} is empty")),
            _ => {}
        }
        kind.copied()
    }

    /// The entries of a table, in the order written.
    pub fn entries(self) -> impl Iterator<Item = Value<'a>> {
        let table = self.expect("a table", DeValue::as_table);
        table.into_iter().flatten().map(move |(key, raw)| Self {
            key_span: Some(ends(key)),
            ..self.child(key.get_ref(), raw).declared_in(self)
        })
    }
}
