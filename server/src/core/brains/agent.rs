//! One brain, and its senses.

use gavel_ai::{Behavior, Brain, Senses};
use gavel_protocol::{Actor, Command, PlayerId};
use gavel_sim::{Subject, World};

use crate::core::interest::Lookout;

#[derive(Debug)]
pub(super) struct Agent {
    brain: Brain,
    lookout: Lookout,
}

impl Agent {
    pub fn new(seed: u64) -> Self {
        Self { brain: Brain::new(Behavior::Fight, seed), lookout: Lookout::default() }
    }

    pub fn think(
        &mut self,
        world: &World,
        subjects: &[Subject],
        player: PlayerId,
        rays: &mut u64,
    ) -> Option<Command> {
        let (me, info, tick) = (world.character(player)?, world.info(player)?, world.tick().next());
        match me.entity() {
            Some(entity) if tick.0.wrapping_add(entity.0).is_multiple_of(6) => {
                let who = Actor { entity, player: Some(player) };
                *rays += self.lookout.look(world, subjects, who, me);
            }
            Some(_) => self.lookout.follow(subjects),
            None => self.lookout.forget(),
        }
        self.lookout.listen(world, me);
        let decision = self.brain.think(&Senses {
            nav: None,
            rules: world.game().rules(),
            tick,
            me,
            entities: self.lookout.entities(),
            lag: 1,
            situation: world.situation(),
            status: world.status(),
            info: Some(info),
            belongings: world.belongings(player),
            heard: &[],
        });
        let mut command = Command::new(tick, me.life(), decision.input);
        command.intents = decision.intents;
        command.intents.iter_mut().for_each(|intent| intent.life = me.life());
        Some(command)
    }
}
