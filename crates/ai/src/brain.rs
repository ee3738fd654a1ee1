//! The AI of one character, whether a server or a client runs it.

use std::sync::Arc;

use gavel_protocol::{EntityId, Refusal};
use gavel_sim::defs::Mind;
use gavel_sim::{LoadError, MindFile};
use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::fight::Fighter;
use crate::swarm::Walker;
use crate::{Behavior, Decision, Senses};

/// A brain's current goal and plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Intention {
    pub goal: String,
    /// The action under way, and then those to come.
    pub plan: Vec<String>,
}

/// Decides for one character, through all its lives.
#[derive(Debug)]
pub struct Brain {
    rng: Pcg32,
    kind: Kind,
    /// The file that its mind is loaded from, again for each version of the rules.
    file: Option<MindFile>,
    /// The fingerprint of the rules whose ids it remembers.
    rules: Option<u64>,
}

#[derive(Debug)]
enum Kind {
    /// Its file is yet to be loaded, or does not fit the game.
    Unloaded(Option<LoadError>),
    Fighter(Box<Fighter>),
    Walker(Walker),
}

impl Brain {
    /// One that fights has the shipped [`Mind::DEFAULT`].
    pub fn new(behavior: Behavior, seed: u64) -> Self {
        match behavior {
            Behavior::Fight => Self::of_file(MindFile::default(), seed),
            Behavior::Swarm => Self::of(Kind::Walker(Walker::default()), seed),
            Behavior::SwarmAim => Self::of(Kind::Walker(Walker::looking_around()), seed),
        }
    }

    /// `mind` must be of the game that it plays: after a reload, call [`Self::change_mind`].
    pub fn of_mind(mind: Arc<Mind>, seed: u64) -> Self {
        Self::of(Kind::Fighter(Box::new(Fighter::new(mind))), seed)
    }

    /// Loads `file` when it first meets a game, and after each reload. See [`Self::fault`].
    pub fn of_file(file: MindFile, seed: u64) -> Self {
        Self { file: Some(file), ..Self::of(Kind::Unloaded(None), seed) }
    }

    fn of(kind: Kind, seed: u64) -> Self {
        Self { rng: Pcg32::seed_from_u64(seed), kind, file: None, rules: None }
    }

    /// It plans afresh, and keeps its post and its memory of enemies and of where it has been.
    pub fn change_mind(&mut self, mind: Arc<Mind>) {
        match &mut self.kind {
            Kind::Fighter(fighter) => fighter.change_mind(mind),
            other => *other = Kind::Fighter(Box::new(Fighter::new(mind))),
        }
    }

    /// Why its file does not fit the game. It does nothing meanwhile.
    pub fn fault(&self) -> Option<&LoadError> {
        match &self.kind {
            Kind::Unloaded(fault) => fault.as_ref(),
            _ => None,
        }
    }

    /// None while it is dead, or has nothing to do.
    pub fn intention(&self) -> Option<Intention> {
        self.fighter()?.intention()
    }

    /// Whether the next [`Self::think`] needs the whole view in [`Senses::entities`]. If not, it
    /// needs only those that are [`Self::watched`].
    pub fn wants_view(&self) -> bool {
        match &self.kind {
            Kind::Unloaded(_) => true,
            Kind::Fighter(fighter) => fighter.wants_view(),
            Kind::Walker(_) => false,
        }
    }

    /// The entities that it tracks from tick to tick: at most two, in no order.
    pub fn watched(&self) -> impl Iterator<Item = EntityId> + use<> {
        let life = self.fighter().and_then(|it| it.life.as_ref());
        life.map_or([None; 2], |it| it.watched()).into_iter().flatten()
    }

    /// Something that it asked for was refused. If that was a step of its plan, it plans without.
    pub fn refused(&mut self, refusal: &Refusal) {
        if let Kind::Fighter(fighter) = &mut self.kind {
            fighter.life.iter_mut().for_each(|life| life.refused(refusal));
        }
    }

    /// Call it once for each tick.
    pub fn think(&mut self, senses: &Senses) -> Decision {
        if let Kind::Walker(walker) = &mut self.kind {
            return Decision { input: walker.think(senses, &mut self.rng), intents: Vec::new() };
        }
        let rules = Some(senses.rules.fingerprint());
        if std::mem::replace(&mut self.rules, rules) != rules {
            match self.file.as_ref().map(|file| file.load(senses.rules)) {
                Some(Ok(mind)) => self.change_mind(Arc::new(mind)),
                Some(Err(fault)) => self.kind = Kind::Unloaded(Some(fault)),
                None => {}
            }
            if let Kind::Fighter(fighter) = &mut self.kind {
                fighter.forget_ids();
            }
        }
        match &mut self.kind {
            Kind::Fighter(fighter) => fighter.think(senses, &mut self.rng),
            _ => Decision::default(),
        }
    }

    fn fighter(&self) -> Option<&Fighter> {
        match &self.kind {
            Kind::Fighter(fighter) => Some(fighter),
            _ => None,
        }
    }
}
