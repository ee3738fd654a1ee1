mod played;

use std::{collections::BTreeSet, f32::consts::FRAC_PI_2, sync::Arc};

use gavel_client_sim::ClientConfig;
use gavel_protocol::TickRate;
use gavel_sim::{Game, Rules, Source};

use super::*;

fn rules(source: &Source) -> Arc<Rules> {
    Arc::clone(Game::load(source, TickRate::DEFAULT).into_game().unwrap().rules())
}

fn press(controls: &mut Controls, code: &str) -> Option<Intent> {
    controls.press(code, &ClientCore::new(ClientConfig::new("ann")), &alive())
}

fn alive() -> Frame {
    let mut frame = Frame::default();
    frame.hud.alive = true;
    frame
}

#[test]
fn every_ability_of_the_shipped_classes_has_a_digit() {
    let rules = rules(&Source::embedded("coop").unwrap());
    for (_, class) in rules.classes().iter() {
        let usable = class.abilities.iter().filter(|&&it| rules.abilities()[it].trigger.is_none());
        assert!(usable.count() <= bindings::ABILITY_KEYS.len());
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
fn no_key_has_two_meanings_at_once() {
    let mut taken = BTreeSet::new();
    for binding in bindings::all() {
        for code in binding.codes {
            assert!(taken.insert((code, binding.when as u8)), "{code} is bound twice");
        }
    }
}

#[test]
fn a_tap_between_two_frames_counts_once() {
    let mut controls = Controls::default();
    press(&mut controls, "Mouse0");
    controls.release("Mouse0");
    assert_eq!(controls.input().buttons, Buttons::FIRE);
    assert_eq!(controls.input().buttons, Buttons::NONE);
}

#[test]
fn from_above_the_keys_follow_the_screen_and_not_the_facing() {
    let mut controls = Controls::default();
    controls.aim(FRAC_PI_2, 0.0);
    press(&mut controls, "KeyW");
    assert_eq!((controls.input().forward, controls.input().right), (127, 0));
    controls.is_top_down = true;
    assert_eq!((controls.input().forward, controls.input().right), (0, 127));
}

#[test]
fn a_throwable_flies_when_its_key_comes_up_and_is_lowered_otherwise() {
    let mut controls = Controls::default();
    assert_eq!(press(&mut controls, "KeyH"), Some(Verb::AimThrowable.intent().with_subject(1)));
    assert_eq!(controls.release("KeyH"), Some(Verb::Throw.intent()));

    press(&mut controls, "KeyG");
    assert_eq!(press(&mut controls, "Mouse2"), Some(Verb::LowerThrowable.intent()));
    assert_eq!(controls.release("KeyG"), None);

    press(&mut controls, "KeyG");
    press(&mut controls, "KeyW");
    assert_eq!(controls.release_all(), [Verb::LowerThrowable.intent()]);
    assert_eq!(controls.input(), Input::default());
}

#[test]
fn a_key_keeps_the_meaning_that_it_went_down_with() {
    let (mut controls, mut hiding) = (Controls::default(), alive());
    hiding.hud.cover = Some(gavel_sim::Cover::Breathing);
    let core = ClientCore::new(ClientConfig::new("ann"));
    assert_eq!(controls.press("KeyQ", &core, &hiding), Some(Verb::Peek.intent()));
    assert_eq!(controls.input().buttons, Buttons::NONE);
    assert_eq!(controls.release("KeyQ"), Some(Verb::StopPeeking.intent()));
    assert_eq!(press(&mut controls, "KeyQ"), None);
    assert_eq!(controls.input().buttons, Buttons::BLOCK);
}
