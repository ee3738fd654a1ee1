//! What one player has in sight, kept up with as many rays as it is given.

use gavel_protocol::{EntityId, PlayerId, TeamId, Tick};

use super::{
    scene::Scene,
    sight::{self, LookAhead, MAX_SEARCH_CASTS},
};

/// What is in range stays so until it is this much further than the range.
pub(super) const RANGE_SLACK: f32 = 1.05;
/// The most strangers in range that one player is tested against. The furthest stay hidden.
const MAX_CANDIDATES: usize = 512;
/// How long a sighting is trusted without another look.
const TRUST_SECONDS: f32 = 0.15;
/// How long after its last sighting an entity stays in view.
const HOLD_SECONDS: f32 = 0.4;
/// How often a hidden entity is looked for.
const SEARCH_SECONDS: f32 = 0.034;
/// When rays are short, a thing at this distance waits twice as long as one at hand.
const NEAR_METRES: f32 = 10.0;
/// And a living character goes this many times as often as any other thing.
const CHARACTER_WEIGHT: f32 = 4.0;

/// A player who has a pawn.
#[derive(Clone, Copy)]
pub(super) struct Onlooker {
    pub player: PlayerId,
    pub team: Option<TeamId>,
    /// Its index in the scene.
    pub pawn: usize,
    pub ahead: LookAhead,
    /// It is in a hiding place that it cannot see out of.
    pub is_shut_in: bool,
}

/// The casts that one player may make.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// No look begins after this many.
    pub share: usize,
    /// Nor one that could pass this many.
    pub most: usize,
}

#[derive(Debug, Default)]
pub(super) struct Watch {
    /// In order of id.
    candidates: Vec<Candidate>,
    /// Something that was due in this tick kept its last verdict.
    pub fell_short: bool,
}

/// A stranger in range.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    id: EntityId,
    /// In this tick's scene.
    index: usize,
    weight: f32,
    sighted: Option<Tick>,
    glanced: Tick,
    searched: Tick,
}

impl Watch {
    /// Takes the strangers that are now in range.
    pub fn gather(&mut self, scene: &Scene, me: Onlooker) {
        if me.is_shut_in {
            *self = Self::default();
            return;
        }
        let is_stranger = |&(index, _): &(usize, f32)| {
            let subject = &scene.subjects[index];
            subject.owner != Some(me.player) && (me.team.is_none() || subject.team != me.team)
        };
        let near = scene.by_sight.around(scene.figures[me.pawn].feet, scene.range * RANGE_SLACK);
        let overdue = scene.tick.before(scene.rate.ticks(TRUST_SECONDS).max(1));
        let mut near = near.filter(is_stranger).filter_map(|(index, squared)| {
            let (id, distance) = (scene.subjects[index].view.id, squared.sqrt());
            // Where a teleport led is not shown on the strength of where it began.
            let is_steady = !scene.is_new[index] && !scene.is_new[me.pawn];
            let known = self.find(id).filter(|_| is_steady);
            let kind = if scene.figures[index].is_mover() { CHARACTER_WEIGHT } else { 1.0 };
            let weight = kind / (NEAR_METRES + distance);
            let new =
                Candidate { id, index, weight, sighted: None, glanced: overdue, searched: overdue };
            (distance <= scene.range || known.is_some_and(|it| it.sighted.is_some()))
                .then(|| known.map_or(new, |&known| Candidate { index, weight, ..known }))
        });
        let mut candidates: Vec<_> = near.by_ref().take(MAX_CANDIDATES).collect();
        let fell_short = near.next().is_some();
        drop(near);
        candidates.sort_unstable_by_key(|it| it.index);
        *self = Self { candidates, fell_short };
    }

    /// Spends one ray on each that is due, and tells whether it reached them all.
    pub fn glance(&mut self, scene: &Scene, me: Onlooker, allowance: Allowance) -> bool {
        let due = self.queue(scene, |it| it.glanced);
        for &place in due.iter().take(allowance.share) {
            let it = &mut self.candidates[place];
            it.glanced = scene.tick;
            if sight::glance(&scene.obstacles, &scene.figures[me.pawn], &scene.figures[it.index]) {
                (it.sighted, it.searched) = (Some(scene.tick), scene.tick);
            }
        }
        due.len() <= allowance.share
    }

    /// Looks harder for what the glances missed, and tells whether it reached them all.
    pub fn search(&mut self, scene: &Scene, me: Onlooker, allowance: Allowance) -> bool {
        let (start, viewer) = (scene.obstacles.casts(), &scene.figures[me.pawn]);
        for place in self.queue(scene, |it| it.searched) {
            let spent = scene.obstacles.casts() - start;
            if spent >= allowance.share || spent + MAX_SEARCH_CASTS > allowance.most {
                return false;
            }
            let it = &mut self.candidates[place];
            it.searched = scene.tick;
            if sight::search(&scene.obstacles, viewer, &scene.figures[it.index], me.ahead) {
                it.sighted = Some(scene.tick);
            }
        }
        true
    }

    /// Forgets what has long been missed, and was just missed again.
    pub fn let_go(&mut self, scene: &Scene) {
        let hold = scene.rate.ticks(HOLD_SECONDS);
        for it in self.candidates.iter_mut().filter(|it| it.glanced == scene.tick) {
            it.sighted.take_if(|at| at.until(scene.tick) >= hold);
        }
    }

    /// Indices in the scene.
    pub fn in_sight(&self) -> impl Iterator<Item = usize> {
        self.candidates.iter().filter(|it| it.sighted.is_some()).map(|it| it.index)
    }

    fn find(&self, id: EntityId) -> Option<&Candidate> {
        self.candidates.get(self.candidates.binary_search_by_key(&id, |it| it.id).ok()?)
    }

    /// The places of those that are due a look, the most urgent first. Urgency grows with the
    /// wait, so every one has its turn.
    fn queue(&self, scene: &Scene, last_look: impl Fn(&Candidate) -> Tick) -> Vec<usize> {
        let trust = scene.rate.ticks(TRUST_SECONDS);
        let period = scene.rate.ticks(SEARCH_SECONDS).max(1);
        let mut due = Vec::new();
        for (place, it) in self.candidates.iter().enumerate() {
            let waited = last_look(it).until(scene.tick);
            if waited >= period && it.sighted.is_none_or(|at| at.until(scene.tick) >= trust) {
                due.push((waited as f32 * it.weight, place));
            }
        }
        due.sort_by(|a, b| b.0.total_cmp(&a.0));
        due.into_iter().map(|(_, place)| place).collect()
    }
}
