//! The limits of a file. A few bytes of glTF can ask for any amount of work.

use gavel_sim::Level;

/// What is left of one limit.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    limit: usize,
    spent: usize,
    what: &'static str,
}

impl Budget {
    pub const FILE_BYTES: Self = Self::new(256 << 20, "bytes in a file");
    pub const BUFFER_BYTES: Self = Self::new(256 << 20, "bytes in all its buffers");
    pub const OBJECTS: Self = Self::new(1 << 19, "JSON objects");
    pub const VALUES: Self = Self::new(1 << 22, "JSON values");
    pub const DEPTH: Self = Self::new(256, "levels of nested nodes");
    pub const NODES: Self = Self::new(1 << 17, "nodes and instances");
    pub const ELEMENTS: Self = Self::new(1 << 22, "vertices and indices to read");
    pub const PIECES: Self =
        Self::new(Level::MAX_PIECES, "solids and triangles, counting every instance");
    pub const POINTS: Self = Self::new(Level::MAX_POINTS, "vertices, counting every instance");
    pub const OWNED: Self = Self::new(1 << 22, "vertices and triangles in entities and colliders");
    pub const PROPERTY_BYTES: Self = Self::new(16 << 20, "bytes of custom properties");

    const fn new(limit: usize, what: &'static str) -> Self {
        Self { limit, spent: 0, what }
    }

    pub fn spend(&mut self, amount: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(amount);
        self.allows(self.spent)
    }

    pub fn allows(self, amount: usize) -> Result<(), String> {
        if amount > self.limit {
            return Err(format!("a level may have at most {} {}", self.limit, self.what));
        }
        Ok(())
    }
}

/// A number too large for this machine is past every limit and every buffer.
pub(super) fn size(number: u64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}
