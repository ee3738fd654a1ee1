//! Simulates a journal again, and checks each tick against what was recorded.

use std::{collections::BTreeMap, io::Read, sync::Arc};

use gavel_protocol::{EntityView, PlayerId, Tick, TickRate};
use gavel_sim::{Modes, SIM_VERSION, TickInput, World};

use crate::{
    Checkpoint, CheckpointReason, End, FORMAT_VERSION, GameData, Header, JournalError, Reader,
    Record, RecoveryState, Seat, TickRecord, digest::digest, frame, reader::RawRecord,
    recorder::CHECKPOINT_SECONDS,
};

/// A journal that simulated as it was recorded.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verified {
    /// Each was compared by its events, and by every entity's public state.
    pub ticks: u64,
    /// Times that the whole state was compared.
    pub hashes: u64,
    /// Runs of ticks that a slow or full disk lost, and that could not be compared.
    pub gaps: u64,
    pub last_tick: Tick,
    pub is_cut_short: bool,
}

/// A room as its journal's last whole record left it.
pub struct Restored {
    pub header: Header,
    pub game: Arc<GameData>,
    pub world: World,
    pub seats: Vec<Seat>,
    pub recovery: RecoveryState,
    /// Where to cut the file before adding to it.
    pub whole_bytes: u64,
    pub end: Option<End>,
}

/// Simulates all of a journal.
pub fn verify(source: impl Read, modes: &Modes) -> Result<Verified, JournalError> {
    let mut reader = Reader::new(source)?;
    let mut resimulator = Resimulator::new(&reader, modes)?;
    reader.by_ref().try_for_each(|record| resimulator.apply(record?))?;
    let last_tick = resimulator.running.ok_or(JournalError::NoCheckpoint)?.0.tick();
    Ok(Verified { last_tick, is_cut_short: reader.is_cut_short(), ..resimulator.verified })
}

/// Simulates what follows a journal's last checkpoint.
pub fn restore(source: impl Read, modes: &Modes) -> Result<Restored, JournalError> {
    let mut reader = Reader::new(source)?;
    let mut resimulator = Resimulator::new(&reader, modes)?;
    let mut needed: Vec<RawRecord> = Vec::new();
    while let Some(raw) = reader.next_raw()? {
        if raw.frame.kind == frame::CHECKPOINT {
            let game = needed.drain(..).rfind(|it| it.frame.kind == frame::GAME);
            needed.extend(game);
        }
        needed.push(raw);
    }
    needed.iter().try_for_each(|raw| resimulator.apply(raw.decode()?))?;
    let (world, game) = resimulator.running.ok_or(JournalError::NoCheckpoint)?;
    Ok(Restored {
        header: reader.header().clone(),
        game,
        world,
        seats: resimulator.seats.into_values().collect(),
        recovery: resimulator.recovery,
        whole_bytes: reader.whole_bytes(),
        end: resimulator.end,
    })
}

struct Resimulator<'a> {
    rate: TickRate,
    modes: &'a Modes,
    /// The last game in the journal so far.
    latest: Option<Arc<GameData>>,
    running: Option<(World, Arc<GameData>)>,
    seats: BTreeMap<PlayerId, Seat>,
    recovery: RecoveryState,
    end: Option<End>,
    verified: Verified,
    entities: Vec<EntityView>,
}

impl<'a> Resimulator<'a> {
    fn new(reader: &Reader<impl Read>, modes: &'a Modes) -> Result<Self, JournalError> {
        let header = reader.header();
        // A restored room adds to its file, which must then be of this format.
        if (header.sim_version, reader.format) != (SIM_VERSION, FORMAT_VERSION) {
            return Err(JournalError::OtherSimulation(header.sim_version));
        }
        let (latest, running, seats, recovery, end, verified, entities) = Default::default();
        let rate = header.tick_rate;
        Ok(Self { rate, modes, latest, running, seats, recovery, end, verified, entities })
    }

    fn apply(&mut self, record: Record) -> Result<(), JournalError> {
        self.end = None;
        match record {
            Record::Game(game) => self.latest = Some(game),
            Record::Checkpoint(checkpoint) => self.apply_checkpoint(checkpoint)?,
            Record::Ticks(ticks) => ticks.into_iter().try_for_each(|tick| self.step(tick))?,
            Record::End(end) => self.end = Some(end),
        }
        Ok(())
    }

    fn apply_checkpoint(&mut self, checkpoint: Checkpoint) -> Result<(), JournalError> {
        let Checkpoint { tick, reason, recovery, seats, world: saved, .. } = checkpoint;
        self.seats = seats.into_iter().map(|seat| (seat.player, seat)).collect();
        self.recovery = recovery;
        self.verified.gaps += u64::from(reason == CheckpointReason::Gap);
        if let Some((world, _)) = &mut self.running
            && !matches!(reason, CheckpointReason::Gap | CheckpointReason::Woken)
        {
            idle_until(world, tick)?;
            self.verified.hashes += 1;
            return check(world.save() == saved, tick, "the state is not the checkpoint's");
        }
        let unusable = |cause: String| JournalError::Checkpoint { tick, cause };
        let data = self.latest.clone().ok_or_else(|| unusable("no game comes before it".into()))?;
        let game = data.load(self.rate, self.modes)?;
        if !game.rules().actions().names().eq(data.names.get("actions").into_iter().flatten()) {
            return Err(JournalError::OtherVerbs);
        }
        let world = World::load(game, &saved);
        self.running = Some((world.map_err(|error| unusable(error.to_string()))?, data));
        Ok(())
    }

    fn step(&mut self, record: TickRecord) -> Result<(), JournalError> {
        let TickRecord { tick, mut input, reloaded, seated, events, hash, .. } = record;
        let (world, game) = self.running.as_mut().ok_or(JournalError::NoCheckpoint)?;
        if let Some(latest) = self.latest.as_ref().filter(|_| reloaded) {
            (*game, input.reload) = (Arc::clone(latest), Some(latest.source.clone()));
        }
        idle_until(world, tick.before(1))?;
        let emitted = world.step(&input).iter().map(|it| (it.audience, &it.event));
        let has_same_events = emitted.eq(events.iter().map(|it| (it.to, &it.event)));
        check(has_same_events, tick, "its events are not the recorded ones")?;
        world.entities(&mut self.entities);
        check(digest(&self.entities) == record.digest, tick, "its entities are not as recorded")?;
        if let Some(hash) = hash {
            check(world.hash() == hash, tick, "the state's hash is not the recorded one")?;
            self.verified.hashes += 1;
        }
        self.verified.ticks += 1;
        self.seats.extend(seated.into_iter().map(|seat| (seat.player, seat)));
        for player in &input.leaves {
            self.seats.remove(player);
        }
        Ok(())
    }
}

/// Steps through ticks that were left out because nothing happened in them.
fn idle_until(world: &mut World, tick: Tick) -> Result<(), JournalError> {
    let missing = tick.0.wrapping_sub(world.tick().0);
    let is_idle = world.players().next().is_none()
        && missing <= CHECKPOINT_SECONDS * world.game().rules().tick_rate().hz();
    check(missing == 0 || is_idle, world.tick().next(), "it is missing, or out of order")?;
    for _ in 0..missing {
        world.step(&TickInput::default());
    }
    Ok(())
}

fn check(is_true: bool, tick: Tick, what: &'static str) -> Result<(), JournalError> {
    if is_true { Ok(()) } else { Err(JournalError::Differs { tick, what }) }
}
