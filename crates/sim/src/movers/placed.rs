//! One prop in one pose. Lengths are position units, but where a `Vec3` gives metres.

use std::f64::consts::TAU;

use gavel_protocol::{PropId, PropPose, UNITS_PER_METRE, to_units};
use glam::{DMat3, DQuat, DVec3, IVec3, Quat, Vec3};

use super::index::Form;
use crate::{
    Rules,
    defs::PropDef,
    level::{Extent, Solid, in_units},
};

/// Where to draw a prop: scale its shape, then rotate it, then move it to `position`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub visible: bool,
}

pub(crate) struct Placed<'a> {
    pub pose: PropPose,
    form: &'a Form,
    /// Where it would stand if it were neither turned nor scaled.
    base: DVec3,
    origin: DVec3,
    rotation: DMat3,
    linear: DMat3,
}

pub(crate) fn scale(pose: PropPose) -> DVec3 {
    pose.growth.as_dvec3() / f64::from(PropPose::WHOLE_SCALE) + 1.0
}

fn radians(steps: f64) -> f64 {
    steps * TAU / f64::from(PropPose::WHOLE_TURN)
}

pub(crate) fn in_metres(units: DVec3) -> Vec3 {
    (units / f64::from(UNITS_PER_METRE)).as_vec3()
}

impl PropDef {
    /// From its own axes to the world's.
    pub(crate) fn frame(&self) -> DMat3 {
        DMat3::from_rotation_y(radians(self.facing.steps().into()))
    }
}

impl<'a> Placed<'a> {
    pub fn new(prop: PropId, pose: PropPose, rules: &'a Rules) -> Self {
        let (def, form) = (&rules.props[prop], rules.prop_index().form(prop));
        let base = to_units(def.at).as_dvec3() + pose.offset.as_dvec3();
        let mut placed =
            Self { pose, form, base, origin: base, rotation: form.facing, linear: form.facing };
        if !placed.is_upright() {
            let [x, y, z] = pose.turn.as_dvec3().to_array().map(radians);
            placed.rotation *=
                DMat3::from_rotation_y(y) * DMat3::from_rotation_x(x) * DMat3::from_rotation_z(z);
            placed.linear = placed.rotation * DMat3::from_diagonal(scale(pose));
            let pivot = in_units(def.mechanism.pivot);
            placed.origin += form.facing * pivot - placed.linear * pivot;
        }
        placed
    }

    fn is_upright(&self) -> bool {
        self.pose.turn == IVec3::ZERO && self.pose.growth == IVec3::ZERO
    }

    pub fn transform(&self) -> Transform {
        Transform {
            position: in_metres(self.origin),
            rotation: DQuat::from_mat3(&self.rotation).as_quat(),
            scale: scale(self.pose).as_vec3(),
            visible: !self.pose.hidden,
        }
    }

    pub fn extent(&self) -> Extent {
        self.form.bounds.transformed(self.linear, self.origin)
    }

    /// Its solids whose extent is `wanted`.
    pub fn solids(&self, wanted: impl Fn(&Extent) -> bool) -> impl Iterator<Item = Solid> {
        let count = if wanted(&self.extent()) { self.form.parts.len() } else { 0 };
        let parts = self.form.parts.iter().zip(&self.form.upright).take(count);
        parts.filter_map(move |(part, upright)| {
            if self.is_upright() {
                let Extent { min, max } = upright.extent();
                let extent = Extent { min: min + self.origin, max: max + self.origin };
                return wanted(&extent).then(|| upright.clone().shifted(self.origin));
            }
            let extent = Extent::of(part.points().map(|point| self.linear * point + self.origin));
            wanted(&extent).then(|| part.transformed(self.linear).shifted(self.origin))
        })
    }

    pub fn overlaps(&self, half: DVec3, centre: DVec3) -> bool {
        let region = Extent::around(centre, half);
        self.solids(|extent| extent.meets(&region)).any(|solid| solid.overlaps(half, centre))
    }

    /// Whether a box meets a zone, which moves with the prop but neither turns nor grows with it.
    pub fn zone_meets(&self, (min, max): (Vec3, Vec3), half: DVec3, centre: DVec3) -> bool {
        let own = self.form.facing.transpose() * (centre - self.base);
        Extent::around(own, half).meets(&Extent { min: in_units(min), max: in_units(max) })
    }

    /// The box around such a zone.
    pub fn zone_extent(&self, (min, max): (Vec3, Vec3)) -> Extent {
        Extent { min: in_units(min), max: in_units(max) }.transformed(self.form.facing, self.base)
    }

    fn own(&self, point: DVec3) -> DVec3 {
        self.rotation.transpose() * (point - self.origin) / scale(self.pose)
    }

    /// Where a point that is fixed to it is, once it has moved to `later`.
    pub fn carry(&self, point: DVec3, later: &Self) -> DVec3 {
        later.linear * self.own(point) + later.origin
    }

    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        let Extent { min, max } = self.form.bounds;
        in_metres(self.linear * self.own(in_units(point)).max(min).min(max) + self.origin)
    }
}
