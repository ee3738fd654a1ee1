//! Divides a level into tiles. A square with nothing in it but level floors and ceilings is one
//! polygon for each floor, however large; only the rest is turned into cells.

use gavel_sim::Aabb;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::cells;
use super::input::{BakeInput, Touch};
use crate::nav::mesh::Ground;
use crate::nav::plane::{area, edges};

/// In cells: the side of a tile, the strip around it that is looked at too, and the strip along a
/// wall that is left out.
pub(super) const TILE: i32 = 64;
pub(super) const BORDER: i32 = 4;
pub(super) const CLEARANCE: i32 = 2;
/// Cells are doubled in size until a level needs no more tiles than this.
const MAX_TILES: usize = 32_768;
/// Metres. Cells are two fifths of half a body's width, but no less than this.
const LEAST_CELL: f32 = 0.08;

/// Cells count from the world's origin.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub cell: f32,
    /// The cells in which feet can be: from the first, and up to the second.
    pub room: (IVec2, IVec2),
}

/// A polygon whose corners are on the grid, each with its height.
pub(super) struct Patch {
    pub corners: Vec<(IVec2, f32)>,
    pub ground: Ground,
}

pub(super) struct Tile {
    pub origin: IVec2,
    size: i32,
    pub zones: Vec<u32>,
    content: Content,
}

enum Content {
    /// The height of each floor, and the room above it.
    Open(Vec<(f32, f32)>),
    Faces(Vec<u32>),
}

pub(super) struct Tiles {
    pub grid: Grid,
    pub all: Vec<Tile>,
}

pub(super) fn lay_out(input: &BakeInput) -> Tiles {
    let mut cell = (0.4 * input.agent.body.half_width).max(LEAST_CELL);
    let faces: Vec<u32> = (0..input.faces.len() as u32).collect();
    loop {
        let (min, max) = (input.room.min.xz() / cell, input.room.max.xz() / cell);
        let room = (min.ceil().as_ivec2(), max.floor().as_ivec2());
        let across = ((room.1 - room.0).max_element().max(1) as u32).div_ceil(TILE as u32);
        let mut tiles = Tiles { grid: Grid { cell, room }, all: Vec::new() };
        tiles.divide(input, room.0, across.next_power_of_two() as i32 * TILE, &faces);
        if tiles.all.len() <= MAX_TILES {
            return tiles;
        }
        cell *= 2.0;
    }
}

impl Grid {
    /// A square and `border` cells around it, as far as they are in the room.
    pub fn extent(&self, origin: IVec2, size: i32, border: i32) -> Aabb {
        let min = (origin - border).max(self.room.0 - CLEARANCE).as_vec2() * self.cell;
        let max = (origin + size + border).min(self.room.1 + CLEARANCE).as_vec2() * self.cell;
        Aabb { min: Vec3::new(min.x, f32::MIN, min.y), max: Vec3::new(max.x, f32::MAX, max.y) }
    }
}

impl Tiles {
    fn divide(&mut self, input: &BakeInput, origin: IVec2, size: i32, faces: &[u32]) {
        if origin.cmpge(self.grid.room.1).any() || self.all.len() > MAX_TILES {
            return;
        }
        let extent = self.grid.extent(origin, size, BORDER);
        let (mut within, mut sheets) = (Vec::new(), Some(Vec::new()));
        for &index in faces {
            let face = &input.faces[index as usize];
            let part = clip(&face.corners, &extent);
            let Some(height) = part.first().map(|it| it.y) else { continue };
            within.push(index);
            let is_level = face.corners.iter().all(|it| (it.y - face.corners[0].y).abs() < 1e-4);
            sheets = sheets.filter(|_| is_level);
            if let Some(sheets) = &mut sheets {
                sheets.push((height, face.is_floor, area(&part).abs()));
            }
        }
        let zones: Vec<u32> = input.zone_tree.meeting(extent).collect();
        let covers = |&zone: &u32| {
            let (feet, inner) =
                (input.zones[zone as usize].feet, self.grid.extent(origin, size, -CLEARANCE));
            feet.min.xz().cmple(inner.min.xz()).all() && feet.max.xz().cmpge(inner.max.xz()).all()
        };
        let floors = sheets.filter(|_| zones.iter().all(covers)).and_then(|it| floors(it, &extent));
        let content = match floors {
            Some(floors) => Content::Open(floors),
            None if size == TILE => Content::Faces(within),
            None => {
                for quarter in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
                    self.divide(input, origin + quarter * size / 2, size / 2, &within);
                }
                return;
            }
        };
        self.all.push(Tile { origin, size, zones, content });
    }
}

/// None unless the level faces at each height cover the whole extent.
fn floors(mut sheets: Vec<(f32, bool, f32)>, extent: &Aabb) -> Option<Vec<(f32, f32)>> {
    let whole = (extent.max - extent.min).xz().element_product();
    sheets.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
    let mut layers = Vec::new();
    for layer in sheets.chunk_by(|a, b| (a.0 - b.0).abs() < 1e-3 && a.1 == b.1) {
        let share = layer.iter().map(|it| it.2).sum::<f32>() / whole;
        if share.round() < 1.0 || (share - share.round()).abs() > 1e-4 {
            return None;
        }
        layers.push((layer[0].0, layer[0].1));
    }
    let room = |place: usize| layers.get(place + 1).map_or(f32::MAX, |it| it.0 - layers[place].0);
    Some((0..layers.len()).filter(|&it| layers[it].1).map(|it| (layers[it].0, room(it))).collect())
}

impl Tile {
    pub fn patches(&self, input: &BakeInput, grid: Grid) -> Vec<Patch> {
        let floors = match &self.content {
            Content::Faces(faces) => return cells::patches(self, faces, input, grid),
            Content::Open(floors) => floors,
        };
        let (min, max) = (self.origin, (self.origin + self.size).min(grid.room.1));
        let patch = |&(height, room): &(f32, f32)| {
            if room < input.agent.crouch_height
                || !(input.room.min.y..=input.room.max.y).contains(&height)
            {
                return None;
            }
            let mut ground = if room < input.agent.height { Ground::Low } else { Ground::Plain };
            for zone in self.zones.iter().map(|&it| &input.zones[it as usize]) {
                if (zone.feet.min.y..=zone.feet.max.y).contains(&height) {
                    ground = (zone.touch == Some(Touch::Harm)).then_some(Ground::Harmful)?;
                }
            }
            let corners = [min, min.with_x(max.x), max, min.with_y(max.y)];
            Some(Patch { corners: corners.map(|it| (it, height)).into(), ground })
        };
        floors.iter().filter_map(patch).collect()
    }
}

/// The part of a triangle that is over or under an extent.
pub(super) fn clip(corners: &[Vec3; 3], extent: &Aabb) -> Vec<Vec3> {
    if !Aabb::of(*corners).meets(extent) {
        return Vec::new();
    }
    let mut part = corners.to_vec();
    let (min, max): (Vec2, Vec2) = (extent.min.xz(), extent.max.xz());
    for (axis, limit, sign) in
        [(0, min.x, 1.0), (0, max.x, -1.0), (2, min.y, 1.0), (2, max.y, -1.0)]
    {
        let depth = |point: Vec3| f64::from(point[axis] - limit) * sign;
        if part.iter().all(|&it| depth(it) >= 0.0) {
            continue;
        }
        let mut kept = Vec::with_capacity(part.len() + 1);
        for (a, b) in edges(&part) {
            if depth(a) >= 0.0 {
                kept.push(a);
            }
            if (depth(a) >= 0.0) != (depth(b) >= 0.0) {
                let share = depth(a) / (depth(a) - depth(b));
                let mut cut = (a.as_dvec3() + (b - a).as_dvec3() * share).as_vec3();
                cut[axis] = limit;
                kept.push(cut);
            }
        }
        part = kept;
    }
    part
}
