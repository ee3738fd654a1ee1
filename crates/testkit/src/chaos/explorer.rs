//! A bot that goes from thing to thing, and tries everything on each. Fighters seldom sit, hide,
//! lift or hand over.

use gavel_ai::{
    Decision, Senses,
    nav::{Navigator, Status},
};
use gavel_protocol::{Angle, EntityKind, Input, Intent, to_metres};
use gavel_sim::defs::Verb::{self, *};
use glam::Vec3;
use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};

use super::Random;

/// Metres from a thing at which it has arrived.
const NEAR: f32 = 1.5;
const LONGEST_VISIT_SECONDS: f32 = 20.0;
const STAY_SECONDS: f32 = 3.0;
const TRIES_PER_SECOND: f64 = 10.0;

const ON_PROPS: &[Verb] = &[Interact, Hold, StartDialogue, UsePuzzle, Sit, Hide];
const ON_THINGS: &[Verb] = &[PickUp, Grab, Drop, Discard];
const ON_ITEMS: &[Verb] = &[OpenInventory, DiscardItem, DiscardItem, CloseInventory];
/// Each shuts gates, in the games that have them.
const DISTRACTIONS: &[Verb] = &[Reload, Crawl, OpenMap, OpenInventory];
const WAYS_OUT: &[Verb] = &[
    Release,
    LeaveDialogue,
    LeavePuzzle,
    StandUp,
    Unhide,
    StopCrawling,
    CloseMap,
    CloseInventory,
    Respawn,
];

#[derive(Default)]
pub(super) struct ExplorerBot {
    navigator: Navigator,
    visit: Option<Visit>,
}

struct Visit {
    at: Vec3,
    prop: Option<u16>,
    ticks_left: u32,
}

impl ExplorerBot {
    pub fn think(&mut self, senses: &Senses, random: &mut Random) -> Decision {
        let rate = senses.rules.tick_rate();
        let visit = self.visit.take().filter(|it| it.ticks_left > 0);
        self.visit = visit.or_else(|| Visit::any(senses, random));
        let Some(visit) = &mut self.visit else { return Default::default() };
        self.navigator.go_to(visit.at, senses);
        let steering = self.navigator.steer(senses);
        let way = visit.at - senses.me.position();
        let is_there =
            way.length() < NEAR || matches!(steering.status, Status::Arrived | Status::NoWay);
        let mut input = Input::looking(Angle::facing(way).0, Angle::default());
        match is_there {
            true => visit.ticks_left = visit.ticks_left.min(rate.ticks(STAY_SECONDS)),
            false => input = steering.press(input),
        }
        visit.ticks_left -= 1;

        let is_due = random.random_bool(TRIES_PER_SECOND / f64::from(rate.hz()));
        let attempt = is_due.then(|| match is_there {
            true => visit.attempt(senses, random),
            false => Some(WAYS_OUT.choose(random)?.intent()),
        });
        Decision { input, intents: Vec::from_iter(steering.intent.or(attempt.flatten())) }
    }
}

impl Visit {
    /// To a prop, or to something in view that is not alive.
    fn any(senses: &Senses, random: &mut Random) -> Option<Self> {
        use EntityKind::{Loose, Pickup, Stack, Weapon};
        let prop = senses.rules.props().iter().choose(random).map(|(id, it)| (it.at, Some(id.0)));
        let kind = *[Loose, Pickup, Stack, Weapon].choose(random)?;
        let thing = senses.entities.iter().filter(|it| it.kind == kind).choose(random);
        let (at, prop) = thing.map(|it| (to_metres(it.position), None)).or(prop)?;
        Some(Self { at, prop, ticks_left: senses.rules.tick_rate().ticks(LONGEST_VISIT_SECONDS) })
    }

    fn attempt(&self, senses: &Senses, random: &mut Random) -> Option<Intent> {
        let item = senses.player_state.and_then(|it| it.items().choose(random));
        let (verbs, subject) = match (random.random_range(0..8), self.prop, item) {
            (0, ..) => (DISTRACTIONS, 0),
            (1..=2, ..) => (WAYS_OUT, 0),
            (3..=4, _, Some((item, _))) => (ON_ITEMS, item.0),
            (3..=6, Some(prop), _) => (ON_PROPS, prop),
            _ => (ON_THINGS, 0),
        };
        Some(verbs.choose(random)?.intent().with_subject(subject).with_detail(1))
    }
}
