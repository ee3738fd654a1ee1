//! What the unit tests share. The testkit cannot serve them: it links another build of this crate.

use std::{sync::Arc, time::Duration};

use gavel_protocol::Close;
use gavel_sim::{Game, Source};

use crate::core::{ConnectionId, Transport};

pub(crate) fn swarm(hz: u32) -> (Source, Arc<Game>) {
    let source = Source::embedded("swarm").unwrap();
    let game = Game::load(&source, hz.try_into().unwrap()).into_game().unwrap();
    (source, game)
}

/// For a room with no clients.
pub(crate) struct NullTransport;

impl Transport for NullTransport {
    fn max_datagram(&self, _: ConnectionId) -> usize {
        0
    }
    fn rtt(&self, _: ConnectionId) -> Duration {
        Duration::ZERO
    }
    fn send_datagram(&mut self, _: ConnectionId, _: &[u8]) {}
    fn write_stream(&mut self, _: ConnectionId, _: &[u8]) -> usize {
        0
    }
    fn close(&mut self, _: ConnectionId, _: &Close) {}
}
