//! The coop mode, a story's place in a saved world, and the keys of texts.

use gavel_protocol::{BlockerKind, MatchStage, TeamId, TickRate, Winner};
use gavel_sim::{Game, Source, World, defs::Verb};
use gavel_testkit::{A, B, Rig, load};

use crate::game::{edited, source};

const LEVEL: &str = "version = 1
bounds = { min = [-20, -1, -20], max = [20, 20, 20] }
box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
spawn = [{ at = [10, 0, 10] }, { at = [-10, 0, 10] }]
";
const ENDINGS: &str = r#"version = 1
effect.win = { outcomes = [{ end_match = "win" }] }
effect.film = { outcomes = [{ cutscene = "film" }] }
cutscene.film = { shot = [{ duration = 5 }], skip = "anyone" }
flag.never = {}
item.key = { name = "Iron key", use = { outcomes = [{ flag = "never" }] } }
prop.sage = { at = [0, 0, 1.5], dialogue = "sage" }
dialogue.sage = { start = "a", node.a = { text = "Hi.", choice = [{ text = { key = "bye", text = "Bye." }, end = true, shown_if = "flag.never" }] } }
"#;

fn coop_source(mode: &str) -> Source {
    let game =
        format!("version = 1\nname = 'it'\nextends = 'arena'\n[mode]\nkind = 'coop'\n{mode}");
    let swarm = Source::embedded("swarm").unwrap();
    let flat = swarm.with_file("level.toml", LEVEL);
    flat.with_file("game.toml", game).with_file("endings.toml", ENDINGS)
}

fn coop(keys: &str) -> Rig {
    let rig = Rig::duel_in(&coop_source(&format!("teams = ['party']\n{keys}")));
    assert_eq!(rig.world.status().stage, MatchStage::Play);
    rig
}

#[test]
fn in_coop_deaths_score_nothing_and_an_outcome_wins_for_all() {
    let mut rig = coop("");
    rig.kill(B);
    rig.kill(A);
    assert_eq!((rig.score(A).points, rig.world.status().winner), (0, None));
    let mut rig = coop("");
    rig.apply(B, "win");
    rig.run(1);
    assert_eq!(rig.world.status().winner, Some(Winner::Team(TeamId(0))));
    assert_eq!(rig.of(A).team(), Some(TeamId(0)));
}

#[test]
fn coop_can_be_lost_when_the_last_player_falls() {
    let mut rig = coop("lose_when_all_dead = true");
    rig.kill(A);
    assert_eq!(rig.world.status().winner, None);
    rig.kill(B);
    assert_eq!(rig.world.status().winner, Some(Winner::Nobody));
}

#[test]
fn a_win_that_waits_for_its_cutscene_is_not_lost_meanwhile() {
    let mut rig = coop("lose_when_all_dead = true");
    rig.kill(B);
    rig.apply(A, "film");
    rig.apply(A, "win");
    rig.kill(A);
    assert_eq!(rig.world.status().winner, None);
    rig.run(301);
    assert_eq!(rig.world.status().winner, Some(Winner::Team(TeamId(0))));
}

#[test]
fn coop_is_lost_at_a_time_limit_that_cutscenes_do_not_use_up() {
    let mut rig = coop("time_limit = 1");
    rig.apply(A, "film");
    rig.run(120);
    rig.ask(A, Verb::SkipCutscene.intent()).unwrap();
    rig.run(50);
    assert_eq!(rig.world.status().winner, None);
    rig.run(15);
    assert_eq!(rig.world.status().winner, Some(Winner::Nobody));
}

#[test]
fn coop_has_one_team_and_no_score_limit() {
    for (keys, message) in [
        ("", "exactly one team"),
        ("teams = ['a', 'b']", "exactly one team"),
        ("teams = ['a']\nscore_limit = 3", "has no score"),
    ] {
        let error = Game::load(&coop_source(keys), TickRate::DEFAULT).into_game().unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_world_saved_in_a_conversation_or_a_cutscene_is_still_in_it() {
    let mut rig = coop("");
    let sage = rig.rules.props().id("sage").unwrap();
    rig.ask(A, Verb::StartDialogue.intent().with_subject(sage.0)).unwrap();
    for _ in 0..2 {
        let copy = World::load(rig.world.game().clone(), &rig.world.save()).unwrap();
        assert!(copy.dialogue(A).is_some() != copy.cutscene().is_some());
        assert_eq!(
            (copy.dialogue(A), copy.cutscene()),
            (rig.world.dialogue(A), rig.world.cutscene())
        );
        assert_eq!(copy.hash(), rig.world.hash());
        rig.apply(B, "film");
        rig.run(3);
    }
}

#[test]
fn every_kind_of_text_is_listed_under_its_key() {
    let game = load(&coop_source("teams = ['party']"));
    let texts = game.texts();
    let words = |key: &str| texts.iter().find(|it| it.key == key).map(|it| it.text.as_str());
    for (key, expected) in [
        ("rule.Action.Move.Walk.reason", "You can't move right now."),
        ("refusal.range", "That is too far away."),
        ("close.room_full", "The room is full."),
        ("item.key.name", "Iron key"),
        ("team.party.name", "party"),
        ("state.Dead.name", "Dead"),
        ("dialogue.sage.a.text", "Hi."),
        ("bye", "Bye."),
    ] {
        assert_eq!(words(key), Some(expected), "{key}");
    }
    let rules = game.rules();
    let names = (rules.classes().iter().map(|(_, it)| it.name.clone()))
        .chain(rules.abilities().iter().map(|(_, it)| it.name.clone()))
        .chain(rules.weapons().iter().map(|(_, it)| it.name.clone()))
        .chain(rules.effects().iter().map(|(_, it)| it.name.clone()))
        .chain(rules.pickups().iter().map(|(_, it)| it.name.clone()))
        .chain(BlockerKind::ALL.iter().map(|kind| kind.sentence()))
        .chain(
            ["mana", "max.mana", "item.key", "flag.never"].map(|it| rules.term_label(it).unwrap()),
        );
    names.for_each(|name| assert!(texts.contains(&name), "{name:?}"));
}

#[test]
fn one_key_for_two_texts_is_warned_of() {
    let twice = edited(ENDINGS, r#""Hi.""#, r#"{ key = "bye", text = "Hi." }"#);
    let loaded = Game::load(&source().with_file("endings.toml", twice), TickRate::DEFAULT);
    let [fault] = &loaded.diagnostics[..] else { panic!("{:?}", loaded.diagnostics) };
    assert!(fault.message.contains(r#"the key "bye" already stands for"#), "{fault}");
}
