//! What a client knows of the match that it has joined.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use gavel_protocol::{
    Event, Life, MatchStatus, PlayerId, PlayerInfo,
    snapshot::{SnapshotError, SnapshotReceiver},
    stream::Welcome,
};
use gavel_sim::{Character, Rules};

use super::{ClientStats, uplink::Uplink};

#[derive(Debug)]
pub(super) struct Game {
    pub rules: Arc<Rules>,
    pub player: PlayerId,
    pub roster: BTreeMap<PlayerId, PlayerInfo>,
    pub status: MatchStatus,
    pub snapshots: SnapshotReceiver,
    pub character: Option<Character>,
    pub uplink: Uplink,
}

impl Game {
    pub fn new(rules: Arc<Rules>, welcome: Welcome, now: Duration) -> Self {
        Self {
            uplink: Uplink::new(&welcome, &rules, now),
            rules,
            player: welcome.player,
            roster: welcome.roster.into_iter().map(|player| (player.id, player)).collect(),
            status: welcome.status,
            snapshots: SnapshotReceiver::new(welcome.epoch),
            character: None,
        }
    }

    pub fn life(&self) -> Life {
        self.character.as_ref().map(Character::life).unwrap_or_default()
    }

    pub fn handle_event(&mut self, event: &Event) {
        match event {
            Event::PlayerUpdated(player) => drop(self.roster.insert(player.id, player.clone())),
            Event::PlayerLeft { player } => drop(self.roster.remove(player)),
            Event::MatchUpdated(status) => self.status = status.clone(),
            _ => {}
        }
    }

    pub fn handle_snapshot(&mut self, datagram: &[u8], now: Duration, stats: &mut ClientStats) {
        match self.snapshots.receive(datagram) {
            Ok(Some(applied)) => {
                stats.snapshots += 1;
                stats.state_checks += u64::from(applied.checked);
                stats.entity_sum +=
                    self.snapshots.view().map_or(0, |it| it.entities().len() as u64);
                self.uplink.handle_snapshot(&applied, now);
                let state = Some(self.snapshots.owner_state()).filter(|state| !state.is_empty());
                match state.map(|state| Character::from_bytes(state, &self.rules)).transpose() {
                    Ok(character) => self.character = character,
                    Err(_) => stats.decode_errors += 1,
                }
            }
            Ok(None) => stats.stale_snapshots += 1,
            Err(SnapshotError::Mismatch) => {
                stats.state_checks += 1;
                stats.state_mismatches += 1;
            }
            Err(_) => stats.decode_errors += 1,
        }
    }
}
