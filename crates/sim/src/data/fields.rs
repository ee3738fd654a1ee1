//! Reads of tables whose keys are fixed. Only a declared key can be asked for.

use std::{cell::RefCell, fmt::Display, str::FromStr};

use gavel_protocol::{Text, TickRate};
use glam::Vec3;
use toml::de::{DeTable, DeValue};

use super::{Document, Value, syntax, value::ends};
use crate::schema::keys::{self, Absence, Form, Key, KeyTable};

impl<'a> Value<'a> {
    /// A table whose keys are fixed. An absent one reads as empty.
    pub fn fields(self) -> Fields<'a> {
        let Some(declared) = self.declared_table() else {
            panic!("{:?} is not declared as a table in schema/keys", self.key);
        };
        let table = self.expect("a table", DeValue::as_table);
        // It is read for all definitions at once, and not by each one's loader.
        let asked = RefCell::new(declared.key("meta").map(|key| key.name).into_iter().collect());
        Fields { value: self, declared, table, asked, bases: Vec::new() }
    }

    /// Like [`Self::fields`], for a table that means something by being there.
    pub fn present_fields(self) -> Option<Fields<'a>> {
        self.is_present().then(|| self.fields())
    }

    /// One key of a table whose other keys, and whose being a table, are judged elsewhere.
    pub fn peek(self, key: &'static str) -> Self {
        self.under(key).declared_in(self)
    }

    /// The value of `key` in this table, or the place where it would be.
    fn under(self, key: &'static str) -> Self {
        match self.raw.and_then(DeValue::as_table).and_then(|table| table.get(key)) {
            Some(raw) => self.child(key, raw),
            None => Self {
                key,
                raw: None,
                key_span: None,
                forms: &[],
                absence: Absence::Nothing,
                ..self
            },
        }
    }

    /// With the declaration that its key has in `table`.
    pub(super) fn declared_in(self, table: Self) -> Self {
        if let Some(Form::Map { of, .. }) =
            table.forms.iter().find(|it| matches!(it, Form::Map { .. }))
        {
            return Self { forms: of, ..self };
        }
        let declared = table.declared_table().and_then(|it| it.key(self.key));
        declared.map_or(self, |it| self.declared_by(it))
    }

    fn declared_table(self) -> Option<&'static KeyTable> {
        self.forms.iter().find_map(|form| match form {
            Form::Table(name) => Some(keys::table(name)),
            _ => None,
        })
    }
}

/// A table being read. Dropping it reports each key that nobody asked for.
pub(crate) struct Fields<'a> {
    value: Value<'a>,
    declared: &'static KeyTable,
    table: Option<&'a DeTable<'a>>,
    asked: RefCell<Vec<&'static str>>,
    /// Asked in turn for a key that it lacks.
    bases: Vec<Fields<'a>>,
}

impl<'a> Fields<'a> {
    #[must_use]
    pub fn inheriting(mut self, bases: Vec<Value<'a>>) -> Self {
        self.bases = bases.into_iter().map(Value::fields).collect();
        self
    }

    /// The absence of a key that is declared as required is reported.
    pub fn get(&self, key: &'static str) -> Value<'a> {
        let value = self.optional(key);
        if matches!(value.absence, Absence::Fault) { self.require(value) } else { value }
    }

    pub fn has(&self, key: &'static str) -> bool {
        self.get(key).is_present()
    }

    /// For a required key whose absence the caller has better words for.
    pub fn optional(&self, key: &'static str) -> Value<'a> {
        let Some(declared) = self.declared.key(key) else {
            panic!("{}.{key} is not declared in schema/keys", self.declared.name);
        };
        self.find(key).declared_by(declared)
    }

    /// A key that a mode in Rust adds to `[mode]`, and that is declared by being read.
    pub fn of_mode(&self, key: &'static str, form: Option<Form>) -> Value<'a> {
        let declared = form.map(|form| Key::new(key, vec![form], "A key of a mode in Rust."));
        self.value.document.report.mode_keys.borrow_mut().extend(declared);
        self.find(key)
    }

    fn find(&self, key: &'static str) -> Value<'a> {
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&key) {
            asked.push(key);
        }
        // Every base is asked, so that none reports the key as unknown.
        let inherited = self.bases.iter().rev().map(|base| base.find(key));
        let inherited = inherited.fold(None, |far, near| near.raw.map(|_| near).or(far));
        let own = self.value.under(key);
        inherited.filter(|_| !own.is_present()).unwrap_or(own)
    }

    /// For a key that is required only in some cases.
    pub fn need(&self, key: &'static str) -> Value<'a> {
        self.require(self.get(key))
    }

    pub fn require(&self, value: Value<'a>) -> Value<'a> {
        let key = value.key;
        if !value.is_present() && self.table.is_some() {
            match self.value.key {
                Document::TOP => self.error(format_args!("the file lacks the key {key:?}")),
                table => self.error(format_args!("{table:?} lacks the key {key:?}")),
            }
        }
        value
    }

    /// The key's value, or else its declared default, as with the reads below.
    pub fn flag(&self, key: &'static str) -> bool {
        self.get(key).or_default(Value::flag)
    }

    /// For a required key that is absent or at fault, the least that it could be stands in.
    pub fn number(&self, key: &'static str) -> f32 {
        let value = self.get(key);
        match value.absence {
            Absence::Fault => value.number().unwrap_or(*value.range().start()),
            _ => value.or_default(Value::number),
        }
    }

    pub fn integer<T: TryFrom<i128>>(&self, key: &'static str) -> T {
        self.get(key).or_default(Value::integer)
    }

    pub fn ticks(&self, key: &'static str, rate: TickRate) -> u32 {
        rate.ticks(self.number(key))
    }

    pub fn radians(&self, key: &'static str) -> f32 {
        self.number(key).to_radians()
    }

    pub fn point(&self, key: &'static str) -> Vec3 {
        self.get(key).or_default(Value::point)
    }

    pub fn choice<T: Copy>(&self, key: &'static str, options: &[(&str, T)]) -> T {
        self.get(key).or_default(|value| value.choice(options))
    }

    pub fn word<T: FromStr>(&self, key: &'static str) -> T {
        self.get(key).or_default(Value::word)
    }

    pub fn string(&self, key: &'static str) -> Option<String> {
        self.get(key).text().map(str::to_owned)
    }

    /// `min` and `max`, which it needs.
    pub fn corners(&self) -> Option<(Vec3, Vec3)> {
        self.need("min").point().zip(self.need("max").point())
    }

    /// The name of the definition that this table is.
    pub fn key(&self) -> &'a str {
        self.value.key
    }

    /// How the keys of a definition's texts begin, as `item.torch`.
    pub fn path(&self) -> String {
        format!("{}.{}", self.declared.name, self.key())
    }

    /// Words for players, whose key is `path` and then `key`.
    pub fn phrase(&self, key: &'static str, path: &str) -> Option<Text> {
        self.get(key).phrase(format_args!("{path}.{key}"))
    }

    /// What players call a definition: its `name`, or else its own key.
    pub fn title(&self) -> Text {
        let own = || self.value.keyed(Text::new(self.path() + ".name", self.key()));
        self.phrase("name", &self.path()).unwrap_or_else(own)
    }

    /// Warns that each of these keys that is given does nothing.
    pub fn warn_unused(&self, keys: &[&'static str], why: &str) {
        keys.iter().for_each(|key| self.get(key).warn_unused(why));
    }

    /// Reports each of these keys that is given as one that needs `what` beside it.
    pub fn needs(&self, keys: &[&'static str], what: &str) {
        for key in keys.iter().filter(|key| self.has(key)) {
            self.get(key).error(format_args!("`{key}` needs {what}"));
        }
    }

    pub fn error(&self, message: impl Display) {
        self.value.error(message);
    }

    pub fn value(&self) -> Value<'a> {
        self.value
    }

    /// Gives up on the table: its other keys cannot be judged.
    pub fn abandon(mut self) {
        self.table = None;
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        let asked = self.asked.get_mut();
        for key in self.table.into_iter().flat_map(|table| table.keys()) {
            let name: &str = key.get_ref();
            if !asked.contains(&name) {
                let at_key = Value { span: ends(key), key_span: None, ..self.value };
                match syntax::proper_place(name, self.value.key == Document::TOP) {
                    Some(hint) => at_key
                        .error_with_hint(format!("unknown key {name:?}"), Some(hint.to_owned())),
                    None => at_key.unknown("key", name, asked.iter().copied()),
                }
            }
        }
    }
}
