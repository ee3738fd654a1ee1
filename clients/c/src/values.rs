//! The small values that the structs are made of, and the store of the strings among them.

use std::{
    collections::BTreeSet,
    ffi::{CString, c_char},
};

use gavel_protocol::{DefId, PlayerId, Text};
use glam::Vec3;
use serde::Serialize;

/// In place of the id of a player, a definition or an intent: there is none. No entity is 0.
pub const GAVEL_NONE: u32 = 0xFFFF_FFFF;

/// 1 for yes, and 0 for no.
pub type GavelBool = u32;

/// UTF-8 that ends in NUL. It is never null, and is empty if there is nothing to say. The library
/// owns it, and it lives until the client's next `gavel_poll` or `gavel_free`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct GavelString(pub(crate) *const c_char);

impl Default for GavelString {
    fn default() -> Self {
        Self(c"".as_ptr())
    }
}

// SAFETY: it points to bytes that never change, and that no thread owns more than another.
unsafe impl Send for GavelString {}

/// Something that a player reads. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelText {
    /// What to look up to show it in another language.
    pub key: GavelString,
    /// The author's words.
    pub text: GavelString,
}

/// Metres, right-handed, with Y up. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GavelVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<Vec3> for GavelVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

/// A run of indices. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelRange {
    pub first: u32,
    pub count: u32,
}

/// Owns the strings given out since the last poll. Each is kept once, so asking again and again
/// takes no more memory.
#[derive(Default)]
pub(crate) struct Strings(BTreeSet<CString>);

impl Strings {
    pub fn keep(&mut self, text: &str) -> GavelString {
        let text = c_string(text);
        if let Some(kept) = self.0.get(&text) {
            return GavelString(kept.as_ptr());
        }
        // The pointer is taken from where the string comes to rest.
        self.0.insert(text.clone());
        self.0.get(&text).map(|kept| GavelString(kept.as_ptr())).unwrap_or_default()
    }

    pub fn text(&mut self, text: &Text) -> GavelText {
        GavelText { key: self.keep(&text.key), text: self.keep(&text.text) }
    }

    pub fn optional(&mut self, text: Option<&Text>) -> GavelText {
        text.map(|text| self.text(text)).unwrap_or_default()
    }

    /// The name of a variant without fields, or nothing for `None`.
    pub fn word(&mut self, variant: impl Serialize) -> GavelString {
        let value = serde_json::to_value(variant).unwrap_or_default();
        self.keep(&value.as_str().unwrap_or_default().to_lowercase())
    }

    pub fn json(&mut self, value: impl Serialize) -> GavelString {
        self.keep(&serde_json::to_string(&value).expect("views have no maps with odd keys"))
    }
}

/// A NUL within would cut the text short, so it is replaced.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(crate) fn id(id: impl DefId) -> u32 {
    id.index() as u32
}

pub(crate) fn optional_id(def: Option<impl DefId>) -> u32 {
    def.map_or(GAVEL_NONE, id)
}

pub(crate) fn player_id(player: Option<PlayerId>) -> u32 {
    player.map_or(GAVEL_NONE, |player| player.0)
}

/// A timer that is not running reads -1.
pub(crate) fn timer(seconds: Option<f32>) -> f32 {
    seconds.unwrap_or(-1.0)
}
