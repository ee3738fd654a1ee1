//! Sets of definitions as bit masks.

use std::{
    borrow::Borrow,
    fmt,
    hash::{Hash, Hasher},
    iter,
    marker::PhantomData,
    ops,
    sync::Arc,
};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};

use crate::DefId;

const WORD_BITS: usize = u128::BITS as usize;
const HIGH_WORDS: usize = 15;

/// A set of states, tags, phases or effects. Ids from [`IdSet::CAPACITY`] up are never members.
/// Only a set with an id of 128 or more allocates.
// Without `packed`, padding would make every entity's view 16 bytes longer.
#[repr(Rust, packed(8))]
pub struct IdSet<I> {
    low: u128,
    /// Never all zeros, so that equal sets have equal fields.
    high: Option<Arc<[u128; HIGH_WORDS]>>,
    id: PhantomData<I>,
}

impl<I: DefId> IdSet<I> {
    /// Every id in a set is below this.
    pub const CAPACITY: usize = (1 + HIGH_WORDS) * WORD_BITS;
    pub const EMPTY: Self = Self { low: 0, high: None, id: PhantomData };

    pub fn only(id: I) -> Self {
        Self::from_iter([id])
    }

    pub fn union(sets: impl IntoIterator<Item: Borrow<Self>>) -> Self {
        let mut all = Self::EMPTY;
        sets.into_iter().for_each(|set| all |= set);
        all
    }

    /// The members below 128. Bit `n` stands for the id `n`.
    pub fn low_bits(&self) -> u128 {
        self.low
    }

    pub fn is_empty(&self) -> bool {
        self.low == 0 && self.high.is_none()
    }

    pub fn contains(&self, id: I) -> bool {
        self.word(id.index() / WORD_BITS) >> (id.index() % WORD_BITS) & 1 == 1
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.low & other.low != 0
            || self.high.is_some() && (1..=HIGH_WORDS).any(|at| self.word(at) & other.word(at) != 0)
    }

    pub fn insert(&mut self, id: I) {
        let bit = 1 << (id.index() % WORD_BITS);
        match id.index() / WORD_BITS {
            0 => self.low |= bit,
            at @ 1..=HIGH_WORDS => Arc::make_mut(self.high.get_or_insert_default())[at - 1] |= bit,
            _ => {}
        }
    }

    pub fn remove(&mut self, id: I) {
        *self -= Self::only(id);
    }

    /// The members, lowest id first.
    pub fn iter(&self) -> impl Iterator<Item = I> + use<I> {
        let (high, mut rest, mut at) = (self.high.clone(), self.low, 0);
        iter::from_fn(move || {
            while rest == 0 {
                rest = *high.as_ref()?.get(at)?;
                at += 1;
            }
            let lowest = at * WORD_BITS + rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(I::from_index(lowest))
        })
    }

    /// Bit `n % 8` of byte `n / 8` stands for the id `n`. Bytes past the capacity are ignored.
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        let mut words = bytes
            .chunks(size_of::<u128>())
            .map(|word| word.iter().rfold(0, |sum: u128, &byte| sum << 8 | u128::from(byte)));
        let low = words.next().unwrap_or(0);
        let high = std::array::from_fn(|_| words.next().unwrap_or(0));
        Self { low, high: (high != [0; HIGH_WORDS]).then(|| Arc::new(high)), id: PhantomData }
    }

    fn word(&self, at: usize) -> u128 {
        match &self.high {
            _ if at == 0 => self.low,
            Some(high) if at <= HIGH_WORDS => high[at - 1],
            _ => 0,
        }
    }

    #[cold]
    fn combine_high(&mut self, other: &Self, combine: fn(u128, u128) -> u128) {
        let words = std::array::from_fn(|at| combine(self.word(at + 1), other.word(at + 1)));
        if words == [0; HIGH_WORDS] {
            self.high = None;
        } else if self.high.as_deref() != Some(&words) {
            *Arc::make_mut(self.high.get_or_insert_default()) = words;
        }
    }
}

/// Each operator takes sets and references to sets alike.
macro_rules! operators {
    ($($op:ident::$method:ident, $assign:ident::$in_place:ident, |$a:ident, $b:ident| $word:expr;)*) => {$(
        impl<I: DefId, S: Borrow<IdSet<I>>> ops::$assign<S> for IdSet<I> {
            #[inline]
            fn $in_place(&mut self, other: S) {
                let other = other.borrow();
                let ($a, $b) = (self.low, other.low);
                self.low = $word;
                if !matches!((&self.high, &other.high), (None, None)) {
                    self.combine_high(other, |$a, $b| $word);
                }
            }
        }

        impl<I: DefId, S: Borrow<IdSet<I>>> ops::$op<S> for IdSet<I> {
            type Output = Self;

            fn $method(mut self, other: S) -> Self {
                ops::$assign::$in_place(&mut self, other);
                self
            }
        }

        impl<I: DefId, S: Borrow<IdSet<I>>> ops::$op<S> for &IdSet<I> {
            type Output = IdSet<I>;

            fn $method(self, other: S) -> IdSet<I> {
                ops::$op::$method(self.clone(), other)
            }
        }
    )*};
}

operators! {
    BitOr::bitor, BitOrAssign::bitor_assign, |a, b| a | b;
    BitAnd::bitand, BitAndAssign::bitand_assign, |a, b| a & b;
    BitXor::bitxor, BitXorAssign::bitxor_assign, |a, b| a ^ b;
    Sub::sub, SubAssign::sub_assign, |a, b| a & !b;
}

/// As its bytes, under the name of its members' type, by which a reload finds it. There are only
/// two lengths, so that what follows a set seldom moves.
impl<I: DefId> Serialize for IdSet<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let word = |at| self.word(at).to_le_bytes();
        let bytes: &[u8] = match self.high {
            None => &word(0),
            Some(_) => &(0..=HIGH_WORDS).flat_map(word).collect::<Vec<u8>>(),
        };
        serializer.serialize_newtype_struct(I::KIND, Bytes::new(bytes))
    }
}

impl<'de, I: DefId> Deserialize<'de> for IdSet<I> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ByteBuf::deserialize(deserializer).map(|bytes| Self::from_le_bytes(&bytes))
    }
}

impl<I> Clone for IdSet<I> {
    fn clone(&self) -> Self {
        Self { high: self.high.clone(), ..*self }
    }
}

impl<I> PartialEq for IdSet<I> {
    fn eq(&self, other: &Self) -> bool {
        ({ self.low }) == { other.low } && self.high == other.high
    }
}

impl<I> Eq for IdSet<I> {}

/// Word by word, so that it is the same on every platform.
impl<I> Hash for IdSet<I> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(self.low);
        if let Some(high) = &self.high {
            high.iter().for_each(|&word| state.write_u128(word));
        }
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
        let mut set = Self::EMPTY;
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::{TagId, wire};

    fn ids() -> impl Strategy<Value = BTreeSet<TagId>> {
        let id = prop_oneof![0..4_u16, 126..130_u16, 2046..2048_u16, 0..2048_u16];
        prop::collection::btree_set(id.prop_map(TagId), 0..6)
    }

    proptest! {
        #[test]
        fn it_behaves_as_an_ordered_set(a in ids(), b in ids()) {
            let set = |ids: &BTreeSet<TagId>| ids.iter().copied().collect::<IdSet<TagId>>();
            let (x, y) = (set(&a), set(&b));
            let results =
                [(&x | &y, &a | &b), (&x & &y, &a & &b), (&x ^ &y, &a ^ &b), (&x - &y, &a - &b)];
            for (got, expected) in results {
                assert!(got.iter().eq(expected.iter().copied()));
                assert_eq!((&got, got.is_empty()), (&set(&expected), expected.is_empty()));
                assert_eq!(wire::decode::<IdSet<TagId>>(&wire::encode(&got)).unwrap(), got);
            }
            assert_eq!(x.intersects(&y), !a.is_disjoint(&b));
            assert!(b.iter().all(|id| x.contains(*id) == a.contains(id)));
        }
    }

    #[test]
    fn an_id_past_its_capacity_is_never_a_member() {
        assert!(IdSet::only(TagId(2048)).is_empty());
        assert!(!IdSet::only(TagId(2047)).contains(TagId(u16::MAX)));
    }
}
