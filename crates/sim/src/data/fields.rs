//! Reads of tables whose keys are fixed. Only a declared key can be asked for.

use std::{cell::RefCell, fmt::Display};

use gavel_protocol::{Text, TickRate};
use glam::Vec3;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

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

    /// A key of a table that is read and checked elsewhere.
    pub fn peek(self, key: &'static str) -> Self {
        let raw = self.raw.and_then(DeValue::as_table).and_then(|table| table.get(key));
        raw.map_or(self.absent(), |raw| self.entry(key, raw))
    }

    /// A value within this table, with the declaration that it has there.
    pub(super) fn entry(self, key: &'a str, raw: &'a Spanned<DeValue<'a>>) -> Self {
        let child = self.child(key, raw);
        match (self.forms.iter().find(|it| matches!(it, Form::Map { .. })), self.declared_table()) {
            (Some(Form::Map { of, .. }), _) => Self { forms: of, ..child },
            (_, table) => {
                table.and_then(|it| it.key(key)).map_or(child, |it| child.declared_by(it))
            }
        }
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

    pub fn get(&self, key: &'static str) -> Value<'a> {
        let Some(declared) = self.declared.key(key) else {
            panic!("{}.{key} is not declared in schema/keys", self.declared.name);
        };
        self.find(key).declared_by(declared)
    }

    /// A key that a mode in Rust adds to `[mode]`, and that is declared by being read.
    pub fn of_mode(&self, key: &'static str, form: Option<Form>) -> Value<'a> {
        let declared = form.map(|form| Key::new(key, vec![form], "A key of a mode in Rust."));
        self.value.document.report.mode_keys.borrow_mut().extend(declared);
        Value { forms: &[], absence: Absence::Nothing, ..self.find(key) }
    }

    fn find(&self, key: &'static str) -> Value<'a> {
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&key) {
            asked.push(key);
        }
        // Every base is asked, so that none reports the key as unknown.
        let inherited = self.bases.iter().rev().map(|base| base.find(key));
        let inherited = inherited.fold(None, |far, near| near.raw.map(|_| near).or(far));
        match self.table.and_then(|table| table.get(key)) {
            Some(raw) => self.value.child(key, raw),
            None => inherited.unwrap_or(Value { key, raw: None, key_span: None, ..self.value }),
        }
    }

    /// Like [`Self::get`], but absence is a fault.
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

    pub fn number(&self, key: &'static str) -> f32 {
        self.get(key).or_default(Value::number)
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

    /// What players call a definition in `section`: its `name`, or else its own key.
    pub fn title(&self, section: &str) -> Text {
        let key = format!("{section}.{}.name", self.value.key);
        let given = self.get("name").phrase(&key);
        given.unwrap_or_else(|| self.value.keyed(Text::new(key, self.value.key)))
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
                    Some(hint) => {
                        at_key.error_with_hint(
                            format!("unknown key {name:?}"),
                            Some(hint.to_owned()),
                        );
                    }
                    None => at_key.unknown("key", name, asked.iter().copied()),
                }
            }
        }
    }
}
