//! `gavel replay summary`. It simulates nothing, so it reads any release's journals.

use std::{collections::BTreeMap, process::ExitCode, sync::Arc};

use gavel_journal::{CheckpointReason, End, GameData, Reader, Record, TickRecord};
use gavel_protocol::{Event, MatchStage, MatchStatus, PlayerId, PlayerInfo, Score, Tick, Winner};
use serde::Serialize;

use super::{Reported, about, open};
use crate::{failure::Failure, output};

#[derive(Default, Serialize)]
struct Summary {
    room: String,
    game: String,
    gavel_version: String,
    sim_version: u32,
    began_at: u64,
    tick_rate: u32,
    ticks: u64,
    seconds: f64,
    first_tick: Option<Tick>,
    last_tick: Option<Tick>,
    events: u64,
    reloads: u64,
    restores: u64,
    gaps: u64,
    ending: &'static str,
    /// The last that the match reached before the room went back to its lobby.
    stage: MatchStage,
    winner: Option<String>,
    players: Vec<Player>,
}

#[derive(Serialize)]
struct Player {
    id: PlayerId,
    name: String,
    team: Option<String>,
    bot: bool,
    score: Score,
}

#[derive(Default)]
struct SummaryBuilder {
    summary: Summary,
    game: Option<Arc<GameData>>,
    players: BTreeMap<PlayerId, Player>,
}

pub(super) fn run(Reported { file, json }: &Reported) -> Result<ExitCode, Failure> {
    let mut reader = Reader::new(open(file)?).map_err(about(file))?;
    let mut builder = SummaryBuilder::default();
    for record in reader.by_ref() {
        builder.take(record.map_err(about(file))?);
    }
    let (header, mut summary) = (reader.header().clone(), builder.summary);
    (summary.room, summary.gavel_version) = (header.room.name, header.gavel_version);
    (summary.sim_version, summary.began_at) = (header.sim_version, header.began_at);
    summary.tick_rate = header.tick_rate.hz();
    summary.seconds = summary.ticks as f64 / f64::from(summary.tick_rate);
    summary.ending = if reader.is_cut_short() { "cut_short" } else { summary.ending };
    summary.players = builder.players.into_values().collect();
    summary.players.sort_by_key(|it| std::cmp::Reverse(it.score.points));
    if *json { output::print_json(&summary) } else { output::print(summary.describe()) }?;
    Ok(ExitCode::SUCCESS)
}

impl SummaryBuilder {
    fn take(&mut self, record: Record) {
        self.summary.ending = "open";
        match record {
            Record::Game(game) => {
                self.summary.game.clone_from(&game.name);
                self.game = Some(game);
            }
            Record::Checkpoint(it) => {
                self.summary.restores += u64::from(it.reason == CheckpointReason::Restored);
                self.summary.gaps += u64::from(it.reason == CheckpointReason::Gap);
                if self.record_status(&it.status) {
                    it.roster.iter().for_each(|player| self.record_player(player));
                }
            }
            Record::Ticks(ticks) => ticks.iter().for_each(|tick| self.record_tick(tick)),
            Record::End(End::Continued) => self.summary.ending = "continued",
            Record::End(End::Suspended) => self.summary.ending = "suspended",
            Record::End(End::Closed) => self.summary.ending = "closed",
        }
    }

    fn record_tick(&mut self, record: &TickRecord) {
        let summary = &mut self.summary;
        summary.first_tick.get_or_insert(record.tick);
        (summary.last_tick, summary.ticks) = (Some(record.tick), summary.ticks + 1);
        summary.events += record.events.len() as u64;
        summary.reloads += u64::from(record.reloaded);
        let events = || record.events.iter().map(|it| &it.event);
        let mut status = events()
            .filter_map(|it| if let Event::MatchUpdated(it) = it { Some(it) } else { None });
        if status.next_back().is_none_or(|it| self.record_status(it)) {
            for event in events() {
                if let Event::PlayerUpdated(player) = event {
                    self.record_player(player);
                }
            }
        }
    }

    /// False for the return to the lobby, which wipes the scores that are worth showing.
    fn record_status(&mut self, status: &MatchStatus) -> bool {
        if status.stage == MatchStage::Lobby && self.summary.stage != MatchStage::Lobby {
            return false;
        }
        self.summary.stage = status.stage;
        self.summary.winner = status.winner.and_then(|winner| match winner {
            Winner::Player(player) => self.players.get(&player).map(|it| it.name.clone()),
            Winner::Team(team) => self.team_name(team.0),
            Winner::Nobody | Winner::Draw => None,
        });
        true
    }

    fn record_player(&mut self, info: &PlayerInfo) {
        let (id, name, team) =
            (info.id, info.name.clone(), info.team.and_then(|it| self.team_name(it.0)));
        self.players.insert(id, Player { id, name, team, bot: info.bot, score: info.score });
    }

    fn team_name(&self, team: u16) -> Option<String> {
        self.game.as_ref()?.name_of("teams", team)
    }
}

impl Summary {
    fn describe(&self) -> String {
        let Self { room, game, seconds, ticks, events, reloads, restores, gaps, ending, .. } = self;
        let stage = serde_json::json!(self.stage);
        let mut lines = vec![
            format!("{game} in the room {room}, recorded by Gavel {}", self.gavel_version),
            format!("{seconds:.1} s, {ticks} ticks, {events} events"),
            format!(
                "{reloads} reloads, {restores} restores, {gaps} gaps; the file is {}",
                ending.replace('_', " ")
            ),
            match &self.winner {
                Some(winner) => format!("{winner} won\n"),
                None => format!(
                    "no winner; the last stage was {}\n",
                    stage.as_str().unwrap_or_default()
                ),
            },
            format!(
                "{:<34}{:<12}{:>7}{:>7}{:>7}{:>8}",
                "player", "team", "points", "kills", "deaths", "assists"
            ),
        ];
        lines.extend(self.players.iter().map(|Player { name, team, score, .. }| {
            let (team, Score { points, kills, deaths, assists, .. }) =
                (team.as_deref().unwrap_or("-"), score);
            format!("{name:<34}{team:<12}{points:>7}{kills:>7}{deaths:>7}{assists:>8}")
        }));
        lines.join("\n")
    }
}
