//! The game API, as a mode or a handler calls it.

use gavel_protocol::{
    AbilityId, Angle, BlockerKind::*, ClassId, CueId, EntityId, EntityKind, Event, ItemId,
    MatchStage, PlayerId, StateId, TagId, TeamId, WeaponId,
};
use gavel_sim::{
    Directive, Match, Query, Spawn,
    defs::{HEALTH, MANA, Prefab, SPEED},
};
use gavel_testkit::{A, B, C, Rig, assert_near};
use glam::Vec3;

use crate::{
    game::kinds,
    kit::Kit,
    reload::reload,
    scripted::{ON_DEATH, ON_REQUEST, call, plain, position, refusal, spawn},
};

const THINGS: &str = "tags = ['Cover', 'Cover.Low']
flag.asked = {}
item.coin.stack = 5
loose.stone.weight = 1
area.mist = { radius = 1, duration = 9, outcomes = [{ damage = 1 }] }
entity.crate = { health = 50, tags = ['Cover.Low'] }
entity.wall = { size = [4, 3, 0.2], blocks = ['shots'] }
ability.mend = { step = [{ target = 'self', outcomes = [{ restore = 'health', amount = 5 }] }] }
class.zombie = { playable = false, attributes = { health = 7, max_health = 7, mana = 0, max_mana = 0, stamina = 0, max_stamina = 0 } }
class.barrel = { object = true, attributes = { health = 7, max_health = 7 } }
rule = [{ action = 'Action.Ask' }]
action = [{ name = 'Action.Ask', handler = 'scripted', cost = { mana = 10 }, outcomes = [{ flag = 'asked', add = 1 }] }]";
const RED: TeamId = TeamId(0);
const BLUE: TeamId = TeamId(1);
const STRANGER: PlayerId = PlayerId(9);
const NORTH: Angle = Angle::from_steps(0);

fn trio() -> Rig {
    Kit::new(THINGS).scripted().trio()
}

fn class(game: &Match, name: &str) -> ClassId {
    game.rules().classes().id(name).unwrap()
}

fn pawn(game: &Match, player: PlayerId) -> EntityId {
    game.players().find(|(it, _)| it.id == player).unwrap().1.entity().unwrap()
}

#[test]
fn every_kind_of_thing_is_spawned_moved_and_removed() {
    let mut rig = trio();
    let weapons = rig.weapons_out();
    call(&mut rig, |game| {
        let rules = game.rules();
        for (prefab, kind) in [
            (Prefab::Plain(rules.entities().id("crate").unwrap()), EntityKind::Plain),
            (Prefab::Character(class(game, "tester")), EntityKind::Character),
            (Prefab::Character(class(game, "barrel")), EntityKind::Object),
            (Prefab::Pickup(rules.pickups().id("mana").unwrap()), EntityKind::Pickup),
            (Prefab::Weapon(WeaponId(0)), EntityKind::Weapon),
            (Prefab::Stack(ItemId(0), 2), EntityKind::Stack),
            (Prefab::Loose(rules.loose().id("stone").unwrap()), EntityKind::Loose),
            (Prefab::Area(rules.areas().id("mist").unwrap()), EntityKind::Area),
        ] {
            let id = game.spawn(&Spawn::new(prefab, Vec3::X * 9.0)).unwrap();
            for nowhere in [Vec3::NAN, Vec3::INFINITY, Vec3::splat(1e30), Vec3::X * 51.0] {
                assert_eq!(refusal(game.spawn(&Spawn::new(prefab, nowhere))), Footing);
                assert_eq!(refusal(game.move_to(id, nowhere, NORTH)), Footing, "{kind:?}");
            }
            game.move_to(id, Vec3::X * 8.0, NORTH).unwrap();
            let view = game.entity(id).unwrap();
            assert_eq!((view.kind, view.position.x, view.warps), (kind, 8 * 1024, 1));
            game.remove(id).unwrap();
            assert_eq!(game.entity(id), None);
            let stale = [game.remove(id), game.move_to(id, Vec3::ZERO, NORTH), game.detach(id)];
            assert_eq!(stale.map(refusal), [Unknown; 3]);
            assert_eq!(refusal(game.damage(id, 1.0, None)), Target);
        }
    });
    assert_eq!((rig.weapons_out(), rig.deaths()), (weapons, vec![]));
}

#[test]
fn what_the_game_or_the_room_lacks_is_refused_and_changes_nothing() {
    let (mut rig, mut twin) = (trio(), trio());
    call(&mut rig, |game| {
        let at = |prefab| Spawn::new(prefab, Vec3::X * 9.0);
        let unknown = [
            game.spawn(&at(Prefab::Character(ClassId(99)))).map(drop),
            game.spawn(&Spawn { owner: Some(STRANGER), ..plain(game, "crate", [0.0; 3]) })
                .map(drop),
            game.spawn(&Spawn { team: Some(TeamId(9)), ..plain(game, "crate", [0.0; 3]) })
                .map(drop),
            game.damage(A, 1.0, Some(STRANGER)),
            game.enter_state(A, StateId(u16::MAX)),
            game.give_weapon(A, WeaponId(99)),
            game.give_item(A, ItemId(99), 1),
            game.give_ability(A, AbilityId(999)),
            game.set_class(A, ClassId(99)),
            game.set_team(STRANGER, RED),
        ];
        assert_eq!(unknown.map(refusal), [Unknown; 10]);
        let unfit = [
            game.damage(A, f32::NAN, None),
            game.heal(A, -1.0, None),
            game.set_pool(A, HEALTH, f32::INFINITY),
            game.set_pool(A, SPEED, 1.0),
            game.kill(STRANGER),
            game.revive(A, 1.0),
            game.set_team(A, TeamId(9)),
            game.set_entity_team(pawn(game, A), None),
            game.move_to(STRANGER, Vec3::ZERO, NORTH),
            game.respawn_at(STRANGER, Vec3::ZERO, NORTH),
        ];
        assert_eq!(unfit.map(refusal), [Target; 10]);
        assert_eq!(refusal(game.respawn_at(A, Vec3::NAN, NORTH)), Footing);
        assert_eq!(refusal(game.set_class(A, class(game, "barrel"))), Class);
        assert_eq!(refusal(game.take_weapon(A, WeaponId(99))), NotOwned);
        assert_eq!(refusal(game.spawn(&at(Prefab::Stack(ItemId(0), 0)))), NoEffect);
        game.cue(CueId(99), Vec3::ZERO);
        game.set_team_points(TeamId(9), 1);
    });
    twin.run(1);
    assert_eq!((rig.world.hash(), rig.events), (twin.world.hash(), twin.events));
}

#[test]
fn it_hurts_heals_kills_and_revives() {
    let mut rig = trio();
    call(&mut rig, |game| {
        game.damage(B, 30.0, Some(A)).unwrap();
        game.heal(B, 5.0, None).unwrap();
        game.set_pool(A, MANA, 12.0).unwrap();
        game.kill(C).unwrap();
        assert_eq!(refusal(game.respawn_at(C, Vec3::ZERO, NORTH)), Busy);
    });
    assert_eq!((rig.health(B), rig.get(A, MANA)), (75.0, 12.0));
    call(&mut rig, |game| {
        game.revive(C, 0.25).unwrap();
        game.damage(B, f32::MAX, Some(A)).unwrap();
    });
    assert_eq!((rig.health(C), rig.deaths()), (25.0, vec![(Some(C), None), (Some(B), Some(A))]));
}

#[test]
fn it_gives_and_takes_weapons_items_effects_and_abilities() {
    let mut rig = trio();
    let (rifle, weapons) = (rig.rules.weapons().id("rifle").unwrap(), rig.weapons_out());
    let [mend, ward] = ["mend", "ward"].map(|it| rig.rules.abilities().id(it).unwrap());
    let plate = rig.rules.effects().id("plate").unwrap();
    rig.must(A, "ward");
    call(&mut rig, move |game| {
        game.take_weapon(A, rifle).unwrap();
        game.give_item(A, ItemId(0), 4).unwrap();
        game.take_item(A, ItemId(0), 1).unwrap();
        game.apply_effect(A, plate);
        game.give_ability(A, mend).unwrap();
        game.take_ability(A, ward).unwrap();
        game.enter_state(B, game.rules().states().id("Kneeling").unwrap()).unwrap();
        assert_eq!(
            [game.give_ability(A, mend), game.take_ability(A, ward)].map(refusal),
            [NoEffect; 2]
        );
        let thing = spawn(game, "crate", [9.0, 0.0, 0.0]);
        assert_eq!(
            [game.give_item(thing, ItemId(0), 1), game.give_weapon(thing, rifle)].map(refusal),
            [Target; 2]
        );
    });
    assert_eq!((rig.carried(A), rig.weapons_out()), (vec!["shotgun"], weapons - 1));
    assert_eq!(
        (rig.world.player_state(A).unwrap().count(ItemId(0)), rig.effects(A)),
        (3, vec!["plate"])
    );
    assert!(rig.of(A).activations().is_empty() && rig.states(B).contains(&"Kneeling"));
    assert_eq!(kinds(&rig.ask(A, rig.cast("ward")).unwrap_err()), [NotOwned]);
    call(&mut rig, move |game| {
        game.give_weapon(A, rifle).unwrap();
        game.remove_effect(A, plate);
    });
    assert_eq!((rig.carried(A).len(), rig.weapons_out(), rig.effects(A)), (2, weapons, vec![]));

    reload(&mut rig, &Kit::new(&format!("ability.first = {{}}\n{THINGS}")).scripted().source());
    rig.must(A, "mend");
    call(&mut rig, |game| game.respawn_at(A, Vec3::ZERO, NORTH).unwrap());
    assert_eq!(kinds(&rig.ask(A, rig.cast("mend")).unwrap_err()), [NotOwned]);
}

#[test]
fn a_class_that_the_game_sets_outlasts_a_reload_and_a_return_but_not_the_match() {
    let mut rig = trio();
    let class_of = |rig: &Rig| rig.rules.classes().name(rig.of(A).class()).to_owned();
    let edit = Kit::new(&format!("effect.first.duration = 1\n{THINGS}")).scripted().source();
    call(&mut rig, |game| {
        game.set_class(A, class(game, "zombie")).unwrap();
        game.respawn_at(A, Vec3::ZERO, NORTH).unwrap();
        game.damage(A, 2.0, None).unwrap();
    });
    let body = rig.entity(A);
    reload(&mut rig, &edit);
    assert_eq!((class_of(&rig), rig.entity(A)), ("zombie".into(), body));
    rig.leave(A);
    reload(&mut rig, &edit);
    reload(&mut rig, &edit);
    rig.join(A);
    rig.run(1);
    assert_eq!((class_of(&rig), rig.health(A)), ("zombie".into(), 5.0));
    rig.next.directives.push(Directive::SetStage(MatchStage::Play));
    rig.run(1);
    assert_eq!(class_of(&rig), "tester");
}

#[test]
fn it_sets_teams_against_the_balance_and_points() {
    let mut rig = trio();
    call(&mut rig, |game| {
        game.set_team(B, RED).unwrap();
        assert_eq!(refusal(game.move_to(B, Vec3::ZERO, NORTH)), Target);
        game.award(A, 2);
        game.set_points(C, 7);
        game.set_team_points(BLUE, i32::MAX);
        game.award_team(BLUE, 1);
    });
    assert_eq!((rig.of(B).team(), rig.deaths()), (Some(RED), vec![]));
    assert_eq!([A, C].map(|it| rig.score(it).points), [2, 7]);
    assert_eq!(rig.world.status().team_points, [2, i32::MAX]);
}

#[test]
fn it_finds_entities_and_casts_rays() {
    let mut rig = trio();
    call(&mut rig, |game| {
        let (thing, wall) =
            (spawn(game, "crate", [0.0, 0.0, 4.0]), spawn(game, "wall", [9.0, 0.0, -4.0]));
        game.set_entity_team(thing, Some(BLUE)).unwrap();
        let [a, b, c] = [A, B, C].map(|it| pawn(game, it));
        let (any, rules) = (Query::default(), game.rules());
        for (query, found) in [
            (Query { within: Some((Vec3::ZERO, 4.5)), ..any }, vec![a, c, thing]),
            (Query { within: Some((Vec3::NAN, f32::NAN)), ..any }, vec![]),
            (Query { team: Some(BLUE), ..any }, vec![b, thing]),
            (Query { team: Some(BLUE), kind: Some(EntityKind::Character), ..any }, vec![b]),
            (Query { tag: rules.tags().id("Cover"), ..any }, vec![thing]),
            (Query { tag: Some(TagId(u16::MAX)), ..any }, vec![]),
            (Query { entity: rules.entities().id("wall"), ..any }, vec![wall]),
        ] {
            assert_eq!(game.find(query).map(|it| it.id).collect::<Vec<_>>(), found, "{query:?}");
        }
        let ray = |x, z, ignoring| game.ray(Vec3::new(x, 0.5, 0.0), Vec3::new(x, 0.5, z), ignoring);
        let met = [ray(0.0, -9.0, None), ray(0.0, -1e15, Some(a)), ray(0.0, 9.0, Some(a))];
        assert_eq!(met.map(|it| it.unwrap().entity), [a, b, thing].map(Some));
        assert_near(ray(9.0, -9.0, None).unwrap().at.z, -3.9, 0.01);
        assert_eq!([ray(9.0, 9.0, None), ray(9.0, 0.0, None), ray(f32::NAN, 1.0, None)], [None; 3]);
    });
}

#[test]
fn a_child_turns_with_its_parent_and_stays_where_that_left_it() {
    let mut rig = trio();
    let (child, grandchild) = call(&mut rig, |game| {
        let (child, parent) = (spawn(game, "crate", [9.0; 3]), pawn(game, A));
        let grandchild =
            game.spawn(&Spawn::new(Prefab::Weapon(WeaponId(0)), Vec3::X * 9.0)).unwrap();
        game.attach(grandchild, child, Vec3::Y * 5.0).unwrap();
        game.attach(child, parent, Vec3::new(1.0, 0.0, -2.0)).unwrap();
        let unfit = [(child, grandchild), (child, child), (parent, child)];
        assert_eq!(unfit.map(|(it, to)| refusal(game.attach(it, to, Vec3::ZERO))), [Target; 3]);
        assert_eq!(refusal(game.attach(child, parent, Vec3::NAN)), Footing);
        (child, grandchild)
    });
    let is_at = |rig: &Rig, id, at: [f32; 3]| position(rig, id).abs_diff_eq(at.into(), 0.01);
    assert!(is_at(&rig, child, [1.0, 0.0, -2.0]));
    rig.put(A, 10.0, 10.0, 90.0);
    rig.run(1);
    assert!(is_at(&rig, child, [8.0, 0.0, 9.0]) && is_at(&rig, grandchild, [8.0, 5.0, 9.0]));
    call(&mut rig, move |game| {
        game.remove(pawn(game, A)).unwrap();
        game.detach(grandchild).unwrap();
        assert_eq!(refusal(game.detach(grandchild)), NoEffect);
    });
    rig.run(60);
    assert!(is_at(&rig, child, [8.0, 0.0, 9.0]) && is_at(&rig, grandchild, [8.0, 0.0, 9.0]));
    assert!(rig.of(A).is_alive() && rig.entities().iter().all(|it| it.parent.is_none()));
}

#[test]
fn chains_of_parents_and_spawned_entities_have_limits() {
    let mut rig = trio();
    call(&mut rig, |game| {
        let all: Vec<_> = (0..1024).map(|_| spawn(game, "crate", [9.0; 3])).collect();
        assert_eq!(refusal(game.spawn(&plain(game, "crate", [9.0; 3]))), NotOwned);
        (0..8).for_each(|it| game.attach(all[it + 1], all[it], Vec3::ZERO).unwrap());
        let longer = [(all[9], all[8]), (all[0], all[9])];
        assert_eq!(longer.map(|(it, to)| refusal(game.attach(it, to, Vec3::ZERO))), [Target; 2]);
    });
    assert_eq!(rig.world.tally().limits_reached, 1);
}

#[test]
fn a_full_world_refuses_a_spawn_until_something_is_removed() {
    let mut rig = trio();
    let room = 16_384 - rig.entities().len();
    call(&mut rig, move |game| {
        let mana = game.rules().pickups().id("mana").unwrap();
        let pickup = Spawn::new(Prefab::Pickup(mana), Vec3::X * 9.0);
        let all: Vec<_> = (0..room).map(|_| game.spawn(&pickup).unwrap()).collect();
        assert_eq!(refusal(game.spawn(&pickup)), NotOwned);
        game.remove(all[0]).unwrap();
        game.spawn(&pickup).unwrap();
    });
    assert_eq!((rig.entities().len(), rig.world.tally().limits_reached), (16_384, 1));
}

#[test]
fn one_who_is_respawned_at_another_s_death_in_the_same_tick_does_not_die() {
    let mut rig = trio();
    ON_DEATH.set(|game, _| {
        game.remove(pawn(game, B)).unwrap();
        game.respawn_at(B, Vec3::X * 9.0, NORTH).unwrap();
    });
    call(&mut rig, |game| [A, B].map(|it| game.kill(it).unwrap()));
    assert_eq!((rig.deaths(), rig.of(B).is_alive()), (vec![(Some(A), None)], true));
}

#[test]
fn dying_and_respawning_do_not_set_each_other_off_for_ever() {
    let mut rig = trio();
    ON_DEATH.set(|game, death| {
        if game.respawn_at(death.victim, Vec3::X * 9.0, NORTH).is_ok() {
            game.kill(death.victim).unwrap();
        }
    });
    rig.kill(A);
    assert_eq!(rig.deaths().len(), 2);
}

#[test]
fn a_handler_may_remove_respawn_or_kill_its_caller() {
    let scripts: [fn(&mut Match); 4] = [
        |game| game.remove(pawn(game, A)).unwrap(),
        |game| game.respawn_at(A, Vec3::X * 20.0, NORTH).unwrap(),
        |game| game.set_team(A, BLUE).unwrap(),
        |game| game.kill(A).unwrap(),
    ];
    for script in scripts {
        let mut rig = trio();
        ON_REQUEST.set(script);
        rig.lay(Prefab::Loose(rig.rules.loose().id("stone").unwrap()), Vec3::NEG_Z);
        rig.run(1);
        // The grab is granted later in the tick, when that pawn is no more.
        rig.give(A, gavel_sim::defs::Verb::Grab.intent());
        rig.give(A, rig.action("Action.Ask"));
        rig.run(2);
        assert_eq!(rig.count(|it| matches!(it, Event::Accepted { .. })), 1);
        assert_eq!((rig.flag("asked"), rig.of(A).carried()), (1, None));
    }
}
