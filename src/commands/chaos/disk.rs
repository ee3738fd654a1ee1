//! A room's journal on a disk that fills, and that a crash leaves torn.

use std::sync::Arc;

use gavel_journal::{
    Encoder, GameData, Header, Recorder, RecoveryState, Restored, RoomSpec, Verified,
};
use gavel_protocol::Tick;
use gavel_server::core::ServerCore;
use gavel_sim::{Modes, Reload, Source};
use rand::Rng;

use super::{Check, Random, require};

/// A crash can undo this much of what was written.
const MAX_TORN_BYTES: usize = 8 << 10;

pub(super) struct Disk {
    pub is_full: bool,
    bytes: Vec<u8>,
    /// What lies beyond is the remains of a write that failed.
    whole_bytes: usize,
    /// No crash undoes these.
    safe_bytes: usize,
    recorder: Recorder,
    encoder: Encoder,
    /// The state at each tick, one of which a restore must give again.
    hashes: Vec<(Tick, u64)>,
}

impl Disk {
    pub fn new(server: &ServerCore, source: &Source) -> Check<Self> {
        let (world, mut encoder) = (server.world(), Encoder::default());
        let game = GameData::new(Reload::new(source, world.game().clone()), world.game());
        let mut recorder =
            Recorder::new(Arc::new(game), world, Vec::new(), RecoveryState::default());
        let header =
            Header::new(RoomSpec::new("main", "game"), 0, world.game().rules().tick_rate());
        let mut first = recorder.batches().next().ok_or("a journal began with no checkpoint")?;
        let bytes = encoder.encode(&mut first).and_then(|_| encoder.file_start(&header, &first));
        let bytes = bytes.map_err(|error| format!("a journal cannot be begun: {error}"))?;
        let (whole_bytes, safe_bytes, hashes) =
            (bytes.len(), bytes.len(), vec![(world.tick(), world.hash())]);
        Ok(Self { is_full: false, bytes, whole_bytes, safe_bytes, recorder, encoder, hashes })
    }

    /// Call it after every tick.
    pub fn record(&mut self, server: &ServerCore, random: &mut Random) -> Check {
        let (world, seats) = (server.world(), || server.seats().cloned().collect());
        self.recorder.set_recovery_state(server.recovery_state());
        self.recorder.record(world, server.last_input(), server.last_seated(), seats);
        self.hashes.push((world.tick(), world.hash()));
        for mut batch in self.recorder.batches() {
            let bytes = self.encoder.encode(&mut batch);
            let bytes = bytes.map_err(|error| format!("an entry cannot be encoded: {error}"))?;
            self.bytes.truncate(self.whole_bytes);
            if self.is_full && !bytes.is_empty() {
                self.bytes.extend(&bytes[..random.random_range(0..bytes.len())]);
                self.encoder.mark_gap();
            } else if !bytes.is_empty() {
                self.bytes.extend(bytes);
                self.whole_bytes = self.bytes.len();
            }
        }
        Ok(())
    }

    /// Tears the file, and restores the room from what is left. It goes on with that room.
    pub fn crash(&mut self, modes: &Modes, random: &mut Random) -> Check<Restored> {
        let written = self.bytes.len();
        let least = written.saturating_sub(MAX_TORN_BYTES).max(self.safe_bytes);
        self.bytes.truncate(random.random_range(least..=written));
        if random.random_bool(0.3) {
            // The file's length reached the disk, and its last blocks did not.
            self.bytes.resize(written, 0);
        }
        let restored = gavel_journal::restore(&self.bytes[..], modes);
        let mut it =
            restored.map_err(|error| format!("a torn journal cannot be restored: {error}"))?;
        let tick = it.world.tick();
        let was_so = self.hashes.contains(&(tick, it.world.hash()));
        require!(was_so, "the restored room, at tick {}, is not as it ever was", tick.0);
        self.hashes.retain(|(at, _)| tick.has_reached(*at));

        it.recovery_state.restores += 1;
        (self.whole_bytes, self.safe_bytes) = (it.whole_bytes as usize, it.whole_bytes as usize);
        self.recorder =
            Recorder::new(it.game.clone(), &it.world, it.seats.clone(), it.recovery_state.clone());
        self.encoder = Encoder::default();
        Ok(it)
    }

    pub fn verify(&self, modes: &Modes) -> Check<Verified> {
        gavel_journal::verify(&self.bytes[..], modes)
            .map_err(|error| format!("the journal does not verify: {error}"))
    }
}
