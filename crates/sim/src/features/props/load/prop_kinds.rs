//! What a prop inherits from its kinds, and the names of its states and actions.

use std::collections::BTreeSet;

use gavel_protocol::{PropId, PropStateId};

use crate::{
    data::{Fields, Value},
    defs::{Course, Mark, Play, Table},
    load::{Declared, Names, sections},
};

type Kinds<'a> = Declared<'a, PropId>;

const MAX_ANCESTORS: usize = 8;
/// Of states, and of actions.
const MAX_NAMED: usize = 64;

const MARKERS: [(&str, Mark); 7] = [
    ("@Zero", Mark::Zero),
    ("@Start", Mark::Start),
    ("@Current", Mark::Current),
    ("@Next", Mark::Next),
    ("@Loop", Mark::Loop),
    ("@Stop", Mark::Stop),
    ("@StopNow", Mark::StopNow),
];

/// The kinds that a prop extends, the nearest first.
pub(crate) fn ancestors<'a>(prop: Value<'a>, kinds: &Kinds<'a>) -> Vec<Value<'a>> {
    let (mut found, mut last) = (Vec::new(), prop);
    while let Some(kind) = last.peek("extends").id(kinds) {
        if found.len() == MAX_ANCESTORS {
            last.peek("extends").error(format_args!(
                "kinds extend each other in a circle, or over {MAX_ANCESTORS} deep"
            ));
            break;
        }
        last = kinds[kind];
        found.push(last);
    }
    found
}

/// A prop's keys, with those of its kinds where it has none.
pub(crate) fn fields<'a>(prop: Value<'a>, kinds: &Kinds<'a>) -> Fields<'a> {
    let fields = prop.fields().inheriting(ancestors(prop, kinds));
    for merged in ["extends", "state", "action"] {
        fields.get(merged);
    }
    fields
}

/// The entries under `key` of a prop and its kinds. One takes the place of a kind's of its name.
pub(crate) fn merged<'a>(prop: Value<'a>, kinds: &Kinds<'a>, key: &'static str) -> Vec<Value<'a>> {
    let layers = [prop].into_iter().chain(ancestors(prop, kinds));
    let tables: Vec<Value> = layers.map(|layer| layer.peek(key)).collect();
    let too_many = format_args!("a prop may have at most {MAX_NAMED} of {key:?}");
    sections::merged(&tables, MAX_NAMED, too_many).into_iter().map(|all| all[0]).collect()
}

/// The names of a prop's states, which conditions need before the props themselves load.
pub(crate) fn states_of<'a>(prop: Value<'a>, kinds: &Kinds<'a>) -> Table<PropStateId> {
    let mut states = Table::new(&format!("state of {}", prop.key()));
    for state in merged(prop, kinds, "state") {
        states.push(state.key(), ());
    }
    states
}

/// The kinds that no prop and no kind extends. A circle of kinds is reported on the way.
pub(crate) fn unused<'a>(props: &Declared<'a, PropId>, kinds: &Kinds<'a>) -> Vec<Value<'a>> {
    let heirs = props.iter().chain(kinds.iter());
    let used: BTreeSet<&str> =
        heirs.flat_map(|(_, &heir)| ancestors(heir, kinds)).map(Value::key).collect();
    kinds.iter().map(|(_, &kind)| kind).filter(|kind| !used.contains(kind.key())).collect()
}

/// A state or a marker. `others` are suggested too, if it is neither.
pub(crate) fn mark(name: Value, prop: PropId, names: &Names, others: &[&str]) -> Option<Mark> {
    let (text, states) = (name.text()?, &names.prop_states[prop]);
    let marker = MARKERS.iter().find(|(marker, _)| *marker == text).map(|(_, mark)| *mark);
    let found = marker.or(states.id(text).map(Mark::State));
    if found.is_none() {
        let known = others.iter().copied().chain(states.names()).chain(MARKERS.map(|it| it.0));
        let what = if others.is_empty() { "state" } else { "action or state" };
        name.unknown(&format!("{what} of {}", names.props.name(prop)), text, known);
    }
    found
}

/// An action, a state or a marker.
pub(crate) fn play(name: Value, prop: PropId, names: &Names) -> Option<Play> {
    let actions = merged(names.props[prop], &names.prop_kinds, "action");
    let (text, actions) = (name.text()?, Vec::from_iter(actions.iter().map(|it| it.key())));
    if let Some(action) = actions.iter().position(|action| *action == text) {
        return Some(Play(Course::Action(action)));
    }
    let mark = mark(name, prop, names, &actions)?;
    if mark == Mark::Loop {
        name.error("@Loop repeats the keyframes before it, so it belongs at the end of an action");
    }
    Some(Play(Course::To(mark)))
}
