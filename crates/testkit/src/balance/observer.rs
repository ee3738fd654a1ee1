//! Finds the matches in a room's events, and who played as what in them. It needs no world, so it
//! reads the journals of any release.

use gavel_protocol::EntityView;
use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    ClassId, EntityId, Event, MatchStage, MatchStatus, PlayerId, PlayerInfo, Tick, Winner,
};
use gavel_sim::{Audience, MatchOutcome, MatchResult, Rules, TeamResult};

use super::{
    combat::{Combat, Pawn},
    record::{Counted, MatchRecord, MatchReport, Side, Skipped},
};

pub struct Observer {
    rules: Arc<Rules>,
    counted: Counted,
    /// With those who have left.
    roster: BTreeMap<PlayerId, PlayerInfo>,
    status: MatchStatus,
    current: Option<Current>,
}

/// A match that has been followed from its first tick.
struct Current {
    began: Tick,
    combat: Combat,
    /// When each player who is playing last spawned.
    since: BTreeMap<PlayerId, Tick>,
    /// By side and player. The dead keep their class until they spawn again.
    ticks: BTreeMap<(SideId, PlayerId, ClassId), u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SideId {
    Team(gavel_protocol::TeamId),
    Player(PlayerId),
}

impl Observer {
    /// It begins with a room in this state, and records the matches that begin afterwards.
    pub fn new(
        rules: Arc<Rules>,
        counted: Counted,
        roster: impl IntoIterator<Item = PlayerInfo>,
        status: MatchStatus,
    ) -> Self {
        let roster = roster.into_iter().map(|it| (it.id, it)).collect();
        Self { rules, counted, roster, status, current: None }
    }

    /// Whether it is following a match that has not ended.
    pub(super) fn is_in_a_match(&self) -> bool {
        self.current.is_some()
    }

    /// Takes the events of one tick, and gives the match that ended in it. `result` is the
    /// room's latest, if that is known, and `find` gives an entity as it is.
    pub fn follow<'a>(
        &mut self,
        tick: Tick,
        events: impl Iterator<Item = (Audience, &'a Event)> + Clone,
        result: Option<&MatchResult>,
        find: impl Fn(EntityId) -> Option<EntityView>,
    ) -> Option<Result<MatchRecord, Skipped>> {
        // A tick's status comes last, after the first spawns of a match that it begins.
        let (mut status, mut reset) = (None, 0);
        for (index, (_, event)) in events.clone().enumerate() {
            match event {
                Event::MatchUpdated(it) => status = Some(it),
                Event::Reset => reset = index,
                _ => {}
            }
        }
        let is_play = |it: &&MatchStatus| it.stage == MatchStage::Play;
        let begins = status.filter(is_play).is_some_and(|it| it.number != self.status.number);
        let mut ended = None;
        for (index, (to, event)) in events.enumerate() {
            if begins && index == reset {
                let combat = Combat::new(Arc::clone(&self.rules));
                let (since, ticks) = Default::default();
                let former = self.current.replace(Current { began: tick, combat, since, ticks });
                ended = former.map(|_| Err(Skipped::Abandoned));
            }
            self.follow_players(tick, event);
            if let Some(current) = &mut self.current {
                current.combat.follow(tick, to, event, &find);
            }
        }
        if let Some(status) = status {
            self.status.clone_from(status);
        }
        let over = self.current.take_if(|_| self.status.stage != MatchStage::Play);
        over.map(|it| self.finish(it, tick, result)).or(ended)
    }

    fn follow_players(&mut self, tick: Tick, event: &Event) {
        if let Event::PlayerUpdated(info) = event {
            self.roster.insert(info.id, info.clone());
        }
        let Some(current) = &mut self.current else { return };
        match *event {
            Event::PlayerUpdated(PlayerInfo { id: player, spectator: true, .. })
            | Event::PlayerLeft { player, .. } => current.stop_clock(player, tick),
            Event::Spawned { who, .. } | Event::Revived { who, .. } => {
                let Some(info) = who.player.and_then(|it| self.roster.get(&it)) else { return };
                current.stop_clock(info.id, tick);
                current.since.insert(info.id, tick);
                // The scoreboard has the class of the next spawn, which a revival is not.
                let former = current.combat.pawns.get(&info.id).map(|it| it.class);
                let revived_as = former.filter(|_| matches!(event, Event::Revived { .. }));
                let pawn = Pawn {
                    entity: who.entity,
                    side: info.team.map_or(SideId::Player(info.id), SideId::Team),
                    class: revived_as.unwrap_or(info.class),
                    is_counted: self.counted.includes(info.bot),
                };
                current.combat.pawns.insert(info.id, pawn);
            }
            _ => {}
        }
    }

    fn finish(
        &self,
        mut current: Current,
        tick: Tick,
        result: Option<&MatchResult>,
    ) -> Result<MatchRecord, Skipped> {
        let (rules, rate) = (&self.rules, self.rules.tick_rate());
        let result = result
            .filter(|it| it.number == self.status.number && it.outcome != MatchOutcome::Abandoned);
        let (outcome, teams, winner) = self.ending(result).ok_or(Skipped::Abandoned)?;
        self.roster.keys().for_each(|&player| current.stop_clock(player, tick));
        let Current { began, combat: Combat { mut record, pawns, .. }, ticks, .. } = current;
        if !pawns.values().any(|it| it.is_counted) {
            return Err(Skipped::NobodyCounted);
        }
        record.bots = pawns.keys().filter(|it| self.roster[it].bot).count() as u32;
        record.people = pawns.len() as u32 - record.bots;

        let mut sides = BTreeMap::<SideId, (Side, f64)>::new();
        for ((id, player, class), ticks) in ticks.into_iter().filter(|it| it.1 > 0) {
            let seconds = f64::from(ticks) / f64::from(rate.hz());
            let (side, total) = sides.entry(id).or_default();
            *total += seconds;
            match id {
                SideId::Team(team) => {
                    let name = rules.teams().name(team);
                    let line = teams.iter().find(|it| it.name == name);
                    (side.won, side.points) = line.map_or((false, 0), |it| (it.won, it.points));
                    side.team = Some(name.to_owned());
                }
                SideId::Player(player) => {
                    let line = result.and_then(|it| it.players.iter().find(|it| it.id == player));
                    side.points = line.map_or(self.roster[&player].score, |it| it.score).points;
                    side.won = winner == Some(player);
                }
            }
            if pawns[&player].is_counted {
                let name = rules.classes().name(class);
                *side.classes.entry(name.to_owned()).or_default() += seconds;
                record.classes.entry(name.to_owned()).or_default().seconds += seconds;
            }
        }
        for (mut side, total) in sides.into_values() {
            side.classes.values_mut().for_each(|it| *it /= total);
            record.sides.push(side);
        }
        let team = teams.iter().find(|it| it.won).map(|it| &it.name);
        record.report = MatchReport {
            winner: team.or_else(|| Some(&self.roster.get(&winner?)?.name)).cloned(),
            outcome,
            ended_by: result.map(|it| it.cause),
            seconds: rate.seconds(tick.0.wrapping_sub(began.0)),
            teams,
            ..MatchReport::default()
        };
        Ok(record)
    }

    /// The outcome, the teams, and a player who won. With no result, they come from the scoreboard.
    fn ending(
        &self,
        result: Option<&MatchResult>,
    ) -> Option<(MatchOutcome, Vec<TeamResult>, Option<PlayerId>)> {
        if let Some(it) = result {
            let winner = it.players.iter().find(|it| it.won).map(|it| it.id);
            return Some((it.outcome, it.teams.clone(), winner));
        }
        let winner = self.status.winner?;
        let teams = self.rules.player_teams().zip(&self.status.team_points);
        let teams = teams.map(|(team, &points)| TeamResult {
            name: self.rules.teams().name(team).to_owned(),
            points,
            won: winner == Winner::Team(team),
        });
        let (outcome, player) = match winner {
            Winner::Player(player) => (MatchOutcome::Won, Some(player)),
            Winner::Team(_) => (MatchOutcome::Won, None),
            Winner::Draw => (MatchOutcome::Draw, None),
            Winner::Nobody => (MatchOutcome::Lost, None),
        };
        Some((outcome, teams.collect(), player))
    }
}

impl Current {
    fn stop_clock(&mut self, player: PlayerId, now: Tick) {
        if let (Some(since), Some(pawn)) =
            (self.since.remove(&player), self.combat.pawns.get(&player))
        {
            *self.ticks.entry((pawn.side, player, pawn.class)).or_default() +=
                now.0.wrapping_sub(since.0);
        }
    }
}
