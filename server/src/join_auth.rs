//! Join authorization: checks a hello's token and the ban list, and picks its room.

use std::{
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use gavel_protocol::{Close, CloseReason, stream::Hello};
use tokio::time::{sleep, timeout};

use crate::{
    Access, Role, Rooms,
    clock::unix_seconds,
    core::AuthResult,
    net::Slot,
    rooms::{Claim, RoomHandle},
};

/// A matchmaker may send players before the server has heard of its allocation, or loaded its game.
const ALLOCATION_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a client that names no room waits, if the only room for it has stalled.
const STALL_TIMEOUT: Duration = Duration::from_secs(3);
const STALL_POLL: Duration = Duration::from_millis(100);

pub(crate) async fn authorize(
    rooms: &Rooms,
    hello: &Hello,
    address: IpAddr,
    slot: &mut Slot,
) -> Result<(Arc<RoomHandle>, AuthResult), Close> {
    let refused = |why: &str| Close::new(CloseReason::BadToken, why);
    let mut auth = AuthResult { address: Some(address), ..AuthResult::default() };
    let (mut name, mut must_be_listed) = (hello.room.clone(), false);
    if let Access::Tokens(tokens) = &rooms.context.config.access {
        let grant = tokens.check(hello.token.as_ref()).map_err(|why| refused(&why))?;
        slot.charge_to(&grant.sub);
        if grant.room.is_some() && name.is_some() && grant.room != name {
            return Err(refused("it is for another room"));
        }
        auth.refusal = (grant.exp <= unix_seconds() as f64).then(|| refused("it has expired"));
        (auth.identity, auth.name) = (Some(grant.sub), grant.name);
        auth.watch_only = grant.role == Some(Role::Spectator);
        (must_be_listed, name) = (grant.room.is_none(), grant.room.or(name));
    } else {
        auth.seats_per_address = slot.connections_allowed();
    }
    let unallocated = |_| Close::new(CloseReason::UnknownRoom, "the server is not allocated");
    timeout(ALLOCATION_TIMEOUT, rooms.released()).await.map_err(unallocated)?;
    let room = match &name {
        Some(name) => rooms.get(name).ok_or_else(|| no_room(rooms, Some(name))),
        None => find_room(rooms, (auth.identity.as_deref(), hello.secret)).await,
    };
    // After every wait, so that no ban falls between this and the room.
    rooms.context.bans.check(auth.identity.as_deref(), address)?;
    let room = room.map_err(|close| auth.refusal.clone().unwrap_or(close))?;
    if must_be_listed && !room.spec.listed {
        return Err(refused("it does not name this room, which is not listed"));
    }
    auth.is_draining = rooms.is_draining();
    Ok((room, auth))
}

async fn find_room(rooms: &Rooms, claim: Claim<'_>) -> Result<Arc<RoomHandle>, Close> {
    let give_up = Instant::now() + STALL_TIMEOUT;
    loop {
        let room = rooms.find_room(Some(claim)).ok_or_else(|| no_room(rooms, None))?;
        if room.status.is_ticking(Instant::now()) {
            return Ok(room);
        } else if Instant::now() >= give_up {
            let why = "the only one with a place has stalled, so try again later";
            return Err(Close::new(CloseReason::UnknownRoom, why));
        }
        sleep(STALL_POLL).await;
    }
}

/// The close for a client whose room does not exist.
pub(crate) fn no_room(rooms: &Rooms, name: Option<&str>) -> Close {
    match name {
        _ if rooms.is_draining() => rooms.context.shutdown_reason().into(),
        Some(name) => Close::new(CloseReason::UnknownRoom, name),
        None => Close::new(CloseReason::UnknownRoom, "none is listed, so name one"),
    }
}
