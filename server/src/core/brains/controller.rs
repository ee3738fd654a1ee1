//! Runs one brain, and gathers what it senses from the world.

use std::sync::Arc;

use gavel_ai::{Brain, NavMesh, Objectives, Senses, Sound};
use gavel_protocol::{Actor, Command, EntityId, PlayerId, Tick};
use gavel_sim::{Character, PlayerState, defs::Mind};

use crate::core::interest::{Perception, PerceptionContext};

/// A character that is due a command.
#[derive(Clone, Copy)]
pub(super) struct Controlled<'a> {
    pub player: Option<PlayerId>,
    pub me: &'a Character,
    pub player_state: &'a PlayerState,
    pub mind: &'a Arc<Mind>,
}

#[derive(Debug)]
pub(super) struct AiController {
    pub brain: Brain,
    /// The last tick on which it controlled a character.
    pub active_at: Tick,
    mind: Arc<Mind>,
    /// The pawn that `perception` belongs to.
    pawn: Option<EntityId>,
    perception: Perception,
    /// These two are brought up to date with its view.
    widgets: Vec<(gavel_protocol::WidgetId, Arc<gavel_protocol::Widget>)>,
    rank: usize,
}

impl AiController {
    pub fn new(mind: &Arc<Mind>, seed: u64) -> Self {
        let (brain, mind) = (Brain::of_mind(Arc::clone(mind), seed), Arc::clone(mind));
        let (active_at, pawn, perception, widgets, rank) = Default::default();
        Self { brain, active_at, mind, pawn, perception, widgets, rank }
    }

    pub fn think(
        &mut self,
        controlled: Controlled,
        context: &PerceptionContext,
        nav: Option<&NavMesh>,
    ) -> Command {
        let (Controlled { player, me, player_state, mind }, world) = (controlled, context.world);
        // A reload replaces every mind, so this also drops a view that has the old ids.
        if !Arc::ptr_eq(&self.mind, mind) {
            self.brain.change_mind(Arc::clone(mind));
            (self.mind, self.pawn) = (Arc::clone(mind), None);
        }
        let heard = self.sense(controlled, context);
        let info = player.and_then(|it| world.info(it));
        if self.brain.wants_view() || info.is_none() {
            self.widgets.clear();
            let shown = player.into_iter().flat_map(|it| world.widgets(it));
            self.widgets.extend(shown.map(|(id, it)| (id, Arc::clone(it))));
            let info = info.filter(|_| !self.widgets.is_empty());
            self.rank = info.map_or(0, |it| Objectives::rank_among(it, world.players()));
        }
        let tick = world.tick().next();
        let decision = self.brain.think(&Senses {
            rules: world.game().rules(),
            tick,
            me,
            entities: &self.perception.seen,
            lag: 1,
            room_state: world.room_state(),
            status: world.status(),
            info,
            objectives: Objectives {
                widgets: &self.widgets,
                rank: self.rank,
                dialogue: player.and_then(|it| world.dialogue(it)),
                puzzle: player.and_then(|it| world.puzzle(it)),
                trial: player.and_then(|it| world.trial(it)),
            },
            player_state: Some(player_state),
            heard: heard.as_slice(),
            nav,
        });
        self.active_at = tick;
        let mut command = Command::new(tick, me.life(), decision.input);
        command.intents = decision.intents;
        command.intents.iter_mut().for_each(|intent| intent.life = me.life());
        command
    }

    /// Updates its perception, and returns the sound that it hears, if any.
    fn sense(
        &mut self,
        Controlled { player, me, .. }: Controlled,
        context: &PerceptionContext,
    ) -> Option<Sound> {
        let is_new = std::mem::replace(&mut self.pawn, me.entity()) != me.entity();
        if is_new {
            self.perception.clear();
        }
        let who = Actor { entity: me.entity()?, player };
        if is_new || self.brain.wants_view() {
            let mut watched = self.brain.watched();
            self.perception.update(context, (who, me), [watched.next(), watched.next()]);
        } else {
            self.brain.watched().for_each(|id| self.perception.track(id, context, me.side(player)));
        }
        self.perception.listen(context, me)
    }
}
