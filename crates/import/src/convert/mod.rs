//! Writes a scene as a level and its props, in Gavel's own format.

mod doors;
mod geometry;
mod ground;
mod materials;
mod names;
mod places;
mod platforms;
mod prop;
mod spawns;
mod text;
mod thing;
mod triggers;
mod volume;
mod wiring;

use std::{collections::BTreeMap, fmt::Display};

use gavel_sim::{
    Generated,
    defs::{ImportClass, ImportTable, Material, Role},
};
use glam::Vec3;

pub(crate) use self::names::Names;
use self::{geometry::Fixed, thing::Thing, volume::Bounds, wiring::Wiring};
use crate::{
    Format, Found,
    scene::{Entity, Fault, Form, Place, Purpose, Scene, Shape},
};

pub(crate) struct Converted {
    pub level: Generated,
    pub props: Generated,
    pub found: Found,
}

struct Converter<'a> {
    table: &'a ImportTable,
    format: Format,
    gravity: f32,
    warnings: &'a mut Vec<(Place, String)>,
    /// What the table says of each name so far.
    materials: BTreeMap<&'a str, (Material, bool)>,
    names: Names,
    found: Found,
    fixed: Fixed<'a>,
    wiring: Wiring<'a>,
    level: Generated,
    props: Generated,
    prop_count: usize,
}

/// The entities of a scene that become more than shapes.
#[derive(Default)]
struct Sorted<'a> {
    places: Vec<Thing<'a>>,
    props: Vec<Thing<'a>>,
}

/// A fault of the level as a whole.
fn fault(message: impl Display) -> Fault {
    Fault { place: None, message: message.to_string() }
}

pub(crate) fn convert<'a>(
    scene: &'a Scene,
    table: &'a ImportTable,
    names: Names,
    warnings: &'a mut Vec<(Place, String)>,
) -> Result<Converted, Fault> {
    let (found, materials, wiring, level, props, prop_count) = Default::default();
    let (format, fixed, usual) = (scene.format, Fixed::new(), table.move_params.gravity);
    let own_gravity = scene.gravity.map(|share| (share * usual).clamp(0.1, 200.0));
    let gravity = own_gravity.unwrap_or(usual);
    let mut it = Converter {
        table,
        format,
        gravity,
        warnings,
        materials,
        names,
        found,
        fixed,
        wiring,
        level,
        props,
        prop_count,
    };
    let movement = own_gravity.map_or(table.movement, |it| table.movement.with_gravity(it, usual));
    let movement = toml::Value::try_from(movement).map_err(fault)?;
    it.level.push(&format!("version = 1\nmovement = {movement}"), 0, "");
    it.props.push("version = 1", 0, "");

    let Sorted { places, mut props } = it.sort(&scene.entities)?;
    it.name(&mut props);
    it.add_shapes(&scene.world, false)?;
    it.wiring.connect(&props, format);
    let groups = doors::groups(&props);
    for group in &groups {
        for (named, moved) in group.iter().flat_map(|a| group.iter().map(move |b| (a, b))) {
            it.wiring.listen(named.entity, &moved.name, doors::action(group));
        }
    }
    groups.iter().try_for_each(|group| it.doors(group))?;
    for thing in &props {
        match thing.role() {
            Role::SecretDoor => it.secret_door(thing),
            Role::Button => it.button(thing),
            Role::Lift => it.lift(thing),
            Role::Train => it.train(thing),
            Role::Trigger | Role::TriggerOnce => it.trigger(thing),
            Role::Relay => it.relay(thing),
            Role::Counter => it.counter(thing),
            Role::JumpPad => it.jump_pad(thing),
            Role::Hurt => it.hurt(thing),
            Role::Geometry => it.wall(thing),
            _ => Ok(()),
        }?;
    }

    // What follows needs all that there is to stand on.
    let level = it.close_level()?;
    for thing in props.iter().filter(|thing| thing.role() == Role::Teleporter) {
        it.teleporter(thing, &level)?;
    }
    it.spawns(&places, &props, &level)?;
    it.items(&places, &level);
    Ok(Converted { level: it.level, props: it.props, found: it.found })
}

impl<'a> Converter<'a> {
    fn warn(&mut self, place: &Place, message: impl Into<String>) {
        self.warnings.push((place.clone(), message.into()));
    }

    fn note(&mut self, thing: impl Into<String>) {
        *self.found.things.entry(thing.into()).or_default() += 1;
    }

    fn sort(&mut self, entities: &'a [Entity]) -> Result<Sorted<'a>, Fault> {
        let (table, format) = (self.table, self.format);
        let classes = Vec::from_iter(entities.iter().map(|it| format.class(&it.class, table)));
        let game_type = match classes.iter().flatten().any(|it| it.team.is_some()) {
            _ if table.teams.is_empty() => "ffa",
            true => "ctf",
            false => "team",
        };
        let is_kept = |entity: &&Entity| {
            !entity.has_flag(table.omit_flags)
                && (format != Format::Quake3 || entity.is_for(game_type))
        };
        let mut triggers: BTreeMap<&str, Vec<&Shape>> = BTreeMap::new();
        for (entity, class) in entities.iter().zip(&classes).filter(|(it, _)| is_kept(it)) {
            if let Some(name) =
                entity.text("target").filter(|_| class.is_some_and(|it| it.role == Role::Trigger))
            {
                triggers.entry(name).or_default().extend(&entity.shapes);
            }
        }
        for entity in entities {
            *self.found.classes.entry(entity.class.clone()).or_default() += 1;
            if let Some(name) = entity.text("targetname") {
                // A map may have one of a name for each kind of game.
                let first = self.wiring.named.entry(name).or_insert(entity);
                *first = if !is_kept(first) && is_kept(&entity) { entity } else { first };
            }
            // Those that a prop sets off are struck out later.
            self.wiring.orphaned.extend(entity.text("target"));
            self.wiring.killed.extend(entity.text("killtarget").filter(|_| is_kept(&entity)));
        }

        let mut sorted = Sorted::default();
        for (index, entity) in entities.iter().enumerate().filter(|(_, it)| is_kept(it)) {
            let Some(class) = classes[index] else {
                // Whatever it would do, it is likely to be a floor or a wall.
                let is_trigger = entity.class.to_lowercase().starts_with("trigger_");
                let shapes: &[Shape] = if is_trigger { &[] } else { &entity.shapes };
                let fate =
                    if shapes.is_empty() { "is left out" } else { "is kept as fixed shapes" };
                self.warn(&entity.place, format!("the unknown class {:?} {fate}", entity.class));
                self.add_shapes(shapes, false)?;
                continue;
            };
            self.check_keys(entity, class.role);
            let name = format!("{}_{}", class.role.name(), index + 1);
            let mut thing = Thing { entity, class, name, solids: Vec::new() };
            match class.role {
                Role::Nothing | Role::Marker => {}
                Role::Decor => self.add_shapes(&entity.shapes, true)?,
                Role::Geometry if !self.wiring.can_be_removed(entity) => {
                    self.add_shapes(&entity.shapes, false)?;
                }
                role @ (Role::Pickup | Role::Weapon | Role::Character) if class.kind.is_none() => {
                    let (class, role) = (&entity.class, role.name());
                    self.warn(
                        &entity.place,
                        format!("{class:?} is left out, as the game lacks its {role}"),
                    );
                }
                Role::Spawn | Role::Pickup | Role::Weapon | Role::Character => {
                    sorted.places.push(thing);
                }
                Role::Relay | Role::Counter => sorted.props.push(thing),
                _ => {
                    thing.solids = match class.size.filter(|_| entity.shapes.is_empty()) {
                        None => self.solids_of(entity, entity.shapes.iter(), class),
                        // With no trigger, it is only a place that others name.
                        Some(Vec3::ZERO) => {
                            match entity.text("targetname").and_then(|it| triggers.get(it)) {
                                Some(shapes) => self.solids_of(
                                    entity,
                                    shapes.iter().copied().take(prop::MAX_SOLIDS + 1),
                                    class,
                                ),
                                None => Vec::new(),
                            }
                        }
                        Some(size) => {
                            let size =
                                Vec3::new(size.x, size.z, size.y).max(Vec3::ONE) * self.metres(1.0);
                            let min = entity.at - size.with_y(0.0) / 2.0;
                            self.solids(
                                entity,
                                [(
                                    &entity.place,
                                    &Form::Solid(Bounds { min, max: min + size }.corners()),
                                )],
                            )
                        }
                    };
                    sorted.props.extend((!thing.solids.is_empty()).then_some(thing));
                }
            }
            if sorted.props.len() > prop::MAX_PROPS {
                return Err(prop::too_many());
            }
        }
        Ok(sorted)
    }

    /// A volume is made of its triggers, and any other prop of its shapes that stop bodies. With
    /// none of those, all count. Even then, an origin brush only marks a pivot.
    fn solids_of(
        &mut self,
        entity: &Entity,
        shapes: impl Iterator<Item = &'a Shape>,
        class: &ImportClass,
    ) -> Vec<Vec<Vec3>> {
        use Role::{Hurt, JumpPad, Teleporter, Trigger, TriggerOnce};
        let is_volume = matches!(class.role, Trigger | TriggerOnce | Teleporter | JumpPad | Hurt);
        let rank = |shape: &'a Shape| {
            let is_origin = shape.materials.iter().any(|it| it.to_lowercase().ends_with("origin"));
            let rank = match shape.purpose {
                Purpose::Trigger if is_volume => 0,
                _ if is_volume => 1 + u8::from(is_origin),
                _ => self
                    .matter_of(shape)
                    .map_or(2 + u8::from(is_origin), |it| u8::from(!it.stops_bodies())),
            };
            (rank, shape)
        };
        let ranked: Vec<(u8, &Shape)> = shapes.map(rank).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        let chosen = ranked.into_iter().filter(|(rank, _)| Some(*rank) == best);
        self.solids(entity, chosen.map(|(_, it)| (&it.place, &it.form)))
    }

    fn solids<'f>(
        &mut self,
        entity: &Entity,
        forms: impl IntoIterator<Item = (&'f Place, &'f Form)>,
    ) -> Vec<Vec<Vec3>> {
        let mut solids = Vec::new();
        for (place, form) in forms {
            for solid in volume::convex(form) {
                match solid {
                    Ok(points) => solids.push(points),
                    Err(cause) => {
                        self.warn(place, format!("a degenerate shape is left out: {cause}"))
                    }
                }
            }
        }
        if solids.is_empty() {
            self.warn(
                &entity.place,
                format!("this {:?} has no shape, and is left out", entity.class),
            );
        } else if solids.len() > prop::MAX_SOLIDS {
            let message = format!("it has over {} shapes, so it is made one box", prop::MAX_SOLIDS);
            self.warn(&entity.place, message);
            solids = vec![Bounds::around(solids.iter().flatten()).corners()];
        }
        solids
    }
}
