//! Loads a mind's goals, and warns of those that no plan can reach.

use super::{facts::FactNames, layered};
use crate::{
    data::Value,
    defs::{Claims, Goal, MindAction},
};

pub(super) fn load(
    entries: &[Vec<Value>],
    facts: &FactNames,
    (actions, notes): (&[MindAction], u128),
) -> Vec<Goal> {
    let goal = |layers: &Vec<Value>| {
        let fields = layered(layers);
        let wants = facts.claims(fields.get("wants").filled());
        let goal = Goal {
            name: layers[0].key().to_owned(),
            priority: fields.number("priority"),
            when: facts.claims(fields.get("when")),
            wants,
            rest: fields.number("rest"),
            means: means(wants, actions),
        };
        if let Some(why) = obstacle(&goal, facts, actions, notes)
            && !layers[0].game_has_errors()
        {
            layers[0].warn(format_args!("no plan can reach the goal {:?}: {why}", goal.name));
        }
        goal
    };
    let mut goals: Vec<Goal> = entries.iter().map(goal).collect();
    goals.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    goals
}

/// The actions that give something wanted, or something that such an action needs.
fn means(mut wanted: Claims, actions: &[MindAction]) -> u128 {
    let mut means: u128 = 0;
    while let Some((index, action)) = (actions.iter().enumerate())
        .find(|(index, it)| means >> index & 1 == 0 && it.gives.shared_with(wanted) != 0)
    {
        means |= 1 << index;
        wanted = Claims { yes: wanted.yes | action.needs.yes, no: wanted.no | action.needs.no };
    }
    means
}

/// Assumes the best of every sensed fact that `when` leaves open, and that no step undoes another.
fn obstacle(goal: &Goal, facts: &FactNames, actions: &[MindAction], notes: u128) -> Option<String> {
    if goal.wants != Claims::default()
        && goal.wants.shared_with(goal.when) == goal.wants.yes | goal.wants.no
    {
        return Some("its `when` says that it is reached already".to_owned());
    }
    if goal.when.yes & notes != 0 {
        return Some("its `when` asks for a note, and a goal begins with none".to_owned());
    }
    let mut possible = Claims { yes: !notes & !goal.when.no, no: !goal.when.yes };
    let lacking = |of: Claims, it: Claims| Claims { yes: of.yes & !it.yes, no: of.no & !it.no };
    let mut given = Claims::default();
    for _ in actions {
        for action in actions {
            if lacking(action.needs, possible) == Claims::default() {
                given =
                    Claims { yes: given.yes | action.gives.yes, no: given.no | action.gives.no };
                possible = Claims { yes: possible.yes | given.yes, no: possible.no | given.no };
            }
        }
    }
    let missing = match lacking(goal.wants, possible) {
        // What may be so by chance is no goal unless some of it can be brought about.
        Claims { yes: 0, no: 0 } if goal.wants.shared_with(given) == 0 => goal.wants,
        missing => missing,
    };
    (missing != Claims::default())
        .then(|| format!("no action that it can take gives {:?}", facts.first_of(missing)))
}
