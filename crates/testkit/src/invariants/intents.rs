//! No intent runs twice.

use std::collections::BTreeMap;

use gavel_protocol::IntentSeq;
use gavel_server::core::{ConnectionId, ServerCore};

use super::Counts;
use crate::{Check, require};

/// A connection's intents run in the order of their numbers, with none left out.
#[derive(Default)]
pub(super) struct Intents {
    last_run: BTreeMap<ConnectionId, IntentSeq>,
}

impl Intents {
    pub fn check(&mut self, server: &ServerCore, checked: &mut Counts) -> Check {
        let commands = server.last_input().commands.iter();
        for (player, command) in commands.filter(|(_, it)| !it.intents.is_empty()) {
            let Some(session) = server.sessions().find(|it| it.player == *player) else { continue };
            for seq in command.intents.iter().map(|it| it.seq) {
                let last = self.last_run.insert(session.connection, seq);
                let is_next = last.is_none_or(|it| it.next() == seq);
                require!(is_next, "{player:?}'s {seq:?} ran after {last:?}");
                checked.add("intents", 1);
            }
        }
        Ok(())
    }
}
