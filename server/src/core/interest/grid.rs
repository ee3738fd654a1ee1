//! A uniform grid over the ground, built afresh each tick.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// The grid is sized to hold about this many in a cell.
const PER_CELL: usize = 2;
const MAX_SIDE: usize = 128;

#[derive(Debug, Default)]
pub(super) struct Grid {
    origin: Vec2,
    cell: f32,
    side: i32,
    /// Where each cell begins in `items`, and then their end.
    starts: Vec<usize>,
    items: Vec<(usize, Vec3)>,
}

impl Grid {
    /// What lies outside the bounds goes in the nearest cell.
    pub fn new((min, max): (Vec3, Vec3), mut items: Vec<(usize, Vec3)>) -> Self {
        let side = (items.len() / PER_CELL).isqrt().clamp(1, MAX_SIDE);
        let cell = (max - min).xz().max_element() / side as f32;
        let mut grid = Self { origin: min.xz(), cell, side: side as i32, ..Self::default() };
        let place = |&(_, at): &(usize, Vec3)| grid.index(grid.cell_of(at));
        items.sort_by_cached_key(place);
        let starts = (0..=side * side).map(|cell| items.partition_point(|it| place(it) < cell));
        grid.starts = starts.collect();
        grid.items = items;
        grid
    }

    /// The items within `range` of `centre`, each with the square of its distance. They come ring
    /// by ring of cells, so roughly the nearest first.
    pub fn around(&self, centre: Vec3, range: f32) -> impl Iterator<Item = (usize, f32)> {
        let home = self.cell_of(centre);
        let rings = (range / self.cell).ceil().min(self.side as f32 - 1.0) as i32;
        (0..=rings)
            .flat_map(ring)
            .map(move |offset| home + offset)
            .filter(|cell| cell.min_element() >= 0 && cell.max_element() < self.side)
            .map(|cell| self.index(cell))
            .flat_map(|cell| &self.items[self.starts[cell]..self.starts[cell + 1]])
            .map(move |&(item, at)| (item, at.distance_squared(centre)))
            .filter(move |&(_, squared)| squared <= range * range)
    }

    fn cell_of(&self, at: Vec3) -> IVec2 {
        let cell = ((at.xz() - self.origin) / self.cell).as_ivec2();
        cell.clamp(IVec2::ZERO, IVec2::splat(self.side - 1))
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.side + cell.x) as usize
    }
}

fn ring(radius: i32) -> impl Iterator<Item = IVec2> {
    (-radius..=radius).flat_map(move |y| {
        let step = if y.abs() == radius { 1 } else { 2 * radius as usize };
        (-radius..=radius).step_by(step).map(move |x| IVec2::new(x, y))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_just_what_a_full_search_does() {
        let point = |n: usize| Vec3::new((n * 37 % 131) as f32, 0.0, (n * 53 % 127) as f32) - 15.0;
        let items: Vec<_> = (0..400).map(|n| (n, point(n))).collect();
        let grid = Grid::new((Vec3::ZERO, Vec3::splat(100.0)), items.clone());
        for (centre, range) in (0..60).map(point).zip([3.0, 20.0, f32::INFINITY].repeat(20)) {
            let mut found: Vec<_> = grid.around(centre, range).map(|(item, _)| item).collect();
            found.sort_unstable();
            let near = items.iter().filter(|(_, at)| at.distance_squared(centre) <= range * range);
            assert_eq!(found, near.map(|&(item, _)| item).collect::<Vec<_>>());
        }
    }
}
