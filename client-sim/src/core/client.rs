//! The client's connection state, from hello to close.

mod accessors;
mod join;
mod reload;

use std::{collections::VecDeque, sync::Arc, time::Duration};

use gavel_protocol::{
    Blocker, BlockerKind, Buttons, Close, CloseReason, Event, Input, Intent, IntentSeq, Refusal,
    Tick,
    stream::{Hello, JoinToken, LevelHash, Message, ResumeSecret, ServerMessage, ServerReader},
};
use gavel_sim::{PackedLevel, Rules};

use self::reload::PendingReload;
use super::{
    ClientStats, Frame, IntentError, SharedRules,
    answers::{Answers, is_answer},
    match_state::MatchState,
    messages::Messages,
    present::Presenter,
};

/// How a client presents itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientConfig {
    pub name: String,
    /// The name of the class to play. By default the game chooses. One that players cannot be
    /// closes the connection with [`CloseReason::UnknownClass`].
    pub class: Option<String>,
    /// Joins to watch, until it gives the intent `Action.Match.Play`.
    pub spectator: bool,
    /// Events that may wait for a poll or a frame. One more pushes out the oldest; the roster and
    /// the match status stay right regardless.
    pub max_events: usize,
    /// Levels kept from [`ClientCore::level`], the likeliest first. If the server plays one of the
    /// first eight, it is not downloaded.
    pub levels: Vec<PackedLevel>,
    /// By default the token's room, or else any that has a place.
    pub room: Option<String>,
    pub token: Option<JoinToken>,
    /// With one, the player outlasts a lost connection. The QUIC driver draws it if there is none.
    pub secret: Option<ResumeSecret>,
    /// How long the QUIC driver tries to resume. With zero it does not.
    pub resume_for: Duration,
}

impl ClientConfig {
    pub const DEFAULT_RESUME_FOR: Duration = Duration::from_secs(60);

    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            class: None,
            spectator: false,
            max_events: 4096,
            levels: Vec::new(),
            room: None,
            token: None,
            secret: None,
            resume_for: Self::DEFAULT_RESUME_FOR,
        }
    }
}

/// The state of a client's connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClientStatus {
    Joining,
    Playing,
    /// Reconnecting, after the last connection ended with this close. See [`ClientCore::resume`].
    Resuming(Close),
    /// If the core itself found the fault, the driver should close the connection with this.
    Closed(Close),
}

/// A client. Its driver passes in what arrives and sends what the `poll_*` methods return. A
/// renderer calls [`Self::frame`]. One that draws nothing gives the commands that are due, at
/// [`Self::next_wake`]:
///
/// ```
/// # use gavel_client_sim::ClientCore;
/// # fn frame(client: &mut ClientCore, now: std::time::Duration, send: impl Fn(Vec<u8>)) {
/// while client.due_command(now).is_some() {
///     client.give_input(gavel_protocol::Input::default().moving(127, 0), now);
/// }
/// client.poll_datagram(now).map(send);
/// # }
/// ```
#[derive(Debug)]
pub struct ClientCore {
    status: ClientStatus,
    hello: Hello,
    is_hello_due: bool,
    can_resume: bool,
    resume_for: Duration,
    /// Those of the game that it is joining, until the welcome.
    next_rules: Option<Arc<Rules>>,
    messages: Messages,
    answers: Answers,
    stream: ServerReader,
    /// The cached levels that the hello listed, until the server picks one.
    offered: Vec<PackedLevel>,
    level: Option<PackedLevel>,
    /// Only for bots, because other callers may detect a new game by its address.
    pub(crate) shared_rules: Option<SharedRules>,
    game: Option<MatchState>,
    /// A hot-reloaded game, until it replaces `game`.
    pending: Option<PendingReload>,
    presenter: Option<Presenter>,
    frame: Frame,
    /// No frame has been drawn since a reload.
    reloaded: bool,
    last_frame: Option<Duration>,
    events: VecDeque<(Tick, Event)>,
    max_events: usize,
    stats: ClientStats,
}

impl ClientCore {
    pub fn new(config: ClientConfig) -> Self {
        let ClientConfig { name, class, spectator, room, token, secret, .. } = config;
        let hello = Hello { name, class, spectator, room, token, secret, ..Hello::default() };
        Self {
            status: ClientStatus::Joining,
            hello: hello.cleaned(),
            is_hello_due: true,
            can_resume: false,
            resume_for: config.resume_for,
            next_rules: None,
            offered: config.levels,
            level: None,
            messages: Messages::default(),
            answers: Answers::default(),
            stream: ServerReader::default(),
            shared_rules: None,
            game: None,
            pending: None,
            reloaded: false,
            presenter: None,
            frame: Frame::default(),
            last_frame: None,
            events: VecDeque::new(),
            max_events: config.max_events,
            stats: ClientStats::default(),
        }
    }

    /// Takes one datagram from the server.
    pub fn handle_datagram(&mut self, datagram: &[u8], now: Duration) {
        if let (ClientStatus::Playing, Some(game)) = (&self.status, &mut self.game) {
            self.stats.payload_bytes += datagram.len() as u64;
            if self.pending.is_some() {
                return self.await_first_snapshot(datagram, now);
            }
            game.handle_snapshot(datagram, now, self.presenter.as_mut(), &mut self.stats);
        }
    }

    /// Takes the next bytes of the stream, cut anywhere.
    pub fn handle_stream(&mut self, mut bytes: &[u8], now: Duration) {
        while !bytes.is_empty() && !matches!(self.status, ClientStatus::Closed(_)) {
            let before = bytes.len();
            let read = self.stream.read(&mut bytes);
            if self.status == ClientStatus::Playing {
                self.stats.payload_bytes += (before - bytes.len()) as u64;
            }
            let handled = read.map_err(Close::from).and_then(|message| {
                message.map_or(Ok(()), |message| self.handle_message(message, now))
            });
            if let Err(close) = handled {
                self.stats.decode_errors += 1;
                self.handle_close(close);
            }
        }
    }

    /// The connection has ended. The first reason stands, and the last view stays readable. Intents
    /// that had no answer are refused as [lost](BlockerKind::Lost).
    pub fn handle_close(&mut self, close: Close) {
        if !matches!(self.status, ClientStatus::Closed(_)) {
            self.status = ClientStatus::Closed(close);
        }
        let held_back = self.pending.take().into_iter().flat_map(|it| it.events);
        let now = self.view().map(|it| it.tick()).unwrap_or_default();
        let lost = self.answers.give_up().into_iter().map(|event| (now, event));
        self.queue_events(held_back.filter(|it| is_answer(&it.1)).chain(lost));
    }

    /// Bytes to write to the stream, which the driver opens.
    pub fn poll_stream(&mut self) -> Option<Vec<u8>> {
        if std::mem::take(&mut self.is_hello_due) {
            let levels = self.offered.iter().map(PackedLevel::hash).collect();
            return Some(Hello { levels, ..self.hello.clone() }.cleaned().encode());
        }
        self.messages.poll()
    }

    /// A datagram to send at once. Call it after giving the commands that are due.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        let is_current = self.pending.is_none();
        let game = self.playing_mut()?;
        game.inputs.poll_datagram(game.snapshots.ack().filter(|_| is_current), now)
    }

    /// The oldest event not yet polled, with the tick on which it happened.
    pub fn poll_event(&mut self) -> Option<(Tick, Event)> {
        self.events.pop_front()
    }

    /// When a datagram, or without a renderer a command, is next due. Whatever arrives may change it.
    pub fn next_wake(&self, now: Duration) -> Option<Duration> {
        let inputs = &self.playing()?.inputs;
        let wake =
            if self.last_frame.is_some() { inputs.next_datagram() } else { inputs.next_wake(now) };
        Some(wake.max(now))
    }

    /// The tick of the command that [`Self::give_input`] would make, if one is due.
    pub fn due_command(&self, now: Duration) -> Option<Tick> {
        self.playing()?.inputs.due_command(now)
    }

    /// Makes the command that is due, with the intents given since the last, and returns its
    /// tick. It does nothing if none is due.
    pub fn give_input(&mut self, input: Input, now: Duration) -> Option<Tick> {
        let tick = self.due_command(now)?;
        (self.presenter, self.last_frame) = (None, None);
        self.game.as_mut()?.command(tick, input, None, &mut self.stats);
        Some(tick)
    }

    /// For a renderer, once a frame: makes the commands that are due from `input`, and returns
    /// what to draw. It is empty until the first snapshot.
    ///
    /// Events then come in frames, and [`Self::poll_event`] gives none. Calling
    /// [`Self::give_input`] ends that, and starts the drawing afresh.
    pub fn frame(&mut self, input: Input, now: Duration) -> &Frame {
        let last_frame = self.last_frame.replace(now);
        let is_playing = self.status == ClientStatus::Playing;
        let Some(game) = &mut self.game else { return &self.frame };
        let Some(view) = game.snapshots.view() else { return &self.frame };
        let presenter = self.presenter.get_or_insert_with(|| Presenter::new(game, view, now));
        for (tick, event) in self.events.drain(..) {
            presenter.cues.confirm(tick, event, game.player);
        }
        game.inputs
            .observe_frame_time(last_frame.map_or(Duration::ZERO, |last| now.saturating_sub(last)));
        let steered = presenter.steer(input, game);
        while let Some(tick) = game.inputs.due_command(now).filter(|_| is_playing) {
            game.command(tick, steered, Some(presenter), &mut self.stats);
            presenter.tapped = Buttons::NONE;
        }
        presenter.draw(&mut self.frame, input, game, now);
        self.frame.reloaded = std::mem::take(&mut self.reloaded);
        &self.frame
    }

    /// Queues an intent for the next command. It gets one answer, an `Accepted` or a `Refused` event
    /// that names the number returned.
    pub fn give_intent(&mut self, mut intent: Intent) -> Result<IntentSeq, IntentError> {
        if self.pending.is_some() {
            intent.outdate();
        }
        let game = self.playing_mut().ok_or(IntentError::NotPlaying)?;
        let (on_wire, rules) = (game.inputs.push_intent(intent, game.life())?, game.rules.clone());
        let action =
            rules.actions().get(intent.action).map(|_| rules.actions().name(intent.action));
        let (number, lost) = self.answers.expect(on_wire, action.unwrap_or_default());
        self.queue_events(lost.into_iter().map(|event| (Tick::default(), event)));
        Ok(number)
    }

    /// Sends chat, or one of the game's own messages. What is refused here is not sent. The server
    /// answers the rest in order, each with its `Message` event or with a refusal.
    pub fn send_message(
        &mut self,
        action: &str,
        body: &[u8],
        now: Duration,
    ) -> Result<(), Refusal> {
        let Some(rules) = self.playing().map(|game| Arc::clone(&game.rules)) else {
            return Err(Refusal::new(action, vec![Blocker::new(BlockerKind::Footing, "a match")]));
        };
        self.messages.push(&Message::new(action, body), &rules, now)
    }

    pub fn status(&self) -> &ClientStatus {
        &self.status
    }

    /// The name of the room, once it is welcomed.
    pub fn room(&self) -> Option<&str> {
        self.hello.room.as_deref().filter(|_| self.game.is_some())
    }

    /// Whether the room would keep the player's place if the connection were lost.
    pub fn can_resume(&self) -> bool {
        self.can_resume
    }

    /// Keep it, and a later run of the game can take the same seat with [`ClientConfig::secret`].
    pub fn secret(&self) -> Option<ResumeSecret> {
        self.hello.secret
    }

    /// Whether snapshots are so late that what is drawn stands still.
    pub fn is_waiting(&self, now: Duration) -> bool {
        self.playing().is_some_and(|game| game.inputs.is_overdue(now))
    }

    /// [`ClientConfig::resume_for`], for the driver.
    pub fn resume_for(&self) -> Duration {
        self.resume_for
    }

    #[cfg(feature = "quic")]
    pub(crate) fn offer_secret(&mut self, secret: ResumeSecret) {
        self.hello.secret =
            self.hello.secret.or(Some(secret).filter(|_| !self.resume_for.is_zero()));
    }

    #[cfg(feature = "quic")]
    pub(crate) fn offer_room(&mut self, room: Option<&str>) {
        self.hello.room = self.hello.room.take().or(room.map(str::to_owned));
    }

    pub fn stats(&self) -> &ClientStats {
        &self.stats
    }

    fn playing(&self) -> Option<&MatchState> {
        self.game.as_ref().filter(|_| self.status == ClientStatus::Playing)
    }

    fn playing_mut(&mut self) -> Option<&mut MatchState> {
        self.game.as_mut().filter(|_| self.status == ClientStatus::Playing)
    }

    fn handle_message(&mut self, mut message: ServerMessage, now: Duration) -> Result<(), Close> {
        if let ServerMessage::Events(_, events) = &mut message {
            events.retain_mut(|event| self.answers.renumber(event));
        }
        if let ServerMessage::Level(bytes) = message {
            self.level = Some(PackedLevel::from_bytes(bytes));
            self.stats.levels_downloaded += 1;
            return Ok(());
        }
        if self.status != ClientStatus::Playing {
            return self.handle_join(message, now);
        }
        if self.pending.is_some() || matches!(message, ServerMessage::Game(..)) {
            return self.handle_reload(message, now);
        }
        let (ServerMessage::Events(tick, events), Some(game)) = (message, &mut self.game) else {
            return Err(unexpected_message());
        };
        events.iter().for_each(|event| game.handle_event(event));
        self.queue_events(events.into_iter().map(|event| (tick, event)));
        Ok(())
    }

    /// For the next frame, or without a renderer for the next polls.
    fn queue_events(&mut self, events: impl Iterator<Item = (Tick, Event)>) {
        if let (Some(presenter), Some(game)) = (&mut self.presenter, &self.game) {
            events.for_each(|(tick, event)| presenter.cues.confirm(tick, event, game.player));
            self.stats.dropped_events += presenter.cues.trim(self.max_events) as u64;
        } else {
            self.events.extend(events);
            let excess = self.events.len().saturating_sub(self.max_events);
            self.stats.dropped_events += self.events.drain(..excess).count() as u64;
        }
    }

    fn read_rules(&mut self, level: LevelHash, bytes: &[u8]) -> Result<Arc<Rules>, Close> {
        let mut held = self.level.take().into_iter().chain(std::mem::take(&mut self.offered));
        let level = held.find(|held| held.hash() == level).ok_or_else(|| {
            Close::new(CloseReason::Malformed, "the game names a level that was never sent")
        })?;
        let level = self.level.insert(level);
        let read = || Rules::from_bytes(bytes, level);
        let rules = match &self.shared_rules {
            Some(shared_rules) => shared_rules.rules(level.hash(), bytes, read),
            None => read().map(Arc::new),
        };
        rules.map_err(|error| match error.is_version_mismatch {
            true => Close::new(CloseReason::VersionMismatch, error.to_string()),
            false => Close::new(CloseReason::Malformed, error.to_string()),
        })
    }
}

fn unexpected_message() -> Close {
    Close::new(CloseReason::Malformed, "a message came out of turn")
}
