//! The parts of a mesh within which every polygon can be reached from every other.

use rand::Rng;

use super::mesh::{Ground, NavMesh};
use super::plane::area;

/// An island of less than this many square metres is nowhere to stay.
const LEDGE: f32 = 40.0;
/// One of less than this, with no way off, is as good as off the mesh.
const TINY_ISLAND: f32 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Islands {
    by_polygon: Vec<u32>,
    /// A way between two of them only ever leads to the later.
    all: Vec<Island>,
    /// The one that looks most like the place of play.
    pub main: Option<u32>,
}

#[derive(Debug, Default)]
struct Island {
    onward: Vec<u32>,
    /// Its harmless polygons, each with the area up to and including it.
    shares: Vec<(u32, f32)>,
    /// The area of all its polygons.
    size: f32,
    appeal: f32,
    home: u32,
}

impl Island {
    fn area(&self) -> f32 {
        self.shares.last().map_or(0.0, |&(_, sum)| sum)
    }
}

impl Islands {
    /// Kosaraju's algorithm.
    pub fn of(mesh: &NavMesh) -> Self {
        let count = mesh.polygons.len();
        let exits = |from: u32| {
            let links = mesh.departures[from as usize].iter().map(|&it| mesh.link(it).to.polygon);
            mesh.polygon(from).portals.iter().map(|it| it.to).chain(links)
        };
        let (mut entries, mut seen) = (vec![Vec::new(); count], vec![false; count]);
        let (mut finished, mut stack) = (Vec::new(), Vec::new());
        for root in 0..count as u32 {
            exits(root).for_each(|to| entries[to as usize].push(root));
            if !std::mem::replace(&mut seen[root as usize], true) {
                stack.push((root, exits(root)));
            }
            while let Some((polygon, rest)) = stack.last_mut() {
                match rest.find(|&to| !std::mem::replace(&mut seen[to as usize], true)) {
                    Some(to) => stack.push((to, exits(to))),
                    None => {
                        finished.push(*polygon);
                        stack.pop();
                    }
                }
            }
        }
        let mut islands = Self { by_polygon: vec![u32::MAX; count], ..Self::default() };
        for &root in finished.iter().rev() {
            if islands.by_polygon[root as usize] == u32::MAX {
                islands.gather(root, &entries, mesh);
            }
        }
        islands.choose_homes();
        islands
    }

    fn gather(&mut self, root: u32, entries: &[Vec<u32>], mesh: &NavMesh) {
        let (id, mut island, mut open) = (self.all.len() as u32, Island::default(), vec![root]);
        self.by_polygon[root as usize] = id;
        while let Some(index) = open.pop() {
            let polygon = mesh.polygon(index);
            island.size += area(&polygon.corners);
            if polygon.ground < Ground::Submerged {
                island.shares.push((index, island.area() + area(&polygon.corners)));
                island.appeal += polygon.appeal * area(&polygon.corners);
            }
            for &from in &entries[index as usize] {
                let other = &mut self.by_polygon[from as usize];
                if *other == u32::MAX {
                    *other = id;
                    open.push(from);
                } else if *other != id && self.all[*other as usize].onward.last() != Some(&id) {
                    self.all[*other as usize].onward.push(id);
                }
            }
        }
        self.all.push(island);
    }

    fn choose_homes(&mut self) {
        for id in (0..self.all.len() as u32).rev() {
            let (all, own) = (&self.all, &self.all[id as usize]);
            let beyond = own.onward.iter().map(|&it| all[it as usize].home);
            let homes = beyond.filter(|_| own.area() < LEDGE).chain([id]);
            let home = homes.max_by(|&a, &b| self.appeal(a).total_cmp(&self.appeal(b)));
            self.all[id as usize].home = home.unwrap_or(id);
        }
        self.main =
            (0..self.all.len() as u32).max_by(|&a, &b| self.appeal(a).total_cmp(&self.appeal(b)));
    }

    fn appeal(&self, island: u32) -> f32 {
        self.all[island as usize].appeal
    }

    pub fn is_tiny_island(&self, polygon: u32) -> bool {
        let island = &self.all[self.by_polygon[polygon as usize] as usize];
        island.size < TINY_ISLAND && island.onward.is_empty()
    }

    /// The island to wander on, for one who is on this polygon.
    pub fn home_from(&self, polygon: u32) -> u32 {
        self.all[self.by_polygon[polygon as usize] as usize].home
    }

    /// One of its harmless polygons, by area.
    pub fn pick(&self, island: u32, rng: &mut impl Rng) -> Option<u32> {
        let island = &self.all[island as usize];
        let wanted = island.area() * rng.random::<f32>();
        let place = island.shares.partition_point(|&(_, sum)| sum < wanted);
        island.shares.get(place).map(|&(polygon, _)| polygon)
    }

    /// Whether there is a way from one polygon to another.
    pub fn leads(&self, from: u32, to: u32) -> bool {
        let [start, end] = [from, to].map(|it| self.by_polygon[it as usize]);
        start == end || (start < end && self.spread([start], end)[end as usize])
    }

    /// By polygon.
    pub fn reached(&self, starts: impl Iterator<Item = u32>) -> Vec<bool> {
        let reached = self.spread(starts.map(|it| self.by_polygon[it as usize]), u32::MAX);
        self.by_polygon.iter().map(|&it| reached[it as usize]).collect()
    }

    /// By island, up to `last`.
    fn spread(&self, starts: impl IntoIterator<Item = u32>, last: u32) -> Vec<bool> {
        let (mut reached, mut open) = (vec![false; self.all.len()], Vec::from_iter(starts));
        while let Some(island) = open.pop() {
            if island <= last && !std::mem::replace(&mut reached[island as usize], true) {
                open.extend(&self.all[island as usize].onward);
            }
        }
        reached
    }
}
