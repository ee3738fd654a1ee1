//! Makes a command for every tick, and repeats commands and intents until the server has them.

use std::{collections::VecDeque, time::Duration};

use gavel_protocol::{
    Command, Epoch, InputPacket, Intent, IntentSeq, Life, MAX_INTENTS_PER_COMMAND,
    MAX_LEAD_SECONDS, Tick, TickRate,
    snapshot::{Applied, CommandReceipt},
    stream::Welcome,
};
use gavel_sim::Rules;

use super::clock::{CommandClock, Measurement};

/// The longest pause between datagrams when there are no commands to send.
const KEEP_ALIVE: Duration = Duration::from_millis(100);
/// With snapshots overdue by this, commands stop. If the server has stalled, each one more would
/// be a tick that the player must sit through once it is back.
const MAX_SILENCE: Duration = Duration::from_millis(500);
/// With snapshots overdue by this, the player is told. A few lost packets take less.
const OVERDUE: Duration = Duration::from_millis(250);
const MAX_QUEUED_INTENTS: usize = 64;
/// Keeps rounding from waking a driver just before a command is due.
const WAKE_GUARD: Duration = Duration::from_micros(1);

/// An intent that was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IntentError {
    #[error("the client is not in a match")]
    NotPlaying,
    #[error("{MAX_QUEUED_INTENTS} intents are already waiting for the server")]
    QueueFull,
}

/// The newest snapshot.
#[derive(Clone, Copy, Debug)]
struct LastSnapshot {
    tick: Tick,
    /// The same tick, counted from the welcome.
    elapsed: i64,
    at: Duration,
}

#[derive(Debug)]
pub(super) struct InputSender {
    rate: TickRate,
    max_input_lag: u32,
    snapshot_interval: Duration,
    last_snapshot: LastSnapshot,
    clock: Option<CommandClock>,
    last_made: Option<Tick>,
    /// Its commands and intents are the unacknowledged ones.
    packet: InputPacket,
    /// When each unacknowledged command first left.
    sent: VecDeque<(Tick, Duration)>,
    /// Given, but not yet in the packet.
    queued: VecDeque<Intent>,
    next_intent: IntentSeq,
    has_new_command: bool,
    first_datagram: Option<Duration>,
    last_datagram: Option<Duration>,
}

impl InputSender {
    pub fn new(welcome: &Welcome, rules: &Rules, now: Duration) -> Self {
        let mut packet = InputPacket::default();
        packet.epoch = welcome.epoch;
        Self {
            rate: rules.tick_rate(),
            max_input_lag: rules.max_input_lag(),
            snapshot_interval: Duration::from_secs(1) / welcome.send_rate.max(1),
            last_snapshot: LastSnapshot { tick: welcome.tick, elapsed: 0, at: now },
            clock: None,
            last_made: None,
            packet,
            sent: VecDeque::new(),
            queued: VecDeque::new(),
            next_intent: welcome.next_intent,
            has_new_command: false,
            first_datagram: None,
            last_datagram: None,
        }
    }

    /// Tells the server that a reloaded game has arrived. The intents that it has yet to receive
    /// have the old game's ids.
    pub fn enter(&mut self, epoch: Epoch) {
        self.packet.epoch = epoch;
        let unacknowledged = self.packet.intents.iter_mut().map(|(_, intent)| intent);
        unacknowledged.chain(&mut self.queued).for_each(Intent::outdate);
    }

    pub fn lead(&self) -> Option<Duration> {
        self.clock.as_ref().map(|clock| self.duration(clock.lead()))
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.as_ref().map(|clock| self.duration(clock.round_trip))
    }

    pub fn handle_snapshot(&mut self, snapshot: &Applied, now: Duration) {
        let elapsed = self.elapsed_at(snapshot.tick);
        self.last_snapshot = LastSnapshot { tick: snapshot.tick, elapsed, at: now };
        let next_intent = snapshot.receipt.next_intent;
        self.packet.intents.retain(|(_, intent)| intent.seq.since(next_intent) >= 0);
        let measurement = snapshot.receipt.command.and_then(|receipt| self.acknowledge(receipt));

        let (first_sent, now) = (self.ticks(self.first_datagram.unwrap_or(now)), self.ticks(now));
        match &mut self.clock {
            Some(clock) => clock.observe(elapsed as f64, measurement, now),
            None => {
                self.clock = Some(CommandClock::new(self.rate, elapsed as f64, first_sent, now))
            }
        }
    }

    /// The tick of the next command, if it is due. After a pause it skips the ticks that the
    /// server has stopped waiting for.
    pub fn due_command(&self, now: Duration) -> Option<Tick> {
        let clock = self.clock.as_ref().filter(|_| now <= self.silent_at())?;
        let ahead = clock.tick_at(self.ticks(now)).floor() as i64 - self.last_snapshot.elapsed;
        let due = self.last_snapshot.tick.after(ahead.clamp(0, self.max_ahead().into()) as u32);
        let Some(last) = self.last_made else { return Some(due) };
        let owed = last.until(due).min(self.max_input_lag).min(InputPacket::MAX_COMMANDS as u32);
        (owed > 0).then(|| due.before(owed - 1))
    }

    /// Commands that are made as frames come must run that much further ahead.
    pub fn observe_frame_time(&mut self, length: Duration) {
        let length = self.ticks(length);
        if let Some(clock) = &mut self.clock {
            clock.observe_frame(length);
        }
    }

    /// How far `now` is from the newest command's time to the next one's, from 0 to 1.
    pub fn tick_progress(&self, now: Duration) -> f32 {
        let (Some(clock), Some(last)) = (&self.clock, self.last_made) else { return 1.0 };
        (clock.tick_at(self.ticks(now)) - self.elapsed_at(last) as f64).clamp(0.0, 1.0) as f32
    }

    /// Queues `command` to be sent, and gives it the intents that the server will run with it.
    pub fn push_command(&mut self, command: &mut Command) {
        if self.packet.commands.len() == InputPacket::MAX_COMMANDS {
            self.packet.commands.remove(0);
        }
        self.packet.commands.push(command.clone());
        let room =
            (InputPacket::MAX_INTENTS - self.packet.intents.len()).min(MAX_INTENTS_PER_COMMAND);
        command.intents.extend(self.queued.drain(..room.min(self.queued.len())));
        self.packet.intents.extend(command.intents.iter().map(|&intent| (command.tick, intent)));
        self.last_made = Some(command.tick);
        self.has_new_command = true;
    }

    pub fn push_intent(
        &mut self,
        mut intent: Intent,
        life: Life,
    ) -> Result<IntentSeq, IntentError> {
        if self.queued.len() + self.packet.intents.len() >= MAX_QUEUED_INTENTS {
            return Err(IntentError::QueueFull);
        }
        (intent.seq, intent.life) = (self.next_intent, life);
        self.next_intent = intent.seq.next();
        self.queued.push_back(intent);
        Ok(intent.seq)
    }

    pub fn poll_datagram(&mut self, snapshot_ack: Option<Tick>, now: Duration) -> Option<Vec<u8>> {
        if now < self.next_datagram() {
            return None;
        }
        if self.has_new_command
            && let Some(tick) = self.last_made
        {
            if self.sent.len() > self.max_ahead() as usize {
                self.sent.pop_front();
            }
            self.sent.push_back((tick, now));
        }
        self.has_new_command = false;
        self.first_datagram.get_or_insert(now);
        self.last_datagram = Some(now);
        self.packet.snapshot_ack = snapshot_ack;
        Some(self.packet.encode())
    }

    pub fn next_wake(&self, now: Duration) -> Duration {
        let ahead = self.last_made.map_or(0, |last| last.next().since(self.last_snapshot.tick));
        let may_command = now <= self.silent_at() && ahead <= self.max_ahead() as i32;
        let Some(clock) = self.clock.as_ref().filter(|_| may_command) else {
            return self.next_datagram();
        };
        let due = clock.time_of((self.last_snapshot.elapsed + i64::from(ahead)) as f64);
        self.next_datagram().min(self.duration(due) + WAKE_GUARD)
    }

    /// Drops the acknowledged commands, and returns what the receipt measures.
    fn acknowledge(&mut self, receipt: CommandReceipt) -> Option<Measurement> {
        self.packet.commands.retain(|command| command.tick.since(receipt.tick) > 0);
        let mut newest = None;
        while let Some(sent) = self.sent.pop_front_if(|(tick, _)| receipt.tick.has_reached(*tick)) {
            newest = Some(sent);
        }
        let (tick, sent) = newest.filter(|&(tick, _)| tick == receipt.tick)?;
        Some(Measurement {
            tick: self.elapsed_at(tick) as f64,
            sent: self.ticks(sent),
            slack: f64::from(receipt.slack) / f64::from(CommandReceipt::SLACK_PER_TICK),
        })
    }

    pub fn next_datagram(&self) -> Duration {
        let last = self.last_datagram.filter(|_| !self.has_new_command);
        last.map_or(Duration::ZERO, |last| last + KEEP_ALIVE + self.rate.duration(1))
    }

    /// The tick, counted from the welcome.
    fn elapsed_at(&self, tick: Tick) -> i64 {
        self.last_snapshot.elapsed + i64::from(tick.since(self.last_snapshot.tick))
    }

    pub fn is_overdue(&self, now: Duration) -> bool {
        now > self.last_snapshot.at + self.snapshot_interval + OVERDUE
    }

    fn silent_at(&self) -> Duration {
        self.last_snapshot.at + self.snapshot_interval + MAX_SILENCE
    }

    /// The server is at least at the newest snapshot's tick, so it never refuses this.
    fn max_ahead(&self) -> u32 {
        MAX_LEAD_SECONDS * self.rate.hz()
    }

    fn ticks(&self, time: Duration) -> f64 {
        time.as_secs_f64() * f64::from(self.rate.hz())
    }

    fn duration(&self, ticks: f64) -> Duration {
        Duration::try_from_secs_f64(ticks / f64::from(self.rate.hz())).unwrap_or_default()
    }
}
