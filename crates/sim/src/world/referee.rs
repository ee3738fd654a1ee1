//! What a game mode may see and do.

use gavel_protocol::{
    Blocker, Cause, CueId, DefId, EffectId, Event, FlagId, MatchStatus, PlayerId, PlayerInfo,
    TeamId, Tick, Winner, to_units,
};
use glam::Vec3;
use rand::Rng;

use super::{Audience, World};
use crate::{Character, Rules, defs::Outcome, mode::AnyMode};

/// The match, as its [`Mode`](crate::Mode) or a [`Handler`](crate::Handler) is given it.
pub struct Match<'a>(pub(super) &'a mut World);

impl World {
    /// Calls the mode, if the match is in play.
    pub(super) fn with_mode<T>(
        &mut self,
        call: impl FnOnce(&mut dyn AnyMode, &mut Match) -> T,
    ) -> Option<T> {
        let mut mode = self.mode.take()?;
        let result = call(mode.as_mut(), &mut Match(self));
        self.mode = Some(mode);
        Some(result)
    }
}

impl Match<'_> {
    pub fn rules(&self) -> &Rules {
        &self.0.game.rules
    }

    pub fn tick(&self) -> Tick {
        self.0.state.tick
    }

    pub fn status(&self) -> &MatchStatus {
        &self.0.state.status
    }

    /// Everybody but the spectators, in the order of their ids.
    pub fn players(&self) -> impl Iterator<Item = (&PlayerInfo, &Character)> {
        self.0.active_players().filter_map(|info| Some((info, self.0.character(info.id)?)))
    }

    /// Adds to a player's points, and to those of the team that its pawn is of. For one who has
    /// left, that is its last team.
    pub fn award(&mut self, player: PlayerId, points: i32) {
        // One who changes sides dies of it, and that must not cost the new side.
        let pawn = self.0.character(player).filter(|it| it.entity().is_some());
        let leaver = self.0.state.leavers.get(&player).map(|it| &it.record.participation);
        let team = self.0.info(player).map_or(leaver.and_then(|it| it.last_team()), |it| it.team);
        self.award_as(player, pawn.map_or(team, Character::team), points);
    }

    /// The same, for what it did while it was on `team`.
    pub(crate) fn award_as(&mut self, player: PlayerId, team: Option<TeamId>, points: i32) {
        self.0.update_player(player, |info| {
            info.score.points = info.score.points.saturating_add(points)
        });
        team.into_iter().for_each(|team| self.award_team(team, points));
    }

    /// Adds to a team's points alone.
    pub fn award_team(&mut self, team: TeamId, points: i32) {
        if let Some(total) = self.0.state.status.team_points.get_mut(team.index()) {
            *total = total.saturating_add(points);
            self.0.scratch.status_changed |= points != 0;
        }
    }

    /// Applies an effect to a living player. An instant one can heal or hurt.
    pub fn apply_effect(&mut self, player: PlayerId, effect: EffectId) {
        if self.rules().effects.get(effect).is_some() {
            self.0.impose(player, &Outcome::Apply(effect), Cause::Mode);
        }
    }

    /// Has every client show or play a cue.
    pub fn cue(&mut self, cue: CueId, at: Vec3) {
        self.0.emit(Audience::Everyone, Event::Cue { cue, at: to_units(at), on: None });
    }

    /// A flag of the room, or a personal one of `player`.
    pub fn flag(&self, flag: FlagId, player: Option<PlayerId>) -> i32 {
        let (rules, own) = (self.rules(), player.and_then(|it| self.0.player_state(it)));
        rules.flags.get(flag).map_or(0, |_| self.0.room_state().flag_for(flag, own, rules))
    }

    /// `player` names whose it is, for a personal flag.
    pub fn set_flag(&mut self, flag: FlagId, player: Option<PlayerId>, value: i32) {
        let who = player.and_then(|it| Some(self.0.character(it)?.as_instigator(player).actor));
        if self.rules().flags.get(flag).is_some() {
            self.0.apply_outcomes(&[Outcome::SetFlag { flag, value }], who, Cause::Mode);
        }
    }

    /// Sends one of the game's messages, or chat, to a player or to all. It is refused if the game
    /// has no such message, or allows it no body that long.
    pub fn send(&mut self, action: &str, to: Option<PlayerId>, body: &[u8]) -> Result<(), Blocker> {
        let (action, def) = self.rules().message(action)?;
        def.check_length(body)?;
        let audience = to.map_or(Audience::Everyone, |_| Audience::Only([to, None]));
        self.0.emit(audience, Event::Message { action, from: None, body: body.to_vec() });
        Ok(())
    }

    /// From 0 up to 1, from the world's seed.
    pub fn random(&mut self) -> f32 {
        self.0.state.rng.random()
    }

    /// Whether time is up, or a side has reached the score limit.
    pub fn is_at_a_limit(&self) -> bool {
        let is_reached = |limit| self.standings().any(|(_, points)| points >= limit);
        self.0.is_time_up() || self.status().score_limit.is_some_and(is_reached)
    }

    /// The team with the most points, or with no teams the player; a draw if the lead is shared.
    /// A team that its players have all left is out of the running.
    pub fn leader(&self) -> Winner {
        let most = self.standings().map(|(_, points)| points).max();
        let mut leaders = self.standings().filter(|(_, points)| Some(*points) == most);
        match (leaders.next(), leaders.next()) {
            (Some((leader, _)), None) if self.0.has_players(leader) => leader,
            _ => Winner::Draw,
        }
    }

    fn standings(&self) -> impl Iterator<Item = (Winner, i32)> {
        let teams = self.status().team_points.iter().enumerate();
        let has_players = |team| self.0.has_players(Winner::Team(team));
        // A team that plays alone must beat an empty one's score.
        let has_rivals = self.rules().player_teams().filter(|&it| has_players(it)).count() > 1;
        let alone = self.0.active_players().filter(|info| info.team.is_none());
        teams
            .map(|(index, &points)| (TeamId::from_index(index), points))
            .filter(
                move |&(team, _)| {
                    if has_rivals { has_players(team) } else { !self.0.is_deserted(team) }
                },
            )
            .map(|(team, points)| (Winner::Team(team), points))
            .chain(alone.map(|info| (Winner::Player(info.id), info.score.points)))
    }
}
