//! The whole table: a row for each action, and a column for each state and phase.

use gavel_sim::{GridRow, Rules};
use serde_json::{Value, json};

const PHASE: &str = " (phase)";

/// Columns that belong together: the states of one layer, or the phases.
struct Group<'a> {
    names: Vec<&'a str>,
    are_phases: bool,
}

pub(super) fn json(rules: &Rules) -> Value {
    let states = rules.states().iter();
    let states =
        states.map(|(id, it)| json!({ "name": rules.states().name(id), "layer": it.layer }));
    json!({
        "game": rules.name(), "table": rules.table(), "tables": rules.tables().collect::<Vec<_>>(),
        "states": states.collect::<Vec<_>>(), "phases": rules.phases().names().collect::<Vec<_>>(),
        "actions": rules.grid(),
    })
}

/// In as many parts as it takes to fit lines of `width`.
pub(super) fn text(rules: &Rules, width: usize) -> String {
    let rows = rules.grid();
    let margin = rows.iter().map(|row| short(row).chars().count()).max().unwrap_or(0);
    let tables: Vec<&str> = rules.tables().collect();
    let mut lines = vec![
        format!("{}, table {} (of {})", rules.name(), rules.table(), tables.join(", ")),
        "x blocks the action    R is required (one of them)    . has no say".to_owned(),
    ];
    let phases = rules.phases().names().map(|name| name.len() + PHASE.len());
    let overhang = rules.states().names().map(str::len).chain(phases).max().unwrap_or(0);
    for part in parts(groups(rules), width.saturating_sub(margin + overhang)) {
        lines.push(String::new());
        // Each name begins above its column, and a line leads down from it.
        let mut lead = " ".repeat(margin);
        for group in &part {
            lead.push(' ');
            for name in &group.names {
                let suffix = if group.are_phases { PHASE } else { "" };
                lines.push(format!("{lead} {name}{suffix}"));
                lead.push_str(" |");
            }
        }
        for row in &rows {
            let marks = part.iter().map(|group| marks(row, group));
            lines.push(format!("{:margin$}{}", short(row), marks.collect::<String>()));
        }
    }
    let notes: Vec<String> = rows.iter().filter_map(note).collect();
    if !notes.is_empty() {
        lines.push("\nTags and conditions".to_owned());
        lines.extend(notes);
    }
    lines.join("\n")
}

fn short<'a>(row: &GridRow<'a>) -> &'a str {
    row.action.strip_prefix("Action.").unwrap_or(row.action)
}

fn marks(row: &GridRow, group: &Group) -> String {
    let cells = group.names.iter().flat_map(|name| [' ', mark(row, group, name)]);
    [' '].into_iter().chain(cells).collect()
}

fn mark(row: &GridRow, group: &Group, name: &str) -> char {
    let blocked = if group.are_phases { &row.blocked_phases } else { &row.blocked_states };
    if blocked.contains(&name) {
        'x'
    } else if !group.are_phases && row.required_states.iter().any(|any| any.contains(&name)) {
        'R'
    } else {
        '.'
    }
}

fn note(row: &GridRow) -> Option<String> {
    let kinds = [
        ("blocked by", &row.blocked_tags),
        ("needs", &row.required_tags),
        ("only if", &row.conditions),
    ];
    let said = kinds.iter().filter(|(_, names)| !names.is_empty());
    let said: Vec<String> =
        said.map(|(verb, names)| format!("{verb} {}", names.join(", "))).collect();
    (!said.is_empty()).then(|| format!("  {}: {}", short(row), said.join("; ")))
}

fn groups(rules: &Rules) -> Vec<Group<'_>> {
    let mut layers: Vec<(&str, Vec<&str>)> = Vec::new();
    for (id, state) in rules.states().iter() {
        let name = rules.states().name(id);
        match layers.iter_mut().find(|(layer, _)| *layer == state.layer) {
            Some((_, names)) => names.push(name),
            None => layers.push((&state.layer, vec![name])),
        }
    }
    let layers = layers.into_iter().map(|(_, names)| Group { names, are_phases: false });
    layers.chain([Group { names: rules.phases().names().collect(), are_phases: true }]).collect()
}

/// Splits a group only if it is too wide alone.
fn parts(groups: Vec<Group>, room: usize) -> Vec<Vec<Group>> {
    let (mut parts, mut left) = (Vec::<Vec<Group>>::new(), 0);
    for group in groups {
        for names in group.names.chunks((room.saturating_sub(1) / 2).max(1)) {
            let (width, piece) = (1 + 2 * names.len(), Group { names: names.to_vec(), ..group });
            match parts.last_mut().filter(|_| width <= left) {
                Some(part) => part.push(piece),
                None => {
                    parts.push(vec![piece]);
                    left = room;
                }
            }
            left = left.saturating_sub(width);
        }
    }
    parts
}
