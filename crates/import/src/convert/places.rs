//! Places pickups, spawners and other entities, and tests each against the level.

use gavel_protocol::to_metres;
use gavel_sim::{Body, Level, defs::Role};
use glam::Vec3;

use super::{Converter, map_entity::MapEntity, text};
use crate::{Format, scene::Entity};

/// What is in a solid is raised in steps of this many metres, up to so many.
pub(super) const RAISE: f32 = 0.125;
const MAX_RAISES: u8 = 12;
/// A scene's floor may be a sheet with no inside, so an item there falls from this many steps up.
const SHEET_RAISES: u8 = 4;
/// Half of the box that an item falls with, and half of the editor's box for it.
const ITEM: Vec3 = Vec3::splat(0.06);
const ITEM_REACH: f32 = 0.45;

impl<'a> Converter<'a> {
    pub(super) fn items(&mut self, things: &[MapEntity<'a>], level: &Level) {
        let (mut pickups, mut spawners) = (Vec::new(), Vec::new());
        for ent in things {
            let (entity, role) = (ent.entity, ent.role());
            let Some(kind) = ent.flagged_kind().or(ent.class.kind.as_deref()) else { continue };
            let (name, interval) = (text::quoted(kind), ent.class.returns_after.unwrap_or(0.0));
            let entry = match role {
                Role::Pickup => self.lying(entity, level).map(|at| format!("kind = {name}, {at}")),
                Role::Weapon => self.lying(entity, level).map(|at| {
                    format!(
                        "weapons = [{name}], {at}, interval = {interval}, counts_carried = false"
                    )
                }),
                Role::Character => self.standing_room(entity, "character", level).map(|feet| {
                    let place = standing(entity.direction, feet, self.team(ent));
                    format!("characters = [{name}], {place}, interval = {interval}")
                }),
                _ => None,
            };
            if let Some(entry) = entry {
                let list = if role == Role::Pickup { &mut pickups } else { &mut spawners };
                list.push((&entity.place, entry));
                self.note(format!("{} {kind}", role.name()));
            }
        }
        self.write_list("pickup", pickups);
        self.write_list("spawner", spawners);
    }

    /// Where a body can be put for this entity, which is a `noun`.
    pub(super) fn standing_room(&mut self, it: &Entity, noun: &str, level: &Level) -> Option<Vec3> {
        let place = |raises: u8| {
            let near = it.at + Vec3::Y * RAISE * f32::from(raises);
            Some((raises, Body::place(level, &self.table.move_params, self.table.height, near)?))
        };
        let Some((raises, body)) = (0..=MAX_RAISES).find_map(place) else {
            let message = format!("this {noun} is embedded in a solid, or outside the level");
            self.warn(&it.place, message + ", and is left out");
            return None;
        };
        let feet = to_metres(body.position);
        // A scene's spawn is a point, so on a slope a body there always overlaps the ground.
        let nudge = (feet - it.at).with_y((feet.y - it.at.y).max(0.0)).length();
        if raises > 0 || (self.format != Format::Gltf && nudge > RAISE) {
            let moved = feet.distance(it.at);
            let message = format!("this {noun} is embedded in a solid, and is moved {moved:.2} m");
            self.warn(&it.place, message);
        }
        self.out.found.trace(feet, &it.place);
        Some(feet)
    }

    pub(super) fn team(&mut self, ent: &MapEntity<'a>) -> Option<&'a str> {
        let (own, teams) = (ent.entity.text("team"), &self.table.teams);
        let wanted = own.or(ent.class.team.as_deref())?;
        let team = teams.iter().find(|team| team.eq_ignore_ascii_case(wanted));
        if team.is_none() && own.is_some() && !teams.is_empty() {
            self.warn(&ent.entity.place, format!("the game has no team {wanted:?}"));
        }
        team.map(String::as_str)
    }

    /// The `at` of an item. An editor's box for it may rest on an edge that its middle overhangs.
    fn lying(&mut self, entity: &Entity, level: &Level) -> Option<String> {
        let first = if self.format == Format::Gltf { SHEET_RAISES } else { 1 };
        let sides = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let mut tries = (first..=MAX_RAISES).map(|raises| {
            let middle = entity.at + Vec3::Y * RAISE * f32::from(raises);
            let starts = sides.iter().map(|&side| middle + side * ITEM_REACH);
            starts.filter(|&start| level.fits(ITEM, start)).collect::<Vec<Vec3>>()
        });
        let starts = tries.find(|starts| !starts.is_empty()).unwrap_or_default();
        let floors: Vec<Vec3> =
            starts.iter().filter_map(|&start| floor_below(level, ITEM, start)).collect();
        let highest = floors.iter().map(|floor| floor.y).fold(f32::MIN, f32::max);
        let lowest = highest - self.table.move_params.step_height - RAISE;
        let Some(floor) = floors.into_iter().find(|it| it.y > lowest) else {
            let cause = match starts.is_empty() {
                true => "is embedded in a solid, or outside the level",
                false => "has no floor under it",
            };
            self.warn(&entity.place, format!("this item {cause}, and is left out"));
            return None;
        };
        self.out.found.trace(floor, &entity.place);
        Some(format!("at = {}", text::point(floor)))
    }
}

/// Where the bottom of a box comes to rest. The bottom of the level is the void, and no floor.
pub(super) fn floor_below(level: &Level, half: Vec3, centre: Vec3) -> Option<Vec3> {
    let end = centre.with_y(centre.y.min(level.bounds().0.y + 1.0));
    let hit = level.sweep(half, centre, end)?;
    Some(centre - Vec3::Y * (half.y + (centre.y - end.y) * hit.fraction))
}

pub(super) fn standing(direction: Vec3, feet: Vec3, team: Option<&str>) -> String {
    let team = team.map_or(String::new(), |team| format!(", team = {}", text::quoted(team)));
    format!("at = {}, facing = {}{team}", text::point(feet), text::facing(direction))
}
