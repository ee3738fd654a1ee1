//! Runs many bots on one runtime.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use gavel_ai::{Behavior, Brain, MeshSource};
use gavel_cache::Cache;
use gavel_protocol::{Event, stream::JoinToken};
use gavel_sim::MindFile;
use tokio::{sync::watch, task::JoinSet};

use super::{
    Report,
    bot::{Bot, Progress},
    meshes::SharedMeshes,
    report::{BotStats, lock},
};
use crate::{
    ClientConfig, ClientCore,
    core::SharedRules,
    link::Impairment,
    quic::{ConnectError, Dialer, LevelCache, Target, Transport},
};

/// Each bot has its own socket, as a player would, up to this many. Then they share, to stay
/// within the usual limit on open files.
const MAX_SOCKETS: usize = 200;
/// Handshakes that all come at once would measure the join, not the game.
const JOIN_SPACING: Duration = Duration::from_millis(3);

/// Is shown every event that one bot receives: the first to join, and another when that has gone.
pub type Observer = Box<dyn FnMut(&ClientCore, &Event) + Send>;

/// Gives the join token of the bot with this name.
pub type TokenSource = Arc<dyn Fn(&str) -> Option<JoinToken> + Send + Sync>;

/// How bots find their server.
#[derive(Clone, Debug)]
pub enum Destination {
    Quic(Target),
    /// As for [`Dialer::for_url`].
    Url(String, Transport),
}

impl From<Target> for Destination {
    fn from(target: Target) -> Self {
        Self::Quic(target)
    }
}

/// Which bots to start.
pub struct BotsConfig {
    pub target: Destination,
    pub count: usize,
    pub behavior: Behavior,
    /// The mind of bots that fight.
    pub mind: MindFile,
    /// The class that every bot asks for. By default the game chooses.
    pub class: Option<String>,
    /// The room that every bot asks for. By default any that has a place.
    pub room: Option<String>,
    pub tokens: Option<TokenSource>,
    /// How long each tries to resume.
    pub resume_for: Duration,
    /// Each bot's own seed is derived from this.
    pub seed: u64,
    /// What the link of each UDP socket does to packets, in each direction.
    pub impairment: Impairment,
    pub observer: Option<Observer>,
    /// Where levels are kept between runs. By default they are not.
    pub cache: Cache,
    /// Where bots that fight get their navigation mesh. By default it is baked.
    pub meshes: MeshSource,
}

impl BotsConfig {
    /// Bots that fight.
    pub fn new(target: impl Into<Destination>, count: usize) -> Self {
        Self {
            target: target.into(),
            count,
            behavior: Behavior::Fight,
            mind: MindFile::default(),
            class: None,
            room: None,
            tokens: None,
            resume_for: ClientConfig::DEFAULT_RESUME_FOR,
            seed: 0,
            impairment: Impairment::default(),
            observer: None,
            cache: Cache::default(),
            meshes: MeshSource::default(),
        }
    }

    fn seed_of(&self, index: u32) -> u64 {
        self.seed.rotate_left(32) ^ u64::from(index)
    }

    /// A plain socket unless there is something to impair.
    fn socket(&self, dialer: &Dialer, index: u32) -> Result<Dialer, ConnectError> {
        if self.impairment == Impairment::default() {
            return dialer.on_new_socket();
        }
        let (dialer, link) = dialer.on_impaired_socket(self.seed_of(index))?;
        link.impair(self.impairment, self.impairment);
        Ok(dialer)
    }
}

/// Running bots. Each plays until its connection ends, or until [`Bots::finish`].
pub struct Bots {
    all_counters: Vec<Arc<Mutex<BotStats>>>,
    progress: watch::Receiver<Progress>,
    stop: watch::Sender<bool>,
    tasks: JoinSet<()>,
    dialers: Vec<Dialer>,
}

impl Bots {
    /// Must be called within a tokio runtime.
    pub fn start(mut plan: BotsConfig) -> Result<Self, ConnectError> {
        let first = match &plan.target {
            Destination::Quic(target) => Dialer::new(target.clone())?,
            Destination::Url(url, transport) => Dialer::for_url(url, *transport)?,
        };
        let sockets =
            (0..).take(plan.count.min(MAX_SOCKETS)).map(|index| plan.socket(&first, index));
        let dialers = sockets.collect::<Result<Vec<_>, _>>()?;
        let all_counters: Vec<Arc<Mutex<BotStats>>> =
            (0..plan.count).map(|_| Arc::default()).collect();
        let (progress, stop) = (watch::Sender::default(), watch::Sender::new(false));
        let (levels, shared_rules) = (LevelCache::new(plan.cache.clone()), SharedRules::default());
        let meshes =
            (plan.behavior == Behavior::Fight).then(|| SharedMeshes::new(plan.meshes.clone()));
        let observer = plan.observer.take().map(|it| Arc::new(tokio::sync::Mutex::new(it)));
        let mut tasks = JoinSet::new();
        for (index, (counters, dialer)) in
            (0u32..).zip(all_counters.iter().zip(dialers.iter().cycle()))
        {
            let mut config = ClientConfig::new(format!("bot-{}", index + 1));
            config.class.clone_from(&plan.class);
            (config.room, config.resume_for) = (plan.room.clone(), plan.resume_for);
            config.token = plan.tokens.as_ref().and_then(|token_of| token_of(&config.name));
            let (behavior, mind, seed) = (plan.behavior, plan.mind.clone(), plan.seed_of(index));
            let new_brain = move || match behavior {
                Behavior::Fight => Brain::of_file(mind.clone(), seed),
                other => Brain::new(other, seed),
            };
            let bot = Bot {
                config,
                brain: new_brain(),
                new_brain: Box::new(new_brain),
                last_heard: None,
                heard: Vec::new(),
                observer: observer.clone(),
                observing: None,
                levels: levels.clone(),
                shared_rules: shared_rules.clone(),
                meshes: meshes.clone(),
                counters: counters.clone(),
                progress: progress.clone(),
            };
            tasks.spawn(bot.run(dialer.clone(), JOIN_SPACING * index, stop.subscribe()));
        }
        Ok(Self { all_counters, progress: progress.subscribe(), stop, tasks, dialers })
    }

    /// Resolves once every bot has joined or failed to.
    pub async fn settled(&self) {
        self.until(|progress| progress.settled == self.all_counters.len()).await;
    }

    /// Resolves once no bot is left.
    pub async fn all_lost(&self) {
        self.until(|progress| progress.lost == self.all_counters.len()).await;
    }

    /// The figures so far.
    pub fn report(&self) -> Report {
        Report::sum(self.all_counters.iter().map(|counters| lock(counters).clone()), Instant::now())
    }

    /// Makes every bot leave, and returns the final figures. Each first waits, for five seconds at
    /// most, to hear from the server once more, and counts as dropped if it does not.
    pub async fn finish(mut self) -> Report {
        self.stop.send_replace(true);
        while self.tasks.join_next().await.is_some() {}
        let report = self.report();
        let farewells = self.dialers.into_iter().map(|dialer| async move { dialer.finish().await });
        farewells.collect::<JoinSet<()>>().join_all().await;
        report
    }

    async fn until(&self, reached: impl FnMut(&Progress) -> bool) {
        // An error means that every bot has ended, so there is nothing more to wait for.
        let _ = self.progress.clone().wait_for(reached).await;
    }
}
