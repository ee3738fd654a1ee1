//! What a reload does to each thing that is live.

use std::sync::Arc;

use gavel_protocol::{BlockerKind, EntityKind, EntityView, Event, TickRate, wire};
use gavel_sim::{
    Game, Reload, Source,
    defs::{HEALTH, Verb},
};
use gavel_testkit::{A, B, Rig, load};

use crate::game::{GAME, LEVEL, duel, edited, kinds, source};

fn game_with(edits: &[(&str, &str)]) -> Source {
    let text = edits.iter().fold(GAME.to_owned(), |text, (old, new)| edited(&text, old, new));
    source().with_file("game.toml", text)
}

fn level_with(old: &str, new: &str) -> Source {
    source().with_file("level.toml", edited(LEVEL, old, new))
}

pub fn reload(rig: &mut Rig, source: &Source) {
    let game = crate::scripted::load(source);
    rig.next.reload = Some(Reload::new(source, Arc::clone(&game)));
    rig.run(1);
    assert!(Arc::ptr_eq(rig.world.game(), &game));
}

fn pickups(rig: &Rig) -> Vec<EntityView> {
    let mut entities = Vec::new();
    rig.world.entities(&mut entities);
    entities.into_iter().filter(|it| it.kind == EntityKind::Pickup).collect()
}

#[test]
fn an_effect_that_is_gone_ends_with_its_states_and_the_others_stay() {
    let mut rig = duel();
    rig.apply(A, "long_stun");
    rig.apply(A, "plate");
    rig.run(1);
    assert!(rig.states(A).contains(&"KnockedDown"));
    reload(&mut rig, &game_with(&[("long_stun =", "#")]));
    let effects = rig.of(A).effects().iter().map(|it| rig.rules.effects().name(it.effect));
    assert_eq!(effects.collect::<Vec<_>>(), ["plate"]);
    assert!(!rig.states(A).contains(&"KnockedDown"));
}

#[test]
fn a_weapon_that_is_gone_leaves_the_next_in_hand() {
    let mut rig = duel();
    reload(&mut rig, &game_with(&[("weapon.rifle", "weapon.musket"), ("\"rifle\"", "\"musket\"")]));
    assert_eq!(rig.rules.weapons().name(rig.of(A).held_weapon().unwrap().def()), "shotgun");
    assert_eq!(rig.of(A).weapons().len(), 1);
}

#[test]
fn what_is_over_a_new_bound_is_cut_to_it() {
    let mut rig = duel();
    let bolt = rig.cast("bolt");
    rig.ask(A, bolt).unwrap();
    rig.run(31);
    let smaller = [
        ("health = 100\nmax_health = 100", "health = 60\nmax_health = 60"),
        ("magazine = 5\nreserve = 7\nmax_reserve = 10", "magazine = 2\nreserve = 3"),
        ("cooldown = 2", "cooldown = 0.5"),
        ("count = 2", "count = 1"),
        ("[\"rifle\", \"shotgun\"]", "[\"rifle\"]"),
    ];
    reload(&mut rig, &game_with(&smaller));
    assert_eq!((rig.get(A, HEALTH), rig.ammo(A), rig.of(A).weapons().len()), (60.0, (2, 3), 1));
    assert_eq!(kinds(&rig.ask(A, bolt).unwrap_err()), [BlockerKind::Cooldown]);
    rig.run(30);
    rig.ask(A, bolt).unwrap();
}

#[test]
fn a_cooldown_follows_its_ability_when_another_comes_before_it() {
    let mut rig = duel();
    rig.ask(A, rig.cast("bolt")).unwrap();
    rig.run(31);
    let new = "[ability.blink]\ncooldown = 9\n\n[ability.bolt]";
    reload(
        &mut rig,
        &game_with(&[("[ability.bolt]", new), ("[\"bolt\",", "[\"blink\", \"bolt\",")]),
    );
    assert_eq!(kinds(&rig.ask(A, rig.cast("bolt")).unwrap_err()), [BlockerKind::Cooldown]);
    rig.ask(A, rig.cast("blink")).unwrap();
}

#[test]
fn an_ability_that_the_class_has_lost_is_interrupted() {
    let mut rig = duel();
    rig.ask(A, rig.cast("ward")).unwrap();
    reload(&mut rig, &game_with(&[(", \"ward\"]", "]")]));
    assert!(rig.of(A).activations().is_empty() && !rig.states(A).contains(&"Casting"));
    assert_eq!(rig.endings(), [gavel_protocol::EndReason::Interrupted]);
}

#[test]
fn a_player_whose_class_is_gone_spawns_as_another_with_no_death() {
    let mut rig = duel();
    let life = rig.of(A).life();
    reload(&mut rig, &source().with_file("game.toml", GAME.replace("tester", "prover")));
    assert!(rig.of(A).is_alive() && rig.of(A).life() != life);
    assert_eq!(rig.score(A).deaths, 0);
}

#[test]
fn a_new_mode_keeps_the_score_and_gives_everybody_a_team() {
    let mut rig = duel();
    rig.kill(A);
    let teams = "kind = \"team_deathmatch\"\nteams = [\"red\", \"blue\"]\ntime_limit = 10";
    reload(&mut rig, &game_with(&[("kind = \"deathmatch\"", teams)]));
    let team = |player| rig.world.info(player).unwrap().team.unwrap();
    assert_ne!(team(A), team(B));
    assert_eq!(rig.of(B).team(), Some(team(B)));
    assert!(rig.score(A).deaths == 1 && !rig.of(A).is_alive());
    assert_eq!(rig.world.tick().until(rig.world.status().ends_at.unwrap()), 599);
}

#[test]
fn a_new_wall_moves_a_player_aside_or_if_it_is_thick_to_a_spawn() {
    let mut rig = duel();
    let lives = (rig.of(A).life(), rig.of(B).life());
    let walls = "box = [\n{ min = [-0.2, 0, -0.5], max = [0.2, 9, 0.5] },\n\
        { min = [-9, 0, -12], max = [9, 9, -2] },";
    reload(&mut rig, &level_with("box = [", walls));
    assert!(rig.of(A).life() == lives.0 && (0.3..=1.0).contains(&rig.of(A).position().length()));
    assert!(rig.of(B).life() != lives.1 && rig.of(B).position().z == 40.0);
    assert_eq!(rig.count(|event| matches!(event, Event::Died { .. })), 0);
}

#[test]
fn a_moved_pickup_moves_and_the_others_are_untouched() {
    let mut rig = duel();
    let before = pickups(&rig);
    reload(&mut rig, &level_with("at = [0, 0, -30]", "at = [0, 0, -20]"));
    let after = pickups(&rig);
    assert_eq!((after.len(), &after[..2]), (3, &before[1..]));
    assert_eq!(gavel_protocol::to_metres(after[2].position).z, -20.0);
}

#[test]
fn what_lay_on_a_floor_that_has_sunk_falls() {
    let mut rig = duel();
    let deeper =
        LEVEL.replace("-50, -1, -50", "-50, -3, -50").replace("[50, 0, 50]", "[50, -2, 50]");
    reload(&mut rig, &source().with_file("level.toml", deeper));
    rig.run(60);
    let heights = pickups(&rig).into_iter().map(|it| gavel_protocol::to_metres(it.position).y);
    assert!(heights.chain([rig.of(A).position().y]).all(|y| (y + 2.0).abs() < 0.01));
}

#[test]
fn a_recorded_reload_that_does_not_load_changes_nothing() {
    let (mut rig, mut twin) = (duel(), duel());
    let broken = Reload::new(&game_with(&[("cooldown = 2", "cooldown = ?")]), load(&source()));
    rig.next.reload = Some(wire::decode(&wire::encode(&broken)).unwrap());
    rig.run(1);
    twin.run(1);
    assert!(Arc::ptr_eq(rig.world.game().rules(), &rig.rules));
    assert_eq!(rig.world.hash(), twin.world.hash());
}

#[test]
fn a_game_loaded_for_another_tick_rate_is_played_at_the_worlds() {
    let (mut rig, renamed) = (duel(), game_with(&[("\"test\"", "\"next\"")]));
    let slow = Game::load(&renamed, TickRate::try_from(30).unwrap()).into_game().unwrap();
    rig.next.reload = Some(Reload::new(&renamed, slow));
    rig.run(1);
    let rules = rig.world.game().rules();
    assert_eq!((rules.name(), rules.tick_rate()), ("next", TickRate::DEFAULT));
}

#[test]
fn an_outdated_intent_is_refused_as_such() {
    let (mut rig, mut jump) = (duel(), Verb::Jump.intent());
    jump.outdate();
    assert_eq!(kinds(&rig.ask(A, jump).unwrap_err()), [BlockerKind::Reloaded]);
}

#[test]
fn one_who_hides_stays_until_the_place_is_moved_removed_or_made_a_seat() {
    let with = |props: &str| source().with_file("props.toml", format!("version = 1\n{props}"));
    let locker = "[prop.locker]\nat = [1, 0, 0]\nsize = [1, 2, 1]\nhide = true\n";
    for gone in
        [String::new(), locker.replace("[1, 0, 0]", "[9, 0, 0]"), locker.replace("hide", "seat")]
    {
        let mut rig = Rig::duel_in(&with(locker));
        rig.ask(A, Verb::Hide.intent()).unwrap();
        reload(&mut rig, &with(&(locker.replace("locker", "chest") + locker)));
        assert_eq!(rig.of(A).occupies(), rig.rules.props().id("locker"));
        reload(&mut rig, &with(&gone));
        assert_eq!((rig.of(A).occupies(), rig.of(A).position().x), (None, 0.0));
        assert_eq!(rig.states(A), rig.states(B));
    }
}
