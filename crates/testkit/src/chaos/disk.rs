//! A room's journal on a disk that fills, and that a crash leaves torn.

use gavel_journal::{Restored, Verified};
use gavel_protocol::Tick;
use gavel_server::core::ServerCore;
use gavel_sim::{Modes, Source, World};
use rand::Rng;

use crate::{Check, Random, Recording, require};

/// A crash can undo this much of what was written.
const MAX_TORN_BYTES: usize = 8 << 10;

pub(super) struct Disk {
    journal: Recording,
    /// No crash undoes these.
    safe_bytes: usize,
    /// The state at each tick, one of which a restore must give again.
    hashes: Vec<(Tick, u64)>,
}

impl Disk {
    pub fn new(world: &World, source: &Source) -> Self {
        let journal = Recording::of(world, source);
        let hashes = vec![(world.tick(), world.hash())];
        Self { safe_bytes: journal.bytes.len(), journal, hashes }
    }

    /// Call it after every tick.
    pub fn record(&mut self, server: &ServerCore, is_full: bool, random: &mut Random) {
        self.journal.failing_after = is_full.then(|| random.random());
        self.journal.recorder.set_recovery_state(server.recovery());
        self.journal.follow(server);
        self.hashes.push((server.world().tick(), server.world().hash()));
    }

    /// Tears the file, and restores the room from what is left. It goes on with that room.
    pub fn crash(&mut self, modes: &Modes, random: &mut Random) -> Check<Restored> {
        let written = self.journal.bytes.len();
        let least = written.saturating_sub(MAX_TORN_BYTES).max(self.safe_bytes);
        self.journal.bytes.truncate(random.random_range(least..=written));
        if random.random_bool(0.3) {
            // The file's length reached the disk, and its last blocks did not.
            self.journal.bytes.resize(written, 0);
        }
        let restored = gavel_journal::restore(&self.journal.bytes[..], modes);
        let mut it =
            restored.map_err(|error| format!("a torn journal cannot be restored: {error}"))?;
        let tick = it.world.tick();
        let was_so = self.hashes.contains(&(tick, it.world.hash()));
        require!(was_so, "the restored room, at tick {}, is not as it ever was", tick.0);
        self.hashes.retain(|(at, _)| tick.has_reached(*at));

        it.recovery.restores += 1;
        self.safe_bytes = it.whole_bytes as usize;
        self.journal.resume(&it);
        Ok(it)
    }

    pub fn verify(&self, modes: &Modes) -> Check<Verified> {
        gavel_journal::verify(&self.journal.bytes[..], modes)
            .map_err(|error| format!("the journal does not verify: {error}"))
    }
}
