//! Loads minds. Every game has the shipped ones, but for those whose names it takes.

mod actions;
mod alone;
mod facts;
mod goals;

use std::sync::Arc;

use gavel_protocol::DefId;

use self::facts::FactNames;
use super::{Declared, MAX_DEFINITIONS, Names, Sections, sections};
use crate::{
    data::{Fields, Value},
    defs::{Mind, Perception, Skill},
};

pub use alone::MindFile;

/// The default game's file of minds.
pub(super) const SHIPPED: &str = "minds.toml";
const MAX_ANCESTORS: usize = 8;

/// Minds go by name outside the loader, so no reload has to renumber them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MindId(usize);

impl DefId for MindId {
    const KIND: &'static str = "MindId";

    fn from_index(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

pub(super) fn declare<'a>(sections: &Sections<'a>, shipped: &Fields<'a>) -> Declared<'a, MindId> {
    let mut minds: Declared<MindId> = sections.declare("mind", "mind", MAX_DEFINITIONS);
    for mind in shipped.get("mind").entries() {
        if minds.id(mind.key()).is_none() {
            minds.push(mind.key(), mind);
        }
    }
    minds
}

impl Names<'_> {
    /// The name of the mind that `value` names.
    pub fn mind(&self, value: Value) -> Option<String> {
        value.id(&self.minds).map(|id| self.minds.name(id).to_owned())
    }
}

pub(super) fn load(names: &Names) -> Vec<Arc<Mind>> {
    names.minds.iter().map(|(id, _)| Arc::new(mind(id, names))).collect()
}

fn mind(id: MindId, names: &Names) -> Mind {
    let lineage = lineage(id, names);
    let all = |key| lineage.iter().map(|it| it.get(key)).collect::<Vec<Value>>();
    let nearest = |key| all(key).into_iter().find(|it| it.is_present()).unwrap_or(all(key)[0]);
    let (facts, conditions, notes) = FactNames::load(&merged(&all("fact")), names);
    let actions = actions::load(&enabled(&all("action")), &facts, names);
    let goals = goals::load(&enabled(&all("goal")), &facts, (&actions, notes));
    if goals.is_empty() {
        lineage[0].value().warn("this mind has no goal, so it does nothing");
    }
    let leash = Some(nearest("leash")).filter(|it| !it.is_false());
    Mind {
        name: names.minds.name(id).to_owned(),
        skill: skill(&layered(&all("skill"))),
        perception: perception(&layered(&all("senses"))),
        leash: leash.and_then(Value::number),
        budget: nearest("budget").or_default(Value::integer),
        goals,
        actions,
        notes,
        conditions,
    }
}

/// A mind's table, and then those of the minds that it extends.
fn lineage<'a>(id: MindId, names: &Names<'a>) -> Vec<Fields<'a>> {
    let (mut ids, mut tables) = (vec![id], vec![names.minds[id].fields()]);
    loop {
        let extends = tables[tables.len() - 1].get("extends");
        let Some(base) = extends.id(&names.minds) else { return tables };
        if ids.contains(&base) {
            extends.error(format_args!("the mind {:?} extends itself", names.minds.name(base)));
            return tables;
        }
        if ids.len() > MAX_ANCESTORS {
            extends.error(format_args!("a mind may have at most {MAX_ANCESTORS} ancestors"));
            return tables;
        }
        ids.push(base);
        tables.push(names.minds[base].fields());
    }
}

/// One table whose keys fall back on those of the others.
fn layered<'a>(tables: &[Value<'a>]) -> Fields<'a> {
    tables[0].fields().inheriting(tables[1..].to_vec())
}

/// The entries of a lineage's tables.
fn merged<'a>(tables: &[Value<'a>]) -> Vec<Vec<Value<'a>>> {
    let most = Mind::CAPACITY;
    sections::merged(tables, most, format_args!("a mind may have at most {most} of these"))
}

/// The same, without those that `NAME = false` has removed.
fn enabled<'a>(tables: &[Value<'a>]) -> Vec<Vec<Value<'a>>> {
    let mut entries = merged(tables);
    for layers in &mut entries {
        if let [only] = layers[..]
            && only.is_false()
        {
            only.warn(format_args!("it inherits no {:?} to remove", only.key()));
        }
        layers.truncate(layers.iter().position(|it| it.is_false()).unwrap_or(layers.len()));
    }
    entries.retain(|layers| !layers.is_empty());
    entries
}

fn skill(fields: &Fields) -> Skill {
    Skill {
        reaction: fields.number("reaction"),
        aim_error: fields.radians("aim_error"),
        turn_speed: fields.radians("turn_speed"),
    }
}

fn perception(fields: &Fields) -> Perception {
    Perception {
        sight: fields.number("sight"),
        field_of_view: fields.radians("field_of_view"),
        hearing: fields.number("hearing"),
        memory: fields.number("memory"),
    }
}
