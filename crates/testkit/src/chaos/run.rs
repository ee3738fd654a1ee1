//! One seed: a room, its clients and its disk, under faults and then through a calm.

use std::time::Duration;

use gavel_protocol::{CloseReason, EntityId, Epoch, Tick, TickRate};
use gavel_server::core::{CoreConfig, ServerCore};
use gavel_sim::{Game, Modes, Source, World};
use rand::{Rng, SeedableRng};

use super::{
    RunReport, Simulator,
    client::{Client, Person},
    convergence,
    disk::Disk,
    faults::{self, up_to},
    result_store::ResultStore,
    variants::{Variants, with_short_matches},
};
use crate::{
    Check, Harness, Random,
    invariants::{ServerInvariants, WorldInvariants},
    require,
};

const TICK_RATES: [u32; 5] = [60, 60, 60, 30, 128];
/// Clients act so often between two ticks.
const STEPS_PER_TICK: u32 = 3;
/// After a stall, the server makes up this many seconds.
const CATCH_UP: f32 = 0.25;
/// Longer than any fault lasts, and than a room takes to notice a lost connection.
const CALM: Duration = Duration::from_secs(10);

pub(super) struct Run<'a> {
    pub random: Random,
    pub report: &'a mut RunReport,
    pub variants: Variants,
    pub room: Harness<Client>,
    /// The server neither reads nor ticks before this.
    pub stalled_until: Duration,
    /// No write to the disk succeeds before this.
    pub full_until: Duration,
    /// Nobody new joins before this.
    pub empty_until: Duration,
    pub crash_at: Option<Duration>,
    pub has_tokens: bool,
    /// Those whose clients have just ended for good.
    pub gone: Vec<Person>,
    modes: &'a Modes,
    pub config: CoreConfig,
    period: Duration,
    disk: Disk,
    results: ResultStore,
    invariants: ServerInvariants,
}

impl<'a> Run<'a> {
    pub fn new(simulator: &Simulator<'a>, report: &'a mut RunReport) -> Check<Self> {
        let (written, seed) = (&simulator.games[report.game], report.seed);
        let mut random = Random::seed_from_u64(seed);
        let hz = TICK_RATES[random.random_range(0..TICK_RATES.len())];
        let rate = TickRate::try_from(hz).map_err(|it| it.to_string())?;
        let short = random.random_bool(0.6).then(|| with_short_matches(written, &mut random));
        let source = short.as_ref().unwrap_or(written);
        let variants = Variants::new(source, rate, simulator, &mut random)?;
        let mut config = CoreConfig::default();
        (config.max_players, config.fill) = (10, [0, 0, 6][random.random_range(0..3)]);
        (config.brain_seed, config.resume_grace) = (seed, Duration::from_secs(8));
        config.seed_key = Some(random.random());
        config.send_rate = Some(hz / random.random_range(1..=3));
        config.snapshot_budget /= [1, 1, 16][random.random_range(0..3)];
        // Half of the runs cross the ends of the counters.
        let (tick, entity) = match random.random() {
            true => (
                Tick(0).before(random.random_range(0..60 * hz)),
                EntityId(u32::MAX - random.random_range(0..300)),
            ),
            false => (Tick(0), EntityId(1)),
        };
        let (source, game) = &variants.all[(seed % variants.all.len() as u64) as usize];
        report.checked.add("edits_of_the_game", variants.all.len() as u64 - 1);
        let world = World::starting_at(game.clone(), seed, tick, entity);
        let world = world.holding_results();
        let mut invariants = WorldInvariants::of(&world);
        invariants.has_shipped_states = is_shipped(written);
        invariants.has_own_code = Game::load(written, rate).game.is_none();
        let disk = Disk::new(&world, source);
        let mut room = Harness::around(open(world, &config, &variants)?);
        (room.reads_at_tick, room.catch_up) = (false, rate.ticks(CATCH_UP).into());
        Ok(Self {
            disk,
            invariants: ServerInvariants::new(invariants),
            results: ResultStore::default(),
            empty_until: Duration::ZERO,
            crash_at: None,
            has_tokens: random.random(),
            gone: Vec::new(),
            random,
            report,
            variants,
            room,
            stalled_until: Duration::ZERO,
            full_until: Duration::ZERO,
            modes: simulator.modes,
            config,
            period: rate.duration(1),
        })
    }

    pub fn play(mut self, duration: Duration) -> Check {
        while self.room.now() < duration {
            let period = self.period.as_secs_f64();
            faults::inject(&mut self, period)?;
            (0..STEPS_PER_TICK).try_for_each(|_| self.step())?;
            self.clear_out();
        }
        faults::calm(&mut self);
        while self.room.now() < duration + CALM {
            self.step()?;
        }
        self.clear_out();
        convergence::check(&mut self)?;
        let verified = self.disk.verify(self.modes)?;
        self.report.checked.add("journalled_ticks", verified.ticks);
        self.report.checked.add("journal_gaps", verified.gaps);
        Ok(())
    }

    /// The process dies, and is started again.
    pub fn crash(&mut self) -> Check {
        let restored = self.disk.crash(self.modes, &mut self.random)?;
        self.invariants.go_back_to(&restored.world);
        self.config.epoch = Epoch::from(restored.recovery.restores as u8);
        (self.config.run, self.config.seed_key) = (self.config.run + 1, Some(self.random.random()));
        let now = self.room.now();
        self.results.crash(now < self.full_until, &mut self.random);
        let has_result = self.results.saved(&restored.recovery.match_id).is_some();
        let server = open(restored.world, &self.config, &self.variants)?
            .with_seats(restored.seats)
            .with_recovery_state(restored.recovery, has_result);
        // The kick may be among the ticks that were lost.
        self.room.peers.iter_mut().for_each(|it| it.is_kicked = false);
        for client in self.room.peers.iter_mut().filter(|it| it.connection.is_some()) {
            client.hang_up(&mut self.room.network, CloseReason::ConnectionLost, now);
            client.away_until = now + up_to(3.0, &mut self.random);
        }
        self.room.restart(server);
        Ok(())
    }

    pub fn step(&mut self) -> Check {
        let (room, elapsed) = (&mut self.room, self.period / STEPS_PER_TICK);
        room.server_stalled = room.now() + elapsed < self.stalled_until;
        for client in room.peers.iter_mut().filter(|_| !room.server_stalled) {
            client.connect(&mut room.network, &mut room.server, &mut self.random);
        }
        room.advance(elapsed);
        self.report.simulated = room.now();
        while self.room.tick_if_due()? {
            self.after_tick()?;
        }
        let Harness { network, history, peers, .. } = &mut self.room;
        let (nav, checked) = (&self.variants.nav, &mut self.report.checked);
        for client in peers {
            client.run(network, history, elapsed, nav, checked, &mut self.random)?;
        }
        Ok(())
    }

    fn clear_out(&mut self) {
        let gone = self.room.peers.extract_if(.., |it| it.is_gone());
        self.gone.extend(gone.filter(|it| it.malicious.is_none()).map(|it| it.person));
    }

    fn after_tick(&mut self) -> Check {
        let (now, server) = (self.room.now(), &mut self.room.server);
        let is_full = now < self.full_until;
        self.disk.record(server, is_full, &mut self.random);
        let (saved, checked) =
            (self.results.saved(&server.recovery().match_id), &mut self.report.checked);
        self.invariants.check(server, &self.config, &self.room.network, saved, checked)?;
        let has_ended = self.results.serve(server, (now, is_full), &mut self.random);
        if has_ended && self.random.random_bool(0.3) {
            self.crash_at = Some(now + up_to(1.0, &mut self.random));
        }
        // A malicious client may say that its player chose to join, which a kick allows.
        for client in self.room.peers.iter().filter(|it| it.is_kicked && it.malicious.is_none()) {
            let is_seated =
                self.room.server.sessions().any(|it| client.connection == Some(it.connection));
            require!(!is_seated, "a client that was kicked joined again by itself");
        }
        Ok(())
    }
}

fn is_shipped(source: &Source) -> bool {
    Source::embedded_names().filter_map(Source::embedded).any(|it| it.files().eq(source.files()))
}

fn open(world: World, config: &CoreConfig, variants: &Variants) -> Check<ServerCore> {
    let server = ServerCore::new(world, config.clone()).map_err(|it| it.to_string())?;
    Ok(server.with_nav(Some(variants.nav.clone())))
}
