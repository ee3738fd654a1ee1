//! Recovers the result of a match whose journal cannot be simulated again.

use gavel_protocol::{MatchStage, PlayerInfo};
use gavel_sim::{MatchResult, PlayerResult, TeamResult};

use crate::{
    Checkpoint, GameData, Record,
    frame::{self, Frame},
    reader,
};

/// The match id and the result in the last readable checkpoint, if a person played in that match.
/// It reads past damage, and any simulation version.
pub fn salvage(bytes: &[u8]) -> Option<(String, MatchResult)> {
    let frames: Vec<_> = Frame::scan_intact(bytes).collect();
    let latest = |kind| frames.iter().rev().filter(move |it| it.kind == kind);
    let format = u32::from_le_bytes(*bytes.get(frame::MAGIC.len()..)?.first_chunk()?);
    let last = latest(frame::CHECKPOINT).find_map(|it| reader::decode(it, format).ok())?;
    let Record::Checkpoint(checkpoint) = last else { return None };
    let result = checkpoint.fallback_result.as_deref().cloned().or_else(|| {
        from_scoreboard(&checkpoint, &latest(frame::GAME).find_map(|it| it.decode().ok())?)
    })?;
    result.has_a_person().then_some((checkpoint.recovery.match_id, result))
}

/// The first simulation version kept no record of a match but its scoreboard.
fn from_scoreboard(checkpoint: &Checkpoint, game: &GameData) -> Option<MatchResult> {
    let Checkpoint { status, roster, seats, .. } = checkpoint;
    let team = |(id, &points)| {
        let mut team = TeamResult::default();
        (team.name, team.points) = (game.name_of("teams", id).unwrap_or_default(), points);
        team
    };
    let player = |info: &PlayerInfo| {
        let mut it = PlayerResult::default();
        (it.id, it.name, it.bot) = (info.id, info.name.clone(), info.bot);
        it.identity =
            seats.iter().find(|it| it.player == info.id).and_then(|it| it.identity.clone());
        it.class = game.name_of("classes", info.class.0).unwrap_or_default();
        it.team = info.team.and_then(|team| game.name_of("teams", team.0));
        (it.score, it.away) = (info.score, info.away);
        it
    };
    let mut result = MatchResult::default();
    (result.game, result.number) = (game.name.clone(), status.number);
    result.teams = (0..).zip(&status.team_points).map(team).collect();
    result.players = roster.iter().filter(|it| !it.spectator).map(player).collect();
    (status.stage == MatchStage::Play).then_some(result)
}
