//! Conversations, puzzles, trials and cutscenes as they are played. What is under way is kept by
//! name, and ends if the game has no such definition.

mod cutscene;
mod describe;
mod dialogue;
mod puzzle;
mod trial;

use std::collections::{BTreeMap, BTreeSet};

use gavel_protocol::{
    Actor, Blocker, BlockerKind, Cause, DialogueStep, Ending, Event, Intent, PlayerId, PropId,
    PuzzleView, StoryEvent, TeamId, Winner,
};
use serde::{Deserialize, Serialize};

use self::{cutscene::Cutscenes, puzzle::Lock, trial::Attempt};
use super::{Audience, World, reload::Before};
use crate::{
    character::Instigator,
    defs::{Facts, Outcome, Verb},
};

/// How often locks and progress are told anew, as a term may change on every tick.
const REFRESH_SECONDS: f32 = 0.25;

type Answer = Result<(), Vec<Blocker>>;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Scenes {
    parts: BTreeMap<PlayerId, Part>,
    locks: BTreeMap<PropId, Lock>,
    cutscenes: Cutscenes,
    /// What an `end_match` outcome has decided.
    verdict: Option<Winner>,
}

/// One player's share. Each view is the one that the player was last sent.
#[derive(Default, Serialize, Deserialize)]
struct Part {
    steps_taken: u16,
    /// The nodes and choices that it has been through.
    visited: BTreeSet<String>,
    dialogue: Option<DialogueStep>,
    puzzle: Option<PuzzleView>,
    trial: Option<Attempt>,
}

fn refuse<T>(kind: BlockerKind, name: &str) -> Result<T, Vec<Blocker>> {
    Err(vec![Blocker::new(kind, name)])
}

impl World {
    pub(super) fn answer_in_scene(&mut self, who: Actor, verb: Verb, intent: Intent) {
        let Some(player) = who.player else { return };
        let mut result = Ok(());
        match verb {
            Verb::StartDialogue => result = self.start_dialogue(player, PropId(intent.subject)),
            Verb::Reply => result = self.take_choice(player, intent.subject, intent.detail),
            Verb::UsePuzzle => result = self.open_puzzle(player, PropId(intent.subject)),
            Verb::Guess => result = self.guess(player, intent.detail),
            Verb::SkipCutscene => result = self.vote_to_skip(player),
            Verb::LeaveDialogue => self.end_dialogue(player, Ending::Left),
            Verb::LeavePuzzle => self.close_puzzle(player, Ending::Left),
            _ => self.end_trial(player, Ending::Left),
        }
        self.reply(who, intent, result);
    }

    /// The outcomes that begin a scene, or end the match.
    pub(super) fn direct_scene(&mut self, outcome: &Outcome, on: Option<Actor>) {
        let player = on.and_then(|it| it.player);
        let by = self.instigator_of(on).filter(|it| it.actor.player.is_some());
        match (outcome, player) {
            _ if !self.is_under_way() => {}
            (&Outcome::Trial(trial), Some(player)) => self.begin_trial(player, trial),
            (&Outcome::Cutscene(cutscene), _) => self.queue_cutscene(cutscene, by),
            (&Outcome::EndMatch { won }, _) => {
                let winner = if won { self.side_of(by) } else { Winner::Nobody };
                self.state.scenes.verdict.get_or_insert(winner);
            }
            _ => {}
        }
    }

    fn side_of(&self, by: Option<Instigator>) -> Winner {
        let only_team = (self.game.rules.player_teams == 1).then_some(TeamId(0));
        let (team, player) =
            (by.and_then(|it| it.team).or(only_team), by.and_then(|it| it.actor.player));
        team.map(Winner::Team).or(player.map(Winner::Player)).unwrap_or(Winner::Draw)
    }

    /// Whether one is playing, or waits its turn.
    pub(super) fn is_cutscene_due(&self) -> bool {
        !self.state.scenes.cutscenes.is_idle()
    }

    pub(super) fn story_verdict(&self) -> Option<Winner> {
        self.state.scenes.verdict
    }

    pub(super) fn run_scenes(&mut self) {
        let period = self.game.rules.tick_rate.ticks(REFRESH_SECONDS).max(1);
        let refresh = self.state.tick.0.is_multiple_of(period);
        self.run_cutscene();
        self.release_locks();
        for player in self.state.scenes.parts.keys().copied().collect::<Vec<_>>() {
            self.run_dialogue(player, refresh);
            self.run_puzzle(player);
            self.run_trial(player, refresh);
            if !self.knows(player) {
                self.state.scenes.parts.remove(&player);
            }
        }
    }

    pub(super) fn recap_scenes(&mut self, player: PlayerId) {
        let mut news: Vec<StoryEvent> = self.recap_puzzles().chain(self.recap_cutscene()).collect();
        news.extend(self.has_voted(player).then_some(StoryEvent::Voted));
        news.extend(self.dialogue(player).cloned().map(StoryEvent::Dialogue));
        news.extend(self.puzzle(player).cloned().map(StoryEvent::Puzzle));
        news.extend(self.trial(player).cloned().map(StoryEvent::Trial));
        news.into_iter().for_each(|news| self.emit_to(player, news));
    }

    /// After a reload: frees those whose prop is gone, and fits the rest to their new definitions.
    pub(super) fn migrate_scenes(&mut self, before: &Before) {
        self.migrate_locks(&before.game);
        self.migrate_cutscene();
        let (was, scenes) = (&before.state.scenes, &mut self.state.scenes);
        scenes.verdict = scenes.verdict.or(was.verdict.and(Some(Winner::Draw)));
        for (&player, part) in &was.parts {
            if part.dialogue.is_some() && self.dialogue(player).is_none() {
                self.with_character(player, |character, cx| {
                    character.leave_scene(Verb::LeaveDialogue, cx)
                });
            }
            if part.puzzle.is_some() && self.puzzle(player).is_none() {
                self.with_character(player, |character, cx| {
                    character.leave_scene(Verb::LeavePuzzle, cx)
                });
            }
            self.show_puzzle_again(player);
            self.migrate_trial(player);
        }
    }

    fn part(&self, player: PlayerId) -> Option<&Part> {
        self.state.scenes.parts.get(&player)
    }

    fn part_mut(&mut self, player: PlayerId) -> &mut Part {
        self.state.scenes.parts.entry(player).or_default()
    }

    /// The player's pawn, living or dead.
    fn pawn_of(&self, player: PlayerId) -> Option<Actor> {
        Some(Actor { entity: self.character(player)?.entity()?, player: Some(player) })
    }

    fn facts_of(&self, player: PlayerId) -> Facts<'_> {
        self.facts(self.pawn_of(player))
    }

    fn apply_to_pawn(&mut self, player: Option<PlayerId>, outcomes: &[Outcome], cause: Cause) {
        self.apply_outcomes(outcomes, player.and_then(|it| self.pawn_of(it)), cause);
    }

    /// Why the player cannot go on at `prop` with what the first of `verbs` began.
    fn hindrance(&mut self, player: PlayerId, verbs: (Verb, Verb), prop: PropId) -> Option<Ending> {
        let found =
            self.with_character(player, |character, cx| character.hindrance(verbs, prop, cx));
        let is_over = !self.is_under_way();
        found.unwrap_or(Some(Ending::Left)).or(is_over.then_some(Ending::Interrupted))
    }

    fn emit_to(&mut self, player: PlayerId, news: StoryEvent) {
        let of = Some(player);
        self.emit(Audience::Only([of, None]), Event::Story { of, news: Box::new(news) });
    }

    fn broadcast(&mut self, news: StoryEvent) {
        self.emit(Audience::Everyone, Event::Story { of: None, news: Box::new(news) });
    }
}
