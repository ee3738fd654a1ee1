//! A set of indices that comes out in order, with no sorting.

#[derive(Debug, Default)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    pub fn mark(&mut self, index: usize) {
        self.mark_if(index, true);
    }

    /// With no branch, which a processor could not foresee.
    pub fn mark_if(&mut self, index: usize, is_wanted: bool) {
        if index / 64 >= self.0.len() {
            self.0.resize(index / 64 + 1, 0);
        }
        self.0[index / 64] |= u64::from(is_wanted) << (index % 64);
    }

    /// Visits them from the least, and leaves none.
    pub fn drain(&mut self, mut visit: impl FnMut(usize)) {
        for (place, word) in self.0.iter_mut().enumerate() {
            while *word != 0 {
                visit(place * 64 + word.trailing_zeros() as usize);
                *word &= *word - 1;
            }
        }
    }
}
