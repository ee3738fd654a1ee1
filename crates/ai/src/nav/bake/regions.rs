//! From a tile's cells to its polygons.

use glam::IVec2;
use rerecast::{AreaType, BuildContoursFlags, CompactHeightfield, ContourSet, RegionId};

use super::cells::SIDE;
use super::tiles::{BORDER, Patch};
use crate::nav::mesh::Ground;

const GROUNDS: [Ground; 4] = [Ground::Plain, Ground::Low, Ground::Submerged, Ground::Harmful];
/// Bands this far apart share an area. They are never neighbours.
const BANDS: u8 = 32;
/// In cells: the least patch of floor that is kept, and the size up to which regions are merged.
const LEAST_REGION: u16 = 3;
const MERGED_REGION: u16 = 2000;
/// In cells. It is below 1, so that a strip one cell wide keeps its corners.
const MAX_ERROR: f32 = 0.97;
const MAX_CORNERS: u16 = 8;

/// The area of plain ground in a band of heights.
pub(super) fn area_of(band: i32) -> AreaType {
    AreaType(1 + band.rem_euclid(BANDS.into()) as u8)
}

pub(super) fn worsened(area: AreaType, ground: Ground) -> AreaType {
    match area.0.checked_sub(1) {
        Some(code) => AreaType(area.0.max(1 + code % BANDS + ground as u8 * BANDS)),
        None => area,
    }
}

/// `base` is the height of the lowest cells, and `origin` the tile's first cell.
pub(super) fn patches(mut cells: CompactHeightfield, base: f32, origin: IVec2) -> Vec<Patch> {
    cells.build_distance_field();
    if cells.build_regions(BORDER as u16, LEAST_REGION, MERGED_REGION).is_err() {
        return Vec::new();
    }
    let (patches, is_whole) = outline(&cells, base, origin);
    if is_whole {
        return patches;
    }
    // A watershed region may have a hole, which rerecast would pave over. A strip cannot.
    part_into_strips(&mut cells);
    outline(&cells, base, origin).0
}

/// Also tells whether every region could be made into polygons.
fn outline(cells: &CompactHeightfield, base: f32, origin: IVec2) -> (Vec<Patch>, bool) {
    let mut set = cells.build_contours(MAX_ERROR, 0, BuildContoursFlags::empty());
    let (mut patches, mut regions, mut is_whole) = (Vec::new(), Vec::new(), true);
    for mut contour in std::mem::take(&mut set.contours) {
        is_whole &= !regions.contains(&contour.region);
        regions.push(contour.region);
        // Stitching needs no vertex removed from a tile's edge, and rerecast can panic doing it.
        contour.vertices.iter_mut().for_each(|(_, flags)| *flags = 0);
        let ground = GROUNDS[usize::from(contour.area.0.saturating_sub(1) / BANDS)];
        let alone = ContourSet { contours: vec![contour], ..set.clone() };
        let Ok(mesh) = alone.into_polygon_mesh(MAX_CORNERS) else {
            is_whole = false;
            continue;
        };
        patches.extend(mesh.polygons().map(|polygon| {
            let corners = polygon.map(|it| mesh.vertices[usize::from(it)].as_ivec3());
            let place = |it: glam::IVec3| {
                (origin + IVec2::new(it.x, it.z), base + (it.y as f32 - 0.3) * cells.cell_height)
            };
            Patch { corners: corners.map(place).collect(), ground }
        }));
    }
    (patches, is_whole)
}

/// Each run of a row carries on the region of the row before, if the two touch only each other.
fn part_into_strips(cells: &mut CompactHeightfield) {
    let mut count = 0_u16;
    let mut run_of = vec![usize::MAX; cells.spans.len()];
    for z in BORDER..SIDE - BORDER {
        // For each run: its spans, and the regions that it touches.
        let mut runs: Vec<(Vec<usize>, Vec<RegionId>)> = Vec::new();
        for x in BORDER..SIDE - BORDER {
            for span in cells
                .cell_at(x as u16, z as u16)
                .index_range()
                .filter(|&it| cells.areas[it].is_walkable())
            {
                let fellow = |way: u8| {
                    let (x, z, other) = cells.con_indices(x, z, way, cells.spans[span].con(way)?);
                    (x >= BORDER && z >= BORDER && cells.areas[other] == cells.areas[span])
                        .then_some(other)
                };
                run_of[span] = fellow(0).map_or(runs.len(), |it| run_of[it]);
                runs.resize_with(runs.len().max(run_of[span] + 1), Default::default);
                let (spans, touched) = &mut runs[run_of[span]];
                spans.push(span);
                touched.extend(
                    fellow(3).map(|it| cells.spans[it].region).filter(|it| !touched.contains(it)),
                );
            }
        }
        for (spans, touched) in &runs {
            let region = match touched[..] {
                [only] if runs.iter().filter(|it| it.1.contains(&only)).count() == 1 => only,
                _ => {
                    count = (count + 1).min(RegionId::BORDER_REGION.bits() - 1);
                    RegionId::from(count)
                }
            };
            spans.iter().for_each(|&it| cells.spans[it].region = region);
        }
    }
    cells.max_region = RegionId::from(count);
}
