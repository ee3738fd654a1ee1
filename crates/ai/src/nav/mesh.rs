//! The navigation mesh, and the queries that need no search.

use gavel_sim::{Aabb, Bvh};
use glam::Vec3;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::islands::Islands;
use super::link::{Link, LinkKind};
use super::plane::{
    area, edges, flat_distance, flat_offset, middle, nearest_between, nearest_within, turn,
};
use super::search;

/// How far to the side a point may be from the mesh, and how far above and below it.
const NEAR: f32 = 2.0;
const ABOVE: f32 = 4.0;
const BELOW: f32 = 1.2;
/// A polygon's surface may be this far from the floor that it stands for.
pub(super) const UNEVENNESS: f32 = 0.75;
/// A straight walk is followed through this many polygons.
const MAX_TRACE: usize = 48;

/// Where the game's characters can walk, and how they get from one part of that to another.
#[derive(Debug)]
pub struct NavMesh {
    pub(super) key: u64,
    pub(super) polygons: Vec<Polygon>,
    pub(super) links: Vec<Link>,
    /// By polygon: the links that start on it.
    pub(super) departures: Vec<Vec<u32>>,
    /// The links that are much cheaper than they are long.
    pub(super) shortcuts: Vec<u32>,
    pub(super) tree: Bvh,
    pub(super) islands: Islands,
}

/// Convex, with the whole of it to the positive side of each edge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Polygon {
    pub corners: Vec<Vec3>,
    pub ground: Ground,
    pub portals: Vec<Portal>,
    /// How likely it is that play goes on here, for each square metre.
    pub appeal: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Ground {
    Plain,
    /// There is room only to crouch.
    Low,
    /// Deep enough to drown in.
    Submerged,
    Harmful,
}

impl Ground {
    /// What a metre of it costs.
    pub fn cost_factor(self) -> f32 {
        match self {
            Self::Plain => 1.0,
            Self::Low => 3.0,
            Self::Submerged => 4.0,
            Self::Harmful => 40.0,
        }
    }
}

/// The stretch of an edge that leads to another polygon. It runs the way that the edge does.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Portal {
    pub to: u32,
    pub edge: u8,
    pub a: Vec3,
    pub b: Vec3,
}

/// A point on a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct NavPoint {
    pub polygon: u32,
    pub at: Vec3,
}

impl NavMesh {
    pub(super) fn new(key: u64, polygons: Vec<Polygon>, links: Vec<Link>) -> Self {
        let bounds = polygons.iter().map(|it| Aabb::of(it.corners.iter().copied()));
        let mut mesh = Self {
            key,
            tree: Bvh::new((0..).zip(bounds)),
            departures: vec![Vec::new(); polygons.len()],
            polygons,
            links: Vec::new(),
            shortcuts: Vec::new(),
            islands: Islands::default(),
        };
        links.into_iter().for_each(|link| mesh.add(link));
        mesh.islands = Islands::of(&mesh);
        mesh
    }

    /// The islands are out of date afterwards.
    pub(super) fn add(&mut self, link: Link) {
        let index = self.links.len() as u32;
        self.departures[link.from.polygon as usize].push(index);
        if link.cost < 0.7 * link.from.at.distance(link.to.at) {
            self.shortcuts.push(index);
        }
        self.links.push(link);
    }

    /// The corners of each convex polygon.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = &[Vec3]> {
        self.polygons.iter().map(|it| it.corners.as_slice())
    }

    /// Where each link starts and ends. A link goes one way.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (Vec3, Vec3, LinkKind)> {
        self.links.iter().map(|it| (it.from.at, it.to.at, it.kind()))
    }

    /// The nearest point of the mesh, if there is one within 2 m to the side and 4 m below.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        self.locate(point).map(|it| it.at)
    }

    /// The same, if it is harmless and there is a way to it from `from`, and back.
    pub(crate) fn safe_point_near(&self, point: Vec3, from: Vec3) -> Option<Vec3> {
        let to = self.locate(point).filter(|it| self.is_harmless(it.polygon))?;
        let (from, there) = (self.locate(from)?.polygon, to.polygon);
        (self.islands.leads(from, there) && self.islands.leads(there, from)).then_some(to.at)
    }

    /// Whether there is a way between the points of the mesh nearest to these, were every door
    /// unlocked. This needs no search.
    pub fn can_reach(&self, from: Vec3, to: Vec3) -> bool {
        let ends = self.locate(from).zip(self.locate(to));
        ends.is_some_and(|(from, to)| self.islands.leads(from.polygon, to.polygon))
    }

    /// About how many metres of walking the way is worth: waits and hazards count for more than
    /// their length, and teleporters for less. The search has no bound.
    pub fn distance(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (from, to) = self.locate(from).zip(self.locate(to))?;
        let is_joined = self.islands.leads(from.polygon, to.polygon);
        is_joined.then(|| search::cost(self, from, to))?
    }

    /// By polygon: whether it can be reached from any of these points.
    pub fn reachable_from(&self, points: &[Vec3]) -> Vec<bool> {
        let starts = points.iter().filter_map(|&point| self.locate(point));
        self.islands.reached(starts.map(|it| it.polygon))
    }

    /// A harmless point in the part that looks most like the place of play. The mesh does not know
    /// the spawns, so this is a guess; [`Self::random_point_from`] is not.
    pub fn random_point(&self, rng: &mut impl Rng) -> Vec3 {
        let polygon = self.islands.main.and_then(|island| self.islands.pick(island, rng));
        polygon.map_or(Vec3::ZERO, |it| self.point_in(it, rng))
    }

    /// A harmless point that can be reached from `point`, with a way back. From a mere ledge or a
    /// hazard, it is a point in the largest part that can be reached.
    pub fn random_point_from(&self, point: Vec3, rng: &mut impl Rng) -> Option<Vec3> {
        let island = self.islands.home_from(self.locate(point)?.polygon);
        Some(self.point_in(self.islands.pick(island, rng)?, rng))
    }

    fn point_in(&self, polygon: u32, rng: &mut impl Rng) -> Vec3 {
        let corners = &self.polygon(polygon).corners;
        let (centre, mut left) = (middle(corners), area(corners) * rng.random::<f32>());
        let slice = edges(corners).find(|&(a, b)| {
            left -= area(&[centre, a, b]);
            left <= 0.0
        });
        let border = slice.map_or(centre, |(a, b)| a.lerp(b, rng.random()));
        self.spot_on(polygon, centre.lerp(border, 0.9 * rng.random::<f32>().sqrt())).at
    }

    pub(super) fn polygon(&self, index: u32) -> &Polygon {
        &self.polygons[index as usize]
    }

    pub(super) fn is_harmless(&self, polygon: u32) -> bool {
        self.polygon(polygon).ground != Ground::Harmful
    }

    pub(super) fn link(&self, index: u32) -> &Link {
        &self.links[index as usize]
    }

    pub(super) fn spot_on(&self, polygon: u32, point: Vec3) -> NavPoint {
        NavPoint { polygon, at: nearest_within(&self.polygon(polygon).corners, point) }
    }

    /// The point of a polygon nearest to `point`, moved `depth` towards its middle.
    pub(super) fn inset(&self, polygon: u32, point: Vec3, depth: f32) -> Vec3 {
        self.spot_on(polygon, point).at.move_towards(middle(&self.polygon(polygon).corners), depth)
    }

    /// The spot that one who stands at `point` is on, or within `reach` of.
    pub(super) fn footing(&self, point: Vec3, reach: f32) -> Option<NavPoint> {
        self.best_in(Aabb::around(point, Vec3::new(reach, UNEVENNESS, reach)), point)
    }

    pub(super) fn locate(&self, point: Vec3) -> Option<NavPoint> {
        self.footing(point, 0.01).or_else(|| {
            let (low, high) = (Vec3::new(NEAR, ABOVE, NEAR), Vec3::new(NEAR, BELOW, NEAR));
            self.best_in(Aabb { min: point - low, max: point + high }, point)
        })
    }

    fn best_in(&self, region: Aabb, point: Vec3) -> Option<NavPoint> {
        let spots = self.tree.meeting(region).map(|it| self.spot_on(it, point));
        let remoteness = |it: &NavPoint| it.at.distance_squared(point);
        spots
            .filter(|it| region.contains_point(it.at))
            .min_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))
    }

    /// Where a straight walk ends, unless it leaves the mesh or comes onto worse ground.
    pub(super) fn trace(&self, from: NavPoint, to: Vec3) -> Option<NavPoint> {
        /// The overstep that is put down to rounding, in metres.
        const SLACK: f32 = 0.01;
        let (way, mut here) = (flat_offset(from.at, to), from.polygon);
        for _ in 0..MAX_TRACE {
            let polygon = self.polygon(here);
            let mut exit = 1.0_f32;
            for (a, b) in edges(&polygon.corners) {
                let (room, closing) = (turn(b - a, from.at - a), -turn(b - a, way));
                if closing - room > SLACK * flat_distance(a, b) && closing > 0.0 {
                    exit = exit.min(room / closing);
                }
            }
            if exit >= 1.0 {
                return Some(self.spot_on(here, to));
            }
            let point = from.at + way * exit.max(0.0);
            let portal = polygon.portals.iter().find(|it| {
                turn(it.b - it.a, way) < 0.0
                    && flat_distance(nearest_between(it.a, it.b, point), point) < 2.0 * SLACK
            })?;
            here = portal.to;
            if self.polygon(here).ground > polygon.ground {
                return None;
            }
        }
        None
    }

    /// Whether a straight walk gets to `to`, and not above or below it.
    pub(super) fn is_straight(&self, from: NavPoint, to: Vec3) -> bool {
        self.trace(from, to).is_some_and(|end| (end.at.y - to.y).abs() < UNEVENNESS)
    }
}
