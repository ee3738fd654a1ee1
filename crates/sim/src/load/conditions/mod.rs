//! Loads conditions, and the `requires` key that holds them.

mod operands;
mod parse;

use gavel_protocol::PropId;

use super::Names;
use crate::{
    data::Value,
    defs::{Condition, Requirement, Requirements},
};

/// Where a condition is written.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub names: &'a Names<'a>,
    /// Clients check it too, so it cannot ask for a secret.
    pub is_public: bool,
    /// The prop that `:Open` asks about.
    pub prop: Option<PropId>,
}

impl Names<'_> {
    /// For conditions that clients check too.
    pub fn public(&self) -> Place<'_> {
        Place { names: self, is_public: true, prop: None }
    }

    pub fn on_server(&self) -> Place<'_> {
        Place { names: self, is_public: false, prop: None }
    }
}

impl Place<'_> {
    /// Within a prop's own table.
    pub fn of_prop(self, prop: PropId) -> Self {
        Self { prop: Some(prop), ..self }
    }

    /// None if it is absent, or wrong.
    pub fn condition(self, value: Value) -> Option<Condition> {
        parse::parse(value.text()?, value, self)
    }

    /// A condition, `{ condition, reason, badge }`, or a list of either. `key` begins the keys of
    /// their texts.
    pub fn requirements(self, value: Value, key: &str) -> Requirements {
        let each = value.numbered(format!("{key}.requires"));
        Requirements(each.filter_map(|(key, entry)| self.requirement(entry, &key)).collect())
    }

    fn requirement(self, entry: Value, key: &str) -> Option<Requirement> {
        let (written, reason, badge) = match entry.is_table().then(|| entry.fields()) {
            Some(it) => (it.get("condition"), it.phrase("reason", key), it.phrase("badge", key)),
            None => (entry, None, None),
        };
        let condition = self.condition(written)?;
        Some(Requirement { condition, source: written.text()?.to_owned(), reason, badge })
    }
}
