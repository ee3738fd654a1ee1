//! Decides from a hello whether its sender may come in, and to which room.

use std::{net::IpAddr, sync::Arc, time::Duration};

use gavel_protocol::{Close, CloseReason, stream::Hello};
use tokio::time::timeout;

use crate::{
    Access, Limits, Role, Rooms, access::Bans, clock::unix_seconds, core::Pass, rooms::RoomHandle,
};

/// A matchmaker may send players before the server has heard of its allocation, or loaded its game.
const ALLOCATION_PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Door {
    pub rooms: Rooms,
    pub access: Access,
    pub bans: Arc<Bans>,
    pub limits: Limits,
}

impl Door {
    pub async fn direct(
        &self,
        hello: &Hello,
        address: IpAddr,
    ) -> Result<(Arc<RoomHandle>, Pass), Close> {
        let refused = |why: &str| Close::new(CloseReason::BadToken, why);
        let mut pass = Pass { address: Some(address), ..Pass::default() };
        let is_limited = self.limits.limit_loopback || !address.to_canonical().is_loopback();
        pass.seats_per_address = is_limited.then_some(self.limits.connections_per_address);
        let (mut name, mut must_be_listed) = (hello.room.clone(), false);
        if let Access::Tokens(tokens) = &self.access {
            let grant = tokens.check(hello.token.as_ref()).map_err(|why| refused(&why))?;
            if grant.room.is_some() && name.is_some() && grant.room != name {
                return Err(refused("it is for another room"));
            }
            pass.refusal = (grant.exp <= unix_seconds() as f64).then(|| refused("it has expired"));
            (pass.identity, pass.name) = (Some(grant.sub), grant.name);
            pass.watch_only = grant.role == Some(Role::Spectator);
            (must_be_listed, name) = (grant.room.is_none(), grant.room.or(name));
        }
        let unallocated = |_| Close::new(CloseReason::UnknownRoom, "the server is not allocated");
        timeout(ALLOCATION_PATIENCE, self.rooms.released()).await.map_err(unallocated)?;
        self.bans.check(pass.identity.as_deref(), address)?;
        let room = match &name {
            Some(name) => self.rooms.get(name),
            None => self.rooms.any_seat(),
        };
        let room = room
            .ok_or_else(|| pass.refusal.clone().unwrap_or_else(|| self.no_room(name.as_deref())))?;
        if must_be_listed && !room.spec.listed {
            return Err(refused("it does not name this room, which is not listed"));
        }
        if self.rooms.is_draining() {
            pass.refusal.get_or_insert(CloseReason::Shutdown.into());
        }
        Ok((room, pass))
    }

    /// What a client is told whose room is not there.
    pub fn no_room(&self, name: Option<&str>) -> Close {
        match name {
            _ if self.rooms.is_draining() => self.rooms.farewell().into(),
            Some(name) => Close::new(CloseReason::UnknownRoom, name),
            None => Close::new(CloseReason::UnknownRoom, "none is listed, so name one"),
        }
    }
}
