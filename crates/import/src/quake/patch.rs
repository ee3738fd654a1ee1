//! Cuts a curved patch into triangles. It is a grid of biquadratic Bézier pieces, each of three by
//! three control points, and neighbours share an edge.

use glam::DVec3;

use super::primitive::Patch;

/// How far the triangles may be from the curve, in the map's units. The first that leaves the
/// level within its limits is used.
pub(super) const TOLERANCES: [f64; 4] = [2.0, 8.0, 32.0, f64::INFINITY];
const MAX_STEPS: f64 = 12.0;

impl Patch<'_> {
    pub fn triangle_count(&self, tolerance: f64) -> usize {
        2 * self.steps(tolerance).iter().map(|it| it.iter().sum::<usize>()).product::<usize>()
    }

    pub fn mesh(&self, tolerance: f64) -> (Vec<DVec3>, Vec<[u32; 3]>) {
        let [down, across] = self.steps(tolerance);
        let rows: Vec<Vec<DVec3>> = self.rows.iter().map(|row| curve(row, &across)).collect();
        let column = |at: usize| curve(&Vec::from_iter(rows.iter().map(|row| row[at])), &down);
        let vertices: Vec<DVec3> = (0..rows[0].len()).flat_map(column).collect();
        let height = (vertices.len() / rows[0].len()) as u32;
        let corners =
            (0..vertices.len() as u32 - height).filter(|at| !(at + 1).is_multiple_of(height));
        let halves = |at| [[at, at + 1, at + height], [at + 1, at + height + 1, at + height]];
        let triangles = corners.flat_map(halves).collect();
        (vertices, triangles)
    }

    /// How many steps each row of pieces is cut into, and each column. All the pieces of one have
    /// the same, so that no cracks open between them.
    fn steps(&self, tolerance: f64) -> [Vec<usize>; 2] {
        let [mut down, mut across] =
            [self.rows.len(), self.rows[0].len()].map(|it| vec![1; it / 2]);
        for (row, down) in down.iter_mut().enumerate() {
            for (column, across) in across.iter_mut().enumerate() {
                let at = |r: usize, c: usize| self.rows[2 * row + r][2 * column + c];
                // A piece with straight edges still bends if its corners are not in one plane.
                let normal = (at(2, 2) - at(0, 0)).cross(at(2, 0) - at(0, 2)).normalize_or_zero();
                let twist = normal.dot(at(0, 0) - at(0, 2) - at(2, 0) + at(2, 2)).abs() / 4.0;
                let steps = |bulges: [f64; 3]| {
                    let most = bulges.into_iter().fold(twist, f64::max);
                    (most / tolerance).sqrt().ceil().min(MAX_STEPS) as usize
                };
                *down = steps([0, 1, 2].map(|c| bulge(at(0, c), at(1, c), at(2, c)))).max(*down);
                *across =
                    steps([0, 1, 2].map(|r| bulge(at(r, 0), at(r, 1), at(r, 2)))).max(*across);
            }
        }
        [down, across]
    }
}

/// How far a curve is from its chord. With `n` steps, it is this over `n` squared.
fn bulge(start: DVec3, control: DVec3, end: DVec3) -> f64 {
    let (chord, offset) = ((end - start).normalize_or_zero(), control - start);
    offset.reject_from_normalized(chord).length() / 2.0
}

fn curve(controls: &[DVec3], steps: &[usize]) -> Vec<DVec3> {
    let mut points = vec![controls[0]];
    for (piece, &steps) in controls.windows(3).step_by(2).zip(steps) {
        let at = |t: f64| piece[0].lerp(piece[1], t).lerp(piece[1].lerp(piece[2], t), t);
        points.extend((1..=steps).map(|step| at(step as f64 / steps as f64)));
    }
    points
}
