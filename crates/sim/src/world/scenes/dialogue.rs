//! Walks a player through a dialogue graph.

use std::sync::Arc;

use gavel_protocol::{
    Blocker, BlockerKind, Cause, Choice, DialogueStep, Ending, NodeId, Op, PlayerId, PropId,
    StoryEvent,
};

use super::{Answer, refuse};
use crate::{
    Game, World,
    defs::{ChoiceDef, DialogueDef, Facts, NodeDef, Verb, choice_id},
};

/// The most jumps in a row. Conditions can make a loop that loading cannot see.
const MAX_HOPS: usize = 32;

/// The graph of one prop.
#[derive(Clone, Copy)]
struct Talk<'g> {
    prop: PropId,
    name: &'g str,
    def: &'g DialogueDef,
}

impl<'g> Talk<'g> {
    fn at(prop: PropId, game: &'g Game) -> Option<Self> {
        let (id, all) = (game.rules.props.get(prop)?.dialogue?, &game.secrets.story.dialogues);
        Some(Self { prop, name: all.name(id), def: all.get(id)? })
    }

    fn resume(step: &DialogueStep, game: &'g Game) -> Option<(Self, NodeId)> {
        let talk = Self::at(step.prop, game)?;
        // A reload may have left the node with nothing to show.
        let node = talk.def.nodes.id(&step.node).filter(|&it| talk.node(it).text.is_some())?;
        Some((talk, node))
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
        self.part(player)?.dialogue.as_ref()
    }

    /// `open`, `locked` or `hidden`, as the player was last told. None if there is no such choice.
    pub(crate) fn choice_status(&self, player: PlayerId, name: &str) -> Option<&'static str> {
        let step = self.dialogue(player)?;
        let (talk, node) = Talk::resume(step, &self.game)?;
        talk.node(node).choices.iter().find(|it| it.name == name)?;
        Some(match step.choices.iter().find(|it| it.name == name) {
            Some(choice) if choice.is_takeable() => "open",
            Some(_) => "locked",
            None => "hidden",
        })
    }

    pub(super) fn start_dialogue(&mut self, player: PlayerId, prop: PropId) -> Answer {
        let game = Arc::clone(&self.game);
        let Some(talk) = Talk::at(prop, &game) else {
            return refuse(BlockerKind::Target, "a prop with a dialogue");
        };
        if let Some(step) = self.dialogue(player) {
            return refuse(BlockerKind::Busy, game.rules.props.name(step.prop));
        }
        let (guard, facts) = (&talk.node(talk.def.start).guard, self.facts_of(player));
        if !guard.is_shown(facts) || !self.is_under_way() {
            return refuse(BlockerKind::NoEffect, game.rules.props.name(prop));
        }
        let blockers: Vec<Blocker> = guard.requires.blockers(facts).collect();
        if !blockers.is_empty() {
            return Err(blockers);
        }
        self.close_puzzle(player, Ending::Interrupted);
        self.with_character(player, |character, cx| character.join_scene(Verb::LeaveDialogue, cx));
        self.arrive(player, talk, talk.def.start);
        Ok(())
    }

    pub(super) fn take_choice(&mut self, player: PlayerId, number: u16, id: u32) -> Answer {
        let game = Arc::clone(&self.game);
        let found = self.dialogue(player).and_then(|it| Some((it, Talk::resume(it, &game)?)));
        let Some((step, (talk, node))) = found else {
            return refuse(BlockerKind::NoEffect, "one who is in no conversation");
        };
        if number != step.number {
            let stale = Blocker::new(BlockerKind::Stale, "this one");
            return Err(vec![stale.with_term(
                "step",
                number.into(),
                Op::Equal,
                step.number.into(),
            )]);
        }
        let choice = talk.node(node).choices.iter().find(|it| choice_id(&it.name) == id);
        let judged = choice.and_then(|it| Some((it, talk.judge(it, self.facts_of(player))?)));
        let Some((choice, blockers)) = judged else {
            return refuse(BlockerKind::Unknown, "such choice");
        };
        if !blockers.is_empty() {
            return Err(blockers);
        }
        self.part_mut(player).visited.insert(talk.mark(node, &choice.name));
        self.apply_to_pawn(Some(player), &choice.outcomes, Cause::Prop(talk.prop));
        match choice.to {
            Some(next) => self.arrive(player, talk, next),
            None => self.end_dialogue(player, Ending::Completed),
        }
        Ok(())
    }

    fn arrive(&mut self, player: PlayerId, talk: Talk, mut at: NodeId) {
        for _ in 0..=MAX_HOPS {
            let node = talk.node(at);
            self.part_mut(player).visited.insert(talk.mark(at, ""));
            self.apply_to_pawn(Some(player), &node.outcomes, Cause::Prop(talk.prop));
            let facts = self.facts_of(player);
            match node.jumps.iter().find(|it| it.when.as_ref().is_none_or(|it| it.holds(facts))) {
                Some(jump) => at = jump.to,
                None if node.text.is_some() => {
                    let part = self.part_mut(player);
                    let number = part.steps_taken.checked_add(1).unwrap_or(1);
                    part.steps_taken = number;
                    return self.show_step(player, talk, at, number);
                }
                None => return self.part_from(player, talk.prop, Ending::Completed),
            }
        }
        self.state.tally.limits_reached += 1;
        self.part_from(player, talk.prop, Ending::Interrupted);
    }

    /// Tells the player of a step, unless it knows of it just as it is.
    fn show_step(&mut self, player: PlayerId, talk: Talk, at: NodeId, number: u16) {
        let (node, facts) = (talk.node(at), self.facts_of(player));
        let is_visited = |mark| self.part(player).is_some_and(|it| it.visited.contains(&mark));
        let offer = |def: &ChoiceDef| {
            let mut choice = Choice::default();
            choice.blockers = talk.judge(def, facts)?;
            (choice.id, choice.name) = (choice_id(&def.name), def.name.clone());
            (choice.text, choice.picture) = (def.text.clone(), def.picture.clone());
            choice.visited = is_visited(talk.mark(at, &def.name))
                || def.to.is_some_and(|to| is_visited(talk.mark(to, "")));
            Some(choice)
        };
        let mut step = DialogueStep::default();
        (step.prop, step.number, step.node) = (talk.prop, number, talk.def.nodes.name(at).into());
        step.speaker = node.speaker.as_ref().unwrap_or(&facts.rules.props[talk.prop].name).clone();
        (step.text, step.picture) = (node.text.clone().unwrap_or_default(), node.picture.clone());
        step.choices = node.choices.iter().filter_map(offer).collect();
        if self.dialogue(player) != Some(&step) {
            self.part_mut(player).dialogue = Some(step.clone());
            self.emit_to(player, StoryEvent::Dialogue(step));
        }
    }

    pub(super) fn run_dialogue(&mut self, player: PlayerId, refresh: bool) {
        let Some(step) = self.dialogue(player) else { return };
        let game = Arc::clone(&self.game);
        let (prop, number, place) = (step.prop, step.number, Talk::resume(step, &game));
        match (self.hindrance(player, (Verb::StartDialogue, Verb::LeaveDialogue), prop), place) {
            (None, Some((talk, at))) if refresh => self.show_step(player, talk, at, number),
            (None, Some(_)) => {}
            (ending, _) => self.end_dialogue(player, ending.unwrap_or(Ending::Interrupted)),
        }
    }

    pub(super) fn end_dialogue(&mut self, player: PlayerId, ending: Ending) {
        if let Some(prop) = self.dialogue(player).map(|step| step.prop) {
            self.part_from(player, prop, ending);
        }
    }

    /// The one clean-up, however a conversation ends.
    fn part_from(&mut self, player: PlayerId, prop: PropId, ending: Ending) {
        self.part_mut(player).dialogue = None;
        self.with_character(player, |character, cx| character.leave_scene(Verb::LeaveDialogue, cx));
        self.emit_to(player, StoryEvent::DialogueEnded { prop, ending });
    }
}
