//! The end of a match: when it is decided, and when its players are told.

use gavel_protocol::{Actor, Cause, MatchStage, PlayerId, PlayerInfo, TeamId, Winner};
use serde::{Deserialize, Serialize};

use super::{EndCause, Listener, MatchOutcome, MatchResult, World, records::Record};
use crate::{Hook, features::hooks};

/// A decided match. Nothing scores from then on, though the stage is play until it is released.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Ending {
    /// None if it was abandoned, or a reload has removed the winning team.
    winner: Option<Winner>,
    result: MatchResult,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Progress {
    /// None of its people was connected. It stands if one comes back, and is abandoned if not.
    AwaitingReturn,
    Unsaved,
    Released,
}

fn side(info: &PlayerInfo) -> Winner {
    info.team.map_or(Winner::Player(info.id), Winner::Team)
}

impl World {
    /// Has each result of a match with a person in it wait for
    /// [`Directive::ResultSaved`](crate::Directive::ResultSaved) before anybody is told.
    #[must_use]
    pub fn holding_results(mut self) -> Self {
        self.state.holds_results = true;
        self
    }

    /// That of the latest match, from when it is final until the next match begins.
    pub fn result(&self) -> Option<&MatchResult> {
        let ending = self.state.ending.as_ref();
        ending.filter(|it| it.progress != Progress::AwaitingReturn).map(|it| &it.result)
    }

    /// A final result that waits to be saved.
    pub fn unsaved_result(&self) -> Option<&MatchResult> {
        let ending = self.state.ending.as_ref();
        ending.filter(|it| it.progress == Progress::Unsaved).map(|it| &it.result)
    }

    /// The result that is owed if the world is never stepped again. `cause` abandons a match that
    /// has no final result yet.
    pub fn result_if_stopped(&self, cause: EndCause) -> Option<MatchResult> {
        let result = match &self.state.ending {
            _ if self.state.status.stage != MatchStage::Play => return None,
            None => self.tabulate(None, cause),
            Some(it) if it.progress == Progress::AwaitingReturn => {
                it.result.clone().abandoned(cause)
            }
            Some(it) => it.result.clone(),
        };
        result.has_a_person().then_some(result)
    }

    /// Whether play is over, and the scores are frozen.
    pub fn is_decided(&self) -> bool {
        let stage = self.state.status.stage;
        stage == MatchStage::Results || stage == MatchStage::Play && self.state.ending.is_some()
    }

    /// The stage that follows play, once it is time.
    pub(super) fn stage_after_play(&mut self) -> Option<MatchStage> {
        self.note_outage();
        if self.state.ending.is_none() {
            let (winner, cause) = self.judge()?;
            self.decide(winner, cause);
        }
        self.confirm();
        let ending = self.state.ending.as_ref().filter(|it| it.progress == Progress::Released)?;
        let is_abandoned = ending.result.outcome == MatchOutcome::Abandoned;
        Some(if is_abandoned { MatchStage::Lobby } else { MatchStage::Results })
    }

    /// For the outcome `end_match`. The first one stands.
    pub(super) fn end_match(&mut self, won: bool, on: Option<Actor>) {
        let by = self.instigator_of(on).filter(|it| it.actor.player.is_some());
        let only_team = (self.game.rules.player_teams == 1).then_some(TeamId(0));
        let team = by.and_then(|it| it.team).or(only_team).map(Winner::Team);
        let side = team.or(by.and_then(|it| it.actor.player).map(Winner::Player));
        if self.is_under_way() {
            self.state.verdict.get_or_insert(if won {
                side.unwrap_or(Winner::Draw)
            } else {
                Winner::Nobody
            });
        }
    }

    /// Ends a match in play as its time limit would, whoever is there.
    pub(super) fn call_match(&mut self) {
        if self.state.status.stage != MatchStage::Play {
            self.state.ending = None;
        } else if self.state.ending.is_none() {
            let leader = self.api(Cause::Mode).leader();
            self.decide(Some(leader), EndCause::Time);
            self.confirm();
        }
    }

    pub(super) fn release_result(&mut self) {
        let unsaved = self.state.ending.iter_mut().filter(|it| it.progress == Progress::Unsaved);
        unsaved.for_each(|it| it.progress = Progress::Released);
    }

    /// What the results stage shows.
    pub(super) fn declared_winner(&self) -> Winner {
        self.state.ending.as_ref().and_then(|it| it.winner).unwrap_or(Winner::Draw)
    }

    /// Whether the team's people have all gone, so that nobody is to be moved to it.
    pub(super) fn is_deserted(&self, team: TeamId) -> bool {
        self.active_players().all(|it| it.team != Some(team))
            && self.quitters().any(|it| it.participation.last_team() == Some(team))
    }

    /// Whether anybody is still playing for that side.
    pub(super) fn has_players(&self, winner: Winner) -> bool {
        match winner {
            Winner::Player(player) => self.is_playing(player),
            Winner::Team(team) => self.active_players().any(|it| it.team == Some(team)),
            Winner::Draw | Winner::Nobody => true,
        }
    }

    /// The winner, which an abandoned match lacks, and the cause.
    fn judge(&mut self) -> Option<(Option<Winner>, EndCause)> {
        if let Some(cause) = self.desertion() {
            return Some((None, cause));
        }
        // What a cutscene leads to may yet decide the match.
        if hooks::is_play_suspended(self) {
            return None;
        }
        let by_mode = self.with_mode(|mode, game| mode.winner(game)).flatten();
        let (by_story, is_time_up) = (self.state.verdict, self.is_time_up());
        let winner = by_story.or(by_mode).or(is_time_up.then_some(Winner::Draw));

        let (now, survivor) = (self.state.tick, self.last_side());
        let due = self.state.forfeit_at.unwrap_or(now.after(self.game.secrets.mode.forfeit_after));
        self.state.forfeit_at = survivor.map(|_| due);
        if survivor.is_some() && (winner.is_some() || now.has_reached(due)) {
            return Some((survivor, EndCause::Forfeit));
        }
        let winner = winner.map(|it| if self.has_players(it) { it } else { Winner::Draw })?;
        let is_by_time = is_time_up && by_story.is_none() || self.state.is_verdict_by_time;
        Some((Some(winner), if is_by_time { EndCause::Time } else { EndCause::Objective }))
    }

    fn decide(&mut self, winner: Option<Winner>, cause: EndCause) {
        self.notify(Listener::Mode, Hook::MatchEnd(winner));
        self.run_hooks();
        let result = self.tabulate(winner, cause);
        self.state.ending = Some(Ending { winner, result, progress: Progress::AwaitingReturn });
        (self.mode, self.state.status.ends_at) = (None, None);
        self.scratch.status_changed = true;
        self.set_phase(self.game.secrets.mode.phase(MatchStage::Results));
        hooks::play_ended(self);
    }

    /// Makes the result final, unless all its people are without a connection.
    fn confirm(&mut self) {
        let Some(mut ending) =
            self.state.ending.take_if(|it| it.progress == Progress::AwaitingReturn)
        else {
            return;
        };
        let has_people = ending.result.has_a_person();
        if let Some(cause) = self.desertion().filter(|_| has_people) {
            (ending.winner, ending.result) = (None, self.tabulate(None, cause));
        }
        let is_attended =
            self.state.disconnected.is_empty() && self.seated_people().any(|it| !it.is_absent);
        if is_attended || !has_people || ending.winner.is_none() {
            let is_held = has_people && self.state.holds_results;
            ending.progress = if is_held { Progress::Unsaved } else { Progress::Released };
        }
        self.state.ending = Some(ending);
    }

    /// When all lose their connections at once, the server is the likely cause. So a newcomer
    /// must not then win the match from them.
    fn note_outage(&mut self) {
        let is_back =
            |it: &PlayerId| self.state.records.get(&(*it).into()).is_some_and(|it| !it.is_absent);
        if self.state.disconnected.iter().any(is_back) {
            self.state.disconnected.clear();
        } else if self.state.disconnected.is_empty() && self.seated_people().all(|it| it.is_absent)
        {
            let people = self.seated_people().filter_map(|it| Some(it.info.as_ref()?.id));
            self.state.disconnected = people.collect();
        }
    }

    /// Why nobody is left to play for. One who has played and now watches keeps a match of bots going.
    fn desertion(&self) -> Option<EndCause> {
        let disconnected = &self.state.disconnected;
        if !disconnected.is_empty() && disconnected.iter().all(|&it| self.info(it).is_none()) {
            return Some(EndCause::Disconnected);
        }
        let has_everybody_left = self.active_players().next().is_none()
            || self.seated_people().next().is_none() && self.quitters().next().is_some();
        has_everybody_left.then_some(EndCause::EverybodyLeft)
    }

    /// The only side that has anybody left, if a person has left another.
    fn last_side(&self) -> Option<Winner> {
        let mut sides = self.active_players().map(side);
        let first = sides
            .next()
            .filter(|&first| sides.all(|it| it == first && !self.state.mode_moves_players))?;
        let was_a_rival =
            |it: &Record| it.participation.last_team().is_none_or(|it| Winner::Team(it) != first);
        self.quitters().any(was_a_rival).then_some(first)
    }
}
