//! Judges guesses. Tries are counted for each prop and not for each player, so that neither more
//! players nor joining again gives more of them.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    BlockerKind, Cause, Ending, Intent, PlayerId, PropId, PuzzleView, StoryEvent, Tick,
};
use serde::{Deserialize, Serialize};

use crate::{
    Game, World,
    character::{Verdict, refuse, wait_blocker},
    defs::{PuzzleDef, Verb},
    features::story,
    world::Before,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    locks: BTreeMap<PropId, Lock>,
    /// What each player who is at a puzzle was last told.
    open: BTreeMap<PlayerId, PuzzleView>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Lock {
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

pub(crate) fn step(world: &mut World) {
    release_locks(world);
    for player in world.features().puzzles.open.keys().copied().collect::<Vec<_>>() {
        run_puzzle(world, player);
    }
}

/// After a reload: frees those whose prop is gone, and shows the rest their puzzles as they now are.
pub(crate) fn migrate(world: &mut World, before: &Before) {
    migrate_locks(world, &before.world.game);
    for &player in before.world.features().puzzles.open.keys() {
        if world.puzzle(player).is_none() {
            story::leave(world, player, Verb::LeavePuzzle);
        }
        show_puzzle_again(world, player);
    }
}

impl World {
    /// The puzzle that the player has open.
    pub fn puzzle(&self, player: PlayerId) -> Option<&PuzzleView> {
        self.features().puzzles.open.get(&player)
    }
}

/// The detail that guesses these symbols, at the puzzle that the player has open.
pub(crate) fn spell_guess(world: &World, player: PlayerId, symbols: &[String]) -> Option<u32> {
    let view = world.puzzle(player)?;
    let known = &puzzle_at(view.prop, &world.game)?.symbols;
    let places = symbols.iter().map(|symbol| known.iter().position(|(name, _)| name == symbol));
    view.guess(&places.collect::<Option<Vec<_>>>()?)
}

fn lock(world: &World, prop: PropId) -> Lock {
    world.features().puzzles.locks.get(&prop).copied().unwrap_or_default()
}

pub(crate) fn open(world: &mut World, player: PlayerId, intent: Intent) -> Verdict {
    let (game, prop) = (Arc::clone(&world.game), PropId(intent.subject));
    let Some(def) = puzzle_at(prop, &game) else {
        return refuse(BlockerKind::Target, "a prop with a puzzle");
    };
    if lock(world, prop).solved || !world.is_under_way() {
        return refuse(BlockerKind::NoEffect, game.rules.props.name(prop));
    }
    let open = world.puzzle(player).map(|it| it.prop);
    if let Some(other) = open.or(world.dialogue(player).map(|it| it.prop)) {
        return refuse(BlockerKind::Busy, game.rules.props.name(other));
    }
    story::join(world, player, Verb::LeavePuzzle);
    show_puzzle(world, player, prop, def);
    Ok(())
}

pub(crate) fn guess(world: &mut World, player: PlayerId, intent: Intent) -> Verdict {
    let (game, now, answer) = (Arc::clone(&world.game), world.tick(), intent.detail);
    let open = world.puzzle(player).map(|it| it.prop).filter(|&it| !lock(world, it).solved);
    let Some((prop, def)) = open.and_then(|prop| Some((prop, puzzle_at(prop, &game)?))) else {
        return refuse(BlockerKind::NoEffect, "one who is at no unsolved puzzle");
    };
    let mut lock = lock(world, prop);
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
    world.features_mut().puzzles.locks.insert(prop, lock);
    story::emit_to(world, player, StoryEvent::Guessed { prop, right });
    if right {
        story::broadcast(world, StoryEvent::Solved { prop });
        close_puzzle(world, player, Ending::Completed);
    }
    let outcomes = if right { &def.success } else { &def.failure };
    story::apply_to_pawn(world, Some(player), outcomes, Cause::Prop(prop));
    Ok(())
}

fn release_locks(world: &mut World) {
    let now = world.tick();
    for lock in world.features_mut().puzzles.locks.values_mut() {
        if lock.locked_until.take_if(|at| now.has_reached(*at)).is_some() {
            lock.misses = 0;
        }
    }
}

/// A prop that a reload has given another puzzle starts afresh. A lockout is cut to its new
/// length, and lower `tries` leave at least one.
fn migrate_locks(world: &mut World, former: &Game) {
    let (game, now) = (&*Arc::clone(&world.game), world.tick());
    world.features_mut().puzzles.locks.retain(|&prop, lock| {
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

fn run_puzzle(world: &mut World, player: PlayerId) {
    let Some(prop) = world.puzzle(player).map(|it| it.prop) else { return };
    let game = Arc::clone(&world.game);
    let hindrance = story::hindrance(world, player, (Verb::UsePuzzle, Verb::LeavePuzzle), prop);
    let ending = lock(world, prop).solved.then_some(Ending::Completed).or(hindrance);
    match (ending, puzzle_at(prop, &game)) {
        (None, Some(def)) => show_puzzle(world, player, prop, def),
        (ending, _) => close_puzzle(world, player, ending.unwrap_or(Ending::Interrupted)),
    }
}

fn show_puzzle_again(world: &mut World, player: PlayerId) {
    let game = Arc::clone(&world.game);
    if let Some(prop) = world.puzzle(player).map(|it| it.prop)
        && let Some(def) = puzzle_at(prop, &game)
    {
        world.features_mut().puzzles.open.remove(&player);
        show_puzzle(world, player, prop, def);
    }
}

/// Tells the player of a puzzle, unless it knows how the tries stand.
fn show_puzzle(world: &mut World, player: PlayerId, prop: PropId, def: &PuzzleDef) {
    let lock = lock(world, prop);
    let tries = (def.tries.saturating_sub(lock.misses), lock.locked_until);
    if world.puzzle(player).is_some_and(|it| (it.tries_left, it.locked_until) == tries) {
        return;
    }
    let mut view = PuzzleView::default();
    (view.prop, view.text, view.picture) = (prop, def.text.clone(), def.picture.clone());
    view.symbols = def.symbols.iter().map(|(_, text)| text.clone()).collect();
    view.length = def.length;
    (view.tries_left, view.locked_until) = tries;
    world.features_mut().puzzles.open.insert(player, view.clone());
    story::emit_to(world, player, StoryEvent::Puzzle(view));
}

pub(crate) fn leave(world: &mut World, player: PlayerId, _: Intent) -> Verdict {
    close_puzzle(world, player, Ending::Left);
    Ok(())
}

pub(crate) fn close_puzzle(world: &mut World, player: PlayerId, ending: Ending) {
    if let Some(view) = world.features_mut().puzzles.open.remove(&player) {
        story::leave(world, player, Verb::LeavePuzzle);
        story::emit_to(world, player, StoryEvent::PuzzleEnded { prop: view.prop, ending });
    }
}

pub(crate) fn solved(world: &World) -> impl Iterator<Item = StoryEvent> {
    let solved = world.features().puzzles.locks.iter().filter(|(_, lock)| lock.solved);
    solved.map(|(&prop, _)| StoryEvent::Solved { prop })
}
