//! Boxes, and a tree that finds those near a place.

use glam::Vec3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let nothing = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(nothing, |so_far, point| Self {
            min: so_far.min.min(point),
            max: so_far.max.max(point),
        })
    }

    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn grown(self, by: Vec3) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn centre(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn nearest_to(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }

    pub fn holds(&self, point: Vec3) -> bool {
        self.meets(&Self { min: point, max: point })
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.z <= other.max.z
            && other.min.z <= self.max.z
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }
}

#[derive(Debug)]
struct Node {
    bounds: Bounds,
    /// The first node that is not below this one.
    after: u32,
    item: Option<u32>,
}

/// Laid out in visiting order, so that a search needs no stack.
#[derive(Debug, Default)]
pub(super) struct Tree(Vec<Node>);

impl Tree {
    /// The items are numbered in the order given.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let (mut tree, mut items) = (Self::default(), (0..).zip(boxes).collect::<Vec<_>>());
        if !items.is_empty() {
            tree.add(&mut items);
        }
        tree
    }

    fn add(&mut self, items: &mut [(u32, Bounds)]) {
        let bounds = Bounds::of(items.iter().flat_map(|(_, it)| [it.min, it.max]));
        let (after, half) = ((self.0.len() + 2 * items.len() - 1) as u32, items.len() / 2);
        self.0.push(Node { bounds, after, item: (half == 0).then_some(items[0].0) });
        if half > 0 {
            let spread = Bounds::of(items.iter().map(|(_, it)| it.centre()));
            let axis = (spread.max - spread.min).max_position();
            let place = |(_, it): &(u32, Bounds)| it.min[axis] + it.max[axis];
            items.select_nth_unstable_by(half, |a, b| place(a).total_cmp(&place(b)));
            self.add(&mut items[..half]);
            self.add(&mut items[half..]);
        }
    }

    pub fn meeting(&self, region: Bounds) -> impl Iterator<Item = u32> {
        let mut at = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.0.get(at)?;
                let enters = node.bounds.meets(&region);
                at = if enters { at + 1 } else { node.after as usize };
                if enters && node.item.is_some() {
                    return node.item;
                }
            }
        })
    }
}
