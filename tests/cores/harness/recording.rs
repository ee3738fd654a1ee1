//! A journal in memory.

use std::sync::Arc;

use gavel_journal::{Encoder, GameData, Header, Recorder, RoomSpec};
use gavel_server::core::ServerCore;
use gavel_sim::{Reload, Source};

pub struct Recording {
    pub bytes: Vec<u8>,
    recorder: Recorder,
    encoder: Encoder,
}

impl Recording {
    /// `source` is that of the room's game.
    pub fn of(room: &ServerCore, source: &Source) -> Self {
        let (world, mut encoder) = (room.world(), Encoder::default());
        let game = GameData::new(Reload::new(source, Arc::clone(world.game())), world.game());
        let mut recorder = Recorder::new(Arc::new(game), world, Vec::new(), Default::default());
        let rate = world.game().rules().tick_rate();
        let header = Header::new(RoomSpec::new("main", "game"), 0, rate);
        let mut first = recorder.batches().next().unwrap();
        encoder.encode(&mut first).unwrap();
        Self { bytes: encoder.file_start(&header, &first).unwrap(), recorder, encoder }
    }

    pub(super) fn follow(&mut self, room: &ServerCore) {
        let seats = || room.seats().cloned().collect();
        self.recorder.record(room.world(), room.last_input(), room.last_seated(), seats);
        for mut entry in self.recorder.batches() {
            self.bytes.extend(self.encoder.encode(&mut entry).unwrap());
        }
    }
}
