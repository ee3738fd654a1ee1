//! What a journal holds. Every field's name is part of the format.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use gavel_protocol::{
    Close, CloseReason, EntityView, Event, MatchStatus, PlayerId, PlayerInfo, Tick, TickRate,
};
use gavel_sim::{
    Audience, EndCause, Game, MatchResult, Modes, Reload, Renames, SIM_VERSION, Source, TickInput,
    World,
};
use serde::{Deserialize, Serialize};

use crate::JournalError;

/// One record after the header.
#[derive(Clone, Debug)]
pub enum Record {
    /// The game of the next checkpoint, or of the next tick that is marked as reloaded.
    Game(Arc<GameData>),
    Checkpoint(Checkpoint),
    Ticks(Vec<TickRecord>),
    End(End),
}

impl Record {
    /// With its inputs, and all that viewers are shown, in the ids of the game as it loads today.
    /// `renames` come from [`Renames::from_names`]. What names a definition that is gone is left
    /// out. An intent's subject is a plain number, and stays as it is.
    pub fn renamed(mut self, renames: Option<&Renames>) -> Self {
        match (&mut self, renames) {
            (Self::Checkpoint(Checkpoint { roster, status, recap, .. }), Some(renames)) => {
                *roster = renames.carry(roster).unwrap_or_default();
                *status = renames.carry(status).unwrap_or_default();
                *recap = renames.carry(recap).unwrap_or_default();
            }
            (Self::Ticks(ticks), Some(renames)) => {
                for TickRecord { input, events, snapshot, .. } in ticks {
                    *input = renames.carry(input).unwrap_or_default();
                    *events = renames.carry(events).unwrap_or_default();
                    for entities in snapshot.iter_mut() {
                        *entities = entities.iter().filter_map(|it| renames.entity(it)).collect();
                    }
                }
            }
            (Self::Game(_) | Self::End(_), _) | (_, None) => {}
        }
        self
    }
}

/// How a room was asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoomSpec {
    pub name: String,
    /// A folder, or the name of an embedded game.
    pub game: String,
    pub map: Option<PathBuf>,
    pub table: String,
    /// With none, the game's first.
    #[serde(default)]
    pub mode: Option<String>,
    /// By default these two are the server's.
    pub max_players: Option<usize>,
    pub fill: Option<usize>,
    /// Whether a client that names no room may be put in it.
    pub listed: bool,
}

impl RoomSpec {
    pub fn new(name: impl Into<String>, game: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            game: game.into(),
            map: None,
            table: Source::DEFAULT_TABLE.to_owned(),
            mode: None,
            max_players: None,
            fill: None,
            listed: true,
        }
    }

    /// `source`, in this room's mode and by its gating table.
    pub fn apply_to(&self, source: Source) -> Source {
        self.mode.iter().fold(source.with_table(&self.table), |it, mode| it.with_mode(mode))
    }
}

/// The first record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub gavel_version: String,
    pub sim_version: u32,
    pub room: RoomSpec,
    /// When the file was begun, in seconds since 1970.
    pub began_at: u64,
    pub tick_rate: TickRate,
}

impl Header {
    /// `began_at` is in seconds since 1970.
    pub fn new(room: RoomSpec, began_at: u64, tick_rate: TickRate) -> Self {
        let gavel_version = env!("CARGO_PKG_VERSION").to_owned();
        Self { gavel_version, sim_version: SIM_VERSION, room, began_at, tick_rate }
    }
}

/// A game's files, and the names that its ids stood for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameData {
    pub name: String,
    pub(crate) fingerprint: u64,
    pub source: Reload,
    /// By table, in the order of ids.
    pub names: BTreeMap<String, Vec<String>>,
}

impl GameData {
    /// `game` must be what `source` loads as.
    pub fn new(source: Reload, game: &Game) -> Self {
        let names = game.rules().names().into_iter().map(|(table, names)| {
            (table.to_owned(), names.into_iter().map(str::to_owned).collect())
        });
        let name = game.rules().name().to_owned();
        Self { name, fingerprint: game.fingerprint(), source, names: names.collect() }
    }

    /// [`Game::fingerprint`], as the release that recorded it worked it out.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// What an id of that table stood for.
    pub fn name_of(&self, table: &str, id: u16) -> Option<String> {
        self.names.get(table)?.get(usize::from(id)).cloned()
    }

    /// Builds the game from the files that the journal holds.
    pub fn load(&self, rate: TickRate, modes: &Modes) -> Result<Arc<Game>, JournalError> {
        let game = self.source.load(rate, modes).into_game();
        game.map_err(|error| JournalError::Game(error.to_string()))
    }
}

/// A person's seat in a room. It holds no secret that would let its reader take that seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub player: PlayerId,
    /// The `sub` of its join token.
    pub identity: Option<String>,
    /// Its token lets it only watch.
    pub watch_only: bool,
    /// The SHA-256 of its resume secret.
    #[serde(with = "serde_bytes")]
    pub secret_hash: Option<[u8; 32]>,
}

/// Why a checkpoint was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckpointReason {
    /// The room opened, time passed, or the server is stopping.
    Routine,
    Restored,
    NextMatch,
    /// The room was empty before it, and those ticks are left out.
    Woken,
    /// The ticks before it were lost to a slow or full disk.
    Gap,
}

/// What a room needs after a restart, besides its world and its seats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RecoveryState {
    /// How often it has been restored.
    pub restores: u32,
    /// The id of its latest match, which that match's result is saved under.
    pub match_id: String,
    #[serde(default)]
    pub removals: Vec<Removal>,
}

impl RecoveryState {
    /// The number of the match that `match_id` names. It is 0 before the first.
    pub fn match_number(&self) -> u32 {
        self.match_id.rsplit_once('-').and_then(|(_, number)| number.parse().ok()).unwrap_or(0)
    }
}

/// Why somebody lost a seat, kept for a client that was not connected to hear it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    #[serde(with = "serde_bytes")]
    pub secret_hash: [u8; 32],
    code: u32,
    detail: String,
    /// When it is forgotten.
    pub until: Tick,
}

impl Removal {
    pub fn new(secret_hash: [u8; 32], close: &Close, until: Tick) -> Self {
        Self { secret_hash, code: close.reason.code(), detail: close.detail.clone(), until }
    }

    pub fn close(&self) -> Close {
        Close::new(CloseReason::from_code(self.code), &self.detail)
    }
}

/// A room after some tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub tick: Tick,
    #[serde(rename = "occasion")]
    pub reason: CheckpointReason,
    #[serde(rename = "lineage")]
    pub recovery: RecoveryState,
    pub seats: Vec<Seat>,
    /// These three are what a spectator who joined now would be told.
    pub roster: Vec<PlayerInfo>,
    pub status: MatchStatus,
    pub recap: Vec<Event>,
    /// The match's result, should the room never be restored.
    #[serde(default, rename = "owed")]
    pub(crate) fallback_result: Option<Box<MatchResult>>,
    /// From [`World::save`]. Only the same simulation version reads it.
    #[serde(with = "serde_bytes")]
    pub(crate) world: Vec<u8>,
}

impl Checkpoint {
    /// That of a match in play that has a person in it. It is abandoned until the match is decided.
    pub fn result(&self) -> Option<&MatchResult> {
        self.fallback_result.as_deref()
    }

    pub(crate) fn new(
        world: &World,
        seats: Vec<Seat>,
        reason: CheckpointReason,
        recovery: &RecoveryState,
    ) -> Self {
        Self {
            tick: world.tick(),
            reason,
            recovery: recovery.clone(),
            seats,
            roster: world.roster().collect(),
            status: world.status().clone(),
            recap: world.room_state_recap().collect(),
            fallback_result: world.result_if_stopped(EndCause::NotRestored).map(Box::new),
            world: world.save(),
        }
    }
}

/// An event, and who was to hear of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecordedEvent {
    pub to: Audience,
    pub event: Event,
}

/// One step. Ticks between two of these had no player, no input and no event.
#[derive(Clone, Debug, Default)]
pub struct TickRecord {
    pub tick: Tick,
    /// Without its reload.
    pub input: TickInput,
    /// The step hot reloaded the last game before it in the journal.
    pub reloaded: bool,
    /// Seats that were taken or changed.
    pub seated: Vec<Seat>,
    pub events: Vec<RecordedEvent>,
    /// Every entity, about twenty times a second.
    pub snapshot: Option<Vec<EntityView>>,
    /// A hash of every entity's public state.
    pub(crate) digest: u32,
    /// [`World::hash`], once a second.
    pub(crate) hash: Option<u64>,
}

/// Why a file has no more records. One without this was cut short, or is still being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// The room goes on in another file.
    Continued,
    Closed,
    /// The server stopped. Its next start may add to the file.
    Suspended,
}
