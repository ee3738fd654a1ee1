//! The JSON reports about a room. Each field's name is part of the API.

use std::{collections::BTreeMap, net::IpAddr, path::PathBuf, sync::Arc};

use gavel_protocol::{
    DefId, EntityId, EntityKind, EntityView, MatchStage, PlayerId, Score, Tick, to_metres,
};
use gavel_sim::{Game, Rules, World};
use serde::{Serialize, Serializer};

use super::{AdminContext, history::milliseconds};
use crate::RoomSpec;

#[derive(Serialize)]
pub(in crate::admin) struct Summary {
    name: String,
    listed: bool,
    game: String,
    map: Option<PathBuf>,
    fingerprint: String,
    mode: String,
    table: String,
    tick: Tick,
    tick_rate: u32,
    stage: MatchStage,
    seconds_left: Option<f32>,
    phase: String,
    phases: Vec<String>,
    teams: Vec<String>,
    players: usize,
    max_players: usize,
    bots: usize,
    enemies: usize,
}

#[derive(Serialize)]
pub(in crate::admin) struct Roster {
    tick: Tick,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Player {
    id: PlayerId,
    name: String,
    identity: Option<String>,
    address: Option<IpAddr>,
    class: String,
    team: Option<String>,
    bot: bool,
    spectator: bool,
    away: bool,
    alive: bool,
    score: Score,
    connection: Option<Connection>,
}

#[derive(Serialize)]
struct Connection {
    rtt_ms: f32,
    received_bytes: u64,
    sent_bytes: u64,
    backlog_bytes: usize,
}

/// Names are looked up as it is written, away from the room's thread.
pub(in crate::admin) struct EntityList {
    tick: Tick,
    game: Arc<Game>,
    views: Vec<EntityView>,
}

#[derive(Serialize)]
struct Entity<'a> {
    id: EntityId,
    kind: EntityKind,
    name: &'a str,
    player: Option<PlayerId>,
    team: Option<&'a str>,
    position: [f32; 3],
    yaw: f32,
    health: u32,
    max_health: u32,
    radius: Option<f32>,
}

impl AdminContext<'_> {
    pub fn summary(&self, spec: RoomSpec) -> Summary {
        let (world, status) = (self.core.world(), self.core.world().status());
        let rules = world.game().rules();
        Summary {
            name: spec.name,
            listed: spec.listed,
            map: spec.map,
            game: rules.name().to_owned(),
            fingerprint: format!("{:016x}", world.game().fingerprint()),
            mode: rules.mode().to_owned(),
            table: rules.table().to_owned(),
            tick: world.tick(),
            tick_rate: rules.tick_rate().hz(),
            stage: status.stage,
            seconds_left: status
                .ends_at
                .map(|at| rules.tick_rate().seconds(world.tick().until(at))),
            phase: rules.phases().name(status.phase).to_owned(),
            phases: rules.phases().names().map(str::to_owned).collect(),
            teams: rules.player_teams().map(|it| rules.teams().name(it).to_owned()).collect(),
            players: self.core.players(),
            max_players: self.core.config.max_players,
            bots: world.bots().count(),
            enemies: self.core.brains().enemies(),
        }
    }

    pub fn roster(&self) -> Roster {
        let (world, rules) = (self.core.world(), self.core.world().game().rules());
        let sessions: BTreeMap<_, _> = self.core.sessions().map(|it| (it.player, it)).collect();
        let players = world.players().map(|info| Player {
            id: info.id,
            name: info.name.clone(),
            identity: self.core.credentials(info.id).and_then(|(it, _)| it.map(str::to_owned)),
            address: self.core.credentials(info.id).and_then(|(_, it)| it),
            class: rules.classes().name(info.class).to_owned(),
            team: info.team.map(|team| rules.teams().name(team).to_owned()),
            bot: info.bot,
            spectator: info.spectator,
            away: info.away,
            alive: world.character(info.id).is_some_and(|it| it.is_alive()),
            score: info.score,
            connection: sessions.get(&info.id).map(|session| Connection {
                rtt_ms: milliseconds((self.rtt)(session.connection)),
                received_bytes: session.bytes_in,
                sent_bytes: session.bytes_out,
                backlog_bytes: session.backlog_bytes,
            }),
        });
        Roster { tick: world.tick(), players: players.collect() }
    }
}

impl EntityList {
    pub fn of(world: &World) -> Self {
        let mut views = Vec::new();
        world.entities(&mut views);
        Self { tick: world.tick(), game: Arc::clone(world.game()), views }
    }
}

impl Serialize for EntityList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Named<'a> {
            tick: Tick,
            entities: Vec<Entity<'a>>,
        }
        let entities = self.views.iter().map(|it| Entity::new(it, self.game.rules())).collect();
        Named { tick: self.tick, entities }.serialize(serializer)
    }
}

impl<'a> Entity<'a> {
    fn new(view: &EntityView, rules: &'a Rules) -> Self {
        let table = rules.table_of(view.kind.def_kind());
        let area = (view.kind == EntityKind::Area).then(|| DefId::from_index(view.def.into()));
        Self {
            id: view.id,
            kind: view.kind,
            name: table.and_then(|it| it.name_at(view.def.into())).unwrap_or_default(),
            player: view.player,
            team: view.team.map(|team| rules.teams().name(team)),
            position: to_metres(view.position).to_array(),
            yaw: view.yaw.radians(),
            health: view.health,
            max_health: view.max_health,
            radius: area.and_then(|id| rules.areas().get(id)).map(|def| def.radius),
        }
    }
}
