//! Finds the links on lifts.

use gavel_protocol::{PropId, to_metres};
use gavel_sim::{Aabb, Operation, PropStop, RoomState};
use glam::Vec3;

use super::Linker;
use super::border::MAX_TRIES;
use super::doors::{APART, set};
use super::leaps::landing_points;
use super::switches::Switches;
use super::test_body::TestBody;
use crate::nav::link::{Leap, Lift, Link, Start, Traversal};
use crate::nav::mesh::{NavPoint, UNEVENNESS};
use crate::nav::plane::{flat_distance, flat_offset};

/// The seconds that a lift is expected to keep an agent waiting.
const WAIT: f32 = 1.5;
/// What a metre on a lift is worth in metres of walking.
const COST_FACTOR: f32 = 2.0;
const MAX_STOPS: usize = 8;
/// How far it looks for somewhere to leap to, from a stop with no landing.
const LEAP_RANGE: f32 = 12.0;

/// A lift in one of its poses.
struct Stop {
    at: PropStop,
    room_state: RoomState,
    /// The middle of its floor.
    deck: Vec3,
    /// Where it can be left for. Those with no leap are ways on, too.
    exits: Vec<(NavPoint, Option<Leap>)>,
}

impl Linker<'_> {
    pub fn link_lift(&mut self, prop: PropId, rest_deck: Vec3) {
        let (input, survey) = (self.input, self.input.survey(prop));
        let rest = survey.stops[0];
        let deck = rest_deck - to_metres(rest.pose.offset);
        let half = (rest.max - rest.min).with_y(0.0) / 2.0;
        let stops = self.stops(prop, deck, half);
        let to = |stop: &Stop, room_state| {
            Switches::of(input, room_state, prop, |it| it.pose == stop.at.pose)
        };
        for board in &stops {
            let others = || stops.iter().filter(|it| it.at.pose != board.at.pose);
            let send_to =
                |it: &Stop| to(it, &board.room_state).at_hand(board.deck, half.x.min(half.z));
            // One that sets off at a touch cannot be walked across.
            let bolts = others().filter_map(send_to).any(|it| it.how == Operation::Touch);
            let rides = others()
                .map(|it| (it, send_to(it)))
                .filter(|it| it.1.is_some() || survey.autoplays);
            let rides: Vec<_> = rides.chain((!bolts).then_some((board, None))).collect();
            let elsewhere = &others().next().unwrap_or(board).room_state;
            for &(from, _) in board.exits.iter().filter(|it| it.1.is_none()) {
                let call = to(board, elsewhere).nearest(from, self);
                if call.is_none() && board.at.pose != rest.pose && !survey.autoplays {
                    continue;
                }
                for &(end, send) in &rides {
                    let ride = WAIT * input.agent.limits.speed
                        + COST_FACTOR * board.deck.distance(end.deck);
                    for &(to, leap) in end.exits.iter().filter(|it| it.0 != from) {
                        let cost =
                            flat_distance(from.at, board.deck) + ride + end.deck.distance(to.at);
                        let (board, leave) = (board.at.pose, end.at.pose);
                        let lift = Lift { prop, deck, half, board, leave, call, send, leap };
                        self.mesh.add(Link { from, to, cost, way: Traversal::Lift(lift) });
                    }
                }
            }
        }
    }

    fn stops(&mut self, prop: PropId, deck: Vec3, half: Vec3) -> Vec<Stop> {
        let mut stops: Vec<Stop> = Vec::new();
        for &at in self.input.survey(prop).stops.iter().filter(|it| !it.pose.hidden) {
            if stops.len() < MAX_STOPS && stops.iter().all(|it| it.at.pose != at.pose) {
                let (deck, room_state) = (deck + to_metres(at.pose.offset), RoomState::default());
                let mut stop = Stop { at, room_state, deck, exits: Vec::new() };
                set(&mut stop.room_state, prop, &at);
                self.find_landings(&mut stop, half);
                if stop.exits.is_empty() {
                    self.find_leaps(&mut stop, half);
                }
                stops.push(stop);
            }
        }
        stops
    }

    /// The spots from which one can walk onto its floor and back.
    fn find_landings(&mut self, stop: &mut Stop, half: Vec3) {
        let (input, deck) = (self.input, stop.deck);
        let reach = Vec3::splat(input.agent.body.half_width + 1.0).with_y(UNEVENNESS);
        for edge_point in self.border.facing(Aabb::around(deck, half + reach), deck) {
            let spot = edge_point.back(edge_point.outward, 0.25, &self.mesh);
            let walks = |from, to| {
                TestBody::new(input, &stop.room_state, from).is_some_and(|it| it.walks_to(to))
            };
            if self.is_new(spot, stop) && walks(spot.at, deck) && walks(deck, spot.at) {
                stop.exits.push((spot, None));
            }
        }
    }

    fn find_leaps(&mut self, stop: &mut Stop, half: Vec3) {
        let (input, deck, limits) = (self.input, stop.deck, self.input.agent.limits);
        let mut region = Aabb::around(deck, half + LEAP_RANGE);
        region.max.y = deck.y + limits.jump_height();
        let floor = Aabb::around(deck, half);
        let edge = |to: Vec3| {
            let way = flat_offset(deck, to);
            floor.nearest_to(deck + way * (half.x / way.x.abs()).min(half.z / way.z.abs()).min(1.0))
        };
        let landing_points = landing_points(&self.mesh, region, deck).into_iter();
        for to in
            landing_points.filter(|it| limits.can_leap(edge(it.at), it.at, true)).take(MAX_TRIES)
        {
            let leaps =
                [Start::Walk, Start::Jump(edge(to.at))].map(|start| Leap { start, trigger: None });
            let lands = |&leap: &Leap| {
                TestBody::new(input, &stop.room_state, deck)
                    .and_then(|it| it.leap(to.at, leap))
                    .is_some()
            };
            if self.is_new(to, stop)
                && let Some(leap) = leaps.into_iter().find(lands)
            {
                stop.exits.push((to, Some(leap)));
            }
        }
    }

    fn is_new(&mut self, spot: NavPoint, stop: &Stop) -> bool {
        stop.exits.iter().all(|&(exit, _)| {
            self.flood(exit, 2.0 * APART);
            self.search.cost_to(spot) > 2.0 * APART
        })
    }
}
