//! The firing range, for the tests of fair play.

use std::{cell::RefCell, rc::Rc};

use gavel_client_sim::{ClientCore, Drawn, Frame};
use gavel_protocol::{Angle, EntityId, Event, Input, Intent, Tick, TickRate};
use gavel_server::core::CoreConfig;
use gavel_sim::{Game, Source, World, defs::Verb};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const LEVEL: &str = "version = 1
    bounds = { min = [-200, -1, -200], max = [200, 20, 200] }
    box = [{ min = [-200, -1, -200], max = [200, 0, 200] }]
    spawn = [{ at = [0, 0, 0], facing = 45 }, { at = [0, 0, -15], facing = 45 }]";

/// A round trip of 150 ms, with up to 20 ms more and 5% lost each way.
pub fn bad_link() -> Impairment {
    Impairment { delay: ms(75), jitter: ms(20), loss: 0.05, ..Impairment::default() }
}

/// `extra` is added to the game's data.
pub fn range(extra: &str) -> Harness {
    let source =
        Source::embedded("swarm").unwrap().with_file("game.toml", include_str!("range.toml"));
    let source = source
        .with_file("level.toml", LEVEL)
        .with_file("extra.toml", format!("version = 1\n{extra}"));
    let game = Game::load(&source, TickRate::DEFAULT)
        .into_game()
        .unwrap_or_else(|error| panic!("{error}"));
    // The tick counter wraps half a second after the players are seated.
    let world = World::starting_at(game, 1, Tick(u32::MAX - 210), EntityId(1));
    Harness::new(world, CoreConfig::default())
}

/// Connects idle players, and waits until their clocks have settled.
pub fn seat<const N: usize>(room: &mut Harness, faults: [Impairment; N]) -> [usize; N] {
    let seats =
        faults.map(|faults| room.connect(Controller::render(|_, _| Input::default()), faults));
    room.run(secs(3));
    seats
}

pub fn cast(client: &ClientCore, ability: &str) -> Intent {
    Verb::UseAbility
        .intent()
        .with_subject(client.rules().unwrap().abilities().id(ability).unwrap().0)
}

pub fn give_cast(room: &mut Harness, player: usize, ability: &str) {
    let core = &mut room.peers[player].core;
    core.give_intent(cast(core, ability)).unwrap();
}

/// Runs left and right at full speed, turning every 0.2 to 0.8 s.
pub fn strafer(seed: u64) -> Controller {
    let (mut rng, mut right, mut frames) = (Pcg32::seed_from_u64(seed), 127, 0);
    Controller::render(move |_, _| {
        if frames == 0 {
            (right, frames) = (-right, rng.random_range(25..100));
        }
        frames -= 1;
        Input::looking(Angle::default(), Angle::default()).moving(0, right)
    })
}

pub fn other<'a>(frame: &'a Frame, client: &ClientCore) -> Option<&'a Drawn> {
    frame.entities.iter().find(|it| it.state.player.is_some() && it.state.player != client.player())
}

/// Has `player` steer by `steer`, and keeps each frame that it is given.
pub fn record(
    room: &mut Harness,
    player: usize,
    mut steer: impl FnMut(&Frame, &mut ClientCore) -> Input + 'static,
) -> Rc<RefCell<Vec<Frame>>> {
    let frames: Rc<RefCell<Vec<Frame>>> = Rc::default();
    let kept = Rc::clone(&frames);
    room.peers[player].controller = Controller::render(move |frame, client| {
        kept.borrow_mut().push(frame.clone());
        steer(frame, client)
    });
    frames
}

/// How many of the events in `frames` are wanted.
pub fn played(frames: &RefCell<Vec<Frame>>, is_wanted: impl Fn(&Event) -> bool) -> usize {
    frames.borrow().iter().flat_map(|frame| &frame.events).filter(|event| is_wanted(event)).count()
}
