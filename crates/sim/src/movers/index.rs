//! Finds the props that can ever be near a place, so that the rest cost nothing.

use std::fmt;

use gavel_protocol::{DefId, PropId, PropPose};
use glam::{DMat3, DVec3, IVec3};

use super::placed::scale;
use crate::{
    Rules,
    defs::{Base, PropDef, Table},
    level::{Bvh, ConvexShape, Extent, Solid, in_units},
};

/// Further than any level reaches, in position units.
const ANYWHERE: f64 = 1e9;

pub(crate) struct PropIndex {
    forms: Vec<Form>,
    tree: Bvh<DVec3>,
}

/// A prop's shape, ready for queries.
pub(super) struct Form {
    pub parts: Vec<ConvexShape>,
    /// Around the parts, in the prop's own frame.
    pub bounds: Extent,
    pub facing: DMat3,
    /// The parts as they face, about the origin.
    pub upright: Vec<Solid>,
    pushes: bool,
}

impl PropIndex {
    pub fn new(props: &Table<PropId, PropDef>) -> Self {
        let forms: Vec<Form> = props.iter().map(|(_, def)| Form::new(def)).collect();
        let ranges = props.iter().map(|(id, def)| (id.0.into(), forms[id.index()].range(def)));
        Self { tree: Bvh::new(ranges), forms }
    }

    /// The props for which all that they can ever cover, or push, is `wanted`; in no order.
    pub fn search(&self, wanted: impl Fn(&Extent) -> bool) -> impl Iterator<Item = PropId> {
        self.tree.search(wanted).map(|index| PropId(index as u16))
    }

    /// Those that can ever reach `region`, in order.
    pub fn near(&self, region: Extent) -> Vec<PropId> {
        let mut near: Vec<PropId> = self.search(|range| range.meets(&region)).collect();
        near.sort_unstable();
        near
    }

    /// Whether any of its states has an impulse or a force.
    pub fn pushes(&self, prop: PropId) -> bool {
        self.form(prop).pushes
    }

    pub(super) fn form(&self, prop: PropId) -> &Form {
        &self.forms[prop.index()]
    }
}

impl Rules {
    /// Has no query find any prop, though their names stay valid. Call it before the first query.
    pub(crate) fn clear_props_away(&self) {
        let nowhere = PropIndex { tree: Bvh::default(), ..PropIndex::new(&self.props) };
        let is_first = self.prop_index.set(nowhere).is_ok();
        debug_assert!(is_first);
    }
}

impl Form {
    fn new(def: &PropDef) -> Self {
        let (parts, facing) = (ConvexShape::all_of(&def.shape), def.frame());
        Self {
            bounds: Extent::of(parts.iter().flat_map(ConvexShape::points)),
            upright: parts.iter().map(|part| part.transformed(facing)).collect(),
            pushes: def.mechanism.states.iter().any(|it| it.impulse.or(it.force).is_some()),
            parts,
            facing,
        }
    }

    fn range(&self, def: &PropDef) -> Extent {
        let states = &def.mechanism.states;
        let is_bounded = |base, pose: PropPose| match base {
            Base::Zero => true,
            Base::Start => pose.offset == IVec3::ZERO && pose.growth == IVec3::ZERO,
            Base::Prop(_) => false,
        };
        if !states.iter().all(|it| is_bounded(it.base, it.pose)) {
            return Extent::around(DVec3::ZERO, DVec3::splat(ANYWHERE));
        }
        let poses = || states.iter().map(|it| it.pose).chain([PropPose::default()]);
        let mut own = self.bounds;
        if poses().any(|it| it.turn != IVec3::ZERO || it.growth != IVec3::ZERO) {
            let pivot = in_units(def.mechanism.pivot);
            let radius = (own.min - pivot).abs().max((own.max - pivot).abs()).length();
            let most = poses().map(|it| scale(it).max_element()).fold(1.0, f64::max);
            own = Extent::around(pivot, DVec3::splat(radius * most));
        }
        let zones = states.iter().flat_map(|it| [it.impulse, it.force]).filter_map(|it| it?.zone);
        let corners = zones.flat_map(|(min, max)| [min, max].map(in_units));
        let whole = Extent::of(corners.chain([own.min, own.max]));
        let whole = whole.transformed(self.facing, in_units(def.at));
        let offsets = Extent::of(poses().map(|it| it.offset.as_dvec3()));
        Extent { min: whole.min + offsets.min, max: whole.max + offsets.max }.grown(DVec3::ONE)
    }
}

impl fmt::Debug for PropIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PropIndex").finish_non_exhaustive()
    }
}
