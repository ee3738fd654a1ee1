//! Points, and who leads.

use gavel_protocol::{DefId, PlayerId, TeamId, Winner};

use crate::{Character, Match};

impl Match<'_> {
    /// Adds to a player's points, and to those of the team that its pawn is of. For one who has
    /// left, that is its last team.
    pub fn award(&mut self, player: PlayerId, points: i32) {
        // One who changes sides dies of it, and that must not cost the new side.
        let pawn = self.world.character(player).filter(|it| it.entity().is_some());
        let leaver = self.world.state.leavers.get(&player).map(|it| &it.record.participation);
        let team =
            self.world.info(player).map_or(leaver.and_then(|it| it.last_team()), |it| it.team);
        self.award_as(player, pawn.map_or(team, Character::team), points);
    }

    /// The same, for what it did while it was on `team`.
    pub(crate) fn award_as(&mut self, player: PlayerId, team: Option<TeamId>, points: i32) {
        self.world.update_player(player, |info| {
            info.score.points = info.score.points.saturating_add(points)
        });
        team.into_iter().for_each(|team| self.award_team(team, points));
    }

    /// Adds to a team's points alone.
    pub fn award_team(&mut self, team: TeamId, points: i32) {
        let total = self.status().team_points.get(team.index()).copied().unwrap_or(0);
        self.set_team_points(team, total.saturating_add(points));
    }

    /// Sets a player's points, and leaves its team's as they are.
    pub fn set_points(&mut self, player: PlayerId, points: i32) {
        self.world.update_player(player, |info| info.score.points = points);
    }

    pub fn set_team_points(&mut self, team: TeamId, points: i32) {
        if let Some(total) = self.world.state.status.team_points.get_mut(team.index()) {
            self.world.scratch.status_changed |= std::mem::replace(total, points) != points;
        }
    }

    /// Whether time is up, or a side has reached the score limit.
    pub fn is_at_a_limit(&self) -> bool {
        let is_reached = |limit| self.standings().any(|(_, points)| points >= limit);
        self.world.is_time_up() || self.status().score_limit.is_some_and(is_reached)
    }

    /// The team with the most points, or with no teams the player; a draw if the lead is shared.
    /// A team that its players have all left is out of the running.
    pub fn leader(&self) -> Winner {
        let most = self.standings().map(|(_, points)| points).max();
        let mut leaders = self.standings().filter(|(_, points)| Some(*points) == most);
        match (leaders.next(), leaders.next()) {
            (Some((leader, _)), None) if self.world.has_players(leader) => leader,
            _ => Winner::Draw,
        }
    }

    fn standings(&self) -> impl Iterator<Item = (Winner, i32)> {
        let teams = self.status().team_points.iter().enumerate();
        let has_players = |team| self.world.has_players(Winner::Team(team));
        // A team that plays alone must beat an empty one's score.
        let has_rivals = self.rules().player_teams().filter(|&it| has_players(it)).count() > 1;
        let alone = self.world.active_players().filter(|info| info.team.is_none());
        teams
            .map(|(index, &points)| (TeamId::from_index(index), points))
            .filter(
                move |&(team, _)| {
                    if has_rivals { has_players(team) } else { !self.world.is_deserted(team) }
                },
            )
            .map(|(team, points)| (Winner::Team(team), points))
            .chain(alone.map(|info| (Winner::Player(info.id), info.score.points)))
    }
}
