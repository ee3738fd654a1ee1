//! Finds definitions that would set each other off for ever.

use std::collections::BTreeMap;

use gavel_protocol::{AbilityId, AreaId, EffectId, ProjectileId};

use super::Names;
use crate::{
    Rules,
    data::Value,
    defs::{AbilityDef, Outcome, Step, Target, Trigger},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Ability(AbilityId),
    Effect(EffectId),
    Projectile(ProjectileId),
    Area(AreaId),
    Entity(gavel_protocol::EntityDefId),
    /// Damage being dealt. Deaths are no node, as a life has only one.
    Damage,
}

type Graph = BTreeMap<Node, Vec<Node>>;

pub(super) fn check(
    names: &Names,
    Rules { abilities, effects, projectiles, areas, entities, .. }: &Rules,
) {
    // A cooldown breaks a cycle: the ability cannot answer its own echo.
    let answers_damage = |def: &AbilityDef| {
        def.cooldown.is_none()
            && matches!(
                def.trigger,
                Some(Trigger::Damaged | Trigger::DealtDamage | Trigger::Blocked)
            )
    };
    let answering = abilities.iter().filter(|(_, def)| answers_damage(def));
    let answers = answering.clone().map(|(id, _)| Node::Ability(id));
    let mut graph = Graph::from([(Node::Damage, answers.collect())]);
    graph.extend(answering.map(|(id, def)| (Node::Ability(id), after_steps(&def.steps))));
    graph.extend(effects.iter().map(|(id, it)| (Node::Effect(id), after(&it.outcomes))));
    graph.extend(projectiles.iter().map(|(id, it)| (Node::Projectile(id), after_steps(&it.steps))));
    graph.extend(areas.iter().map(|(id, def)| (Node::Area(id), after(&def.outcomes))));

    graph.extend(entities.iter().map(|(id, it)| (Node::Entity(id), after_steps(&it.steps))));
    while let Some(cycle) = find_cycle(&mut graph) {
        let places: Vec<Option<Value>> =
            cycle.iter().map(|&node| definition(node, names)).collect();
        let name = |place: &Option<Value>| place.map_or("damage", Value::key).to_owned();
        let path = Vec::from_iter(places.iter().chain(places.first()).map(name)).join(" -> ");
        let advice =
            if cycle.contains(&Node::Damage) { "; give the ability a `cooldown`" } else { "" };
        if let Some(place) = places.iter().flatten().next() {
            place.error(format_args!("these set each other off without end: {path}{advice}"));
        }
        graph.remove(&cycle[0]);
    }
}

fn after(outcomes: &[Outcome]) -> Vec<Node> {
    let node = |outcome: &Outcome| match *outcome {
        Outcome::Apply(id) => Some(Node::Effect(id)),
        Outcome::Area(id) => Some(Node::Area(id)),
        Outcome::Spawn(ref it) => match it.prefab {
            crate::defs::Prefab::Plain(id) => Some(Node::Entity(id)),
            _ => None,
        },
        Outcome::Damage(_) | Outcome::Set { .. } => Some(Node::Damage),
        _ => None,
    };
    outcomes.iter().filter_map(node).collect()
}

fn after_steps(steps: &[Step]) -> Vec<Node> {
    let launched = steps.iter().filter_map(|step| match step.target {
        Target::Projectile { projectile, .. } => Some(Node::Projectile(projectile)),
        _ => None,
    });
    launched.chain(steps.iter().flat_map(|step| after(&step.outcomes))).collect()
}

/// Walks forward from any node, removing those that lead nowhere, until it meets its own path.
fn find_cycle(graph: &mut Graph) -> Option<Vec<Node>> {
    let mut path: Vec<Node> = Vec::new();
    while let Some(&last) = path.last().or(graph.keys().next()) {
        if path.is_empty() {
            path.push(last);
        }
        match graph[&last].iter().copied().find(|next| graph.contains_key(next)) {
            Some(next) if let Some(start) = path.iter().position(|&node| node == next) => {
                return Some(path.split_off(start));
            }
            Some(next) => path.push(next),
            None => {
                graph.remove(&last);
                path.pop();
            }
        }
    }
    None
}

fn definition<'a>(node: Node, names: &Names<'a>) -> Option<Value<'a>> {
    match node {
        Node::Ability(id) => names.abilities.get(id),
        Node::Effect(id) => names.effects.get(id),
        Node::Projectile(id) => names.projectiles.get(id),
        Node::Area(id) => names.areas.get(id),
        Node::Entity(id) => names.entities.get(id),
        Node::Damage => None,
    }
    .copied()
}
