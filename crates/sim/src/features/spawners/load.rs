//! Loads a level's spawners, and its pickups and entities, which are spawners of one.

use glam::Vec3;

use super::defs::{Spawner, Wave};
use crate::{
    data::{Fields, Value},
    defs::Prefab,
    features::pickups,
    load::{Bearer, Delivery, LevelFile, Names, facing, outcomes},
    movement::Body,
};

/// The most things that all of a level's spawners may have out together.
pub(crate) const MAX_SPAWNED: u16 = 4096;

pub(crate) fn load(file: &LevelFile) -> Vec<Spawner> {
    let mut all = file.all("pickup", pickup);
    all.extend(file.all("spawner", spawner));
    all.extend(file.all("entity", entity));
    if all.iter().map(|it| u32::from(it.cap)).sum::<u32>() > MAX_SPAWNED.into() {
        file.fields.get("spawner").error(format_args!(
            "a level's pickups and spawners' caps may total at most {MAX_SPAWNED}"
        ));
    }
    all
}

fn pickup(file: &LevelFile, fields: &Fields) -> Option<Spawner> {
    let (pickup, at) = fields.get("kind").id(&file.names.pickups).zip(fields.get("at").point())?;
    let interval = pickups::load::returns_after(pickup, file.names);
    let spawner = Spawner { interval, ..Spawner::of_one(Prefab::Pickup(pickup), at) };
    check_room(&spawner, file, fields);
    Some(spawner)
}

fn entity(file: &LevelFile, fields: &Fields) -> Option<Spawner> {
    let (def, at) = (fields.get("kind").id(&file.names.entities), fields.get("at").point());
    let (yaw, team) = (facing(fields), file.team(fields));
    Some(Spawner { yaw, team, ..Spawner::of_one(Prefab::Plain(def?), at?) })
}

type PrefabReader = fn(Value, &Names) -> Option<Prefab>;

const LISTS: [(&str, PrefabReader); 5] = [
    ("pickups", |name, names| name.id(&names.pickups).map(Prefab::Pickup)),
    ("weapons", |name, names| name.id(&names.weapons).map(Prefab::Weapon)),
    ("characters", |name, names| name.id(&names.classes).map(Prefab::Character)),
    ("loose", |name, names| name.id(&names.loose).map(Prefab::Loose)),
    ("entities", |name, names| name.id(&names.entities).map(Prefab::Plain)),
];

fn spawner(file: &LevelFile, fields: &Fields) -> Option<Spawner> {
    let names = file.names;
    let read =
        |(key, read): (_, PrefabReader)| fields.get(key).list().map(move |it| read(it, names));
    let makes: Vec<Option<Prefab>> = LISTS.into_iter().flat_map(read).collect();
    if makes.is_empty() {
        fields.error(
            "a spawner needs `pickups`, `weapons`, `characters`, `loose` or `entities` to make",
        );
    }
    let cap = fields.integer::<u16>("cap");
    let first = fields.get("first").at_most(cap).integer().unwrap_or(cap);
    let interval = fields.get("interval").slow_period(names.rate);
    if fields.has("mind") && !fields.has("characters") {
        fields.get("mind").error("only `characters` can have a mind");
    }
    let spawner = Spawner {
        makes: makes.into_iter().flatten().collect(),
        area: fields.get("area").shifted(Vec3::ZERO).or_default(Value::point).abs(),
        yaw: facing(fields),
        team: file.team(fields),
        interval,
        first,
        cap,
        counts_carried: fields.flag("counts_carried"),
        wave: wave(fields, first, interval.is_some(), names),
        mind: names.mind(fields.get("mind")),
        at: fields.get("at").point()?,
    };
    check_room(&spawner, file, fields);
    Some(spawner)
}

fn check_room(spawner: &Spawner, file: &LevelFile, fields: &Fields) {
    let has_room = |prefab: &Prefab| match *prefab {
        Prefab::Character(class) => file.fits(class, spawner.at),
        Prefab::Plain(_) => true,
        _ => file.level.is_none_or(|level| Body::item_at(level, spawner.at).is_some()),
    };
    if spawner.area == Vec3::ZERO && !spawner.makes.iter().all(has_room) {
        fields.value().warn("nothing can appear here: it is in a solid, or out of bounds");
    }
}

/// `first` appear at the start, and more only if the spawner `repeats`.
fn wave(fields: &Fields, first: u16, repeats: bool, names: &Names) -> Wave {
    let (total, cleared) = (fields.get("total"), fields.get("cleared"));
    let wave = Wave {
        when: names.on_server().condition(fields.get("when")),
        total: total.at_least(first).integer(),
        cleared: outcomes::delivered(cleared, Delivery::to(Bearer::Nobody), names),
    };
    if !repeats && wave.total.is_some_and(|total| total > first) {
        total.error(format_args!("with no `interval` it makes only its first {first}"));
    }
    if !repeats && first == 0 && !cleared.is_present() {
        fields.get("first").warn("with `first = 0` and no `interval`, this spawner makes nothing");
    }
    if repeats && !total.is_present() && cleared.is_present() {
        cleared.error("a spawner with an `interval` and no `total` is never cleared");
    }
    wave
}
