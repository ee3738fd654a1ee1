//! What must hold whatever goes wrong. The checks use only what a room and a client make public.

mod fog;
mod gates;
mod intents;
mod lives;
mod queues;
mod reach;
mod results;
mod things;
mod witness;

use gavel_protocol::Tick;
use gavel_server::core::{CoreConfig, ServerCore};

pub(super) use self::witness::{Witness, brief_witnesses};
use self::{
    fog::Fog, gates::Gates, intents::Intents, lives::Lives, results::Results, things::Things,
};
use super::{Check, network::Network, report::Counts, result_store::ResultStore};

/// Watches the server.
#[derive(Default)]
pub(super) struct Referee {
    lives: Lives,
    things: Things,
    gates: Gates,
    intents: Intents,
    fog: Fog,
    results: Results,
}

impl Referee {
    /// Call it after every tick.
    pub fn check(
        &mut self,
        server: &ServerCore,
        config: &CoreConfig,
        (network, store): (&Network, &ResultStore),
        checked: &mut Counts,
    ) -> Check {
        let (world, input) = (server.world(), server.last_input());
        let subjects = world.subjects();
        checked.add("ticks", 1);
        self.lives.check(world, &subjects, checked)?;
        self.things.check(world, input, &subjects, checked)?;
        self.gates.check(world, input, checked)?;
        self.intents.check(server, checked)?;
        self.fog.check(server, &subjects, (config, network), checked)?;
        self.results.check(server, store, checked)?;
        queues::check(server, config)
    }

    /// After a crash, all that followed `tick` has never happened.
    pub fn go_back_to(&mut self, tick: Tick) {
        self.lives.go_back_to(tick);
        self.results.go_back_to(tick);
        let Self { lives, results, .. } = std::mem::take(self);
        *self = Self { lives, results, ..Self::default() };
    }
}
