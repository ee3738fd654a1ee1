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
    Reloader, StartError,
    admin::{self, AdminRoom},
    clock::unix_seconds,
    core::{CoreConfig, CoreError, ServerCore},
    navigation::MeshCache,
    quic::RoomTransport,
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
        self.check_vacancy(&spec.name, !self.is_first(&spec))?;
        let loader = self.0.config.loader.as_ref().ok_or(OpenError::NoLoader)?;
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
        let seed =
            self.0.config.seed.map_or_else(|| random::bytes().map(u64::from_le_bytes), Ok)?;
        let world = World::new(game.clone(), seed);
        Ok(RoomSetup {
            header: Header::new(spec, unix_seconds(), game.rules().tick_rate()),
            game: Arc::new(GameData::new(Reload::new(source, game.clone()), &game)),
            world: if self.0.results.is_some() { world.holding_results() } else { world },
            seats: Vec::new(),
            recovery: RecoveryState::default(),
            kept: None,
        })
    }

    /// `reloader` is that of the room that this one replaces.
    pub(super) fn launch(
        &self,
        opening: RoomSetup,
        reloader: Option<Reloader>,
    ) -> Result<Arc<RoomHandle>, OpenError> {
        let (manager, config) = (&self.0, &self.0.config);
        let RoomSetup { header, game, world, seats, recovery, kept } = opening;
        let (spec, rate) = (header.room.clone(), header.tick_rate);
        let mut settings = config.room.clone();
        settings.name.clone_from(&spec.name);
        settings.max_players = spec.max_players.unwrap_or(settings.max_players);
        let default_fill = if self.is_first(&spec) {
            settings.fill
        } else {
            settings.fill.min(settings.max_players)
        };
        settings.fill = spec.fill.unwrap_or(default_fill);
        settings.epoch = Epoch::from(recovery.restores as u8);
        settings.bots_wait_for_people |= config.agones_port.is_some();
        settings.brain_seed =
            config.seed.map_or_else(|| random::bytes().map(u64::from_le_bytes), Ok)?;
        let meshes = MeshCache::new(config.meshes.clone(), settings.fill > 0);
        settings.run = u64::from_le_bytes(random::bytes()?);
        settings.seed_key = config.seed.is_none().then(random::bytes).transpose()?;
        let has_result = manager.results.iter().any(|it| it.contains(&recovery.match_id));
        let recorder = manager
            .journals
            .as_ref()
            .map(|_| Recorder::new(game, &world, seats.clone(), recovery.clone()));
        let core = ServerCore::new(world, settings)?;
        let nav = meshes.of(core.world().game());
        let core = core.with_nav(nav).with_seats(seats).with_recovery_state(recovery, has_result);
        let reloader = reloader
            .unwrap_or_else(|| Reloader::new(rate, manager.registry.failed_reloads(), meshes));

        let _adding = manager.adding.lock().unwrap_or_else(PoisonError::into_inner);
        // A limit that was lowered between two runs does not end matches.
        self.check_vacancy(&spec.name, kept.is_none() && !self.is_first(&spec))?;
        let thread = self.least_busy_thread();
        let ((admin_endpoint, admin_handle), (arrival_sender, arrivals)) =
            (admin::channel(), mpsc::unbounded_channel());
        let handle = Arc::new(RoomHandle {
            admin: Arc::new(AdminRoom::new(
                &spec,
                admin_handle,
                reloader.clone(),
                config.loader.clone(),
            )),
            status: Arc::new(Status::new(Instant::now(), &core)),
            reloader: reloader.clone(),
            thread,
            first_fingerprint: core.world().game().fingerprint(),
            arrivals: arrival_sender,
            control: watch::Sender::new(RoomControl::Run),
            spec,
        });
        let name = &handle.spec.name;
        tracing::info!(
            room = name,
            game = core.world().game().rules().name(),
            thread,
            "opened a room"
        );
        let journal =
            manager.journals.as_ref().zip(recorder).map(|(all, it)| all.begin(header, it, kept));
        let room = Room {
            name: name.clone(),
            recording: Recording::new(name, &core, journal, manager.results.clone()),
            core,
            schedule: TickSchedule::new(rate),
            transport: RoomTransport::new(
                name,
                manager.port.clone(),
                manager.registry.connection_metrics(),
            ),
            arrivals,
            control: handle.control.subscribe(),
            status: handle.status.clone(),
            metrics: manager.registry.room_metrics(),
            reloader,
            admin_endpoint,
            bans: manager.bans.clone(),
            shutdown_reason: self.shutdown_reason(),
            expiry: (!self.is_first(&handle.spec)).then_some(config.room_expiry),
            occupied_at: Duration::ZERO,
            plays_one_match: config.agones_port.is_some() && self.is_first(&handle.spec),
            last_match: None,
        };
        manager.open.insert(name.clone(), handle.clone());
        manager.running.send_modify(|count| *count += 1);
        let mut is_serving = manager.is_serving.subscribe();
        let task = manager.threads[thread].runtime.spawn(async move {
            drop(is_serving.wait_for(|&it| it).await);
            room.run().await;
        });
        manager.threads[thread].runtime.spawn(self.clone().supervise(handle.clone(), task));
        Ok(handle)
    }

    async fn supervise(self, room: Arc<RoomHandle>, task: JoinHandle<()>) {
        let has_crashed = task.await.is_err();
        let was_open =
            self.0.open.remove_if(&room.spec.name, |_, it| Arc::ptr_eq(it, &room)).is_some();
        self.0.running.send_modify(|count| *count -= 1);
        if !has_crashed {
            return;
        }
        self.0.registry.room_crashes().increment(1);
        tracing::error!(room = room.spec.name, "a room crashed; its journal is set aside");
        if was_open && self.is_first(&room.spec) {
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
            tracing::error!(
                room = first.name,
                error = error.in_full(),
                "cannot open the room afresh"
            );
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
        } else if is_limited && self.all().len() >= self.0.config.limits.rooms {
            Err(OpenError::TooMany(self.0.config.limits.rooms))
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
