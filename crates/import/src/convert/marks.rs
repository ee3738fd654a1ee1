//! The named points and zones that modes look for.

use std::collections::BTreeSet;

use gavel_sim::{Aabb, Level, defs::Role};
use glam::Vec3;

use super::{
    Converter,
    map_entity::MapEntity,
    names::given_name,
    places::{RAISE, floor_below},
    text,
};

impl<'a> Converter<'a> {
    pub(super) fn marks(&mut self, things: &[MapEntity<'a>], level: &Level) {
        let mut taken = BTreeSet::new();
        for ent in things.iter().filter(|it| matches!(it.role(), Role::Point | Role::Zone)) {
            let (entity, role) = (ent.entity, ent.role().name());
            let mut name = given_name(ent).unwrap_or_else(|| ent.name.clone());
            if !taken.insert(name.clone()) {
                let message = format!("{name:?} is taken, so this {role} is {:?}", ent.name);
                self.warn(&entity.place, message);
                name.clone_from(&ent.name);
            }
            let own = entity.text("tags").unwrap_or_default().split([' ', ',']);
            let tags = ent.class.tags.iter().map(String::as_str).chain(own);
            let tags = text::list(tags.filter(|it| !it.is_empty()).map(text::quoted));
            let team = self.team(ent).map(|it| format!(", team = {}", text::quoted(it)));
            let (name, team, facing) =
                (text::quoted(&name), team.unwrap_or_default(), text::facing(entity.direction));
            let shape = self.shape(ent, level);
            let line =
                format!("{role}.{name} = {{ {shape}, tags = {tags}, facing = {facing}{team} }}");
            self.out.level.push(&line, entity.place.line, &entity.place.name);
            self.note(role);
        }
    }

    /// A zone is the box round its shapes. With none, it is a cylinder on the floor below.
    fn shape(&mut self, ent: &MapEntity, level: &Level) -> String {
        let entity = ent.entity;
        if ent.role() == Role::Point {
            return format!("at = {}", text::point(entity.at));
        }
        if !entity.shapes.is_empty() {
            let corners = entity.shapes.iter().flat_map(|it| it.form.points());
            let Aabb { min, max } = Aabb::of(corners.copied());
            return format!("min = {}, max = {}", text::point(min), text::point(max));
        }
        let size = ent.class.size.map_or(Vec3::splat(3.0), |it| it * self.metres(1.0));
        let radius = self.length(ent, "radius").map_or(size.x / 2.0, f32::abs);
        let floor = floor_below(level, Vec3::splat(0.05), entity.at + Vec3::Y * 4.0 * RAISE);
        let floor = floor.filter(|it| entity.at.y - it.y < size.z).unwrap_or(entity.at);
        format!("at = {}, radius = {radius}, height = {}", text::point(floor), size.z)
    }
}
