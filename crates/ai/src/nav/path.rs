//! A path as a list of corners, made by pulling a string tight through a search's portals.

use glam::Vec3;

use super::mesh::{NavMesh, NavPoint};
use super::plane::{flat_distance, flat_offset, turn};
use super::search::{self, ExtraCosts, Hop};

/// A corner is rounded at the first of these distances for which there is room.
const CLEARANCES: [f32; 3] = [0.35, 0.18, 0.07];

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub at: Vec3,
    /// The link that starts here.
    pub link: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Path {
    /// The next is the last.
    corners: Vec<Corner>,
    /// It ends short of where it was asked to.
    pub is_partial: bool,
}

impl Path {
    /// False if there is no way, and the path is then empty.
    pub fn plan(
        &mut self,
        mesh: &NavMesh,
        from: NavPoint,
        to: NavPoint,
        costs: &ExtraCosts,
    ) -> bool {
        self.clear();
        if !mesh.islands.leads(from.polygon, to.polygon) {
            return false;
        }
        if costs.dangers.is_empty() && mesh.is_straight(from, to.at) {
            self.redirect(to.at);
            return true;
        }
        let found = search::way(mesh, (from, to), costs, |hops, end| {
            let (mut start, mut walked) = (from.at, 0);
            for (place, hop) in hops.iter().enumerate() {
                if let Hop::Link(index) = *hop {
                    let link = mesh.link(index);
                    let last = Corner { at: link.from.at, link: Some(index) };
                    self.pull(mesh, start, &hops[walked..place], last);
                    (start, walked) = (link.to.at, place + 1);
                }
            }
            self.pull(mesh, start, &hops[walked..], Corner { at: end.at, link: None });
            self.is_partial = end != to;
        });
        self.corners.reverse();
        found.is_some()
    }

    pub fn clear(&mut self) {
        self.corners.clear();
        self.is_partial = false;
    }

    /// The corner that comes after `skipped` others.
    pub fn ahead(&self, skipped: usize) -> Option<Corner> {
        self.corners.iter().rev().nth(skipped).copied()
    }

    pub fn advance(&mut self) {
        self.corners.pop();
    }

    pub fn move_end(&mut self, at: Vec3) {
        if let Some(end) = self.corners.first_mut() {
            end.at = at;
        }
    }

    /// Goes straight to this point, and nowhere else.
    pub fn redirect(&mut self, at: Vec3) {
        self.clear();
        self.corners.push(Corner { at, link: None });
    }

    pub fn links(&self) -> impl Iterator<Item = u32> {
        self.corners.iter().rev().filter_map(|it| it.link)
    }

    /// The funnel algorithm.
    fn pull(&mut self, mesh: &NavMesh, start: Vec3, portals: &[Hop], last: Corner) {
        let ends = |place: usize| match portals.get(place) {
            Some(&Hop::Portal(a, b)) => [a, b],
            _ => [last.at; 2],
        };
        let (first, mut apex, mut place) = (self.corners.len(), start, 0);
        let mut sides = [(apex, 0); 2];
        while place <= portals.len() {
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let (new, (other, since)) = (ends(place)[side], sides[1 - side]);
                if sign * turn(sides[side].0 - apex, new - apex) < 0.0 {
                    continue;
                }
                if sign * turn(other - apex, new - apex) <= 0.0 || flat_distance(apex, other) < 1e-3
                {
                    sides[side] = (new, place);
                } else {
                    self.corners.push(Corner { at: other, link: None });
                    (apex, place, sides) = (other, since, [(other, since); 2]);
                    break;
                }
            }
            place += 1;
        }
        self.corners.push(last);
        let mut before = start;
        for place in first..self.corners.len() - 1 {
            let (at, after) = (self.corners[place].at, self.corners[place + 1].at);
            self.corners[place].at = rounded(mesh, before, at, after);
            before = at;
        }
    }
}

/// A corner, moved away from the wall or the ledge that the string is tight around.
fn rounded(mesh: &NavMesh, before: Vec3, at: Vec3, after: Vec3) -> Vec3 {
    let [back, on] = [before, after].map(|it| flat_offset(at, it).normalize_or_zero());
    let outward = (-back - on).normalize_or_zero();
    let is_open = |point| mesh.footing(point, 0.01).is_some_and(|it| mesh.is_harmless(it.polygon));
    let room = CLEARANCES.into_iter().find(|&it| is_open(at + outward * 2.0 * it));
    at + outward * room.unwrap_or(0.0)
}
