//! What one player has in sight, kept up with as many rays as it is given.

use gavel_protocol::{EntityId, PlayerId, TeamId, Tick};

use super::{
    marks::Marks,
    obstacles::Occluders,
    scene::{Outline, Scene},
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
#[derive(Clone, Copy, Debug)]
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
    occluders: Occluders,
}

/// Buffers that every watch uses in turn.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub marks: [Marks; 2],
    candidates: Vec<Candidate>,
    /// The urgency and the place of each that is due a look.
    due: Vec<(f32, usize)>,
}

impl Watch {
    /// Takes the strangers that are now in range.
    pub fn gather(&mut self, scene: &Scene, me: Onlooker, scratch: &mut Scratch) {
        if me.is_shut_in {
            *self = Self::default();
            return;
        }
        let (pawn, near) = (&scene.outlines[me.pawn], &mut scratch.candidates);
        scene.by_sight.mark_around(pawn.feet, scene.range * RANGE_SLACK, &mut scratch.marks[0]);
        let overdue = scene.tick.before(scene.rate.ticks(TRUST_SECONDS).max(1));
        let mut before = self.candidates.iter().peekable();
        near.clear();
        scratch.marks[0].drain(|index| {
            let Outline { id, feet, owner, team, is_mover, is_new } = scene.outlines[index];
            if owner == Some(me.player) || me.team.is_some() && team == me.team {
                return;
            }
            while before.next_if(|it| it.id < id).is_some() {}
            // Where a teleport led is not shown on the strength of where it began.
            let known = before.next_if(|it| it.id == id).filter(|_| !is_new && !pawn.is_new);
            let distance = feet.distance(pawn.feet);
            let weight = if is_mover { CHARACTER_WEIGHT } else { 1.0 } / (NEAR_METRES + distance);
            if distance <= scene.range || known.is_some_and(|it| it.sighted.is_some()) {
                let (sighted, occluders) = Default::default();
                let new = Candidate {
                    id,
                    index,
                    weight,
                    sighted,
                    glanced: overdue,
                    searched: overdue,
                    occluders,
                };
                near.push(known.map_or(new, |&known| Candidate { index, weight, ..known }));
            }
        });
        self.fell_short = near.len() > MAX_CANDIDATES;
        if self.fell_short {
            let distance =
                |it: &Candidate| scene.outlines[it.index].feet.distance_squared(pawn.feet);
            near.select_nth_unstable_by(MAX_CANDIDATES, |a, b| distance(a).total_cmp(&distance(b)));
            near.truncate(MAX_CANDIDATES);
            near.sort_unstable_by_key(|it| it.index);
        }
        self.candidates.clone_from(near);
    }

    /// Spends one ray on each that is due, and tells whether it reached them all.
    pub fn glance(
        &mut self,
        scene: &Scene,
        me: Onlooker,
        allowance: Allowance,
        scratch: &mut Scratch,
    ) -> bool {
        let due = self.due(scene, |it| it.glanced, scratch);
        if due.len() > allowance.share {
            put_urgent_first(due);
        }
        for &(_, place) in due.iter().take(allowance.share) {
            let it = &mut self.candidates[place];
            let (viewer, target) = (&scene.figures[me.pawn], &scene.figures[it.index]);
            it.glanced = scene.tick;
            if sight::glance(&scene.obstacles, viewer, target, &mut it.occluders) {
                (it.sighted, it.searched) = (Some(scene.tick), scene.tick);
            }
        }
        due.len() <= allowance.share
    }

    /// Looks harder for what the glances missed, and tells whether it reached them all.
    pub fn search(
        &mut self,
        scene: &Scene,
        me: Onlooker,
        allowance: Allowance,
        scratch: &mut Scratch,
    ) -> bool {
        let (start, viewer) = (scene.obstacles.casts(), &scene.figures[me.pawn]);
        let due = self.due(scene, |it| it.searched, scratch);
        put_urgent_first(due);
        for &(_, place) in &*due {
            let spent = scene.obstacles.casts() - start;
            if spent >= allowance.share || spent + MAX_SEARCH_CASTS > allowance.most {
                return false;
            }
            let it = &mut self.candidates[place];
            let target = &scene.figures[it.index];
            it.searched = scene.tick;
            if sight::search(&scene.obstacles, viewer, target, me.ahead, &mut it.occluders) {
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

    /// Those that are due a look. Urgency grows with the wait, so every one has its turn.
    fn due<'a>(
        &self,
        scene: &Scene,
        last_look: impl Fn(&Candidate) -> Tick,
        Scratch { due, .. }: &'a mut Scratch,
    ) -> &'a mut [(f32, usize)] {
        let trust = scene.rate.ticks(TRUST_SECONDS);
        let period = scene.rate.ticks(SEARCH_SECONDS).max(1);
        due.clear();
        for (place, it) in self.candidates.iter().enumerate() {
            let waited = last_look(it).until(scene.tick);
            if waited >= period && it.sighted.is_none_or(|at| at.until(scene.tick) >= trust) {
                due.push((waited as f32 * it.weight, place));
            }
        }
        due
    }
}

/// Urgencies are positive, so their bits are in their order.
fn put_urgent_first(due: &mut [(f32, usize)]) {
    due.sort_unstable_by_key(|&(urgency, place)| {
        u64::from(!urgency.to_bits()) << 32 | place as u64
    });
}
