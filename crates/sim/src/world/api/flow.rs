//! Ending matches and rounds, and their clocks.

use gavel_protocol::{Blocker, BlockerKind, MatchStage, Round, TeamId, Winner};

use crate::Match;

impl Match<'_> {
    /// The ticks since this stage of the match began.
    pub fn age(&self) -> u32 {
        self.tick().0.wrapping_sub(self.world.state.stage_since.0)
    }

    pub fn round(&self) -> Round {
        self.world.round()
    }

    /// The team whose spawns `team` has in this round: itself, until sides are swapped.
    pub fn side_of(&self, team: TeamId) -> TeamId {
        self.world.side_of(team)
    }

    /// Ends the match later in this tick. The first winner that is named stands.
    pub fn end_match(&mut self, winner: Winner) -> Result<(), Blocker> {
        self.check_winner(winner)?;
        if self.status().stage != MatchStage::Play || self.world.is_decided() {
            return Err(Blocker::new(BlockerKind::Footing, "a match in play"));
        }
        self.world.state.verdict.get_or_insert(winner);
        Ok(())
    }

    /// The winner gets a point. It is refused unless a round is under way.
    pub fn end_round(&mut self, winner: Winner) -> Result<(), Blocker> {
        self.check_winner(winner)?;
        self.world.end_round(winner)
    }

    /// Has the clock of the round, or with no rounds of the match, run out `ticks` from now.
    pub fn overtime(&mut self, ticks: u32) {
        self.world.give_overtime(ticks);
    }

    /// Adds to the same clock, if it is running.
    pub fn add_time(&mut self, ticks: u32) {
        match self.round().number {
            0 => self.world.move_time_limit(|at| at.after(ticks)),
            _ => self.world.change_round(|it| it.ends_at = it.ends_at.map(|at| at.after(ticks))),
        }
    }

    fn check_winner(&self, winner: Winner) -> Result<(), Blocker> {
        let is_known = match winner {
            Winner::Team(team) => self.rules().is_for_players(team),
            Winner::Player(player) => self.world.knows(player),
            Winner::Draw | Winner::Nobody => true,
        };
        let unknown = || Blocker::new(BlockerKind::Target, "a player, or a players' team");
        is_known.then_some(()).ok_or_else(unknown)
    }
}
