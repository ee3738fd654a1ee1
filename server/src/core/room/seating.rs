//! Joining, disconnecting, reconnecting and leaving.

use std::{net::IpAddr, time::Duration};

use gavel_journal::Seat;
use gavel_protocol::{
    Close, CloseReason, IntentSeq, PlayerId,
    stream::{Hello, Welcome},
};
use gavel_sim::{Directive, Identity, Join};

use super::ServerCore;
use crate::core::{
    AuthResult, ConnectionId,
    bot_fill::{self, BotChange},
    class_choice::chosen_class,
    pacing::Pacing,
    pending::PendingConnection,
    rate_limit::RateLimiter,
    send_queue::SendQueue,
    session::Session,
};

impl ServerCore {
    /// For a restored world: reserves each person's seat for the grace time.
    #[must_use]
    pub fn with_seats(mut self, seats: Vec<Seat>) -> Self {
        self.last_player = self.world.players().map(|it| it.id).max().unwrap_or_default();
        for seat in seats {
            let player = seat.player;
            self.seats.take(seat, None);
            // Even one who cannot resume is absent for a step, as it did not choose to leave.
            self.reserve_seat_for(player, self.grace_ticks_of(player).max(2));
        }
        // Their seats were freed just before the checkpoint, and the step had yet to hear of it.
        let people = self.world.players().filter(|it| !it.bot).map(|it| it.id);
        let gone = people.filter(|it| !self.seats.taken.contains_key(it));
        let gone: Vec<_> = gone.filter(|it| !self.next_input.leaves.contains(it)).collect();
        self.next_input.leaves.extend(gone);
        self
    }

    /// The seats of the people in the room, connected or not.
    pub fn seats(&self) -> impl ExactSizeIterator<Item = &Seat> {
        self.seats.taken.values().map(|it| &it.seat)
    }

    /// The seats that were taken or resumed in the last tick.
    pub fn last_seated(&self) -> &[Seat] {
        &self.seats.changed
    }

    /// A person's identity, and where it last connected from.
    pub(crate) fn credentials(&self, player: PlayerId) -> Option<(Option<&str>, Option<IpAddr>)> {
        self.seats.taken.get(&player).map(|it| (it.seat.identity.as_deref(), it.address))
    }

    /// A connection has moved to another address.
    pub(crate) fn handle_migration(&mut self, connection: ConnectionId, address: IpAddr) {
        if let Some(session) = self.sessions.get(&connection) {
            self.seats.taken.entry(session.player).and_modify(|it| it.address = Some(address));
        }
    }

    /// The other side chose to end the connection, so its player leaves.
    pub fn handle_disconnect(&mut self, connection: ConnectionId) {
        if let Some(player) = self.drop_session(connection) {
            self.free_seat(player);
        }
    }

    /// The connection was lost, so its player is kept for the grace time, if it can resume.
    pub fn handle_loss(&mut self, connection: ConnectionId) {
        if let Some(player) = self.drop_session(connection) {
            self.reserve_seat(player);
        }
    }

    /// Ends a connection; the transport hears of it on the next tick.
    pub fn close(&mut self, connection: ConnectionId, close: Close) {
        let session = self.sessions.get_mut(&connection);
        let (player, send_queue) =
            session.map(|it| (it.player, std::mem::take(&mut it.send_queue))).unzip();
        let is_removal = close.reason != CloseReason::Replaced && !close.reason.is_passing();
        if let Some(player) = player.filter(|_| is_removal) {
            self.record_removal(player, &close);
        }
        match close.reason {
            CloseReason::Replaced => drop(self.drop_session(connection)),
            reason if reason.is_passing() => self.handle_loss(connection),
            _ => self.handle_disconnect(connection),
        }
        self.stats.count_close(close.reason);
        self.closing.push((connection, close, send_queue));
    }

    pub(super) fn connection_of(&self, player: PlayerId) -> Option<ConnectionId> {
        self.sessions.iter().find(|(_, it)| it.player == player).map(|(&connection, _)| connection)
    }

    /// The only way that a person leaves, so every join has exactly one leave.
    pub(super) fn free_seat(&mut self, player: PlayerId) {
        if self.seats.taken.remove(&player).is_some() {
            self.next_input.leaves.push(player);
            self.stats.leaves += 1;
        }
    }

    pub(super) fn admit_pending(&mut self, now: Duration) {
        self.pending.connections.values_mut().for_each(|client| client.limiter.tick(now));
        let timeout = self.config.hello_timeout;
        for (connection, client) in self.pending.tick(self.rate.ticks(timeout.as_secs_f32())) {
            // A step takes joins before leaves, so one who has just gone waits for the next.
            if self.is_leaving(&client) {
                self.pending.connections.insert(connection, client);
                continue;
            }
            let silent = || {
                Close::new(CloseReason::HelloTimeout, format!("no hello came within {timeout:?}"))
            };
            let hello = client.hello.ok_or_else(silent);
            let admitted =
                hello.and_then(|it| self.admit(connection, it, client.auth, client.limiter));
            admitted.unwrap_or_else(|close| self.close(connection, close));
        }
        self.seats.tick().into_iter().for_each(|player| self.free_seat(player));
    }

    /// Waits until people have their teams, since those decide where a bot is added or removed.
    pub(super) fn fill_seats(&mut self) {
        let is_quiet = self.next_input.joins.is_empty() && self.next_input.leaves.is_empty();
        let is_wanted = !self.config.bots_wait_for_people || !self.seats.taken.is_empty();
        match bot_fill::next_change(&self.world, self.config.fill, self.config.max_players) {
            Some(BotChange::Add) if is_quiet && is_wanted => {
                // Reuses a bot that left, so that people coming and going add no records.
                let former = self.world.leavers().find(|(it, _)| it.bot).map(|(it, _)| it.id);
                let player = former.unwrap_or_else(|| self.new_player());
                self.queue_join(Join::bot(player));
            }
            Some(BotChange::Remove(bot)) => self.next_input.leaves.push(bot),
            _ => {}
        }
    }

    /// What every client would be told of the world as it is.
    pub(super) fn common_welcome(&self) -> Welcome {
        Welcome {
            roster: self.world.roster().collect(),
            tick: self.world.tick(),
            send_rate: self.replication.send_rate(),
            status: self.world.status().clone(),
            room: self.config.name.clone(),
            ..Welcome::default()
        }
    }

    /// The welcome tells of the world before this tick's step, and the step's events follow it.
    fn admit(
        &mut self,
        connection: ConnectionId,
        hello: Hello,
        auth: AuthResult,
        limiter: RateLimiter,
    ) -> Result<(), Close> {
        let secret_hash = hello.secret.map(|it| it.hash());
        self.check_removal(secret_hash, hello.resuming)?;
        let own = self.seats.find_existing(secret_hash, &auth);
        let own = own.filter(|it| self.seats.taken[it].seat.watch_only == auth.watch_only);
        let player = match own {
            Some(player) => self.resume(player, secret_hash),
            None => self.join(&hello, &auth)?,
        };
        let seat =
            Seat { player, identity: auth.identity, watch_only: auth.watch_only, secret_hash };
        self.seats.take(seat, auth.address);

        let mut welcome = self.common_welcome();
        (welcome.player, welcome.epoch, welcome.resumed) =
            (player, self.config.epoch, own.is_some());
        welcome.can_resume = secret_hash.is_some() && !self.config.resume_grace.is_zero();
        // Any number serves. This one has the wrap crossed often, and not once in 65,536 intents.
        welcome.next_intent = IntentSeq(welcome.tick.0 as u16);
        let send_queue = SendQueue::new(self.game_frames.for_client_with(&hello.levels));
        let pacing = Pacing::new(self.config.snapshot_budget, self.rate, welcome.send_rate);
        let session = Session::new(&welcome, self.game_frames.level, limiter, pacing, send_queue);
        self.sessions.insert(connection, session);
        Ok(())
    }

    fn join(&mut self, hello: &Hello, auth: &AuthResult) -> Result<PlayerId, Close> {
        auth.refusal.clone().map_or(Ok(()), Err)?;
        let identity = identity(hello, auth);
        let is_own = |(_, it): &(_, Option<&Identity>)| it.is_some() && *it == identity.as_ref();
        let former = self.world.leavers().find(is_own).map(|(info, _)| info.id);
        if auth.is_draining && former.is_none() {
            return Err(CloseReason::Shutdown.into());
        }
        self.seats.evictable(auth).into_iter().for_each(|kept| self.free_seat(kept));
        let places = self.config.max_players;
        if self.seats.taken.len() >= places {
            let detail = format!("all {places} places are taken");
            return Err(Close::new(CloseReason::RoomFull, detail));
        }
        let class = chosen_class(hello, self.world.game().rules())?;
        let name =
            auth.name.as_deref().map_or_else(|| hello.name.clone(), |it| Hello::new(it).name);
        let player = former.unwrap_or_else(|| self.new_player());
        // The team is left to the world: a client that could name one could stack it.
        let mut join = Join::new(player, name);
        (join.class, join.spectator, join.watch_only) = (class, hello.spectator, auth.watch_only);
        join.identity = identity;
        self.queue_join(join);
        self.stats.joins += 1;
        Ok(player)
    }

    fn queue_join(&mut self, mut join: Join) {
        let (world, seats) = (&self.world, &self.seats.taken);
        self.names.retain(|it| world.knows(it) || seats.contains_key(&it));
        join.name = self.names.claim(join.player, &join.name);
        self.next_input.joins.push(join);
    }

    /// Whether this client's previous player leaves in this step. If the new token has another
    /// role, the previous player is removed instead of resumed.
    fn is_leaving(&mut self, client: &PendingConnection) -> bool {
        let (Some(hello), auth) = (&client.hello, &client.auth) else { return false };
        let secret_hash = hello.secret.map(|it| it.hash());
        let own = self.seats.find_existing(secret_hash, auth);
        if let Some(former) =
            own.filter(|it| self.seats.taken[it].seat.watch_only != auth.watch_only)
            && auth.refusal.is_none()
            && self.check_removal(secret_hash, hello.resuming).is_ok()
        {
            self.displace(former, secret_hash);
            self.free_seat(former);
        }
        let identity = identity(hello, auth);
        let is_own = |&player: &PlayerId| {
            let joining = self.next_input.joins.iter().find(|it| it.player == player);
            joining.map_or(self.world.identity(player), |it| it.identity.as_ref())
                == identity.as_ref()
        };
        identity.is_some() && self.next_input.leaves.iter().any(is_own)
    }

    /// Disconnects a player for the client with `secret_hash`, which takes its place.
    fn displace(&mut self, player: PlayerId, secret_hash: Option<[u8; 32]>) {
        let close = CloseReason::Replaced.into();
        if self.seats.taken.get(&player).is_some_and(|it| it.seat.secret_hash != secret_hash) {
            self.record_removal(player, &close);
        }
        if let Some(former) = self.connection_of(player) {
            self.close(former, close);
        }
    }

    fn resume(&mut self, player: PlayerId, secret_hash: Option<[u8; 32]>) -> PlayerId {
        self.displace(player, secret_hash);
        // They were answers for the former connection, whose numbering the new one does not share.
        let commands = self.next_input.commands.iter_mut();
        commands.filter(|(who, _)| *who == player).for_each(|(_, it)| it.intents.clear());
        let (input, recap) = (&mut self.next_input, Directive::Recap(player));
        input.directives.push(Directive::SetAbsent { player, absent: false });
        // A join brings a recap too, and a client that got two would list its findings twice.
        if !input.directives.contains(&recap) && input.joins.iter().all(|it| it.player != player) {
            input.directives.push(recap);
        }
        self.stats.resumes += 1;
        player
    }

    fn reserve_seat(&mut self, player: PlayerId) {
        match self.grace_ticks_of(player) {
            0 => self.free_seat(player),
            ticks => self.reserve_seat_for(player, ticks),
        }
    }

    /// In ticks. It is 0 for one who has no secret to resume by.
    fn grace_ticks_of(&self, player: PlayerId) -> u32 {
        let seat = self.seats.taken.get(&player).filter(|it| it.seat.secret_hash.is_some());
        seat.map_or(0, |_| self.rate.ticks(self.config.resume_grace.as_secs_f32()))
    }

    fn reserve_seat_for(&mut self, player: PlayerId, ticks: u32) {
        self.seats.taken.entry(player).and_modify(|it| it.grace_ticks = Some(ticks));
        self.next_input.directives.push(Directive::SetAbsent { player, absent: true });
    }

    /// Returns the connection's player, if it had one.
    fn drop_session(&mut self, connection: ConnectionId) -> Option<PlayerId> {
        self.pending.connections.remove(&connection);
        let player = self.sessions.remove(&connection)?.player;
        self.replication.interest.iter_mut().for_each(|interest| interest.remove_viewer(player));
        Some(player)
    }

    fn new_player(&mut self) -> PlayerId {
        loop {
            self.last_player = PlayerId(self.last_player.0.wrapping_add(1));
            if !self.world.knows(self.last_player) {
                return self.last_player;
            }
        }
    }
}

/// With no token, a person is known by its resume secret.
fn identity(hello: &Hello, auth: &AuthResult) -> Option<Identity> {
    let secret = hello.secret.map(|it| Identity::Secret(it.hash()));
    auth.identity.clone().map(Identity::Token).or(secret)
}
