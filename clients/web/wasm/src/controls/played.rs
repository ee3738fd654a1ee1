//! Keys, pressed against a real room of `arena`, whose gating table has the last word.

use std::time::Duration;

use gavel_client_sim::ClientConfig;
use gavel_protocol::{Close, Event, TickRate};
use gavel_server::core::{ConnectionId, CoreConfig, ServerCore, Transport};
use gavel_sim::{Game, Source, World};

use super::*;

const LINE: ConnectionId = ConnectionId(0);
const FLOOR: &str = "version = 1
    bounds = { min = [-20, -1, -20], max = [20, 9, 20] }
    box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
    spawn = [{ at = [0, 0, 0] }]";

/// The client, as the far end of a perfect link.
struct Desk {
    core: ClientCore,
    now: Duration,
}

impl Transport for Desk {
    fn max_datagram(&self, _: ConnectionId) -> usize {
        1200
    }
    fn rtt(&self, _: ConnectionId) -> Duration {
        Duration::ZERO
    }
    fn send_datagram(&mut self, _: ConnectionId, datagram: &[u8]) {
        self.core.handle_datagram(datagram, self.now);
    }
    fn write_stream(&mut self, _: ConnectionId, bytes: &[u8]) -> usize {
        self.core.handle_stream(bytes, self.now);
        bytes.len()
    }
    fn close(&mut self, _: ConnectionId, close: &Close) {
        panic!("{close}");
    }
}

struct Player {
    server: ServerCore,
    desk: Desk,
    controls: Controls,
    frame: Frame,
    accepted: usize,
}

impl Player {
    /// A gunslinger on a floor that also has `level` and `props`.
    fn facing(level: &str, props: &str) -> Self {
        let manifest = "version = 1\nname = 'a'\nextends = 'arena'\nmode.kind = 'deathmatch'";
        let source = (Source::embedded("field").unwrap().with_file("game.toml", manifest))
            .with_file("level.toml", format!("{FLOOR}\n{level}"))
            .with_file("props.toml", format!("version = 1\n{props}"));
        let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
        let mut server = ServerCore::new(World::new(game, 1), CoreConfig::default()).unwrap();
        server.handle_connect(LINE, Duration::ZERO);
        let mut config = ClientConfig::new("ann");
        config.class = Some("gunslinger".into());
        let desk = Desk { core: ClientCore::new(config), now: Duration::ZERO };
        let (controls, frame) = Default::default();
        let mut player = Self { server, desk, controls, frame, accepted: 0 };
        player.wait();
        player
    }

    /// Plays for longer than any action takes. Nothing may be refused.
    fn wait(&mut self) {
        let Self { server, desk, controls, frame, accepted } = self;
        for _ in 0..150 {
            desk.now += Duration::from_secs(1) / 60;
            frame.clone_from(desk.core.frame(controls.input(), desk.now));
            controls.observe(&desk.core, frame);
            desk.core.poll_stream().inspect(|it| server.handle_stream(LINE, it));
            desk.core
                .poll_datagram(desk.now)
                .inspect(|it| server.handle_datagram(LINE, it, desk.now));
            server.tick(desk.now, desk);
            for event in server.world().notices().iter().map(|it| &it.event) {
                assert!(!matches!(event, Event::Refused { .. }), "{event:?}");
                *accepted += usize::from(matches!(event, Event::Accepted { .. }));
            }
        }
    }

    /// Presses each key and lets it go. Each must have an intent accepted.
    fn strike(&mut self, codes: &str) {
        for code in codes.split(' ') {
            println!("{code}");
            let before = self.accepted;
            let intent = self.controls.press(code, &self.desk.core, &self.frame);
            self.give(intent);
            let intent = self.controls.release(code);
            self.give(intent);
            assert!(self.accepted > before, "{code} did nothing");
        }
    }

    fn give(&mut self, intent: Option<Intent>) {
        if let Some(intent) = intent {
            self.desk.core.give_intent(intent).unwrap();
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
    assert!(player.frame.hud.things.load.is_some());
    player.strike("Mouse0");
    assert!(player.frame.hud.things.load.is_none());
}

#[test]
fn a_hiding_place_and_a_seat_are_entered_used_and_left() {
    let mut player =
        Player::facing("", "prop.a = { at = [0, 0, -1.5], size = [1, 2, 1], hide = true }");
    player.strike("KeyE KeyQ ShiftLeft");
    assert!(player.frame.hud.cover.is_some());
    player.strike("KeyE");
    assert!(player.frame.hud.cover.is_none());

    let mut player =
        Player::facing("", "prop.a = { at = [0, 0, -1.2], size = [0.8, 0.4, 0.8], seat = true }");
    player.strike("KeyE");
    let seated = player.frame.hud.posture;
    player.strike("KeyE");
    assert_ne!(player.frame.hud.posture, seated);
}
