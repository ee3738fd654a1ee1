//! One player's machine: a client core, its clock, and the connections that it makes.

use std::time::Duration;

use gavel_ai::NavMesh;
use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus, link::Impairment};
use gavel_protocol::{CloseReason, Event, Intent, stream::ResumeSecret};
use gavel_server::core::{AuthResult, ConnectionId, ServerCore};
use rand::Rng;

use super::{malicious::MaliciousClient, player::Player};
use crate::{
    Check, Link, Network, Random,
    harness::History,
    invariants::{ClientInvariants, Counts},
    require,
};

const STREAM_WINDOW: usize = 128 << 10;
/// The least that a server accepts of a client, and what most paths carry.
const DATAGRAM_SIZES: [usize; 2] = [1024, 1400];

/// Who is at a machine. It may come back on another.
#[derive(Clone, PartialEq)]
pub(super) struct Person {
    /// The `sub` of its token.
    pub identity: Option<String>,
    secret: Option<ResumeSecret>,
    name: String,
}

impl Person {
    /// Few names are drawn, so that some clash.
    pub fn new(has_a_token: bool, random: &mut Random) -> Self {
        Self {
            identity: has_a_token.then(|| random.random::<u64>().to_string()),
            secret: random.random_bool(0.9).then(|| ResumeSecret::new(random.random())),
            name: format!("player {}", random.random_range(0..20)),
        }
    }

    /// With a token, a person needs no secret to be known again.
    pub fn again(&self, random: &mut Random) -> Self {
        let fresh = self.identity.as_ref().map(|_| ResumeSecret::new(random.random()));
        Self { secret: fresh.or(self.secret), ..self.clone() }
    }
}

pub(super) struct Client {
    pub person: Person,
    /// It must not get a seat again by itself.
    pub is_kicked: bool,
    pub core: ClientCore,
    /// None between two connections.
    pub connection: Option<ConnectionId>,
    /// Towards the server, and back. They outlast a connection.
    pub impairments: [Impairment; 2],
    pub blackout_until: Duration,
    /// It neither reads nor writes.
    pub stalled_until: Duration,
    /// Nor does it connect before this.
    pub away_until: Duration,
    pub clock_speed: f64,
    clock: Duration,
    pub malicious: Option<MaliciousClient>,
    pub invariants: ClientInvariants,
    player: Player,
}

impl Client {
    pub fn new(person: Person, is_malicious: bool, random: &mut Random) -> Self {
        let mut config = ClientConfig::new(&person.name);
        config.secret = person.secret;
        config.spectator = random.random_bool(0.1);
        let player = Player::new(random);
        Self {
            person,
            is_kicked: false,
            core: ClientCore::new(config),
            connection: None,
            impairments: Default::default(),
            blackout_until: Duration::ZERO,
            stalled_until: Duration::ZERO,
            away_until: Duration::ZERO,
            clock_speed: 1.0,
            clock: Duration::from_secs(random.random_range(0..1_000_000)),
            malicious: is_malicious.then(|| MaliciousClient::new(random)),
            invariants: ClientInvariants::default(),
            player,
        }
    }

    /// Whether it has ended for good.
    pub fn is_gone(&self) -> bool {
        matches!(self.core.status(), ClientStatus::Closed(_))
    }

    pub fn connect(&mut self, network: &mut Network, server: &mut ServerCore, random: &mut Random) {
        if self.connection.is_none() && !self.is_gone() && network.now >= self.away_until {
            let mut auth = AuthResult::default();
            auth.identity.clone_from(&self.person.identity);
            let mut link = Link::new(random.random(), Impairment::default());
            link.max_datagram = DATAGRAM_SIZES[random.random_range(0..DATAGRAM_SIZES.len())];
            link.window = STREAM_WINDOW;
            (link.up.impairs_stream, link.down.impairs_stream) = (true, true);
            let id = network.add(link);
            server.handle_authenticated(id, auth, network.now);
            self.connection = Some(id);
            self.invariants.connect(id);
            self.player.forget(random);
        }
    }

    /// Its side of the connection ends. The server notices at `noticed_at`.
    pub fn hang_up(&mut self, network: &mut Network, reason: CloseReason, noticed_at: Duration) {
        if let Some(link) = self.connection.take().and_then(|it| network.links.get_mut(&it)) {
            link.abandoned = Some((noticed_at, !reason.is_passing()));
        }
        self.core.handle_close(reason.into());
        self.core.resume();
    }

    /// Whether it could ask.
    pub fn ask(&mut self, intent: Intent, now: Duration) -> bool {
        let given = self.core.give_intent(intent).ok();
        if !self.player.draws() && self.malicious.is_none() {
            self.invariants.expect_answers(given.into_iter().collect(), now);
        }
        given.is_some()
    }

    /// Lets `elapsed` pass.
    pub fn run(
        &mut self,
        network: &mut Network,
        history: &History,
        elapsed: Duration,
        nav: &NavMesh,
        checked: &mut Counts,
        random: &mut Random,
    ) -> Check {
        let now = network.now;
        self.clock += elapsed.mul_f64(self.clock_speed);
        let Some(link) = self.connection.and_then(|it| network.links.get_mut(&it)) else {
            return Ok(());
        };
        [link.up.impairment, link.down.impairment] = self.impairments;
        link.set_blackout(now < self.blackout_until);
        if now < self.stalled_until {
            return Ok(());
        }
        self.receive(link, history, now, checked)?;
        if let ClientStatus::Closed(close) = self.core.status() {
            use CloseReason::{Idle, Kicked, Replaced, RoomFull};
            let is_fair = close.reason.is_passing()
                || matches!(close.reason, RoomFull | Kicked | Replaced | Idle);
            require!(is_fair || self.malicious.is_some(), "an honest client was closed: {close}");
            checked.add(if is_fair { "closes_of_the_honest" } else { "closes_of_vandals" }, 1);
            self.hang_up(network, close.reason, now);
            return Ok(());
        }
        let given = self.player.play(&mut self.core, nav, self.clock, random);
        if !self.player.draws() && self.malicious.is_none() {
            self.invariants.expect_answers(given, now);
        }
        self.send(link, now, random);
        Ok(())
    }

    fn receive(
        &mut self,
        link: &mut Link,
        history: &History,
        now: Duration,
        checked: &mut Counts,
    ) -> Check {
        let is_honest = self.malicious.is_none();
        link.deliver_down(&mut self.core, now, self.clock, |core| match is_honest {
            true => self.invariants.check_view(core, history, checked),
            false => Ok(()),
        })?;
        let (mut changed_at, mut changes) = (None, 0);
        while let Some((tick, event)) = self.core.poll_event() {
            checked.add("events", 1);
            checked.add("game_events", matches!(event, Event::Game { .. }).into());
            if matches!(event, Event::VariableChanged { .. }) {
                (changed_at, changes) = (Some(tick), changes + 1);
            }
            self.invariants.check_answer(&event, is_honest && !self.player.draws())?;
            self.invariants.check_event(&self.core, history, tick, &event)?;
        }
        let Some(tick) = changed_at else { return Ok(()) };
        self.invariants.check_variables(&self.core, history, (tick, changes), checked)
    }

    fn send(&mut self, link: &mut Link, now: Duration, random: &mut Random) {
        while let Some(bytes) = self.core.poll_stream() {
            match &self.malicious {
                Some(malicious) => link.up.write(&malicious.stream(bytes, random), now),
                None => link.up.write(&bytes, now),
            }
        }
        while let Some(datagram) = self.core.poll_datagram(self.clock) {
            let all = match &mut self.malicious {
                Some(malicious) => malicious.datagrams(datagram, random),
                None => vec![datagram],
            };
            all.into_iter().for_each(|it| link.up.send_datagram(it, now));
        }
    }
}
