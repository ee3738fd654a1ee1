//! Gavel's bots: a view goes in, inputs and intents come out. A brain knows only what a client
//! knows, and the same seed and senses give the same decisions.

mod fight;
mod motion;
mod swarm;

use gavel_protocol::{ActionId, EntityView, Input, Intent, MatchStatus, PlayerInfo, Tick};
use gavel_sim::{Character, Rules, Situation, Space};
use rand::SeedableRng;
use rand_pcg::Pcg32;

use fight::Fighter;
use swarm::Walker;

/// How a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behavior {
    /// Plays to win: fights, helps its allies and collects.
    Fight,
    /// Walks at random, looking where it goes.
    Swarm,
    /// Walks at random while it looks around.
    SwarmAim,
}

/// All that a bot knows on one tick.
#[derive(Clone, Copy)]
pub struct Senses<'a> {
    pub rules: &'a Rules,
    /// The tick that the decision is for. `me` and `entities` may be some ticks older.
    pub tick: Tick,
    pub me: &'a Character,
    /// Sorted by id.
    pub entities: &'a [EntityView],
    /// The ticks by which `entities` are older than `tick`, less the head start that the server
    /// gives a projectile. A moving target is led by this much more.
    pub lag: u32,
    pub situation: &'a Situation,
    pub status: &'a MatchStatus,
    /// Its own line of the scoreboard.
    pub info: &'a PlayerInfo,
}

impl<'a> Senses<'a> {
    /// The level, and the props as they stand around its own body.
    fn space(&self) -> Space<'a> {
        self.situation.space(self.rules, self.me.clock())
    }

    /// Asks the gating table, so that the server seldom has to refuse.
    fn may(&self, action: ActionId) -> bool {
        self.me.is_permitted(action, self.status.phase, self.rules)
    }
}

/// What a bot does on one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    pub input: Input,
    /// Their `seq` and `life` are left for the sender to set.
    pub intents: Vec<Intent>,
}

/// One bot's mind.
#[derive(Debug)]
pub struct Brain {
    rng: Pcg32,
    mind: Mind,
    /// The fingerprint of the rules whose ids it has in mind.
    rules: Option<u64>,
}

#[derive(Debug)]
enum Mind {
    Fighter(Box<Fighter>),
    Walker(Walker),
}

impl Brain {
    pub fn new(behavior: Behavior, seed: u64) -> Self {
        let mind = match behavior {
            Behavior::Fight => Mind::Fighter(Box::default()),
            Behavior::Swarm => Mind::Walker(Walker::looking_ahead()),
            Behavior::SwarmAim => Mind::Walker(Walker::looking_around()),
        };
        Self { rng: Pcg32::seed_from_u64(seed), mind, rules: None }
    }

    /// Call it once for each tick.
    pub fn think(&mut self, senses: &Senses) -> Decision {
        match &mut self.mind {
            Mind::Fighter(fighter) => {
                let rules = Some(senses.rules.fingerprint());
                if std::mem::replace(&mut self.rules, rules) != rules {
                    **fighter = Fighter::default();
                }
                fighter.think(senses, &mut self.rng)
            }
            Mind::Walker(walker) => {
                Decision { input: walker.think(senses, &mut self.rng), intents: Vec::new() }
            }
        }
    }
}
