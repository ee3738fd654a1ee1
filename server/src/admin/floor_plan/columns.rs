//! Cuts a level into upright columns, and finds the floors in each.

use gavel_sim::{Level, Matter};
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

const MAX_SIDE: f32 = 384.0;
const MIN_CELL: f32 = 0.125;
/// The cells that all triangles' boxes may cover in sum. Past it, cells are made larger.
const MAX_VISITS: f32 = 16e6;
/// Where in its cell a column is. It is off centre, so that it passes through no shared edge.
const PROBE: DVec2 = DVec2::new(0.500_137, 0.499_629);
/// In millimetres, as all heights here are.
pub(super) const HEADROOM: i32 = 900;

pub(super) struct Columns {
    pub origin: Vec2,
    pub cell: f32,
    pub width: usize,
    pub depth: usize,
    /// Row by row. Each column's are from the top down.
    pub floors: Vec<Vec<Floor>>,
    pub has_solid: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Floor {
    /// That of the surface, for a liquid.
    pub height: i32,
    pub ceiling: i32,
    pub matter: Matter,
}

/// What a line that falls through a column meets. At one height, they count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Face {
    SkyTop,
    Top,
    /// Of a mesh, which has no inside.
    Sheet,
    Bottom,
    LiquidTop(Matter),
}

impl Columns {
    pub fn of(level: &Level) -> Self {
        let faces = faces(level);
        let (min, max) = extent(faces.iter().flat_map(|(corners, _)| corners));
        let (min, max) = (min.max(level.bounds().0.xz()), max.min(level.bounds().1.xz()));
        let (origin, size) =
            if min.cmplt(max).all() { (min, max - min) } else { Default::default() };
        let boxes = faces.iter().map(|(corners, _)| extent(corners.iter()));
        let area: f32 = boxes.map(|(min, max)| (max - min).min(size).element_product()).sum();
        let cell = (size.max_element() / MAX_SIDE).max((area / MAX_VISITS).sqrt()).max(MIN_CELL);
        let [width, depth] = (size / cell).ceil().to_array().map(|it| it as usize);
        let mut columns = Self { origin, cell, width, depth, floors: vec![], has_solid: vec![] };

        let mut met = vec![Vec::new(); width * depth];
        for (corners, face) in faces {
            columns.pierce(corners, |column, height| met[column].push((-height, face)));
        }
        let is_solid = |(_, face): &(i32, Face)| matches!(face, Face::Top | Face::Sheet);
        columns.has_solid = met.iter().map(|it| it.iter().any(is_solid)).collect();
        columns.floors = met.into_iter().map(floors).collect();
        columns
    }

    pub fn at(&self, point: Vec3) -> Option<usize> {
        let [x, z] = ((point.xz() - self.origin) / self.cell).floor().to_array();
        let is_inside = x >= 0.0 && z >= 0.0 && x < self.width as f32 && z < self.depth as f32;
        is_inside.then(|| z as usize * self.width + x as usize)
    }

    pub fn beside(&self, column: usize) -> impl Iterator<Item = usize> {
        let (x, z, width) = (column % self.width, column / self.width, self.width);
        let sides = [(x.wrapping_sub(1), z), (x + 1, z), (x, z.wrapping_sub(1)), (x, z + 1)];
        let inside = sides.into_iter().filter(|&(x, z)| x < self.width && z < self.depth);
        inside.map(move |(x, z)| z * width + x)
    }

    /// Tells of each column that passes through the triangle, and at what height.
    fn pierce(&self, corners: [Vec3; 3], mut found: impl FnMut(usize, i32)) {
        let [a, b, c] =
            corners.map(|it| (it.xz().as_dvec2() - self.origin.as_dvec2()) / f64::from(self.cell));
        let (min, max, area) = (a.min(b).min(c), a.max(b).max(c).ceil(), (b - a).perp_dot(c - a));
        let [ha, hb, hc] = corners.map(|it| f64::from(it.y) * 1000.0);
        for z in min.y as usize..(max.y as usize).min(self.depth) {
            for x in min.x as usize..(max.x as usize).min(self.width) {
                let to = DVec2::new(x as f64, z as f64) + PROBE - a;
                let (u, v) = (to.perp_dot(c - a) / area, (b - a).perp_dot(to) / area);
                if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
                    found(z * self.width + x, (ha + u * (hb - ha) + v * (hc - ha)).round() as i32);
                }
            }
        }
    }
}

/// All but the upright ones.
fn faces(level: &Level) -> Vec<([Vec3; 3], Face)> {
    let rise = |[a, b, c]: &[Vec3; 3]| (*b - *a).cross(*c - *a).y;
    let solids = level.obstacles().filter(|(it, _)| rise(it) != 0.0).map(|(it, is_mesh)| {
        let side = if rise(&it) > 0.0 { Face::Top } else { Face::Bottom };
        (it, if is_mesh { Face::Sheet } else { side })
    });
    let tops = [Matter::Sky, Matter::Water, Matter::Slime, Matter::Lava].map(|matter| {
        let face = if matter.is_liquid() { Face::LiquidTop(matter) } else { Face::SkyTop };
        level.triangles_of(matter).filter(|it| rise(it) > 0.0).map(move |it| (it, face))
    });
    solids.chain(tops.into_iter().flatten()).collect()
}

fn extent<'a>(points: impl Iterator<Item = &'a Vec3>) -> (Vec2, Vec2) {
    points.fold((Vec2::MAX, Vec2::MIN), |(min, max), it| (min.min(it.xz()), max.max(it.xz())))
}

/// Follows a line down a column. Each face comes with its depth, which is its height negated.
fn floors(mut met: Vec<(i32, Face)>) -> Vec<Floor> {
    met.sort_unstable();
    let (mut floors, mut inside, mut ceiling) = (Vec::new(), 0_u32, i32::MAX);
    // What the line has met since the last ceiling, if it is not yet on firm ground.
    let mut cover = None;
    for (depth, face) in met {
        let height = -depth;
        match face {
            Face::SkyTop if inside == 0 => _ = cover.get_or_insert((height, Matter::Sky)),
            Face::LiquidTop(matter) if inside == 0 => _ = cover.get_or_insert((height, matter)),
            Face::Top | Face::Sheet if inside == 0 => {
                let (surface, matter) = cover.take().unwrap_or((height, Matter::Solid));
                if ceiling.saturating_sub(height) >= HEADROOM {
                    floors.push(Floor { height: surface, ceiling, matter });
                }
                (inside, ceiling) = (u32::from(face == Face::Top), height);
            }
            Face::Top => inside += 1,
            Face::Bottom => (inside, ceiling) = (inside.saturating_sub(1), height),
            _ => {}
        }
    }
    floors.extend(cover.map(|(height, matter)| Floor { height, ceiling, matter }));
    floors
}
