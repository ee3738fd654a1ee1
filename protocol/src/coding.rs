//! Ways to write a value as its difference from an older one, and the table that applies them to
//! the fields of a struct. Every one is lossless for every pair of values.

use glam::{I64Vec3, IVec3};
use serde::{
    Deserialize,
    de::value::{self, U32Deserializer},
};

use crate::{
    AbilityId, Action, ActionId, Angle, Buttons, DefId, EntityId, EntityKind, IdSet, IntentSeq,
    Life, PlayerId, Stage, TeamId, Tick, WeaponId,
    bits::{BitReader, BitWriter, Malformed, OUT_OF_RANGE, unzigzag, zigzag},
};

pub(crate) trait Coding<T> {
    fn write(&self, bits: &mut BitWriter, old: T, new: T);
    fn read(&self, bits: &mut BitReader, old: T) -> Result<T, Malformed>;
}

/// Writes and reads a struct from rows of `fields => coding`. A mask says which rows differ, and
/// is shorter when only early rows do: list the busiest first. A field that is in neither a row nor
/// `except` does not compile. Given the fields' types too, it declares the struct.
macro_rules! field_table {
    (
        $(#[$meta:meta])* pub struct $record:ident, coded by $table:ident {
            $key:ident: $key_type:ty;
            $($($(#[$doc:meta])* $field:ident: $type:ty),+ => $coding:expr;)*
        }
    ) => {
        $(#[$meta])*
        pub struct $record {
            pub $key: $key_type,
            $($($(#[$doc])* pub $field: $type,)+)*
        }

        field_table! { $table for $record except $key { $($($field),+ => $coding;)* } }
    };
    ($table:ident for $record:ident $(except $skipped:ident)? {
        $($($field:ident),+ => $coding:expr;)*
    }) => {
        pub(crate) struct $table;

        impl $table {
            pub fn write(bits: &mut $crate::bits::BitWriter, old: &$record, new: &$record) {
                let $record { $($skipped: _,)? $($($field: _,)+)* } = new;
                let changed = [$($(old.$field != new.$field)||+),*];
                $crate::coding::write_mask(bits, &changed);
                let mut rows = changed.into_iter();
                $(if rows.next() == Some(true) {
                    $crate::coding::Coding::write(
                        &$coding, bits, ($(old.$field.clone()),+), ($(new.$field.clone()),+),
                    );
                })*
            }

            pub fn read(
                bits: &mut $crate::bits::BitReader,
                mut record: $record,
            ) -> Result<$record, $crate::Malformed> {
                let mut rows = $crate::coding::read_mask(bits, [$(stringify!($coding)),*].len())?;
                $(if rows.next() == Some(true) {
                    ($(record.$field),+) =
                        $crate::coding::Coding::read(&$coding, bits, ($(record.$field),+))?;
                })*
                Ok(record)
            }
        }
    };
}
pub(crate) use field_table;

const MASK_ORDER: u32 = 2;

/// How many rows there are up to the last that changed, then a bit for each before that one.
pub(crate) fn write_mask(bits: &mut BitWriter, changed: &[bool]) {
    let rows = changed.iter().rposition(|&row| row).map_or(0, |last| last + 1);
    bits.count(MASK_ORDER, rows);
    for &row in &changed[..rows.saturating_sub(1)] {
        bits.flag(row);
    }
}

pub(crate) fn read_mask(
    bits: &mut BitReader,
    table_rows: usize,
) -> Result<impl Iterator<Item = bool> + use<>, Malformed> {
    let rows = bits.count(MASK_ORDER, table_rows)? as u32;
    let mask = bits.raw(rows.saturating_sub(1))? << 1 | 1;
    Ok((0..rows).rev().map(move |row| mask >> row & 1 == 1))
}

/// A value that fits in 32 bits.
pub(crate) trait Word: Copy + Default {
    fn to_word(self) -> u32;
    fn from_word(word: u32) -> Option<Self>;
}

macro_rules! words {
    (integers: $($integer:ty as $wide:ty),*; wrappers: $($wrapper:ty),*; enums: $($enum:ty),*) => {
        $(impl Word for $integer {
            fn to_word(self) -> u32 {
                <$wide>::from(self) as u32
            }

            fn from_word(word: u32) -> Option<Self> {
                Self::try_from(word as $wide).ok()
            }
        })*

        $(impl Word for $wrapper {
            fn to_word(self) -> u32 {
                self.0.to_word()
            }

            fn from_word(word: u32) -> Option<Self> {
                Word::from_word(word).map(Self)
            }
        })*

        $(impl Word for $enum {
            fn to_word(self) -> u32 {
                self as u32
            }

            fn from_word(word: u32) -> Option<Self> {
                Self::deserialize(U32Deserializer::<value::Error>::new(word)).ok()
            }
        })*
    };
}

words! {
    integers: i8 as i32, u8 as u32, u16 as u32, u32 as u32;
    wrappers: AbilityId, ActionId, Buttons, EntityId, IntentSeq, Life, PlayerId, TeamId, Tick, WeaponId;
    enums: EntityKind, Stage
}

/// The wrapping difference, in the Exp-Golomb code of this order.
pub(crate) struct Step(pub u32);

impl<T: Word> Coding<T> for Step {
    fn write(&self, bits: &mut BitWriter, old: T, new: T) {
        bits.signed(self.0, new.to_word().wrapping_sub(old.to_word()) as i32);
    }

    fn read(&self, bits: &mut BitReader, old: T) -> Result<T, Malformed> {
        T::from_word(old.to_word().wrapping_add_signed(bits.signed(self.0)?)).ok_or(OUT_OF_RANGE)
    }
}

/// Whether there is a value, and then the value.
pub(crate) struct Maybe<C>(pub C);

impl<T: Default, C: Coding<T>> Coding<Option<T>> for Maybe<C> {
    fn write(&self, bits: &mut BitWriter, old: Option<T>, new: Option<T>) {
        bits.flag(new.is_some());
        if let Some(new) = new {
            self.0.write(bits, old.unwrap_or_default(), new);
        }
    }

    fn read(&self, bits: &mut BitReader, old: Option<T>) -> Result<Option<T>, Malformed> {
        bits.flag()?.then(|| self.0.read(bits, old.unwrap_or_default())).transpose()
    }
}

/// An action. The old one is mostly none, so the tick that it began at is sent whole.
pub(crate) struct Activity;

impl Coding<Action> for Activity {
    fn write(&self, bits: &mut BitWriter, old: Action, new: Action) {
        Step(3).write(bits, old.ability, new.ability);
        Step(0).write(bits, old.stage, new.stage);
        Step(5).write(bits, old.ticks, new.ticks);
        if bits.flag(old.began != new.began) {
            bits.raw(u16::BITS, new.began.into());
        }
    }

    fn read(&self, bits: &mut BitReader, old: Action) -> Result<Action, Malformed> {
        Ok(Action {
            ability: Step(3).read(bits, old.ability)?,
            stage: Step(0).read(bits, old.stage)?,
            ticks: Step(5).read(bits, old.ticks)?,
            began: if bits.flag()? { bits.raw(u16::BITS)? as u16 } else { old.began },
        })
    }
}

/// The shorter way round: a small turn in the code of this order, a large one raw.
pub(crate) struct Turn(pub u32);

impl Turn {
    pub const YAW: Self = Self(6);
    pub const PITCH: Self = Self(5);

    /// A number of [`Angle::BITS`] that is small for a small turn either way.
    pub fn between(old: Angle, new: Angle) -> u32 {
        zigzag(Angle::from_steps(new.steps() - old.steps()).steps())
    }

    pub fn apply(old: Angle, turn: u32) -> Angle {
        Angle::from_steps(old.steps() + unzigzag(turn))
    }
}

impl Coding<Angle> for Turn {
    fn write(&self, bits: &mut BitWriter, old: Angle, new: Angle) {
        bits.capped(self.0, Angle::BITS, Self::between(old, new));
    }

    fn read(&self, bits: &mut BitReader, old: Angle) -> Result<Angle, Malformed> {
        Ok(Self::apply(old, bits.capped(self.0, Angle::BITS)?))
    }
}

/// The members that came or went: the gaps between them, or for very many, a bit for every id.
pub(crate) struct Toggles;

impl Toggles {
    const GAP_ORDER: u32 = 2;
    /// Any two sets then differ by little enough for a snapshot.
    const MAX_GAPS: usize = 128;
}

impl<I: DefId> Coding<IdSet<I>> for Toggles {
    fn write(&self, bits: &mut BitWriter, old: IdSet<I>, new: IdSet<I>) {
        let (toggled, capacity, mut next) = (old ^ new, IdSet::<I>::CAPACITY, 0);
        if toggled.iter().count() > Self::MAX_GAPS {
            // No gap is this long.
            bits.flag(true);
            bits.count(Self::GAP_ORDER, capacity);
            return (0..capacity).for_each(|id| _ = bits.flag(toggled.contains(I::from_index(id))));
        }
        for id in toggled.iter() {
            bits.flag(true);
            bits.count(Self::GAP_ORDER, id.index() - next);
            next = id.index() + 1;
        }
        bits.flag(false);
    }

    fn read(&self, bits: &mut BitReader, old: IdSet<I>) -> Result<IdSet<I>, Malformed> {
        let (mut toggled, capacity, mut next) = (IdSet::EMPTY, IdSet::<I>::CAPACITY, 0);
        while bits.flag()? {
            let index = next + bits.count(Self::GAP_ORDER, capacity)?;
            if index < capacity {
                toggled.insert(I::from_index(index));
                next = index + 1;
            } else if next == 0 {
                for id in 0..capacity {
                    if bits.flag()? {
                        toggled.insert(I::from_index(id));
                    }
                }
                break;
            } else {
                return Err(OUT_OF_RANGE);
            }
        }
        Ok(old ^ toggled)
    }
}

/// A position and a velocity, where the old position has been moved along the old velocity.
///
/// What is left of the position is then mostly the change of velocity times how long ago it
/// happened, so that time is sent in its place. Counting it in half ticks makes both a sudden turn
/// and a steady acceleration exact.
pub(crate) struct Motion;

impl Motion {
    const VELOCITY_ORDER: u32 = 6;
    const POSITION_ORDER: u32 = 4;
    const MAX_HALF_TICKS: usize = 255;

    fn drift(change: IVec3, half_ticks: usize) -> IVec3 {
        change.wrapping_mul(IVec3::splat(half_ticks as i32)) / 2
    }

    /// The time whose drift comes nearest to `miss`, or 0 if none helps.
    fn half_ticks(change: IVec3, miss: IVec3) -> usize {
        let size = |vector: I64Vec3| vector.abs().element_sum();
        let (wide_change, wide_miss) = (change.as_i64vec3(), miss.as_i64vec3());
        let axis = wide_change.abs().max_position();
        let (along, per_tick) =
            (wide_miss[axis] * wide_change[axis].signum(), wide_change[axis].abs());
        let nearest =
            ((4 * along + per_tick) / (2 * per_tick)).clamp(0, Self::MAX_HALF_TICKS as i64);
        let left = wide_miss - Self::drift(change, nearest as usize).as_i64vec3();
        if 2 * size(left) < size(wide_miss) { nearest as usize } else { 0 }
    }
}

impl Coding<(IVec3, IVec3)> for Motion {
    fn write(&self, bits: &mut BitWriter, old: (IVec3, IVec3), new: (IVec3, IVec3)) {
        let mut miss = new.0.wrapping_sub(old.0);
        let change = new.1.wrapping_sub(old.1);
        write_vector(bits, Self::VELOCITY_ORDER, change);
        if change != IVec3::ZERO {
            let half_ticks = Self::half_ticks(change, miss);
            bits.count(2, half_ticks);
            miss = miss.wrapping_sub(Self::drift(change, half_ticks));
        }
        if bits.flag(miss != IVec3::ZERO) {
            write_vector(bits, Self::POSITION_ORDER, miss);
        }
    }

    fn read(&self, bits: &mut BitReader, old: (IVec3, IVec3)) -> Result<(IVec3, IVec3), Malformed> {
        let mut position = old.0;
        let change = read_vector(bits, Self::VELOCITY_ORDER)?;
        if change != IVec3::ZERO {
            let half_ticks = bits.count(2, Self::MAX_HALF_TICKS)?;
            position = position.wrapping_add(Self::drift(change, half_ticks));
        }
        if bits.flag()? {
            position = position.wrapping_add(read_vector(bits, Self::POSITION_ORDER)?);
        }
        Ok((position, old.1.wrapping_add(change)))
    }
}

fn write_vector(bits: &mut BitWriter, order: u32, vector: IVec3) {
    for axis in vector.to_array() {
        if bits.flag(axis != 0) {
            bits.signed(order, axis);
        }
    }
}

fn read_vector(bits: &mut BitReader, order: u32) -> Result<IVec3, Malformed> {
    let mut axis = || if bits.flag()? { bits.signed(order) } else { Ok(0) };
    Ok(IVec3::new(axis()?, axis()?, axis()?))
}
