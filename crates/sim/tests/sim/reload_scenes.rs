//! What a reload does in the middle of a scene, of carrying, or of an action's cooldown.

use gavel_protocol::{BlockerKind, EntityKind, Event, MatchStage, StoryEvent};
use gavel_sim::{
    Directive, Source,
    defs::{Prefab, Verb},
};
use gavel_testkit::{A, Rig};
use glam::Vec3;

use crate::{
    game::{edited, kinds, source},
    reload::reload,
};

const STORY: &str = "version = 1
flag.won = {}
flag.lost = {}
prop.safe = { at = [1.5, 0, 0], puzzle = 'safe' }
prop.sage = { at = [-1.5, 0, 0], dialogue = 'sage' }
puzzle.safe = { text = 'Dial.', answer = '7', tries = 2, lockout = 600, success = [{ flag = 'won' }] }
dialogue.sage = { start = 'a', node.a = { text = 'Hi.', choice = [{ text = 'Bye.', end = true }] } }
trial.run = { text = 'Run.', goal = 'flag.won', time_limit = 60, failure = [{ flag = 'lost' }] }
cutscene.film = { skip = 'never', shot = [{ duration = 50 }, { duration = 40 }], outcomes = [{ flag = 'won' }] }
effect.run.outcomes = [{ trial = 'run' }]
effect.film.outcomes = [{ cutscene = 'film' }]
loose.stone.weight = 4
rule = [{ action = 'Action.Pray' }]
action = [{ name = 'Action.Pray', cooldown = 600, outcomes = [{ flag = 'won' }] }]
";

fn story(edits: &[(&str, &str)]) -> Source {
    let text = edits.iter().fold(STORY.to_owned(), |text, (old, new)| edited(&text, old, new));
    source().with_file("story.toml", text)
}

fn begun() -> Rig {
    Rig::duel_in(&story(&[]))
}

fn after(effect: &str) -> Rig {
    let mut rig = begun();
    rig.apply(A, effect);
    rig.run(30);
    rig
}

fn approach(rig: &mut Rig, verb: Verb, prop: &str) {
    rig.run(30);
    rig.ask(A, verb.intent().with_subject(rig.rules.props().id(prop).unwrap().0)).unwrap();
}

fn guessed(answers: &[u32]) -> Rig {
    let mut rig = begun();
    approach(&mut rig, Verb::UsePuzzle, "safe");
    answers.iter().for_each(|&it| rig.ask(A, Verb::Guess.intent().with_detail(it)).unwrap());
    rig
}

#[test]
fn a_lockout_is_cut_to_its_new_length_and_the_new_answer_holds() {
    let mut rig = guessed(&[1, 2]);
    reload(&mut rig, &story(&[("lockout = 600", "lockout = 1"), ("'7'", "'3'")]));
    let right = Verb::Guess.intent().with_detail(3);
    assert_eq!(kinds(&rig.ask(A, right).unwrap_err()), [BlockerKind::Cooldown]);
    rig.run(60);
    rig.ask(A, right).unwrap();
    assert_eq!(rig.flag("won"), 1);
}

#[test]
fn fewer_tries_leave_one() {
    let mut rig = guessed(&[1]);
    reload(&mut rig, &story(&[("tries = 2", "tries = 1")]));
    assert_eq!(rig.world.puzzle(A).unwrap().tries_left, 1);
}

#[test]
fn a_solved_prop_stays_solved_until_it_has_another_puzzle() {
    let mut rig = guessed(&[7]);
    reload(&mut rig, &story(&[("'7'", "'3'")]));
    rig.run(30);
    assert_eq!(kinds(&rig.ask(A, Verb::UsePuzzle.intent()).unwrap_err()), [BlockerKind::NoEffect]);
    reload(&mut rig, &story(&[("'safe'", "'vault'"), ("puzzle.safe", "puzzle.vault")]));
    approach(&mut rig, Verb::UsePuzzle, "safe");
    assert!(rig.world.puzzle(A).is_some());
}

#[test]
fn a_puzzle_that_is_gone_lets_its_player_go() {
    let mut rig = guessed(&[1]);
    reload(&mut rig, &story(&[(", puzzle = 'safe'", ""), ("puzzle.safe", "#")]));
    assert!(rig.world.puzzle(A).is_none() && !rig.states(A).contains(&"InPuzzle"));
}

#[test]
fn a_conversation_ends_at_a_node_that_has_lost_its_text() {
    let mut rig = begun();
    approach(&mut rig, Verb::StartDialogue, "sage");
    reload(&mut rig, &story(&[("node.a =", "node.a.jump = 'b', node.b =")]));
    assert!(rig.world.dialogue(A).is_none() && !rig.states(A).contains(&"InDialogue"));
}

#[test]
fn a_trial_takes_its_new_time_limit_or_ends_with_no_outcomes() {
    let mut rig = after("run");
    reload(&mut rig, &story(&[("time_limit = 60", "time_limit = 1")]));
    rig.run(60);
    assert_eq!((rig.world.trial(A), rig.flag("lost")), (None, 1));

    let mut rig = after("run");
    reload(&mut rig, &story(&[("time_limit = 60, ", "")]));
    assert_eq!(rig.world.trial(A).unwrap().ends_at, None);
    reload(&mut rig, &story(&[("trial.run", "trial.jog"), ("'run'", "'jog'")]));
    assert_eq!((rig.world.trial(A), rig.flag("lost")), (None, 0));
    assert!(!rig.states(A).contains(&"InTrialScenario"));
}

#[test]
fn a_trial_that_sets_itself_off_at_once_stops() {
    let mut rig = Rig::duel_in(&story(&[(
        "failure = [{ flag = 'lost' }]",
        "fails_if = '!flag.won', failure = [{ trial = 'run' }]",
    )]));
    rig.apply(A, "run");
    rig.run(100);
    let is_end = |event: &Event| matches!(event, Event::Story { news, .. } if matches!(**news, StoryEvent::TrialEnded { .. }));
    assert_eq!((rig.world.trial(A), rig.count(is_end)), (None, 32));
}

#[test]
fn a_trial_goes_on_through_a_conversation_and_is_won_at_a_puzzle() {
    let mut rig = after("run");
    approach(&mut rig, Verb::StartDialogue, "sage");
    rig.ask(A, Verb::LeaveDialogue.intent()).unwrap();
    approach(&mut rig, Verb::UsePuzzle, "safe");
    assert!(rig.world.trial(A).is_some());
    rig.ask(A, Verb::Guess.intent().with_detail(7)).unwrap();
    assert_eq!((rig.world.trial(A), rig.flag("lost")), (None, 0));
}

#[test]
fn a_cutscene_takes_its_new_length_and_its_new_vote() {
    let mut rig = after("film");
    reload(&mut rig, &story(&[("= 50", "= 1"), ("= 40", "= 2")]));
    assert_eq!(rig.world.tick().until(rig.world.cutscene().unwrap().ends_at), 179);
    rig.run(179);
    assert_eq!((rig.world.cutscene(), rig.flag("won")), (None, 1));

    let mut rig = after("film");
    reload(&mut rig, &story(&[("'never'", "'anyone'")]));
    rig.ask(A, Verb::SkipCutscene.intent()).unwrap();
    assert_eq!((rig.world.cutscene(), rig.flag("won")), (None, 1));
}

#[test]
fn a_cutscene_that_is_gone_frees_the_room_with_no_outcomes() {
    let mut rig = after("film");
    reload(&mut rig, &story(&[("cutscene.film", "cutscene.clip"), ("'film'", "'clip'")]));
    assert_eq!((rig.world.cutscene(), rig.flag("won")), (None, 0));
    assert!(!rig.states(A).contains(&"InCutscene"));
}

#[test]
fn a_carried_object_stays_in_the_arms_until_it_is_gone() {
    let mut rig = begun();
    rig.lay(Prefab::Loose(rig.rules.loose().id("stone").unwrap()), Vec3::new(0.0, 0.2, -1.0));
    rig.run(30);
    rig.ask(A, Verb::Grab.intent()).unwrap();
    rig.run(30);
    reload(&mut rig, &story(&[("loose.stone", "loose.brick.weight = 1\nloose.stone")]));
    assert_eq!(rig.rules.loose().name(rig.of(A).carried().unwrap().object), "stone");
    reload(&mut rig, &story(&[("loose.stone", "loose.brick")]));
    assert!(rig.of(A).carried().is_none() && !rig.states(A).contains(&"Carrying"));
    let mut entities = Vec::new();
    rig.world.entities(&mut entities);
    assert!(entities.iter().all(|it| it.kind != EntityKind::Loose));
}

#[test]
fn an_action_s_cooldown_outlasts_a_reload_that_does_not_cut_it_but_not_the_match() {
    let mut rig = begun();
    let pray = |rig: &mut Rig| rig.ask(A, rig.action("Action.Pray")).map_err(|it| kinds(&it));
    pray(&mut rig).unwrap();
    reload(&mut rig, &story(&[("rule = [", "rule = [{ action = 'Action.Bow' }, ")]));
    assert_eq!(pray(&mut rig), Err(vec![BlockerKind::Cooldown]));
    rig.next.directives.push(Directive::SetStage(MatchStage::Play));
    rig.run(2);
    pray(&mut rig).unwrap();
    reload(&mut rig, &story(&[("cooldown = 600", "cooldown = 1")]));
    rig.run(60);
    pray(&mut rig).unwrap();
}
