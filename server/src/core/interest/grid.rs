//! A uniform grid over the ground, built afresh each tick.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::bit_set::BitSet;

/// The grid is sized to hold about this many in a cell.
const PER_CELL: usize = 2;
const MAX_SIDE: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Grid {
    origin: Vec2,
    cells_per_metre: f32,
    side: usize,
    /// Where each cell begins in `items`, and then their end.
    starts: Vec<usize>,
    items: Vec<(u32, Vec3)>,
}

impl Grid {
    /// What lies outside the bounds goes in the nearest cell.
    pub fn new((min, max): (Vec3, Vec3), items: &[(u32, Vec3)]) -> Self {
        let side = (items.len() / PER_CELL).isqrt().clamp(1, MAX_SIDE);
        let cells_per_metre = side as f32 / (max - min).xz().max_element();
        let grid = Self { origin: min.xz(), cells_per_metre, side, ..Self::default() };
        let place = |at: Vec3| grid.index(grid.cell_of(at));
        let mut starts = vec![0; side * side + 1];
        items.iter().for_each(|&(_, at)| starts[place(at)] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut sorted = items.to_vec();
        for &item in items {
            starts[place(item.1)] -= 1;
            sorted[starts[place(item.1)]] = item;
        }
        Self { starts, items: sorted, ..grid }
    }

    /// Adds to `sets` the items within `range` of `centre`.
    pub fn collect_in_range(&self, centre: Vec3, range: f32, sets: &mut BitSet) {
        let (first, last) = (self.cell_of(centre - range), self.cell_of(centre + range));
        for row in first.y..=last.y {
            let (start, end) = (self.index(first.with_y(row)), self.index(last.with_y(row)) + 1);
            for &(item, at) in &self.items[self.starts[start]..self.starts[end]] {
                sets.insert_if(item as usize, at.distance_squared(centre) <= range * range);
            }
        }
    }

    fn cell_of(&self, at: Vec3) -> IVec2 {
        let cell = ((at.xz() - self.origin) * self.cells_per_metre).as_ivec2();
        cell.clamp(IVec2::ZERO, IVec2::splat(self.side as i32 - 1))
    }

    fn index(&self, cell: IVec2) -> usize {
        cell.y as usize * self.side + cell.x as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_just_what_a_full_search_does() {
        let point = |n: u32| Vec3::new((n * 37 % 131) as f32, 0.0, (n * 53 % 127) as f32) - 15.0;
        let items: Vec<_> = (0..400).map(|n| (n, point(n))).collect();
        let grid = Grid::new((Vec3::ZERO, Vec3::splat(100.0)), &items);
        for (centre, range) in (0..60).map(point).zip([3.0, 20.0, f32::INFINITY].repeat(20)) {
            let (mut sets, mut found) = (BitSet::default(), Vec::new());
            grid.collect_in_range(centre, range, &mut sets);
            sets.drain(|item| found.push(item as u32));
            let near = items.iter().filter(|(_, at)| at.distance_squared(centre) <= range * range);
            assert_eq!(found, near.map(|&(item, _)| item).collect::<Vec<_>>());
        }
    }
}
