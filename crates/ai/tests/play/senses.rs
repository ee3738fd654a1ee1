//! What a mind notices, what it misses, and how well it shoots.

use gavel_protocol::Event;
use gavel_sim::defs::Verb;

use crate::room::HZ;
use crate::stage::{BOT, FOE, Stage, WINGS, set};

/// A hunter that stands still until it notices something.
fn sentry(things: &str, keys: &str) -> Stage {
    let data = format!("[mind.sentry]\nextends = 'hunter'\ngoal.patrol = false\n{keys}");
    Stage::new(&set(things, &data), "shooter", "sentry", 1)
}

const LOCKER: &str = "[prop.locker]\nat = [0, 0, -3.4]\nsize = [1, 2, 1]\nhide = true";
const WALL: &str = "box = [{ min = [-4, 0, -6], max = [4, 5, -5] }]";

fn notices(things: &str, keys: &str, foe: [f32; 2]) -> bool {
    sentry(things, keys).put(FOE, foe).run(1.5).has_begun("attack")
}

#[test]
fn sight_has_a_range_and_a_field_and_stops_at_walls() {
    assert!(notices("", "", [0.0, -12.0]));
    assert!(!notices("", "senses.sight = 10", [0.0, -12.0]));
    assert!(!notices(WALL, "", [0.0, -12.0]));
    assert!(notices("", "", [10.0, -5.0]) && !notices("", "", [10.0, -2.0]));
    assert!(!notices("", "", [0.0, 12.0]));
    assert!(notices("", "senses.field_of_view = 360", [0.0, 12.0]));
}

#[test]
fn a_wound_makes_it_look_behind() {
    let mut stage = sentry("", "");
    assert!(stage.put(FOE, [0.0, 12.0]).run(1.0).steps.is_empty());
    stage.wound(BOT, 90.0).until(3, |it| it.shots() > 0);
}

#[test]
fn a_shot_behind_a_wall_is_investigated_unless_it_is_out_of_hearing() {
    let after_a_shot = |keys| {
        let mut stage = sentry(WALL, keys);
        stage.put(FOE, [1.0, -12.0]).run(1.0).ask(FOE, Verb::Fire.intent()).run(6.0);
        stage.steps
    };
    assert_eq!(after_a_shot("")[..2], ["investigate", "attack"]);
    assert!(after_a_shot("senses.hearing = 8").is_empty());
}

#[test]
fn a_lost_enemy_is_chased_to_where_it_was_for_as_long_as_it_is_remembered() {
    let left_of_the_way = |keys| {
        let mut stage = sentry("", keys);
        stage.put(FOE, [10.0, -18.0]).until(1, |it| it.has_begun("attack"));
        stage.put(FOE, WINGS).run(7.0);
        assert_eq!(stage.steps, ["attack", "chase"]);
        assert_eq!(stage.brain.intention(), None);
        stage.gap_to([10.0, -18.0])
    };
    assert!(left_of_the_way("") < 2.0);
    assert!(left_of_the_way("senses.memory = 1") > 10.0);
}

/// The foe slips into a locker just in front of the bot, from the far side.
fn with_a_hider(keys: &str, holds_breath: bool) -> Stage {
    let mut stage = sentry("", &format!("{keys}\n{LOCKER}"));
    let locker = stage.rig.world.game().rules().props().id("locker").unwrap();
    stage.put(BOT, [15.0, -18.0]).put(FOE, [0.0, -4.8]).run(0.2);
    stage.ask(FOE, Verb::Hide.intent().with_subject(locker.0)).run(1.5);
    assert!(stage.rig.of(FOE).is_hidden() && stage.steps.is_empty());
    if holds_breath {
        stage.ask(FOE, Verb::HoldBreath.intent()).run(0.1);
    }
    stage.put(BOT, [0.0, -0.5]).run(3.0);
    stage
}

#[test]
fn a_hider_is_not_seen_until_it_comes_out() {
    let mut stage = with_a_hider("senses.hearing = 0", false);
    assert!(stage.steps.is_empty());
    stage.put(BOT, [3.0, -1.0]).ask(FOE, Verb::Unhide.intent()).until(3, |it| it.shots() > 0);
}

#[test]
fn breathing_gives_a_hider_away_and_a_held_breath_does_not_until_the_gasp() {
    assert_eq!(with_a_hider("", false).steps, ["investigate"]);
    let mut stage = with_a_hider("", true);
    assert!(stage.steps.is_empty());
    stage.until(8, |it| it.has_begun("investigate"));
}

#[test]
fn reaction_time_delays_the_first_shot() {
    let delay = |keys| sentry("", keys).put(FOE, [0.0, -10.0]).until(5, |it| it.shots() > 0);
    let (quick, slow) = (delay("skill.reaction = 0.1"), delay("skill.reaction = 2"));
    assert!(quick < 0.5 && (1.3..3.0).contains(&slow), "{quick} and {slow}");
}

#[test]
fn aim_error_makes_it_miss() {
    let share_that_hit = |keys| {
        let mut stage = sentry("", keys);
        stage.put(FOE, [0.0, -10.0]).run(20.0);
        assert!(stage.shots() >= 20, "{}", stage.shots());
        stage.rig.count(|it| matches!(it, Event::Damaged { .. })) as f32 / stage.shots() as f32
    };
    let (sharp, poor) =
        (share_that_hit("skill.aim_error = 0"), share_that_hit("skill.aim_error = 12"));
    assert!(sharp > 0.9 && poor < 0.4, "{sharp} and {poor}");
}

#[test]
fn it_asks_for_a_view_on_few_ticks_even_in_a_fight() {
    let mut stage = sentry("", "");
    stage.put(FOE, [0.0, -10.0]).run(10.0);
    assert!(stage.shots() > 5 && stage.looks < 10 * HZ / 8, "{}", stage.looks);
}
