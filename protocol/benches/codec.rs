//! The snapshot and input codecs, on a hundred walkers.

use std::{hint::black_box, sync::Arc};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use gavel_protocol::{
    Angle, Command, EntityId, EntityKind, EntityView, Epoch, Input, InputPacket, Life, Tick,
    snapshot::{Outgoing, Receipt, SharedDeltas, SnapshotReceiver, SnapshotSender, View},
};
use glam::IVec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const TICKS: u32 = 60;
const DATAGRAM_BYTES: usize = 1200;

/// A second of walkers, each of which turns with this chance on each tick.
fn walk(walkers: u32, turn_chance: f64) -> Vec<Arc<View>> {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let place = |id| EntityView::new(EntityId(id), EntityKind::Character, 0, IVec3::ZERO);
    let mut entities: Vec<_> = (0..walkers).map(place).collect();
    let views = (0..TICKS).map(|tick| {
        for entity in &mut entities {
            if tick == 0 || rng.random_bool(turn_chance) {
                entity.yaw = Angle::from(rng.random::<u16>());
                entity.velocity =
                    IVec3::new(rng.random_range(-85..85), 0, rng.random_range(-85..85));
            }
            entity.position += entity.velocity;
        }
        Arc::new(View::new(Tick(tick), entities.clone()))
    });
    views.collect()
}

/// Sends `views` to `clients` that acknowledge at once, and shows `sink` every datagram.
fn send(views: &[Arc<View>], clients: usize, mut sink: impl FnMut(&[u8])) {
    let mut senders: Vec<_> = (0..clients).map(|_| SnapshotSender::new(Epoch::default())).collect();
    let (mut shared, mut datagram, mut owner_state) =
        (SharedDeltas::default(), Vec::new(), [0; 200]);
    for view in views {
        owner_state[0] += 1;
        for sender in &mut senders {
            let outgoing = Outgoing {
                view,
                owner_state: &owner_state,
                receipt: Receipt::default(),
                with_checksum: view.tick().0 % 30 == 0,
                max_bytes: DATAGRAM_BYTES,
                weight: &|_| 1,
            };
            sender.encode(&outgoing, &mut shared, &mut datagram).expect("there is room");
            sender.acknowledge(Some(view.tick())).expect("it was just sent");
            sink(&datagram);
        }
        shared.clear();
    }
}

fn snapshots(criterion: &mut Criterion) {
    let (swarm, crowd) = (walk(100, 1.0 / 75.0), walk(1000, 0.5));
    let mut group = criterion.benchmark_group("60 snapshots");
    for (name, views, clients) in [
        ("encode 100 entities for 1 client", &swarm, 1),
        ("encode 100 entities for 100 clients", &swarm, 100),
        ("encode 1000 entities that overflow", &crowd, 1),
    ] {
        group.bench_function(name, |b| b.iter(|| send(views, clients, |it| _ = black_box(it))));
    }

    let mut datagrams = Vec::new();
    send(&swarm, 1, |datagram| datagrams.push(datagram.to_vec()));
    group.bench_function("decode 100 entities", |b| {
        let decode = |mut receiver: SnapshotReceiver| {
            for datagram in &datagrams {
                receiver.receive(datagram).expect("it is sound").expect("it is new");
            }
        };
        b.iter_batched(|| SnapshotReceiver::new(Epoch::default()), decode, BatchSize::SmallInput);
    });
}

fn inputs(criterion: &mut Criterion) {
    let mut packet = InputPacket::default();
    packet.commands.extend((0..4).map(|tick| {
        let input = Input::looking(Angle::from_steps(tick * 40), Angle::default()).moving(127, 0);
        Command::new(Tick(tick as u32), Life(1), input)
    }));
    let bytes = packet.encode();
    criterion.bench_function("decode 4 commands", |b| b.iter(|| packet.decode(black_box(&bytes))));
}

criterion_group!(benches, snapshots, inputs);
criterion_main!(benches);
