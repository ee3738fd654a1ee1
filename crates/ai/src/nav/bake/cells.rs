//! Voxelises one tile with rerecast, to find where there is floor with room for a body.

use std::collections::VecDeque;

use gavel_sim::Aabb;
use glam::{IVec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};

use super::input::{BakeInput, Touch, Zone};
use super::regions;
use super::tiles::{BORDER, CLEARANCE, Grid, Patch, TILE, Tile, clip};
use crate::nav::mesh::Ground;

pub(super) const SIDE: i32 = TILE + 2 * BORDER;
/// In the order of rerecast's directions.
pub(super) const STEPS: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];
/// A polygon's floor lies within one band of this many metres, so it needs no mesh of details.
const BAND: f32 = 0.5;
/// rerecast counts 62 floors above one another, and heights in 16 bits. Taller tiles are done in
/// storeys of this many crouched bodies.
const STOREY: f32 = 48.0;

pub(super) fn patches(tile: &Tile, faces: &[u32], input: &BakeInput, grid: Grid) -> Vec<Patch> {
    let extent = grid.extent(tile.origin, TILE, BORDER);
    let faces = faces.iter().map(|&it| &input.faces[it as usize]);
    let parts: Vec<(Vec<Vec3>, bool)> =
        faces.map(|it| (clip(&it.corners, &extent), it.is_floor)).collect();
    let heights = |part: &[Vec3]| {
        let Aabb { min, max } = Aabb::of(part.iter().copied());
        (min.y.max(input.room.min.y), max.y.min(input.room.max.y))
    };
    let mut floors: Vec<(f32, f32)> =
        parts.iter().filter(|it| it.1).map(|it| heights(&it.0)).collect();
    floors.retain(|(low, high)| low <= high);
    floors.sort_by(|a, b| a.0.total_cmp(&b.0));
    let storeys = storeys(&floors, STOREY * input.agent.crouch_height).into_iter();
    storeys
        .filter_map(|range| TileField::new(tile, &parts, range, input, grid))
        .flat_map(|it| regions::patches(it.cells, it.base, tile.origin))
        .collect()
}

/// Ranges no taller than `most` that hold all the floors, parted where there is none if possible.
fn storeys(floors: &[(f32, f32)], most: f32) -> Vec<(f32, f32)> {
    let mut runs: Vec<(f32, f32)> = Vec::new();
    for &(low, high) in floors {
        match runs.last_mut().filter(|run| low <= run.1 + 2.0 * BAND) {
            Some(run) => run.1 = run.1.max(high),
            None => runs.push((low, high)),
        }
    }
    let mut storeys: Vec<(f32, f32)> = Vec::new();
    for (mut low, high) in runs {
        if let Some(last) = storeys.last_mut().filter(|it| high - it.0 <= most) {
            last.1 = high;
            continue;
        }
        while low <= high {
            storeys.push((low, high.min(low + most)));
            low += most;
        }
    }
    storeys
}

/// A cell, and one of the spans in it.
type SpanRef = (IVec2, usize);

struct TileField {
    cells: CompactHeightfield,
    /// The height of its lowest cells.
    base: f32,
}

impl TileField {
    /// None if it has no floor.
    fn new(
        tile: &Tile,
        parts: &[(Vec<Vec3>, bool)],
        (low, high): (f32, f32),
        input: &BakeInput,
        grid: Grid,
    ) -> Option<Self> {
        let (agent, first) = (&input.agent, tile.origin - BORDER);
        let steepest =
            (1.0 / (agent.body.min_ground_normal_y * agent.body.min_ground_normal_y) - 1.0).sqrt();
        let step =
            agent.body.step_height.max(grid.cell * steepest * 1.05).min(0.9 * agent.crouch_height);
        // A span's headroom is counted in 8 bits.
        let layer = (step / 20.0).max(agent.height / 200.0);
        let base = ((low / layer).floor() - 2.3) * layer;
        let corner = first.as_vec2() * grid.cell;
        let origin = Vec3::new(corner.x, base, corner.y);
        let size = Vec3::splat(SIDE as f32 * grid.cell).with_y(high - base + 1.5 * agent.height);
        let builder = HeightfieldBuilder {
            aabb: Aabb3d { min: Vec3::ZERO, max: size },
            cell_size: grid.cell,
            cell_height: layer,
        };
        let mut solid = builder.build().ok()?;
        let [climb, crouched, upright] =
            [step + layer / 2.0, agent.crouch_height, agent.height].map(|it| (it / layer) as u16);
        for (part, is_floor) in parts {
            let area = if *is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            for pair in part.get(1..).unwrap_or_default().windows(2) {
                let triangle = [part[0], pair[0], pair[1]].map(|it| Vec3A::from(it - origin));
                solid.rasterize_triangle(triangle, area, climb).ok()?;
            }
        }
        solid.filter_low_hanging_walkable_obstacles(climb);
        solid.filter_walkable_low_height_spans(crouched);
        let cells =
            solid.clone().into_compact(crouched, climb).ok().filter(|it| !it.spans.is_empty())?;

        let mut field = Self { cells, base };
        let room = (grid.room.0 - first, grid.room.1 - first);
        let [walls, ceilings] =
            field.sort(&solid, room, (low - layer, high + 2.0 * layer), upright);
        field.spread(ceilings, CLEARANCE + 1, |area| regions::worsened(area, Ground::Low));
        field.spread(walls, CLEARANCE, |_| AreaType::NOT_WALKABLE);
        for zone in tile.zones.iter().map(|&it| &input.zones[it as usize]) {
            let [min, max] = [zone.feet.min, zone.feet.max]
                .map(|it| ((it - origin).xz() / grid.cell).round().as_ivec2());
            field.mark(min, max, zone);
        }
        Some(field)
    }

    fn height(&self, span: usize) -> f32 {
        self.base + f32::from(self.cells.spans[span].y) * self.cells.cell_height
    }

    /// Gives each span its band. Lists those beside a wall, each with how many cells lie between,
    /// and those under a low ceiling. A drop is no wall: a box stands with its middle at the edge.
    fn sort(
        &mut self,
        solid: &Heightfield,
        room: (IVec2, IVec2),
        (low, high): (f32, f32),
        upright: u16,
    ) -> [Vec<(SpanRef, i32)>; 2] {
        let (mut walls, mut ceilings) = (Vec::new(), Vec::new());
        for column in 0..SIDE * SIDE {
            let (x, z) = (column % SIDE, column / SIDE);
            let is_inside = x >= room.0.x && x < room.1.x && z >= room.0.y && z < room.1.y;
            for index in self.cells.cells[column as usize].index_range() {
                let (height, span, cell) =
                    (self.height(index), &self.cells.spans[index], IVec2 { x, y: z });
                self.cells.areas[index] = match is_inside && height >= low && height <= high {
                    true => regions::area_of((height / BAND + 0.3).floor() as i32),
                    false => AreaType::NOT_WALKABLE,
                };
                if u16::from(span.height()) + 1 < upright {
                    ceilings.push(((cell, index), 0));
                }
                // Each of four fields of 6 bits is all ones where there is no neighbour.
                if ((span.data & 0x7d_f7df) + 0x04_1041) & span.data & 0x82_0820 == 0 {
                    continue;
                }
                let body = (span.y, self.cells.walkable_climb, self.cells.walkable_height);
                let open = (0..4).filter(|&way| span.con(way).is_none());
                let gap = open
                    .filter_map(|way| gap_to_wall(solid, cell, STEPS[usize::from(way)], body))
                    .min();
                walls.extend(gap.map(|gap| ((cell, index), gap)));
            }
        }
        [walls, ceilings]
    }

    /// Changes the area of all spans in a square around each seed, by way of their neighbours.
    fn spread(
        &mut self,
        mut seeds: Vec<(SpanRef, i32)>,
        reach: i32,
        change: impl Fn(AreaType) -> AreaType,
    ) {
        let mut gaps = vec![reach; self.cells.spans.len()];
        seeds.sort_by_key(|it| it.1);
        let mut open = VecDeque::from(seeds);
        while let Some((place, gap)) = open.pop_front() {
            if gap >= gaps[place.1] {
                continue;
            }
            gaps[place.1] = gap;
            self.cells.areas[place.1] = change(self.cells.areas[place.1]);
            for way in (0..4).filter(|_| gap + 1 < reach) {
                let Some(beside) = self.neighbour(place, way) else { continue };
                open.push_back((beside, gap + 1));
                open.extend(self.neighbour(beside, (way + 1) % 4).map(|it| (it, gap + 1)));
            }
        }
    }

    fn neighbour(&self, (cell, span): SpanRef, way: u8) -> Option<SpanRef> {
        let (x, z, span) =
            self.cells.con_indices(cell.x, cell.y, way, self.cells.spans[span].con(way)?);
        Some((IVec2::new(x, z), span))
    }

    /// Marks a zone, which covers the cells from `min` up to `max`.
    fn mark(&mut self, min: IVec2, max: IVec2, zone: &Zone) {
        for z in min.y.max(0)..max.y.min(SIDE) {
            for x in min.x.max(0)..max.x.min(SIDE) {
                for span in self.cells.cell_at(x as u16, z as u16).index_range() {
                    if (zone.feet.min.y..=zone.feet.max.y).contains(&self.height(span)) {
                        let area = &mut self.cells.areas[span];
                        *area = match zone.touch == Some(Touch::Harm) {
                            true => regions::worsened(*area, Ground::Harmful),
                            false => AreaType::NOT_WALKABLE,
                        };
                    }
                }
            }
        }
    }
}

/// How many cells lie between this one and something solid between two heights, if that is near.
fn gap_to_wall(
    solid: &Heightfield,
    cell: IVec2,
    way: IVec2,
    (floor, climb, height): (u16, u16, u16),
) -> Option<i32> {
    let is_inside = |at: IVec2| at.min_element() >= 0 && at.max_element() < SIDE;
    let is_solid = |at: IVec2| {
        let mut next = if is_inside(at) { solid.span_at(at.x as u16, at.y as u16) } else { None };
        let mut head = floor + height;
        while let Some(span) = next.filter(|it| it.max <= floor + climb) {
            // A step with no room above it is a wall.
            head = head.max(span.max + height);
            next = span.next.map(|key| solid.span(key));
        }
        next.is_some_and(|it| it.min < head)
    };
    let beyond = Some(cell + way).filter(|&it| is_inside(it))?;
    (0..CLEARANCE).find(|&gap| is_solid(beyond + way * gap))
}
