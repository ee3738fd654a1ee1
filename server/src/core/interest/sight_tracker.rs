//! Tracks which entities one player has a line of sight to, within a budget of rays.

use gavel_protocol::{EntityId, PlayerId, TeamId, Tick};

use super::{
    bit_set::BitSet,
    line_of_sight::{self, LookAhead, MAX_FULL_CHECK_CASTS},
    obstacles::Occluders,
    scene::{Scene, SceneEntity},
};

/// What is in range stays so until it is this much further than the range.
pub(super) const RANGE_SLACK: f32 = 1.05;
/// The most entities in range that one player is tested against. The furthest stay hidden.
const MAX_CANDIDATES: usize = 512;
/// How long a sighting is trusted without another check.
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
pub(super) struct ViewerPawn {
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
pub(super) struct RayAllowance {
    /// No check begins after this many.
    pub share: usize,
    /// Nor one that could pass this many.
    pub most: usize,
}

#[derive(Debug, Default)]
pub(super) struct SightTracker {
    /// In order of id.
    candidates: Vec<Candidate>,
    /// A check that was due in this tick was skipped, and its last result stands.
    pub ran_out_of_rays: bool,
}

/// An entity in range that is neither the player's nor its team's.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    id: EntityId,
    /// Its index in this tick's scene.
    index: usize,
    weight: f32,
    seen_at: Option<Tick>,
    quick_checked_at: Tick,
    full_checked_at: Tick,
    occluders: Occluders,
}

/// Buffers that every tracker uses in turn.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub sets: [BitSet; 2],
    candidates: Vec<Candidate>,
    /// The urgency and the index of each candidate that is due a check.
    due: Vec<(f32, usize)>,
}

impl SightTracker {
    /// Collects the candidates that are now in range.
    pub fn gather(&mut self, scene: &Scene, me: ViewerPawn, scratch: &mut Scratch) {
        if me.is_shut_in {
            *self = Self::default();
            return;
        }
        let (pawn, near) = (&scene.entities[me.pawn], &mut scratch.candidates);
        scene.by_sight.collect_in_range(pawn.feet, scene.range * RANGE_SLACK, &mut scratch.sets[0]);
        let overdue = scene.tick.before(scene.rate.ticks(TRUST_SECONDS).max(1));
        let mut before = self.candidates.iter().peekable();
        near.clear();
        scratch.sets[0].drain(|index| {
            let SceneEntity { id, feet, owner, team, is_mover, is_new } = scene.entities[index];
            if owner == Some(me.player) || me.team.is_some() && team == me.team {
                return;
            }
            while before.next_if(|it| it.id < id).is_some() {}
            // Seeing an entity before a teleport does not reveal where it went.
            let known = before.next_if(|it| it.id == id).filter(|_| !is_new && !pawn.is_new);
            let distance = feet.distance(pawn.feet);
            let weight = if is_mover { CHARACTER_WEIGHT } else { 1.0 } / (NEAR_METRES + distance);
            if distance <= scene.range || known.is_some_and(|it| it.seen_at.is_some()) {
                let (seen_at, occluders) = Default::default();
                let new = Candidate {
                    id,
                    index,
                    weight,
                    seen_at,
                    quick_checked_at: overdue,
                    full_checked_at: overdue,
                    occluders,
                };
                near.push(known.map_or(new, |&known| Candidate { index, weight, ..known }));
            }
        });
        self.ran_out_of_rays = near.len() > MAX_CANDIDATES;
        if self.ran_out_of_rays {
            let distance =
                |it: &Candidate| scene.entities[it.index].feet.distance_squared(pawn.feet);
            near.select_nth_unstable_by(MAX_CANDIDATES, |a, b| distance(a).total_cmp(&distance(b)));
            near.truncate(MAX_CANDIDATES);
            near.sort_unstable_by_key(|it| it.index);
        }
        self.candidates.clone_from(near);
    }

    /// Spends one ray on each candidate that is due, and returns whether it reached them all.
    pub fn quick_check(
        &mut self,
        scene: &Scene,
        me: ViewerPawn,
        allowance: RayAllowance,
        scratch: &mut Scratch,
    ) -> bool {
        let due = self.due(scene, |it| it.quick_checked_at, scratch);
        if due.len() > allowance.share {
            put_urgent_first(due);
        }
        for &(_, place) in due.iter().take(allowance.share) {
            let it = &mut self.candidates[place];
            let (viewer, target) = (&scene.bounds[me.pawn], &scene.bounds[it.index]);
            it.quick_checked_at = scene.tick;
            if line_of_sight::quick_check(&scene.obstacles, viewer, target, &mut it.occluders) {
                (it.seen_at, it.full_checked_at) = (Some(scene.tick), scene.tick);
            }
        }
        due.len() <= allowance.share
    }

    /// Tests thoroughly what the quick checks missed, and returns whether it reached them all.
    pub fn full_check(
        &mut self,
        scene: &Scene,
        me: ViewerPawn,
        allowance: RayAllowance,
        scratch: &mut Scratch,
    ) -> bool {
        let (obstacles, viewer) = (&scene.obstacles, &scene.bounds[me.pawn]);
        let start = obstacles.casts();
        let due = self.due(scene, |it| it.full_checked_at, scratch);
        put_urgent_first(due);
        for &(_, place) in &*due {
            let spent = obstacles.casts() - start;
            if spent >= allowance.share || spent + MAX_FULL_CHECK_CASTS > allowance.most {
                return false;
            }
            let it = &mut self.candidates[place];
            let target = &scene.bounds[it.index];
            it.full_checked_at = scene.tick;
            if line_of_sight::full_check(obstacles, viewer, target, me.ahead, &mut it.occluders) {
                it.seen_at = Some(scene.tick);
            }
        }
        true
    }

    /// Drops from sight what has been hidden for the hold time, and was just missed again.
    pub fn expire(&mut self, scene: &Scene) {
        let hold = scene.rate.ticks(HOLD_SECONDS);
        for it in self.candidates.iter_mut().filter(|it| it.quick_checked_at == scene.tick) {
            it.seen_at.take_if(|at| at.until(scene.tick) >= hold);
        }
    }

    /// Indices in the scene.
    pub fn in_sight(&self) -> impl Iterator<Item = usize> {
        self.candidates.iter().filter(|it| it.seen_at.is_some()).map(|it| it.index)
    }

    /// The candidates that are due a check. Urgency grows with the wait, so none starves.
    fn due<'a>(
        &self,
        scene: &Scene,
        last_check: impl Fn(&Candidate) -> Tick,
        Scratch { due, .. }: &'a mut Scratch,
    ) -> &'a mut [(f32, usize)] {
        let trust = scene.rate.ticks(TRUST_SECONDS);
        let period = scene.rate.ticks(SEARCH_SECONDS).max(1);
        due.clear();
        for (place, it) in self.candidates.iter().enumerate() {
            let waited = last_check(it).until(scene.tick);
            if waited >= period && it.seen_at.is_none_or(|at| at.until(scene.tick) >= trust) {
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

impl ViewerPawn {
    pub fn side(self) -> gavel_sim::Allegiance {
        gavel_sim::Allegiance { team: self.team, player: Some(self.player) }
    }
}
