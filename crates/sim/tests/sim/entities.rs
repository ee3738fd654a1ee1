//! Plain entities: what they block, where the level puts them, and what a reload does to them.

use gavel_protocol::{Buttons, EntityKind, MatchStage, TeamId, WeaponId};
use gavel_sim::{
    Directive, Spawn,
    defs::{HEALTH, Prefab},
};
use gavel_testkit::{A, B, Rig, assert_near};
use glam::Vec3;

use crate::{
    kit::Kit,
    reload::reload,
    scripted::{call, position, spawn},
};

fn kit(keys: &str) -> Kit {
    Kit::new(&format!("[entity.it]\n{keys}")).scripted()
}

#[test]
fn each_kind_of_blocking_stops_its_own_thing_and_no_other() {
    for blocked in ["bodies", "shots", "sight"] {
        let mut rig = kit(&format!("size = [4, 3, 0.2]\nblocks = ['{blocked}']")).trio();
        call(&mut rig, |game| spawn(game, "it", [0.0, 0.0, -2.0]));
        let mut hex = rig.cast("hex");
        hex.target = Some(rig.entity(B));
        rig.hold(A, 0, Buttons::FIRE);
        rig.run(1);
        let is_shielded = rig.health(B) == 100.0;
        rig.hold(A, 0, Buttons::NONE);
        rig.run(60);
        let is_hidden = rig.ask(A, hex).is_err();
        rig.hold(A, 127, Buttons::NONE);
        rig.run(90);
        let is_stopped = rig.of(A).position().z > -2.0;
        let expected = ["bodies", "shots", "sight"].map(|it| it == blocked);
        assert_eq!([is_stopped, is_shielded, is_hidden], expected, "{blocked}");
    }
}

#[test]
fn one_that_appears_on_a_body_or_is_attached_to_it_does_not_trap_it() {
    for is_attached in [false, true] {
        let mut rig = kit("size = [2, 3, 2]\nblocks = ['bodies']").trio();
        rig.hold(A, 0, Buttons::CROUCH);
        rig.run(10);
        let pawn = rig.entity(A);
        call(&mut rig, move |game| {
            let it = spawn(game, "it", [0.0; 3]);
            is_attached.then(|| game.attach(it, pawn, Vec3::ZERO).unwrap())
        });
        rig.hold(A, 0, Buttons::NONE);
        rig.run(10);
        assert!(!rig.of(A).is_crouched());
        rig.hold(A, -127, Buttons::NONE);
        rig.run(90);
        assert!(rig.of(A).position().z > 2.0);
    }
}

#[test]
fn what_stands_on_one_falls_when_it_is_gone() {
    let mut rig = kit("size = [9, 2, 9]\nblocks = ['bodies']\nlifetime = 1").trio();
    let weapon = call(&mut rig, |game| {
        spawn(game, "it", [20.0, 0.0, 20.0]);
        game.move_to(A, Vec3::new(17.0, 2.2, 17.0), Default::default()).unwrap();
        game.spawn(&Spawn::new(Prefab::Weapon(WeaponId(0)), Vec3::new(23.0, 2.2, 23.0))).unwrap()
    });
    for height in [2.0, 0.0] {
        rig.run(59);
        assert_near(rig.of(A).position().y, height, 0.01);
        assert_near(position(&rig, weapon).y, height, 0.01);
    }
}

#[test]
fn its_health_is_lost_restored_and_set_until_it_is_destroyed() {
    let mut rig = kit("health = 1").trio();
    call(&mut rig, |game| {
        let [it, other] = [(); 2].map(|()| spawn(game, "it", [9.0; 3]));
        game.set_pool(other, HEALTH, 0.0).unwrap();
        game.heal(other, 1.0, None).unwrap();
        game.damage(it, 0.5, None).unwrap();
        game.heal(it, 9.0, None).unwrap();
        (0..9).for_each(|_| game.damage(it, 0.1, None).unwrap());
        assert_eq!([it, other].map(|it| game.entity(it).unwrap().health), [1, 0]);
        game.damage(it, 0.0999, None).unwrap();
    });
    assert_eq!(rig.all(EntityKind::Plain), []);
}

#[test]
fn the_level_sets_them_out_for_each_match_and_a_spawner_replaces_them() {
    let level = "entity = [{ kind = 'it', at = [9, 0, 9], facing = 90, team = 'blue' }]
        spawner = [{ entities = ['it'], at = [-9, 0, 9], interval = 1 }]";
    let mut rig = kit("").level(level).trio();
    let all = rig.all(EntityKind::Plain);
    let placed = all.iter().find(|it| it.position.x > 0).unwrap();
    assert_eq!((all.len(), placed.team, placed.yaw.steps()), (2, Some(TeamId(1)), 4096));
    call(&mut rig, move |game| all.iter().for_each(|it| game.remove(it.id).unwrap()));
    rig.run(62);
    assert_eq!(rig.places(EntityKind::Plain), [Vec3::new(-9.0, 0.0, 9.0)]);
    rig.next.directives.push(Directive::SetStage(MatchStage::Play));
    rig.run(1);
    assert_eq!(rig.all(EntityKind::Plain).len(), 2);
}

#[test]
fn a_reload_fits_one_to_its_new_definition_or_removes_it() {
    let with = |text: &str| Kit::new(text).scripted();
    let mut rig = with("entity.it = {}\nentity.child = {}").trio();
    let [it, child] = call(&mut rig, |game| {
        let [it, child] = ["it", "child"].map(|name| spawn(game, name, [0.0, 0.0, -2.0]));
        game.attach(child, it, Vec3::ZERO).unwrap();
        [it, child]
    });
    let is_open = |rig: &Rig| rig.world.space().is_open(Vec3::Y * 0.5, Vec3::new(0.0, 0.5, -4.0));
    for (keys, health) in [("health = 30", 30), ("health = 50", 30), ("health = 20", 20)] {
        let text = format!("entity.child = {{}}\nentity.it = {{ blocks = ['shots'], {keys} }}");
        reload(&mut rig, &with(&text).source());
        assert_eq!((rig.world.entity(it).unwrap().health, is_open(&rig)), (health, false));
    }
    reload(&mut rig, &with("entity.renamed = {}\nentity.child.lifetime = 1").source());
    assert_eq!((rig.world.entity(it), rig.world.entity(child).unwrap().parent), (None, None));
    assert!(is_open(&rig));
    rig.run(60);
    assert_eq!(rig.world.entity(child), None);
}
