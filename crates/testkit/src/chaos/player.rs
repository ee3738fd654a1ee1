//! What a simulated player does: it fights or explores, and now and then presses anything at all.

use std::time::Duration;

use gavel_ai::{Behavior, Brain, Decision, NavMesh};
use gavel_client_sim::{ClientCore, bots::senses};
use gavel_protocol::{ActionId, Buttons, Input, Intent, IntentSeq};
use gavel_sim::defs::Verb;
use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};

use super::{Random, explorer::ExplorerBot};

pub(super) struct Player {
    brain: Brain,
    /// In place of the brain.
    explorer: Option<ExplorerBot>,
    /// The chance in each command or frame of a wild intent.
    wild_intent_chance: f64,
    /// For one that draws frames as a renderer does, and holds random controls.
    frames: Option<Frames>,
}

struct Frames {
    period: Duration,
    next: Duration,
    held: Input,
}

impl Player {
    pub fn new(random: &mut Random) -> Self {
        let period = Duration::from_millis(random.random_range(7..40));
        let frames = Frames { period, next: Duration::ZERO, held: Input::default() };
        Self {
            brain: Brain::new(Behavior::Fight, random.random()),
            explorer: random.random_bool(0.3).then(ExplorerBot::default),
            wild_intent_chance: [0.0, 0.002, 0.02, 0.2][random.random_range(0..4)],
            frames: random.random_bool(0.25).then_some(frames),
        }
    }

    /// Gives the commands that are due, and returns the numbers of its intents.
    pub fn play(
        &mut self,
        core: &mut ClientCore,
        nav: &NavMesh,
        now: Duration,
        random: &mut Random,
    ) -> Vec<IntentSeq> {
        let mut given = Vec::new();
        let mut give = |core: &mut ClientCore, intents: Vec<Intent>, random: &mut Random| {
            let wild =
                random.random_bool(self.wild_intent_chance).then(|| wild_intent(core, now, random));
            let all = intents.into_iter().chain(wild.flatten());
            given.extend(all.filter_map(|intent| core.give_intent(intent).ok()));
        };
        let Some(frames) = &mut self.frames else {
            while let Some(tick) = core.due_command(now) {
                let senses = senses(core, tick, Some(nav), &[]);
                let decided = senses.map(|senses| match &mut self.explorer {
                    Some(explorer) => explorer.think(&senses, random),
                    None => self.brain.think(&senses),
                });
                let Decision { input, intents } = decided.unwrap_or_default();
                give(core, intents, random);
                core.give_input(input, now);
            }
            return given;
        };
        if now >= frames.next {
            frames.next = now + frames.period;
            if random.random_bool(0.05) {
                frames.held = wild_input(random);
            }
            give(core, Vec::new(), random);
            core.frame(frames.held, now);
        }
        given
    }

    /// Its events come in frames, at the time that they are drawn.
    pub fn draws(&self) -> bool {
        self.frames.is_some()
    }

    /// For a room that has gone back to an earlier tick.
    pub fn forget(&mut self, random: &mut Random) {
        self.brain = Brain::new(Behavior::Fight, random.random());
        self.explorer.iter_mut().for_each(|it| *it = ExplorerBot::default());
    }
}

pub(super) fn wild_input(random: &mut Random) -> Input {
    let (yaw, pitch) = (random.random::<u16>().into(), random.random::<u16>().into());
    let buttons = Buttons(random.random::<u8>() & random.random::<u8>());
    Input::looking(yaw, pitch).moving(random.random(), random.random()).holding(buttons)
}

/// Any action of the game. One that is a message is sent as such.
fn wild_intent(core: &mut ClientCore, now: Duration, random: &mut Random) -> Option<Intent> {
    let rules = core.rules()?.clone();
    let held = core.player_state()?.items().choose(random);
    if let Some((item, _)) = held.filter(|_| random.random_bool(0.3)) {
        let verbs = [Verb::OpenInventory, Verb::DiscardItem, Verb::CloseInventory, Verb::PickUp];
        return Some(verbs.choose(random)?.intent().with_subject(item.0).with_detail(1));
    }
    let action = ActionId(random.random_range(0..rules.actions().len()) as u16);
    if core.send_message(rules.actions().name(action), b"hello", now).is_ok() {
        return None;
    }
    let most = if random.random() { 3 } else { 30 };
    let mut intent = Intent::new(action).with_subject(random.random_range(0..most));
    intent.target = core.entities().choose(random).map(|it| it.id).filter(|_| random.random());
    Some(intent.with_detail(random.random_range(0..4)))
}
