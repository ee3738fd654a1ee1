//! One brain, and its senses.

use std::sync::Arc;

use gavel_ai::{Brain, NavMesh, Senses, Sound};
use gavel_protocol::{Actor, Command, EntityId, PlayerId, Tick};
use gavel_sim::{Character, PlayerState, defs::Mind};

use crate::core::interest::{Lookout, Surroundings};

/// A character that is due a command.
#[derive(Clone, Copy)]
pub(super) struct Charge<'a> {
    pub player: Option<PlayerId>,
    pub me: &'a Character,
    pub player_state: &'a PlayerState,
    pub mind: &'a Arc<Mind>,
}

#[derive(Debug)]
pub(super) struct Agent {
    pub brain: Brain,
    /// The last tick on which it had a character.
    pub busy_at: Tick,
    mind: Arc<Mind>,
    /// Whose eyes `lookout` has been.
    pawn: Option<EntityId>,
    lookout: Lookout,
}

impl Agent {
    pub fn new(mind: &Arc<Mind>, seed: u64) -> Self {
        let (brain, mind) = (Brain::of_mind(Arc::clone(mind), seed), Arc::clone(mind));
        let (busy_at, pawn, lookout) = Default::default();
        Self { brain, busy_at, mind, pawn, lookout }
    }

    pub fn think(
        &mut self,
        charge: Charge,
        around: &Surroundings,
        nav: Option<&NavMesh>,
    ) -> Command {
        let (Charge { player, me, player_state, mind }, world) = (charge, around.world);
        // A reload makes every mind anew, so this also drops a view that has the old ids.
        if !Arc::ptr_eq(&self.mind, mind) {
            self.brain.change_mind(Arc::clone(mind));
            (self.mind, self.pawn) = (Arc::clone(mind), None);
        }
        let heard = self.sense(charge, around);
        let tick = world.tick().next();
        let decision = self.brain.think(&Senses {
            rules: world.game().rules(),
            tick,
            me,
            entities: self.lookout.entities(),
            lag: 1,
            room_state: world.room_state(),
            status: world.status(),
            info: player.and_then(|it| world.info(it)),
            player_state: Some(player_state),
            heard: heard.as_slice(),
            nav,
        });
        self.busy_at = tick;
        let mut command = Command::new(tick, me.life(), decision.input);
        command.intents = decision.intents;
        command.intents.iter_mut().for_each(|intent| intent.life = me.life());
        command
    }

    /// Brings its view up to date, and gives what it hears.
    fn sense(&mut self, Charge { player, me, .. }: Charge, around: &Surroundings) -> Option<Sound> {
        let is_new = std::mem::replace(&mut self.pawn, me.entity()) != me.entity();
        if is_new {
            self.lookout.forget();
        }
        let who = Actor { entity: me.entity()?, player };
        if is_new || self.brain.wants_view() {
            let mut watched = self.brain.watched();
            self.lookout.look(around, (who, me), [watched.next(), watched.next()]);
        } else {
            self.brain.watched().for_each(|id| self.lookout.follow(id, around, me.team()));
        }
        self.lookout.listen(around, me)
    }
}
