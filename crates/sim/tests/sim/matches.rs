//! The stages of a match, teams, classes, spectators and modes.

use std::sync::Arc;

use gavel_protocol::{
    BlockerKind, EntityKind, Intent, MatchStage, PlayerId, TeamId, TickRate, Winner,
};
use gavel_sim::{
    Death, Directive, Game, Join, Match, Mode, Modes, Settings, World,
    defs::{HEALTH, Verb},
};
use gavel_testkit::{A, B, C, Rig};
use serde::{Deserialize, Serialize};

use crate::{
    game::{duel, kinds},
    kit::Kit,
};

const RED: Option<TeamId> = Some(TeamId(0));
const BLUE: Option<TeamId> = Some(TeamId(1));
const SCOUT: &str = "class.scout.attributes = { health = 5, max_health = 5, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }";

fn kit(mode: &str) -> Kit {
    Kit::new(SCOUT).set("mode", mode)
}

fn a_kills_b(rig: &mut Rig) {
    rig.put(A, 0.0, 0.0, 0.0);
    rig.put(B, 0.0, -5.0, 180.0);
    rig.set(B, HEALTH, 1.0);
    rig.must(A, Verb::Fire);
    assert!(!rig.of(B).is_alive());
}

#[track_caller]
fn assert_lasts(rig: &mut Rig, stage: MatchStage, ticks: u32) {
    for _ in 0..ticks {
        assert_eq!(rig.stage(), stage);
        rig.run(1);
    }
    assert_ne!(rig.stage(), stage);
}

fn choose(rig: &Rig, class: &str) -> Intent {
    Verb::ChooseClass.intent().with_subject(rig.rules.classes().id(class).unwrap().0)
}

#[test]
fn a_room_goes_round_its_stages_and_each_match_starts_clean() {
    let kit = kit("lobby = 1\nmin_players = 2\nwarmup = 1\nscore_limit = 1\nresults = 2");
    let mut rig = Rig::new(&kit.source(), 1, &[A]);
    assert_eq!(rig.of(A).entity(), None);
    assert_lasts(&mut rig, MatchStage::Lobby, 60);
    rig.run(200);
    assert!(rig.stage() == MatchStage::WarmUp && rig.of(A).is_alive());
    rig.join(B);
    rig.run(1);
    a_kills_b(&mut rig);
    for number in 1..=2 {
        assert_lasts(&mut rig, MatchStage::WarmUp, 58 + number);
        assert_eq!((rig.world.status().number, rig.world.status().winner), (number, None));
        assert_eq!(
            [A, B].map(|it| (rig.score(it), rig.ammo(it))),
            [(Default::default(), (5, 7)); 2]
        );
        assert_eq!((rig.all(EntityKind::Pickup).len(), rig.weapons_out()), (3, 4));
        a_kills_b(&mut rig);
        assert_eq!(rig.world.status().winner, Some(Winner::Player(A)));
        assert!(rig.ask(B, Verb::Respawn.intent()).is_err());
        assert_lasts(&mut rig, MatchStage::Results, 119);
        assert_eq!((rig.all(EntityKind::Character).len(), rig.weapons_out()), (0, 0));
        assert_lasts(&mut rig, MatchStage::Lobby, 61);
    }
}

#[test]
fn the_time_limit_gives_the_leader_the_match_or_a_draw() {
    let cases = [
        (kit("time_limit = 1"), true, Winner::Player(A)),
        (kit("time_limit = 1"), false, Winner::Draw),
        (kit("time_limit = 1").teams(), true, Winner::Team(TeamId(0))),
        (kit("time_limit = 1").teams(), false, Winner::Draw),
    ];
    for (kit, kills, winner) in cases {
        let mut rig = kit.duel();
        if kills {
            a_kills_b(&mut rig)
        } else {
            rig.run(1)
        }
        assert_lasts(&mut rig, MatchStage::Play, 58);
        assert_eq!(rig.world.status().winner, Some(winner));
    }
}

#[test]
fn reaching_the_score_limit_together_is_a_draw() {
    let mut rig = kit("score_limit = 1").duel();
    for player in [A, B] {
        rig.set(player, HEALTH, 1.0);
        rig.give(player, Verb::Fire.intent());
    }
    rig.run(1);
    assert_eq!(rig.world.status().winner, Some(Winner::Draw));
}

#[test]
fn a_room_that_empties_goes_back_to_the_lobby() {
    let mut rig = duel();
    rig.leave(A);
    rig.must(B, Verb::Spectate);
    assert_eq!((rig.stage(), rig.weapons_out()), (MatchStage::Lobby, 0));
}

#[test]
fn teams_fill_evenly_and_the_dead_are_moved_to_even_them() {
    let mut rig = kit("").teams().trio();
    let (fourth, fifth) = (PlayerId(4), PlayerId(5));
    [fourth, fifth].into_iter().for_each(|it| rig.join(it));
    rig.run(1);
    assert_eq!([A, B, C, fourth, fifth].map(|it| rig.team(it)), [RED, BLUE, RED, BLUE, RED]);
    rig.leave(B);
    rig.run(200);
    assert_eq!(rig.team(C), RED);
    rig.kill(C);
    rig.run(180);
    assert_eq!((rig.team(A), rig.team(C), rig.of(C).team()), (RED, BLUE, BLUE));
}

#[test]
fn changing_sides_is_only_to_a_smaller_team_and_is_a_death_that_costs_the_old_one() {
    let mut rig = kit("").teams().trio();
    let to = |team| Verb::ChooseTeam.intent().with_subject(team);
    assert_eq!(kinds(&rig.ask(B, to(0)).unwrap_err()), [BlockerKind::Balance]);
    assert_eq!(kinds(&rig.ask(B, to(9)).unwrap_err()), [BlockerKind::Unknown]);
    rig.must(C, to(1));
    assert_eq!((rig.team(C), rig.deaths()), (BLUE, vec![(Some(C), None)]));
    assert_eq!(rig.world.status().team_points, [-1, 0]);
}

#[test]
fn a_team_spawns_only_at_its_own_places() {
    let spawns =
        r#"spawn = [{ at = [-9, 0, 0], team = "red" }, { at = [9, 0, 0], team = "blue" }]"#;
    let level = crate::game::edited(crate::game::LEVEL, "spawn = [", &format!("{spawns}\n#"));
    for seed in 0..4 {
        let rig =
            Rig::new(&kit("").teams().source().with_file("level.toml", &level), seed, &[A, B]);
        assert_eq!([A, B].map(|it| rig.of(it).position().x), [-9.0, 9.0]);
    }
}

#[test]
fn a_class_applies_from_the_next_life_and_in_the_warm_up_at_once() {
    let mut rig = kit("").duel();
    rig.must(A, choose(&rig, "scout"));
    assert_eq!(rig.health(A), 100.0);
    rig.kill(A);
    rig.run(180);
    assert_eq!((rig.health(A), rig.held(A)), (5.0, None));
    let unknown = Verb::ChooseClass.intent().with_subject(99);
    assert_eq!(kinds(&rig.ask(A, unknown).unwrap_err()), [BlockerKind::Unknown]);

    let mut rig = kit("warmup = 9").duel();
    rig.must(A, choose(&rig, "scout"));
    assert_eq!((rig.health(A), rig.deaths(), rig.weapons_out()), (5.0, vec![], 2));
}

#[test]
fn a_spectator_has_no_pawn_and_does_not_count_until_it_plays() {
    let mut rig = Rig::new(&kit("min_players = 2").source(), 1, &[A]);
    let mut join = Join::new(B, "watcher");
    join.spectator = true;
    rig.next.joins.push(join);
    rig.controls.insert(B, Default::default());
    rig.run(200);
    assert!(rig.ask(B, Verb::Respawn.intent()).is_err());
    assert_eq!((rig.stage(), rig.of(B).entity()), (MatchStage::WarmUp, None));
    rig.must(B, Verb::Play);
    assert!(rig.stage() == MatchStage::Play && rig.of(B).is_alive());
}

#[test]
fn going_to_watch_denies_no_kill_and_skips_no_wait() {
    let mut rig = duel();
    rig.must(A, Verb::Fire);
    rig.must(B, Verb::Spectate);
    assert_eq!((rig.deaths(), rig.of(B).entity()), (vec![(Some(B), Some(A))], None));
    rig.must(B, Verb::Play);
    rig.run(58);
    assert!(!rig.of(B).is_alive());
    rig.run(1);
    assert!(rig.of(B).is_alive());
}

#[test]
fn without_a_forced_respawn_the_dead_wait_until_they_ask() {
    let mut rig = kit("").edit("respawn_forced = 3", "").duel();
    rig.kill(B);
    rig.run(600);
    assert!(!rig.of(B).is_alive());
    rig.must(B, Verb::Respawn);
    assert!(rig.of(B).is_alive());
}

/// Each has so many lives, and the last with any wins.
#[derive(Serialize, Deserialize)]
struct Survival {
    lives: usize,
    fallen: Vec<PlayerId>,
}

impl Survival {
    fn is_out(&self, player: PlayerId) -> bool {
        self.fallen.iter().filter(|&&it| it == player).count() >= self.lives
    }
}

impl Mode for Survival {
    fn new(settings: &Settings) -> Self {
        let lives = settings.require("lives").integer("lives", 1..=9).unwrap_or(1);
        Self { lives: lives as usize, fallen: Vec::new() }
    }

    fn on_death(&mut self, _: &mut Match, death: &Death) {
        self.fallen.push(death.victim);
    }

    fn may_respawn(&self, _: &Match, player: PlayerId) -> bool {
        !self.is_out(player)
    }

    fn winner(&self, game: &Match) -> Option<Winner> {
        let left: Vec<_> = game.players().filter(|(info, _)| !self.is_out(info.id)).collect();
        (left.len() == 1).then(|| Winner::Player(left[0].0.id))
    }
}

fn survival(lives: u32) -> Rig {
    let source = kit(&format!("lives = {lives}")).edit("\"deathmatch\"", "\"survival\"").source();
    let modes = Modes::default().with::<Survival>("survival");
    Rig::playing(
        Game::load_with(&source, TickRate::DEFAULT, &modes).into_game().unwrap(),
        1,
        &[A, B, C],
    )
}

#[test]
fn a_mode_s_own_state_survives_a_save_and_decides_respawns_and_the_winner() {
    let mut rig = survival(2);
    for player in [B, B, C, C] {
        assert_eq!(rig.stage(), MatchStage::Play);
        rig.kill(player);
        let hash = rig.world.hash();
        rig.world = World::load(Arc::clone(rig.world.game()), &rig.world.save()).unwrap();
        assert_eq!(rig.world.hash(), hash);
        rig.run(180);
        if rig.score(B).deaths == 2 && rig.stage() == MatchStage::Play {
            assert_eq!(
                kinds(&rig.ask(B, Verb::Respawn.intent()).unwrap_err()),
                [BlockerKind::Mode]
            );
        }
    }
    assert_eq!(rig.world.status().winner, Some(Winner::Player(A)));
    rig.run(130);
    assert!(rig.stage() == MatchStage::Play && rig.of(B).is_alive());
}

#[test]
fn a_new_match_s_mode_hears_nothing_of_a_death_in_the_last() {
    let mut rig = survival(1);
    rig.set(B, HEALTH, 0.0);
    rig.next.directives.push(Directive::SetStage(MatchStage::Play));
    rig.run(1);
    assert!(rig.of(B).is_alive());
}
