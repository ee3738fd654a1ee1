//! A fixed hierarchy of bounding boxes, laid out in visiting order so that a search needs no stack.

use glam::DVec3;

use super::Extent;

#[derive(Clone, Copy)]
struct Node {
    extent: Extent,
    /// The first node that is not below this one.
    after: usize,
    item: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
}

impl Tree {
    pub fn new(mut items: Vec<(u32, Extent)>) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(2 * items.len()) };
        if !items.is_empty() {
            tree.add(&mut items);
        }
        tree
    }

    /// Halves the items along the axis on which they are most spread out.
    fn add(&mut self, items: &mut [(u32, Extent)]) {
        let at = self.nodes.len();
        let extent = Extent::of(items.iter().flat_map(|(_, extent)| [extent.min, extent.max]));
        let item = (items.len() == 1).then_some(items[0].0);
        self.nodes.push(Node { extent, after: at + 2 * items.len() - 1, item });
        if item.is_none() {
            let middle = |(_, extent): &(u32, Extent)| DVec3::midpoint(extent.min, extent.max);
            let spread = Extent::of(items.iter().map(middle));
            let axis = (spread.max - spread.min).max_position();
            let half = items.len() / 2;
            items.select_nth_unstable_by(half, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            self.add(&mut items[..half]);
            self.add(&mut items[half..]);
        }
    }

    /// The items whose box is `wanted`, in no particular order. A box that holds a wanted one
    /// must be wanted too.
    pub fn search(&self, wanted: impl Fn(&Extent) -> bool) -> impl Iterator<Item = u32> {
        let mut at = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(at)?;
                let enter = wanted(&node.extent);
                at = if enter { at + 1 } else { node.after };
                if enter && node.item.is_some() {
                    return node.item;
                }
            }
        })
    }
}
