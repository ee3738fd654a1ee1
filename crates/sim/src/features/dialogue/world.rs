//! Walks a player through a dialogue graph.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gavel_protocol::{
    Blocker, BlockerKind, Cause, Choice, DialogueStep, Ending, Intent, NodeId, Op, PlayerId,
    PropId, StoryEvent,
};
use serde::{Deserialize, Serialize};

use crate::{
    Game, World,
    character::{Verdict, refuse, verdict},
    defs::{ChoiceDef, DialogueDef, Facts, NodeDef, Verb, choice_id},
    features::{puzzles, story},
    world::Before,
};

/// The most jumps in a row. Conditions can make a loop that loading cannot see.
const MAX_HOPS: usize = 32;

pub(crate) type State = BTreeMap<PlayerId, Progress>;

/// How far one player has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    steps_taken: u16,
    /// The nodes and choices that it has been through.
    visited: BTreeSet<String>,
    /// As it was last told.
    dialogue: Option<DialogueStep>,
}

fn progress(world: &World, player: PlayerId) -> Option<&Progress> {
    world.features().dialogue.get(&player)
}

fn progress_mut(world: &mut World, player: PlayerId) -> &mut Progress {
    world.features_mut().dialogue.entry(player).or_default()
}

pub(crate) fn step(world: &mut World) {
    for player in world.features().dialogue.keys().copied().collect::<Vec<_>>() {
        run_dialogue(world, player, story::is_refresh_due(world));
        if !world.knows(player) {
            world.features_mut().dialogue.remove(&player);
        }
    }
}

/// After a reload, frees those whose prop is gone.
pub(crate) fn migrate(world: &mut World, before: &Before) {
    for (&player, was) in &before.world.features().dialogue {
        if was.dialogue.is_some() && world.dialogue(player).is_none() {
            story::leave(world, player, Verb::LeaveDialogue);
        }
    }
}

/// The graph of one prop.
#[derive(Clone, Copy)]
struct DialogueGraph<'g> {
    prop: PropId,
    name: &'g str,
    def: &'g DialogueDef,
}

impl<'g> DialogueGraph<'g> {
    fn at(prop: PropId, game: &'g Game) -> Option<Self> {
        let (id, all) = (game.rules.props.get(prop)?.dialogue?, &game.secrets.story.dialogues);
        Some(Self { prop, name: all.name(id), def: all.get(id)? })
    }

    fn resume(step: &DialogueStep, game: &'g Game) -> Option<(Self, NodeId)> {
        let graph = Self::at(step.prop, game)?;
        // A reload may have left the node with nothing to show.
        let node = graph.def.nodes.id(&step.node).filter(|&it| graph.node(it).text.is_some())?;
        Some((graph, node))
    }

    fn node(self, id: NodeId) -> &'g NodeDef {
        &self.def.nodes[id]
    }

    /// How a visit to a node, or with a name to one of its choices, is remembered.
    fn mark(self, node: NodeId, choice: &str) -> String {
        format!("{}/{}/{choice}", self.name, self.def.nodes.name(node))
    }

    /// What locks a choice: its own gate, and then its destination's. None if it is hidden.
    fn judge(self, choice: &ChoiceDef, facts: Facts) -> Option<Vec<Blocker>> {
        let guards = || [&choice.guard].into_iter().chain(choice.to.map(|to| &self.node(to).guard));
        let is_shown = guards().all(|guard| guard.is_shown(facts));
        is_shown.then(|| guards().flat_map(|guard| guard.requires.blockers(facts)).collect())
    }
}

impl World {
    /// The step that the player is at.
    pub fn dialogue(&self, player: PlayerId) -> Option<&DialogueStep> {
        progress(self, player)?.dialogue.as_ref()
    }
}

/// `open`, `locked` or `hidden`, as the player was last told. None if there is no such choice.
pub(crate) fn choice_status(world: &World, player: PlayerId, name: &str) -> Option<&'static str> {
    let step = world.dialogue(player)?;
    let (graph, node) = DialogueGraph::resume(step, &world.game)?;
    graph.node(node).choices.iter().find(|it| it.name == name)?;
    Some(match step.choices.iter().find(|it| it.name == name) {
        Some(choice) if choice.is_takeable() => "open",
        Some(_) => "locked",
        None => "hidden",
    })
}

pub(crate) fn start(world: &mut World, player: PlayerId, intent: Intent) -> Verdict {
    let (game, prop) = (Arc::clone(&world.game), PropId(intent.subject));
    let Some(graph) = DialogueGraph::at(prop, &game) else {
        return refuse(BlockerKind::Target, "a prop with a dialogue");
    };
    if let Some(step) = world.dialogue(player) {
        return refuse(BlockerKind::Busy, game.rules.props.name(step.prop));
    }
    let (guard, facts) = (&graph.node(graph.def.start).guard, story::facts_of(world, player));
    if !guard.is_shown(facts) || !world.is_under_way() {
        return refuse(BlockerKind::NoEffect, game.rules.props.name(prop));
    }
    verdict(guard.requires.blockers(facts).collect())?;
    puzzles::close_puzzle(world, player, Ending::Interrupted);
    story::join(world, player, Verb::LeaveDialogue);
    arrive(world, player, graph, graph.def.start);
    Ok(())
}

pub(crate) fn reply(world: &mut World, player: PlayerId, intent: Intent) -> Verdict {
    let (game, number) = (Arc::clone(&world.game), intent.subject);
    let found = world.dialogue(player).and_then(|it| Some((it, DialogueGraph::resume(it, &game)?)));
    let Some((step, (graph, node))) = found else {
        return refuse(BlockerKind::NoEffect, "one who is in no conversation");
    };
    if number != step.number {
        let stale = Blocker::new(BlockerKind::Stale, "this one");
        return Err(vec![stale.with_term("step", number.into(), Op::Equal, step.number.into())]);
    }
    let choice = graph.node(node).choices.iter().find(|it| choice_id(&it.name) == intent.detail);
    let judged = choice.and_then(|it| Some((it, graph.judge(it, story::facts_of(world, player))?)));
    let Some((choice, blockers)) = judged else {
        return refuse(BlockerKind::Unknown, "such choice");
    };
    verdict(blockers)?;
    progress_mut(world, player).visited.insert(graph.mark(node, &choice.name));
    story::apply_to_pawn(world, Some(player), &choice.outcomes, Cause::Prop(graph.prop));
    match choice.to {
        Some(next) => arrive(world, player, graph, next),
        None => end_dialogue(world, player, Ending::Completed),
    }
    Ok(())
}

fn arrive(world: &mut World, player: PlayerId, graph: DialogueGraph, mut at: NodeId) {
    for _ in 0..=MAX_HOPS {
        let node = graph.node(at);
        progress_mut(world, player).visited.insert(graph.mark(at, ""));
        story::apply_to_pawn(world, Some(player), &node.outcomes, Cause::Prop(graph.prop));
        let facts = story::facts_of(world, player);
        match node.jumps.iter().find(|it| it.when.as_ref().is_none_or(|it| it.holds(facts))) {
            Some(jump) => at = jump.to,
            None if node.text.is_some() => {
                let part = progress_mut(world, player);
                let number = part.steps_taken.checked_add(1).unwrap_or(1);
                part.steps_taken = number;
                return show_step(world, player, graph, at, number);
            }
            None => return part_from(world, player, graph.prop, Ending::Completed),
        }
    }
    world.note_limit(1);
    part_from(world, player, graph.prop, Ending::Interrupted);
}

/// Tells the player of a step, unless it knows of it just as it is.
fn show_step(world: &mut World, player: PlayerId, graph: DialogueGraph, at: NodeId, number: u16) {
    let (node, facts) = (graph.node(at), story::facts_of(world, player));
    let is_visited = |mark| progress(world, player).is_some_and(|it| it.visited.contains(&mark));
    let offer = |def: &ChoiceDef| {
        Some(Choice {
            blockers: graph.judge(def, facts)?,
            id: choice_id(&def.name),
            name: def.name.clone(),
            text: def.text.clone(),
            picture: def.picture.clone(),
            visited: is_visited(graph.mark(at, &def.name))
                || def.to.is_some_and(|to| is_visited(graph.mark(to, ""))),
        })
    };
    let mut step = DialogueStep::default();
    (step.prop, step.number, step.node) = (graph.prop, number, graph.def.nodes.name(at).into());
    step.speaker = node.speaker.as_ref().unwrap_or(&facts.rules.props[graph.prop].name).clone();
    (step.text, step.picture) = (node.text.clone().unwrap_or_default(), node.picture.clone());
    step.choices = node.choices.iter().filter_map(offer).collect();
    if world.dialogue(player) != Some(&step) {
        progress_mut(world, player).dialogue = Some(step.clone());
        story::emit_to(world, player, StoryEvent::Dialogue(step));
    }
}

fn run_dialogue(world: &mut World, player: PlayerId, refresh: bool) {
    let Some(step) = world.dialogue(player) else { return };
    let game = Arc::clone(&world.game);
    let (prop, number, place) = (step.prop, step.number, DialogueGraph::resume(step, &game));
    match (story::hindrance(world, player, (Verb::StartDialogue, Verb::LeaveDialogue), prop), place)
    {
        (None, Some((graph, at))) if refresh => show_step(world, player, graph, at, number),
        (None, Some(_)) => {}
        (ending, _) => end_dialogue(world, player, ending.unwrap_or(Ending::Interrupted)),
    }
}

pub(crate) fn leave(world: &mut World, player: PlayerId, _: Intent) -> Verdict {
    end_dialogue(world, player, Ending::Left);
    Ok(())
}

fn end_dialogue(world: &mut World, player: PlayerId, ending: Ending) {
    if let Some(prop) = world.dialogue(player).map(|step| step.prop) {
        part_from(world, player, prop, ending);
    }
}

/// The one clean-up, however a conversation ends.
fn part_from(world: &mut World, player: PlayerId, prop: PropId, ending: Ending) {
    progress_mut(world, player).dialogue = None;
    story::leave(world, player, Verb::LeaveDialogue);
    story::emit_to(world, player, StoryEvent::DialogueEnded { prop, ending });
}
