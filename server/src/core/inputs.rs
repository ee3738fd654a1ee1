//! One player's commands and intents, between their arrival and their tick.
//!
//! A packet repeats all that is unacknowledged, so a gap before a new command will never be
//! filled: the buffer only ever appends.

use std::{collections::VecDeque, time::Duration};

use gavel_protocol::{
    Command, Input, InputPacket, Intent, IntentSeq, Life, MAX_INTENTS_PER_COMMAND,
    MAX_LEAD_SECONDS, Moment, Tick, TickRate, max_view_delay,
    snapshot::{CommandReceipt, Receipt},
};

use super::CoreStats;

/// The most commands that one character runs in a tick, when it has fallen behind.
const MAX_CATCH_UP: usize = 4;
/// Further intents go unacknowledged, so the client repeats them until there is room.
const MAX_BUFFERED_INTENTS: usize = 2 * InputPacket::MAX_INTENTS;
/// An older command is ignored, even for measuring latency.
const MAX_AGE_SECONDS: u32 = 60;

/// The moment at which a packet arrives.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// The last tick stepped.
    pub tick: Tick,
    /// The time left until the next, in the units of [`CommandReceipt::slack`].
    pub slack: i32,
    pub rate: TickRate,
}

/// A character's position on its input timeline at the start of a tick.
#[derive(Clone, Copy)]
pub(super) struct Timeline {
    /// The tick about to be stepped.
    pub tick: Tick,
    /// The tick of the last command that it ran.
    pub clock: Tick,
    pub max_lag: u32,
    pub life: Life,
    /// In ticks. A command that claims an older view is given this one.
    pub max_view_age: f32,
}

/// The oldest, in ticks, that an honest client's view can be when its command runs: a round trip
/// with a quarter more for jitter, the delay at which it draws, and two ticks of input margin.
pub(super) fn max_view_age(round_trip: Duration, rate: TickRate, send_rate: u32) -> f32 {
    (round_trip.as_secs_f32() * 1.25 + max_view_delay(send_rate).as_secs_f32()) * rate.hz() as f32
        + 2.0
}

#[derive(Debug, thiserror::Error)]
pub(super) enum InputError {
    #[error("it names a tick far in the future")]
    FarFuture,
    #[error("it skips intents")]
    SkippedIntents,
}

#[derive(Debug, Default)]
pub(super) struct InputBuffer {
    /// In rising order of tick, all within [`MAX_LEAD_SECONDS`] of the present.
    pub commands: VecDeque<Command>,
    pub intents: VecDeque<(Tick, Intent)>,
    pub receipt: Receipt,
    last_input: Input,
}

impl InputBuffer {
    pub fn new(next_intent: IntentSeq) -> Self {
        Self { receipt: Receipt { command: None, next_intent }, ..Self::default() }
    }

    pub fn outdate_intents(&mut self) {
        self.intents.iter_mut().for_each(|(_, intent)| intent.outdate());
    }

    /// Buffers what is new in `packet`. An invalid packet changes nothing.
    pub fn receive(
        &mut self,
        packet: &InputPacket,
        arrival: Arrival,
        stats: &mut CoreStats,
    ) -> Result<(), InputError> {
        let ticks = |seconds: u32| (seconds * arrival.rate.hz()) as i32;
        let command_ticks = packet.commands.iter().map(|command| command.tick);
        let mut named = command_ticks.chain(packet.intents.iter().map(|&(tick, _)| tick));
        if named.any(|tick| tick.since(arrival.tick) > ticks(MAX_LEAD_SECONDS)) {
            return Err(InputError::FarFuture);
        }
        if packet.intents.first().is_some_and(|(_, it)| it.seq.since(self.receipt.next_intent) > 0)
        {
            return Err(InputError::SkippedIntents);
        }

        for command in &packet.commands {
            let ahead = command.tick.since(arrival.tick);
            let known = self.receipt.command.is_some_and(|it| it.tick.has_reached(command.tick));
            if known || ahead < -ticks(MAX_AGE_SECONDS) {
                continue;
            }
            let slack = (ahead - 1) * CommandReceipt::SLACK_PER_TICK + arrival.slack;
            self.receipt.command = Some(CommandReceipt { tick: command.tick, slack });
            if ahead < -ticks(MAX_LEAD_SECONDS) {
                stats.expired_commands += 1;
            } else {
                self.commands.push_back(command.clone());
            }
            stats.commands += 1;
            stats.late_commands += u64::from(ahead <= 0);
        }

        for &(tick, intent) in &packet.intents {
            if intent.seq == self.receipt.next_intent && self.intents.len() < MAX_BUFFERED_INTENTS {
                // However long ago it was given, it must not come to look like the future.
                let oldest = arrival.tick.before(ticks(MAX_AGE_SECONDS) as u32);
                let recent = tick.since(arrival.tick) >= -ticks(MAX_AGE_SECONDS);
                self.intents.push_back((if recent { tick } else { oldest }, intent));
                self.receipt.next_intent = intent.seq.next();
                stats.intents += 1;
            }
        }
        Ok(())
    }

    /// Gives `run` the commands of this tick, each with its intents. The world runs every one.
    pub fn release(&mut self, at: Timeline, stats: &mut CoreStats, mut run: impl FnMut(Command)) {
        while self.commands.pop_front_if(|command| at.clock.has_reached(command.tick)).is_some() {
            stats.expired_commands += 1;
        }
        let mut released = 0;
        while released < MAX_CATCH_UP
            && let Some(mut command) = self.commands.pop_front_if(|it| at.tick.has_reached(it.tick))
        {
            self.last_input = command.input;
            // From now, not from the command's tick, or holding it back would buy a longer rewind.
            let oldest = Moment::at(at.tick).offset(-at.max_view_age);
            if let Some(view) =
                command.view.as_mut().filter(|view| oldest.ticks_since(**view) > 0.0)
            {
                *view = oldest;
                stats.clamped_views += 1;
            }
            run(self.with_intents(command));
            released += 1;
        }

        // The world is about to fill a tick itself, so no command of the client's loses its place.
        let filled = at.clock.next();
        let overdue = at.clock.until(at.tick) > at.max_lag;
        let intent_due = self.intents.front().is_some_and(|&(tick, _)| filled.has_reached(tick));
        if released == 0 && overdue && intent_due {
            let still = Input::looking(self.last_input.yaw, self.last_input.pitch);
            run(self.with_intents(Command::new(filled, at.life, still)));
        }
    }

    fn with_intents(&mut self, mut command: Command) -> Command {
        while command.intents.len() < MAX_INTENTS_PER_COMMAND
            && let Some((_, intent)) =
                self.intents.pop_front_if(|(tick, _)| command.tick.has_reached(*tick))
        {
            command.intents.push(intent);
        }
        command
    }
}
