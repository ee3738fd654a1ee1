//! A static bounding volume hierarchy, for levels, props and navigation meshes.

use glam::Vec3;

use super::{Aabb, aabb::Vector};

#[derive(Clone, Copy, Debug)]
struct Node<V> {
    bounds: Aabb<V>,
    /// The first node that is not below this one.
    after: u32,
    item: Option<u32>,
}

/// Finds numbered items by their boxes. Nodes are in visiting order, so a search needs no stack.
#[derive(Clone, Debug, Default)]
pub struct Bvh<V = Vec3> {
    nodes: Vec<Node<V>>,
}

impl<V: Vector> Bvh<V> {
    pub fn new(items: impl IntoIterator<Item = (u32, Aabb<V>)>) -> Self {
        let mut items = Vec::from_iter(items);
        let mut bvh = Self { nodes: Vec::with_capacity(2 * items.len()) };
        if !items.is_empty() {
            bvh.add(&mut items);
        }
        bvh
    }

    /// Halves the items along the axis on which they are most spread out.
    fn add(&mut self, items: &mut [(u32, Aabb<V>)]) {
        let bounds = Aabb::of(items.iter().flat_map(|(_, it)| [it.min, it.max]));
        let (after, half) = ((self.nodes.len() + 2 * items.len() - 1) as u32, items.len() / 2);
        self.nodes.push(Node { bounds, after, item: (half == 0).then_some(items[0].0) });
        if half > 0 {
            let spread = Aabb::of(items.iter().map(|(_, it)| it.centre())).size();
            let axis = spread.as_dvec3().max_position();
            let place = |(_, it): &(u32, Aabb<V>)| it.centre().as_dvec3()[axis];
            items.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
            self.add(&mut items[..half]);
            self.add(&mut items[half..]);
        }
    }

    /// The items whose box is `wanted`. A box that holds a wanted one must be wanted too.
    pub fn search(&self, wanted: impl Fn(&Aabb<V>) -> bool) -> impl Iterator<Item = u32> {
        let mut at = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(at)?;
                let enters = wanted(&node.bounds);
                at = if enters { at + 1 } else { node.after as usize };
                if enters && node.item.is_some() {
                    return node.item;
                }
            }
        })
    }

    pub fn meeting(&self, region: Aabb<V>) -> impl Iterator<Item = u32> {
        self.search(move |it| it.meets(&region))
    }
}
