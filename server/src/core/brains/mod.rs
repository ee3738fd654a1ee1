//! The brains that run in the server. They stand outside the world's step, and give it commands
//! as clients do, so a match replays without them.

mod agent;

use std::{collections::BTreeMap, sync::Arc};

use gavel_ai::NavMesh;
use gavel_protocol::{EntityId, Event, PlayerId};
use gavel_sim::{
    Audience, TickInput, World,
    defs::Mind,
    inspection::{Inspection, Intention, Subject},
};

use self::agent::{Agent, Charge};
use super::interest::Surroundings;

/// Spreads one seed over many brains.
const SEED_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// A brain for each of a world's enemies, and for each player that is marked as a bot.
#[derive(Debug)]
pub struct Brains {
    seed: u64,
    nav: Option<Arc<NavMesh>>,
    busy: BTreeMap<Seat, Box<Agent>>,
    /// Those whose characters are gone, for the next to use.
    #[expect(clippy::vec_box, reason = "they move to and from `busy`")]
    spare: Vec<Box<Agent>>,
    rays: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Seat {
    Bot(PlayerId),
    Enemy(EntityId),
}

impl Brains {
    /// The same seed and world give the same commands. With no mesh they head straight for goals.
    pub fn new(seed: u64, nav: Option<Arc<NavMesh>>) -> Self {
        Self { seed, nav, busy: BTreeMap::new(), spare: Vec::new(), rays: 0 }
    }

    /// For a world that has taken up another game.
    pub(crate) fn set_nav(&mut self, nav: Option<Arc<NavMesh>>) {
        self.nav = nav;
    }

    /// Adds every brain's command for the next step to `input`. Call it once before each step.
    pub fn think(&mut self, world: &World, input: &mut TickInput) {
        self.hear_refusals(world);
        let around = Surroundings::new(world);
        for (seat, charge) in charges(world) {
            let agent = self.busy.entry(seat).or_insert_with(|| {
                self.spare.pop().unwrap_or_else(|| {
                    self.seed = self.seed.wrapping_add(SEED_STEP);
                    Box::new(Agent::new(charge.mind, self.seed))
                })
            });
            let mut command = agent.think(charge, &around, self.nav.as_deref());
            if input.reload.is_some() {
                // Their ids are the old game's.
                command.intents.clear();
            }
            match seat {
                Seat::Bot(player) => input.commands.push((player, command)),
                Seat::Enemy(entity) => input.enemy_commands.push((entity, command)),
            }
        }
        self.rays += around.rays();
        let idle = self.busy.extract_if(.., |_, agent| agent.busy_at != world.tick().next());
        self.spare.extend(idle.map(|(_, agent)| agent));
    }

    /// [`World::inspect`], with the goal and the plan of a character that has a brain here.
    pub fn inspect(&self, world: &World, subject: impl Into<Subject>) -> Option<Inspection> {
        let mut inspection = world.inspect(subject)?;
        let seat = inspection.owner.map(Seat::Bot).or(inspection.pawn.map(Seat::Enemy));
        let intention = seat.and_then(|seat| self.busy.get(&seat)?.brain.intention());
        inspection.intention = intention.map(|it| Intention::new(it.goal, it.plan));
        Some(inspection)
    }

    /// How many enemies last had a brain.
    pub fn enemies(&self) -> usize {
        self.busy.range(Seat::Enemy(EntityId(0))..).count()
    }

    /// How many brains there are, at work or waiting to be used again.
    pub fn pooled(&self) -> usize {
        self.busy.len() + self.spare.len()
    }

    /// The rays cast so far to find what brains see.
    pub(crate) fn rays(&self) -> u64 {
        self.rays
    }

    fn hear_refusals(&mut self, world: &World) {
        for notice in world.notices() {
            let Event::Refused { refusal, .. } = &notice.event else { continue };
            let seat = match notice.audience {
                Audience::Only([Some(player), _]) => Seat::Bot(player),
                Audience::Itself(entity) => Seat::Enemy(entity),
                _ => continue,
            };
            self.busy.get_mut(&seat).into_iter().for_each(|it| it.brain.refused(refusal));
        }
    }
}

fn charges(world: &World) -> impl Iterator<Item = (Seat, Charge<'_>)> {
    let game = world.game();
    let bots = world.bots().filter_map(|player| {
        let (me, player_state) = (world.character(player)?, world.player_state(player)?);
        let mind = game.mind_of(me.class()).or(game.mind(Mind::DEFAULT))?;
        Some((Seat::Bot(player), Charge { player: Some(player), me, player_state, mind }))
    });
    bots.chain(world.enemies().map(|(entity, it)| {
        let (me, player_state, mind) = (it.character, it.player_state, it.mind);
        (Seat::Enemy(entity), Charge { player: None, me, player_state, mind })
    }))
}
