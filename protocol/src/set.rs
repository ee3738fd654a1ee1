//! Sets of definitions as bit masks.

use std::{fmt, marker::PhantomData, ops};

use serde::{Deserialize, Serialize, Serializer};

use crate::DefId;

/// A set of states, tags, phases or effects. Ids from [`IdSet::CAPACITY`] up are never members.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(transparent)]
pub struct IdSet<I> {
    bits: u128,
    #[serde(skip)]
    id: PhantomData<I>,
}

impl<I: DefId> IdSet<I> {
    /// Every id in a set is below this.
    pub const CAPACITY: usize = u128::BITS as usize;
    pub const EMPTY: Self = Self::from_bits(0);

    pub const fn from_bits(bits: u128) -> Self {
        Self { bits, id: PhantomData }
    }

    /// Bit `n` stands for the id `n`.
    pub const fn bits(self) -> u128 {
        self.bits
    }

    pub fn only(id: I) -> Self {
        Self::from_bits(1u128.checked_shl(id.index() as u32).unwrap_or(0))
    }

    pub const fn is_empty(self) -> bool {
        self.bits == 0
    }

    pub fn contains(self, id: I) -> bool {
        self.intersects(Self::only(id))
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.bits & other.bits != 0
    }

    pub fn insert(&mut self, id: I) {
        *self |= Self::only(id);
    }

    pub fn remove(&mut self, id: I) {
        *self = *self - Self::only(id);
    }

    /// The members, lowest id first.
    pub fn iter(self) -> impl Iterator<Item = I> {
        let mut rest = self.bits;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| I::from_index(rest.trailing_zeros() as usize))?;
            rest &= rest - 1;
            Some(lowest)
        })
    }
}

/// As its bits, under the name of its members' type, by which a reload finds it.
impl<I: DefId> Serialize for IdSet<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(I::KIND, &self.bits)
    }
}

impl<I: DefId> Default for IdSet<I> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<I: DefId> fmt::Debug for IdSet<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(DefId::index)).finish()
    }
}

impl<I: DefId> FromIterator<I> for IdSet<I> {
    fn from_iter<T: IntoIterator<Item = I>>(ids: T) -> Self {
        ids.into_iter().fold(Self::EMPTY, |set, id| set | Self::only(id))
    }
}

impl<I: DefId> ops::BitOr for IdSet<I> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_bits(self.bits | other.bits)
    }
}

impl<I: DefId> ops::BitOrAssign for IdSet<I> {
    fn bitor_assign(&mut self, other: Self) {
        self.bits |= other.bits;
    }
}

impl<I: DefId> ops::BitAnd for IdSet<I> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::from_bits(self.bits & other.bits)
    }
}

impl<I: DefId> ops::Sub for IdSet<I> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_bits(self.bits & !other.bits)
    }
}
