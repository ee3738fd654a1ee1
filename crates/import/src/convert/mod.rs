//! Writes a scene as a level and its props, in Gavel's own format.

mod doors;
mod geometry;
mod ground;
mod map_entity;
mod marks;
mod materials;
mod names;
mod places;
mod platforms;
mod prop;
mod spawns;
mod targeting;
mod text;
mod triggers;
mod volume;

use std::collections::BTreeMap;

use gavel_sim::{
    Aabb, Generated, Source,
    defs::{ImportTable, Material, Role},
};
use glam::{Vec3, Vec3Swizzles};

use self::{geometry::StaticGeometry, map_entity::MapEntity, names::Names, targeting::Targeting};
use crate::{
    Format, ImportSummary,
    scene::{Entity, Fault, Form, Location, Purpose, Scene, Shape, fault},
};

#[derive(Default)]
pub(crate) struct Converted {
    pub level: Generated,
    pub props: Generated,
    pub found: ImportSummary,
}

struct Converter<'a> {
    table: &'a ImportTable,
    format: Format,
    gravity: f32,
    warnings: &'a mut Vec<(Location, String)>,
    /// What the table says of each name so far.
    materials: BTreeMap<&'a str, (Material, bool)>,
    names: Names,
    fixed: StaticGeometry<'a>,
    targeting: Targeting<'a>,
    out: Converted,
    prop_count: usize,
}

/// The entities of a scene that become more than shapes.
#[derive(Default)]
struct Classified<'a> {
    places: Vec<MapEntity<'a>>,
    props: Vec<MapEntity<'a>>,
}

pub(crate) fn convert<'a>(
    scene: &'a Scene,
    table: &'a ImportTable,
    game: &Source,
    warnings: &'a mut Vec<(Location, String)>,
) -> Result<Converted, Fault> {
    let (format, usual) = (scene.format, table.move_params.gravity);
    let own_gravity = scene.gravity.map(|share| (share * usual).clamp(0.1, 200.0));
    let mut it = Converter {
        table,
        format,
        gravity: own_gravity.unwrap_or(usual),
        warnings,
        materials: BTreeMap::new(),
        names: Names::beside(game),
        fixed: StaticGeometry::new(),
        targeting: Targeting::default(),
        out: Converted::default(),
        prop_count: 0,
    };
    let movement = own_gravity.map_or(table.movement, |it| table.movement.with_gravity(it, usual));
    let movement = toml::Value::try_from(movement).map_err(fault)?;
    it.out.level.push(&format!("version = 1\nmovement = {movement}"), 0, "");
    it.out.props.push("version = 1", 0, "");

    let Classified { places, mut props } = it.sort(&scene.entities)?;
    it.name(&mut props);
    it.add_shapes(&scene.world, false)?;
    it.targeting.connect(&props, format);
    let groups = doors::groups(&props);
    for group in &groups {
        for (named, moved) in group.iter().flat_map(|a| group.iter().map(move |b| (a, b))) {
            it.targeting.listen(named.entity, &moved.name, doors::action(group));
        }
    }
    groups.iter().try_for_each(|group| it.doors(group))?;
    for ent in &props {
        match ent.role() {
            Role::SecretDoor => it.secret_door(ent),
            Role::Button => it.button(ent),
            Role::Lift => it.lift(ent),
            Role::Train => it.train(ent),
            Role::Trigger | Role::TriggerOnce => it.trigger(ent),
            Role::Relay => it.relay(ent),
            Role::Counter => it.counter(ent),
            Role::JumpPad => it.jump_pad(ent),
            Role::Hurt => it.hurt(ent),
            Role::Geometry => it.wall(ent),
            _ => Ok(()),
        }?;
    }

    // What follows needs all that there is to stand on.
    let level = it.close_level()?;
    for ent in props.iter().filter(|ent| ent.role() == Role::Teleporter) {
        it.teleporter(ent, &level)?;
    }
    it.spawns(&places, &props, &level)?;
    it.items(&places, &level);
    it.marks(&places, &level);
    Ok(it.out)
}

impl<'a> Converter<'a> {
    fn warn(&mut self, place: &Location, message: impl Into<String>) {
        self.warnings.push((place.clone(), message.into()));
    }

    fn note(&mut self, ent: impl Into<String>) {
        *self.out.found.things.entry(ent.into()).or_default() += 1;
    }

    fn sort(&mut self, entities: &'a [Entity]) -> Result<Classified<'a>, Fault> {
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
            *self.out.found.classes.entry(entity.class.clone()).or_default() += 1;
            if let Some(name) = entity.text("targetname") {
                // A map may have one of a name for each kind of game.
                let first = self.targeting.named.entry(name).or_insert(entity);
                *first = if !is_kept(first) && is_kept(&entity) { entity } else { first };
            }
            // Those that a prop sets off are struck out later.
            self.targeting.orphaned.extend(entity.text("target"));
            self.targeting.killed.extend(entity.text("killtarget").filter(|_| is_kept(&entity)));
        }

        let mut sorted = Classified::default();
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
            let mut ent = MapEntity { entity, class, name, solids: Vec::new() };
            match class.role {
                Role::Nothing | Role::Marker => {}
                Role::Decor => self.add_shapes(&entity.shapes, true)?,
                Role::Geometry if !self.targeting.can_be_removed(entity) => {
                    self.add_shapes(&entity.shapes, false)?;
                }
                role @ (Role::Pickup | Role::Weapon | Role::Character) if class.kind.is_none() => {
                    let (class, role) = (&entity.class, role.name());
                    let message = format!("{class:?} is left out, as the game lacks its {role}");
                    self.warn(&entity.place, message);
                }
                Role::Point
                | Role::Zone
                | Role::Spawn
                | Role::Pickup
                | Role::Weapon
                | Role::Character => {
                    sorted.places.push(ent);
                }
                Role::Relay | Role::Counter => sorted.props.push(ent),
                _ => {
                    let trigger = entity.text("targetname").and_then(|it| triggers.get(it));
                    ent.solids = match (class.size.filter(|_| entity.shapes.is_empty()), trigger) {
                        (None, _) => self.solids_of(&ent, entity.shapes.iter()),
                        // With no trigger, it is only a place that others name.
                        (Some(Vec3::ZERO), None) => Vec::new(),
                        (Some(Vec3::ZERO), Some(shapes)) => {
                            self.solids_of(&ent, shapes.iter().copied().take(prop::MAX_SOLIDS + 1))
                        }
                        (Some(size), _) => {
                            let size = size.xzy().max(Vec3::ONE) * self.metres(1.0);
                            let min = entity.at - size.with_y(0.0) / 2.0;
                            let form = Form::Solid(Aabb { min, max: min + size }.corners().into());
                            self.solids(entity, [(&entity.place, &form)])
                        }
                    };
                    sorted.props.extend((!ent.solids.is_empty()).then_some(ent));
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
        ent: &MapEntity,
        shapes: impl Iterator<Item = &'a Shape>,
    ) -> Vec<Vec<Vec3>> {
        use Role::{Hurt, JumpPad, Teleporter, Trigger, TriggerOnce};
        let is_volume = matches!(ent.role(), Trigger | TriggerOnce | Teleporter | JumpPad | Hurt);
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
        self.solids(ent.entity, chosen.map(|(_, it)| (&it.place, &it.form)))
    }

    fn solids<'f>(
        &mut self,
        entity: &Entity,
        forms: impl IntoIterator<Item = (&'f Location, &'f Form)>,
    ) -> Vec<Vec<Vec3>> {
        let mut solids = Vec::new();
        for (place, form) in forms {
            solids.extend(self.convex(place, form));
        }
        if solids.is_empty() {
            let message = format!("this {:?} has no shape, and is left out", entity.class);
            self.warn(&entity.place, message);
        } else if solids.len() > prop::MAX_SOLIDS {
            let message = format!("it has over {} shapes, so it is made one box", prop::MAX_SOLIDS);
            self.warn(&entity.place, message);
            solids = vec![Aabb::of(solids.iter().flatten().copied()).corners().into()];
        }
        solids
    }
}
