//! What clients are told of a story, and what they are not.

use std::{cell::RefCell, rc::Rc};

use gavel_client_sim::{Hud, Story};
use gavel_protocol::{Event, Input, Intent, Op, Term, TickRate};
use gavel_server::core::CoreConfig;
use gavel_sim::{
    Game, Source, World,
    defs::{Verb, choice_id},
};
use gavel_testkit::{Controller, Harness, Tapped, ms, secs};

const GAME: &str = r#"version = 1
name = "story"
extends = "arena"
mode = { kind = "coop", teams = ["party"] }
interest = { fog = true }
"#;
const LEVEL: &str = "version = 1
bounds = { min = [-20, -1, -20], max = [20, 20, 20] }
box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
spawn = [{ at = [-1, 0, 0] }, { at = [1, 0, 0] }, { at = [0, 0, 2] }]
";
const STORY: &str = r#"version = 1
attribute.strength = { default = 6 }
flag = { friend = { secret = true }, rings = {} }
prop.guard = { name = "Guard", at = [0, 0, -2], reach = 9, dialogue = "guard", puzzle = "safe" }
puzzle.safe = { text = "Three digits.", answer = "417", tries = 2, success = [{ flag = "rings" }] }
trial.rings = { text = "Find them.", time_limit = 30, goal = "flag.rings >= 3" }
cutscene.film = { shot = [{ duration = 1, text = "One." }, { duration = 9, text = "Two." }] }
[dialogue.guard]
start = "gate"
[dialogue.guard.node]
shove = { label = "Shove", picture = "fist", text = "Ow.", requires = { condition = "8 <= strength", badge = "STRENGTH" } }
weather = { label = "Nice day", text = "It is.", choice = [{ to = "gate", text = "Anyway" }] }
[dialogue.guard.node.gate]
text = "Halt."
choice = [
    # more
    { to = "shove" },
    { to = "weather" },
    { id = "play", text = "Play", end = true, outcomes = [{ trial = "rings" }] },
    { id = "watch", text = "Watch", end = true, outcomes = [{ cutscene = "film" }] },
]
"#;

fn room(story: &str) -> Harness {
    let source = Source::embedded("swarm").unwrap().with_file("game.toml", GAME);
    let source = source.with_file("level.toml", LEVEL).with_file("story.toml", story);
    let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
    Harness::new(World::new(game, 1), CoreConfig::default())
}

fn story(room: &Harness, peer: usize) -> &Story {
    room.peers[peer].core.story().unwrap()
}

fn give(room: &mut Harness, peer: usize, intent: Intent) {
    room.peers[peer].core.give_intent(intent).unwrap();
    room.run(ms(200));
}

fn reply(room: &mut Harness, peer: usize, choice: &str) {
    give(room, peer, story(room, peer).reply(choice).unwrap());
}

/// Joins a renderer, whose newest HUD is kept.
fn watch(room: &mut Harness) -> (usize, Rc<RefCell<Hud>>) {
    let hud = Rc::new(RefCell::new(Hud::default()));
    let kept = Rc::clone(&hud);
    let peer = room.join(Controller::render(move |frame, _| {
        kept.replace(frame.hud.clone());
        Input::default()
    }));
    (peer, hud)
}

#[test]
fn no_byte_depends_on_a_hidden_choice_or_on_a_puzzles_answer() {
    let hidden =
        r#"{ id = "word", text = "Swordfish", to = "weather", shown_if = "flag.friend" },"#;
    let play = |story_file: &str| {
        let mut room = room(story_file);
        room.network.tapped = Some(Tapped::default());
        let me = room.join(Controller::idle());
        give(&mut room, me, Verb::UsePuzzle.intent());
        give(&mut room, me, Verb::Guess.intent().with_detail(416));
        give(&mut room, me, Verb::StartDialogue.intent());
        let number = story(&room, me).dialogue.as_ref().unwrap().number;
        give(
            &mut room,
            me,
            Verb::Reply.intent().with_subject(number).with_detail(choice_id("word")),
        );
        room.run(secs(1));
        room.network.tapped.unwrap()
    };
    let plain = play(STORY);
    assert!(plain == play(&STORY.replace("# more", hidden).replace("417", "902")));
    assert!(plain != play(&STORY.replace("# more", &hidden.replace("flag.", "!flag."))));
}

#[test]
fn the_hud_has_each_choice_with_its_lock_picture_and_mark_and_others_hear_nothing() {
    let mut room = room(STORY);
    let (me, hud) = watch(&mut room);
    let other = room.join(Controller::idle());
    give(&mut room, me, Verb::StartDialogue.intent());
    let step = || hud.borrow().story.dialogue.clone().unwrap();
    let marks = || step().choices.iter().map(|it| it.visited).collect::<Vec<_>>();
    assert_eq!(
        (step().speaker.text, step().text.key),
        ("Guard".into(), "dialogue.guard.gate.text".into())
    );
    let shove = &step().choices[0];
    assert_eq!((shove.text.text.as_str(), shove.picture.as_deref()), ("Shove", Some("fist")));
    assert_eq!(shove.blockers[0].badge.as_ref().unwrap().text, "STRENGTH");
    assert_eq!(shove.blockers[0].terms, [Term::new("strength", 6.0, Op::AtLeast, 8.0)]);
    assert_eq!(marks(), [false; 4]);

    reply(&mut room, me, "weather");
    reply(&mut room, me, "gate");
    assert_eq!(marks(), [false, true, false, false]);
    give(&mut room, me, Verb::LeaveDialogue.intent());
    assert_eq!(hud.borrow().story.dialogue, None);
    assert_eq!(room.peers[other].count(|event| matches!(event, Event::Story { .. })), 0);
}

#[test]
fn the_hud_follows_a_trial_and_a_puzzle_and_a_joiner_learns_what_is_solved() {
    let mut room = room(STORY);
    let (me, hud) = watch(&mut room);
    give(&mut room, me, Verb::StartDialogue.intent());
    reply(&mut room, me, "play");
    give(&mut room, me, Verb::UsePuzzle.intent());
    let guess = |room: &mut Harness, places| give(room, me, story(room, me).guess(places).unwrap());
    guess(&mut room, &[4, 1, 6]);
    assert_eq!(hud.borrow().story.puzzle.as_ref().unwrap().tries_left, 1);
    guess(&mut room, &[4, 1, 5]);
    assert!((9.0..=10.0).contains(&hud.borrow().puzzle_locked_for.unwrap()));
    room.run(secs(10));
    guess(&mut room, &[4, 1, 7]);
    room.run(ms(300));

    let now = hud.borrow().clone();
    assert_eq!(now.story.puzzle, None);
    assert_eq!(
        now.story.trial.unwrap().unmet[0].terms,
        [Term::new("flag.rings", 1.0, Op::AtLeast, 3.0)]
    );
    assert!((18.0..20.0).contains(&now.trial_ends_in.unwrap()));
    let late = room.join(Controller::idle());
    assert_eq!(story(&room, late).solved.len(), 1);
}

#[test]
fn a_late_joiner_catches_up_with_a_cutscene_and_its_vote() {
    let mut room = room(STORY);
    let [first, second] = [(); 2].map(|()| room.join(Controller::idle()));
    give(&mut room, first, Verb::StartDialogue.intent());
    reply(&mut room, first, "watch");
    give(&mut room, first, Verb::SkipCutscene.intent());
    room.run(secs(1));

    let (late, hud) = watch(&mut room);
    let (mine, theirs) = (hud.borrow().story.cutscene.clone().unwrap(), story(&room, first));
    assert_eq!(Some(&mine), story(&room, second).cutscene.as_ref());
    assert_eq!((mine.shot.text.unwrap().text.as_str(), mine.votes, mine.needed), ("Two.", 1, 2));
    assert!(theirs.cutscene.as_ref().unwrap().has_voted && !mine.has_voted);
    assert!((7.0..9.0).contains(&hud.borrow().cutscene_ends_in.unwrap()));
    give(&mut room, late, Verb::SkipCutscene.intent());
    assert!([first, second, late].iter().all(|&peer| story(&room, peer).cutscene.is_none()));
}
