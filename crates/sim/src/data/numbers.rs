//! Reads of flags, numbers, times and points, each held to its declared range.

use std::{fmt::Display, ops::RangeInclusive};

use gavel_protocol::TickRate;
use glam::Vec3;
use toml::de::DeValue;

use super::Value;
use crate::{defs::Period, level::MAX_COORDINATE, schema::keys::Form};

impl Value<'_> {
    /// Narrows its range by what another key says.
    #[must_use]
    pub fn at_least(self, low: impl Into<f64>) -> Self {
        Self { limits: (low.into(), self.limits.1), ..self }
    }

    #[must_use]
    pub fn at_most(self, high: impl Into<f64>) -> Self {
        Self { limits: (self.limits.0, high.into()), ..self }
    }

    #[must_use]
    pub fn within<T: Into<f64>>(self, range: RangeInclusive<T>) -> Self {
        let (low, high) = range.into_inner();
        self.at_least(low).at_most(high)
    }

    /// The numbers that it may be.
    pub fn range(self) -> RangeInclusive<f32> {
        let (mut low, mut high) = self.limits;
        if let Some(Form::Number(_, range)) =
            self.forms.iter().find(|it| matches!(it, Form::Number(..)))
        {
            (low, high) = (low.max(*range.start()), high.min(*range.end()));
        } else {
            assert!(self.forms.is_empty(), "{:?} is not declared as a number", self.key);
        }
        low as f32..=high as f32
    }

    /// As [`Self::range`], for a key that may be declared as a whole number.
    pub fn any_range(self) -> RangeInclusive<f32> {
        self.whole_range().map_or_else(|| self.range(), |it| *it.start() as f32..=*it.end() as f32)
    }

    /// As [`Self::number`], for a key that may be declared as a whole number.
    pub fn any_number(self) -> Option<f32> {
        if self.whole_range().is_some() {
            self.integer::<i64>().map(|it| it as f32)
        } else {
            self.number()
        }
    }

    fn whole_range(self) -> Option<&'static RangeInclusive<i128>> {
        self.forms
            .iter()
            .find_map(|it| if let Form::Integer(range) = it { Some(range) } else { None })
    }

    pub fn check<T: PartialOrd + Display>(self, value: T, range: &RangeInclusive<T>) -> Option<T> {
        if range.contains(&value) {
            return Some(value);
        }
        let (key, low, high) = (self.key, range.start(), range.end());
        self.error(format_args!("{key:?} must be from {low} to {high}, not {value}"));
        None
    }

    pub fn flag(self) -> Option<bool> {
        self.expect("true or false", DeValue::as_bool)
    }

    /// NaN and the infinities are outside every range.
    pub fn number(self) -> Option<f32> {
        let number = self.expect("a number", |raw| match raw {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => whole(raw).map(|whole| whole as f32),
        })?;
        self.check(number, &self.range())
    }

    pub fn integer<T: TryFrom<i128>>(self) -> Option<T> {
        let number = self.expect("a whole number", whole)?;
        let (mut low, mut high) = (self.limits.0 as i128, self.limits.1 as i128);
        if let Some(Form::Integer(range)) =
            self.forms.iter().find(|it| matches!(it, Form::Integer(_)))
        {
            (low, high) = (low.max(*range.start()), high.min(*range.end()));
        } else {
            assert!(self.forms.is_empty(), "{:?} is not declared as an integer", self.key);
        }
        debug_assert!(T::try_from(low).is_ok() && T::try_from(high).is_ok(), "{}", self.key);
        self.check(number, &(low..=high))?.try_into().ok()
    }

    /// A duration written in seconds.
    pub fn ticks(self, rate: TickRate) -> Option<u32> {
        self.number().map(|seconds| rate.ticks(seconds))
    }

    /// The time between repeats, written in seconds.
    pub fn period(self, rate: TickRate) -> Option<Period> {
        self.number().map(|seconds| Period::new(seconds, rate))
    }

    /// The same, for what happens at most once a tick. With 0 it does not repeat.
    pub fn slow_period(self, rate: TickRate) -> Option<Period> {
        self.number().filter(|&it| it > 0.0).map(|it| Period::new(it, rate).max(Period::TICK))
    }

    /// An angle written in degrees.
    pub fn radians(self) -> Option<f32> {
        self.number().map(f32::to_radians)
    }

    pub fn point(self) -> Option<Vec3> {
        let is_triple = |raw: &DeValue| raw.as_array().filter(|list| list.len() == 3).map(drop);
        self.expect("three numbers, [x, y, z]", is_triple)?;
        let axes = Self { forms: &[], ..self }.list();
        let axes = axes.filter_map(|axis| axis.within(-MAX_COORDINATE..=MAX_COORDINATE).number());
        let point = Vec3::from(<[f32; 3]>::try_from(axes.collect::<Vec<_>>()).ok()?);
        for form in self.forms {
            let Form::Point(Some(range)) = form else { continue };
            let (key, low, high) = (self.key, *range.start() as f32, *range.end() as f32);
            if point.min_element() < low || point.max_element() > high {
                self.error(format_args!("each part of {key:?} must be from {low} to {high}"));
                return None;
            }
        }
        Some(point + self.shift)
    }
}

pub(super) fn whole(raw: &DeValue) -> Option<i128> {
    let integer = raw.as_integer()?;
    i128::from_str_radix(integer.as_str(), integer.radix()).ok()
}
