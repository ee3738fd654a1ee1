//! Leaving and coming back, forfeits, idling, and the one result that a match ends in.

use std::sync::Arc;

use gavel_protocol::{
    Angle, BlockerKind, Buttons, EntityKind, Event, MatchStage, PlayerId, StoryEvent, TeamId,
    Winner, to_units,
};
use gavel_sim::{
    Directive, EndCause, Identity, Join, MatchOutcome, MatchResult, PlayerResult, Reload, Vision,
    World,
    defs::{HEALTH, Verb},
};
use gavel_testkit::{A, B, C, Rig, load};
use glam::Vec3;

use crate::{game::kinds, kit::Kit};

const D: PlayerId = PlayerId(4);
const RED: TeamId = TeamId(0);
const BLUE: TeamId = TeamId(1);
const THINGS: &str = r#"
item.key = { key_item = true }
item.coin = {}
effect.shame = { duration = 60, survives_death = true }
effect.film = { outcomes = [{ cutscene = "film" }] }
effect.win_later = { outcomes = [{ cutscene = "ending" }] }
effect.arm = { outcomes = [{ prop = "fuse", play = "Burnt" }] }
cutscene.film = { shot = [{ duration = 20 }], skip = "all" }
cutscene.ending = { shot = [{ duration = 1 }], outcomes = [{ end_match = "win" }] }
prop.fuse = { at = [9, 0, 9], state = { Whole = {}, Burnt = { duration = 1, outcomes = [{ prop = "bomb", play = "Boom" }] } } }
prop.bomb = { at = [9, 0, 7], state = { Idle = {}, Boom = { duration = 4, outcomes = [{ end_match = "win" }] } } }
area.lava = { radius = 1, period = 1, outcomes = [{ damage = 1 }] }
ability.it = { cooldown = 20 }
"#;

fn kit(mode: &str) -> Kit {
    Kit::new(THINGS).abilities(&["it"]).set("mode", mode)
}

/// A and C are red, B and D blue.
fn two_a_side(kit: Kit) -> Rig {
    let mut rig = kit.teams().trio();
    rig.join(D);
    rig.run(1);
    rig
}

fn result(rig: &Rig) -> &MatchResult {
    rig.world.result().expect("the match has no result")
}

fn line(rig: &Rig, player: PlayerId) -> &PlayerResult {
    result(rig).players.iter().find(|it| it.id == player).expect("it is not in the result")
}

fn finish(rig: &mut Rig) {
    rig.next.directives.push(Directive::SetStage(MatchStage::Results));
    rig.run(1);
}

fn set_absent(rig: &mut Rig, player: PlayerId, absent: bool) {
    rig.next.directives.push(Directive::SetAbsent { player, absent });
}

fn give(rig: &mut Rig, player: PlayerId, item: &str) {
    let item = rig.rules.items().id(item).unwrap();
    rig.next.directives.push(Directive::GiveItem { player, item, count: 1 });
    rig.run(1);
}

fn holds(rig: &Rig, player: PlayerId, item: &str) -> u16 {
    rig.world.player_state(player).unwrap().count(rig.rules.items().id(item).unwrap())
}

fn quit(rig: &mut Rig, player: PlayerId) {
    rig.leave(player);
    rig.run(1);
}

fn shoot_dead(rig: &mut Rig) {
    rig.set(B, HEALTH, 1.0);
    rig.must(A, Verb::Fire);
}

#[test]
fn one_who_quits_is_in_the_result_and_does_not_win_with_its_team() {
    let mut rig = two_a_side(kit("time_limit = 2"));
    shoot_dead(&mut rig);
    rig.run(56);
    quit(&mut rig, A);
    rig.run(70);
    assert_eq!((result(&rig).outcome, result(&rig).cause), (MatchOutcome::Won, EndCause::Time));
    let facts = |it: &PlayerResult| (it.won, it.left, it.score.kills, it.seconds_played);
    assert_eq!(facts(line(&rig, A)), (false, true, 1, 1.0));
    assert_eq!(facts(line(&rig, C)), (true, false, 0, 2.0));
    assert_eq!(line(&rig, A).team.as_deref(), Some("red"));
}

#[test]
fn joining_again_wipes_no_death_wait_cooldown_item_or_lasting_effect() {
    let slow = kit("").edit("respawn_delay = 1\nrespawn_forced = 3", "respawn_delay = 5");
    for reloads in [false, true] {
        let mut rig = two_a_side(slow.clone());
        rig.must(B, "it");
        rig.affect(B, &["shame"]);
        give(&mut rig, B, "coin");
        rig.kill(B);
        quit(&mut rig, B);
        if reloads {
            let extra = "version = 1\nitem.aaa = {}\nability.aaa = { cooldown = 1 }";
            let source = slow.clone().teams().source().with_file("a.toml", extra);
            rig.next.reload = Some(Reload::new(&source, load(&source)));
        }
        rig.run(60);
        rig.world = World::load(Arc::clone(rig.world.game()), &rig.world.save()).unwrap();
        rig.join(B);
        rig.run(237);
        assert!(!rig.of(B).is_alive());
        rig.run(2);
        assert!(rig.of(B).is_alive());
        assert_eq!((rig.score(B).deaths, rig.score(B).points, rig.team(B)), (1, -1, Some(BLUE)));
        assert_eq!((rig.effects(B), holds(&rig, B, "coin")), (vec!["shame"], 1));
        assert_eq!(kinds(&rig.ask(B, rig.cast("it")).unwrap_err()), [BlockerKind::Cooldown]);
        rig.run(900);
        rig.must(B, "it");
    }
}

#[test]
fn the_next_match_forgets_who_left() {
    let mut rig = two_a_side(kit("results = 0.1"));
    rig.kill(B);
    quit(&mut rig, B);
    finish(&mut rig);
    rig.run(20);
    assert!(!rig.world.knows(B));
    finish(&mut rig);
    assert_eq!(result(&rig).players.iter().map(|it| it.id).collect::<Vec<_>>(), [A, C, D]);
}

#[test]
fn leaving_is_a_death_only_within_the_credit_window_of_a_hit() {
    for (wait, kills) in [(6, 1), (1200, 0)] {
        let mut rig = two_a_side(kit(""));
        rig.must(A, Verb::Fire);
        rig.run(wait);
        quit(&mut rig, B);
        finish(&mut rig);
        assert_eq!((rig.score(A).kills, line(&rig, B).score.deaths), (kills, kills));
    }
}

#[test]
fn the_last_side_wins_by_forfeit_whatever_the_score() {
    for (kit, winner) in [(kit(""), Winner::Player(A)), (kit("").teams(), Winner::Team(RED))] {
        for by_watching in [false, true] {
            let mut rig = kit.duel();
            rig.kill(A);
            go(&mut rig, B, by_watching);
            rig.run(31);
            assert_eq!(rig.world.status().winner, Some(winner));
            assert_eq!(result(&rig).cause, EndCause::Forfeit);
            assert!(line(&rig, A).won && line(&rig, B).left && !line(&rig, B).won);
        }
    }
}

#[test]
fn a_forfeit_outranks_the_time_limit_and_is_undone_by_coming_back_in_time() {
    let mut rig = kit("time_limit = 3\nforfeit_after = 10").teams().duel();
    rig.kill(A);
    quit(&mut rig, B);
    rig.run(180);
    assert_eq!(rig.world.status().winner, Some(Winner::Team(RED)));

    let mut rig = kit("forfeit_after = 1").teams().duel();
    quit(&mut rig, B);
    rig.run(50);
    rig.join(B);
    rig.run(100);
    assert_eq!(rig.stage(), MatchStage::Play);
}

#[test]
fn a_kept_seat_holds_off_a_forfeit_and_an_empty_team_never_wins() {
    let mut rig = kit("").teams().duel();
    set_absent(&mut rig, B, true);
    rig.run(100);
    finish(&mut rig);
    assert_eq!((result(&rig).outcome, line(&rig, B).away), (MatchOutcome::Draw, true));

    let mut alone = Rig::new(&kit("time_limit = 1").teams().source(), 1, &[A]);
    alone.kill(A);
    alone.run(60);
    assert_eq!(alone.world.status().winner, Some(Winner::Draw));
}

#[test]
fn a_player_belongs_to_the_team_that_it_played_for_longest() {
    let mut rig = kit("").teams().trio();
    rig.kill(A);
    rig.run(300);
    rig.must(C, Verb::ChooseTeam.intent().with_subject(BLUE.0));
    rig.run(200);
    finish(&mut rig);
    assert_eq!((rig.world.status().winner, rig.team(C)), (Some(Winner::Team(BLUE)), Some(BLUE)));
    assert_eq!((line(&rig, C).team.as_deref(), line(&rig, C).won), (Some("red"), false));
}

#[test]
fn what_a_player_set_off_wins_for_the_team_that_it_was_on() {
    let partings: [fn(&mut Rig); 3] = [
        |rig| quit(rig, A),
        |rig| rig.kill(A),
        |rig| {
            quit(rig, D);
            rig.must(A, Verb::ChooseTeam.intent().with_subject(BLUE.0));
        },
    ];
    for (effect, parting) in
        partings.map(|it| ("arm", it)).into_iter().chain([("win_later", partings[0])])
    {
        let mut rig = two_a_side(kit(""));
        rig.affect(A, &[effect]);
        parting(&mut rig);
        rig.run(310);
        assert_eq!(rig.world.status().winner, Some(Winner::Team(RED)), "{effect}");
    }
}

#[test]
fn a_match_that_its_people_leave_is_abandoned_though_bots_stay() {
    let mut rig = kit("").duel();
    rig.next.joins.extend([C, D].map(Join::bot));
    rig.run(1);
    quit(&mut rig, A);
    quit(&mut rig, B);
    assert_eq!(
        (rig.stage(), result(&rig).outcome, result(&rig).cause),
        (MatchStage::Lobby, MatchOutcome::Abandoned, EndCause::EverybodyLeft)
    );
    let lines: Vec<_> = result(&rig).players.iter().map(|it| (it.bot, it.left, it.won)).collect();
    assert_eq!(lines, [[(false, true, false); 2], [(true, false, false); 2]].concat());
    rig.run(2);
    assert_eq!(rig.stage(), MatchStage::Play);
    assert_eq!(rig.world.result_if_stopped(EndCause::Closed), None);
}

#[test]
fn a_match_that_ends_with_nobody_connected_stands_only_if_somebody_comes_back() {
    for comes_back in [true, false] {
        let mut rig = kit("time_limit = 1").duel();
        shoot_dead(&mut rig);
        [A, B].into_iter().for_each(|it| set_absent(&mut rig, it, true));
        rig.run(300);
        assert_eq!((rig.world.result(), rig.world.status().winner), (None, None));
        if comes_back {
            set_absent(&mut rig, B, false);
        } else {
            rig.next.leaves.extend([A, B]);
        }
        rig.run(1);
        let outcome = if comes_back { MatchOutcome::Won } else { MatchOutcome::Abandoned };
        assert_eq!((result(&rig).outcome, line(&rig, A).won), (outcome, comes_back));
    }
}

#[test]
fn a_held_result_is_told_to_nobody_and_cannot_change_until_it_is_saved() {
    let mut rig = kit("score_limit = 1").duel();
    rig.world = rig.world.holding_results();
    shoot_dead(&mut rig);
    let first = rig.world.unsaved_result().unwrap().clone();
    rig.must(A, Verb::Spectate);
    rig.run(600);
    assert_eq!(
        (rig.stage(), rig.score(A).deaths, rig.of(B).is_alive()),
        (MatchStage::Play, 0, false)
    );
    assert_eq!(rig.count(|it| matches!(it, Event::MatchUpdated(it) if it.winner.is_some())), 0);
    assert_eq!(rig.world.result_if_stopped(EndCause::Closed).as_ref(), Some(&first));
    rig.next.directives.push(Directive::ResultSaved);
    rig.run(1);
    assert_eq!((rig.world.status().winner, result(&rig)), (Some(Winner::Player(A)), &first));
    assert_eq!(rig.world.result_if_stopped(EndCause::Closed), None);
}

#[test]
fn a_leaver_s_key_item_lies_where_it_last_stood_safely_and_never_expires() {
    let kit = kit("").level("hazard = [{ area = 'lava', at = [-6, 0, 0] }]");
    for (feet, by_watching) in
        [([3, 0, 0], false), ([3, 0, 0], true), ([8, 5, 8], false), ([-6, 0, 0], false)]
    {
        let mut rig = kit.trio();
        give(&mut rig, C, "key");
        let feet = to_units(glam::IVec3::from(feet).as_vec3());
        rig.next.directives.push(Directive::Teleport { player: C, feet, yaw: Angle::default() });
        rig.run(2);
        go(&mut rig, C, by_watching);
        rig.run(if by_watching { 7300 } else { 5 });
        assert!(rig.places(EntityKind::Stack)[0].distance(Vec3::X * 3.0) < 0.1);
        rig.put(A, 3.0, 0.0, 0.0);
        rig.run(2);
        rig.join(C);
        rig.run(1);
        assert_eq!((holds(&rig, A, "key"), holds(&rig, C, "key")), (1, 0));
    }
}

#[test]
fn the_idle_are_marked_away_and_then_given_up_but_not_for_waiting_or_respawning() {
    let mut rig = kit("idle_away = 2\nidle_kick = 10").trio();
    let away = |rig: &Rig| [A, B, C].map(|it| rig.world.info(it).unwrap().away);
    for second in 0..9 {
        rig.hold(A, 0, if second % 2 == 0 { Buttons::CROUCH } else { Buttons::NONE });
        for pitch in [1.0, 2.0] {
            rig.look(B, pitch);
            rig.run(30);
        }
        assert_eq!(away(&rig), [false, false, second > 0]);
    }
    rig.kill(C);
    rig.run(59);
    assert_eq!(rig.world.idle_players().next(), None);
    rig.run(125);
    rig.look(C, 5.0);
    rig.run(1);
    assert_eq!(rig.world.idle_players().collect::<Vec<_>>(), [C]);
    rig.must(C, "it");
    assert_eq!((away(&rig)[2], rig.world.idle_players().next()), (false, None));
}

#[test]
fn the_away_count_in_no_vote_and_keep_no_party_alive() {
    let mut rig = kit("").duel();
    set_absent(&mut rig, B, true);
    rig.affect(A, &["film"]);
    rig.run(1);
    rig.must(A, Verb::SkipCutscene);
    let has_ended = |it: &Event| matches!(it, Event::Story { news, .. } if matches!(**news, StoryEvent::CutsceneEnded { .. }));
    assert_eq!(rig.count(has_ended), 1);

    let coop = "\"coop\"\nteams = [\"party\"]\nlose_when_all_dead = true";
    let mut rig = kit("").edit("\"deathmatch\"", coop).duel();
    set_absent(&mut rig, B, true);
    rig.kill(A);
    assert_eq!(rig.world.status().winner, Some(Winner::Nobody));
}

#[test]
fn only_a_spectator_who_has_not_played_and_may_not_sees_the_whole_room() {
    let mut rig = two_a_side(kit(""));
    let watcher = |id, identity: Option<&str>, watch_only| {
        let mut join = Join::new(PlayerId(id), "watcher");
        (join.spectator, join.watch_only) = (true, watch_only);
        join.identity = identity.map(|it| Identity::Token(it.into()));
        join
    };
    rig.must(A, Verb::Spectate);
    quit(&mut rig, B);
    let joins =
        [(2, Some("b"), true), (5, None, false), (6, Some("f"), false), (7, Some("g"), true)];
    rig.next
        .joins
        .extend(joins.map(|(id, identity, watch_only)| watcher(id, identity, watch_only)));
    rig.run(1);
    let sides = [Some(RED), Some(BLUE), Some(RED), None].map(Vision::Side);
    assert_eq!([1, 2, 3, 6].map(|it| rig.world.vision(PlayerId(it))), sides);
    assert_eq!([5, 7].map(|it| rig.world.vision(PlayerId(it))), [Vision::Room; 2]);
    quit(&mut rig, D);
    rig.must(A, Verb::Play);
    assert_eq!(rig.team(A), Some(RED));
}

#[test]
fn a_world_that_is_reseeded_tells_nothing_of_its_earlier_seed() {
    let hash = |seed, fresh| {
        let mut rig = Rig::new(&kit("").source(), seed, &[]);
        rig.next.directives.push(Directive::Reseed([fresh; 16]));
        rig.run(1);
        rig.world.hash()
    };
    assert!(hash(1, 7) == hash(2, 7) && hash(1, 7) != hash(1, 8));
}

fn go(rig: &mut Rig, player: PlayerId, by_watching: bool) {
    if by_watching { rig.must(player, Verb::Spectate) } else { quit(rig, player) }
}

#[test]
fn leaving_alive_and_coming_back_neither_heals_nor_changes_class() {
    let scout = "class.scout.attributes = { health = 5, max_health = 5, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 }";
    let mut rig = Kit::new(scout).trio();
    rig.set(C, HEALTH, 7.0);
    rig.must(
        C,
        Verb::ChooseClass.intent().with_subject(rig.rules.classes().id("scout").unwrap().0),
    );
    quit(&mut rig, C);
    rig.join(C);
    rig.run(2);
    assert_eq!((rig.health(C), rig.score(C).deaths), (7.0, 0));
    rig.kill(C);
    rig.run(180);
    assert_eq!(rig.health(C), 5.0);
}

#[test]
fn a_newcomer_does_not_win_a_match_from_people_who_were_all_cut_off() {
    for time_limit in [1, 100] {
        let mut rig = kit(&format!("time_limit = {time_limit}")).duel();
        [A, B].into_iter().for_each(|it| set_absent(&mut rig, it, true));
        rig.join(C);
        rig.run(120);
        rig.next.leaves.extend([A, B]);
        rig.run(1);
        assert_eq!(result(&rig).outcome, MatchOutcome::Abandoned);
    }
}

#[test]
fn a_team_that_never_had_anybody_takes_no_win_from_two_that_played() {
    let mut rig = kit("").teams().edit("\"blue\"]", "\"blue\", \"green\"]").duel();
    rig.kill(B);
    finish(&mut rig);
    assert_eq!(rig.world.status().winner, Some(Winner::Team(RED)));
}

#[test]
fn the_dead_cannot_save_their_party_by_going_to_watch() {
    let coop = "\"coop\"\nteams = [\"party\"]\nlose_when_all_dead = true";
    let mut rig = kit("").edit("\"deathmatch\"", coop).duel();
    rig.kill(A);
    rig.must(A, Verb::Spectate);
    rig.must(A, Verb::Play);
    rig.kill(B);
    assert_eq!(rig.world.status().winner, Some(Winner::Nobody));
}
