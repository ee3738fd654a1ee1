//! A map entity whose class the import table knows, and its keys.

use gavel_sim::{
    Aabb,
    defs::{ImportClass, Role},
};
use glam::Vec3;

use super::Converter;
use crate::{Format, scene::Entity};

const MAX_SPEED: f32 = 100.0;

pub(super) struct MapEntity<'a> {
    pub entity: &'a Entity,
    pub class: &'a ImportClass,
    /// What its prop is called, if it has one.
    pub name: String,
    /// Of that prop.
    pub solids: Vec<Vec<Vec3>>,
}

impl Entity {
    /// An empty value is as good as none.
    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(|text| text.trim()).filter(|text| !text.is_empty())
    }

    /// Whether Quake 3 has it in that type of game, such as `ffa`.
    pub(super) fn is_for(&self, game_type: &str) -> bool {
        let lists = |key| {
            let mut words = self.text(key)?.split([' ', ',']);
            Some(words.any(|it| it.eq_ignore_ascii_case(game_type)))
        };
        let is_barred = self.text(if game_type == "ffa" { "notfree" } else { "notteam" });
        is_barred.is_none_or(|it| it == "0")
            && lists("gametype") != Some(false)
            && lists("!gametype") != Some(true)
    }

    pub(super) fn has_flag(&self, flags: u32) -> bool {
        let given = self.text("spawnflags").and_then(|text| text.parse::<f64>().ok());
        given.unwrap_or(0.0) as u32 & flags != 0
    }
}

impl MapEntity<'_> {
    pub fn role(&self) -> Role {
        self.class.role
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.solids.iter().flatten().copied())
    }

    /// The first of its class's `flags` that it has.
    pub fn flagged_kind(&self) -> Option<&str> {
        let found = self.class.flags.iter().find(|(flag, _)| self.entity.has_flag(*flag));
        found.map(|(_, kind)| kind.as_str())
    }
}

impl Converter<'_> {
    /// Warns of keys that would change any entity, and cannot be used.
    pub(super) fn check_keys(&mut self, entity: &Entity, role: Role) {
        let flags = entity.text("spawnflags").filter(|_| role != Role::Nothing);
        if let Some(text) = flags.filter(|text| text.parse::<f64>().is_err()) {
            let message = format!("\"spawnflags\" must be a number, not {text:?}; 0 is used");
            self.warn(&entity.place, message);
        }
        if role == Role::Geometry && entity.shapes.is_empty() && entity.text("model").is_some() {
            self.warn(&entity.place, "its model is not read, so it is left out");
        }
        // In Quake 1 and 3, a wall that is set off changes at most its look.
        let is_target =
            entity.text("targetname").is_some_and(|it| self.targeting.orphaned.contains(it));
        if role == Role::Geometry && self.format == Format::Quake2 && is_target {
            self.warn(&entity.place, "being set off does not make it move, appear or vanish");
        }
        if matches!(role, Role::Pickup | Role::Weapon)
            && self.format.is_quake_2_or_3()
            && entity.text("team").is_some()
        {
            let message = "the items of a \"team\" are all placed, and do not take turns";
            self.warn(&entity.place, message);
        }
    }

    /// As in Quake, 0 is the same as no value.
    pub(super) fn number(&mut self, ent: &MapEntity, key: &str) -> Option<f32> {
        let text = ent.entity.text(key)?;
        let number = text.parse::<f32>().ok().filter(|it| it.is_finite());
        if number.is_none() {
            let message = format!("{key:?} must be a number, not {text:?}; its default is used");
            self.warn(&ent.entity.place, message);
        }
        number.filter(|&number| number != 0.0)
    }

    /// From Quake's units to metres.
    pub(super) fn metres(&self, units: f32) -> f32 {
        units / self.table.units_per_metre
    }

    /// In metres.
    pub(super) fn length(&mut self, ent: &MapEntity, key: &str) -> Option<f32> {
        self.number(ent, key).map(|it| it * ent.entity.unit)
    }

    /// In metres a second. `default` is in Quake's units.
    pub(super) fn speed(&mut self, ent: &MapEntity, default: f32) -> f32 {
        self.length(ent, "speed").unwrap_or(self.metres(default)).abs().clamp(0.01, MAX_SPEED)
    }
}
