//! What some states and tags block, and what they make possible.

use gavel_protocol::{Blocker, BlockerKind};
use gavel_sim::{Rules, UnknownName};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Effects<'a> {
    states: &'a [String],
    tags: &'a [String],
    phase: &'a str,
    blocked: Vec<Blocked<'a>>,
    /// The actions that are permitted only with them.
    enabled: Vec<&'a str>,
    /// The actions that end one of the states.
    exits: Vec<&'a str>,
}

#[derive(Serialize)]
struct Blocked<'a> {
    action: &'a str,
    blocks: Vec<Blocker>,
}

impl<'a> Effects<'a> {
    pub fn of(
        rules: &'a Rules,
        states: &'a [String],
        phase: &'a str,
        tags: &'a [String],
    ) -> Result<Self, UnknownName> {
        let (mut blocked, mut enabled) = (Vec::new(), Vec::new());
        for action in rules.grid().iter().map(|row| row.action) {
            match rules.explain(action, states, phase, tags)? {
                Ok(()) if rules.explain(action, &states[..0], phase, &tags[..0])?.is_err() => {
                    enabled.push(action);
                }
                Ok(()) => {}
                Err(refusal) => {
                    // What is only missing is not these states' doing.
                    let mut blocks = refusal.blockers;
                    blocks.retain(|it| {
                        matches!(
                            it.kind,
                            BlockerKind::State | BlockerKind::Phase | BlockerKind::Tag
                        )
                    });
                    blocked.extend((!blocks.is_empty()).then_some(Blocked { action, blocks }));
                }
            }
        }
        let held = states.iter().filter_map(|name| rules.states().id(name));
        let exits = held.flat_map(|id| &rules.states()[id].exits);
        let mut exits: Vec<&str> = exits.map(|&action| rules.actions().name(action)).collect();
        exits.sort_unstable();
        exits.dedup();
        Ok(Self { states, tags, phase, blocked, enabled, exits })
    }

    pub fn text(&self, actions: usize) -> String {
        let held = [self.states, self.tags].concat().join(" + ");
        let (count, phase) = (self.blocked.len(), self.phase);
        let mut lines =
            vec![format!("{held}, in the phase {phase}, blocks {count} of {actions} actions")];
        let margin = self.blocked.iter().map(|it| it.action.chars().count()).max().unwrap_or(0);
        for Blocked { action, blocks } in &self.blocked {
            let names: Vec<&str> = blocks.iter().map(|it| it.name.as_str()).collect();
            let names = names.join(", ");
            let culprits = if names == held { String::new() } else { format!("({names}) ") };
            let reason = blocks.iter().find_map(|it| it.reason.as_ref());
            let reason = reason.map(ToString::to_string).unwrap_or_default();
            lines.push(format!("  {action:margin$}  {culprits}{reason}").trim_end().to_owned());
        }
        for (title, actions) in [("Makes possible", &self.enabled), ("Ended by", &self.exits)] {
            if !actions.is_empty() {
                lines.push(format!("{title}: {}", actions.join(", ")));
            }
        }
        lines.join("\n")
    }
}
