//! A modified client gains nothing.

use std::sync::Arc;

use gavel_protocol::{Buttons, CloseReason, Event, Input, InputPacket, Tick, TickRate, to_metres};
use gavel_server::core::CoreConfig;
use gavel_sim::{Game, Source, World};
use gavel_testkit::{Controller, Harness, Impairment, Peer, secs};

/// The arena with an automatic weapon in every hand, and no lobby.
fn shooting_range() -> Arc<Game> {
    let manifest =
        "version = 1\nname = 'range'\nmode = { kind = 'deathmatch', class = 'gunslinger' }";
    let source = Source::embedded("arena").unwrap().with_file("game.toml", manifest);
    Game::load(&source, TickRate::DEFAULT).into_game().unwrap()
}

/// The shots fired and the distance walked in the second after spawning.
fn outcome(controller: Controller, cheat: fn(&mut Peer)) -> (usize, f32) {
    let mut room = Harness::new(World::new(shooting_range(), 1), CoreConfig::default());
    room.connect(controller, Impairment::default());
    cheat(&mut room.peers[0]);
    room.run_until(secs(10), |room| room.peers[0].is_alive());
    let (mut last, mut walked) = (room.pawn(0).position, 0.0);
    room.watch(secs(1), |room| {
        let position = room.pawn(0).position;
        walked += to_metres(position - last).length();
        last = position;
    });
    assert_eq!(room.peers[0].close(), None);
    (room.peers[0].count(|event| matches!(event, Event::Traced { .. })), walked)
}

/// Sends two ticks' commands for every one.
fn double_time(peer: &mut Peer) {
    let mut next: Option<Tick> = None;
    peer.tamper = Some(Box::new(move |mut packet| {
        let newest = packet.commands.drain(..).next_back();
        for mut command in [newest.clone(), newest].into_iter().flatten() {
            command.tick = next.unwrap_or(command.tick);
            next = Some(command.tick.next());
            packet.commands.push(command);
        }
        vec![packet]
    }));
}

/// Holds its packets back, and sends them twelve at a time.
fn hoard(peer: &mut Peer) {
    let mut held = Vec::new();
    peer.tamper = Some(Box::new(move |packet| {
        let is_joining = packet.commands.is_empty();
        held.push(packet);
        if is_joining || held.len() == 12 { std::mem::take(&mut held) } else { Vec::new() }
    }));
}

#[test]
fn repeating_or_hoarding_inputs_or_speeding_the_clock_moves_and_fires_no_faster() {
    let shots = |cheat| outcome(Controller::Hold(Input::default().holding(Buttons::FIRE)), cheat).0;
    let metres = |cheat| outcome(Controller::Circle, cheat).1;
    let cheats: [fn(&mut Peer); 5] = [
        |_| {},
        |peer| peer.tamper = Some(Box::new(|packet| vec![packet; 20])),
        |peer| peer.clock_speed = 3.0,
        double_time,
        hoard,
    ];
    let (shots, metres) = (cheats.map(shots), cheats.map(metres));
    assert!(shots.iter().all(|&count| (2..=shots[0]).contains(&count)), "{shots:?}");
    assert!(metres.iter().all(|walk| (2.0..=metres[0] * 1.05).contains(walk)), "{metres:?}");
}

#[test]
fn a_far_future_tick_or_an_unsent_snapshot_is_refused_and_holds_no_memory() {
    let lies: [fn(&mut InputPacket); 3] = [
        |packet| packet.commands.iter_mut().for_each(|it| it.tick = it.tick.after(1000)),
        |packet| {
            packet.intents.push((packet.snapshot_ack.unwrap().after(1 << 30), Default::default()))
        },
        |packet| packet.snapshot_ack = packet.snapshot_ack.map(|tick| tick.after(1000)),
    ];
    for lie in lies {
        let mut room = Harness::of("swarm");
        let [honest, liar] = [(); 2].map(|()| room.join(Controller::Circle));
        room.peers[liar].tamper = Some(Box::new(move |mut packet| {
            lie(&mut packet);
            vec![packet]
        }));
        room.watch(secs(1), |room| {
            if let Some(session) = room.session(liar) {
                assert!(session.buffered_commands <= 3 && session.buffered_intents == 0);
            }
        });
        let close = room.peers[liar].close().unwrap();
        assert_eq!(close.reason, CloseReason::Malformed);
        assert!(close.detail.contains("future") || close.detail.contains("never sent"), "{close}");
        room.assert_in_step(honest);
    }
}
