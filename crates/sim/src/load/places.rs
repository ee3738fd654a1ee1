//! Loads what a level puts where: spawns, pickups, spawners and hazards.

use gavel_protocol::{Angle, AreaId, ClassId, TeamId};
use glam::Vec3;

use super::{Names, minds, mode::Teams, tiles::Tiles};
use crate::{
    Level,
    data::{Fields, Value},
    defs::{ClassDef, Prefab, Table},
    features::{
        pickups,
        spawners::{self, defs::Spawner},
    },
    movement::Body,
    secrets::{Places, SpawnPoint},
};

/// The most things that all of a level's spawners may have out together.
pub(crate) const MAX_SPAWNED: u16 = 4096;

pub(super) struct Setting<'a> {
    pub names: &'a Names<'a>,
    pub classes: &'a Table<ClassId, ClassDef>,
    pub teams: &'a Teams,
    /// None if its shapes had errors.
    pub level: Option<&'a Level>,
}

pub(super) fn load(file: &Fields, tiles: &Tiles, setting: &Setting) -> Places {
    let list = |key| tiles.all(file.get(key));
    let spawns: Vec<SpawnPoint> = list("spawn").filter_map(|it| setting.spawn(&it)).collect();
    let has_spawn = |team| spawns.iter().any(|spawn| spawn.team.is_none_or(|own| own == team));
    let Teams { all: teams, for_players } = setting.teams;
    let mut playing = teams.iter().map(|(team, _)| team).take((*for_players).into());
    if file.get("spawn").list().next().is_none() {
        file.get("spawn").error("the level has no [[spawn]], so nobody could play");
    } else if let Some(team) = playing.find(|&team| !has_spawn(team)) {
        file.get("spawn").error(format_args!("the team {:?} has no spawn", teams.name(team)));
    }

    let pickups = list("pickup").filter_map(|it| setting.pickup(&it));
    let spawners = list("spawner").filter_map(|it| setting.spawner(&it));
    let entities = list("entity").filter_map(|it| setting.entity(&it));
    let spawners: Vec<Spawner> = pickups.chain(spawners).chain(entities).collect();
    if spawners.iter().map(|it| u32::from(it.cap)).sum::<u32>() > MAX_SPAWNED.into() {
        file.get("spawner").error(format_args!(
            "a level's pickups and spawners' caps may total at most {MAX_SPAWNED}"
        ));
    }
    let hazards = list("hazard").filter_map(|it| setting.hazard(&it)).collect();
    Places { spawns, spawners, hazards }
}

pub(crate) fn facing(fields: &Fields) -> Angle {
    Angle::from_radians(fields.radians("facing"))
}

impl Setting<'_> {
    /// Where players have no teams, a level's unknown teams mean nothing, so one level serves both
    /// kinds of game.
    fn team(&self, fields: &Fields) -> Option<TeamId> {
        let (team, Teams { all, for_players }) = (fields.get("team"), self.teams);
        if *for_players == 0 { all.id(team.text()?) } else { team.id(all) }
    }

    fn spawn(&self, fields: &Fields) -> Option<SpawnPoint> {
        let (yaw, team) = (facing(fields), self.team(fields));
        if team.is_some_and(|team| usize::from(team.0) >= self.teams.for_players.into()) {
            fields.get("team").error("a spawn is for players, and this is an enemies' team");
        }
        let feet = fields.need("at").point()?;
        let playable = self.classes.iter().filter(|(_, class)| class.playable);
        if let Some((class, _)) = playable.into_iter().find(|(class, _)| !self.fits(*class, feet)) {
            let class = self.classes.name(class);
            fields.error(format_args!(
                "a {class} does not fit at this spawn: it is in a solid, or out of bounds"
            ));
        }
        Some(SpawnPoint { feet, yaw, team })
    }

    /// A pickup's place is a spawner of one.
    fn pickup(&self, fields: &Fields) -> Option<Spawner> {
        let (pickup, at) = (fields.need("kind").id(&self.names.pickups), fields.need("at").point());
        let interval = pickups::load::returns_after(pickup?, self.names);
        let spawner = Spawner { interval, ..Spawner::of_one(Prefab::Pickup(pickup?), at?) };
        self.check_room(&spawner, fields);
        Some(spawner)
    }

    fn entity(&self, fields: &Fields) -> Option<Spawner> {
        let (def, at) = (fields.need("kind").id(&self.names.entities), fields.need("at").point());
        let (yaw, team) = (facing(fields), self.team(fields));
        Some(Spawner { yaw, team, ..Spawner::of_one(Prefab::Plain(def?), at?) })
    }

    fn spawner(&self, fields: &Fields) -> Option<Spawner> {
        let names = self.names;
        let lists =
            ["pickups", "weapons", "characters", "loose", "entities"].map(|key| fields.get(key));
        if lists.iter().all(|list| list.list().next().is_none()) {
            fields.error(
                "a spawner needs `pickups`, `weapons`, `characters`, `loose` or `entities` to make",
            );
        }
        let pickups =
            lists[0].list().filter_map(|name| name.id(&names.pickups)).map(Prefab::Pickup);
        let weapons =
            lists[1].list().filter_map(|name| name.id(&names.weapons)).map(Prefab::Weapon);
        let characters =
            lists[2].list().filter_map(|name| name.id(&names.classes)).map(Prefab::Character);
        let loose = lists[3].list().filter_map(|name| name.id(&names.loose)).map(Prefab::Loose);
        let entities =
            lists[4].list().filter_map(|name| name.id(&names.entities)).map(Prefab::Plain);
        let cap = fields.integer::<u16>("cap");
        let first = fields.get("first").at_most(cap).integer().unwrap_or(cap);
        let interval = fields.get("interval").slow_period(names.rate);
        if fields.get("mind").is_present() && !lists[2].is_present() {
            fields.get("mind").error("only `characters` can have a mind");
        }
        let spawner = Spawner {
            makes: pickups.chain(weapons).chain(characters).chain(loose).chain(entities).collect(),
            area: fields.get("area").shifted(Vec3::ZERO).or_default(Value::point).abs(),
            yaw: facing(fields),
            team: self.team(fields),
            interval,
            first,
            cap,
            counts_carried: fields.flag("counts_carried"),
            wave: spawners::load::wave(fields, first, interval.is_some(), names),
            mind: minds::named(fields.get("mind"), names),
            at: fields.need("at").point()?,
        };
        self.check_room(&spawner, fields);
        Some(spawner)
    }

    fn hazard(&self, fields: &Fields) -> Option<(AreaId, Vec3)> {
        let area = fields.need("area").id(&self.names.areas);
        let at = fields.need("at").point();
        area.zip(at)
    }

    fn check_room(&self, spawner: &Spawner, fields: &Fields) {
        let has_room = |prefab: &Prefab| match *prefab {
            Prefab::Character(class) => self.fits(class, spawner.at),
            Prefab::Plain(_) => true,
            _ => self.level.is_none_or(|level| Body::item_at(level, spawner.at).is_some()),
        };
        if spawner.area == Vec3::ZERO && !spawner.makes.iter().all(has_room) {
            fields.value().warn("nothing can appear here: it is in a solid, or out of bounds");
        }
    }

    fn fits(&self, class: ClassId, feet: Vec3) -> bool {
        let class = &self.classes[class];
        self.level.is_none_or(|level| {
            Body::place(level, &class.move_params, class.height(false), feet).is_some()
        })
    }
}
