//! Keys, pressed against a real room of `arena`, whose gating table has the last word.

use std::{cell::RefCell, rc::Rc};

use gavel_client_sim::ClientConfig;
use gavel_protocol::Event;
use gavel_server::core::CoreConfig;
use gavel_sim::{Source, World};
use gavel_testkit::{Controller, Harness, Impairment, load, ms};

use super::*;

const FLOOR: &str = "version = 1
    bounds = { min = [-20, -1, -20], max = [20, 9, 20] }
    box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
    spawn = [{ at = [0, 0, 0] }]";

struct Player {
    room: Harness,
    controls: Rc<RefCell<Controls>>,
}

impl Player {
    /// A gunslinger on a floor that also has `level` and `props`.
    fn facing(level: &str, props: &str) -> Self {
        let manifest = "version = 1\nname = 'a'\nextends = 'arena'\nmode.kind = 'deathmatch'";
        let source = (Source::embedded("field").unwrap().with_file("game.toml", manifest))
            .with_file("level.toml", format!("{FLOOR}\n{level}"))
            .with_file("props.toml", format!("version = 1\n{props}"));
        let mut room = Harness::new(World::new(load(&source), 1), CoreConfig::default());
        let mut config = ClientConfig::new("ann");
        config.class = Some("gunslinger".into());
        let controls = Rc::new(RefCell::new(Controls::default()));
        let held = Rc::clone(&controls);
        let renderer = Controller::render(move |frame, core| {
            let mut held = held.borrow_mut();
            held.observe(core, frame);
            held.input()
        });
        room.connect_as(config, renderer, Impairment::default());
        room.peers[0].frame_time = ms(16);
        let mut player = Self { room, controls };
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
    fn strike(&mut self, codes: &str) {
        let accepted = |room: &Harness| room.count_told(|it| matches!(it, Event::Accepted { .. }));
        for code in codes.split(' ') {
            println!("{code}");
            let before = accepted(&self.room);
            let intent =
                self.controls.borrow_mut().press(code, &self.room.peers[0].core, self.frame());
            self.give(intent);
            let intent = self.controls.borrow_mut().release(code);
            self.give(intent);
            assert!(accepted(&self.room) > before, "{code} did nothing");
        }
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
    player.strike("Digit8 WheelDown KeyG KeyU Digit7 KeyN KeyZ KeyZ Digit1");
    player.strike("KeyI KeyI KeyJ KeyJ KeyM KeyM KeyO KeyO KeyP KeyP Escape Escape");
}

#[test]
fn a_load_is_lifted_dropped_and_thrown() {
    let mut player =
        Player::facing("spawner = [{ loose = ['brick'], at = [0, 0, -1], cap = 1 }]", "");
    player.strike("KeyE KeyE KeyE");
    assert!(player.frame().hud.things.load.is_some());
    player.strike("Mouse0");
    assert!(player.frame().hud.things.load.is_none());
}

#[test]
fn a_hiding_place_and_a_seat_are_entered_used_and_left() {
    let mut player =
        Player::facing("", "prop.a = { at = [0, 0, -1.5], size = [1, 2, 1], hide = true }");
    player.strike("KeyE KeyQ ShiftLeft");
    assert!(player.frame().hud.cover.is_some());
    player.strike("KeyE");
    assert!(player.frame().hud.cover.is_none());

    let mut player =
        Player::facing("", "prop.a = { at = [0, 0, -1.2], size = [0.8, 0.4, 0.8], seat = true }");
    player.strike("KeyE");
    let seated = player.frame().hud.posture;
    player.strike("KeyE");
    assert_ne!(player.frame().hud.posture, seated);
}
