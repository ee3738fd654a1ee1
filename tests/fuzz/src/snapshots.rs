//! All that a client is sent once it has joined. It goes on to predict and draw with that.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_journal::Replay;
use gavel_protocol::{
    Buttons, Input, MAX_OWNER_STATE_BYTES, PlayerInfo,
    snapshot::{Outgoing, Receipt, SharedDeltas, SnapshotSender, View},
    stream::{Welcome, game_frame, level_frame},
};
use gavel_sim::{Modes, World};

use crate::{joined, pieces, sample::JOURNAL};

const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
/// A private state, which is wrapped in a sound snapshot.
const OWNER_STATE: u8 = 2;
const MAX_PIECES: usize = 24;
const FRAME: Duration = Duration::from_millis(30);

thread_local! {
    static WORLD: World =
        gavel_journal::restore(&JOURNAL[..], &Modes::default()).expect("a journal").world;
}

/// The stream's bytes up to the welcome.
static OPENING: LazyLock<Vec<u8>> = LazyLock::new(|| WORLD.with(opening));

fn opening(world: &World) -> Vec<u8> {
    let (rules, mut welcome) = (world.game().rules(), Welcome::default());
    (welcome.roster, welcome.status) = (world.roster().collect(), world.status().clone());
    (welcome.player, welcome.send_rate) = (welcome.roster[0].id, 60);
    let level = rules.level().pack();
    let frames = [level_frame(level.bytes()), game_frame(level.hash(), &rules.to_bytes())];
    let mut bytes = frames.map(|it| it.expect("a small game")).concat();
    welcome.write_frame(&mut bytes);
    bytes
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    let (mut client, mut now) = (ClientCore::new(ClientConfig::new("fuzz")), Duration::ZERO);
    client.handle_stream(&OPENING, now);
    for (count, (kind, bytes)) in (1..).zip(pieces(bytes).take(MAX_PIECES)) {
        match kind % 3 {
            DATAGRAM => client.handle_datagram(bytes, now),
            STREAM => client.handle_stream(bytes, now),
            _ => client.handle_datagram(&WORLD.with(|it| snapshot_with(it, bytes, count)), now),
        }
        now += FRAME;
        client.frame(Input::default().moving(127, 0).holding(Buttons(kind / 3)), now);
        client.poll_datagram(now);
    }
    client.stats().snapshots > 0 && client.stats().decode_errors == 0
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let replay = Replay::read(&JOURNAL[..], &Modes::default()).expect("a journal");
    let packets = replay.chapters().iter().map(|chapter| replay.packets(chapter).expect("a scene"));
    let played = packets.filter(|it| it.len() >= MAX_PIECES).take(4).map(|packets| {
        let sent =
            packets.into_iter().flat_map(|it| [(STREAM, it.stream), (DATAGRAM, it.datagram)]);
        joined(sent.filter(|(_, bytes)| !bytes.is_empty()).take(MAX_PIECES))
    });
    let private = |world: &World| {
        let of = |player: &PlayerInfo| {
            let mut state = Vec::new();
            world.owner_state(player.id, &mut state);
            joined([(OWNER_STATE, state), (STREAM, Vec::new()), (STREAM + 3 * 15, Vec::new())])
        };
        world.players().map(of).collect::<Vec<_>>()
    };
    played.chain(WORLD.with(private)).collect()
}

fn snapshot_with(world: &World, state: &[u8], ticks_on: u32) -> Vec<u8> {
    let (mut entities, mut datagram) = (Vec::new(), Vec::new());
    world.entities(&mut entities);
    let outgoing = Outgoing {
        view: &Arc::new(View::new(world.tick().after(ticks_on), entities)),
        owner_state: &state[..state.len().min(MAX_OWNER_STATE_BYTES)],
        receipt: Receipt::default(),
        with_checksum: false,
        max_bytes: usize::MAX,
        weight: &|_| 1,
    };
    SnapshotSender::new(Default::default()).encode(
        &outgoing,
        &mut SharedDeltas::default(),
        &mut datagram,
    );
    datagram
}
