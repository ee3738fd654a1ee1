//! Loads conditions and expressions, and the `requires` key that holds them.

mod functions;
mod operands;
mod parse;

use gavel_protocol::PropId;

use super::Names;
use crate::{
    data::Value,
    defs::{Amount, Condition, Requirement, Requirements},
};

/// Where a condition is written.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub names: &'a Names<'a>,
    /// Clients check it too, so it cannot ask for a secret.
    pub is_public: bool,
    /// The prop that `:Open` asks about.
    pub prop: Option<PropId>,
    /// An ability is under way, so `held` and the like are known.
    has_use: bool,
    /// There is a target.
    has_hit: bool,
}

impl Names<'_> {
    /// For conditions that clients check too.
    pub fn public(&self) -> Place<'_> {
        Place { names: self, is_public: true, prop: None, has_use: false, has_hit: false }
    }

    pub fn on_server(&self) -> Place<'_> {
        Place { is_public: false, ..self.public() }
    }

    /// For the timing and costs of an ability, which clients work out too.
    pub fn in_use(&self) -> Place<'_> {
        Place { has_use: true, ..self.public() }
    }

    /// For steps and outcomes.
    pub fn on_hit(&self) -> Place<'_> {
        Place { has_use: true, has_hit: true, ..self.on_server() }
    }
}

impl Place<'_> {
    /// Within a prop's own table.
    pub fn of_prop(self, prop: PropId) -> Self {
        Self { prop: Some(prop), ..self }
    }

    /// None if it is absent, or wrong.
    pub fn condition(self, value: Value) -> Option<Condition> {
        parse::condition(value.text()?, value, self)
    }

    /// A number or an expression, within the range of its key. None if it is absent, or wrong.
    pub fn amount(self, value: Value) -> Option<Amount> {
        if !value.is_text() {
            return value.any_number().map(Amount::from);
        }
        let expression = parse::expression(value.text()?, value, self)?;
        let range = value.any_range();
        let constant = Amount::computed(expression.clone(), (f32::MIN, f32::MAX)).fixed();
        constant.map_or(Some(0.0), |it| value.check(it, &range))?;
        Some(Amount::computed(expression, range.into_inner()))
    }

    /// The same, for a key that has a default.
    pub fn amount_or_default(self, value: Value) -> Amount {
        value.or_default(|it| self.amount(it))
    }

    /// Clients work it out too.
    pub fn shared(self) -> Self {
        Self { is_public: true, ..self }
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
