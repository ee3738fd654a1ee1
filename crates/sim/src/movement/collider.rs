//! Collision for one body's box: the straight and vertical sweeps that a movement step is made of.
//! Positions are the body's feet.

use glam::DVec3;

use super::planes::{MAX_BUMPS, Planes};
use super::{MoveParams, units};
use crate::level::{Contact, Extent, Path, SolidCache, Space, TOUCH};

/// Corners are rounded to the grid, so one of two solids that were drawn flush may stand proud of
/// the other. A body that catches an edge by no more than this slips past it.
pub(super) const LIP: f64 = 2.0;
/// The longest move between two ground checks. It keeps stairs, ledges and gaps the same at any
/// speed and tick rate.
pub(super) const SUBSTEP: f64 = 160.0;
/// No body is narrower or lower, so that no lip or rounding can carry one through a triangle.
const MIN_SIZE: f64 = 32.0;

pub(super) struct Collider<'a> {
    nearby: SolidCache<'a>,
    half: DVec3,
    pub step_height: f64,
    min_ground_y: f64,
}

/// How a straight move ended early.
pub(super) struct Bump {
    pub fraction: f64,
    pub normal: DVec3,
}

impl<'a> Collider<'a> {
    /// Ready for a body at `feet` that is about to move by `motion`.
    pub fn new(
        space: impl Into<Space<'a>>,
        move_params: &MoveParams,
        height: f32,
        feet: DVec3,
        motion: DVec3,
    ) -> Self {
        let half = Self::half_of(move_params, height);
        let step_height = units(move_params.step_height).round().max(0.0);
        let reach = DVec3::splat(motion.length() + 4.0 * LIP) + DVec3::Y * step_height.max(SUBSTEP);
        let nearby = SolidCache::gather(
            space.into(),
            Extent::around(feet + DVec3::Y * half.y, half + reach),
        );
        let min_ground_y = f64::from(move_params.min_ground_normal_y).clamp(0.05, 1.0) - TOUCH;
        Self { nearby, half, step_height, min_ground_y }
    }

    pub fn half_of(move_params: &MoveParams, height: f32) -> DVec3 {
        let half_width = units(move_params.half_width).round().max(MIN_SIZE / 2.0);
        DVec3::new(half_width, units(height).round().max(MIN_SIZE) / 2.0, half_width)
    }

    pub fn is_ground(&self, normal: DVec3) -> bool {
        normal.y >= self.min_ground_y
    }

    /// Rise over run of the steepest ground.
    fn max_gradient(&self) -> f64 {
        (1.0 - self.min_ground_y * self.min_ground_y).sqrt() / self.min_ground_y
    }

    /// How far the ground may drop away during one substep without the body leaving it.
    pub fn snap_depth(&self) -> f64 {
        self.step_height.max(SUBSTEP * self.max_gradient()) + LIP
    }

    fn centre(&self, feet: DVec3) -> DVec3 {
        feet.with_y(feet.y + self.half.y)
    }

    pub fn fits(&self, feet: DVec3) -> bool {
        self.nearby.fits(self.half, self.centre(feet))
    }

    pub fn sweep(&self, feet: DVec3, motion: DVec3) -> Option<Contact<'_>> {
        self.nearby.sweep(&Path { half: self.half, centre: self.centre(feet), motion })
    }

    /// As far along `motion` as is free.
    pub fn reach(&self, feet: DVec3, motion: DVec3) -> DVec3 {
        feet + motion * self.sweep(feet, motion).map_or(1.0, |contact| contact.fraction)
    }

    /// Moves `feet` along `motion` up to the first surface.
    pub fn advance(&self, feet: &mut DVec3, motion: DVec3) -> Option<Bump> {
        let Some(contact) = self.sweep(*feet, motion) else {
            *feet += motion;
            return None;
        };
        *feet += motion * contact.fraction;
        let (beside, normal) = self.past_lip(*feet, &contact).unwrap_or((*feet, contact.normal));
        *feet = beside;
        Some(Bump { fraction: contact.fraction, normal })
    }

    /// If the contact is only a lip: a spot beside it, and the face that leads on from there.
    fn past_lip(&self, feet: DVec3, contact: &Contact) -> Option<(DVec3, DVec3)> {
        let struck = contact.normal;
        contact.solid.gaps(self.half, self.centre(feet)).find_map(|(face, gap)| {
            let is_corner = gap >= -LIP && face.dot(struck).abs() < 0.95;
            if !is_corner || (self.is_ground(struck) && self.is_ground(face)) {
                return None;
            }
            let aside = face * -gap.min(0.0);
            let onward = (-struck).reject_from_normalized(face).normalize();
            // At a seam the next solid carries the struck surface on, so that surface is real.
            let is_seam = || {
                let next = self.sweep(feet + aside, onward * 3.0 * LIP);
                next.is_some_and(|next| next.normal.dot(onward) < -0.1)
            };
            (self.sweep(feet, aside).is_none() && !is_seam()).then_some((feet + aside, face))
        })
    }

    /// Moves `feet` up or down, sliding along whatever is steep. True if something holds the
    /// body: ground, a ceiling, or a crease of steep faces that is itself no steeper than ground.
    pub fn slide_vertically(&self, feet: &mut DVec3, mut rise: f64) -> bool {
        let vertical = DVec3::Y * rise.signum();
        // Of a vertical move, this much stays vertical along the steepest ground.
        let held_below = 1.0 - self.min_ground_y * self.min_ground_y;
        let mut planes = Planes::default();
        let mut way = vertical;
        for _ in 0..MAX_BUMPS {
            let from = *feet;
            let Some(bump) = self.advance(feet, way * rise.abs()) else { return false };
            rise *= 1.0 - bump.fraction;
            planes.leave_behind(*feet - from);
            planes.add(bump.normal);
            way = planes.clip(vertical);
            if way.y.abs() <= held_below {
                break;
            }
        }
        true
    }

    /// Where the body would come to stand, if that is within `depth` below.
    pub fn ground_below(&self, mut feet: DVec3, depth: f64) -> Option<DVec3> {
        self.slide_vertically(&mut feet, -depth).then_some(feet)
    }

    /// A free point of the grid close to `feet`. The tip of a narrow wedge holds none, so the
    /// search backs out of it, upward if it can, or else toward `came_from`.
    pub fn on_grid(&self, feet: DVec3, came_from: DVec3, grounded: bool) -> Option<DVec3> {
        if self.fits(feet.round()) {
            return Some(feet.round());
        }
        // Always rounding away from a slope would add up: to a lost course on the ground, and to
        // a climb in the air. So the error goes where the surface itself will correct it.
        let costs = if grounded { DVec3::new(16.0, 1.0, 16.0) } else { DVec3::new(1.0, 16.0, 1.0) };
        let back = (came_from - feet).normalize_or_zero();
        let distances = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0].into_iter();
        let above = distances.clone().map(|rise| {
            let mut spot = feet;
            self.slide_vertically(&mut spot, rise);
            spot
        });
        let behind = distances.map(|distance| self.reach(feet, back * distance));
        std::iter::once(feet)
            .chain(above)
            .chain(behind)
            .find_map(|spot| self.free_corner(spot, costs))
    }

    /// The nearest free corner of the grid cell that holds `feet`, by the `costs` of each axis.
    fn free_corner(&self, feet: DVec3, costs: DVec3) -> Option<DVec3> {
        let cost = |corner: &DVec3| ((*corner - feet) * costs).length_squared();
        (0..8)
            .map(|i| {
                feet.floor() + DVec3::new((i & 1).into(), (i >> 2).into(), (i >> 1 & 1).into())
            })
            .filter(|&corner| self.fits(corner))
            .min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// `feet`, or failing that a free point of the grid up to half the body's width aside, and as
    /// far up as a step or a slope under one of its corners calls for.
    pub fn free_spot(&self, feet: DVec3) -> Option<DVec3> {
        const AROUND: [(f64, f64); 8] =
            [(1., 0.), (-1., 0.), (0., 1.), (0., -1.), (1., 1.), (1., -1.), (-1., 1.), (-1., -1.)];
        let on_slope = self.half.x * std::f64::consts::SQRT_2 * self.max_gradient();
        let most_lift = self.step_height.max(on_slope).min(self.half.y) + LIP;
        let nudges = [0.125, 0.25, 0.5, 1.0]
            .into_iter()
            .flat_map(|share| AROUND.map(|(x, z)| DVec3::new(x, 0.0, z) * (self.half.x * share)));
        std::iter::once(DVec3::ZERO)
            .chain(nudges)
            .flat_map(|nudge| [0.0, 0.0625, 0.25, 0.5, 1.0].map(|up| nudge.with_y(most_lift * up)))
            .map(|offset| (feet + offset).round())
            .find(|&spot| self.fits(spot))
    }
}
