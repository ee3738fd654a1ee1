//! A world with players whose controls a test holds.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    Angle, AttributeId, BlockerKind, Buttons, Command, EndReason, EntityId, Event, Input, Intent,
    PlayerId, Refusal, Score, TickRate, to_units,
};
use gavel_sim::{
    Character, Directive, Game, Join, Rules, Source, TickInput, World,
    defs::{HEALTH, Verb},
};
use glam::Vec3;

pub const A: PlayerId = PlayerId(1);
pub const B: PlayerId = PlayerId(2);
pub const C: PlayerId = PlayerId(3);
pub const GAME: &str = include_str!("game.toml");
pub const LEVEL: &str = include_str!("level.toml");

pub fn source() -> Source {
    let base = Source::embedded("swarm").unwrap();
    let base = base.with_file("attributes.toml", include_str!("attributes.toml"));
    base.with_file("game.toml", GAME).with_file("level.toml", LEVEL)
}

pub fn load(source: &Source) -> Arc<Game> {
    Game::load(source, TickRate::DEFAULT).into_game().unwrap_or_else(|error| panic!("{error}"))
}

/// `text` with `old`, which must be there, replaced once.
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old:?} is not in the text");
    text.replacen(old, new, 1)
}

pub fn kinds(refusal: &Refusal) -> Vec<BlockerKind> {
    refusal.blockers.iter().map(|blocker| blocker.kind).collect()
}

pub struct Rig {
    pub world: World,
    pub rules: Arc<Rules>,
    /// What the next step is given, besides the held controls.
    pub next: TickInput,
    pub controls: BTreeMap<PlayerId, Input>,
    intents: BTreeMap<PlayerId, Vec<Intent>>,
    pub events: Vec<Event>,
}

impl Rig {
    pub fn new(source: &Source, seed: u64, players: &[PlayerId]) -> Self {
        Self::playing(load(source), seed, players)
    }

    pub fn playing(game: Arc<Game>, seed: u64, players: &[PlayerId]) -> Self {
        let mut rig = Self {
            rules: Arc::clone(game.rules()),
            world: World::new(game, seed),
            next: TickInput::default(),
            controls: players.iter().map(|&player| (player, Input::default())).collect(),
            intents: BTreeMap::new(),
            events: Vec::new(),
        };
        rig.next.joins = players.iter().map(|&player| Join::new(player, "tester")).collect();
        rig.run(1);
        rig
    }

    /// A and B face each other, 5 m apart.
    pub fn duel() -> Self {
        Self::duel_in(&source())
    }

    pub fn duel_in(source: &Source) -> Self {
        let mut rig = Self::new(source, 1, &[A, B]);
        rig.put(A, 0.0, 0.0, 0.0);
        rig.put(B, 0.0, -5.0, 180.0);
        rig.run(1);
        rig.events.clear();
        rig
    }

    pub fn put(&mut self, player: PlayerId, x: f32, z: f32, degrees: f32) {
        let yaw = Angle::from_radians(degrees.to_radians());
        let feet = to_units(Vec3::new(x, 0.0, z));
        self.next.directives.push(Directive::Teleport { player, feet, yaw });
        self.controls.insert(player, Input::looking(yaw, Angle::default()));
    }

    pub fn set(&mut self, player: PlayerId, pool: AttributeId, value: f32) {
        self.next.directives.push(Directive::SetPool { player, pool, value });
    }

    pub fn apply(&mut self, player: PlayerId, effect: &str) {
        let effect = self.rules.effects().id(effect).unwrap();
        self.next.directives.push(Directive::ApplyEffect { player, effect });
    }

    pub fn set_phase(&mut self, phase: &str) {
        self.next.directives.push(Directive::SetPhase(self.rules.phases().id(phase).unwrap()));
    }

    pub fn hold(&mut self, player: PlayerId, forward: i8, buttons: Buttons) {
        let input = self.controls.get_mut(&player).unwrap();
        *input = input.moving(forward, 0).holding(buttons);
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
        let mut answers = self.events[from..].iter().filter_map(|event| match event {
            Event::Accepted { .. } => Some(Ok(())),
            Event::Refused { intent: Some(_), refusal } => Some(Err(refusal.clone())),
            _ => None,
        });
        let answer = answers.next().expect("the intent got no answer");
        assert_eq!(answers.next(), None, "the intent got two answers");
        answer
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

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            for (&player, &input) in &self.controls {
                let life = self.world.life(player).unwrap_or_default();
                let mut command = Command::new(self.world.tick().next(), life, input);
                command.intents = self.intents.remove(&player).unwrap_or_default();
                self.next.commands.push((player, command));
            }
            let notices = self.world.step(&self.next);
            self.events.extend(notices.iter().map(|notice| notice.event.clone()));
            self.next.clear();
        }
    }

    pub fn kill(&mut self, player: PlayerId) {
        self.set(player, HEALTH, 0.0);
        self.run(1);
        assert!(!self.of(player).is_alive());
    }

    pub fn of(&self, player: PlayerId) -> &Character {
        self.world.character(player).unwrap()
    }

    pub fn entity(&self, player: PlayerId) -> EntityId {
        self.of(player).entity().unwrap()
    }

    pub fn get(&self, player: PlayerId, attribute: AttributeId) -> f32 {
        self.of(player).attribute(attribute, &self.rules)
    }

    pub fn states(&self, player: PlayerId) -> Vec<&str> {
        self.of(player).states().iter().map(|state| self.rules.states().name(state)).collect()
    }

    /// The magazine and the reserve of the weapon in hand.
    pub fn ammo(&self, player: PlayerId) -> (u16, u16) {
        let weapon = self.of(player).held_weapon().unwrap();
        (weapon.magazine().unwrap(), weapon.reserve())
    }

    pub fn score(&self, player: PlayerId) -> Score {
        self.world.roster().find(|info| info.id == player).unwrap().score
    }

    pub fn count(&self, is_wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_wanted(event)).count()
    }

    pub fn endings(&self) -> Vec<EndReason> {
        let reason = |event: &Event| match event {
            Event::AbilityEnded { reason, .. } => Some(*reason),
            _ => None,
        };
        self.events.iter().filter_map(reason).collect()
    }

    /// The refusals of held controls.
    pub fn refusals(&self) -> Vec<&Refusal> {
        let refusals = self.events.iter().filter_map(|event| match event {
            Event::Refused { intent: None, refusal } => Some(refusal),
            _ => None,
        });
        refusals.collect()
    }
}
