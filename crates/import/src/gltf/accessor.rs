//! Reads numbers out of buffers: packed, strided or sparse, of any component type.

use std::{collections::BTreeMap, rc::Rc};

use glam::{DVec3, Vec3};
use gltf::json::{
    self, Index,
    accessor::{ComponentType, GenericComponentType, IndexComponentType},
    validation::{Checked::Valid, USize64},
};

use super::{
    budget::{Budget, size},
    buffers::Buffers,
    document::Document,
    item,
};

pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: Buffers<'a>,
    pub budget: Budget,
    positions: BTreeMap<usize, Rc<[Vec3]>>,
}

/// Where a row of elements lies.
struct Run {
    view: Index<json::buffer::View>,
    offset: USize64,
    count: usize,
    component: ComponentType,
    normalized: bool,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        Self { document, buffers, budget: Budget::ELEMENTS, positions: BTreeMap::new() }
    }

    /// Read once, as all of a scene's primitives may index one accessor.
    pub fn positions(&mut self, index: usize) -> Result<Rc<[Vec3]>, String> {
        if !self.positions.contains_key(&index) {
            let points = self.read(index)?.into_iter().map(|it| DVec3::from(it).as_vec3());
            self.positions.insert(index, points.collect());
        }
        Ok(Rc::clone(&self.positions[&index]))
    }

    /// Elements of `N` numbers each. An `f64` holds every component type exactly.
    pub fn read<const N: usize>(&mut self, index: usize) -> Result<Vec<[f64; N]>, String> {
        let accessor = item(&self.document.accessors, "accessor", index)?;
        self.elements(accessor).map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn elements<const N: usize>(&mut self, of: &json::Accessor) -> Result<Vec<[f64; N]>, String> {
        let Valid(GenericComponentType(component)) = of.component_type else {
            return Err("its `componentType` is unknown".to_owned());
        };
        if !matches!(of.type_, Valid(kind) if kind.multiplicity() == N) {
            return Err(format!("its `type` must have {N} components for this use"));
        }
        let (count, normalized) = (size(of.count.0), of.normalized);
        self.budget.spend(count)?;
        let offset = of.byte_offset.unwrap_or_default();
        let mut elements = match of.buffer_view {
            Some(view) => self.run(&Run { view, offset, count, component, normalized })?,
            None => vec![[0.0; N]; count],
        };
        let Some(sparse) = &of.sparse else { return Ok(elements) };

        let count = size(sparse.count.0);
        self.budget.spend(count)?;
        let (view, offset) = (sparse.values.buffer_view, sparse.values.byte_offset);
        let values = self.run(&Run { view, offset, count, component, normalized })?;
        let Valid(IndexComponentType(component)) = sparse.indices.component_type else {
            return Err("the `componentType` of its sparse indices is unknown".to_owned());
        };
        let (view, offset) = (sparse.indices.buffer_view, sparse.indices.byte_offset);
        let indices = self.run(&Run { view, offset, count, component, normalized: false })?;
        for ([index], value) in indices.into_iter().zip(values) {
            let past_the_end = || format!("its sparse index {index} is past its end");
            *elements.get_mut(index as usize).ok_or_else(past_the_end)? = value;
        }
        Ok(elements)
    }

    fn run<const N: usize>(&mut self, run: &Run) -> Result<Vec<[f64; N]>, String> {
        let index = run.view.value();
        let view = item(&self.document.buffer_views, "buffer view", index)?;
        let bytes = (self.buffers.get(view.buffer.value())?)
            .get(size(view.byte_offset.unwrap_or_default().0)..)
            .and_then(|rest| rest.get(..size(view.byte_length.0)))
            .ok_or_else(|| format!("buffer view {index} reaches past the end of its buffer"))?;
        let width = run.component.size();
        // Some exporters write a stride of 0 for none.
        let stride = view.byte_stride.map(|it| it.0).filter(|&it| it > 0).unwrap_or(width * N);
        if stride < width * N {
            return Err(format!("the stride of buffer view {index} is less than an element"));
        }
        let mut rows = bytes.get(size(run.offset.0)..).unwrap_or_default().chunks(stride);
        let element = |_| {
            let row = rows.next()?.get(..width * N)?;
            Some(std::array::from_fn(|at| run.number(&row[at * width..][..width])))
        };
        let elements = (0..run.count).map(element).collect::<Option<_>>();
        elements.ok_or_else(|| format!("it reaches past the end of buffer view {index}"))
    }
}

impl Run {
    fn number(&self, bytes: &[u8]) -> f64 {
        let bits = bytes.iter().rev().fold(0, |bits: u32, &byte| bits << 8 | u32::from(byte));
        let (number, greatest): (f64, f64) = match self.component {
            ComponentType::F32 => return f32::from_bits(bits).into(),
            ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
            ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
            ComponentType::U8 => (bits.into(), u8::MAX.into()),
            ComponentType::U16 => (bits.into(), u16::MAX.into()),
            ComponentType::U32 => (bits.into(), u32::MAX.into()),
        };
        if self.normalized { (number / greatest).max(-1.0) } else { number }
    }
}
