//! The game API as a script has it. Each member is declared once: its function, its type for
//! editors, the check of its names and its line in the manual all follow from that.

mod bodies;
mod game;
mod hud;
pub(crate) mod variables;

use std::{collections::HashMap, sync::LazyLock};

use mlua::{Result, Value};

pub(crate) use self::bodies::KINDS;
use crate::{handle::Handle, host::Host};

pub(crate) struct Member {
    /// The types that have it.
    pub of: &'static [&'static str],
    /// Its name and its type, as Luau writes a function or a field.
    pub declaration: &'static str,
    pub help: &'static str,
    pub run: fn(&mut Host) -> Result<Value>,
}

impl Member {
    pub fn name(&self) -> &'static str {
        self.declaration.split(['(', ':']).next().unwrap_or_default()
    }

    pub fn is_function(&self) -> bool {
        self.declaration[self.name().len()..].starts_with('(')
    }

    /// Whether it is called with `:`.
    pub fn is_method(&self) -> bool {
        self.is_function() && !matches!(self.of, ["Game" | "Hud"])
    }

    pub fn parameter_types(&self) -> impl Iterator<Item = &'static str> {
        self.declaration.split(": ").skip(1).filter_map(|it| it.split([',', ')']).next())
    }
}

/// The members of the listed types. Each body takes its arguments from the host, in order, and the
/// first of a method or a field is what it belongs to.
macro_rules! declare {
    ($name:ident of $of:expr, |$host:ident| $($(#[doc = $help:literal])+ $declaration:literal => $body:expr;)*) => {
        pub(super) const $name: &[super::Member] = &[$(super::Member {
            of: &$of,
            declaration: $declaration,
            help: concat!($($help),+),
            run: |$host| {
                let value = $body;
                $crate::convert::ToScript::write(value, $host)
            },
        }),*];
    };
}
use declare;

pub(crate) fn members() -> &'static [&'static Member] {
    static ALL: LazyLock<Vec<&Member>> = LazyLock::new(|| {
        let groups =
            [game::GAME, hud::HUD, bodies::PLAYER, bodies::ENTITY, bodies::BOTH, game::PLACE];
        groups.into_iter().flatten().collect()
    });
    &ALL
}

/// A member's place in [`members`]. The map is only looked up in, so its order cannot matter.
pub(crate) fn find(of: Handle, name: &str) -> Option<usize> {
    static BY_NAME: LazyLock<HashMap<&str, Vec<usize>>> = LazyLock::new(|| {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        members()
            .iter()
            .enumerate()
            .for_each(|(index, it)| all.entry(it.name()).or_default().push(index));
        all
    });
    BY_NAME.get(name)?.iter().copied().find(|&it| members()[it].of.contains(&of.type_name()))
}

pub(crate) fn names_of(of: Handle) -> impl Iterator<Item = &'static str> + Clone {
    members().iter().filter(move |it| it.of.contains(&of.type_name())).map(|it| it.name())
}

/// The requests that are no member's. Their codes are below 0, and a member's is its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Op {
    Get,
    Set,
    Describe,
    Entries,
    Random,
    Print,
    Require,
}

impl Op {
    pub const NAMED: [(&str, Self); 7] = [
        ("get", Self::Get),
        ("set", Self::Set),
        ("describe", Self::Describe),
        ("entries", Self::Entries),
        ("random", Self::Random),
        ("print", Self::Print),
        ("require", Self::Require),
    ];

    pub fn code(self) -> i32 {
        -1 - self as i32
    }

    pub fn of(code: i32) -> Option<Self> {
        Self::NAMED.get(usize::try_from(-1 - code).ok()?).map(|(_, op)| *op)
    }
}
