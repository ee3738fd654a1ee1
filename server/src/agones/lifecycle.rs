//! The Agones lifecycle: ready, allocated, one match, shut down.

use std::{collections::BTreeSet, time::Instant};

use ureq::Error;

use super::{
    allocation,
    sidecar::{GameServer, Metadata, Sidecar},
};
use crate::{Rooms, Server};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Ready,
    /// When it was allocated, or last had people.
    Allocated(Instant),
    Ending(Instant),
    Ended,
}

pub(super) struct Lifecycle {
    sidecar: Sidecar,
    rooms: Rooms,
    stage: Stage,
    published: Option<[u8; 32]>,
    /// The players that it has put on Agones's list, or found there. Others are the matchmaker's to
    /// remove.
    listed: BTreeSet<String>,
}

impl Lifecycle {
    pub fn new(sidecar: Sidecar, rooms: Rooms) -> Self {
        Self { sidecar, rooms, stage: Stage::Starting, published: None, listed: BTreeSet::new() }
    }

    pub fn handle_update(&mut self, GameServer { object_meta, status }: &GameServer) {
        if status.state != "Allocated" || !matches!(self.stage, Stage::Starting | Stage::Ready) {
            return;
        }
        match self.open_room(object_meta) {
            Ok(()) => {
                tracing::info!("allocated");
                self.stage = Stage::Allocated(Instant::now());
            }
            Err(cause) => {
                tracing::error!(cause, "cannot open the room that the allocation asks for");
                let _ = self.sidecar.annotate("error", &cause);
                self.end();
            }
        }
        self.rooms.release();
    }

    /// Does what is due. What fails is tried again on the next call.
    pub fn poll(&mut self) -> Result<(), Error> {
        if let Stage::Allocated(occupied_at) = self.stage {
            let rooms = self.rooms.list();
            if rooms.iter().any(|it| !it.people.is_empty()) {
                self.stage = Stage::Allocated(Instant::now());
            } else if occupied_at.elapsed() >= self.rooms.context.config.room_expiry {
                self.end();
            }
            // It closes by itself after its match.
            if !rooms.iter().any(|it| self.rooms.context.is_first_room(&it.spec)) {
                self.end();
            }
        }
        if let Stage::Ending(since) = self.stage
            && (self.rooms.are_results_settled()
                || self.rooms.list().is_empty() && since.elapsed() >= Server::WEBHOOK_GRACE)
        {
            self.sidecar.signal("shutdown")?;
            tracing::info!("asked Agones to shut the server down");
            self.stage = Stage::Ended;
        }
        self.publish_certificate()?;
        if self.stage == Stage::Starting {
            self.get_ready()?;
        }
        self.list_players()
    }

    /// To say that it is ready would put a server that is allocated back among the free ones.
    fn get_ready(&mut self) -> Result<(), Error> {
        self.handle_update(&self.sidecar.game_server()?);
        if self.stage == Stage::Starting {
            self.sidecar.signal("ready")?;
            tracing::info!("ready for Agones to allocate");
            self.stage = Stage::Ready;
        }
        Ok(())
    }

    fn open_room(&self, metadata: &Metadata) -> Result<(), String> {
        let first = &self.rooms.context.config.first_room;
        let spec = allocation::room(metadata, first)?;
        if spec == *first {
            return Ok(());
        }
        self.rooms.close(&spec.name, "it makes way for the allocated one");
        self.rooms.open(spec).map_err(|error| error.in_full())
    }

    fn end(&mut self) {
        drop(self.rooms.stop(false));
        self.stage = Stage::Ending(Instant::now());
    }

    fn publish_certificate(&mut self) -> Result<(), Error> {
        let hash = self.rooms.context.certificate.sha256();
        if self.published != Some(hash) {
            self.sidecar.annotate("cert-sha256", &hex::encode(hash))?;
            self.published = Some(hash);
        }
        Ok(())
    }

    /// It is an error to add one who is there, or to remove one who is not.
    fn list_players(&mut self) -> Result<(), Error> {
        let present: BTreeSet<_> = self.rooms.list().into_iter().flat_map(|it| it.people).collect();
        if present == self.listed {
            return Ok(());
        }
        let (there, before) = (self.sidecar.players()?, self.listed.clone());
        for player in before.difference(&present) {
            there.get(player).map_or(Ok(()), |it| self.sidecar.set_listed(it, false))?;
            self.listed.remove(player);
        }
        for player in present.difference(&before) {
            if !there.contains(player) {
                self.sidecar.set_listed(player, true)?;
            }
            self.listed.insert(player.clone());
        }
        Ok(())
    }
}
