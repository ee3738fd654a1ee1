//! Simulates a journal again, and holds each tick to what was recorded.

use std::{collections::BTreeMap, io::Read, sync::Arc};

use gavel_protocol::{EntityView, PlayerId, Tick, TickRate};
use gavel_sim::{Modes, SIM_VERSION, TickInput, World};

use crate::{
    Checkpoint, End, GameData, Header, JournalError, Lineage, Occasion, Reader, Record, Seat,
    TickRecord, frame, reader::Sealed, recorder::CHECKPOINT_SECONDS, rows,
};

/// A journal that simulated as it was recorded.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Restored {
    pub header: Header,
    pub game: Arc<GameData>,
    pub world: World,
    pub seats: Vec<Seat>,
    pub lineage: Lineage,
    /// Where to cut the file before adding to it.
    pub whole_bytes: u64,
    pub end: Option<End>,
}

/// Simulates all of a journal.
pub fn verify(source: impl Read, modes: &Modes) -> Result<Verified, JournalError> {
    let mut reader = Reader::new(source)?;
    let mut rerun = Rerun::new(reader.header(), modes)?;
    reader.by_ref().try_for_each(|record| rerun.follow(record?))?;
    let last_tick = rerun.running.ok_or(JournalError::Unopened)?.0.tick();
    Ok(Verified { last_tick, is_cut_short: reader.is_cut_short(), ..rerun.tally })
}

/// Simulates what follows a journal's last checkpoint.
pub fn restore(source: impl Read, modes: &Modes) -> Result<Restored, JournalError> {
    let mut reader = Reader::new(source)?;
    let mut rerun = Rerun::new(reader.header(), modes)?;
    let mut needed: Vec<Sealed> = Vec::new();
    while let Some(sealed) = reader.next_sealed()? {
        if sealed.kind() == frame::CHECKPOINT {
            let game = needed.drain(..).rfind(|it| it.kind() == frame::GAME);
            needed.extend(game);
        }
        needed.push(sealed);
    }
    needed.iter().try_for_each(|sealed| rerun.follow(sealed.open()?))?;
    let (world, game) = rerun.running.ok_or(JournalError::Unopened)?;
    Ok(Restored {
        header: reader.header().clone(),
        game,
        world,
        seats: rerun.seats.into_values().collect(),
        lineage: rerun.lineage,
        whole_bytes: reader.whole_bytes(),
        end: rerun.end,
    })
}

struct Rerun<'a> {
    rate: TickRate,
    modes: &'a Modes,
    /// The last game in the journal so far.
    latest: Option<Arc<GameData>>,
    running: Option<(World, Arc<GameData>)>,
    seats: BTreeMap<PlayerId, Seat>,
    lineage: Lineage,
    end: Option<End>,
    tally: Verified,
    entities: Vec<EntityView>,
}

impl<'a> Rerun<'a> {
    fn new(header: &Header, modes: &'a Modes) -> Result<Self, JournalError> {
        if header.sim_version != SIM_VERSION {
            return Err(JournalError::OtherSimulation(header.sim_version));
        }
        let (latest, running, seats, lineage, end, tally, entities) = Default::default();
        let rate = header.tick_rate;
        Ok(Self { rate, modes, latest, running, seats, lineage, end, tally, entities })
    }

    fn follow(&mut self, record: Record) -> Result<(), JournalError> {
        self.end = None;
        match record {
            Record::Game(game) => self.latest = Some(game),
            Record::Checkpoint(checkpoint) => self.pass(checkpoint)?,
            Record::Ticks(ticks) => ticks.into_iter().try_for_each(|tick| self.step(tick))?,
            Record::End(end) => self.end = Some(end),
        }
        Ok(())
    }

    fn pass(&mut self, checkpoint: Checkpoint) -> Result<(), JournalError> {
        let Checkpoint { tick, occasion, lineage, seats, world: saved, .. } = checkpoint;
        self.seats = seats.into_iter().map(|seat| (seat.player, seat)).collect();
        self.lineage = lineage;
        self.tally.gaps += u64::from(occasion == Occasion::Gap);
        if let Some((world, _)) = &mut self.running
            && !matches!(occasion, Occasion::Gap | Occasion::Woken)
        {
            idle_until(world, tick)?;
            self.tally.hashes += 1;
            return hold(world.save() == saved, tick, "the state is not the checkpoint's");
        }
        let unusable = |cause: String| JournalError::Checkpoint { tick, cause };
        let data = self.latest.clone().ok_or_else(|| unusable("no game comes before it".into()))?;
        let world = World::load(data.load(self.rate, self.modes)?, &saved);
        self.running = Some((world.map_err(|error| unusable(error.to_string()))?, data));
        Ok(())
    }

    fn step(&mut self, record: TickRecord) -> Result<(), JournalError> {
        let TickRecord { tick, mut input, reloaded, seated, events, digest, hash, .. } = record;
        let (world, game) = self.running.as_mut().ok_or(JournalError::Unopened)?;
        if let Some(latest) = self.latest.as_ref().filter(|_| reloaded) {
            (*game, input.reload) = (Arc::clone(latest), Some(latest.source.clone()));
        }
        idle_until(world, tick.before(1))?;
        let told = world.step(&input).iter().map(|it| (it.audience, &it.event));
        let has_same_events = told.eq(events.iter().map(|it| (it.to, &it.event)));
        hold(has_same_events, tick, "its events are not the recorded ones")?;
        world.entities(&mut self.entities);
        hold(rows::digest(&self.entities) == digest, tick, "its entities are not as recorded")?;
        if let Some(hash) = hash {
            hold(world.hash() == hash, tick, "the state's hash is not the recorded one")?;
            self.tally.hashes += 1;
        }
        self.tally.ticks += 1;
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
    hold(missing == 0 || is_idle, world.tick().next(), "it is missing, or out of order")?;
    for _ in 0..missing {
        world.step(&TickInput::default());
    }
    Ok(())
}

fn hold(is_so: bool, tick: Tick, what: &'static str) -> Result<(), JournalError> {
    if is_so { Ok(()) } else { Err(JournalError::Differs { tick, what }) }
}
