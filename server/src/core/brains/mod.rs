//! The brains that run in the server. They stand outside the world's step, and give it commands
//! as clients do, so a match replays without them.

mod agent;

use std::collections::BTreeMap;

use gavel_protocol::PlayerId;
use gavel_sim::{TickInput, World};

use self::agent::Agent;

/// A brain for each player of a world that is marked as a bot.
#[derive(Debug)]
pub struct Brains {
    seed: u64,
    agents: BTreeMap<PlayerId, Agent>,
    rays: u64,
}

impl Brains {
    /// The same seed and world give the same commands.
    pub fn new(seed: u64) -> Self {
        Self { seed, agents: BTreeMap::new(), rays: 0 }
    }

    /// Adds every brain's command for the next step to `input`. Call it once before each step.
    pub fn think(&mut self, world: &World, input: &mut TickInput) {
        self.agents.retain(|&player, _| world.info(player).is_some_and(|it| it.bot));
        for player in world.bots() {
            let seed = self.seed.wrapping_mul(1 << 32 | 1).wrapping_add(player.0.into());
            self.agents.entry(player).or_insert_with(|| Agent::new(seed));
        }
        if self.agents.is_empty() {
            return;
        }
        let subjects = world.subjects();
        for (&player, agent) in &mut self.agents {
            let command = agent.think(world, &subjects, player, &mut self.rays);
            input.commands.extend(command.map(|it| (player, it)));
        }
    }

    /// The rays cast so far to find what brains see.
    pub fn rays(&self) -> u64 {
        self.rays
    }
}
