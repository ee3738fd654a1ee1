//! Judges guesses. Tries are counted for each prop and not for each player, so that neither more
//! players nor joining again gives more of them.

use std::sync::Arc;

use gavel_protocol::{BlockerKind, Cause, Ending, PlayerId, PropId, PuzzleView, StoryEvent, Tick};
use serde::{Deserialize, Serialize};

use super::{Answer, refuse};
use crate::{
    Game, World,
    character::wait_blocker,
    defs::{PuzzleDef, Verb},
};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Lock {
    solved: bool,
    misses: u8,
    locked_until: Option<Tick>,
}

fn puzzle_at(prop: PropId, game: &Game) -> Option<&PuzzleDef> {
    game.secrets.story.puzzles.get(game.rules.props.get(prop)?.puzzle?)
}

fn puzzle_name<'g>(prop: &str, game: &'g Game) -> Option<&'g str> {
    let props = &game.rules.props;
    Some(game.secrets.story.puzzles.name(props[props.id(prop)?].puzzle?))
}

impl World {
    /// The puzzle that the player has open.
    pub fn puzzle(&self, player: PlayerId) -> Option<&PuzzleView> {
        self.part(player)?.puzzle.as_ref()
    }

    /// The detail that guesses these symbols, at the puzzle that the player has open.
    pub(crate) fn spell_guess(&self, player: PlayerId, symbols: &[String]) -> Option<u32> {
        let view = self.puzzle(player)?;
        let known = &puzzle_at(view.prop, &self.game)?.symbols;
        let places = symbols.iter().map(|symbol| known.iter().position(|(name, _)| name == symbol));
        view.guess(&places.collect::<Option<Vec<_>>>()?)
    }

    fn lock(&self, prop: PropId) -> Lock {
        self.state.scenes.locks.get(&prop).copied().unwrap_or_default()
    }

    pub(super) fn open_puzzle(&mut self, player: PlayerId, prop: PropId) -> Answer {
        let game = Arc::clone(&self.game);
        let Some(def) = puzzle_at(prop, &game) else {
            return refuse(BlockerKind::Target, "a prop with a puzzle");
        };
        if self.lock(prop).solved || !self.is_under_way() {
            return refuse(BlockerKind::NoEffect, game.rules.props.name(prop));
        }
        let open = self.puzzle(player).map(|it| it.prop);
        if let Some(other) = open.or(self.dialogue(player).map(|it| it.prop)) {
            return refuse(BlockerKind::Busy, game.rules.props.name(other));
        }
        self.with_character(player, |character, cx| character.join_scene(Verb::LeavePuzzle, cx));
        self.show_puzzle(player, prop, def);
        Ok(())
    }

    pub(super) fn guess(&mut self, player: PlayerId, answer: u32) -> Answer {
        let (game, now) = (Arc::clone(&self.game), self.state.tick);
        let open = self.puzzle(player).map(|it| it.prop).filter(|&it| !self.lock(it).solved);
        let Some((prop, def)) = open.and_then(|prop| Some((prop, puzzle_at(prop, &game)?))) else {
            return refuse(BlockerKind::NoEffect, "one who is at no unsolved puzzle");
        };
        let mut lock = self.lock(prop);
        if let Some(until) = lock.locked_until {
            let name = game.rules.props.name(prop);
            return Err(vec![wait_blocker(name, now.until(until).max(1), &game.rules)]);
        }
        let answers = (def.symbols.len() as u64).saturating_pow(def.length.into());
        if u64::from(answer) >= answers {
            return refuse(BlockerKind::Unknown, "such answer");
        }
        let right = answer == def.answer;
        (lock.solved, lock.misses) = (right, lock.misses.saturating_add(u8::from(!right)));
        lock.locked_until = (lock.misses >= def.tries).then(|| now.after(def.lockout));
        self.state.scenes.locks.insert(prop, lock);
        self.emit_to(player, StoryEvent::Guessed { prop, right });
        if right {
            self.broadcast(StoryEvent::Solved { prop });
            self.close_puzzle(player, Ending::Completed);
        }
        let outcomes = if right { &def.success } else { &def.failure };
        self.apply_to_pawn(Some(player), outcomes, Cause::Prop(prop));
        Ok(())
    }

    pub(super) fn release_locks(&mut self) {
        let now = self.state.tick;
        for lock in self.state.scenes.locks.values_mut() {
            if lock.locked_until.take_if(|at| now.has_reached(*at)).is_some() {
                lock.misses = 0;
            }
        }
    }

    /// A prop that a reload has given another puzzle starts afresh. A lockout is cut to its new
    /// length, and lower `tries` leave at least one.
    pub(super) fn migrate_locks(&mut self, former: &Game) {
        let (game, now) = (&*self.game, self.state.tick);
        self.state.scenes.locks.retain(|&prop, lock| {
            let name = game.rules.props.name(prop);
            let is_same = puzzle_name(name, game) == puzzle_name(name, former);
            let Some(def) = puzzle_at(prop, game).filter(|_| is_same) else { return false };
            lock.locked_until = lock.locked_until.map(|at| now.at_most(Some(at), def.lockout));
            lock.misses = match lock.locked_until {
                Some(_) => def.tries,
                None => lock.misses.min(def.tries - 1),
            };
            true
        });
    }

    pub(super) fn run_puzzle(&mut self, player: PlayerId) {
        let Some(prop) = self.puzzle(player).map(|it| it.prop) else { return };
        let game = Arc::clone(&self.game);
        let hindrance = self.hindrance(player, (Verb::UsePuzzle, Verb::LeavePuzzle), prop);
        let ending = self.lock(prop).solved.then_some(Ending::Completed).or(hindrance);
        match (ending, puzzle_at(prop, &game)) {
            (None, Some(def)) => self.show_puzzle(player, prop, def),
            (ending, _) => self.close_puzzle(player, ending.unwrap_or(Ending::Interrupted)),
        }
    }

    pub(super) fn show_puzzle_again(&mut self, player: PlayerId) {
        let game = Arc::clone(&self.game);
        if let Some(prop) = self.puzzle(player).map(|it| it.prop)
            && let Some(def) = puzzle_at(prop, &game)
        {
            self.part_mut(player).puzzle = None;
            self.show_puzzle(player, prop, def);
        }
    }

    /// Tells the player of a puzzle, unless it knows how the tries stand.
    fn show_puzzle(&mut self, player: PlayerId, prop: PropId, def: &PuzzleDef) {
        let lock = self.lock(prop);
        let tries = (def.tries.saturating_sub(lock.misses), lock.locked_until);
        if self.puzzle(player).is_some_and(|it| (it.tries_left, it.locked_until) == tries) {
            return;
        }
        let mut view = PuzzleView::default();
        (view.prop, view.text, view.picture) = (prop, def.text.clone(), def.picture.clone());
        view.symbols = def.symbols.iter().map(|(_, text)| text.clone()).collect();
        view.length = def.length;
        (view.tries_left, view.locked_until) = tries;
        self.part_mut(player).puzzle = Some(view.clone());
        self.emit_to(player, StoryEvent::Puzzle(view));
    }

    pub(super) fn close_puzzle(&mut self, player: PlayerId, ending: Ending) {
        if let Some(view) = self.part_mut(player).puzzle.take() {
            self.with_character(player, |character, cx| {
                character.leave_scene(Verb::LeavePuzzle, cx)
            });
            self.emit_to(player, StoryEvent::PuzzleEnded { prop: view.prop, ending });
        }
    }

    pub(super) fn recap_puzzles(&self) -> impl Iterator<Item = StoryEvent> {
        let solved = self.state.scenes.locks.iter().filter(|(_, lock)| lock.solved);
        solved.map(|(&prop, _)| StoryEvent::Solved { prop })
    }
}
