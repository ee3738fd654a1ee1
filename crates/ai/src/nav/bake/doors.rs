//! Finds the links through doors, and adds those on lifts.

use gavel_protocol::{Event, Playback, PropId, Tick, Waypoint};
use gavel_sim::{Aabb, PropStop, RoomState};
use glam::Vec3;

use super::border::Border;
use super::input::BakeInput;
use super::switches::Switches;
use super::test_body::TestBody;
use crate::nav::link::{Door, Link, Traversal};
use crate::nav::mesh::{Ground, NavMesh, NavPoint};
use crate::nav::plane::{flat_distance, flat_offset};
use crate::nav::search::Search;

/// The seconds that a door is expected to keep an agent waiting.
const DOOR_WAIT: f32 = 0.7;
/// Two ways through one door or onto one lift are at least this many metres of walking apart.
pub(super) const APART: f32 = 4.0;
/// The most points that are tried at a door or at one stop of a lift.
pub(super) const MAX_TRIES: usize = 24;
/// A switch may be behind a door whose switch is behind another, this deep.
const ROUNDS: usize = 3;

pub(super) fn link(mesh: &mut NavMesh, border: &Border, input: &BakeInput) {
    let (mut open, mut doors) = (RoomState::default(), Vec::new());
    for (prop, def) in input.rules.props().iter().filter(|(_, def)| def.solid) {
        let stops = &input.survey(prop).stops;
        let shift = |it: &PropStop| match it.pose.hidden {
            true => f32::MAX,
            false => it.min.distance(stops[0].min) + it.max.distance(stops[0].max),
        };
        let widest = stops.iter().max_by(|a, b| shift(a).total_cmp(&shift(b)));
        if let Some(stop) =
            widest.filter(|it| shift(it) > input.agent.body.half_width && !stops[0].pose.hidden)
            && def.seat.is_none()
        {
            set(&mut open, prop, stop);
            doors.push(prop);
        }
    }
    let mut linker = PropLinker { input, border, search: Search::default() };
    let mut waiting: Vec<(PropId, NavPoint, NavPoint)> = Vec::new();
    for prop in doors {
        waiting.extend(
            linker.doorways(prop, &open, mesh).into_iter().map(|(from, to)| (prop, from, to)),
        );
    }
    for round in 0..=ROUNDS {
        if round == 1 {
            input.lifts.iter().for_each(|&(prop, deck)| linker.lift(prop, deck, mesh));
        }
        waiting.retain(|&(prop, from, to)| {
            linker.door(prop, from, to, mesh).map(|it| mesh.add(it)).is_none()
        });
    }
}

pub(super) fn set(room_state: &mut RoomState, prop: PropId, stop: &PropStop) {
    let limits = vec![Waypoint::resting(stop.pose, stop.state).segment];
    let playback = Box::new(Playback::new(Tick::default(), stop.pose, limits));
    room_state.apply_event(&Event::PropPlayed { prop, playback });
}

pub(super) struct PropLinker<'a> {
    pub input: &'a BakeInput<'a>,
    pub border: &'a Border,
    pub search: Search,
}

impl PropLinker<'_> {
    /// The walks that only this prop is in the way of.
    fn doorways(
        &mut self,
        prop: PropId,
        open: &RoomState,
        mesh: &NavMesh,
    ) -> Vec<(NavPoint, NavPoint)> {
        let (shut, agent) = (self.input.survey(prop).stops[0], &self.input.agent);
        let leaf = Aabb { min: shut.min, max: shut.max };
        let region = agent.feet_meeting((shut.min, shut.max), 0.8);
        let deepest = (shut.max - shut.min).with_y(0.0).length().min(6.0) + 2.0;
        let mut found: Vec<(NavPoint, NavPoint, Vec3)> = Vec::new();
        let edge_points = self.border.within(region, leaf.centre().with_y(shut.min.y)).into_iter();
        let facing =
            edge_points.filter(|it| flat_offset(it.spot.at, leaf.centre()).dot(it.outward) > 0.0);
        for edge_point in facing.take(MAX_TRIES) {
            let (at, way) = (edge_point.spot.at, edge_point.outward);
            let is_known = |it: &(NavPoint, NavPoint, Vec3)| {
                it.2.dot(way) > 0.5 && it.0.at.distance(at) < APART
            };
            let steps = (2..(deepest / 0.25) as usize).map(|it| at + way * 0.25 * it as f32);
            let Some(beyond) = steps
                .into_iter()
                .find_map(|it| mesh.footing(it, 0.01))
                .filter(|_| !found.iter().any(is_known))
            else {
                continue;
            };
            let (from, to) = (
                edge_point.back(way, 0.2, mesh),
                mesh.trace(beyond, beyond.at + way * 0.3).unwrap_or(beyond),
            );
            self.search.flood(mesh, from, 2.0 * APART);
            let is_wanted = self.search.cost_to(to) > flat_distance(from.at, to.at) + APART
                && mesh.polygon(to.polygon).ground != Ground::Harmful;
            let walks = |room_state| {
                TestBody::new(self.input, room_state, from.at).is_some_and(|it| it.walks_to(to.at))
            };
            if is_wanted && walks(open) && !walks(&self.input.closed) {
                found.push((from, to, way));
            }
        }
        found.into_iter().map(|(from, to, _)| (from, to)).collect()
    }

    fn door(&mut self, prop: PropId, from: NavPoint, to: NavPoint, mesh: &NavMesh) -> Option<Link> {
        let survey = self.input.survey(prop);
        let shut = survey.stops[0].pose;
        let opens =
            |state| survey.stops.iter().any(|it| it.state == Some(state) && it.pose != shut);
        let switch = Switches::of(self.input, prop, opens).nearest(
            from,
            &self.input.closed,
            mesh,
            &mut self.search,
        );
        let switch_trip = switch.and_then(|it| it.stand).map_or(0.0, |it| it.distance(from.at));
        let cost =
            flat_distance(from.at, to.at) + DOOR_WAIT * self.input.agent.limits.speed + switch_trip;
        let sent = switch.into_iter().flat_map(|it| &self.input.survey(it.prop).sends);
        let mut relays: Vec<PropId> = sent.map(|it| it.1).collect();
        relays.retain(|&it| !self.input.rules.props()[it].solid);
        relays.dedup();
        let relays = std::array::from_fn(|nth| relays.get(nth).copied());
        let way = Traversal::Door(Door { prop, shut, switch, relays });
        (switch.is_some() || survey.autoplays).then_some(Link { from, to, cost, way })
    }
}
