//! Loads a level's `[point.NAME]` and `[zone.NAME]`.

use gavel_protocol::{PlaceId, TeamId};
use glam::Vec3;

use super::defs::{Place, ZoneShape};
use crate::{
    data::Fields,
    defs::Table,
    load::{facing, sections::declare},
};

const MAX_PLACES: usize = 4096;

/// A level serves many modes, so a team that this one lacks counts as none.
pub(crate) fn load(file: &Fields, teams: &Table<TeamId>) -> Table<PlaceId, Place> {
    let points: Vec<_> = file.get("point").entries().collect();
    let (count, all) = (points.len(), points.into_iter().chain(file.get("zone").entries()));
    let (mut index, too_many) =
        (0.., format!("a level may have at most {MAX_PLACES} points and zones"));
    declare(all, "point or zone", MAX_PLACES, too_many).map(|_: PlaceId, entry| {
        let fields = entry.fields();
        let (at, shape) = match index.next() < Some(count) {
            true => (fields.get("at").point(), None),
            false => zone(&fields).unzip(),
        };
        Place {
            at: at.unwrap_or_default(),
            yaw: facing(&fields),
            tags: fields.get("tags").list().filter_map(|it| it.text().map(Into::into)).collect(),
            team: fields.get("team").text().and_then(|name| teams.id(name)),
            shape,
        }
    })
}

fn zone(fields: &Fields) -> Option<(Vec3, ZoneShape)> {
    let [min, max, at, radius, height] =
        ["min", "max", "at", "radius", "height"].map(|key| fields.get(key));
    if !min.is_present() && !max.is_present() {
        let (at, radius) = (fields.require(at).point(), fields.require(radius).number());
        return Some((
            at?,
            ZoneShape::Cylinder { radius: radius?, height: fields.number("height") },
        ));
    }
    if [at, radius, height].iter().any(|it| it.is_present()) {
        fields.error("give a zone `min` and `max`, or `at` and `radius`, but not both");
    }
    let (min, max) = fields.require(min).point().zip(fields.require(max).point())?;
    if !min.cmplt(max).all() {
        fields.error("`min` must be less than `max` on every axis");
    }
    Some((min.midpoint(max).with_y(min.y), ZoneShape::Box { size: max - min }))
}
