//! The box that shots and blasts find.

use gavel_protocol::{Angle, EntityId, PropId, look_direction};
use glam::Vec3;

use super::Instigator;
use crate::{Space, defs::Affects};

/// How far within a body its outermost points are taken to be, so that none is in a wall.
const SKIN: f32 = 0.03;

/// A character as others can find and hit it: an upright box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hitbox {
    pub who: Instigator,
    pub alive: bool,
    pub object: bool,
    /// Its seat or hiding place.
    pub occupies: Option<PropId>,
    pub hidden: bool,
    pub feet: Vec3,
    /// Along x, and along z.
    pub half_width: f32,
    pub half_depth: f32,
    pub height: f32,
    /// Only a plain entity's box turns.
    pub yaw: Angle,
    /// Those whose shots pass through it.
    pub lets_through: Affects,
}

impl Hitbox {
    pub fn find(sorted: &[Self], entity: EntityId) -> Option<&Self> {
        let index = sorted.binary_search_by_key(&entity, |it| it.who.actor.entity).ok()?;
        sorted.get(index)
    }

    pub fn centre(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    /// The lowest and the highest corner.
    pub fn corners(&self) -> (Vec3, Vec3) {
        let side = Vec3::new(self.half_width, 0.0, self.half_depth);
        (self.feet - side, self.feet + side.with_y(self.height))
    }

    /// Larger by `radius` on every side.
    pub fn grown(&self, radius: f32) -> Self {
        Self {
            feet: self.feet - Vec3::Y * radius,
            half_width: self.half_width + radius,
            half_depth: self.half_depth + radius,
            height: self.height + 2.0 * radius,
            ..*self
        }
    }

    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        let (low, high) = self.corners();
        self.to_world(self.to_local(point).clamp(low, high))
    }

    /// Where `point` would be, if the box were not turned.
    fn to_local(self, point: Vec3) -> Vec3 {
        if self.yaw == Angle::default() {
            point
        } else {
            self.feet + turn(point - self.feet, self.yaw, -1.0)
        }
    }

    fn to_world(self, point: Vec3) -> Vec3 {
        if self.yaw == Angle::default() {
            point
        } else {
            self.feet + turn(point - self.feet, self.yaw, 1.0)
        }
    }

    /// Points out of the face that is nearest to `point`.
    pub fn normal_at(&self, point: Vec3) -> Vec3 {
        let offset = self.to_local(point) - self.centre();
        let gaps = offset.abs() - Vec3::new(self.half_width, self.height / 2.0, self.half_depth);
        turn(Vec3::AXES[gaps.max_position()] * offset.signum(), self.yaw, 1.0)
    }

    /// How far along the ray it enters the box, if it does within `reach`.
    pub fn distance_along(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<f32> {
        let (from, direction) = (self.to_local(from), turn(direction, self.yaw, -1.0));
        let (low, high) = self.corners();
        let (mut enters, mut leaves) = (0.0f32, reach);
        for axis in 0..3 {
            let (below, above) = (low[axis] - from[axis], high[axis] - from[axis]);
            if direction[axis] != 0.0 {
                let (a, b) = (below / direction[axis], above / direction[axis]);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if below > 0.0 || above < 0.0 {
                return None;
            }
        }
        (enters <= leaves).then_some(enters)
    }

    /// Whether its middle or its head can be seen from `point`.
    pub fn is_in_sight_of(&self, point: Vec3, space: Space) -> bool {
        self.middle_and_head().into_iter().any(|it| self.outside(space).is_clear(point, it))
    }

    /// Whether nothing solid is between `point` and its middle or its head.
    pub fn is_reachable_from(&self, point: Vec3, space: Space) -> bool {
        self.middle_and_head().into_iter().any(|it| self.outside(space).is_open(point, it))
    }

    fn middle_and_head(&self) -> [Vec3; 2] {
        [self.centre(), self.feet + Vec3::Y * (self.height * 0.9)]
    }

    /// Its own seat or hiding place is no shield, or nothing could reach it in a solid one.
    fn outside<'a>(&self, space: Space<'a>) -> Space<'a> {
        self.occupies.map_or(space, |prop| space.without(prop))
    }

    /// Whether any of several points on it is open to `point`, as a blast or a blow needs.
    pub fn is_exposed_to(&self, point: Vec3, space: Space) -> bool {
        // Nothing keeps a sitter's sides out of the wall behind its seat.
        let side = Vec3::new(self.half_width - SKIN, 0.0, self.half_depth - SKIN).max(Vec3::ZERO);
        let side = if self.occupies.is_some() { Vec3::ZERO } else { side };
        let skin = SKIN.min(self.height / 2.0);
        let (low, high) =
            (self.feet + (-side).with_y(skin), self.feet + side.with_y(self.height - skin));
        let corners = [high.y, self.centre().y, low.y].into_iter().flat_map(|y| {
            [(low.x, low.z), (low.x, high.z), (high.x, low.z), (high.x, high.z)]
                .map(|(x, z)| Vec3::new(x, y, z))
        });
        self.is_reachable_from(point, space)
            || [self.to_local(point).max(low).min(high)]
                .into_iter()
                .chain(corners)
                .any(|it| self.outside(space).is_open(point, self.to_world(it)))
    }

    /// Like [`Self::is_affected`], for what is aimed: that never finds an enemy who is hidden.
    pub fn is_target(&self, affects: Affects, by: Instigator) -> bool {
        self.is_affected(Affects { enemies: affects.enemies && !self.hidden, ..affects }, by)
            && !self.who.side().counts(by.side(), self.lets_through)
    }

    pub fn is_affected(&self, affects: Affects, by: Instigator) -> bool {
        let related = if by.is(self.who) {
            affects.own
        } else if by.is_ally_of(self.who) {
            affects.allies
        } else {
            affects.enemies
        };
        related && self.alive != affects.dead
    }
}

/// `way` turned by `yaw`, or with a `sign` of -1 turned back.
fn turn(way: Vec3, yaw: Angle, sign: f32) -> Vec3 {
    if yaw == Angle::default() {
        return way;
    }
    let ahead = look_direction(yaw, Angle::default()) * Vec3::new(sign, 0.0, 1.0);
    ahead.cross(Vec3::Y) * way.x + Vec3::Y * way.y - ahead * way.z
}
