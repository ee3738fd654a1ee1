//! The boxes of plain entities.

use gavel_protocol::{Angle, EntityDefId, EntityId, look_direction, to_units};
use glam::{DVec3, IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Extent, Solid};
use crate::{
    Allegiance, Rules,
    defs::{Affects, Blocks},
};

/// The box of an entity that blocks something or can be hit, in position units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Obstacle {
    pub id: EntityId,
    pub foot: IVec3,
    pub yaw: Angle,
    /// Half of its width and depth, and all of its height.
    size: IVec3,
    pub blocks: Blocks,
    side: Allegiance,
    lets_through: Affects,
}

impl Obstacle {
    pub fn new(
        id: EntityId,
        def: EntityDefId,
        (foot, yaw): (IVec3, Angle),
        side: Allegiance,
        rules: &Rules,
    ) -> Option<Self> {
        let def = rules
            .entities
            .get(def)
            .filter(|it| it.blocks != Blocks::default() || it.health.is_some())?;
        let size = to_units(def.size / 2.0).with_y(to_units(def.size).y);
        Some(Self { id, foot, yaw, size, blocks: def.blocks, side, lets_through: def.lets_through })
    }

    pub fn top(&self) -> i32 {
        self.foot.y.saturating_add(self.size.y)
    }

    /// What is on nobody's side is let through nothing.
    pub fn stands_for(&self, side: Option<Allegiance>) -> bool {
        side.is_none_or(|it| !self.side.counts(it, self.lets_through))
    }

    /// Its own right and ahead. They are rounded, so that a quarter turn leaves it square to the axes.
    fn axes(&self) -> [DVec3; 2] {
        const GRID: f64 = 65_536.0;
        let ahead = look_direction(self.yaw, Angle::default());
        [ahead.cross(Vec3::Y), ahead].map(|it| (it.as_dvec3() * GRID).round() / GRID)
    }

    /// A box that holds it, however it is turned.
    pub fn bounds(&self) -> Extent {
        let (foot, size) = (self.foot.as_dvec3(), self.size.as_dvec3());
        let half = DVec3::splat(size.x + size.z).with_y(0.0);
        Extent { min: foot - half, max: foot + half.with_y(size.y) }
    }

    /// From above, in order round it.
    pub fn corners(&self) -> [DVec3; 4] {
        let ([right, ahead], size) = (self.axes(), self.size.as_dvec3());
        [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
            .map(|(x, z)| self.foot.as_dvec3() + right * size.x * x + ahead * size.z * z)
    }

    pub fn solid(&self) -> Solid {
        let low = self.corners();
        let high = low.map(|it| it + DVec3::Y * f64::from(self.size.y));
        let sides = (0..4).map(|at| ((low[(at + 1) % 4] - low[at]).cross(DVec3::Y), low[at]));
        Solid::within([low, high].as_flattened(), sides)
    }
}
