//! The state that a pawn has only while it uses a feature.

use serde::{Deserialize, Serialize};

use crate::{features::Part, variant::Variant};

/// At most one of each kind, in the order of their kinds, so that equal states are equal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parts(Vec<Part>);

impl Parts {
    pub fn get<T: Variant<Part> + Copy>(&self) -> Option<T> {
        self.0.iter().find_map(T::of).copied()
    }

    /// Returns what it had.
    pub fn set<T: Variant<Part> + Copy>(&mut self, part: Option<T>) -> Option<T> {
        let old = self.get();
        self.0.retain(|it| T::of(it).is_none());
        if let Some(part) = part.map(Into::<Part>::into) {
            self.0.insert(self.0.partition_point(|it| it.rank() < part.rank()), part);
        }
        old
    }

    pub fn take<T: Variant<Part> + Copy>(&mut self) -> Option<T> {
        self.set(None)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Part> {
        self.0.iter()
    }

    pub fn retain(&mut self, is_kept: impl Fn(&Part) -> bool) {
        self.0.retain(is_kept);
    }
}
