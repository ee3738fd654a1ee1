//! Doors, secret doors and buttons: what slides open, and comes back.

use gavel_sim::{Aabb, defs::Role};
use glam::Vec3;

use super::{Converter, geometry::Part, map_entity::MapEntity, prop::Prop, text};
use crate::{Format, scene::Fault};

const START_OPEN: u32 = 1;
const DONT_LINK: u32 = 4;
const TOGGLE: u32 = 32;

const SECRET_ONCE: u32 = 1;
const SECRET_LEFT: u32 = 2;
const SECRET_DOWN: u32 = 4;
const SECRET_NO_SHOOT: u32 = 8;
const SECRET_ALWAYS_SHOOT: u32 = 16;

/// How near one must come for a door to open, in Quake's units.
const FIELD: Vec3 = Vec3::new(60.0, 8.0, 60.0);
/// Seconds between two signals from one who stays in a field, or on a button.
pub(super) const FIELD_PERIOD: f32 = 0.5;
/// A field or a use plays each door of a group, in one list of outcomes.
const MAX_GROUP: usize = 16;

/// Doors that touch move together, as do those of one `team`.
pub(super) fn groups<'t, 'a>(things: &'t [MapEntity<'a>]) -> Vec<Vec<&'t MapEntity<'a>>> {
    let doors = things.iter().filter(|it| it.role() == Role::Door);
    let mut left: Vec<(&MapEntity, Aabb)> = doors.rev().map(|it| (it, it.bounds())).collect();
    let is_linked = |door: &MapEntity| !door.entity.has_flag(DONT_LINK);
    let mut groups = Vec::new();
    while let Some(first) = left.pop() {
        let (mut group, mut next) = (vec![first], 0);
        while let Some(&(own, bounds)) = group.get(next) {
            let team = own.entity.text("team");
            let near = bounds.grown(Vec3::splat(0.002));
            let touching = left.extract_if(.., |(door, it)| {
                let touches = is_linked(own) && is_linked(door) && it.meets(&near);
                touches || (team.is_some() && door.entity.text("team") == team)
            });
            group.extend(touching.take(MAX_GROUP - group.len()));
            next += 1;
        }
        groups.push(group.into_iter().map(|(door, _)| door).collect());
    }
    groups
}

/// The first door of a group says whether all of it toggles.
pub(super) fn action(group: &[&MapEntity]) -> &'static str {
    if group[0].entity.has_flag(TOGGLE) { "@Next" } else { "open" }
}

impl<'a> Converter<'a> {
    pub(super) fn doors(&mut self, group: &[&MapEntity<'a>]) -> Result<(), Fault> {
        let action = action(group);
        let plays = text::list(group.iter().map(|door| text::play(&door.name, action)));
        let key = group.iter().find_map(|door| door.flagged_kind());
        let lock =
            key.map(|item| format!(", requires = {}", text::quoted(&format!("item.{item}"))));
        let opening = format!("outcomes = {plays}{}", lock.unwrap_or_default());
        let is_remote = group.iter().any(|door| self.targeting.is_remote(door.entity));
        let is_shot = group.iter().any(|door| self.number(door, "health").is_some());

        let (speed, wait) = if self.format == Format::Quake3 { (400.0, 2.0) } else { (100.0, 3.0) };
        for door in group {
            let way = self.slide(door, 8.0);
            let starts_open = door.entity.has_flag(START_OPEN);
            let [rest, far] = match starts_open {
                true => [("Open", way), ("Closed", Vec3::ZERO)],
                false => [("Closed", Vec3::ZERO), ("Open", way)],
            };
            let mut prop = self.mover(door, "Door", speed, &[rest.1, far.1]);
            prop.state(rest.0, rest.1, "");
            prop.state(far.0, far.1, &self.delayed_firing(door)?);
            let wait = self.number(door, "wait").unwrap_or(wait);
            prop.add(format!("action.open = {}", there_and_back(far.0, wait, rest.0)));
            // One that would not come back by itself must not be turned back.
            self.block(door, &mut prop, wait < 0.0 || action != "open", 2.0);
            if !is_remote || is_shot {
                prop.add(format!("use = {{ prompt = 'Open', {opening} }}"));
            }
            if is_shot {
                prop.add(format!("shot = {{ {opening} }}"));
            }
            self.finish(door, prop)?;
        }
        if is_remote || is_shot {
            return Ok(());
        }
        let whole = group.iter().fold(Aabb::EMPTY, |all, door| all.union(door.bounds()));
        let field = [whole.grown(FIELD * self.metres(1.0)).corners().into()];
        let repeat = if action == "open" { FIELD_PERIOD } else { 0.0 };
        let touch = format!("{{ repeat = {repeat}, {opening} }}");
        self.add_field(&format!("{}_field", group[0].name), &group[0].entity.place, &field, &touch)
    }

    /// It steps aside, and then slides the way that it faces.
    pub(super) fn secret_door(&mut self, door: &MapEntity<'a>) -> Result<(), Fault> {
        let (entity, size) = (door.entity, door.bounds().size());
        let right = entity.direction.cross(Vec3::Y).normalize_or(Vec3::X);
        let aside = match entity.has_flag(SECRET_DOWN) {
            true => Vec3::NEG_Y,
            false if entity.has_flag(SECRET_LEFT) => -right,
            false => right,
        };
        let mut step =
            |way: Vec3, key| way * self.length(door, key).unwrap_or_else(|| way.abs().dot(size));
        let ajar = step(aside, "t_width");
        let open = ajar + step(entity.direction, "t_length");
        let mut prop = self.mover(door, "Secret door", 50.0, &[Vec3::ZERO, ajar, open]);
        prop.state("Closed", Vec3::ZERO, "");
        prop.state("Ajar", ajar, "");
        prop.state("Open", open, &self.delayed_firing(door)?);
        let (pause, wait) = ("{ to = 'Ajar', wait = 1 }", self.number(door, "wait").unwrap_or(5.0));
        prop.add(match entity.has_flag(SECRET_ONCE) || wait < 0.0 {
            true => format!("action.open = [{pause}, 'Open']"),
            false => {
                let open = format!("{{ to = 'Open', wait = {} }}", text::seconds(wait));
                format!("action.open = [{pause}, {open}, {pause}, 'Closed']")
            }
        });
        self.block(door, &mut prop, true, 2.0);
        if !self.targeting.is_remote(entity) || entity.has_flag(SECRET_ALWAYS_SHOOT) {
            prop.add("use = { when = ':=Closed', play = 'open', prompt = 'Push' }");
            if !entity.has_flag(SECRET_NO_SHOOT) {
                prop.add("shot = { when = ':=Closed', play = 'open' }");
            }
        }
        self.finish(door, prop)
    }

    pub(super) fn button(&mut self, button: &MapEntity<'a>) -> Result<(), Fault> {
        let way = self.slide(button, 4.0);
        let mut prop = self.mover(button, "Button", 40.0, &[Vec3::ZERO, way]);
        prop.state("Out", Vec3::ZERO, "");
        prop.state("In", way, &self.delayed_firing(button)?);
        let wait = self.number(button, "wait").unwrap_or(1.0);
        prop.add(format!("action.press = {}", there_and_back("In", wait, "Out")));
        prop.add("blocked = 'wait'");
        let press = "when = ':Out', play = 'press'";
        prop.add(format!("use = {{ {press}, prompt = 'Press' }}"));
        prop.add(match self.number(button, "health") {
            Some(_) => format!("shot = {{ {press} }}"),
            None => format!("touch = {{ {press}, repeat = {FIELD_PERIOD} }}"),
        });
        self.finish(button, prop)
    }

    /// Its own length along its direction, but for the `lip`, whose default is in Quake's units.
    fn slide(&mut self, ent: &MapEntity, lip: f32) -> Vec3 {
        let (way, lip) =
            (ent.entity.direction, self.length(ent, "lip").unwrap_or(self.metres(lip)));
        way * (way.abs().dot(ent.bounds().size()) - lip)
    }

    /// A solid prop that goes to each of the `stops`, and begins at the first. The default
    /// `speed` is in Quake's units.
    pub(super) fn mover(
        &mut self,
        ent: &MapEntity,
        title: &str,
        speed: f32,
        stops: &[Vec3],
    ) -> Prop {
        let bounds = ent.bounds();
        stops.iter().for_each(|&stop| self.fixed.enclose(bounds, stop));
        let is_locked = self.targeting.is_remote(ent.entity) || ent.flagged_kind().is_some();
        let part = if ent.role() == Role::Door && !is_locked { Part::Door } else { Part::Solid };
        self.fixed.add_solids(part, &ent.solids, stops[0]);
        let mut prop = Prop::solid(ent.name.clone(), &ent.entity.place, &ent.solids);
        prop.add(format!("name = {{ key = 'prop.{}.name', text = '{title}' }}", ent.role().name()));
        prop.add(format!("speed = {}", self.speed(ent, speed)));
        prop.add(format!("delay = {}", self.table.delay));
        prop
    }

    /// What it does to a body in its way. It `persists`, or else turns back.
    pub(super) fn block(&mut self, ent: &MapEntity, prop: &mut Prop, persists: bool, damage: f32) {
        prop.add(if persists { "blocked = 'wait'" } else { "blocked = 'reverse'" });
        let damage = self.number(ent, "dmg").unwrap_or(damage);
        prop.add(format!("on_blocked = [{}]", text::damage(damage, None)));
    }
}

/// With a `wait` below 0 it stays there.
pub(super) fn there_and_back(far: &str, wait: f32, rest: &str) -> String {
    match wait < 0.0 {
        true => format!("['{far}']"),
        false => format!("[{{ to = '{far}', wait = {} }}, '{rest}']", text::seconds(wait)),
    }
}
