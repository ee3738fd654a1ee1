//! Points and zones.

use gavel_protocol::{Angle, TeamId};
use glam::Vec3;
use serde::Serialize;

/// Feet on a zone's floor are in it, whatever the rounding.
const FLOOR_SLACK: f32 = 0.1;

/// A named part of a level, for a mode to find.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    /// In metres. A zone's is the middle of its floor.
    pub at: Vec3,
    pub yaw: Angle,
    pub tags: Vec<String>,
    pub team: Option<TeamId>,
    /// A point has none.
    pub shape: Option<ZoneShape>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum ZoneShape {
    Box { size: Vec3 },
    Cylinder { radius: f32, height: f32 },
}

impl Place {
    pub fn contains(&self, point: Vec3) -> bool {
        let offset = point - self.at;
        let is_level = |height: f32| (-FLOOR_SLACK..=height).contains(&offset.y);
        match self.shape {
            None => false,
            Some(ZoneShape::Box { size }) => {
                is_level(size.y) && offset.x.abs() <= size.x / 2.0 && offset.z.abs() <= size.z / 2.0
            }
            Some(ZoneShape::Cylinder { radius, height }) => {
                is_level(height) && offset.with_y(0.0).length_squared() <= radius * radius
            }
        }
    }

    /// As a level's file has it.
    pub(crate) fn to_toml(&self, name: &str, rules: &crate::Rules) -> String {
        let (at, facing) = (self.at, self.yaw.radians().to_degrees());
        let (section, shape) = match self.shape {
            None => ("point", format!("at = {at}")),
            Some(ZoneShape::Box { size }) => {
                let min = at - size.with_y(0.0) / 2.0;
                ("zone", format!("min = {min}\nmax = {}", min + size))
            }
            Some(ZoneShape::Cylinder { radius, height }) => {
                ("zone", format!("at = {at}\nradius = {radius}\nheight = {height}"))
            }
        };
        let (name, tags) = (toml::Value::from(name), toml::Value::from(self.tags.clone()));
        let team =
            self.team.map(|it| format!("team = {}\n", toml::Value::from(rules.teams.name(it))));
        let team = team.unwrap_or_default();
        format!("[{section}.{name}]\n{shape}\nfacing = {facing}\ntags = {tags}\n{team}")
    }

    /// Of the largest circle that fits in it.
    pub fn radius(&self) -> f32 {
        match self.shape {
            None => 0.0,
            Some(ZoneShape::Box { size }) => size.x.min(size.z) / 2.0,
            Some(ZoneShape::Cylinder { radius, .. }) => radius,
        }
    }
}
