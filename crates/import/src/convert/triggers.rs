//! Invisible props: trigger volumes, relays and counters.

use gavel_sim::{Level, defs::Role};
use glam::Vec3;

use super::{Converter, geometry::Part, map_entity::MapEntity, prop::Prop, text};
use crate::{
    Format,
    scene::{Entity, Fault},
};

/// The flags of a hurt volume in Quake 2 and 3.
const STARTS_OFF: u32 = 1;
const TOGGLES: u32 = 2;
const SLOW: u32 = 16;
/// Any time above 0 is at least a tick.
const EVERY_TICK: f32 = 0.001;
/// A prop has 64 states.
const MAX_COUNT: f32 = 60.0;
/// A pad in a Quake map throws at this many times its `speed`.
const QUAKE_PUSH: f32 = 10.0;
/// Quake's limit along each axis, in its units, and then a game's in metres.
const QUAKE_MAX_SPEED: f32 = 2000.0;
const MAX_SPEED: f32 = 100.0;
/// Of a pad in a scene that gives none, in metres a second.
const SCENE_PUSH: f32 = 15.0;

/// Whether a signal turns a hurt volume on and off.
pub(super) fn switches_harm(entity: &Entity, format: Format) -> bool {
    format.is_quake_2_or_3() && entity.has_flag(STARTS_OFF | TOGGLES)
}

fn volume(ent: &MapEntity) -> Prop {
    Prop::volume(ent.name.clone(), &ent.entity.place, &ent.solids)
}

impl<'a> Converter<'a> {
    pub(super) fn trigger(&mut self, ent: &MapEntity<'a>) -> Result<(), Fault> {
        let delay = text::seconds(self.number(ent, "delay").unwrap_or(0.0));
        let wait = self.number(ent, "wait").unwrap_or(0.2);
        let mut prop = match self.number(ent, "health") {
            // Only what is solid and seen can be shot.
            Some(_) => {
                let mut prop = Prop::solid(ent.name.clone(), &ent.entity.place, &ent.solids);
                prop.state("Ready", Vec3::ZERO, "");
                prop.add("shot = { when = ':=Ready', play = 'fire' }");
                prop
            }
            None => {
                let mut prop = volume(ent);
                prop.unseen_state("Ready", "");
                let no_touch = match self.format {
                    Format::Quake2 => 2,
                    Format::Quake3 => 0,
                    _ => 1,
                };
                if !ent.entity.has_flag(no_touch) {
                    prop.add(format!(
                        "touch = {{ when = ':=Ready', play = 'fire', repeat = {EVERY_TICK} }}"
                    ));
                }
                prop
            }
        };
        prop.unseen_state("Fired", &self.firing(ent)?);
        let fired = format!("to = 'Fired', duration = {delay}");
        prop.add(match ent.role() == Role::TriggerOnce || wait < 0.0 {
            true => format!("action.fire = [{{ {fired} }}]"),
            false => {
                let rest = text::seconds(wait - delay);
                format!("action.fire = [{{ {fired}, wait = {rest} }}, 'Ready']")
            }
        });
        self.finish(ent, prop)
    }

    pub(super) fn relay(&mut self, ent: &MapEntity<'a>) -> Result<(), Fault> {
        let wait = (self.format == Format::Quake3).then(|| self.number(ent, "wait")).flatten();
        let (delay, firing) =
            (self.number(ent, "delay").or(wait).unwrap_or(0.0), self.firing(ent)?);
        self.finish(ent, Prop::relay(ent.name.clone(), &ent.entity.place, delay, &firing))
    }

    /// Each signal takes it to its next state. The last two hold it, as `@Next` would go round.
    pub(super) fn counter(&mut self, ent: &MapEntity<'a>) -> Result<(), Fault> {
        let count = self.number(ent, "count").unwrap_or(2.0);
        if count > MAX_COUNT {
            self.warn(&ent.entity.place, format!("it counts only to {MAX_COUNT}"));
        }
        let mut prop = Prop::logic(ent.name.clone(), &ent.entity.place);
        for counted in 0..count.clamp(1.0, MAX_COUNT) as u32 {
            prop.unseen_state(&format!("Counted{counted}"), "");
        }
        prop.unseen_state("Fired", &self.delayed_firing(ent)?);
        prop.unseen_state("Spent", "");
        prop.unseen_state("Overrun", "params = { action = 'Spent' }");
        self.finish(ent, prop)
    }

    /// One that leads nowhere is still there for those that name it.
    pub(super) fn teleporter(&mut self, ent: &MapEntity<'a>, level: &Level) -> Result<(), Fault> {
        let (entity, mut prop) = (ent.entity, volume(ent));
        if entity.text("target").is_none() {
            self.warn(&entity.place, "this teleporter has no target, so it does nothing");
        }
        // One that waits for a signal works only for a moment after it.
        let can_wait = !self.format.is_quake_2_or_3() && ent.class.size.is_none();
        let is_remote = can_wait && self.targeting.is_remote(entity);
        self.fixed.add_solids(Part::Launcher, &ent.solids, Vec3::ZERO);
        for state in if is_remote { ["Off", "On"] } else { ["On", "Off"] } {
            prop.unseen_state(state, "");
        }
        let on = if is_remote { "[{ to = 'On', wait = 0.2 }, 'Off']" } else { "['On']" };
        prop.add(format!("action.fire = {on}"));
        if let Some(end) = self.named_by(entity, "target")
            && let Some(feet) = self.standing_room(end, "destination", level)
        {
            let (feet, facing) = (text::point(feet), text::facing(end.direction));
            let when = if is_remote { "when = ':On', " } else { "" };
            let outcome = format!("{{ teleport = {feet}, facing = {facing} }}");
            prop.add(format!("touch = {}", text::touch(when, EVERY_TICK, &outcome)));
        }
        self.finish(ent, prop)
    }

    /// With a target, that is the top of the flight. Otherwise it pushes for as long as it is touched.
    pub(super) fn jump_pad(&mut self, ent: &MapEntity<'a>) -> Result<(), Fault> {
        let (entity, gravity) = (ent.entity, self.gravity);
        self.fixed.add_solids(Part::Launcher, &ent.solids, Vec3::ZERO);
        let to_top =
            self.named_by(entity, "target").map(|top| top.at - ent.bounds().bottom_centre());
        if to_top.is_some_and(|way| way.y <= 0.0) {
            self.warn(&entity.place, "its target is not above it, so it throws along its angle");
        }
        let (velocity, repeat) = match to_top.filter(|way| way.y > 0.0) {
            Some(way) => {
                let seconds = (2.0 * way.y / gravity).sqrt();
                ((way / seconds).with_y(gravity * seconds), 0.0)
            }
            None if self.format != Format::Gltf => {
                let most = Vec3::splat(self.metres(QUAKE_MAX_SPEED));
                let speed = self.length(ent, "speed").unwrap_or(self.metres(1000.0));
                let factor = if ent.class.size.is_some() { 1.0 } else { QUAKE_PUSH };
                ((entity.direction * speed * factor).clamp(-most, most), EVERY_TICK)
            }
            None => {
                (entity.direction * self.length(ent, "speed").unwrap_or(SCENE_PUSH), EVERY_TICK)
            }
        };
        let launch = text::point(velocity.clamp(Vec3::splat(-MAX_SPEED), Vec3::splat(MAX_SPEED)));
        let mut prop = volume(ent);
        prop.unseen_state("On", "");
        prop.add(format!("touch = {{ repeat = {repeat}, outcomes = [{{ launch = {launch} }}] }}"));
        self.finish(ent, prop)
    }

    pub(super) fn hurt(&mut self, ent: &MapEntity<'a>) -> Result<(), Fault> {
        let amount = self.number(ent, "dmg").unwrap_or(5.0);
        let (harm, mut prop) = (text::damage(amount, ent.class.kind.as_deref()), volume(ent));
        let (entity, is_later_quake) = (ent.entity, self.format.is_quake_2_or_3());
        if is_later_quake && entity.has_flag(STARTS_OFF) {
            ["Off", "On"].into_iter().for_each(|state| prop.unseen_state(state, ""));
        } else {
            prop.unseen_state("On", "");
            if switches_harm(entity, self.format) {
                prop.unseen_state("Off", "");
            }
            if amount > 0.0 {
                self.fixed.add_solids(Part::Harm, &ent.solids, Vec3::ZERO);
            }
        }
        let when = if switches_harm(entity, self.format) { "when = ':On', " } else { "" };
        let repeat = if is_later_quake && !entity.has_flag(SLOW) { 0.1 } else { 1.0 };
        prop.add(format!("touch = {}", text::touch(when, repeat, &harm)));
        self.finish(ent, prop)
    }

    /// A wall that something removes.
    pub(super) fn wall(&mut self, ent: &MapEntity<'a>) -> Result<(), Fault> {
        self.fixed.enclose(ent.bounds(), Vec3::ZERO);
        self.fixed.add_solids(Part::Solid, &ent.solids, Vec3::ZERO);
        let mut prop = Prop::solid(ent.name.clone(), &ent.entity.place, &ent.solids);
        prop.state("There", Vec3::ZERO, "");
        self.finish(ent, prop)
    }
}
