//! Each thing that the shipped minds do.

use std::collections::BTreeSet;

use gavel_protocol::Event;
use glam::Vec3;

use crate::stage::{ALLY, BOT, FOE, Stage, WINGS, at, set};

const WALL: &str = "box = [{ min = [3, 0, -1], max = [7, 4, 0] }]";

fn cast(things: &str, class: &str, mind: &str) -> Stage {
    Stage::new(&set(things, ""), class, mind, 1)
}

fn plan(stage: &Stage) -> String {
    stage
        .brain
        .intention()
        .map_or(String::new(), |it| format!("{}: {}", it.goal, it.plan.join(" ")))
}

#[test]
fn a_patrol_covers_the_level() {
    let mut stage = cast("", "shooter", "hunter");
    let squares = stage.run(90.0).path.iter().map(|it| (*it / 10.0).floor().as_ivec3().with_y(0));
    let squares: BTreeSet<_> = squares.map(|it| it.to_array()).collect();
    assert!(squares.len() >= 15, "only {} of 16 squares", squares.len());
    assert_eq!(stage.steps, ["patrol"]);
}

#[test]
fn it_attacks_reloads_and_goes_back_to_its_patrol_after_the_kill() {
    let mut stage = cast("", "shooter", "hunter");
    stage.put(FOE, [0.0, -10.0]).until(8, |it| plan(it) == "kill: reload attack");
    assert_eq!(stage.shots(), 6);
    stage.until(4, |it| it.shots() == 7);
    stage.wound(FOE, 1.0).until(9, |it| !it.rig.of(FOE).is_alive());
    stage.steps.clear();
    stage.until(3, |it| plan(it) == "patrol: patrol");
    assert!(!stage.has_begun("chase"), "{:?}", stage.steps);
}

#[test]
fn in_a_lull_it_fills_a_half_empty_magazine() {
    let mut stage = cast("", "shooter", "hunter");
    stage.put(FOE, [0.0, -10.0]).until(8, |it| it.shots() == 4);
    stage.wound(FOE, 0.0).until(1, |it| plan(it) == "be_ready: reload");
    stage.until(3, |it| it.rig.of(BOT).held_weapon().unwrap().magazine() == Some(6));
}

#[test]
fn the_unarmed_fetch_a_weapon_in_order_to_attack() {
    let mut stage =
        cast("spawner = [{ weapons = ['revolver'], at = [-9, 0, -6] }]", "bare", "fighter");
    stage.put(FOE, [0.0, -12.0]).until(1, |it| plan(it) == "kill: fetch_weapon attack");
    stage.until(15, |it| it.shots() > 0);
}

#[test]
fn the_hurt_go_back_for_health_that_they_saw_earlier() {
    let things = format!("{WALL}\npickup = [{{ kind = 'health', at = [4, 0, -8] }}]");
    let mut stage = cast(&things, "shooter", "fighter");
    stage.run(0.5).put(BOT, [5.0, 12.0]).run(0.3);
    assert_eq!(stage.steps, ["patrol"]);
    stage.wound(BOT, 30.0).until(1, |it| plan(it) == "recover: fetch_health");
    stage.until(8, |it| it.rig.health(BOT) >= 70.0);
}

#[test]
fn it_tops_up_whatever_is_of_use() {
    let mut stage = cast("pickup = [{ kind = 'health', at = [-6, 0, -14] }]", "shooter", "fighter");
    stage
        .wound(BOT, 92.0)
        .until(6, |it| it.rig.count(|it| matches!(it, Event::Collected { .. })) > 0);
    assert!(stage.has_begun("fetch_item"));
}

#[test]
fn the_dying_take_cover() {
    let mut stage = cast(WALL, "shooter", "fighter");
    stage.put(FOE, [-2.0, -15.0]).wound(BOT, 10.0).until(1, |it| plan(it) == "escape: take_cover");
    stage.until(4, |it| it.rig.of(BOT).is_crouched());
    let rules = stage.rig.world.game().rules();
    assert!(!rules.level().is_clear(stage.rig.of(FOE).eye(rules), stage.rig.of(BOT).eye(rules)));
}

#[test]
fn with_no_cover_the_dying_flee() {
    let mut stage = cast("", "shooter", "fighter");
    stage.put(FOE, [0.0, -8.0]).wound(BOT, 10.0).until(1, |it| plan(it) == "escape: flee");
    stage.until(4, |it| it.gap_to([0.0, -8.0]) > 20.0);
}

#[test]
fn a_healer_walks_round_a_wall_to_a_hurt_ally() {
    let mut stage = cast(WALL, "cleric", "fighter");
    stage.put(BOT, [5.0, 5.0]).put(ALLY, [5.0, -2.0]).wound(ALLY, 20.0);
    stage.until(1, |it| plan(it) == "help: heal_ally");
    stage.until(8, |it| it.rig.health(ALLY) >= 50.0);
}

#[test]
fn a_guard_keeps_to_its_post_and_comes_back_from_a_chase() {
    let mut stage = cast("", "shooter", "guard");
    let farthest = stage.run(40.0).path.iter().map(|it| it.length()).fold(0.0, f32::max);
    assert!((4.0..12.0).contains(&farthest), "{farthest}");
    stage.put(FOE, [19.0, -19.0]).until(40, |it| it.has_begun("attack"));
    stage.put(FOE, WINGS).until(6, |it| plan(it) == "go_back: return");
    assert!(stage.gap_to([19.0, -19.0]) > 10.0);
    stage.until(6, |it| it.gap_to([0.0, 0.0]) < 2.0);
}

#[test]
fn death_ends_the_plan_and_a_new_life_knows_nothing_of_the_old_enemy() {
    let mut stage = cast("", "shooter", "hunter");
    stage.put(FOE, [0.0, -10.0]).until(1, |it| it.has_begun("attack"));
    assert_eq!(stage.wound(BOT, 0.0).run(0.1).brain.intention(), None);
    stage.steps.clear();
    stage.until(4, |it| !it.steps.is_empty());
    assert_eq!(stage.steps, ["patrol"]);
}

#[test]
fn strafing_keeps_off_the_edge_of_a_pit() {
    let things =
        "box = [{ min = [-3, 0, -3], max = [3, 6, 3] }, { min = [-1, 0, -11], max = [1, 6, -9] }]";
    let mut stage = cast(things, "shooter", "hunter");
    stage.lift(BOT, Vec3::Y * 6.01).lift(FOE, at([0.0, -10.0]) + Vec3::Y * 6.01).run(15.0);
    let (widths, heights): (Vec<f32>, Vec<f32>) =
        stage.path[1..].iter().map(|it| (it.x, it.y)).unzip();
    assert!(heights.iter().all(|&it| it > 5.9), "it fell after {:?}", stage.steps);
    assert!(
        stage.shots() > 10
            && widths.iter().any(|&it| it > 1.0)
            && widths.iter().any(|&it| it < -1.0)
    );
}

#[test]
fn an_attack_that_dashes_is_made_at_a_wall_but_not_at_a_brink() {
    let data = "[class.bull]
        abilities = ['lunge']
        attributes = { health = 100, max_health = 100, mana = 0, max_mana = 0, stamina = 99, max_stamina = 99 }
        [mind.charger]
        fact.gored = false
        goal.gore = { priority = 1, when = 'sees_enemy', wants = 'gored' }
        action.charge = { use = 'lunge', target = 'enemy', gives = 'gored' }";
    let tower = "{ min = [-2.5, 0, -3], max = [2.5, 6, 2] }";
    let fight = |boxes: &str, mind| {
        let mut stage = Stage::new(&set(&format!("box = [{boxes}]"), data), "bull", mind, 1);
        stage.lift(BOT, Vec3::Y * 6.01).lift(FOE, Vec3::new(0.0, 6.01, -2.0)).run(4.0);
        stage
    };
    for mind in ["hunter", "charger"] {
        assert!(fight(tower, mind).path[1..].iter().all(|it| it.y > 5.9), "the {mind} fell");
    }
    let walled =
        fight(&format!("{tower}, {{ min = [-2.5, 0, -4], max = [2.5, 9, -3] }}"), "charger");
    assert!(walled.rig.health(FOE) < 9000.0);
}
