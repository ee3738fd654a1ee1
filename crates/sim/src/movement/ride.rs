//! Moving platforms and force zones: before a body moves itself, props carry it, push it aside, and
//! blow or drag it along.

use gavel_protocol::{PropId, Tick, to_units};
use glam::{DVec3, IVec3, Vec3};

use super::collider::{Collider, LIP, SUBSTEP};
use super::{Body, MoveParams};
use crate::{
    RoomState, Rules, Space,
    defs::Push,
    level::{Extent, Path},
    movers::Placed,
};

/// How many solids may push a body in turn before it counts as pinned.
const MAX_PUSHES: usize = 4;
/// The furthest that a body is moved at once, in units. It bounds the work.
const MAX_SHIFT: f64 = 32.0 * SUBSTEP;

/// A body's size, among the props of one tick.
#[derive(Clone, Copy)]
pub(crate) struct Ride<'a> {
    pub move_params: &'a MoveParams,
    pub height: f32,
    pub rules: &'a Rules,
    pub room_state: &'a RoomState,
    pub now: Tick,
    /// Where the body begins. It may leave the entities that it is inside there.
    pub feet: IVec3,
    /// Some entities let some sides through.
    pub side: Option<crate::Allegiance>,
}

impl Body {
    /// Returns the prop that has moved into it, if it could not get out of the way.
    pub(crate) fn ride(&mut self, ride: Ride) -> Option<PropId> {
        let Ride { rules, room_state, now, .. } = ride;
        let (half, centre) = ride.box_at(self.position);
        let around = Extent::around(centre, half + 2.0 * LIP);
        let index = rules.prop_index();
        let (mut moved, mut pushes) = (Vec::new(), Vec::new());
        for prop in index.near(around) {
            let may_shove = rules.props[prop].solid && room_state.playback(prop).is_some();
            if !may_shove && !index.pushes(prop) {
                continue;
            }
            let [before, after] = [1.0, 0.0].map(|ago| room_state.waypoint(prop, now, ago, rules));
            let def = &rules.props[prop];
            let place = |pose| Placed::new(prop, pose, rules);
            let is_at_hand = |pose| place(pose).extent().meets(&around);
            if def.solid
                && before.pose != after.pose
                && [before.pose, after.pose].into_iter().any(is_at_hand)
            {
                moved.push(prop);
            }
            if !index.pushes(prop) {
                continue;
            }
            let reached = room_state.arrival(prop, now).and_then(|it| def.mechanism.state(it));
            let force = rules.active_state(prop, &after).and_then(|it| it.force);
            let seconds = rules.tick_rate.seconds(1);
            pushes.extend(reached.and_then(|it| it.impulse).map(|it| (prop, it, None)));
            pushes.extend(force.map(|it| (prop, it, Some(seconds))));
        }
        if moved.is_empty() && pushes.is_empty() {
            return None;
        }

        let (start, support) = (self.position, self.support(ride));
        if let Some(prop) = support.filter(|it| moved.contains(it)) {
            let [before, after] = [1.0, 0.0].map(|ago| room_state.placed(prop, now, ago, rules));
            let feet = self.position.as_dvec3();
            let carried = (before.carry(feet, &after) - feet).round();
            self.shift(carried, ride.space().without(prop), ride);
        }
        if let Some(prop) = self.resolve_pushes(&moved, ride) {
            (self.position, self.velocity) = (start, IVec3::ZERO);
            return Some(prop);
        }
        for (prop, push, seconds) in pushes {
            if ride.reaches(prop, push, self.position, support) {
                self.apply_push(push, seconds, ride);
            }
        }
        if self.grounded && (self.position != start || !moved.is_empty()) {
            self.find_ground(ride);
        }
        None
    }

    /// The prop that it stood on as the tick began.
    fn support(&self, ride: Ride) -> Option<PropId> {
        let (half, centre) = ride.box_at(self.position);
        let path = Path { half, centre, motion: DVec3::NEG_Y * 2.0 * LIP };
        let before = ride.room_state.space(ride.rules, ride.now.before(1));
        let solids = before.props_meeting(path.extent()).into_iter().filter(|_| self.grounded);
        let below = solids.filter_map(|(prop, solid)| Some((prop, solid.sweep(&path)?)));
        let level = f64::from(ride.move_params.min_ground_normal_y);
        let floors = below.filter(|(_, (_, normal))| normal.y >= level);
        floors.min_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b)).map(|(prop, _)| prop)
    }

    /// Leaves each of the props that have `moved` into it by the shortest way.
    fn resolve_pushes(&mut self, moved: &[PropId], ride: Ride) -> Option<PropId> {
        let mut pinning = None;
        for _ in 0..=MAX_PUSHES {
            let (half, centre) = ride.box_at(self.position);
            let solids = ride.space().props_meeting(Extent::around(centre, half));
            let (prop, solid) = solids.iter().find(|(prop, solid)| {
                (pinning.is_some() || moved.contains(prop)) && solid.overlaps(half, centre)
            })?;
            pinning = pinning.or(Some(*prop));
            let (normal, gap) = solid.gaps(half, centre).max_by(|a, b| a.1.total_cmp(&b.1))?;
            let out = (normal * -gap).map(|it| libm::ceil(it.abs()).copysign(it));
            self.shift(out, ride.space().without(*prop), ride);
        }
        pinning
    }

    /// `seconds` is the length of the tick for a force, and none for an impulse.
    fn apply_push(&mut self, push: Push, seconds: Option<f32>, ride: Ride) {
        let Some(seconds) = seconds else { return self.push(push.change) };
        let mut change = push.change * seconds;
        // Too weak a lift would have it leave the ground and land again on every tick.
        if self.grounded && push.change.y <= ride.move_params.gravity {
            change.y = 0.0;
        }
        self.push(change);
        if push.drift != Vec3::ZERO {
            self.grounded &= push.drift.y <= 0.0;
            self.shift(to_units(push.drift * seconds).as_dvec3(), ride.space(), ride);
        }
    }

    /// Moves as far as is free, along walls and over steps.
    fn shift(&mut self, motion: DVec3, space: Space, ride: Ride) {
        let (start, motion) = (self.position.as_dvec3(), motion.clamp_length_max(MAX_SHIFT));
        let collider = Collider::new(space, ride.move_params, ride.height, start, motion);
        let (mut feet, substeps) = (start, (motion.length() / SUBSTEP).ceil());
        for _ in 0..substeps as u32 {
            if motion.y != 0.0 {
                collider.slide_vertically(&mut feet, motion.y / substeps);
            }
            collider.slide_move(&mut feet, motion.with_y(0.0) / substeps, self.grounded);
        }
        self.position = collider.on_grid(feet, start, self.grounded).unwrap_or(start).as_ivec3();
    }

    /// A body at rest does not look for the ground, which a prop may have taken from under it.
    fn find_ground(&mut self, ride: Ride) {
        let feet = self.position.as_dvec3();
        let collider =
            Collider::new(ride.space(), ride.move_params, ride.height, feet, DVec3::ZERO);
        if collider.fits(feet) {
            let ground = collider.ground_below(feet, collider.snap_depth());
            let ground = ground.and_then(|it| collider.on_grid(it, feet, true));
            (self.position, self.grounded) = (ground.unwrap_or(feet).as_ivec3(), ground.is_some());
        }
    }
}

impl<'a> Ride<'a> {
    pub fn space(&self) -> Space<'a> {
        let space = self.room_state.space(self.rules, self.now).escaping(self.box_at(self.feet));
        self.side.map_or(space, |it| space.for_side(it))
    }

    /// The half extents and the centre of the body.
    pub fn box_at(&self, feet: IVec3) -> (DVec3, DVec3) {
        let half = Collider::half_of(self.move_params, self.height);
        (half, feet.as_dvec3() + DVec3::Y * half.y)
    }

    fn reaches(&self, prop: PropId, push: Push, feet: IVec3, support: Option<PropId>) -> bool {
        let (half, centre) = self.box_at(feet);
        let placed = self.room_state.placed(prop, self.now, 0.0, self.rules);
        match push.zone {
            Some(zone) => placed.zone_meets(zone, half, centre),
            None if self.rules.props[prop].solid => support == Some(prop),
            None => placed.overlaps(half, centre),
        }
    }
}
