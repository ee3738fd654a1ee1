//! Writes a scene as a level and its props, in Gavel's own format.

mod doors;
mod geometry;
mod places;
mod platforms;
mod prop;
mod text;
mod thing;
mod triggers;
mod volume;
mod wiring;

use std::{collections::BTreeMap, fmt::Display};

use gavel_sim::{
    Generated,
    defs::{ImportTable, Role},
};
use glam::Vec3;

use self::{geometry::Fixed, thing::Thing, volume::Bounds, wiring::Wiring};
use crate::{
    Format, Found,
    scene::{Entity, Fault, Place, Scene, Shape},
};

pub(crate) struct Converted {
    pub level: Generated,
    pub props: Generated,
    pub found: Found,
}

struct Converter<'a> {
    table: &'a ImportTable,
    format: Format,
    warnings: &'a mut Vec<(Place, String)>,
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
    format: Format,
    warnings: &'a mut Vec<(Place, String)>,
) -> Result<Converted, Fault> {
    let (found, wiring, level, props, prop_count) = Default::default();
    let fixed = Fixed::new();
    let mut it =
        Converter { table, format, warnings, found, fixed, wiring, level, props, prop_count };
    let movement = toml::Value::try_from(table.movement).map_err(fault)?;
    it.level.push(&format!("version = 1\nmovement = {movement}"), 0, "");
    it.props.push("version = 1", 0, "");

    let Sorted { places, props } = it.sort(&scene.entities)?;
    if !places.iter().any(|thing| thing.role() == Role::Spawn) {
        return Err(it.no_spawns());
    }
    it.add_shapes(&scene.world, false)?;
    it.wiring.connect(&props);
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
        let table = self.table;
        let is_kept = |entity: &&Entity| !entity.has_flag(table.omit_flags);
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
        let mut strangers: BTreeMap<&str, (&Place, usize, String)> = BTreeMap::new();
        for (index, entity) in entities.iter().enumerate().filter(|(_, it)| is_kept(it)) {
            let mut complain = |message: String| {
                strangers.entry(&entity.class).or_insert((&entity.place, 0, message)).1 += 1;
            };
            let Some(class) = table.class(&entity.class) else {
                // Whatever it would do, it is likely to be a floor or a wall.
                let is_trigger = entity.class.to_lowercase().starts_with("trigger_");
                let shapes: &[Shape] = if is_trigger { &[] } else { &entity.shapes };
                let fate =
                    if shapes.is_empty() { "is left out" } else { "is kept as fixed shapes" };
                complain(format!("the unknown class {:?} {fate}", entity.class));
                self.add_shapes(shapes, false)?;
                continue;
            };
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
                    complain(format!("{class:?} is left out, as the game lacks its {role}"));
                }
                Role::Spawn | Role::Pickup | Role::Weapon | Role::Character => {
                    sorted.places.push(thing);
                }
                Role::Relay | Role::Counter => sorted.props.push(thing),
                _ => {
                    thing.solids = self.solids_of(entity, class.role);
                    sorted.props.extend((!thing.solids.is_empty()).then_some(thing));
                }
            }
            if sorted.props.len() > prop::MAX_PROPS {
                return Err(prop::too_many());
            }
        }
        for (place, count, message) in strangers.into_values() {
            let others =
                if count > 1 { format!(" ({count} entities in all)") } else { String::new() };
            self.warn(place, message + &others);
        }
        Ok(sorted)
    }

    /// Shapes that are nothing count only if it has no others, or is a volume. Even there, an origin
    /// brush only marks a pivot.
    fn solids_of(&mut self, entity: &Entity, role: Role) -> Vec<Vec<Vec3>> {
        use Role::{Hurt, JumpPad, Teleporter, Trigger, TriggerOnce};
        let is_volume = matches!(role, Trigger | TriggerOnce | Teleporter | JumpPad | Hurt);
        let is_origin =
            |it: &Shape| it.materials.iter().any(|it| it.to_lowercase().ends_with("origin"));
        let (real, marks): (Vec<&Shape>, Vec<&Shape>) = (entity.shapes.iter())
            .partition(|it| self.matter_of(it).is_some() || is_volume && !is_origin(it));
        let mut solids = Vec::new();
        for shape in if real.is_empty() { marks } else { real } {
            for solid in volume::convex(&shape.form) {
                match solid {
                    Ok(points) => solids.push(points),
                    Err(cause) => {
                        self.warn(&shape.place, format!("a degenerate shape is left out: {cause}"))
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
