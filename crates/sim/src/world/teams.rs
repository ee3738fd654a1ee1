//! A player's choice of class, team or watching, and the balance of teams.

use gavel_protocol::{Blocker, BlockerKind, Cause, ClassId, MatchStage, Op, PlayerId, TeamId};

use super::{Listener, World};
use crate::{Hook, features::hooks};

impl World {
    /// It applies from the next life, which in the warm-up begins at once.
    pub(super) fn choose_class(&mut self, player: PlayerId, class: ClassId) -> Result<(), Blocker> {
        let classes = &self.game.rules.classes;
        if !classes.get(class).is_some_and(|def| def.playable) {
            return Err(Blocker::new(BlockerKind::Unknown, format!("playable class {class}")));
        }
        if self.info(player).is_some_and(|info| info.class == class) {
            return Err(Blocker::new(BlockerKind::NoEffect, classes.name(class)));
        }
        self.ask(Listener::Mode, &Hook::ChooseClass(player, class)).verdict()?;
        self.update_player(player, |info| info.class = class);
        let is_alive = self.character(player).is_some_and(|it| it.has_health(&self.game.rules));
        if is_alive && self.state.status.stage == MatchStage::WarmUp {
            self.despawn_pawn(player);
            self.queue_for_spawn(player);
        }
        Ok(())
    }

    /// Only to a team that is smaller than the player's own.
    pub(super) fn choose_team(&mut self, player: PlayerId, team: TeamId) -> Result<(), Blocker> {
        let teams = &self.game.rules.teams;
        if !self.game.rules.is_for_players(team) {
            return Err(Blocker::new(BlockerKind::Unknown, format!("team {team}")));
        }
        let Some(own) = self.info(player).and_then(|info| info.team).filter(|&own| own != team)
        else {
            return Err(Blocker::new(BlockerKind::NoEffect, "a spectator, or one on that team"));
        };
        if self.is_deserted(team) {
            let gone = Blocker::new(BlockerKind::Balance, teams.name(team));
            return Err(gone.with_term("players", 0.0, Op::AtLeast, 1.0));
        }
        let (theirs, ours) = (self.team_size(team) as f32, self.team_size(own) as f32);
        if theirs >= ours {
            let crowded = Blocker::new(BlockerKind::Balance, teams.name(team));
            return Err(crowded.with_term("players", theirs, Op::Less, ours));
        }
        self.ask(Listener::Mode, &Hook::ChooseTeam(player, team)).verdict()?;
        self.update_player(player, |info| info.team = Some(team));
        self.forfeit(player);
        Ok(())
    }

    pub(super) fn set_spectating(
        &mut self,
        player: PlayerId,
        spectator: bool,
    ) -> Result<(), Blocker> {
        if self.info(player).is_none_or(|info| info.spectator == spectator) {
            let who = if spectator { "a spectator" } else { "one who plays" };
            return Err(Blocker::new(BlockerKind::NoEffect, who));
        }
        if self.state.records.get(&player.into()).is_some_and(|it| it.is_watch_only) {
            return Err(Blocker::new(BlockerKind::Footing, "a join token with the role player"));
        }
        let team = self.former_team(player).or(self.smallest_team()).filter(|_| !spectator);
        if spectator {
            self.announce_leaving(player);
            hooks::stopping_play(self, player);
        } else {
            self.notify(Listener::Mode, Hook::Join(player));
        }
        self.update_player(player, |info| (info.spectator, info.team) = (spectator, team));
        self.forfeit(player);
        Ok(())
    }

    /// Leaving a fight this way is a death, so it denies nobody a kill and skips no wait.
    pub(super) fn forfeit(&mut self, player: PlayerId) {
        match self.character(player).filter(|it| it.is_alive()) {
            Some(character) => self.kill(character.as_instigator(Some(player)), Cause::Forfeit),
            None => {
                self.despawn_pawn(player);
                self.queue_for_spawn(player);
            }
        }
    }

    pub(super) fn even_teams(&mut self) {
        let players: Vec<PlayerId> = self.active_players().map(|info| info.id).collect();
        players.into_iter().rev().for_each(|player| self.rebalance(player));
    }

    /// Moves a player who has no living pawn off a team that is two larger than another.
    pub(super) fn rebalance(&mut self, player: PlayerId) {
        let open = self.game.rules.player_teams().filter(|&team| !self.is_deserted(team));
        if let Some(own) = self.info(player).and_then(|it| it.team)
            && self.record(player).is_some_and(|it| !it.keeps_team)
            && let Some(smallest) = open.min_by_key(|&team| self.team_size(team))
            && self.team_size(own) >= self.team_size(smallest) + 2
        {
            self.update_player(player, |info| info.team = Some(smallest));
        }
    }

    /// The one that it last played for in this match.
    pub(super) fn former_team(&self, player: PlayerId) -> Option<TeamId> {
        let team = self.state.records.get(&player.into())?.participation.last_team();
        team.filter(|&it| self.game.rules.is_for_players(it))
    }

    fn team_size(&self, team: TeamId) -> usize {
        self.active_players().filter(|info| info.team == Some(team)).count()
    }

    pub(super) fn smallest_team(&self) -> Option<TeamId> {
        self.game.rules.player_teams().min_by_key(|&team| self.team_size(team))
    }

    /// Bots give way, so it is the people who must be spread evenly.
    pub(super) fn team_short_of_people(&self) -> Option<TeamId> {
        let people =
            |team| self.active_players().filter(|it| !it.bot && it.team == Some(team)).count();
        self.game.rules.player_teams().min_by_key(|&team| (people(team), self.team_size(team)))
    }

    /// The mode's, or else the least played.
    pub(super) fn default_class(&self) -> ClassId {
        let playable = self.game.rules.classes.iter().filter(|(_, def)| def.playable);
        let players =
            |class: &ClassId| self.active_players().filter(|info| info.class == *class).count();
        let rarest = || playable.map(|(class, _)| class).min_by_key(players);
        self.game.secrets.mode.class.or_else(rarest).unwrap_or_default()
    }
}
