//! A level's spawns: its own, or if it has none, some that are spread over its ground.

use gavel_protocol::to_metres;
use gavel_sim::{Aabb, Body, Level, defs::Role};
use glam::Vec3;

use super::{
    Converter, fault,
    geometry::Part,
    ground,
    map_entity::MapEntity,
    places::{RAISE, floor_below, standing},
};
use crate::{
    Format,
    scene::{Fault, Location, NOWHERE},
};

/// As many as a room holds by default.
const MAX_SPREAD: usize = 32;
/// Spawns that are spread are this many of a body's widths apart.
const LEAST_GAP: f32 = 1.5;

struct Spawn<'a> {
    place: &'a Location,
    feet: Vec3,
    direction: Vec3,
    team: Option<&'a str>,
}

impl<'a> Converter<'a> {
    pub(super) fn spawns(
        &mut self,
        things: &[MapEntity<'a>],
        props: &[MapEntity],
        level: &Level,
    ) -> Result<(), Fault> {
        let mut spawns = self.given_spawns(things, props, level)?;
        if spawns.is_empty() {
            let entities: Vec<Vec3> = things.iter().map(|it| it.entity.at).collect();
            let ground = ground::largest(&self.fixed, self.table, &entities)?;
            spawns = self.spread(ground, level);
            let had_some = things.iter().any(|it| it.role() == Role::Spawn);
            let (lack, advice) = match had_some {
                true => ("none of the level's spawns can be used", String::new()),
                false => ("the level has no spawns", self.advice()),
            };
            if spawns.is_empty() {
                let cause = "it has no safe ground with room for a body, so nobody could play";
                return Err(fault(format!("{lack}, and {cause}{advice}")));
            }
            let count =
                if spawns.len() == 1 { "1 is".to_owned() } else { format!("{} are", spawns.len()) };
            let outcome = format!("{count} spread over its largest walkable ground");
            self.warn(NOWHERE, format!("{lack}, so {outcome}{advice}"));
        }
        let has_spawn =
            |team: &String| spawns.iter().any(|it| it.team.is_none_or(|own| own == team));
        if let Some(team) = self.table.teams.iter().find(|team| !has_spawn(team)) {
            let message = format!("the team {team:?} has no spawn, so all teams use every spawn");
            self.warn(NOWHERE, message);
            spawns.iter_mut().for_each(|spawn| spawn.team = None);
        }
        self.out.found.things.insert(Role::Spawn.name().to_owned(), spawns.len());
        let entries = spawns.iter().map(|it| (it.place, standing(it.direction, it.feet, it.team)));
        self.write_list("spawn", entries.collect());
        Ok(())
    }

    fn given_spawns(
        &mut self,
        things: &[MapEntity<'a>],
        props: &[MapEntity],
        level: &Level,
    ) -> Result<Vec<Spawn<'a>>, Fault> {
        let catches = |it: &&MapEntity| matches!(it.role(), Role::Teleporter | Role::JumpPad);
        let catchers: Vec<Aabb> = props.iter().filter(catches).map(MapEntity::bounds).collect();
        let (harm, mut spawns) = (self.fixed.level(&[Part::Harm])?, Vec::new());
        for fallback in [false, true] {
            let is_wanted = spawns.is_empty();
            let all = things.iter().filter(|it| it.role() == Role::Spawn);
            for ent in all.filter(|it| is_wanted && it.class.fallback == fallback) {
                let (entity, team) = (ent.entity, self.team(ent));
                let Some(feet) = self.standing_room(entity, "spawn", level) else { continue };
                let (place, direction) = (&entity.place, entity.direction);
                match self.danger(feet, &catchers, level, &harm) {
                    Some(why) => self.warn(place, format!("this spawn {why}, and is left out")),
                    None => spawns.push(Spawn { place, feet, direction, team }),
                }
            }
        }
        Ok(spawns)
    }

    /// What is wrong with beginning at `feet`, and falling to a floor or into one of the `catchers`.
    fn danger(
        &self,
        feet: Vec3,
        catchers: &[Aabb],
        level: &Level,
        harm: &Level,
    ) -> Option<&'static str> {
        let half = Vec3::splat(self.table.move_params.half_width).with_y(RAISE);
        let floor = floor_below(level, half, feet + Vec3::Y * 2.0 * RAISE);
        let fall = Aabb {
            min: floor.unwrap_or(feet.with_y(f32::MIN)),
            max: feet + Vec3::Y * self.table.height,
        };
        let is_caught = catchers.iter().any(|catcher| catcher.meets(&fall.grown(half)));
        let is_harmed = |feet: Vec3| !harm.fits(Vec3::splat(RAISE), feet + Vec3::Y * 2.0 * RAISE);
        match floor {
            _ if is_caught => None,
            None => Some("has no floor under it"),
            Some(floor) => is_harmed(floor).then_some("stands where it would be hurt"),
        }
    }

    /// Takes each time the place that is furthest from those taken. Each team gets one end.
    fn spread(&self, ground: Vec<Vec3>, level: &Level) -> Vec<Spawn<'a>> {
        let (table, bounds) = (self.table, Aabb::of(ground.iter().copied()));
        let (middle, gap) =
            (bounds.bottom_centre(), LEAST_GAP * 2.0 * table.move_params.half_width);
        let mut left: Vec<(Vec3, f32)> = ground.into_iter().map(|it| (it, f32::MAX)).collect();
        let mut taken = Vec::new();
        while taken.len() < MAX_SPREAD
            && let Some(index) = (0..left.len()).max_by(|&a, &b| left[a].1.total_cmp(&left[b].1))
        {
            let (near, _) = left.swap_remove(index);
            if let Some(body) = Body::place(level, &table.move_params, table.height, near) {
                taken.push(to_metres(body.position));
                left.iter_mut()
                    .for_each(|(at, distance)| *distance = distance.min(at.distance(near)));
                left.retain(|(_, distance)| *distance >= gap);
            }
        }
        let along = if bounds.size().x >= bounds.size().z { 0 } else { 2 };
        taken.sort_by(|a, b| a[along].total_cmp(&b[along]));
        let (count, teams) = (taken.len(), &table.teams);
        let spawn = |(index, feet): (usize, Vec3)| {
            let team = teams.get(index * teams.len() / count).filter(|_| count >= teams.len());
            Spawn { place: NOWHERE, feet, direction: middle - feet, team: team.map(String::as_str) }
        };
        taken.into_iter().enumerate().map(spawn).collect()
    }

    fn advice(&self) -> String {
        let Some(class) = self.table.classes.iter().find(|it| it.role == Role::Spawn) else {
            return ". The game's [import] table makes no class a spawn".to_owned();
        };
        let export = match self.format {
            Format::Gltf => {
                ". That is a node with a custom property `classname`; Blender leaves those out \
                 unless Include > Custom Properties is ticked when exporting"
            }
            _ => "",
        };
        format!(". To place one, add an entity of the class {:?}{export}", class.name)
    }
}
