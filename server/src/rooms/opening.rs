//! Opens a room, gives it a thread, and supervises it.

use std::{
    path::PathBuf,
    sync::{Arc, PoisonError},
    time::{Duration, Instant},
};

use gavel_journal::{GameData, Header, Recorder, RecoveryState, RoomSpec, Seat};
use gavel_protocol::{Epoch, stream::MAX_ROOM_BYTES};
use gavel_sim::{Diagnostic, Game, Reload, Severity, Source, World};
use tokio::{
    sync::{mpsc, watch},
    task::{JoinHandle, spawn_blocking},
    time::sleep,
};

use super::{RoomControl, RoomHandle, Rooms, Status, recording::Recording, task::Room};
use crate::{
    Reloader, ServerConfig, StartError,
    admin::{self, AdminRecords},
    clock::unix_seconds,
    core::{CoreConfig, CoreError, ServerCore},
    navigation::MeshCache,
    net::RoomTransport,
    random,
    schedule::TickSchedule,
};

/// Before the first room is opened again, so that one that always crashes does not spin. It doubles
/// while the room's files are at fault.
const FIRST_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(60);

/// A room could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("a room's name is 1 to {MAX_ROOM_BYTES} ASCII letters, digits, - and _")]
    Name,
    #[error("a room has 1 to {} places", CoreConfig::MAX_PLAYERS)]
    Places,
    #[error("there is a room {0:?} already")]
    Taken(String),
    #[error("the server has its limit of {0} rooms")]
    TooMany(usize),
    #[error("the server is shutting down")]
    Draining,
    #[error("this server has no files to load a game from")]
    NoLoader,
    #[error("{0}")]
    Unreadable(String),
    #[error("the game's data has errors")]
    Game(Vec<Diagnostic>),
    #[error(transparent)]
    Room(#[from] CoreError),
    #[error("{0}")]
    System(String),
}

impl OpenError {
    /// With the first fault of a game that has any.
    pub(crate) fn in_full(&self) -> String {
        let Self::Game(faults) = self else { return self.to_string() };
        let first = faults.iter().find(|it| it.severity == Severity::Error);
        first.map_or_else(|| self.to_string(), |fault| format!("{self}: {fault}"))
    }
}

/// All that a room begins with, whether it is new or restored.
pub(super) struct RoomSetup {
    pub header: Header,
    pub game: Arc<GameData>,
    pub world: World,
    pub seats: Vec<Seat>,
    pub recovery: RecoveryState,
    /// Its journal, and the length of the whole records in that.
    pub kept: Option<(PathBuf, u64)>,
}

impl Rooms {
    /// Loads a game, and opens a room that plays it. It blocks, perhaps for seconds.
    pub fn open(&self, spec: RoomSpec) -> Result<(), OpenError> {
        if spec.max_players.is_some_and(|it| !(1..=CoreConfig::MAX_PLAYERS).contains(&it)) {
            return Err(OpenError::Places);
        }
        self.load_and_open(spec, None)
    }

    fn load_and_open(&self, spec: RoomSpec, reloader: Option<Reloader>) -> Result<(), OpenError> {
        self.check_vacancy(&spec.name, !self.context.is_first_room(&spec))?;
        let loader = self.context.config.loader.as_ref().ok_or(OpenError::NoLoader)?;
        let (loaded, source) =
            loader.load(&spec).map_err(|it| OpenError::Unreadable(it.to_string()))?;
        let (game, source) = loaded.game.zip(source).ok_or(OpenError::Game(loaded.diagnostics))?;
        self.launch(self.new_setup(spec, &source, game)?, reloader).map(drop)
    }

    pub(super) fn new_setup(
        &self,
        spec: RoomSpec,
        source: &Source,
        game: Arc<Game>,
    ) -> Result<RoomSetup, OpenError> {
        let world = World::new(game.clone(), self.seed()?);
        Ok(RoomSetup {
            header: Header::new(spec, unix_seconds(), game.rules().tick_rate()),
            game: Arc::new(GameData::new(Reload::new(source, game.clone()), &game)),
            world: if self.context.results.is_some() { world.holding_results() } else { world },
            seats: Vec::new(),
            recovery: RecoveryState::default(),
            kept: None,
        })
    }

    fn seed(&self) -> Result<u64, StartError> {
        self.context.config.seed.map_or_else(|| random::bytes().map(u64::from_le_bytes), Ok)
    }

    fn core_config(
        &self,
        spec: &RoomSpec,
        recovery: &RecoveryState,
    ) -> Result<CoreConfig, StartError> {
        let ServerConfig { room, agones_port, seed, .. } = &self.context.config;
        let max_players = spec.max_players.unwrap_or(room.max_players);
        let is_first = self.context.is_first_room(spec);
        Ok(CoreConfig {
            name: spec.name.clone(),
            max_players,
            fill: spec.fill.unwrap_or(if is_first {
                room.fill
            } else {
                room.fill.min(max_players)
            }),
            epoch: Epoch::from(recovery.restores as u8),
            bots_wait_for_people: room.bots_wait_for_people || agones_port.is_some(),
            brain_seed: self.seed()?,
            run: u64::from_le_bytes(random::bytes()?),
            seed_key: seed.is_none().then(random::bytes).transpose()?,
            ..*room
        })
    }

    /// `reloader` is that of the room that this one replaces.
    pub(super) fn launch(
        &self,
        opening: RoomSetup,
        reloader: Option<Reloader>,
    ) -> Result<Arc<RoomHandle>, OpenError> {
        let (context, config) = (&self.context, &self.context.config);
        let RoomSetup { header, game, world, seats, recovery, kept } = opening;
        let (spec, rate) = (header.room.clone(), header.tick_rate);
        let is_first = context.is_first_room(&spec);
        let settings = self.core_config(&spec, &recovery)?;
        let meshes = MeshCache::new(config.meshes.clone(), settings.fill > 0);
        let has_result = context.results.iter().any(|it| it.contains(&recovery.match_id));
        let record = |_| Recorder::new(game, &world, seats.clone(), recovery.clone());
        let recorder = context.journals.as_ref().map(record);
        let core = ServerCore::new(world, settings)?;
        let nav = meshes.of(core.world().game());
        let core = core.with_nav(nav).with_seats(seats).with_recovery_state(recovery, has_result);
        let failures = context.metrics.failed_reloads.clone();
        let reloader = reloader.unwrap_or_else(|| Reloader::new(rate, failures, meshes));

        let _adding = self.manager.adding.lock().unwrap_or_else(PoisonError::into_inner);
        // A limit that was lowered between two runs does not end matches.
        self.check_vacancy(&spec.name, kept.is_none() && !is_first)?;
        let (name, thread) = (spec.name.clone(), self.least_busy_thread());
        let (admin_endpoint, admin) = admin::channel();
        let (arrival_sender, arrivals) = mpsc::unbounded_channel();
        let game = core.world().game();
        let handle = Arc::new(RoomHandle {
            spec,
            status: Status::new(Instant::now(), &core),
            admin,
            admin_records: AdminRecords::default(),
            reloader,
            thread,
            first_fingerprint: game.fingerprint(),
            arrivals: arrival_sender,
            control: watch::Sender::new(RoomControl::Run),
        });
        tracing::info!(room = name, game = game.rules().name(), thread, "opened a room");
        let journal =
            context.journals.as_ref().zip(recorder).map(|(all, it)| all.begin(header, it, kept));
        let room = Room {
            handle: handle.clone(),
            context: context.clone(),
            recording: Recording::new(&name, &core, journal, context.results.clone()),
            core,
            schedule: TickSchedule::new(rate),
            transport: RoomTransport::new(&name, context.clone()),
            arrivals,
            metrics: context.metrics.for_room(),
            admin_endpoint,
            occupied_at: Duration::ZERO,
            last_match: None,
        };
        self.manager.open.insert(name, handle.clone());
        self.manager.running.send_modify(|count| *count += 1);
        let mut is_serving = self.manager.is_serving.subscribe();
        let task = context.threads[thread].spawn(async move {
            drop(is_serving.wait_for(|&it| it).await);
            room.run().await;
        });
        context.threads[thread].spawn(self.clone().supervise(handle.clone(), task));
        Ok(handle)
    }

    async fn supervise(self, room: Arc<RoomHandle>, task: JoinHandle<()>) {
        let has_crashed = task.await.is_err();
        let was_open =
            self.manager.open.remove_if(&room.spec.name, |_, it| Arc::ptr_eq(it, &room)).is_some();
        self.manager.running.send_modify(|count| *count -= 1);
        if !has_crashed {
            return;
        }
        self.context.metrics.room_crashes.increment(1);
        tracing::error!(room = room.spec.name, "a room crashed; its journal is set aside");
        if was_open && self.context.is_first_room(&room.spec) {
            self.reopen(&room.spec, &room.reloader).await;
        }
    }

    pub(super) async fn reopen(&self, first: &RoomSpec, reloader: &Reloader) {
        let mut backoff = FIRST_BACKOFF;
        loop {
            sleep(backoff).await;
            let (rooms, spec, reloader) = (self.clone(), first.clone(), reloader.clone());
            let opened = spawn_blocking(move || rooms.load_and_open(spec, Some(reloader))).await;
            let Ok(Err(error)) = opened else { return };
            if matches!(error, OpenError::Draining | OpenError::Taken(_)) {
                return;
            }
            let error = error.in_full();
            tracing::error!(room = first.name, error, "cannot open the room afresh");
            backoff = (backoff * 2).min(MAX_BACKOFF);
        }
    }

    fn check_vacancy(&self, name: &str, is_limited: bool) -> Result<(), OpenError> {
        let is_fit = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if !(1..=MAX_ROOM_BYTES).contains(&name.len()) || !name.bytes().all(is_fit) {
            Err(OpenError::Name)
        } else if self.is_draining() {
            Err(OpenError::Draining)
        } else if self.get(name).is_some() {
            Err(OpenError::Taken(name.to_owned()))
        } else if is_limited && self.all().len() >= self.context.config.limits.rooms {
            Err(OpenError::TooMany(self.context.config.limits.rooms))
        } else {
            Ok(())
        }
    }
}

impl From<StartError> for OpenError {
    fn from(error: StartError) -> Self {
        Self::System(error.to_string())
    }
}
