//! Finds the links through doors, and adds those on lifts.

use gavel_protocol::{Event, Playback, PropId, Tick, Waypoint};
use gavel_sim::{Aabb, PropStop, RoomState};
use glam::Vec3;

use super::Linker;
use super::switches::Switches;
use super::test_body::TestBody;
use crate::nav::link::{Door, Link, Traversal};
use crate::nav::mesh::NavPoint;
use crate::nav::plane::flat_distance;

/// The seconds that a door is expected to keep an agent waiting.
const DOOR_WAIT: f32 = 0.7;
/// Two ways through one door or onto one lift are at least this many metres of walking apart.
pub(super) const APART: f32 = 4.0;
/// A switch may be behind a door whose switch is behind another, this deep.
const ROUNDS: usize = 3;

/// A walk that only this prop is in the way of.
struct Doorway {
    prop: PropId,
    from: NavPoint,
    to: NavPoint,
    way: Vec3,
}

pub(super) fn set(room_state: &mut RoomState, prop: PropId, stop: &PropStop) {
    let limits = vec![Waypoint::resting(stop.pose, stop.state).segment];
    let playback = Box::new(Playback::new(Tick::default(), stop.pose, limits));
    room_state.apply_event(&Event::PropPlayed { prop, playback });
}

impl Linker<'_> {
    pub(super) fn link_props(&mut self) {
        let (input, mut open, mut doors) = (self.input, RoomState::default(), Vec::new());
        for (prop, _) in input.rules.props().iter().filter(|(_, it)| it.solid && it.seat.is_none())
        {
            let stops = &input.survey(prop).stops;
            let shift = |it: &PropStop| match it.pose.hidden {
                true => f32::MAX,
                false => it.min.distance(stops[0].min) + it.max.distance(stops[0].max),
            };
            let widest = stops.iter().max_by(|a, b| shift(a).total_cmp(&shift(b)));
            let opens = |it: &&PropStop| shift(it) > input.agent.body.half_width;
            if let Some(stop) = widest.filter(|it| opens(it) && !stops[0].pose.hidden) {
                set(&mut open, prop, stop);
                doors.push(prop);
            }
        }
        let mut waiting = Vec::from_iter(doors.into_iter().flat_map(|it| self.doorways(it, &open)));
        for round in 0..=ROUNDS {
            if round == 1 {
                input.lifts.iter().for_each(|&(prop, deck)| self.link_lift(prop, deck));
            }
            waiting.retain(|doorway| self.door(doorway).map(|it| self.mesh.add(it)).is_none());
        }
    }

    fn doorways(&mut self, prop: PropId, open: &RoomState) -> Vec<Doorway> {
        let (shut, agent) = (self.input.survey(prop).stops[0], &self.input.agent);
        let leaf = Aabb { min: shut.min, max: shut.max };
        let deepest = leaf.size().with_y(0.0).length().min(6.0) + 2.0;
        let mut found: Vec<Doorway> = Vec::new();
        for edge_point in self.border.facing(agent.feet_meeting(leaf, 0.8), leaf.bottom_centre()) {
            let (at, way, mesh) = (edge_point.spot.at, edge_point.outward, &self.mesh);
            if found.iter().any(|it| it.way.dot(way) > 0.5 && it.from.at.distance(at) < APART) {
                continue;
            }
            let mut steps = (2..(deepest / 0.25) as usize).map(|it| at + way * 0.25 * it as f32);
            let Some(beyond) = steps.find_map(|it| mesh.footing(it, 0.01)) else { continue };
            let from = edge_point.back(way, 0.2, mesh);
            let to = mesh.trace(beyond, beyond.at + way * 0.3).unwrap_or(beyond);
            self.flood(from, 2.0 * APART);
            let is_wanted = self.search.cost_to(to) > flat_distance(from.at, to.at) + APART
                && self.mesh.is_harmless(to.polygon);
            let walks = |room_state| {
                TestBody::new(self.input, room_state, from.at).is_some_and(|it| it.walks_to(to.at))
            };
            if is_wanted && walks(open) && !walks(&self.input.closed) {
                found.push(Doorway { prop, from, to, way });
            }
        }
        found
    }

    fn door(&mut self, &Doorway { prop, from, to, .. }: &Doorway) -> Option<Link> {
        let (input, survey) = (self.input, self.input.survey(prop));
        let shut = survey.stops[0].pose;
        let switches = Switches::of(input, &input.closed, prop, |it| it.pose != shut);
        let switch = switches.nearest(from, self);
        let switch_trip = switch.and_then(|it| it.stand).map_or(0.0, |it| it.distance(from.at));
        let cost =
            flat_distance(from.at, to.at) + DOOR_WAIT * input.agent.limits.speed + switch_trip;
        let sent = switch.into_iter().flat_map(|it| &input.survey(it.prop).sends);
        let mut relays: Vec<PropId> = sent.map(|it| it.1).collect();
        relays.retain(|&it| !input.rules.props()[it].solid);
        relays.dedup();
        let relays = std::array::from_fn(|nth| relays.get(nth).copied());
        let way = Traversal::Door(Door { prop, shut, switch, relays });
        (switch.is_some() || survey.autoplays).then_some(Link { from, to, cost, way })
    }
}
