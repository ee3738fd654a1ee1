//! Axis-aligned bounding boxes, in single or double precision.

use std::ops::{Add, Sub};

use glam::{BVec3, DVec3, Vec3};

/// What an [`Aabb`] needs of its corners. `glam`'s vectors share no trait of their own.
pub trait Vector: Copy + Add<Output = Self> + Sub<Output = Self> {
    const INFINITY: Self;
    const NEG_INFINITY: Self;

    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn midpoint(self, other: Self) -> Self;
    fn cmple(self, other: Self) -> BVec3;
    fn as_dvec3(self) -> DVec3;
}

macro_rules! vector {
    ($($vector:ty),*) => {$(
        impl Vector for $vector {
            const INFINITY: Self = <$vector>::INFINITY;
            const NEG_INFINITY: Self = <$vector>::NEG_INFINITY;

            #[inline]
            fn min(self, other: Self) -> Self {
                self.min(other)
            }
            #[inline]
            fn max(self, other: Self) -> Self {
                self.max(other)
            }
            #[inline]
            fn midpoint(self, other: Self) -> Self {
                self.midpoint(other)
            }
            #[inline]
            fn cmple(self, other: Self) -> BVec3 {
                self.cmple(other)
            }
            #[inline]
            fn as_dvec3(self) -> DVec3 {
                self.into()
            }
        }
    )*};
}
vector!(Vec3, DVec3);

/// An axis-aligned box. Its faces are part of it.
#[derive(Clone, Copy, Debug)]
pub struct Aabb<V = Vec3> {
    pub min: V,
    pub max: V,
}

/// A box in position units, as collision uses.
pub(crate) type Extent = Aabb<DVec3>;

impl<V: Vector> Aabb<V> {
    pub const EMPTY: Self = Self { min: V::INFINITY, max: V::NEG_INFINITY };

    /// The smallest box that holds the points.
    pub fn of(points: impl IntoIterator<Item = V>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, it| all.union(Self { min: it, max: it }))
    }

    pub fn around(centre: V, half: V) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub fn union(&self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(&self, by: V) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn size(&self) -> V {
        self.max - self.min
    }

    pub fn centre(&self) -> V {
        self.min.midpoint(self.max)
    }

    pub fn nearest_to(&self, point: V) -> V {
        point.max(self.min).min(self.max)
    }

    pub fn contains_point(&self, point: V) -> bool {
        self.contains(&Self { min: point, max: point })
    }

    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

impl Aabb {
    pub fn bottom_centre(&self) -> Vec3 {
        self.centre().with_y(self.min.y)
    }

    pub fn corners(&self) -> [Vec3; 8] {
        let is_high = |index: usize| BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0);
        std::array::from_fn(|index| Vec3::select(is_high(index), self.max, self.min))
    }
}
