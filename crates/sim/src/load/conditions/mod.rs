//! Loads conditions, and the `requires` key that holds them.

mod operands;
mod parse;

use std::fmt::Display;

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

impl<'a> Place<'a> {
    pub fn public(names: &'a Names<'a>) -> Self {
        Self { names, is_public: true, prop: None }
    }

    pub fn on_server(names: &'a Names<'a>) -> Self {
        Self { names, is_public: false, prop: None }
    }
}

/// None if it is absent, or wrong.
pub(crate) fn condition(value: Value, place: Place) -> Option<Condition> {
    parse::parse(value.text()?, value, place)
}

/// A condition, `{ condition, reason, badge }`, or a list of either. `key` begins their texts' keys.
pub(crate) fn requirements(value: Value, key: impl Display, place: Place) -> Requirements {
    let each = value.one_or_many().enumerate();
    let read = |(index, entry): (usize, Value)| match index {
        0 => requirement(entry, format_args!("{key}.requires"), place),
        _ => requirement(entry, format_args!("{key}.requires.{}", index + 1), place),
    };
    Requirements(each.filter_map(read).collect())
}

pub(super) fn requirement(entry: Value, key: impl Display, place: Place) -> Option<Requirement> {
    let (written, reason, badge) = match entry.is_table().then(|| entry.fields()) {
        Some(fields) => (
            fields.need("condition"),
            fields.get("reason").phrase(format_args!("{key}.reason")),
            fields.get("badge").phrase(format_args!("{key}.badge")),
        ),
        None => (entry, None, None),
    };
    let condition = condition(written, place)?;
    Some(Requirement { condition, source: written.text()?.to_owned(), reason, badge })
}
