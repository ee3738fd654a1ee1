//! The one datagram that a client sends.

use std::time::Duration;

use crate::{
    Command, Epoch, Input, Intent, IntentSeq, Moment, Tick,
    bits::{BitReader, BitWriter, Malformed},
    coding::{Coding, Maybe, Step, Turn, field_table},
};

/// A command or an intent may be for a tick at most this far ahead of the server's.
pub const MAX_LEAD_SECONDS: u32 = 2;

/// The furthest that a client draws others behind the snapshots that are arriving, at this many
/// snapshots a second. A server allows for this much when it checks a command's view time.
pub fn max_view_delay(send_rate: u32) -> Duration {
    Duration::from_millis(100) + Duration::from_secs(2) / send_rate.max(1)
}

/// How far a command's view is behind its tick, which hardly changes from one to the next. A view
/// from the future is sent as none.
fn view_lag(command: &Command) -> Option<u16> {
    let lag = Moment::at(command.tick).0.wrapping_sub(command.view?.0) as i32;
    (lag >= 0).then(|| u16::try_from(lag).unwrap_or(u16::MAX))
}

field_table! {
    InputFields for Input {
        yaw => Turn::YAW;
        pitch => Turn::PITCH;
        buttons => Step(4);
        forward => Step(7);
        right => Step(7);
    }
}

field_table! {
    IntentFields for Intent except seq {
        action => Step(4);
        subject => Step(1);
        life => Step(1);
        target => Maybe(Step(6));
        detail => Step(0);
    }
}

/// All that the server has not yet acknowledged, so that any one packet makes up for those lost
/// before it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputPacket {
    pub epoch: Epoch,
    /// The newest snapshot applied. `None` asks for one that needs no baseline.
    pub snapshot_ack: Option<Tick>,
    /// At most [`Self::MAX_COMMANDS`], in rising order of tick. Their `intents` are not sent.
    pub commands: Vec<Command>,
    /// At most [`Self::MAX_INTENTS`], consecutively numbered, each with the tick it was given on.
    pub intents: Vec<(Tick, Intent)>,
}

impl InputPacket {
    pub const MAX_COMMANDS: usize = 32;
    pub const MAX_INTENTS: usize = 16;
    /// No packet is longer, and every QUIC connection carries a datagram of this size.
    pub const MAX_BYTES: usize = 1100;

    /// As a datagram.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let mut bits = BitWriter::new(&mut out);
        self.epoch.write(&mut bits);
        bits.flag(self.snapshot_ack.is_some());
        if let Some(ack) = self.snapshot_ack {
            bits.raw(u32::BITS, ack.0.into());
        }

        bits.count(2, self.commands.len());
        let mut last = &self.origin();
        for command in &self.commands {
            Step(0).write(&mut bits, last.tick.next(), command.tick);
            Step(0).write(&mut bits, last.life, command.life);
            InputFields::write(&mut bits, &last.input, &command.input);
            Maybe(Step(0)).write(&mut bits, view_lag(last), view_lag(command));
            Step(0).write(&mut bits, last.camera_lag, command.camera_lag);
            last = command;
        }

        bits.count(0, self.intents.len());
        if let Some((_, first)) = self.intents.first() {
            bits.raw(u16::BITS, first.seq.0.into());
        }
        let mut last = (last.tick, Intent::default());
        for &(tick, intent) in &self.intents {
            Step(1).write(&mut bits, last.0, tick);
            IntentFields::write(&mut bits, &last.1, &intent);
            last = (tick, intent);
        }
        bits.finish();
        out
    }

    /// Replaces `self` with what `bytes` hold, reusing its memory. After an error, `self` holds
    /// nothing of use.
    pub fn decode(&mut self, bytes: &[u8]) -> Result<(), Malformed> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(Malformed("it is too long"));
        }
        let mut bits = BitReader::new(bytes);
        self.epoch = Epoch::read(&mut bits)?;
        self.snapshot_ack =
            if bits.flag()? { Some(Tick(bits.raw(u32::BITS)? as u32)) } else { None };

        self.commands.clear();
        let mut last = self.origin();
        for _ in 0..bits.count(2, Self::MAX_COMMANDS)? {
            let tick = Step(0).read(&mut bits, last.tick.next())?;
            if !self.commands.is_empty() && tick.since(last.tick) <= 0 {
                return Err(Malformed("its commands are out of order"));
            }
            let life = Step(0).read(&mut bits, last.life)?;
            let input = InputFields::read(&mut bits, last.input)?;
            let lag = Maybe(Step(0)).read(&mut bits, view_lag(&last))?;
            let view = lag.map(|lag| Moment(Moment::at(tick).0.wrapping_sub(lag.into())));
            let camera_lag = Step(0).read(&mut bits, last.camera_lag)?;
            last = Command { view, camera_lag, ..Command::new(tick, life, input) };
            self.commands.push(last.clone());
        }

        self.intents.clear();
        let count = bits.count(0, Self::MAX_INTENTS)?;
        let (mut tick, mut intent) = (last.tick, Intent::default());
        if count > 0 {
            intent.seq = IntentSeq(bits.raw(u16::BITS)? as u16);
        }
        for _ in 0..count {
            tick = Step(1).read(&mut bits, tick)?;
            intent = IntentFields::read(&mut bits, intent)?;
            self.intents.push((tick, intent));
            intent.seq = intent.seq.next();
        }
        bits.finish()
    }

    /// What the first command is written as a difference from.
    fn origin(&self) -> Command {
        Command { tick: self.snapshot_ack.unwrap_or_default(), ..Command::default() }
    }
}

impl IntentSeq {
    #[must_use]
    pub const fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }

    /// Intents from `earlier` to `self`; negative if `earlier` is in fact later.
    pub const fn since(self, earlier: Self) -> i16 {
        self.0.wrapping_sub(earlier.0) as i16
    }
}
