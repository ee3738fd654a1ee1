//! Each match with a person in it ends in one result, which is true, and saved before it is told.

use std::collections::{BTreeMap, BTreeSet};

use gavel_protocol::{Actor, Event, MatchStage, PlayerId, PlayerInfo, Tick, Winner};
use gavel_server::core::ServerCore;
use gavel_sim::{Directive, Identity, MatchOutcome, MatchResult, Notice, TickInput, World};

use super::Counts;
use crate::{Check, require};

/// It keeps its own account of each match, from the inputs and the events.
#[derive(Default)]
pub(super) struct Results {
    account: Account,
    /// After each tick that changed it, for a crash to go back to.
    history: Vec<(Tick, Account)>,
}

#[derive(Clone, Default, PartialEq)]
struct Account {
    /// The id of the match in play, until its result is released.
    playing: Option<String>,
    is_decided: bool,
    is_final: bool,
    absent: BTreeSet<PlayerId>,
    identities: BTreeMap<PlayerId, Identity>,
    deaths: BTreeMap<PlayerId, u32>,
    /// The dead, and the tick before which each may not spawn.
    waits: BTreeMap<PlayerId, Tick>,
    played: BTreeMap<PlayerId, Played>,
}

#[derive(Clone, Default, PartialEq)]
struct Played {
    is_bot: bool,
    has_left: bool,
    /// By the team's name.
    ticks: BTreeMap<Option<String>, u32>,
    /// While it plays: for which team, and since when.
    spell: Option<(Option<String>, Tick)>,
}

impl Results {
    pub fn check(
        &mut self,
        server: &ServerCore,
        saved: Option<&MatchResult>,
        checked: &mut Counts,
    ) -> Check {
        let (world, account) = (server.world(), &mut self.account);
        let (id, status) = (&server.recovery().match_id, world.status());
        account.follow_input(server.last_input(), checked)?;
        account.follow_events(world)?;
        if status.stage == MatchStage::Play && account.playing.as_ref() != Some(id) {
            account.playing = Some(id.clone());
        }
        account.follow_play(world);
        let names: BTreeSet<_> = world.players().map(|it| &it.name).collect();
        require!(names.len() == world.players().count(), "two players have one name");

        if let Some(result) = world.unsaved_result() {
            // One that waited for its people and is then abandoned tells who is there by then.
            let is_new = !std::mem::replace(&mut account.is_final, true);
            if is_new && result.outcome == MatchOutcome::Abandoned {
                account.note_leavers(world);
            }
            account.check_result(result, world)?;
            require!(saved.is_none_or(|it| it == result), "the result of {id} has changed");
        } else if status.stage == MatchStage::Play {
            require!(saved.is_none(), "{id} has a result, and is played on");
        }
        if status.stage != MatchStage::Play && account.playing.take().is_some() {
            let has_people = account.played.values().any(|it| !it.is_bot);
            let is_restored_past = saved.is_some() && !account.is_decided;
            let is_right = saved.is_some() == has_people || is_restored_past;
            let wrongly = if has_people { "no" } else { "a needless" };
            require!(is_right, "{id} ended with {wrongly} result saved");
            saved.iter().try_for_each(|it| check_told(it, world, checked))?;
        }
        if status.stage != MatchStage::Play {
            (account.is_decided, account.is_final) = (false, false);
        }
        if matches!(status.stage, MatchStage::Lobby | MatchStage::WarmUp) {
            account.played.clear();
        }
        if self.history.last().is_none_or(|(_, last)| last != account) {
            self.history.push((world.tick(), account.clone()));
        }
        Ok(())
    }

    pub fn go_back_to(&mut self, tick: Tick) {
        self.history.retain(|(at, _)| tick.has_reached(*at));
        self.account = self.history.last().map(|(_, it)| it.clone()).unwrap_or_default();
    }
}

impl Account {
    fn follow_input(&mut self, input: &TickInput, checked: &mut Counts) -> Check {
        for join in &input.joins {
            let is_own = |it: &&PlayerId| self.identities.get(it) == join.identity.as_ref();
            let former = self.played.keys().find(is_own).filter(|_| join.identity.is_some());
            require!(former.is_none_or(|it| *it == join.player), "{former:?} has a second record");
            checked.add("rejoins", former.is_some().into());
            let is_a_bot_again =
                join.bot && self.played.get(&join.player).is_some_and(|it| it.is_bot);
            if former.is_none() && !is_a_bot_again {
                require!(!self.played.contains_key(&join.player), "a stranger took a record");
                self.identities.remove(&join.player);
                self.deaths.remove(&join.player);
                self.waits.remove(&join.player);
            }
            self.identities.extend(join.identity.clone().map(|it| (join.player, it)));
            self.absent.remove(&join.player);
        }
        for directive in &input.directives {
            if let Directive::SetAbsent { player, absent } = *directive {
                _ = if absent { self.absent.insert(player) } else { self.absent.remove(&player) };
            }
        }
        Ok(())
    }

    fn follow_events(&mut self, world: &World) -> Check {
        let is_over = self.is_decided || self.playing.is_none() && !self.played.is_empty();
        for Notice { event, .. } in world.notices() {
            if *event == Event::Reset {
                self.waits.clear();
                if world.status().stage == MatchStage::Play && world.round().number <= 1 {
                    (self.deaths, self.played) = Default::default();
                }
            }
            if let Event::Died { victim: Actor { player: Some(player), .. }, .. } = event
                && !is_over
            {
                *self.deaths.entry(*player).or_default() += 1;
            }
            if let Event::PlayerUpdated(PlayerInfo { id, respawn_at: Some(at), .. }) = event {
                self.waits.insert(*id, *at);
            }
            if let Event::Revived { who: Actor { player: Some(player), .. }, .. } = event {
                self.waits.remove(player);
            }
            if let Event::Spawned { who, .. } = event {
                let wait = who.player.and_then(|it| self.waits.remove(&it));
                let is_due = wait.is_none_or(|at| world.tick().has_reached(at));
                require!(is_due, "{who:?} spawned before its wait was over");
            }
        }
        Ok(())
    }

    fn follow_play(&mut self, world: &World) {
        if self.playing.is_none() || self.is_decided {
            return;
        }
        self.is_decided = world.is_decided() || world.status().stage != MatchStage::Play;
        let (now, teams) = (world.tick(), world.game().rules().teams());
        let playing = world.players().filter(|it| !it.spectator && !self.absent.contains(&it.id));
        let playing = playing.filter(|_| !self.is_decided);
        let playing: BTreeMap<_, _> = playing.map(|it| (it.id, it)).collect();
        for info in playing.values() {
            self.played.entry(info.id).or_default().is_bot = info.bot;
        }
        for (player, it) in &mut self.played {
            let team = playing.get(player).map(|it| it.team.map(|it| teams.name(it).to_owned()));
            if let Some((team, since)) = it.spell.take_if(|(old, _)| Some(&*old) != team.as_ref()) {
                *it.ticks.entry(team).or_default() += since.until(now);
            }
            it.spell = it.spell.take().or(team.map(|team| (team, now)));
        }
        self.note_leavers(world);
    }

    fn note_leavers(&mut self, world: &World) {
        for (player, it) in &mut self.played {
            it.has_left = world.info(*player).is_none_or(|it| it.spectator);
        }
    }

    fn check_result(&self, result: &MatchResult, world: &World) -> Check {
        let listed: Vec<_> = result.players.iter().map(|it| it.id).collect();
        let played: Vec<_> = self.played.keys().copied().collect();
        require!(listed == played, "a result lists {listed:?}, where {played:?} played");
        let (is_abandoned, hz) =
            (result.outcome == MatchOutcome::Abandoned, world.game().rules().tick_rate().hz());
        for (line, played) in result.players.iter().zip(self.played.values()) {
            let deaths = self.deaths.get(&line.id).copied().unwrap_or(0);
            let seconds = f64::from(played.ticks.values().sum::<u32>()) / f64::from(hz);
            let has_its_team_won =
                result.teams.iter().any(|it| it.won && line.team.as_ref() == Some(&it.name));
            let truths = [
                ("deaths", line.score.deaths == deaths),
                ("time", (line.seconds_played - seconds).abs() < 0.01),
                ("team", played.ticks.get(&line.team) == played.ticks.values().max()),
                ("leaving", line.left == played.has_left),
                ("win", !(line.won && (line.left || is_abandoned))),
                ("team's win", line.team.is_none() || line.won == (has_its_team_won && !line.left)),
            ];
            let falsehood = truths.iter().find(|(_, is_true)| !is_true).map(|(what, _)| what);
            require!(falsehood.is_none(), "a result is wrong about the {falsehood:?} of {line:?}");
        }
        Ok(())
    }
}

/// The players have just been told how a match ended.
fn check_told(saved: &MatchResult, world: &World, checked: &mut Counts) -> Check {
    let (teams, told) = (world.game().rules().teams(), world.status().winner);
    let is_true = match told {
        // A room that is restored to before a result goes on to the next match.
        None => true,
        Some(Winner::Team(team)) => {
            saved.teams.iter().any(|it| it.won && it.name == teams.name(team))
        }
        Some(Winner::Player(player)) => saved.players.iter().any(|it| it.won && it.id == player),
        Some(Winner::Nobody) => saved.outcome == MatchOutcome::Lost,
        Some(Winner::Draw) => saved.outcome == MatchOutcome::Draw,
    };
    require!(is_true, "the players were told {told:?} of {saved:?}");
    checked.add("results", 1);
    checked.add("results_abandoned", (saved.outcome == MatchOutcome::Abandoned).into());
    checked.add("leavers_in_results", saved.players.iter().filter(|it| it.left).count() as u64);
    Ok(())
}
