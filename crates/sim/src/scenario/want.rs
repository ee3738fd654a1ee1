//! What a value is expected to be.

use std::fmt;

use crate::{
    data::Value,
    world::{Datum, Rounded},
};

/// How far from a number written alone a value may be.
const TOLERANCE: f32 = 0.01;

pub(super) enum Want {
    /// A name is also met by a list that has it.
    Exactly(Datum),
    Near {
        value: f32,
        within: f32,
    },
    Between {
        min: Option<f32>,
        max: Option<f32>,
    },
}

impl Want {
    pub const SOME: Self = Self::Between { min: Some(1.0), max: None };

    pub fn near(value: f32) -> Self {
        Self::Near { value, within: TOLERANCE }
    }

    /// `75`, `{ near = 75, within = 2 }`, or a table with `min`, `max` or both.
    pub fn number(value: Value) -> Option<Self> {
        // An attribute may have the name of a key of another type.
        let value = value.typed("expected_number");
        if !value.is_table() {
            return value.number().map(Self::near);
        }
        let fields = value.fields();
        let [min, max, near, within] = ["min", "max", "near", "within"].map(|key| fields.get(key));
        let is_range = min.is_present() || max.is_present();
        match (is_range, near.is_present(), within.is_present()) {
            (true, false, false) => {
                let (min, max) = (min.number(), max.number());
                if min.zip(max).is_some_and(|(min, max)| min > max) {
                    value.error("`min` is above `max`");
                }
                Some(Self::Between { min, max })
            }
            (false, true, true) => {
                Some(Self::Near { value: near.number()?, within: within.number()? })
            }
            _ => {
                value.error("give `min`, `max` or both, or else `near` and `within`");
                None
            }
        }
    }

    pub fn flag(value: Value) -> Option<Self> {
        value.flag().map(|flag| Self::Exactly(Datum::Flag(flag)))
    }

    /// One of the `known` names, or `false` for none.
    pub fn name<'k>(
        value: Value,
        noun: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<Self> {
        if value.is_false() {
            return Some(Self::Exactly(Datum::Nothing));
        }
        let name = value.text()?;
        value.position(noun, name, known);
        Some(Self::Exactly(Datum::name(name)))
    }

    pub fn is_met_by(&self, datum: &Datum) -> bool {
        match (self, datum) {
            (Self::Exactly(Datum::Name(name)), Datum::Names(names)) => names.contains(name),
            (Self::Exactly(wanted), _) => wanted == datum,
            (Self::Near { value, within }, Datum::Number(number)) => {
                (number - value).abs() <= *within
            }
            (Self::Between { min, max }, Datum::Number(number)) => {
                min.is_none_or(|min| *number >= min) && max.is_none_or(|max| *number <= max)
            }
            _ => false,
        }
    }
}

impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exactly(ref datum) => datum.fmt(f),
            Self::Near { value, within: TOLERANCE } => Rounded(value).fmt(f),
            Self::Near { value, within } => write!(f, "within {within} of {value}"),
            Self::Between { min: Some(min), max: Some(max) } => write!(f, "from {min} to {max}"),
            Self::Between { min, max } => {
                min.iter().try_for_each(|min| write!(f, "at least {min}"))?;
                max.iter().try_for_each(|max| write!(f, "at most {max}"))
            }
        }
    }
}
