//! Finds the largest walkable ground of a level, by trying a body at the points of a grid.

use std::collections::BTreeMap;

use gavel_sim::{Level, defs::ImportTable};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::geometry::{Part, StaticGeometry};
use crate::{pieces::connected, scene::Fault};

/// The grid's least spacing, in metres. It widens until the work is within these two bounds.
const LEAST_SPACING: f32 = 0.5;
const MAX_SPOTS: f32 = 60_000.0;
const MAX_TRIALS: f32 = 4e6;
const CLEARANCE: f32 = 0.02;
/// Ground that holds an entity counts as this many times its area.
const FURNISHED: usize = 4;
/// About how many of a ground's spots are asked what is around it.
const SAMPLES: usize = 48;
/// A room this high, in metres, is a sky box if ground of this many square metres floats in it.
const SKY_BOX_HEIGHT: f32 = 30.0;
const ISLAND_AREA: f32 = 25.0;

type Cell = [i32; 2];

/// Where a body can stand.
struct StandPoint {
    feet: Vec3,
    cell: Cell,
    /// It is on the sky, or touches what would harm or move a body.
    is_barred: bool,
    /// It is in no door, and under no water or hazard.
    is_clear: bool,
    /// It is within a closed mesh: in a rock, or in a room whose faces were never turned inwards.
    is_inside: bool,
    neighbours: Vec<usize>,
}

/// A surface that a grid point's vertical line passes through.
#[derive(Clone, Copy)]
struct Crossing {
    height: f32,
    /// The upward part of its normal.
    rise: f32,
    is_mesh: bool,
}

struct Grid<'a> {
    table: &'a ImportTable,
    /// The level without its sky, and with the doors open that anybody can open.
    level: Level,
    /// The same without what is invisible.
    seen: Level,
    /// The height of the highest point that is seen.
    summit: f32,
    origin: Vec2,
    spacing: f32,
    spots: Vec<StandPoint>,
    /// The spots of each cell, from the bottom up.
    columns: BTreeMap<Cell, Vec<usize>>,
}

/// Places to stand, all joined to each other, and away from edges where there is room for that.
/// `entities` are the points at which the level's author put something.
pub(super) fn largest(
    fixed: &StaticGeometry,
    table: &ImportTable,
    entities: &[Vec3],
) -> Result<Vec<Vec3>, Fault> {
    let (level, seen) = (fixed.level(&[Part::Solid, Part::Unseen])?, fixed.level(&[Part::Solid])?);
    let summit = seen.triangles().flatten().map(|it| it.y).fold(f32::MIN, f32::max);
    let origin = level.bounds().0.midpoint(level.bounds().1).xz();
    let (spacing, (spots, columns)) = (spacing(&level), Default::default());
    let mut grid = Grid { table, level, seen, summit, origin, spacing, spots, columns };
    grid.find_spots(fixed)?;
    let grounds = grid.join();

    let mut is_furnished = vec![false; grid.spots.len()];
    entities.iter().filter_map(|&it| grid.under(it)).for_each(|spot| is_furnished[spot] = true);
    let holds_entity = |ground: &[usize]| ground.iter().any(|&spot| is_furnished[spot]);
    let mut grounds: Vec<&[usize]> = grounds.iter().map(Vec::as_slice).collect();
    grounds.sort_by_cached_key(|ground| {
        let (is_used, spots) = (holds_entity(ground), ground.iter().map(|&it| &grid.spots[it]));
        let counted = spots.filter(|it| is_used || !it.is_inside);
        let clear = counted.clone().filter(|it| it.is_clear).count();
        std::cmp::Reverse((clear * if is_used { FURNISHED } else { 1 }, counted.count()))
    });
    let mut floors = grounds.iter().filter(|it| holds_entity(it) || !grid.is_roof(it));
    let Some(mut best) = floors.next().or(grounds.first()) else { return Ok(Vec::new()) };
    if !holds_entity(best) && grid.share(best, |it| grid.is_seen(it)) < 0.1 {
        let is_better = |it: &&&[usize]| {
            grid.area(it) >= ISLAND_AREA
                && grid.share(it, |it| grid.is_seen(it) && grid.spots[it].is_clear) > 0.5
        };
        best = floors.clone().find(is_better).unwrap_or(best);
    }
    if !holds_entity(best) && grid.is_in_tall_room(best) {
        best = floors.find(|it| grid.floats_over(it, best)).unwrap_or(best);
    }
    Ok(grid.interior(best))
}

fn spacing(level: &Level) -> f32 {
    let (mut area, mut boxes, mut sides) = (0.0, 0.0, 0.0);
    for [a, b, c] in level.triangles().map(|it| it.map(|corner| corner.xz())) {
        let (own, size) = ((b - a).perp_dot(c - a).abs() / 2.0, a.max(b).max(c) - a.min(b).min(c));
        if own > 0.0 {
            (area, boxes, sides) = (area + own, boxes + size.x * size.y, sides + size.x + size.y);
        }
    }
    // About half of the area faces down.
    let by_area = (area / 2.0 / MAX_SPOTS).max(boxes / MAX_TRIALS).sqrt();
    by_area.max(sides / MAX_TRIALS).max(LEAST_SPACING)
}

impl Grid<'_> {
    fn crossings(&self) -> BTreeMap<Cell, Vec<Crossing>> {
        let mut all = BTreeMap::<Cell, Vec<Crossing>>::new();
        for (corners, is_mesh) in self.level.obstacles() {
            let rise =
                (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero().y;
            let [a, b, c] = corners.map(|it| (it.xz() - self.origin) / self.spacing);
            let (area, min, max) = ((b - a).perp_dot(c - a), a.min(b).min(c), a.max(b).max(c));
            if rise.abs() < 0.01 || area == 0.0 {
                continue;
            }
            let (min, max) = (min.ceil().as_ivec2(), max.floor().as_ivec2());
            for cell in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |z| [x, z])) {
                let at = IVec2::from(cell).as_vec2();
                let shares =
                    [(b, c), (c, a), (a, b)].map(|(p, q)| (p - at).perp_dot(q - at) / area);
                if shares.iter().all(|&share| share > -1e-4) {
                    let height = Vec3::from(shares).dot(corners.map(|it| it.y).into());
                    all.entry(cell).or_default().push(Crossing { height, rise, is_mesh });
                }
            }
        }
        all
    }

    fn find_spots(&mut self, fixed: &StaticGeometry) -> Result<(), Fault> {
        let barred = fixed.level(&[Part::Sky, Part::Harm, Part::Launcher])?;
        let shunned = fixed.level(&[Part::Harm, Part::Water, Part::Door])?;
        let (half, steepest) = (self.half(), self.table.move_params.min_ground_normal_y);
        for (cell, mut crossings) in self.crossings() {
            crossings.sort_by(|a, b| a.height.total_cmp(&b.height));
            let (mut column, point) =
                (Vec::new(), self.origin + IVec2::from(cell).as_vec2() * self.spacing);
            for (index, it) in crossings.iter().enumerate() {
                let above = crossings.get(index + 1);
                // A mesh may face either way.
                let is_floor = it.rise >= steepest || (it.is_mesh && -it.rise >= steepest);
                let is_inside =
                    it.rise < 0.0 && above.is_some_and(|it| it.is_mesh && it.rise > 0.0);
                let is_new = |feet: &Vec3| {
                    column
                        .last()
                        .is_none_or(|&last: &usize| feet.y > self.spots[last].feet.y + half.y)
                };
                let is_twin = above.is_some_and(|above| {
                    above.height - it.height < CLEARANCE && above.rise >= steepest
                });
                let floor =
                    (is_floor && !is_twin).then_some(Vec3::new(point.x, it.height, point.y));
                let Some(feet) = floor.and_then(|it| self.stand(it)).filter(is_new) else {
                    continue;
                };
                let is_barred = !barred.fits(half, feet + Vec3::Y * (half.y - 2.0 * CLEARANCE));
                let shaft = half.with_y((self.ceiling(feet).0 - feet.y) / 2.0);
                let is_clear = shunned.fits(shaft, feet + Vec3::Y * (shaft.y - CLEARANCE));
                column.push(self.spots.len());
                self.spots.push(StandPoint {
                    feet,
                    cell,
                    is_barred,
                    is_clear,
                    is_inside,
                    neighbours: Vec::new(),
                });
            }
            self.columns.insert(cell, column);
        }
        Ok(())
    }

    fn half(&self) -> Vec3 {
        Vec3::splat(self.table.move_params.half_width).with_y(self.table.height / 2.0)
    }

    /// On a slope or on stairs, a body rests higher than the point under its middle.
    fn stand(&self, floor: Vec3) -> Option<Vec3> {
        let (half, step) = (self.half(), self.table.move_params.step_height);
        let end = floor + Vec3::Y * (half.y - CLEARANCE);
        let starts = [2.0 * CLEARANCE, step, step + half.x].map(|lift| end + Vec3::Y * lift);
        let start = starts.into_iter().find(|&start| self.level.fits(half, start))?;
        Some(start.lerp(end, self.level.sweep(half, start, end)?.fraction) - Vec3::Y * half.y)
    }

    /// Its height, and whether it is lower than the top of the level.
    fn ceiling(&self, feet: Vec3) -> (f32, bool) {
        let (head, top) = (feet + Vec3::Y * self.table.height, self.level.bounds().1.y);
        let hit = self.level.ray(head - Vec3::Y * CLEARANCE, head.with_y(top));
        (head.y + (top - head.y) * hit.map_or(1.0, |it| it.fraction), hit.is_some())
    }

    /// Links the spots that a body can walk between. Gives the spots of each ground, in order.
    fn join(&mut self) -> Vec<Vec<usize>> {
        let (step, half) = (self.table.move_params.step_height, self.half().with_y(CLEARANCE));
        let usable = || self.spots.iter().enumerate().filter(|(_, it)| !it.is_barred);
        let mut links: Vec<[u32; 3]> = usable().map(|(index, _)| [index as u32; 3]).collect();
        for (index, StandPoint { feet, cell: [x, z], .. }) in usable() {
            let beside = [[x + 1, *z], [*x, z + 1]].map(|cell| self.columns.get(&cell));
            for &other in beside.into_iter().flatten().flatten() {
                let StandPoint { feet: next, is_barred, .. } = self.spots[other];
                let knee = feet.y.max(next.y) + step + CLEARANCE;
                if !is_barred
                    && (feet.y - next.y).abs() <= step + self.spacing
                    && self.level.sweep(half, feet.with_y(knee), next.with_y(knee)).is_none()
                {
                    links.push([index as u32, other as u32, other as u32]);
                }
            }
        }
        for [a, b, _] in links.iter().map(|it| it.map(|at| at as usize)).filter(|it| it[0] != it[1])
        {
            self.spots[a].neighbours.push(b);
            self.spots[b].neighbours.push(a);
        }
        let members = |links: Vec<[u32; 3]>| {
            links.into_iter().filter(|it| it[0] == it[1]).map(|it| it[0] as usize).collect()
        };
        connected(&links, self.spots.len(), |&link| link).into_iter().map(members).collect()
    }

    fn under(&self, point: Vec3) -> Option<usize> {
        let cell = ((point.xz() - self.origin) / self.spacing).round().as_ivec2();
        let column = self.columns.get(&cell.to_array())?;
        column.iter().rev().copied().find(|&it| self.spots[it].feet.y < point.y + self.half().y)
    }

    /// The share of a ground's spots of which something is true.
    fn share(&self, ground: &[usize], is_so: impl Fn(usize) -> bool) -> f32 {
        let asked = ground.iter().step_by(ground.len().div_ceil(SAMPLES) | 1);
        asked.clone().filter(|&&it| is_so(it)).count() as f32 / asked.len() as f32
    }

    fn below(&self, index: usize) -> impl Iterator<Item = usize> {
        let column = self.columns[&self.spots[index].cell].iter().rev().copied();
        column.filter(move |&it| it < index && !self.spots[it].is_inside)
    }

    /// Whether it has walls on at least three sides.
    fn is_walled(&self, index: usize) -> bool {
        let (min, max) = self.level.bounds();
        let eye = self.spots[index].feet + Vec3::Y * self.table.height * 0.9;
        let ends =
            [min - 1.0, max + 1.0].into_iter().flat_map(|it| [eye.with_x(it.x), eye.with_z(it.z)]);
        ends.filter(|&end| !self.seen.is_clear(eye, end)).count() >= 3
    }

    /// Whether what it stands on can be seen.
    fn is_seen(&self, index: usize) -> bool {
        let half = self.half();
        !self.seen.fits(half, self.spots[index].feet + Vec3::Y * (half.y - 2.0 * CLEARANCE))
    }

    fn area(&self, ground: &[usize]) -> f32 {
        ground.len() as f32 * self.spacing * self.spacing
    }

    /// Whether it is mostly out of doors, and much of it lies over rooms that it does not lead to.
    /// For the flat top of a level any part is enough, as the rest may lie over thick walls.
    fn is_roof(&self, ground: &[usize]) -> bool {
        let is_outdoors = |it: usize| {
            let head = self.spots[it].feet + Vec3::Y * (self.table.height - CLEARANCE);
            self.seen.is_clear(head, head.with_y(self.level.bounds().1.y)) && !self.is_walled(it)
        };
        let is_room = |it: usize| ground.binary_search(&it).is_err() && self.is_walled(it);
        let is_over_room = |it: usize| self.below(it).next().is_some_and(is_room);
        let is_top = ground.iter().all(|&it| self.spots[it].feet.y > self.summit - 0.1);
        (self.share(ground, is_over_room) >= 0.2
            || (is_top && ground.iter().any(|&it| is_over_room(it))))
            && self.share(ground, is_outdoors) > 0.5
    }

    fn is_in_tall_room(&self, ground: &[usize]) -> bool {
        let is_so = |index: usize| {
            let (height, is_covered) = self.ceiling(self.spots[index].feet);
            is_covered && height - self.spots[index].feet.y >= SKY_BOX_HEIGHT
        };
        self.share(ground, is_so) > 0.5
    }

    fn floats_over(&self, ground: &[usize], floor: &[usize]) -> bool {
        let is_over = |index| self.below(index).any(|it| floor.binary_search(&it).is_ok());
        let is_covered = |index: usize| self.ceiling(self.spots[index].feet).1;
        self.area(ground) >= ISLAND_AREA
            && self.share(ground, |it| is_over(it) && is_covered(it)) > 0.8
    }

    /// Its clear spots, less those near its edges while a good part of it remains.
    fn interior(&self, ground: &[usize]) -> Vec<Vec3> {
        let is_clear = |&it: &usize| self.spots[it].is_clear && !self.spots[it].is_inside;
        let mut kept: Vec<usize> = ground.iter().copied().filter(is_clear).collect();
        if kept.is_empty() {
            kept = ground.to_vec();
        }
        let whole = kept.len();
        for _ in 0..2 {
            let is_inner = |&index: &usize| {
                let neighbours = self.spots[index].neighbours.iter();
                neighbours.filter(|it| kept.binary_search(it).is_ok()).count() >= 4
            };
            let inner: Vec<usize> = kept.iter().copied().filter(is_inner).collect();
            if 4 * inner.len() >= whole {
                kept = inner;
            }
        }
        kept.into_iter().map(|it| self.spots[it].feet).collect()
    }
}
