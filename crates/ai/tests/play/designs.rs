//! Behaviour that a designer adds, with no Rust.

use std::sync::Arc;

use gavel_ai::Brain;
use gavel_protocol::{Event, TickRate};
use gavel_sim::{Directive, Game, MindFile, Reload};

use crate::stage::{BOT, FOE, Stage, set};

fn design(class: &str, data: &str) -> Stage {
    Stage::new(&set("", &format!("[mind.own]\n{data}")), class, "own", 1)
}

const SIGNAL: &str = "
    fact.alarmed = 'flag.alarm'
    goal.warn = { priority = 1, when = 'knows_enemy', wants = 'alarmed' }
    action.shout = { ask = 'Action.Shout', gives = 'alarmed', retry = 30 }
    action.ring = { ask = 'Action.Interact.Instant', prop = 'bell', gives = 'alarmed', cost = 5 }
    [flag]
    alarm = {}
    [prop.bell]
    at = [12, 0, 9]
    size = [0.5, 1.5, 0.5]
    use = { outcomes = [{ flag = 'alarm' }] }
    [[rule]]
    action = 'Action.Shout'
    [[action]]
    name = 'Action.Shout'
    cost = { mana = 10 }
    outcomes = [{ flag = 'alarm' }]";

fn is_alarmed(stage: &Stage) -> bool {
    stage.rig.flag("alarm") == 1
}

#[test]
fn a_refused_step_is_set_aside_for_a_dearer_one() {
    let mut able = design("cleric", SIGNAL);
    able.put(FOE, [0.0, -10.0]).until(1, is_alarmed);
    assert_eq!(able.steps, ["shout"]);

    let mut unable = design("bare", SIGNAL);
    unable
        .put(FOE, [0.0, -10.0])
        .until(1, |it| it.rig.count(|it| matches!(it, Event::Refused { .. })) > 0);
    assert!(unable.until(1, |it| it.has_begun("ring")) < 0.1);
    unable.until(6, is_alarmed);
    assert_eq!(unable.rig.count(|it| matches!(it, Event::Refused { .. })), 1);
}

#[test]
fn facts_of_health_and_items_lead_it_to_use_a_bandage() {
    let mut stage = design(
        "bare",
        "fact = { hurt = 'health < 40%', has_bandage = 'item.bandage' }
        goal.mend = { priority = 1, wants = '!hurt' }
        action.bind = { ask = 'Action.Consumable.Use', item = 'bandage', needs = 'has_bandage', gives = '!hurt' }",
    );
    assert!(stage.wound(BOT, 30.0).run(1.0).steps.is_empty());
    let item = stage.rig.world.game().rules().items().id("bandage").unwrap();
    stage.rig.next.directives.push(Directive::GiveItem { player: BOT, item, count: 3 });
    stage.until(3, |it| it.rig.health(BOT) >= 60.0);
    assert_eq!(stage.run(4.0).rig.world.player_state(BOT).unwrap().count(item), 2);
}

const COMBO: &str = "
    fact = { warded = false, struck = false }
    goal.strike = { priority = 1, when = 'sees_enemy', wants = 'struck', rest = 60 }
    action.smite = { use = 'smite', target = 'enemy', needs = 'warded', gives = 'struck' }
    action.ward = { use = 'ward', gives = 'warded' }";

#[test]
fn abilities_are_used_by_name_in_the_order_of_the_plan() {
    let mut stage = design("cleric", &format!("budget = 1\n{COMBO}"));
    stage.put(FOE, [0.0, -18.0]).run(10.0);
    let abilities = stage.rig.world.game().rules().abilities();
    let used = stage.rig.events.iter().filter_map(|event| match event {
        Event::AbilityCommitted { ability, .. } => Some(abilities.name(*ability)),
        _ => None,
    });
    let used: Vec<&str> = used.filter(|name| ["ward", "smite"].contains(name)).collect();
    assert_eq!(used, ["ward", "smite"]);
    assert!(stage.rig.health(FOE) < 9000.0);
}

#[test]
fn a_mind_goes_on_through_a_reload_that_renumbers_its_abilities() {
    let own = format!("[mind.own]\n{COMBO}");
    let renumbered =
        set("", &own).with_file("a.toml", "version = 1\n[ability.first]\ncooldown = 1");
    for from_file in [false, true] {
        let mut stage = design("cleric", COMBO);
        if from_file {
            stage.brain = Brain::of_file(MindFile::new("own", format!("version = 1\n{own}")), 1);
        }
        let game = Game::load(&renumbered, TickRate::DEFAULT).into_game().unwrap();
        stage.run(1.0).rig.next.reload = Some(Reload::new(&renumbered, game.clone()));
        assert_ne!(
            game.rules().abilities().id("smite"),
            stage.rig.world.game().rules().abilities().id("smite")
        );
        stage.rig.run(1);
        if !from_file {
            stage.brain.change_mind(Arc::clone(stage.rig.world.game().mind("own").unwrap()));
        }
        stage.put(FOE, [0.0, -10.0]).until(5, |it| it.rig.health(FOE) < 9000.0);
    }
}

#[test]
fn a_file_that_does_not_fit_the_game_is_a_fault_with_a_line() {
    let mut stage = design("cleric", COMBO);
    let text = format!("version = 1\n[mind.own]{}", COMBO.replace("'smite'", "'smote'"));
    stage.brain = Brain::of_file(MindFile::new("own.toml", text), 1);
    let fault = stage.run(0.1).brain.fault().unwrap().to_string();
    assert!(fault.contains("own.toml:5") && fault.contains("did you mean \"smite\""), "{fault}");
}
