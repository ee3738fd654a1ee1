//! What a modified client sends in place of honest bytes.

use gavel_protocol::{ActionId, EntityId, InputPacket, IntentSeq, Life, Moment, Tick};
use rand::{Rng, seq::IndexedRandom};

use super::{Random, player::wild_input};

const PACKETS_KEPT: usize = 200;

pub(super) struct MaliciousClient {
    /// The chance that anything it sends is spoilt. Many last long enough to do harm.
    spoil_chance: f64,
    sent: Vec<Vec<u8>>,
}

impl MaliciousClient {
    pub fn new(random: &mut Random) -> Self {
        Self { spoil_chance: [0.01, 0.05, 0.5][random.random_range(0..3)], sent: Vec::new() }
    }

    pub fn datagrams(&mut self, honest: Vec<u8>, random: &mut Random) -> Vec<Vec<u8>> {
        self.sent.truncate(PACKETS_KEPT);
        self.sent.insert(0, honest.clone());
        if !random.random_bool(self.spoil_chance) {
            return vec![honest];
        }
        match random.random_range(0..10) {
            0 => vec![junk(random)],
            1 => vec![garbled(honest, random)],
            2 => vec![honest; random.random_range(2..60)],
            3 | 4 => self.sent.choose_multiple(random, 4).cloned().collect(),
            _ => vec![lying(&honest, random).unwrap_or(honest)],
        }
    }

    pub fn stream(&self, honest: Vec<u8>, random: &mut Random) -> Vec<u8> {
        match random.random_bool(self.spoil_chance).then(|| random.random_range(0..3)) {
            None => honest,
            Some(0) => [honest, junk(random)].concat(),
            Some(1) => honest.repeat(random.random_range(2..500)),
            Some(_) => garbled(honest, random),
        }
    }
}

fn junk(random: &mut Random) -> Vec<u8> {
    (0..random.random_range(0..1100)).map(|_| random.random()).collect()
}

fn garbled(mut bytes: Vec<u8>, random: &mut Random) -> Vec<u8> {
    let place = random.random_range(0..bytes.len().max(1));
    match bytes.get_mut(place).filter(|_| random.random_bool(0.8)) {
        Some(byte) => *byte ^= 1 << random.random_range(0..8),
        None => bytes.truncate(place),
    }
    bytes
}

/// A packet that is well formed, and untrue.
fn lying(honest: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let mut packet = InputPacket::default();
    packet.decode(honest).ok()?;
    let reach = [3, 300, i32::MAX][random.random_range(0..3)];
    let shift = random.random_range(-reach..=reach) as u32;
    match random.random_range(0..6) {
        0 => packet.commands.iter_mut().for_each(|it| it.tick = it.tick.after(shift)),
        1 => packet.commands.iter_mut().for_each(|it| {
            (it.input, it.life) = (wild_input(random), Life(random.random_range(0..4)));
            it.view = Some(Moment::at(it.tick.after(shift)));
        }),
        2 => {
            packet.snapshot_ack =
                packet.snapshot_ack.map(|it| it.after(shift)).filter(|_| random.random())
        }
        3 => packet
            .intents
            .iter_mut()
            .for_each(|(_, it)| it.seq = IntentSeq(it.seq.0.wrapping_add(shift as u16))),
        4 => {
            packet.intents.iter_mut().for_each(|(tick, _)| *tick = Tick(tick.0.wrapping_add(shift)))
        }
        _ => packet.intents.iter_mut().for_each(|(_, it)| {
            (it.action, it.subject, it.detail) =
                (ActionId(shift as u16), random.random(), random.random());
            it.target = Some(EntityId(random.random_range(0..200)));
        }),
    }
    Some(packet.encode())
}
