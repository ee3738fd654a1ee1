//! A hash of every entity's public state: cheap enough for every tick, and the same on every
//! platform.

use std::hash::{Hash, Hasher};

use gavel_protocol::EntityView;

pub(crate) fn digest(entities: &[EntityView]) -> u32 {
    let mut hasher = WordHasher(1);
    entities.hash(&mut hasher);
    (hasher.finish() >> 32) as u32
}

/// Takes each number by its value, whatever its width and the order of its bytes.
struct WordHasher(u64);

macro_rules! widen {
    ($($method:ident($number:ty)),*) => {$(
        fn $method(&mut self, value: $number) {
            self.write_u64(value as u64);
        }
    )*};
}

impl Hasher for WordHasher {
    widen!(write_u8(u8), write_u16(u16), write_u32(u32), write_usize(usize));

    fn write_u64(&mut self, value: u64) {
        self.0 = (self.0.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn write_u128(&mut self, value: u128) {
        self.write_u64(value as u64);
        self.write_u64((value >> 64) as u64);
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u8(byte));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
