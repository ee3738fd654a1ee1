//! Every entity's aim, as two columns, for a snapshot in which most of the baseline has turned.
//!
//! An update for each would mostly repeat that its yaw and pitch have changed. Two columns need
//! not say so, and can have the codes that suit how far this crowd turns over this round trip.

use super::{delta::Entry, view::View};
use crate::{
    Angle, EntityView,
    bits::{BitReader, BitWriter, Malformed, capped_length, rice_length},
    coding::Turn,
};

const ORDER_BITS: u32 = 4;
/// About what an update spends on saying that its entity has turned. It is a little more if
/// nothing else has changed, and less if something has.
const MENTION_BITS: u32 = 3;

/// How far each entity of a baseline has turned.
pub(super) struct AimColumns {
    yaws: Column,
    pitches: Column,
}

struct Column {
    order: u32,
    /// As [`Turn::between`] gives them.
    turns: Vec<u32>,
}

impl AimColumns {
    /// `None` if updates would be shorter.
    pub fn if_shorter(baseline: &View, entries: &[Entry]) -> Option<Self> {
        let known = baseline.entities();
        let turned = entries.iter().filter_map(|entry| {
            let (at, new) = (entry.known_at?, entry.entity);
            let yaw = Turn::between(known[at].yaw, new.yaw);
            let pitch = Turn::between(known[at].pitch, new.pitch);
            (yaw != 0 || pitch != 0).then_some((at, yaw, pitch))
        });
        // Each that has not turned takes nearly as much of a column as one that has.
        if 2 * turned.clone().count() <= known.len() {
            return None;
        }
        let (mut yaws, mut pitches) = (vec![0; known.len()], vec![0; known.len()]);
        let length = |Turn(order), turn| match turn {
            0 => 0,
            _ => capped_length(order, Angle::BITS, turn),
        };
        let mut in_updates = 0;
        for (at, yaw, pitch) in turned {
            (yaws[at], pitches[at]) = (yaw, pitch);
            in_updates += MENTION_BITS + length(Turn::YAW, yaw) + length(Turn::PITCH, pitch);
        }
        let ((yaws, yaw_bits), (pitches, pitch_bits)) = (Column::new(yaws), Column::new(pitches));
        (yaw_bits + pitch_bits < in_updates).then_some(Self { yaws, pitches })
    }

    pub fn write(&self, bits: &mut BitWriter) {
        self.yaws.write(bits);
        self.pitches.write(bits);
    }

    pub fn read(bits: &mut BitReader, baseline: &View) -> Result<Self, Malformed> {
        let known = baseline.entities().len();
        Ok(Self { yaws: Column::read(bits, known)?, pitches: Column::read(bits, known)? })
    }

    pub fn has_turned(&self, at: usize) -> bool {
        self.yaws.turns[at] != 0 || self.pitches.turns[at] != 0
    }

    /// Turns the entity that the baseline has at this index.
    pub fn turn(&self, at: usize, entity: &mut EntityView) {
        entity.yaw = Turn::apply(entity.yaw, self.yaws.turns[at]);
        entity.pitch = Turn::apply(entity.pitch, self.pitches.turns[at]);
    }
}

impl Column {
    /// With the order that makes it shortest, and its length in bits.
    fn new(turns: Vec<u32>) -> (Self, u32) {
        let length = |order| turns.iter().map(|&it| rice_length(order, Angle::BITS, it)).sum();
        let lengths = (0..Angle::BITS).map(|order| (length(order), order));
        let (bits, order): (u32, u32) = lengths.min().unwrap_or_default();
        (Self { order, turns }, ORDER_BITS + bits)
    }

    fn write(&self, bits: &mut BitWriter) {
        bits.raw(ORDER_BITS, self.order.into());
        self.turns.iter().for_each(|&turn| bits.rice(self.order, Angle::BITS, turn));
    }

    fn read(bits: &mut BitReader, count: usize) -> Result<Self, Malformed> {
        let order = bits.raw(ORDER_BITS)? as u32;
        let turns = (0..count).map(|_| bits.rice(order, Angle::BITS)).collect::<Result<_, _>>()?;
        Ok(Self { order, turns })
    }
}
