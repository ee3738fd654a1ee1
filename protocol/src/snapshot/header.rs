//! A snapshot's header, which is for one client alone, and what both ends remember of a snapshot.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::View;
use crate::{
    IntentSeq, Tick,
    bits::{BitReader, BitWriter, Malformed},
    coding::{Coding, Step},
};

pub(super) const CHECKSUM_BYTES: usize = size_of::<u32>();

/// A snapshot as it serves for a baseline.
#[derive(Debug, Default)]
pub(super) struct Baseline {
    pub view: Arc<View>,
    pub owner_state: Vec<u8>,
    /// `owner_state` is only the first part of one.
    pub is_partial: bool,
    pub next_intent: IntentSeq,
}

impl Baseline {
    pub fn tick(&self) -> Tick {
        self.view.tick()
    }

    pub fn checksum(&self) -> [u8; CHECKSUM_BYTES] {
        (xxh3_64_with_seed(&self.owner_state, self.view.checksum()) as u32).to_le_bytes()
    }
}

/// Which snapshot this is, and what it builds on.
#[derive(Clone, Copy)]
pub(super) enum SnapshotId {
    Alone(Tick),
    /// The client has the baseline, so the low bits of its tick are enough to find it.
    After {
        baseline: u16,
        ticks: u32,
    },
}

impl SnapshotId {
    pub fn new(tick: Tick, baseline: Option<Tick>) -> Self {
        baseline.map_or(Self::Alone(tick), |baseline| Self::After {
            baseline: baseline.0 as u16,
            ticks: baseline.until(tick),
        })
    }

    pub fn write(self, bits: &mut BitWriter) {
        bits.flag(matches!(self, Self::After { .. }));
        match self {
            Self::Alone(tick) => bits.raw(u32::BITS, tick.0.into()),
            Self::After { baseline, ticks } => {
                bits.raw(u16::BITS, baseline.into());
                bits.unsigned(1, ticks.wrapping_sub(1));
            }
        }
    }

    pub fn read(bits: &mut BitReader) -> Result<Self, Malformed> {
        Ok(match bits.flag()? {
            false => Self::Alone(Tick(bits.raw(u32::BITS)? as u32)),
            true => Self::After {
                baseline: bits.raw(u16::BITS)? as u16,
                ticks: bits.unsigned(1)?.wrapping_add(1),
            },
        })
    }
}

/// What the server has received from a client.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// The newest command. No older one need be sent again.
    pub command: Option<CommandReceipt>,
    /// Every intent before this one has arrived.
    pub next_intent: IntentSeq,
}

/// When a command arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CommandReceipt {
    pub tick: Tick,
    /// How long before its tick, in [`Self::SLACK_PER_TICK`]ths of a tick. Negative if late.
    pub slack: i32,
}

impl CommandReceipt {
    /// The units of slack in one tick.
    pub const SLACK_PER_TICK: i32 = 4;
}

impl Receipt {
    pub(super) fn write(self, bits: &mut BitWriter, tick: Tick, baseline: &Baseline) {
        bits.flag(self.command.is_some());
        if let Some(command) = self.command {
            Step(1).write(bits, tick.next(), command.tick);
            bits.signed(2, command.slack.wrapping_sub(CommandReceipt::SLACK_PER_TICK));
        }
        bits.signed(0, self.next_intent.since(baseline.next_intent).into());
    }

    pub(super) fn read(
        bits: &mut BitReader,
        tick: Tick,
        baseline: &Baseline,
    ) -> Result<Self, Malformed> {
        let command = match bits.flag()? {
            true => Some(CommandReceipt {
                tick: Step(1).read(bits, tick.next())?,
                slack: bits.signed(2)?.wrapping_add(CommandReceipt::SLACK_PER_TICK),
            }),
            false => None,
        };
        let next_intent = IntentSeq(baseline.next_intent.0.wrapping_add(bits.signed(0)? as u16));
        Ok(Self { command, next_intent })
    }
}
