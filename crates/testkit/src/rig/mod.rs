//! A world with players whose controls a test holds.

mod queries;
mod set_up;

pub use set_up::room_flag;

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{Angle, Buttons, Command, Event, Input, Intent, PlayerId, Refusal};
use gavel_sim::{Game, Rules, ScriptMessage, Source, TickInput, World, defs::Verb};

use crate::{Meaning, load};

pub const A: PlayerId = PlayerId(1);
pub const B: PlayerId = PlayerId(2);
pub const C: PlayerId = PlayerId(3);

pub struct Rig {
    pub world: World,
    pub rules: Arc<Rules>,
    /// What the next step is given, besides the held controls.
    pub next: TickInput,
    /// All that the last step was given.
    pub last: TickInput,
    /// Each of these players sends a command on every step.
    pub controls: BTreeMap<PlayerId, Input>,
    intents: BTreeMap<PlayerId, Vec<Intent>>,
    pub events: Vec<Event>,
    pub script_messages: Vec<ScriptMessage>,
}

impl Rig {
    pub fn new(source: &Source, seed: u64, players: &[PlayerId]) -> Self {
        Self::playing(load(source), seed, players)
    }

    /// The players have joined, which takes a step.
    pub fn playing(game: Arc<Game>, seed: u64, players: &[PlayerId]) -> Self {
        let mut rig = Self::empty(game, seed);
        players.iter().for_each(|&player| rig.join(player));
        rig.run(1);
        rig
    }

    /// Before its first step.
    pub fn empty(game: Arc<Game>, seed: u64) -> Self {
        let (next, last, controls, intents, events, script_messages) = Default::default();
        let rules = Arc::clone(game.rules());
        Self {
            world: World::new(game, seed),
            rules,
            next,
            last,
            controls,
            intents,
            events,
            script_messages,
        }
    }

    /// A and B face each other, 5 m apart.
    pub fn duel_in(source: &Source) -> Self {
        let mut rig = Self::new(source, 1, &[A, B]);
        rig.put(A, 0.0, 0.0, 0.0);
        rig.put(B, 0.0, -5.0, 180.0);
        rig.run(1);
        rig.events.clear();
        rig
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            for (&player, &input) in &self.controls {
                let life = self.world.life(player).unwrap_or_default();
                let mut command = Command::new(self.world.tick().next(), life, input);
                command.intents = self.intents.remove(&player).unwrap_or_default();
                self.next.commands.push((player, command));
            }
            self.last = std::mem::take(&mut self.next);
            let notices = self.world.step(&self.last);
            self.events.extend(notices.iter().map(|notice| notice.event.clone()));
            self.script_messages.extend_from_slice(self.world.script_messages());
            self.rules = Arc::clone(self.world.game().rules());
        }
    }

    /// Holds these controls, and gives these intents on the next step.
    pub fn steer(
        &mut self,
        player: PlayerId,
        input: Input,
        intents: impl IntoIterator<Item = Intent>,
    ) {
        self.controls.insert(player, input);
        intents.into_iter().for_each(|intent| self.give(player, intent));
    }

    pub fn hold(&mut self, player: PlayerId, forward: i8, buttons: Buttons) {
        let input = self.controls.get_mut(&player).unwrap();
        *input = input.moving(forward, 0).holding(buttons);
    }

    pub fn look(&mut self, player: PlayerId, pitch_degrees: f32) {
        self.controls.get_mut(&player).unwrap().pitch =
            Angle::from_radians(pitch_degrees.to_radians());
    }

    /// Queues an intent for the next step.
    pub fn give(&mut self, player: PlayerId, mut intent: Intent) {
        intent.life = self.of(player).life();
        self.give_as_is(player, intent);
    }

    pub fn give_as_is(&mut self, player: PlayerId, intent: Intent) {
        self.intents.entry(player).or_default().push(intent);
    }

    /// Gives an intent, steps once, and returns its one answer.
    pub fn ask(&mut self, player: PlayerId, intent: Intent) -> Result<(), Refusal> {
        self.give(player, intent);
        self.answer()
    }

    pub fn answer(&mut self) -> Result<(), Refusal> {
        let from = self.events.len();
        self.run(1);
        let mut answers = self.events[from..].iter().filter(|it| Meaning::of(it).answers.is_some());
        let answer = answers.next().expect("the intent got no answer");
        assert_eq!(answers.next(), None, "the intent got two answers");
        if let Event::Refused { refusal, .. } = answer { Err(refusal.clone()) } else { Ok(()) }
    }

    #[track_caller]
    pub fn must(&mut self, player: PlayerId, order: impl Order) {
        self.ask(player, order.into_intent(self)).unwrap();
    }

    pub fn cast(&self, ability: &str) -> Intent {
        Verb::UseAbility.intent().with_subject(self.rules.abilities().id(ability).unwrap().0)
    }

    pub fn equip(&self, weapon: &str) -> Intent {
        Verb::Equip.intent().with_subject(self.rules.weapons().id(weapon).unwrap().0)
    }

    pub fn action(&self, name: &str) -> Intent {
        Intent::new(self.rules.actions().id(name).unwrap())
    }
}

/// An ability by name, a verb, or a whole intent.
pub trait Order {
    fn into_intent(self, rig: &Rig) -> Intent;
}

impl Order for &str {
    fn into_intent(self, rig: &Rig) -> Intent {
        rig.cast(self)
    }
}

impl Order for Intent {
    fn into_intent(self, _: &Rig) -> Intent {
        self
    }
}

impl Order for Verb {
    fn into_intent(self, _: &Rig) -> Intent {
        self.intent()
    }
}
