//! A bit set of indices, which come out in order with no sorting.

#[derive(Debug, Default)]
pub(super) struct BitSet(Vec<u64>);

impl BitSet {
    pub fn insert(&mut self, index: usize) {
        self.insert_if(index, true);
    }

    /// Branchless, because the condition is unpredictable.
    pub fn insert_if(&mut self, index: usize, is_wanted: bool) {
        if index / 64 >= self.0.len() {
            self.0.resize(index / 64 + 1, 0);
        }
        self.0[index / 64] |= u64::from(is_wanted) << (index % 64);
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Visits the indices in rising order, and empties the set.
    pub fn drain(&mut self, mut visit: impl FnMut(usize)) {
        for (place, word) in self.0.iter_mut().enumerate() {
            while *word != 0 {
                visit(place * 64 + word.trailing_zeros() as usize);
                *word &= *word - 1;
            }
        }
    }
}
