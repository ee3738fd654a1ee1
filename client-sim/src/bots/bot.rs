//! One bot: a brain that plays through a real client.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use gavel_ai::{Brain, Sound};
use gavel_protocol::{Event, to_metres};
use gavel_sim::LoadError;
use tokio::{
    sync::{OwnedMutexGuard, watch},
    time::{sleep, timeout},
};

use super::{
    Observer,
    meshes::SharedMeshes,
    report::{BotStats, lock},
    senses,
};
use crate::{
    ClientConfig, ClientCore, ClientStatus,
    core::SharedRules,
    quic::{Dialer, LevelCache, QuicClient},
};

/// From the handshake to the welcome, with the game's data in between.
const JOIN_TIMEOUT: Duration = Duration::from_secs(60);
/// The longest that the others wait for the first bot's download.
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a bot that is told to stop waits for a sign that the server is still there.
const LIVENESS_TIMEOUT: Duration = Duration::from_secs(5);

/// Sounds past this many between two updates of the brain are dropped.
const MAX_SOUNDS: usize = 8;

/// How many bots have got how far.
#[derive(Debug, Default)]
pub(super) struct Progress {
    /// Joined, or failed to.
    pub settled: usize,
    /// Failed or dropped.
    pub lost: usize,
}

pub(super) struct Bot {
    pub config: ClientConfig,
    pub brain: Brain,
    /// A restored room is back at an earlier tick, which the old brain would not expect.
    pub new_brain: Box<dyn Fn() -> Brain + Send>,
    /// When it last got a snapshot, and whether it has been resuming since.
    pub last_heard: Option<(Instant, bool)>,
    /// Sounds heard since the brain last thought.
    pub heard: Vec<Sound>,
    /// Shared by all bots. The one that holds its lock shows it events.
    pub observer: Option<Arc<tokio::sync::Mutex<Observer>>>,
    pub observing: Option<OwnedMutexGuard<Observer>>,
    pub levels: LevelCache,
    pub shared_rules: SharedRules,
    /// None for a bot that needs no mesh.
    pub meshes: Option<SharedMeshes>,
    pub counters: Arc<Mutex<BotStats>>,
    pub progress: watch::Sender<Progress>,
}

impl Bot {
    pub async fn run(mut self, dialer: Dialer, delay: Duration, mut stop: watch::Receiver<bool>) {
        let mut client = None;
        let mut lost = tokio::select! {
            biased;
            _ = stop.changed() => None,
            reason = self.play(&dialer, delay, &mut client) => Some(reason),
        };
        let ended_at = Instant::now();
        if let (None, Some(client)) = (&lost, &mut client)
            && client.core().player().is_some()
        {
            lost = self.confirm_server_alive(client).await.err();
        }
        self.end(lost, ended_at);
    }

    /// A connection outlives a crashed server by the idle timeout, so being open proves nothing.
    /// One that is stopped just after it joined also waits for its first snapshot.
    async fn confirm_server_alive(&mut self, client: &mut QuicClient) -> Result<(), String> {
        let heard = client.core().stats().payload_bytes;
        let listen = async {
            while client.core().stats().payload_bytes == heard || client.core().view().is_none() {
                self.act(client);
                client.exchange().await.map_err(|close| close.to_string())?;
                self.process_events(client);
            }
            Ok(())
        };
        timeout(LIVENESS_TIMEOUT, listen).await.unwrap_or_else(|_| match client.core().status() {
            ClientStatus::Resuming(cause) => Err(cause.to_string()),
            _ => Err("the server had stopped answering".to_owned()),
        })
    }

    /// Returns only when it can play no more, with the reason.
    async fn play(
        &mut self,
        dialer: &Dialer,
        delay: Duration,
        kept: &mut Option<QuicClient>,
    ) -> String {
        // The first fetches the level for them all.
        if !delay.is_zero() {
            let mut progress = self.progress.subscribe();
            tokio::select! {
                _ = timeout(DOWNLOAD_TIMEOUT, self.levels.fetched()) => {}
                _ = progress.wait_for(|progress| progress.lost > 0) => {}
            }
        }
        sleep(delay).await;
        let config = ClientConfig { levels: self.levels.known(), ..self.config.clone() };
        let mut core = ClientCore::new(config);
        core.shared_rules = Some(self.shared_rules.clone());
        let client = match dialer.connect(core).await {
            Ok(client) => kept.insert(client),
            Err(error) => return error.to_string(),
        };
        lock(&self.counters).transport = client.transport();
        loop {
            let exchanged = client.exchange().await;
            self.process_events(client);
            if let Err(close) = exchanged {
                return close.to_string();
            }
            if client.core().player().is_none() && client.now() > JOIN_TIMEOUT {
                return "the server did not finish the join".to_owned();
            }
            self.act(client);
            if let Some(fault) = self.brain.fault() {
                return format!("its mind does not fit the game: {}", list_errors(fault));
            }
        }
    }

    /// It aims from where it will be at what the newest snapshot shows, and each command names
    /// that snapshot's time, so the server judges a shot against what the bot saw.
    fn act(&mut self, client: &mut QuicClient) {
        let now = client.now();
        let core = client.core_mut();
        while let Some(tick) = core.due_command(now) {
            let nav = self.meshes.as_mut().zip(core.rules()).and_then(|(it, rules)| it.of(rules));
            let senses = senses(core, tick, nav, &self.heard);
            let decision = senses.map(|it| self.brain.think(&it)).unwrap_or_default();
            self.heard.clear();
            for intent in decision.intents {
                // If too many are unanswered, the brain will see nothing happen and ask again.
                let _ = core.give_intent(intent);
            }
            core.give_input(decision.input, now);
        }
    }

    fn process_events(&mut self, client: &mut QuicClient) {
        let (transport, core) = (client.transport(), client.core_mut());
        let Some(me) = core.player() else { return };
        self.track_resume(core);
        if self.observing.is_none() {
            self.observing = self.observer.clone().and_then(|it| it.try_lock_owned().ok());
        }
        let mut counters = lock(&self.counters);
        let has_another = core.stats().levels_downloaded > counters.stats.levels_downloaded;
        if let Some(level) = core.level().filter(|_| has_another || counters.joined_at.is_none()) {
            self.levels.keep(level);
        }
        if counters.joined_at.is_none() {
            counters.joined_at = Some(Instant::now());
            self.progress.send_modify(|progress| progress.settled += 1);
        }
        counters.stats = *core.stats();
        counters.transport = transport.or(counters.transport);
        while let Some((_, event)) = core.poll_event() {
            counters.count(&event, me);
            if let Event::Refused { refusal, .. } = &event {
                self.brain.refused(refusal);
            } else if let Event::Heard { kind, near } = event
                && self.heard.len() < MAX_SOUNDS
            {
                self.heard.push(Sound { kind, near: to_metres(near) });
            }
            if let Some(observer) = &mut self.observing {
                observer(core, &event);
            }
        }
    }

    fn track_resume(&mut self, core: &ClientCore) {
        let bot = &self.config.name;
        match (core.status(), self.last_heard) {
            (ClientStatus::Resuming(cause), Some((heard_at, false))) => {
                let last_tick = core.view().map(|it| it.tick().0);
                tracing::info!(bot, %cause, last_tick, "resuming");
                self.last_heard = Some((heard_at, true));
            }
            (ClientStatus::Playing, Some((heard_at, true))) => {
                tracing::info!(bot, away_ms = heard_at.elapsed().as_millis() as u64, "back");
                (self.brain, self.last_heard) = ((self.new_brain)(), Some((Instant::now(), false)));
            }
            (ClientStatus::Playing, since)
                if since.is_none()
                    || core.stats().snapshots > lock(&self.counters).stats.snapshots =>
            {
                self.last_heard = Some((Instant::now(), false));
            }
            _ => {}
        }
    }

    fn end(&self, lost: Option<String>, at: Instant) {
        let mut counters = lock(&self.counters);
        let joined = counters.joined_at.is_some();
        counters.ended_at = Some(at);
        counters.lost =
            lost.or_else(|| (!joined).then(|| "stopped before it had joined".to_owned()));
        if let Some(reason) = &counters.lost {
            tracing::debug!(bot = self.config.name, reason, "a bot was lost");
            self.progress.send_modify(|progress| {
                progress.settled += usize::from(!joined);
                progress.lost += 1;
            });
        }
    }
}

fn list_errors(fault: &LoadError) -> String {
    fault.errors.iter().map(|error| format!("\n{error}")).collect()
}

impl Drop for Bot {
    /// A bot whose task panicked must not pass for one that played to the end.
    fn drop(&mut self) {
        if lock(&self.counters).ended_at.is_none() {
            self.end(Some("the bot crashed".to_owned()), Instant::now());
        }
    }
}
