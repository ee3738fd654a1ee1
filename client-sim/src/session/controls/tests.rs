use std::{collections::BTreeSet, f32::consts::FRAC_PI_2, sync::Arc};

use gavel_protocol::TickRate;
use gavel_sim::{Game, Rules, Source};

use super::*;
use crate::ClientConfig;

fn rules(source: &Source) -> Arc<Rules> {
    Arc::clone(Game::load(source, TickRate::DEFAULT).into_game().unwrap().rules())
}

fn press(controls: &mut Controls, control: &str) -> Option<Intent> {
    controls.press(control, &ClientCore::new(ClientConfig::new("ann")), &alive())
}

fn alive() -> Frame {
    let mut frame = Frame::default();
    frame.hud.alive = true;
    frame
}

#[test]
fn every_ability_of_the_shipped_classes_has_a_control() {
    let rules = rules(&Source::embedded("coop").unwrap());
    for (_, class) in rules.classes().iter() {
        let usable = class.abilities.iter().filter(|&&it| rules.abilities()[it].trigger.is_none());
        assert!(usable.count() <= bindings::ABILITIES.len());
    }
}

#[test]
fn a_games_own_action_is_offered_and_its_message_is_not() {
    let added = r#"
        version = 1
        rule = [{ action = "Action.Pray" }, { action = "Action.Mark" }]
        action = [
            { name = "Action.Pray", outcomes = [{ restore = "health", amount = 1 }] },
            { name = "Action.Mark", message = { to = "team" } },
        ]
    "#;
    let rules = rules(&Source::embedded("arena").unwrap().with_file("pray.toml", added));
    let own: Vec<_> = choices::own_actions(&rules).map(|it| rules.actions().name(it)).collect();
    assert_eq!(own, ["Action.Pray"]);
}

#[test]
fn every_control_has_a_key_and_one_meaning_at_a_time() {
    let mut taken = BTreeSet::new();
    for binding in bindings::all() {
        for control in binding.controls {
            assert!(taken.insert((control, binding.when as u8)), "{control} is bound twice");
        }
    }
    let bound: BTreeSet<_> = taken.iter().map(|it| *it.0).collect();
    assert_eq!(bound, CONTROLS.iter().map(|it| it.0).collect());
    assert_eq!(CONTROLS.iter().map(|it| it.1).collect::<BTreeSet<_>>().len(), CONTROLS.len());
}

#[test]
fn a_tap_between_two_frames_counts_once() {
    let mut controls = Controls::default();
    press(&mut controls, "fire");
    controls.release("fire");
    assert_eq!(controls.input().buttons, Buttons::FIRE);
    assert_eq!(controls.input().buttons, Buttons::NONE);
}

#[test]
fn from_above_the_keys_follow_the_screen_and_not_the_facing() {
    let mut controls = Controls::default();
    controls.aim(FRAC_PI_2, 0.0);
    press(&mut controls, "forward");
    assert_eq!((controls.input().forward, controls.input().right), (127, 0));
    controls.is_top_down = true;
    assert_eq!((controls.input().forward, controls.input().right), (0, 127));
}

#[test]
fn a_throwable_flies_when_its_key_comes_up_and_is_lowered_otherwise() {
    let mut controls = Controls::default();
    assert_eq!(press(&mut controls, "throw_2"), Some(Verb::AimThrowable.intent().with_subject(1)));
    assert_eq!(controls.release("throw_2"), Some(Verb::Throw.intent()));

    press(&mut controls, "throw_1");
    assert_eq!(press(&mut controls, "aim"), Some(Verb::LowerThrowable.intent()));
    assert_eq!(controls.release("throw_1"), None);

    press(&mut controls, "throw_1");
    press(&mut controls, "forward");
    assert_eq!(controls.release_all(), [Verb::LowerThrowable.intent()]);
    assert_eq!(controls.input(), Input::default());
}

#[test]
fn a_key_keeps_the_meaning_that_it_went_down_with() {
    let (mut controls, mut hiding) = (Controls::default(), alive());
    hiding.hud.cover = Some(gavel_sim::Cover::Breathing);
    let core = ClientCore::new(ClientConfig::new("ann"));
    assert_eq!(controls.press("block", &core, &hiding), Some(Verb::Peek.intent()));
    assert_eq!(controls.input().buttons, Buttons::NONE);
    assert_eq!(controls.release("block"), Some(Verb::StopPeeking.intent()));
    assert_eq!(press(&mut controls, "block"), None);
    assert_eq!(controls.input().buttons, Buttons::BLOCK);
}

#[test]
fn a_stick_moves_by_how_far_it_is_pushed() {
    let mut controls = Controls::default();
    for ((forward, right), moved) in
        [((0.5, -0.25), (64, -32)), ((9.0, -9.0), (127, -127)), ((f32::NAN, 1.0), (0, 0))]
    {
        controls.steer(forward, right);
        assert_eq!((controls.input().forward, controls.input().right), moved);
    }
}

#[test]
fn a_throwable_that_could_not_be_raised_is_not_thrown() {
    let (mut controls, mut frame) = (Controls::default(), alive());
    press(&mut controls, "throw_1");
    let refusal = gavel_protocol::Refusal::new(Verb::AimThrowable.name(), Vec::new());
    frame.events.push(Event::Refused { intent: None, refusal });
    controls.observe(&ClientCore::new(ClientConfig::new("ann")), &frame);
    assert_eq!(controls.release("throw_1"), None);
}
