//! A mode and a handler that do what a test tells them to.

use std::{
    cell::Cell,
    sync::{Arc, mpsc},
};

use gavel_protocol::{Blocker, BlockerKind, EntityId, TickRate, VariableId};
use gavel_sim::{Death, Game, Match, Mode, Modes, Settings, Source, Spawn, defs::Prefab};
use gavel_testkit::Rig;
use glam::Vec3;
use serde::{Deserialize, Serialize};

type Script = Box<dyn FnOnce(&mut Match)>;

thread_local! {
    static ON_TICK: Cell<Option<Script>> = Cell::new(None);
    pub static ON_DEATH: Cell<fn(&mut Match, &Death)> = Cell::new(|_, _| {});
    /// What the handler `scripted` does.
    pub static ON_REQUEST: Cell<fn(&mut Match)> = Cell::new(|_| {});
}

#[derive(Serialize, Deserialize)]
struct Scripted;

impl Mode for Scripted {
    fn new(_: &Settings) -> Self {
        Self
    }

    fn on_tick(&mut self, game: &mut Match) {
        ON_TICK.take().into_iter().for_each(|script| script(game));
    }

    fn on_death(&mut self, game: &mut Match, death: &Death) {
        ON_DEATH.get()(game, death);
    }
}

#[track_caller]
pub fn load(source: &Source) -> Arc<Game> {
    let modes =
        Modes::default().with::<Scripted>("scripted").with_handler("scripted", |game, _| {
            ON_REQUEST.get()(game);
            Ok(())
        });
    let loaded = Game::load_with(source, TickRate::DEFAULT, &modes);
    loaded.into_game().unwrap_or_else(|error| panic!("{error}"))
}

/// Steps once, with `script` as the mode's `on_tick`.
pub fn call<T: 'static>(rig: &mut Rig, script: impl FnOnce(&mut Match) -> T + 'static) -> T {
    let (sender, result) = mpsc::channel();
    ON_TICK.set(Some(Box::new(move |game| sender.send(script(game)).unwrap())));
    rig.run(1);
    result.try_recv().expect("the mode was not called")
}

/// The kind of a refusal.
#[track_caller]
pub fn refusal<T>(result: Result<T, Blocker>) -> BlockerKind {
    result.err().expect("it was not refused").kind
}

pub fn plain(game: &Match, name: &str, at: [f32; 3]) -> Spawn {
    Spawn::new(Prefab::Plain(game.rules().entities().id(name).unwrap()), at.into())
}

#[track_caller]
pub fn spawn(game: &mut Match, name: &str, at: [f32; 3]) -> EntityId {
    game.spawn(&plain(game, name, at)).unwrap()
}

pub fn variable(game: &Match, name: &str) -> VariableId {
    game.rules().variables().id(name).unwrap()
}

pub fn position(rig: &Rig, entity: EntityId) -> Vec3 {
    gavel_protocol::to_metres(rig.world.entity(entity).unwrap().position)
}
