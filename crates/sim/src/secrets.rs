//! The part of a game that never leaves the server.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gavel_protocol::{
    ActionId, Angle, AreaId, ClassId, DefId, EffectId, ItemId, JournalId, MatchStage, PhaseId,
    PlaceId, RegionId, StateId, TeamId, Text,
};
use glam::Vec3;
use serde::Serialize;

use crate::defs::{
    AnyTable, Consequences, Interest, JournalDef, Loot, Mind, RegionDef, Spawner, Story, Table,
};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Secrets {
    pub story: Story,
    /// Those that the conditions of props, trials and dialogues name.
    #[serde(skip)]
    pub required_items: BTreeSet<ItemId>,
    /// Those that the game grants, enters, or reserves for its own code.
    #[serde(skip)]
    pub given_states: Vec<StateId>,
    /// Every text that the game's files give.
    pub texts: Vec<Text>,
    pub custom_actions: BTreeMap<ActionId, Consequences>,
    pub mode: ModeRules,
    pub interest: Interest,
    pub drops: DropRules,
    pub loot: Table<ClassId, Vec<Loot>>,
    pub minds: Vec<Arc<Mind>>,
    /// By class: the name of its mind.
    pub class_minds: Vec<Option<String>>,
    pub places: Places,
    pub named_places: Table<PlaceId, crate::Place>,
    pub scripts: crate::Scripts,
    pub markers: Vec<crate::features::MarkerDef>,
    pub journal: Table<JournalId, JournalDef>,
    pub regions: Table<RegionId, RegionDef>,
}

impl Secrets {
    /// As [`Rules::table_of`](crate::Rules::table_of), for the journal and the map.
    pub fn table_of(&self, kind: &str) -> Option<&dyn AnyTable> {
        match kind {
            JournalId::KIND => Some(&self.journal),
            PlaceId::KIND => Some(&self.named_places),
            RegionId::KIND => Some(&self.regions),
            _ => None,
        }
    }
}

/// How matches run, whatever the mode. Durations are ticks.
#[derive(Debug, Default, Serialize)]
pub(crate) struct ModeRules {
    pub kind: String,
    /// The mode's state as each match begins, saved.
    pub first_state: Vec<u8>,
    /// In the order of the stages.
    pub phases: [PhaseId; 4],
    /// The class of a player who has chosen none. Without it, the least played.
    pub class: Option<ClassId>,
    pub lobby_players: usize,
    pub lobby: u32,
    pub min_players: usize,
    pub warmup: u32,
    pub time_limit: Option<u32>,
    pub score_limit: Option<i32>,
    /// How long a match that is tied at its time limit goes on, until somebody leads.
    pub overtime: Option<u32>,
    pub rounds: Option<RoundRules>,
    pub results: u32,
    /// From this long after death a player may ask to respawn.
    pub respawn_delay: u32,
    /// This long after death a player respawns unasked.
    pub respawn_forced: Option<u32>,
    pub protection: Option<EffectId>,
    /// How long a side may be without players before it forfeits.
    pub forfeit_after: u32,
    /// After this long with no input a player is marked away, and after this it loses its seat.
    pub idle_away: Option<u32>,
    pub idle_kick: Option<u32>,
}

/// Durations are ticks.
#[derive(Debug, Serialize)]
pub(crate) struct RoundRules {
    pub time_limit: Option<u32>,
    pub freeze: u32,
    /// None if there is no freeze time.
    pub freeze_phase: Option<PhaseId>,
    /// From one round's end to the next one's start.
    pub pause: u32,
    /// After so many the leader wins, and `overtime` more may be played while nobody leads.
    pub count: Option<u16>,
    pub overtime: u16,
    pub swap_after: Option<u16>,
    /// The dead need not wait for the next round.
    pub respawn: bool,
    pub keeps_weapons: bool,
    pub keeps_items: bool,
}

impl ModeRules {
    pub fn phase(&self, stage: MatchStage) -> PhaseId {
        self.phases[stage as usize]
    }
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct DropRules {
    pub expires_after: u32,
    /// The most that lie at once; one more removes the oldest.
    pub cap: usize,
    pub throw_speed: f32,
    /// The ticks for which the body of a character that no player owns stays.
    pub corpse: u32,
}

/// What a level puts where.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Places {
    pub spawns: Vec<SpawnPoint>,
    pub spawners: Vec<Spawner>,
    pub hazards: Vec<(AreaId, Vec3)>,
}

/// Where players appear.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SpawnPoint {
    pub feet: Vec3,
    pub yaw: Angle,
    /// Only this team spawns here.
    pub team: Option<TeamId>,
}
