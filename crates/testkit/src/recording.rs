//! A journal in memory.

use std::sync::Arc;

use gavel_journal::{Encoder, GameData, Header, Recorder, RecoveryState, Restored, RoomSpec};
use gavel_server::core::ServerCore;
use gavel_sim::{Reload, Source, TickInput, World};

pub struct Recording {
    pub bytes: Vec<u8>,
    /// While set, every write fails after this share of its bytes, as on a full disk.
    pub(crate) failing_after: Option<f64>,
    /// What lies beyond is the remains of a write that failed.
    whole_bytes: usize,
    pub(crate) recorder: Recorder,
    encoder: Encoder,
}

impl Recording {
    /// `source` is that of the world's game.
    pub fn of(world: &World, source: &Source) -> Self {
        let (rules, mut encoder) = (world.game().rules(), Encoder::default());
        let game = GameData::new(Reload::new(source, Arc::clone(world.game())), world.game());
        let mut recorder =
            Recorder::new(Arc::new(game), world, Vec::new(), RecoveryState::default());
        let header = Header::new(RoomSpec::new("main", "game"), 0, rules.tick_rate());
        let mut first = recorder.batches().next().expect("a journal begins with a checkpoint");
        let bytes = encoder.encode(&mut first).and_then(|_| encoder.file_start(&header, &first));
        let bytes = bytes.expect("a journal can be begun");
        Self { failing_after: None, whole_bytes: bytes.len(), bytes, recorder, encoder }
    }

    /// Call it after every step of a world that has no server.
    pub fn follow_world(&mut self, world: &World, input: &TickInput) {
        self.recorder.record(world, input, &[], Vec::new);
        self.write();
    }

    /// Writes the last ticks of a world that has no server.
    pub fn finish(&mut self, world: &World) {
        self.recorder.finish(world, Vec::new());
        self.write();
    }

    /// Call it after every tick.
    pub(crate) fn follow(&mut self, server: &ServerCore) {
        let seats = || server.seats().cloned().collect();
        self.recorder.record(server.world(), server.last_input(), server.last_seated(), seats);
        self.write();
    }

    /// Goes on from a room that was restored from these bytes.
    pub(crate) fn resume(&mut self, it: &Restored) {
        self.whole_bytes = it.whole_bytes as usize;
        self.recorder =
            Recorder::new(it.game.clone(), &it.world, it.seats.clone(), it.recovery.clone());
        self.encoder = Encoder::default();
    }

    fn write(&mut self) {
        for mut batch in self.recorder.batches() {
            let bytes = self.encoder.encode(&mut batch).expect("a batch can be encoded");
            self.bytes.truncate(self.whole_bytes);
            if let Some(share) = self.failing_after.filter(|_| !bytes.is_empty()) {
                self.bytes.extend(&bytes[..(share * bytes.len() as f64) as usize]);
                self.encoder.mark_gap();
            } else {
                self.bytes.extend(bytes);
                self.whole_bytes = self.bytes.len();
            }
        }
    }
}
