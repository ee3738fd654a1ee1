//! Who has played in this match. A player's record outlasts its leaving, until the match is over.

use gavel_protocol::{MatchStage, PlayerId, PlayerInfo, TeamId};
use serde::{Deserialize, Serialize};

use super::{World, records::Record, respawn::Waiting};

/// One more forgets a bot, or else whoever played least, taking those with no token first.
const MAX_LEAVERS: usize = 4096;

/// What tells that two joins are of one person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Identity {
    /// The `sub` of a join token.
    Token(String),
    /// The SHA-256 of a resume secret.
    Secret([u8; 32]),
}

impl Identity {
    pub(super) fn subject(&self) -> Option<&str> {
        match self {
            Self::Token(subject) => Some(subject),
            Self::Secret(_) => None,
        }
    }
}

/// How much of a room a player may know of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vision {
    /// All of it.
    Room,
    /// What that team sees. With none, what its own body sees.
    Side(Option<TeamId>),
}

/// The ticks that a player has played in this match, for each team. The latest team is last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Participation(Vec<(Option<TeamId>, u32)>);

impl Participation {
    pub fn has_played(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn ticks(&self) -> u32 {
        self.0.iter().fold(0, |sum, (_, ticks)| sum.saturating_add(*ticks))
    }

    pub fn main_team(&self) -> Option<TeamId> {
        // A reload can give it a team where it had none, or take its team away.
        let teams = self.0.iter().rev().filter_map(|&(team, ticks)| Some((team?, ticks)));
        teams.max_by_key(|&(_, ticks)| ticks).map(|(team, _)| team)
    }

    pub fn last_team(&self) -> Option<TeamId> {
        self.0.last().and_then(|(team, _)| *team)
    }

    fn count(&mut self, team: Option<TeamId>) {
        let known = self.0.iter().position(|(it, _)| *it == team);
        let ticks = known.map_or(0, |index| self.0.remove(index).1);
        self.0.push((team, ticks.saturating_add(1)));
    }
}

/// One who has played in this match, and is not in the room.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Leaver {
    pub record: Record,
    pub waiting: Option<Waiting>,
}

impl Record {
    fn is_a_person(&self) -> bool {
        self.info.as_ref().is_some_and(|it| !it.bot)
    }

    fn has_a_token(&self) -> bool {
        self.identity.as_ref().and_then(Identity::subject).is_some()
    }
}

impl World {
    /// Those who have played in this match and left. A join with such an id gets its record back.
    pub fn leavers(&self) -> impl Iterator<Item = (&PlayerInfo, Option<&Identity>)> {
        let records = self.state.leavers.values().map(|it| &it.record);
        records.filter_map(|it| Some((it.info.as_ref()?, it.identity.as_ref())))
    }

    /// One of those.
    pub fn leaver(&self, player: PlayerId) -> Option<&PlayerInfo> {
        self.state.leavers.get(&player)?.record.info.as_ref()
    }

    /// That of a player in the room.
    pub fn identity(&self, player: PlayerId) -> Option<&Identity> {
        self.state.records.get(&player.into())?.identity.as_ref()
    }

    /// Whether a player in the room has that id, or one who has left this match.
    pub fn knows(&self, player: PlayerId) -> bool {
        self.info(player).is_some() || self.state.leavers.contains_key(&player)
    }

    /// How many people have played in this match, whether they are still there or not.
    pub fn people_who_played(&self) -> usize {
        self.participants().filter(|it| it.is_a_person()).count()
    }

    /// Only a spectator who has not played in this match sees the whole room. With a token, it
    /// takes the role of one too.
    pub fn vision(&self, player: PlayerId) -> Vision {
        let record = self.state.records.get(&player.into());
        let Some((record, info)) = record.and_then(|it| Some((it, it.info.as_ref()?))) else {
            return Vision::Side(None);
        };
        let is_bound = record.participation.has_played() && !self.is_decided();
        if !info.spectator {
            Vision::Side(info.team)
        } else if is_bound || record.has_a_token() && !record.is_watch_only {
            Vision::Side(record.participation.last_team())
        } else {
            Vision::Room
        }
    }

    pub(crate) fn is_playing(&self, player: PlayerId) -> bool {
        self.info(player).is_some_and(|it| !it.spectator)
    }

    pub(super) fn participants(&self) -> impl Iterator<Item = &Record> {
        self.seated_participants().chain(self.state.leavers.values().map(|it| &it.record))
    }

    /// The people who have played, and still have a place in the room.
    pub(super) fn seated_people(&self) -> impl Iterator<Item = &Record> {
        self.seated_participants().filter(|it| it.is_a_person())
    }

    /// The people who have played, and have left or gone to watch.
    pub(super) fn quitters(&self) -> impl Iterator<Item = &Record> {
        let watching = self.seated_people().filter(|it| it.info.iter().any(|it| it.spectator));
        watching
            .chain(self.state.leavers.values().map(|it| &it.record).filter(|it| it.is_a_person()))
    }

    /// Time without a connection is not play.
    pub(super) fn count_participation(&mut self) {
        if self.state.status.stage != MatchStage::Play || self.is_decided() {
            return;
        }
        for record in self.state.records.values_mut().filter(|it| !it.is_absent) {
            if let Some(info) = record.info.as_ref().filter(|it| !it.spectator) {
                record.participation.count(info.team);
            }
        }
    }

    pub(super) fn keep_leaver(&mut self, player: PlayerId, leaver: Leaver) {
        let leavers = &mut self.state.leavers;
        leavers.insert(player, leaver);
        if leavers.len() > MAX_LEAVERS {
            let worth =
                |it: &Record| (it.is_a_person(), it.has_a_token(), it.participation.ticks());
            let least = leavers.iter().min_by_key(|(_, it)| worth(&it.record)).map(|(&id, _)| id);
            least.and_then(|it| leavers.remove(&it));
            least.into_iter().for_each(|it| self.clear_variables(it.into(), |_| true));
            self.state.tally.limits_reached += 1;
        }
    }

    fn seated_participants(&self) -> impl Iterator<Item = &Record> {
        let players = self.state.records.values().take_while(|it| it.info.is_some());
        players.filter(|it| it.participation.has_played())
    }
}
