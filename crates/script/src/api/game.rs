//! `game`, and the level's points and zones.

use gavel_protocol::{
    Blocker, BlockerKind, DefId, EntityId, EntityKind, GameEventId, Holder, MatchStage, Op,
    PlaceId, PlayerId, TeamId, Text, Winner,
};
use gavel_sim::{Place, Query, ScriptValue, Spawn, defs::Prefab, inspection::Subject};
use glam::Vec3;
use mlua::{LuaString, Result, Value};

use super::{
    bodies::{KINDS, name_of},
    declare, variables,
};
use crate::{
    convert::{FromScript, Name, Options, Position, Ticks, ToScript, choice, record},
    handle::Handle,
    host::{Host, fault, unknown, within},
};

/// What a ray through the level costs, and anything else that needs some.
pub(super) const STEPS_PER_RAY: usize = 40;

declare! { GAME of ["Game"], |h|
    /// The name of the mode that is played.
    "mode: string" => h.rules().mode();
    /// The mode's `settings`, which cannot be changed.
    "settings: Settings" => h.sandbox.settings.clone();
    /// The players' teams.
    "teams: { Team }" => h.sandbox.teams.clone();
    /// The room's variables.
    "vars: RoomVariables" => Handle::Variables(Holder::Room);
    /// Whether it is play, and not the lobby, the warm-up or the results.
    "playing: boolean" => h.game.status().stage == MatchStage::Play && !h.world().is_decided();
    /// The seconds since play began.
    "time: number" => Ticks(h.game.age());
    /// The seconds that are left on the round's clock, or with no rounds on the match's.
    "time_left: number?" => h.world().clock_ends_at().map(|at| Ticks(h.game.tick().until(at)));
    /// Where the round stands.
    "round: Round" => {
        let it = h.game.round();
        record!(h, { number: it.number, stage: it.stage.key(), swapped: it.swapped, overtime: it.overtime })
    };
    /// Those who play, or those of one team, in the order in which they came.
    "players(team: Team?): { Player }" => players(h, |_| true)?;
    /// The same, without the dead.
    "living(team: Team?): { Player }" => players(h, gavel_sim::Character::is_alive)?;
    /// A team's variables.
    "team_vars(team: Team): TeamVariables" => Handle::Variables(h.arg::<TeamId>()?.into());
    /// The team that has the side of this one now: itself, until sides are swapped.
    "team_on(side: Team): Team" => {
        let side = h.arg()?;
        h.rules().player_teams().find(|&it| h.game.side_of(it) == side).unwrap_or(side)
    };
    /// A team's points.
    "points(team: Team): number" => h.game.status().team_points.get(h.arg::<TeamId>()?.index()).copied().unwrap_or(0);
    /// Adds to a team's points.
    "award(team: Team, points: number)" => h.game.award_team(h.arg()?, h.arg()?);
    /// Sets a team's points.
    "set_points(team: Team, points: number)" => h.game.set_team_points(h.arg()?, h.arg()?);
    /// The team, or with no teams the player, that alone has the most points.
    "leader(): Winner?" => h.game.leader();
    /// Ends the match. With no winner it is drawn.
    "end_match(winner: Winner?): Refusal?" => h.game.end_match(h.arg()?);
    /// Ends the match, and all the players lose it.
    "lose_match(): Refusal?" => h.game.end_match(Winner::Nobody);
    /// Ends the round, and gives its winner a point. With no winner it is drawn.
    "end_round(winner: Winner?): Refusal?" => h.game.end_round(h.arg()?);
    /// Has the clock run out so many seconds from now, and shows it as overtime.
    "overtime(seconds: number)" => h.game.overtime(h.arg::<Ticks>()?.0);
    /// Adds to the clock.
    "add_time(seconds: number)" => h.game.add_time(h.arg::<Ticks>()?.0);
    /// Calls `on_timer` once, in place of any timer of this name and subject. A subject is any value but a table.
    "after(name: string, seconds: number, subject: any?)" => start_timer(h, false)?;
    /// The same, again and again.
    "every(name: string, seconds: number, subject: any?)" => start_timer(h, true)?;
    /// Stops a timer.
    "cancel(name: string, subject: any?)" => h.game.stop_timer(&h.arg::<Name>()?.0, timer_subject(h)?.as_ref());
    /// The seconds that a timer has left, if it is running.
    "timer(name: string, subject: any?): number?" => h.game.timer_left(&h.arg::<Name>()?.0, timer_subject(h)?.as_ref()).map(Ticks);
    /// The level's point or zone of this name.
    "place(name: PlaceName): Place" => {
        let (name, places) = (h.arg::<String>()?, h.world().game().places());
        places.id(&name).map_or_else(|| unknown("point or zone", &name, places.names()), Ok)?
    };
    /// Those with this tag, or all: the points and then the zones, each in the order of the level's file.
    "places(tag: PlaceTag?): { Place }" => {
        let (tag, places) = (h.arg::<Option<String>>()?, h.world().game().places());
        h.charge(places.len() / 4)?;
        Vec::from_iter(places.iter().filter(|(_, it)| tag.iter().all(|tag| it.tags.contains(tag))).map(|(id, _)| id))
    };
    /// Makes a plain entity. This and the next five give a refusal in its place if there is no room.
    "spawn(name: EntityName, at: Position, options: SpawnOptions?): (Entity?, Refusal?)" => spawn(h, Prefab::Plain)?;
    /// Makes an NPC, or an object that can be broken.
    "spawn_character(class: ClassName, at: Position, options: SpawnOptions?): (Entity?, Refusal?)" => spawn(h, Prefab::Character)?;
    /// Puts a pickup on the ground.
    "spawn_pickup(name: PickupName, at: Position): (Entity?, Refusal?)" => spawn(h, Prefab::Pickup)?;
    /// Puts a weapon on the ground.
    "spawn_weapon(name: WeaponName, at: Position): (Entity?, Refusal?)" => spawn(h, Prefab::Weapon)?;
    /// Puts one of an item on the ground.
    "spawn_item(name: ItemName, at: Position): (Entity?, Refusal?)" => spawn(h, |item| Prefab::Stack(item, 1))?;
    /// Leaves a lasting area.
    "spawn_area(name: AreaName, at: Position, options: SpawnOptions?): (Entity?, Refusal?)" => spawn(h, Prefab::Area)?;
    /// The entities that match all that the query gives, the oldest first.
    "find(query: Query): { Entity }" => find(h)?;
    /// What would stop a shot between two points.
    "ray(from: vector, to: vector, ignoring: Body?): RayHit?" => {
        h.charge(STEPS_PER_RAY).and(h.charge_for_entities())?;
        match h.game.ray(h.arg()?, h.arg()?, h.arg()?) {
            Some(it) => record!(h, { position: it.at, entity: it.entity, prop: it.prop }),
            None => Value::Nil,
        }
    };
    /// The floor below a point, or the point itself if there is none.
    "ground(at: vector): vector" => h.charge(STEPS_PER_RAY).and(h.arg()).map(|at| h.game.ground_below(at))?;
    /// Has a prop, such as a door, go to one of its states.
    "play(prop: PropName, state: string)" => {
        h.charge(STEPS_PER_RAY)?;
        let (prop, name) = (h.arg()?, h.arg::<String>()?);
        let states = &h.rules().props()[prop].states;
        let state = states.id(&name).map_or_else(|| unknown("state of the prop", &name, states.names()), Ok)?;
        h.game.play_prop(prop, state)
    };
    /// Has every client show or play a cue.
    "cue(name: CueName, at: Position)" => h.game.cue(h.arg()?, h.arg::<Position>()?.0);
    /// Emits one of the game's events. Its audience is reckoned from whom it is about.
    "emit(name: EventName, fields: { [string]: any }?, about: (Body | Team)?)" => emit(h)?;
    /// Sends chat, or one of the game's messages, to a player or to all.
    "send(action: ActionName, body: string, to: Player?): Refusal?" => {
        let (action, body) = (h.arg::<String>()?, h.arg::<LuaString>()?);
        h.charge(STEPS_PER_RAY + h.world().players().count())?;
        h.game.send(&action, h.arg()?, &body.as_bytes())
    };
    /// A refusal for a hook to return, with the sentence that the player is shown.
    "refuse(reason: TextName): Refusal" => refusal(h)?;
    /// The same with a term, such as `"money", have, ">=", price`. It gives nothing if the comparison holds.
    "refuse_unless(reason: TextName, term: string, have: number, op: Comparison, want: number): Refusal?" => {
        let (refusal, Name(term)) = (refusal(h)?, h.arg()?);
        let (have, op, want): (f32, Op, f32) = (h.arg()?, h.arg()?, h.arg()?);
        (!op.holds(have, want)).then(|| refusal.with_term(term, have, op, want))
    };
}

declare! { PLACE of ["Place"], |h|
    /// Its name in the level.
    "name: PlaceName" => h.world().game().places().name(h.arg()?);
    /// A zone's is the middle of its floor.
    "position: vector" => place(h)?.at;
    /// In degrees, where 0 is along -z and 90 along -x.
    "facing: number" => place(h)?.yaw;
    /// Of the largest circle that fits in a zone, or 0 for a point.
    "radius: number" => place(h)?.radius();
    /// The team that the level gives it. After sides are swapped, `game.team_on` tells who has that side.
    "team: Team?" => place(h)?.team;
    /// Whether the level gives it this tag.
    "has_tag(tag: PlaceTag): boolean" => place(h)?.tags.contains(&h.arg()?);
    /// Whether a point is in the zone.
    "contains(point: vector): boolean" => place(h)?.contains(h.arg()?);
    /// The living players whose feet are in the zone.
    "players(): { Player }" => {
        h.charge_for_entities()?;
        Vec::from_iter(h.game.occupants(h.arg()?).filter_map(|it| it.player))
    };
    /// The bodies of those, and of the NPCs in it.
    "bodies(): { Entity }" => {
        h.charge_for_entities()?;
        Vec::from_iter(h.game.occupants(h.arg()?).map(|it| it.entity))
    };
}

fn place<'h>(host: &'h Host) -> Result<&'h Place> {
    Ok(&host.world().game().places()[host.arg::<PlaceId>()?])
}

fn players(host: &Host, is_wanted: fn(&gavel_sim::Character) -> bool) -> Result<Vec<PlayerId>> {
    let team: Option<TeamId> = host.arg()?;
    host.charge(host.world().players().count() / 4)?;
    let all = host
        .game
        .players()
        .filter(|(info, it)| is_wanted(it) && (team.is_none() || info.team == team));
    Ok(all.map(|(info, _)| info.id).collect())
}

fn refusal(host: &Host) -> Result<Blocker> {
    let reason: Text = host.arg()?;
    let name = reason.key.strip_prefix("text.").unwrap_or(&reason.key).to_owned();
    Ok(Blocker { reason: Some(reason), ..Blocker::new(BlockerKind::Mode, name) })
}

fn timer_subject(host: &Host) -> Result<Option<ScriptValue>> {
    host.charge(host.game.timer_count() / 4)?;
    match host.arg()? {
        Value::Table(_) => fault("a timer's subject cannot be a table"),
        text @ Value::String(_) => Ok(Some(ScriptValue::Text(Name::read(text, host)?.0))),
        other => FromScript::read(other, host),
    }
}

fn start_timer(host: &mut Host, repeats: bool) -> Result<()> {
    let (Name(name), Ticks(ticks)) = (host.arg()?, host.arg()?);
    host.game.start_timer(&name, timer_subject(host)?, ticks, repeats).or_else(fault)
}

fn spawn<I: FromScript>(host: &mut Host, prefab: fn(I) -> Prefab) -> Result<Option<EntityId>> {
    host.charge(STEPS_PER_RAY).and(host.charge_for_entities())?;
    let (def, Position(at, yaw), options): (I, _, Options) =
        (host.arg()?, host.arg()?, host.arg()?);
    let spawn = Spawn {
        yaw: options.get::<Option<_>>("facing", host)?.or(yaw).unwrap_or_default(),
        team: options.get("team", host)?,
        owner: options.get("owner", host)?,
        ..Spawn::new(prefab(def), at)
    };
    options.finish()?;
    let spawned = host.game.spawn(&spawn);
    host.second = Some(spawned.clone().err().write(host)?);
    Ok(spawned.ok())
}

fn find(host: &Host) -> Result<Vec<EntityId>> {
    host.charge(host.world().entity_count())?;
    let options: Options = host.arg()?;
    let near = options.get::<Option<Position>>("near", host)?.map(|it| it.0);
    let within: Option<(Vec3, f32)> = match (near, options.get("radius", host)?) {
        (Some(_), None) | (None, Some(_)) => return fault("give `near` and `radius` together"),
        (near, radius) => near.zip(radius),
    };
    let kind: Option<String> = options.get("kind", host)?;
    let kind: Option<EntityKind> =
        kind.map(|it| choice("kind of entity", &it, KINDS)).transpose()?;
    let (team, tag) = (options.get("team", host)?, options.get("tag", host)?);
    let name: Option<String> = options.get("name", host)?;
    options.finish()?;
    let all = host.game.find(Query { within, team, tag, kind, entity: None });
    Ok(all.filter(|it| name.iter().all(|name| name_of(it, host) == name)).map(|it| it.id).collect())
}

fn emit(host: &mut Host) -> Result<()> {
    host.charge(STEPS_PER_RAY + host.world().players().count())?;
    let (event, given): (GameEventId, Option<Value>) = (host.arg()?, host.arg()?);
    let about = match host.arg()? {
        Value::Nil => Holder::Room,
        team @ Value::String(_) => TeamId::read(team, host)?.into(),
        body => match Subject::read(body, host)? {
            Subject::Player(player) => player.into(),
            Subject::Entity(entity) => entity.into(),
        },
    };
    let fields = &host.rules().events()[event].fields;
    let mut values = vec![None; fields.len()];
    if let Some(given) = given {
        let Value::Table(given) = given else {
            return crate::convert::expected("a table of fields", &given);
        };
        given.for_each(|key: Value, value| {
            let key = String::read(key, host)?;
            let Some(index) = fields.iter().position(|it| it.name == key) else {
                return unknown("field", &key, fields.iter().map(|it| &*it.name));
            };
            values[index] = within(variables::read(host, value, fields[index].value_type), || {
                format!("`{key}`")
            })?;
            Ok(())
        })?;
    }
    host.game.emit(event, about, &values).or_else(fault)
}
