//! Controls, pressed against a real room of `arena`, whose gating table has the last word.

mod kits;

use std::{cell::RefCell, collections::BTreeSet, rc::Rc};

use gavel_client_sim::{
    ClientConfig, Frame, Interaction,
    session::{Controls, Request, Subject, control_help},
    view::{ViewModel, definitions},
};
use gavel_protocol::{ActionId, Event, Intent};
use gavel_server::core::CoreConfig;
use gavel_sim::{Source, World, defs::Verb};
use gavel_testkit::{Controller, Harness, Impairment, load, ms};
use serde_json::{Value, json};

const FLOOR: &str = "version = 1
    bounds = { min = [-20, -1, -20], max = [20, 9, 20] }
    box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
    spawn = [{ at = [0, 0, 0] }]";
const GUARD: &str = "prop.a = { at = [0, 0, -1.5], size = [1, 2, 1], dialogue = 'a' }
    dialogue.a.start = 'hello'
    dialogue.a.node.hello = { text = 'Hello.', choice = [{ to = 'bye' }] }
    dialogue.a.node.bye = { label = 'Hi.', text = 'Bye.' }";
const SAFE: &str = "prop.a = { at = [0, 0, -1.5], size = [1, 2, 1], puzzle = 'a' }
    puzzle.a = { text = 'Two wheels.', answer = '41', success = [{ damage = 1 }] }";

struct Player {
    room: Harness,
    controls: Rc<RefCell<Controls>>,
    /// Each that a frame has had, in words.
    events: Rc<RefCell<Vec<String>>>,
}

impl Player {
    /// A gunslinger on a floor that also has `level` and `props`.
    fn facing(level: &str, props: &str) -> Self {
        Self::in_mode("return {}", level, props)
    }

    fn in_mode(script: &str, level: &str, props: &str) -> Self {
        Self::of_class("gunslinger", script, level, props)
    }

    fn of_class(class: &str, script: &str, level: &str, props: &str) -> Self {
        let manifest = "version = 1\nname = 'a'\nextends = 'arena'\n\
            mode = { kind = 'team_deathmatch', script = 'mode.luau', teams = ['red', 'blue'] }";
        let source = (Source::embedded("field").unwrap().with_file("game.toml", manifest))
            .with_file("mode.luau", script)
            .with_file("level.toml", format!("{FLOOR}\n{level}"))
            .with_file("props.toml", format!("version = 1\n{props}"));
        let mut room = Harness::new(World::new(load(&source), 1), CoreConfig::default());
        let mut config = ClientConfig::new("ann");
        config.class = Some(class.into());
        let controls = Rc::new(RefCell::new(Controls::default()));
        let events = Rc::new(RefCell::new(Vec::new()));
        let (held, told) = (Rc::clone(&controls), Rc::clone(&events));
        let renderer = Controller::render(move |frame, core| {
            let hud = ViewModel::new(core, frame.clone()).map(|it| it.hud());
            told.borrow_mut().extend(hud.into_iter().flat_map(|it| it.events).map(|it| it.text));
            let mut held = held.borrow_mut();
            held.observe(core, frame);
            held.input()
        });
        room.connect_as(config, renderer, Impairment::default());
        room.peers[0].frame_time = ms(16);
        let mut player = Self { room, controls, events };
        player.wait();
        player
    }

    fn frame(&self) -> &Frame {
        &self.room.peers[0].frame
    }

    /// Plays for longer than any action takes. Nothing may be refused.
    fn wait(&mut self) {
        self.room.run(ms(2500));
        assert_eq!(self.room.count_told(|it| matches!(it, Event::Refused { .. })), 0);
    }

    /// Presses each key and lets it go. Each must have an intent accepted.
    fn strike(&mut self, controls: &str) {
        let accepted = |room: &Harness| room.count_told(|it| matches!(it, Event::Accepted { .. }));
        for control in controls.split(' ') {
            println!("{control}");
            let before = accepted(&self.room);
            let intent =
                self.controls.borrow_mut().press(control, &self.room.peers[0].core, self.frame());
            self.give(intent);
            let intent = self.controls.borrow_mut().release(control);
            self.give(intent);
            assert!(accepted(&self.room) > before, "{control} did nothing");
        }
    }

    /// The HUD, as a kit gets it.
    fn hud(&self) -> Value {
        json!(ViewModel::new(&self.room.peers[0].core, self.frame().clone()).unwrap().hud())
    }

    /// Gives the intent that the HUD has at this JSON pointer.
    fn click(&mut self, pointer: &str) {
        let hud = self.hud();
        let intent = hud.pointer(pointer).unwrap_or_else(|| panic!("no {pointer} in {hud}"));
        self.give(serde_json::from_value(intent.clone()).unwrap());
    }

    fn give(&mut self, intent: Option<Intent>) {
        if let Some(intent) = intent {
            self.room.peers[0].core.give_intent(intent).unwrap();
            self.wait();
        }
    }
}

#[test]
fn weapons_postures_and_menus_answer_to_their_keys() {
    let mut player = Player::facing("", "");
    player.strike("weapon_2 next_weapon throw_1 holster weapon_1 discard crawl crawl ability_1");
    player.strike(
        "inventory inventory journal journal map map settings settings photo photo pause pause",
    );
}

#[test]
fn a_load_is_lifted_dropped_and_thrown() {
    let mut player =
        Player::facing("spawner = [{ loose = ['brick'], at = [0, 0, -1], cap = 1 }]", "");
    player.strike("use use use");
    assert!(player.frame().hud.things.load.is_some());
    player.strike("fire");
    assert!(player.frame().hud.things.load.is_none());
}

#[test]
fn a_hiding_place_and_a_seat_are_entered_used_and_left() {
    let mut player =
        Player::facing("", "prop.a = { at = [0, 0, -1.5], size = [1, 2, 1], hide = true }");
    player.strike("use block sprint");
    assert!(player.frame().hud.cover.is_some());
    player.strike("use");
    assert!(player.frame().hud.cover.is_none());

    let mut player =
        Player::facing("", "prop.a = { at = [0, 0, -1.2], size = [0.8, 0.4, 0.8], seat = true }");
    player.strike("use");
    let seated = player.frame().hud.posture;
    player.strike("use");
    assert_ne!(player.frame().hud.posture, seated);
}

#[test]
fn what_is_taken_is_worn_taken_off_used_and_dropped_by_the_inventorys_buttons() {
    let chest =
        "pickup.chest = { by = 'interaction', outcomes = [{ give = 'bell' }, { give = 'bell' }] }
        item.bell = { equip = { slot = 'head' }, use = { outcomes = [{ damage = 1 }] } }";
    let mut player = Player::facing("pickup = [{ kind = 'chest', at = [0, 0, -1] }]", chest);
    player.strike("use inventory");
    let bell = "/menu/page/stacks/0";
    for worn in [true, false] {
        player.click(&format!("{bell}/commands/1/intent"));
        assert_eq!(player.hud().pointer(bell).unwrap()["worn"], worn);
    }
    player.click(&format!("{bell}/commands/0/intent"));
    assert_eq!(player.frame().hud.things.stacks.len(), 1);
    player.strike("inventory");
    player.click(&format!("{bell}/commands/2/intent"));
    assert_eq!(player.hud().pointer(bell), None);
    player.click("/menu/close");
}

#[test]
fn the_pause_menus_buttons_change_a_setting_the_class_and_the_team_and_leave_play() {
    let mut player = Player::facing("", "");
    player.strike("settings");
    let setting = player.frame().hud.things.settings[1].1;
    player.click("/menu/page/settings/1/intent");
    assert_ne!(player.frame().hud.things.settings[1].1, setting);
    player.strike("settings pause");
    let me = |it: &Player| it.room.peers[0].core.player_info().unwrap().clone();
    let before = me(&player);
    player.click("/menu/page/classes/0/intent");
    player.click("/menu/page/teams/1/intent");
    assert!(me(&player).class != before.class && me(&player).team != before.team);

    let mut player = Player::facing("", "");
    player.strike("pause");
    player.click("/menu/page/others/1/intent");
    assert!(me(&player).spectator);
    player.click("/spectating/play/intent");
    assert!(!me(&player).spectator);
}

#[test]
fn a_conversation_and_a_puzzle_are_begun_by_the_use_key_and_left_by_a_button() {
    let mut player = Player::facing("", GUARD);
    player.strike("use");
    player.click("/story/dialogue/choices/0/intent");
    assert_eq!(player.hud()["story"]["dialogue"]["text"], "Bye.");
    player.click("/story/dialogue/leave");
    assert_eq!(player.hud()["prompt"]["verb"], "Talk");

    let mut player = Player::facing("", SAFE);
    player.strike("use");
    player.click("/story/puzzle/leave");
    player.strike("use");
    player.give(player.frame().hud.story.guess(&[4, 1]));
    assert_eq!(
        (&player.hud()["story"]["puzzle"], &player.hud()["prompt"]),
        (&Value::Null, &Value::Null)
    );
}

/// The actions of all the intents in a HUD, which are those of its buttons.
fn buttons(hud: &Value) -> Vec<ActionId> {
    match hud {
        Value::Array(all) => all.iter().flat_map(buttons).collect(),
        Value::Object(all) => match serde_json::from_value::<Intent>(hud.clone()) {
            Ok(intent) => vec![intent.action],
            Err(_) => all.values().flat_map(buttons).collect(),
        },
        _ => Vec::new(),
    }
}

#[test]
fn every_verb_has_a_key_a_prompt_or_a_button() {
    let given: Vec<_> = control_help().into_iter().flat_map(|it| it.actions).collect();
    let bound = Verb::ALL.iter().copied().filter(|it| given.contains(&it.name()));
    let verbs =
        bound.chain(Interaction::WORDED.map(Interaction::verb)).chain([Verb::Chat, Verb::TeamChat]);
    let mut offered: BTreeSet<ActionId> = verbs.map(Verb::id).collect();
    let mut look = |player: &mut Player, controls: &str| {
        player.strike(controls);
        offered.extend(buttons(&player.hud()));
    };

    let chest = "pickup.chest = { by = 'interaction', outcomes = [{ give = 'bell' }] }
        item.bell = { equip = { slot = 'head' }, use = { outcomes = [{ damage = 1 }] } }";
    let mut player = Player::facing("pickup = [{ kind = 'chest', at = [0, 0, -1] }]", chest);
    look(&mut player, "use inventory");
    player.click("/menu/page/stacks/0/commands/1/intent");
    for controls in ["inventory inventory", "inventory settings", "settings pause"] {
        look(&mut player, controls);
    }
    look(&mut Player::facing("", GUARD), "use");
    let mut player = Player::facing("", SAFE);
    look(&mut player, "use");
    offered.extend(player.frame().hud.story.guess(&[4, 1]).map(|it| it.action));

    let mode = "return { on_spawn = function(player)
        hud.marker('site', { at = player.position, prompt = 'plant', hold = 9 })
        hud.menu('shop', { choices = { { name = 'plant', label = 'plant' } } })
    end }";
    let player = Player::in_mode(mode, "", "text.plant = 'Plant'");
    offered.extend(buttons(&player.hud()));
    let prompt = player.frame().hud.prompt.clone().unwrap();
    offered.extend([prompt.intent.action, prompt.release().unwrap().action]);

    let missing: Vec<_> = Verb::ALL.iter().filter(|it| !offered.contains(&it.id())).collect();
    // The first is only a gate, and `UseItem` does the second.
    assert_eq!(missing, [&Verb::TriggerAbility, &Verb::Consume]);
}

#[test]
fn every_action_can_be_asked_for_by_name() {
    let mut player = Player::facing("", "");
    let rules = player.room.peers[0].core.rules().unwrap().clone();
    let subject = Subject::Name(player.frame().hud.weapons[1].key.clone());
    player.give(Request { subject, ..Request::new("Action.Weapon.Equip") }.intent(&rules).ok());
    assert!(player.frame().hud.weapons[1].held);
    assert_eq!(
        Request::new("Action.Fly").intent(&rules).unwrap_err().blockers[0].name,
        "Action.Fly"
    );

    for name in rules.actions().names() {
        let core = &mut player.room.peers[0].core;
        let seq = core.give_intent(Request::new(name).intent(&rules).unwrap()).unwrap();
        player.room.run(ms(150));
        let answers = player.room.count_told(|event| {
            matches!(event, Event::Refused { intent, refusal } if *intent == Some(seq) && refusal.action == name)
                || *event == Event::Accepted { intent: seq }
        });
        assert_eq!(answers, 1, "{name}");
    }
}

#[test]
fn a_game_is_given_its_own_events_and_its_meta() {
    let bell = "event.rang = { fields = { by = 'player' } }
        [prop.bell]
        at = [0, 0, -1.5]
        size = [1, 2, 1]
        meta = { model = 'bell.glb' }
        use.outcomes = [{ emit = 'rang', with = { by = 'target' } }]";
    let mut player = Player::facing("", bell);
    player.strike("use");
    assert!(player.events.borrow().contains(&"game_event name=rang by=ann".to_owned()));
    let core = &player.room.peers[0].core;
    let meta = &json!(definitions(core.rules().unwrap()))["props"][0]["meta"];
    assert_eq!(meta, r#"{"model":"bell.glb"}"#);
}
