//! Formats values as TOML for the game's data.

use gavel_protocol::{to_metres, to_units};
use glam::Vec3;

const MAX_SECONDS: f32 = 86_400.0;
const MAX_AMOUNT: f32 = 1_000_000.0;

/// The nearest point of the grid that positions use.
pub(super) fn snapped(point: Vec3) -> Vec3 {
    to_metres(to_units(point))
}

pub(super) fn point(point: Vec3) -> String {
    let Vec3 { x, y, z } = snapped(point);
    format!("[{x},{y},{z}]")
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(","))
}

pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

pub(super) fn seconds(seconds: f32) -> f32 {
    seconds.clamp(0.0, MAX_SECONDS)
}

/// The yaw of a direction, in degrees.
pub(super) fn facing(direction: Vec3) -> f32 {
    let level = glam::Vec2::new(-direction.z, -direction.x);
    if level.length() < 1e-4 {
        0.0
    } else {
        (level.to_angle().to_degrees() * 100.0).round() / 100.0
    }
}

/// The outcome.
pub(super) fn damage(amount: f32, kind: Option<&str>) -> String {
    let kind = kind.map_or(String::new(), |kind| format!(", type = {}", quoted(kind)));
    format!("{{ damage = {}{kind} }}", amount.clamp(0.0, MAX_AMOUNT))
}

/// The outcome.
pub(super) fn play(prop: &str, action: &str) -> String {
    format!("{{ prop = '{prop}', play = '{action}' }}")
}

/// A reaction to a touch. `when` is empty, or a key with its comma.
pub(super) fn touch(when: &str, repeat: f32, outcome: &str) -> String {
    format!("{{ {when}repeat = {repeat}, outcomes = [{outcome}] }}")
}
