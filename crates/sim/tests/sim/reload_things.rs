//! What a reload does to props, equipment and the journal.

use gavel_protocol::{Event, PropId};
use gavel_sim::{Directive, Source, defs::Verb};
use gavel_testkit::{A, Rig};

use crate::{
    game::{duel, edited, source},
    reload::reload,
};

const DOOR: &str = "
[prop.door]
at = [1.5, 0, 0]
duration = 1
use = { play = 'open' }
state.shut = {}
state.open = { location = [0, 3, 0] }
";

fn with(more: &str) -> Source {
    source().with_file("more.toml", format!("version = 1\n{more}"))
}

fn opening() -> Rig {
    let mut rig = Rig::duel_in(&with(DOOR));
    rig.ask(A, Verb::Interact.intent()).unwrap();
    rig.run(30);
    rig
}

/// The state that the door is at, and how high it is.
fn door(rig: &Rig) -> (Option<&str>, f32) {
    let prop = rig.rules.props().id("door").unwrap();
    let here = rig.world.room_state().waypoint(prop, rig.world.tick(), 0.0, &rig.rules);
    let state = here.at().map(|state| rig.rules.props()[prop].states.name(state));
    (state, rig.rules.prop_transform(prop, &here).position.y)
}

fn arrivals(rig: &Rig) -> usize {
    rig.count(|event| matches!(event, Event::PropReached { .. }))
}

#[test]
fn a_prop_goes_on_undisturbed_when_its_ids_move() {
    let mut rig = opening();
    let ajar = edited(DOOR, "state.open", "state.ajar = { location = [0, 1, 0] }\nstate.open");
    reload(&mut rig, &with(&format!("[prop.crate]\nat = [9, 0, 9]\n{ajar}")));
    assert_eq!(rig.rules.props().id("door"), Some(PropId(1)));
    rig.run(29);
    assert_eq!((door(&rig), arrivals(&rig)), ((Some("open"), 3.0), 1));
}

#[test]
fn a_prop_under_way_makes_for_the_new_pose_and_arrives_once() {
    let mut rig = opening();
    let (_, height) = door(&rig);
    reload(&mut rig, &with(&edited(DOOR, "[0, 3, 0]", "[0, 6, 0]")));
    assert!((height..height + 0.2).contains(&door(&rig).1));
    rig.run(90);
    assert_eq!((door(&rig), arrivals(&rig)), ((Some("open"), 6.0), 1));
}

#[test]
fn a_prop_at_rest_takes_its_new_pose_or_with_its_state_gone_the_first() {
    let mut rig = opening();
    rig.run(60);
    reload(&mut rig, &with(&edited(DOOR, "[0, 3, 0]", "[0, 6, 0]")));
    assert_eq!(door(&rig), (Some("open"), 6.0));
    reload(&mut rig, &with(&DOOR.replace("open", "raised")));
    assert_eq!((door(&rig), arrivals(&rig)), ((Some("shut"), 0.0), 1));
}

#[test]
fn a_new_prop_starts_its_autoplay_and_nobody_is_left_inside_one() {
    let mut rig = duel();
    let block = "[prop.block]\nat = [0, 0, 0]\nsize = [1, 3, 1]\n";
    reload(&mut rig, &with(&format!("{block}{DOOR}autoplay = 'open'").replace("1.5,", "9,")));
    assert!(rig.of(A).position().length() > 0.5);
    rig.run(60);
    assert_eq!(door(&rig), (Some("open"), 3.0));
}

#[test]
fn equipment_that_is_gone_takes_its_effect_along() {
    let slots = "equipment_slots = ['head']\n";
    let helmet = format!("{slots}[item.helmet]\nequip = {{ slot = 'head', effects = ['plate'] }}");
    let mut rig = Rig::duel_in(&with(&helmet));
    let item = rig.rules.items().id("helmet").unwrap();
    rig.next.directives.push(Directive::GiveItem { player: A, item, count: 1 });
    rig.run(1);
    if !rig.world.player_state(A).unwrap().wears(item) {
        rig.ask(A, Verb::OpenInventory.intent()).unwrap();
        rig.ask(A, Verb::EquipItem.intent()).unwrap();
    }
    reload(&mut rig, &with(&helmet));
    assert_eq!(rig.of(A).effects().len(), 1);
    reload(&mut rig, &with(slots));
    assert_eq!(rig.of(A).effects().len(), 0);
}

#[test]
fn a_new_match_takes_the_tags_of_equipment_at_once() {
    let helmet = "equipment_slots = ['head']\ntags = ['Plated']\n\
        [item.helmet]\nequip = { slot = 'head', tags = ['Plated'] }";
    let mut rig = Rig::duel_in(&with(helmet));
    let item = rig.rules.items().id("helmet").unwrap();
    rig.next.directives.push(Directive::GiveItem { player: A, item, count: 1 });
    rig.run(1);
    rig.ask(A, Verb::OpenInventory.intent()).unwrap();
    rig.ask(A, Verb::EquipItem.intent()).unwrap();
    let plated = rig.rules.tags().id("Plated").unwrap();
    assert!(rig.of(A).tags().contains(plated));
    // No command runs in this tick, and with nobody connected the lobby lasts.
    let absent = |player| Directive::SetAbsent { player, absent: true };
    let lobby = Directive::SetStage(gavel_protocol::MatchStage::Lobby);
    let directives = vec![absent(A), absent(gavel_testkit::B), lobby];
    rig.world.step(&gavel_sim::TickInput { directives, ..Default::default() });
    assert!(!rig.of(A).tags().contains(plated));
}

#[test]
fn a_journal_loses_what_is_gone_and_takes_the_new_words() {
    let notes = "journal.first.text = 'One.'\njournal.second.text = 'Two.'\n\
        effect.learn.outcomes = [{ journal = 'first' }, { journal = 'second' }]";
    let mut rig = Rig::duel_in(&with(notes));
    rig.apply(A, "learn");
    rig.ask(A, Verb::OpenJournal.intent()).unwrap();
    rig.run(1);
    reload(&mut rig, &with("journal.second.text = 'Deux.'"));
    let journal = rig.world.player_state(A).unwrap().journal();
    let words: Vec<_> = journal.all().iter().map(|it| it.paragraphs[0].to_string()).collect();
    assert_eq!((words, journal.unseen().len()), (vec!["Deux.".to_owned()], 0));
}

#[test]
fn a_conversation_is_told_again_and_ends_when_its_node_or_its_prop_is_gone() {
    let guard = "[prop.guard]\nat = [1.5, 0, 0]\ndialogue = 'halt'\n";
    let halt = "[dialogue.halt]\nstart = 'first'\nnode.first = { text = 'Halt.', choice = [{ id = 'go', text = 'Bye.', end = true }] }\n";
    for gone in [halt.to_owned(), [guard, &halt.replace("first", "other")].concat()] {
        let mut rig = Rig::duel_in(&with(&[guard, halt].concat()));
        rig.ask(A, Verb::StartDialogue.intent()).unwrap();
        rig.events.clear();
        rig.next.directives.push(Directive::Recap(A));
        reload(&mut rig, &with(&["[prop.crate]\nat = [9, 0, 9]\n", guard, halt].concat()));
        assert_eq!(rig.world.dialogue(A).unwrap().prop, PropId(1));
        assert_eq!(rig.count(|event| matches!(event, Event::Story { of: Some(A), .. })), 1);
        assert!(rig.states(A).contains(&"InDialogue"));
        reload(&mut rig, &with(&gone));
        assert!(rig.world.dialogue(A).is_none() && !rig.states(A).contains(&"InDialogue"));
    }
}
