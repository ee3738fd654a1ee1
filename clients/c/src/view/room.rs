//! The scoreboard, the match and the connection's counters.

use gavel_client_sim::view::ViewModel;
use gavel_protocol::Winner;

use super::{Sample, View};
use crate::{
    constants::Numbered,
    memory::growable,
    values::{GAVEL_NONE, GavelBool, GavelString, GavelVec3, id, optional_id, timer},
};

/// The match is not over.
pub const GAVEL_OUTCOME_OPEN: u32 = 0;
/// `winner` is a player.
pub const GAVEL_OUTCOME_PLAYER_WON: u32 = 1;
/// `winner` is a team.
pub const GAVEL_OUTCOME_TEAM_WON: u32 = 2;
pub const GAVEL_OUTCOME_DRAW: u32 = 3;
/// The players lost.
pub const GAVEL_OUTCOME_LOST: u32 = 4;

/// The game, and where its match stands.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelMatch {
    pub size: u32,
    /// A `GAVEL_STAGE_*`.
    pub stage: u32,
    /// The game's name, such as "arena".
    pub game: GavelString,
    /// How long the stage has left, or -1 if its clock is not running.
    pub ends_in: f32,
    pub phase: u32,
    /// How many matches have reached play in this room.
    pub number: u32,
    /// 0 if there is none.
    pub score_limit: i32,
    /// A `GAVEL_OUTCOME_*`.
    pub outcome: u32,
    pub winner: u32,
    pub team_count: u32,
    pub tick_rate: u32,
    /// The corners of the play volume.
    pub level_min: GavelVec3,
    pub level_max: GavelVec3,
    /// From 1, or 0 if no round is being played.
    pub round: u32,
    /// "freeze", "live" or "over".
    pub round_stage: GavelString,
    /// How long that stage has left, or -1.
    pub round_ends_in: f32,
    /// Whether the clock has been given more time.
    pub overtime: GavelBool,
    /// Whether the teams have swapped sides.
    pub swapped: GavelBool,
    /// The name of the mode that is played.
    pub mode: GavelString,
    /// The name of the level's file, without its folder and extension. Choose the art by it.
    pub level_name: GavelString,
    /// 32 hex digits that change with the level's shapes.
    pub level_hash: GavelString,
}

/// One line of the scoreboard.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelPlayer {
    pub size: u32,
    pub id: u32,
    /// The player chose it: show it as plain text.
    pub name: GavelString,
    /// The class of its next life.
    pub class_id: u32,
    /// Or `GAVEL_NONE`.
    pub team: u32,
    pub spectator: GavelBool,
    pub bot: GavelBool,
    /// It has been in the pause menu or the settings for a while.
    pub away: GavelBool,
    /// It is waiting to respawn.
    pub dead: GavelBool,
    /// What the game mode ranks by.
    pub points: i32,
    pub kills: u32,
    pub deaths: u32,
    pub assists: u32,
}

/// A team's score. Its index is its id.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelTeam {
    pub size: u32,
    pub points: i32,
}

/// The connection's delays, and its counters, which only grow.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelStats {
    pub size: u32,
    /// How far commands run ahead of the snapshots: a round trip and a margin. -1 until known.
    pub input_lead: f32,
    /// Snapshots applied.
    pub snapshots: u64,
    /// Snapshots that were duplicates, or that a newer one had overtaken.
    pub stale_snapshots: u64,
    /// Messages refused as malformed.
    pub decode_errors: u64,
    /// Times that the view differed from the server's checksum of it.
    pub state_mismatches: u64,
    /// Received since joining.
    pub payload_bytes: u64,
    /// Events pushed out because 4,096 were waiting for a poll.
    pub dropped_events: u64,
    /// Levels that were not in the cache folder.
    pub levels_downloaded: u64,
    /// Ticks of input made.
    pub commands: u64,
    /// Times that the server's answer differed from the prediction.
    pub corrections: u64,
    /// How far others are drawn in the past.
    pub view_delay: f32,
}
growable!(GavelMatch, GavelPlayer, GavelTeam, GavelStats);

impl View {
    pub(super) fn add_room(&mut self, model: &ViewModel, sample: &Sample) {
        let (ViewModel { status: standing, rules, frame, .. }, stats) = (model, &sample.stats);
        self.players.extend(model.roster.iter().map(|it| GavelPlayer {
            size: 0,
            id: it.id.0,
            name: self.strings.keep(&it.name),
            class_id: id(it.class),
            team: optional_id(it.team),
            spectator: it.spectator.into(),
            bot: it.bot.into(),
            away: it.away.into(),
            dead: it.respawn_at.is_some().into(),
            points: it.score.points,
            kills: it.score.kills,
            deaths: it.score.deaths,
            assists: it.score.assists,
        }));
        self.teams.extend(standing.team_points.iter().map(|&points| GavelTeam { size: 0, points }));
        let (outcome, winner) = match standing.winner {
            None => (GAVEL_OUTCOME_OPEN, GAVEL_NONE),
            Some(Winner::Player(player)) => (GAVEL_OUTCOME_PLAYER_WON, player.0),
            Some(Winner::Team(team)) => (GAVEL_OUTCOME_TEAM_WON, id(team)),
            Some(Winner::Draw) => (GAVEL_OUTCOME_DRAW, GAVEL_NONE),
            Some(Winner::Nobody) => (GAVEL_OUTCOME_LOST, GAVEL_NONE),
        };
        let (min, max) = rules.level().bounds();
        self.standing = GavelMatch {
            size: 0,
            stage: standing.stage.number(),
            game: self.strings.keep(rules.name()),
            ends_in: timer(frame.hud.stage_ends_in),
            phase: id(standing.phase),
            number: standing.number,
            score_limit: standing.score_limit.unwrap_or(0),
            outcome,
            winner,
            team_count: self.teams.len() as u32,
            tick_rate: rules.tick_rate().hz(),
            level_min: min.into(),
            level_max: max.into(),
            round: model.round.number.into(),
            round_stage: self.strings.keep(model.round.stage.key()),
            round_ends_in: timer(frame.hud.round_ends_in),
            overtime: model.round.overtime.into(),
            swapped: model.round.swapped.into(),
            mode: self.strings.keep(rules.mode()),
            level_name: self.strings.keep(rules.level_name()),
            level_hash: self.strings.keep(&rules.level_hash().to_string()),
        };
        self.stats = GavelStats {
            size: 0,
            input_lead: timer(sample.input_lead.map(|lead| lead.as_secs_f32())),
            snapshots: stats.snapshots,
            stale_snapshots: stats.stale_snapshots,
            decode_errors: stats.decode_errors,
            state_mismatches: stats.state_mismatches,
            payload_bytes: stats.payload_bytes,
            dropped_events: stats.dropped_events,
            levels_downloaded: stats.levels_downloaded,
            commands: stats.commands,
            corrections: stats.corrections,
            view_delay: frame.delay.as_secs_f32(),
        };
    }
}
