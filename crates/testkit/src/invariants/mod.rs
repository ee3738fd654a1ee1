//! What must hold whatever players do and whatever goes wrong. The checks use only what a world,
//! a server and a client make public.
//!
//! The simulation's property tests run [`WorldInvariants`]. The fault simulator runs those, and
//! adds what takes a server or a client to judge.

mod answers;
mod characters;
mod client;
mod entities;
mod fog;
mod gates;
mod intents;
mod lives;
mod owned;
mod queues;
mod reach;
mod results;
mod states;
mod things;
pub(crate) mod variables;

use std::collections::BTreeMap;

use gavel_protocol::{EntityView, Event};
use gavel_server::core::{CoreConfig, ServerCore};
use gavel_sim::{MatchResult, Subject, TickInput, World};
use serde::Serialize;

pub(crate) use self::client::ClientInvariants;
use self::{
    answers::Answers, characters::Characters, entities::Entities, fog::Fog, gates::Gates,
    intents::Intents, lives::Lives, results::Results, things::Things,
};
use crate::{Check, Network};

/// How often each thing has happened.
#[derive(Debug, Default, Serialize)]
pub struct Counts(BTreeMap<&'static str, u64>);

impl Counts {
    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(what, times)| self.add(what, times));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.0.iter().map(|(&what, &times)| (what, times))
    }

    pub(crate) fn add(&mut self, what: &'static str, times: u64) {
        *self.0.entry(what).or_default() += times;
    }
}

/// One step of a world, as the checks see it.
struct Step<'a> {
    world: &'a World,
    input: &'a TickInput,
    subjects: Vec<Subject>,
}

impl<'a> Step<'a> {
    fn new(world: &'a World, input: &'a TickInput) -> Self {
        Self { world, input, subjects: world.subjects() }
    }

    fn events(&self) -> impl Iterator<Item = &'a Event> {
        self.world.notices().iter().map(|it| &it.event)
    }

    fn views(&self) -> impl Iterator<Item = &EntityView> {
        self.subjects.iter().map(|it| &it.view)
    }
}

/// Follows one world, and must be shown every step of it.
#[derive(Default)]
pub struct WorldInvariants {
    /// Adds the checks that name states. They rely on the shipped states and gating tables.
    pub has_shipped_states: bool,
    /// The game has scripts, a mode or handlers of its own. They may make items and loose objects at any time,
    /// and give a player a class that it could not choose.
    pub has_own_code: bool,
    answers: Answers,
    characters: Characters,
    entities: Entities,
    owned: owned::Owned,
    gates: Gates,
    lives: Lives,
    things: Things,
}

impl WorldInvariants {
    /// Nobody in the world may have died yet.
    pub fn of(world: &World) -> Self {
        Self { answers: Answers::of(world), characters: Characters::of(world), ..Self::default() }
    }

    /// Call it after every step, with that step's input.
    pub fn check(&mut self, world: &World, input: &TickInput) -> Check {
        self.check_counting(&Step::new(world, input), &mut Counts::default())
    }

    fn check_counting(&mut self, step: &Step, checked: &mut Counts) -> Check {
        if let Some(error) = step.world.script_messages().iter().find(|it| it.is_error) {
            return Err(format!("a script failed: {error}"));
        }
        self.entities.check(step)?;
        self.owned.check(step)?;
        self.lives.check(step, checked)?;
        self.characters.check(step, self.has_own_code)?;
        things::check_weapons(step, checked)?;
        if !self.has_own_code {
            self.things.check(step, checked)?;
        }
        self.answers.check(step)?;
        self.gates.check(step, checked)?;
        if self.has_shipped_states { states::check(step.world) } else { Ok(()) }
    }

    fn go_back_to(&mut self, world: &World) {
        let Self { mut lives, has_shipped_states, has_own_code, .. } = std::mem::take(self);
        lives.go_back_to(world.tick());
        *self = Self { lives, has_shipped_states, has_own_code, ..Self::of(world) };
    }
}

/// Follows one server, across its crashes.
#[derive(Default)]
pub(crate) struct ServerInvariants {
    world: WorldInvariants,
    intents: Intents,
    fog: Fog,
    results: Results,
}

impl ServerInvariants {
    pub fn new(world: WorldInvariants) -> Self {
        Self { world, ..Self::default() }
    }

    /// Call it after every tick. `saved` is what the disk holds of the current match.
    pub fn check(
        &mut self,
        server: &ServerCore,
        config: &CoreConfig,
        network: &Network,
        saved: Option<&MatchResult>,
        checked: &mut Counts,
    ) -> Check {
        let step = Step::new(server.world(), server.last_input());
        checked.add("ticks", 1);
        self.world.check_counting(&step, checked)?;
        self.intents.check(server, checked)?;
        self.fog.check(server, &step.subjects, (config, network), checked)?;
        self.results.check(server, saved, checked)?;
        queues::check(server, config)
    }

    /// After a crash, all that followed this world has never happened.
    pub fn go_back_to(&mut self, world: &World) {
        self.world.go_back_to(world);
        self.results.go_back_to(world.tick());
        (self.intents, self.fog) = Default::default();
    }
}
