//! One seed: a room, its clients and its disk, through a storm and then a calm.

use std::time::Duration;

use gavel_cache::Cache;
use gavel_client_sim::ClientStatus;
use gavel_protocol::{CloseReason, EntityId, Epoch, Tick, TickRate};
use gavel_server::core::{CoreConfig, ServerCore};
use gavel_sim::{Modes, Source, World};
use rand::{Rng, SeedableRng};

use super::{
    Check, Random,
    checks::{self, Referee},
    client::{Client, Person},
    disk::Disk,
    editions::{Editions, with_short_matches},
    mischief::{self, up_to},
    network::Network,
    report::Report,
    require,
    result_store::ResultStore,
};

const TICK_RATES: [u32; 5] = [60, 60, 60, 30, 128];
/// Clients act so often between two ticks.
const STEPS_PER_TICK: u32 = 3;
/// After a stall, the server makes up this much.
const CATCH_UP: Duration = Duration::from_millis(250);
/// Longer than any fault lasts, and than a room takes to notice a lost connection.
const CALM: Duration = Duration::from_secs(10);
/// Within this time after the calm, there must be a moment at which each client agrees.
const LAST_CHANCE: Duration = Duration::from_secs(2);

pub(super) struct Run<'a> {
    pub random: Random,
    pub report: &'a mut Report,
    pub editions: Editions,
    pub server: ServerCore,
    pub network: Network,
    pub clients: Vec<Client>,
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
    config: CoreConfig,
    period: Duration,
    next_tick: Duration,
    disk: Disk,
    results: ResultStore,
    referee: Referee,
}

impl<'a> Run<'a> {
    pub fn new(
        source: &Source,
        seed: u64,
        modes: &'a Modes,
        cache: &Cache,
        report: &'a mut Report,
    ) -> Check<Self> {
        let mut random = Random::seed_from_u64(seed);
        let hz = TICK_RATES[random.random_range(0..TICK_RATES.len())];
        let rate = TickRate::try_from(hz).map_err(|it| it.to_string())?;
        let short = random.random_bool(0.6).then(|| with_short_matches(source, &mut random));
        let source = short.as_ref().unwrap_or(source);
        let editions = Editions::new(source, rate, modes, cache, &mut random)?;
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
        let world = World::starting_at(editions.all[0].1.clone(), seed, tick, entity);
        let server = open(world.holding_results(), &config, &editions)?;
        Ok(Self {
            disk: Disk::new(&server, source)?,
            referee: Referee::default(),
            results: ResultStore::default(),
            empty_until: Duration::ZERO,
            crash_at: None,
            has_tokens: random.random(),
            gone: Vec::new(),
            random,
            report,
            editions,
            server,
            network: Network::default(),
            clients: Vec::new(),
            stalled_until: Duration::ZERO,
            full_until: Duration::ZERO,
            modes,
            config,
            period: rate.duration(1),
            next_tick: Duration::ZERO,
        })
    }

    pub fn play(mut self, storm: Duration) -> Check {
        let step = self.period / STEPS_PER_TICK;
        while self.network.now < storm {
            let period = self.period.as_secs_f64();
            mischief::strike(&mut self, period)?;
            (0..STEPS_PER_TICK).try_for_each(|_| self.step(step))?;
            self.clear_out();
        }
        mischief::calm(&mut self);
        while self.network.now < storm + CALM {
            self.step(step)?;
        }
        self.clear_out();
        self.await_agreement(step)?;
        let verified = self.disk.verify(self.modes)?;
        self.report.checked.add("journalled_ticks", verified.ticks);
        self.report.checked.add("journal_gaps", verified.gaps);
        Ok(())
    }

    /// The process dies, and is started again.
    pub fn crash(&mut self) -> Check {
        let restored = self.disk.crash(self.modes, &mut self.random)?;
        self.referee.go_back_to(restored.world.tick());
        self.config.epoch = Epoch::from(restored.recovery_state.restores as u8);
        (self.config.run, self.config.seed_key) = (self.config.run + 1, Some(self.random.random()));
        let now = self.network.now;
        self.results.crash(now < self.full_until, &mut self.random);
        let has_result = self.results.saved(&restored.recovery_state.match_id).is_some();
        self.server = open(restored.world, &self.config, &self.editions)?
            .with_seats(restored.seats)
            .with_recovery_state(restored.recovery_state, has_result);
        // The kick may be among the ticks that were lost.
        self.clients.iter_mut().for_each(|it| it.is_kicked = false);
        for client in self.clients.iter_mut().filter(|it| it.connection.is_some()) {
            client.hang_up(&mut self.network, CloseReason::ConnectionLost, now);
            client.away_until = now + up_to(3.0, &mut self.random);
        }
        self.network.links.clear();
        Ok(())
    }

    fn step(&mut self, elapsed: Duration) -> Check {
        self.network.now += elapsed;
        let now = self.network.now;
        self.report.simulated_s = now.as_secs_f64();
        if now >= self.stalled_until {
            for client in &mut self.clients {
                client.connect(&mut self.network, &mut self.server, &mut self.random);
            }
            self.network.deliver_up(&mut self.server);
            self.next_tick = self.next_tick.max(now.saturating_sub(CATCH_UP));
            while self.next_tick <= now {
                self.next_tick += self.period;
                self.tick()?;
            }
        }
        let (nav, checked) = (&self.editions.nav, &mut self.report.checked);
        for client in &mut self.clients {
            client.run(&mut self.network, elapsed, nav, checked, &mut self.random)?;
        }
        Ok(())
    }

    fn clear_out(&mut self) {
        let gone = self.clients.extract_if(.., |it| it.is_gone());
        self.gone.extend(gone.filter(|it| it.vandal.is_none()).map(|it| it.person));
    }

    fn tick(&mut self) -> Check {
        let now = self.network.now;
        self.server.tick(now, &mut self.network);
        self.network.misuse.take().map_or(Ok(()), Err)?;
        self.disk.is_full = now < self.full_until;
        self.disk.record(&self.server, &mut self.random)?;
        let around = (&self.network, &self.results);
        self.referee.check(&self.server, &self.config, around, &mut self.report.checked)?;
        let has_ended =
            self.results.serve(&mut self.server, (now, self.disk.is_full), &mut self.random);
        if has_ended && self.random.random_bool(0.3) {
            self.crash_at = Some(now + up_to(1.0, &mut self.random));
        }
        // A vandal may say that its player chose to join, which a kick allows.
        for client in self.clients.iter().filter(|it| it.is_kicked && it.vandal.is_none()) {
            let is_seated =
                self.server.sessions().any(|it| client.connection == Some(it.connection));
            require!(!is_seated, "a client that was kicked joined again by itself");
        }
        checks::brief_witnesses(&self.server, &mut self.clients);
        Ok(())
    }

    fn await_agreement(&mut self, step: Duration) -> Check {
        let deadline = self.network.now + LAST_CHANCE;
        let mut waiting: Vec<_> = (0..self.clients.len()).collect();
        self.report.checked.add("clients_at_the_end", waiting.len() as u64);
        let mut objection = Ok(());
        loop {
            self.step(step)?;
            let was_idle = |it: &Client| matches!(it.core.status(), ClientStatus::Closed(it) if it.reason == CloseReason::Idle);
            waiting.retain(|&place| !was_idle(&self.clients[place]));
            waiting.retain(|&place| {
                let Client { witness, core, .. } = &self.clients[place];
                let verdict = witness.check_agreement(core, &self.server, self.network.now);
                // Between two snapshots every view is old, which would hide the real objection.
                let is_fresh =
                    core.view().is_some_and(|it| it.tick() == self.server.world().tick());
                if is_fresh || objection.is_ok() {
                    objection = verdict.clone().and(objection.clone());
                }
                verdict.is_err()
            });
            if waiting.is_empty() {
                return Ok(());
            } else if self.network.now >= deadline {
                return objection.map_err(|why| format!("after the calm, {why}"));
            }
        }
    }
}

fn open(world: World, config: &CoreConfig, editions: &Editions) -> Check<ServerCore> {
    let server = ServerCore::new(world, config.clone()).map_err(|it| it.to_string())?;
    Ok(server.with_nav(Some(editions.nav.clone())))
}
