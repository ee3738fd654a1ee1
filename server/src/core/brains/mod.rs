//! Runs the AI of bots and NPC enemies. Brains run outside the world's step and send it commands as
//! clients do, so a match replays without them.

mod controller;

use std::{collections::BTreeMap, sync::Arc};

use gavel_ai::NavMesh;
use gavel_protocol::{EntityId, Event, PlayerId};
use gavel_sim::{
    Audience, TickInput, World,
    defs::Mind,
    inspection::{Inspection, Intention, Subject},
};

use self::controller::{AiController, Controlled};
use super::interest::PerceptionContext;

/// Spreads one seed over many brains.
const SEED_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// A brain for each of a world's enemies, and for each player that is marked as a bot.
#[derive(Debug)]
pub struct Brains {
    seed: u64,
    /// A hot reload replaces it.
    pub(crate) nav: Option<Arc<NavMesh>>,
    active: BTreeMap<ControllerId, Box<AiController>>,
    /// Controllers whose characters are gone, kept for reuse.
    #[expect(clippy::vec_box, reason = "they move to and from `active`")]
    pool: Vec<Box<AiController>>,
    /// The rays cast so far to find what brains see.
    pub(crate) rays: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum ControllerId {
    Bot(PlayerId),
    Enemy(EntityId),
}

impl Brains {
    /// The same seed and world give the same commands. With no mesh they head straight for goals.
    pub fn new(seed: u64, nav: Option<Arc<NavMesh>>) -> Self {
        Self { seed, nav, active: BTreeMap::new(), pool: Vec::new(), rays: 0 }
    }

    /// Adds every brain's command for the next step to `input`. Call it once before each step.
    pub fn think(&mut self, world: &World, input: &mut TickInput) {
        self.forward_refusals(world);
        let context = PerceptionContext::new(world);
        for (id, controlled) in controlled_characters(world) {
            let controller = self.active.entry(id).or_insert_with(|| {
                self.pool.pop().unwrap_or_else(|| {
                    self.seed = self.seed.wrapping_add(SEED_STEP);
                    Box::new(AiController::new(controlled.mind, self.seed))
                })
            });
            let mut command = controller.think(controlled, &context, self.nav.as_deref());
            if input.reload.is_some() {
                // Their ids are the old game's.
                command.intents.clear();
            }
            match id {
                ControllerId::Bot(player) => input.commands.push((player, command)),
                ControllerId::Enemy(entity) => input.enemy_commands.push((entity, command)),
            }
        }
        self.rays += context.rays.get();
        let idle =
            self.active.extract_if(.., |_, controller| controller.active_at != world.tick().next());
        self.pool.extend(idle.map(|(_, controller)| controller));
    }

    /// [`World::inspect`], with the goal and the plan of a character that has a brain here.
    pub fn inspect(&self, world: &World, subject: impl Into<Subject>) -> Option<Inspection> {
        let mut inspection = world.inspect(subject)?;
        let id =
            inspection.owner.map(ControllerId::Bot).or(inspection.pawn.map(ControllerId::Enemy));
        let intention = id.and_then(|id| self.active.get(&id)?.brain.intention());
        inspection.intention = intention.map(|it| Intention::new(it.goal, it.plan));
        Some(inspection)
    }

    /// How many enemies last had a brain.
    pub fn enemies(&self) -> usize {
        self.active.range(ControllerId::Enemy(EntityId(0))..).count()
    }

    /// How many controllers exist, in use or pooled.
    pub fn pooled(&self) -> usize {
        self.active.len() + self.pool.len()
    }

    fn forward_refusals(&mut self, world: &World) {
        for notice in world.notices() {
            let Event::Refused { refusal, .. } = &notice.event else { continue };
            let id = match notice.audience {
                Audience::Only([Some(player), _]) => ControllerId::Bot(player),
                Audience::Itself(entity) => ControllerId::Enemy(entity),
                _ => continue,
            };
            self.active.get_mut(&id).into_iter().for_each(|it| it.brain.refused(refusal));
        }
    }
}

fn controlled_characters(world: &World) -> impl Iterator<Item = (ControllerId, Controlled<'_>)> {
    let game = world.game();
    let bots = world.bots().filter_map(|player| {
        let (me, player_state) = (world.character(player)?, world.player_state(player)?);
        let mind = game.mind_of(me.class()).or(game.mind(Mind::DEFAULT))?;
        let controlled = Controlled { player: Some(player), me, player_state, mind };
        Some((ControllerId::Bot(player), controlled))
    });
    bots.chain(world.enemies().map(|(entity, it)| {
        let (me, player_state, mind) = (it.character, it.player_state, it.mind);
        (ControllerId::Enemy(entity), Controlled { player: None, me, player_state, mind })
    }))
}
