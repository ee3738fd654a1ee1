//! A* over polygons and links.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gavel_protocol::Tick;
use glam::Vec3;

use super::crowd::Danger;
use super::leap::MoveLimits;
use super::link::Link;
use super::mesh::{NavMesh, NavPoint};
use super::plane::{flat_offset, nearest_between, turn};

/// A navigator's search settles this many polygons, and then makes for the most promising.
const MAX_SETTLED: usize = 8192;
/// What passing through a harmful area costs, in metres.
const DANGER_COST: f32 = 30.0;

/// A further cost of a link that has failed. One that is infinite shuts it.
#[derive(Debug)]
pub(super) struct Penalty {
    pub link: u32,
    pub cost: f32,
    pub since: Tick,
}

/// One agent's costs, on top of the mesh's own.
#[derive(Default)]
pub(super) struct ExtraCosts<'a> {
    pub penalties: &'a [Penalty],
    pub dangers: &'a [Danger],
    /// It takes only the links that a body with these limits can cross.
    pub limits: Option<MoveLimits>,
}

impl ExtraCosts<'_> {
    fn of_walk(&self, from: Vec3, to: Vec3) -> f32 {
        if self.dangers.iter().any(|it| it.is_between(from, to)) { DANGER_COST } else { 0.0 }
    }

    fn of_link(&self, index: u32, link: &Link) -> f32 {
        if self.limits.is_some_and(|limits| !limits.can_cross(link)) {
            return f32::INFINITY;
        }
        self.penalties.iter().filter(|it| it.link == index).map(|it| it.cost).sum()
    }
}

/// How a polygon is entered.
#[derive(Clone, Copy, Debug)]
pub(super) enum Hop {
    /// By the portal with these ends.
    Portal(Vec3, Vec3),
    Link(u32),
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The search that last reached it.
    stamp: u32,
    is_settled: bool,
    cost: f32,
    /// The cost, and what is thought to be left.
    estimate: f32,
    entry: Vec3,
    came: Option<(u32, Hop)>,
}

/// Shared by the searches of a thread, so that an agent's memory does not grow with the mesh.
#[derive(Default)]
pub(super) struct Search {
    stamp: u32,
    nodes: Vec<Node>,
    /// Costs are never negative, so their bits sort as they do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    hops: Vec<Hop>,
}

thread_local! {
    static SEARCH: RefCell<Search> = RefCell::default();
}

/// Gives `read` the hops of the best way and where they end, which is short of `to` if the search
/// met its bound. None if there is no way.
pub(super) fn way<T>(
    mesh: &NavMesh,
    (from, to): (NavPoint, NavPoint),
    costs: &ExtraCosts,
    read: impl FnOnce(&[Hop], NavPoint) -> T,
) -> Option<T> {
    SEARCH.with_borrow_mut(|search| {
        let end = search.seek(mesh, from, to, costs, MAX_SETTLED)?;
        search.hops.clear();
        let mut here = end.polygon;
        while let Some((before, hop)) = search.nodes[here as usize].came {
            search.hops.push(hop);
            here = before;
        }
        search.hops.reverse();
        Some(read(&search.hops, end))
    })
}

pub(super) fn cost(mesh: &NavMesh, from: NavPoint, to: NavPoint) -> Option<f32> {
    SEARCH.with_borrow_mut(|search| {
        let end = search.seek(mesh, from, to, &ExtraCosts::default(), usize::MAX)?;
        Some(search.cost_to(end))
    })
}

impl Search {
    /// Finds the cost of all that is within `limit`, for [`Self::cost_to`].
    pub fn flood(&mut self, mesh: &NavMesh, from: NavPoint, limit: f32) {
        self.begin(mesh, from);
        while let Some(here) = self.settle().filter(|&it| self.nodes[it as usize].cost <= limit) {
            self.expand(mesh, here, None, &ExtraCosts::default(), |_| 0.0);
        }
    }

    /// Infinite if the last search did not get there.
    pub fn cost_to(&self, spot: NavPoint) -> f32 {
        let node = &self.nodes[spot.polygon as usize];
        if node.stamp == self.stamp {
            node.cost + node.entry.distance(spot.at)
        } else {
            f32::INFINITY
        }
    }

    fn seek(
        &mut self,
        mesh: &NavMesh,
        from: NavPoint,
        to: NavPoint,
        costs: &ExtraCosts,
        most: usize,
    ) -> Option<NavPoint> {
        // A straight line overrates the way through a teleporter, so the likeliest one is heeded.
        let by = |link: &Link, at: Vec3| {
            at.distance(link.from.at) + link.cost + link.to.at.distance(to.at)
        };
        let shortcuts = mesh.shortcuts.iter().map(|&it| mesh.link(it));
        let shortcut = shortcuts.min_by(|a, b| by(a, from.at).total_cmp(&by(b, from.at)));
        let rest = |at: Vec3| at.distance(to.at).min(shortcut.map_or(f32::MAX, |it| by(it, at)));
        self.begin(mesh, from);
        let mut best = (f32::INFINITY, from);
        for _ in 0..most {
            let here = self.settle()?;
            if here == to.polygon {
                return Some(to);
            }
            let at = self.nodes[here as usize].entry;
            if rest(at) < best.0 {
                best = (rest(at), NavPoint { polygon: here, at });
            }
            self.expand(mesh, here, Some(to.at), costs, rest);
        }
        Some(best.1).filter(|it| it.polygon != from.polygon)
    }

    fn begin(&mut self, mesh: &NavMesh, from: NavPoint) {
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.nodes.clear();
            1
        });
        self.nodes.resize(self.nodes.len().max(mesh.polygons.len()), Node::default());
        self.open.clear();
        self.offer(from, 0.0, 0.0, None);
    }

    fn settle(&mut self) -> Option<u32> {
        loop {
            let Reverse((_, polygon)) = self.open.pop()?;
            if !std::mem::replace(&mut self.nodes[polygon as usize].is_settled, true) {
                return Some(polygon);
            }
        }
    }

    fn expand(
        &mut self,
        mesh: &NavMesh,
        here: u32,
        goal: Option<Vec3>,
        costs: &ExtraCosts,
        rest: impl Fn(Vec3) -> f32,
    ) {
        let (Node { cost, entry, .. }, polygon) = (self.nodes[here as usize], mesh.polygon(here));
        let walk = |to: Vec3| {
            cost + entry.distance(to) * polygon.ground.cost_factor() + costs.of_walk(entry, to)
        };
        for portal in &polygon.portals {
            let node = &self.nodes[portal.to as usize];
            if node.stamp != self.stamp || !node.is_settled {
                let at = crossing(portal.a, portal.b, entry, goal);
                let came = Some((here, Hop::Portal(portal.a, portal.b)));
                self.offer(NavPoint { polygon: portal.to, at }, walk(at), rest(at), came);
            }
        }
        for &index in &mesh.departures[here as usize] {
            let link = mesh.link(index);
            let cost = walk(link.from.at) + link.cost + costs.of_link(index, link);
            if cost.is_finite() {
                self.offer(link.to, cost, rest(link.to.at), Some((here, Hop::Link(index))));
            }
        }
    }

    fn offer(&mut self, spot: NavPoint, cost: f32, rest: f32, came: Option<(u32, Hop)>) {
        let node = &mut self.nodes[spot.polygon as usize];
        if node.stamp != self.stamp || (!node.is_settled && cost + rest < node.estimate) {
            let (stamp, estimate) = (self.stamp, cost + rest);
            *node = Node { stamp, is_settled: false, cost, estimate, entry: spot.at, came };
            self.open.push(Reverse((estimate.to_bits(), spot.polygon)));
        }
    }
}

/// Where one who comes from `from` is likely to pass between `a` and `b`.
fn crossing(a: Vec3, b: Vec3, from: Vec3, goal: Option<Vec3>) -> Vec3 {
    let way = goal.map_or(Vec3::ZERO, |goal| flat_offset(from, goal));
    let closing = turn(b - a, way);
    if closing < -1e-4 {
        a.lerp(b, (turn(from - a, way) / closing).clamp(0.0, 1.0))
    } else {
        nearest_between(a, b, from)
    }
}
