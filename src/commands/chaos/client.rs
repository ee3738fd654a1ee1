//! One player's machine: a client core, its clock, and the connections that it makes.

use std::time::Duration;

use gavel_ai::NavMesh;
use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus, link::Impairment};
use gavel_protocol::{CloseReason, Intent, stream::ResumeSecret};
use gavel_server::core::{AuthResult, ConnectionId, ServerCore};
use rand::Rng;

use super::{
    Check, Random,
    checks::Witness,
    network::{Link, Network},
    pilot::Pilot,
    report::Counts,
    require,
    vandal::Vandal,
};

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
    pub weather: [Impairment; 2],
    pub blackout_until: Duration,
    /// It neither reads nor writes.
    pub stalled_until: Duration,
    /// Nor does it connect before this.
    pub away_until: Duration,
    pub clock_speed: f64,
    clock: Duration,
    pub vandal: Option<Vandal>,
    pub witness: Witness,
    pilot: Pilot,
}

impl Client {
    pub fn new(person: Person, is_vandal: bool, random: &mut Random) -> Self {
        let mut config = ClientConfig::new(&person.name);
        config.secret = person.secret;
        config.spectator = random.random_bool(0.1);
        let pilot = Pilot::new(random);
        Self {
            person,
            is_kicked: false,
            core: ClientCore::new(config),
            connection: None,
            weather: Default::default(),
            blackout_until: Duration::ZERO,
            stalled_until: Duration::ZERO,
            away_until: Duration::ZERO,
            clock_speed: 1.0,
            clock: Duration::from_secs(random.random_range(0..1_000_000)),
            vandal: is_vandal.then(|| Vandal::new(random)),
            witness: Witness::default(),
            pilot,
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
            self.connection = Some(network.connect(server, auth, random));
            self.witness = Witness::default();
            self.pilot.forget(random);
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
        if !self.pilot.draws() && self.vandal.is_none() {
            self.witness.expect_answers(given.into_iter().collect(), now);
        }
        given.is_some()
    }

    /// Lets `elapsed` pass.
    pub fn run(
        &mut self,
        network: &mut Network,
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
        for (pipe, mut weather) in [&mut link.up, &mut link.down].into_iter().zip(self.weather) {
            weather.blackout = now < self.blackout_until;
            pipe.impair(weather, now);
        }
        if now < self.stalled_until {
            return Ok(());
        }
        self.receive(link, now, checked)?;
        if let ClientStatus::Closed(close) = self.core.status() {
            use CloseReason::{Idle, Kicked, Replaced, RoomFull};
            let is_fair = close.reason.is_passing()
                || matches!(close.reason, RoomFull | Kicked | Replaced | Idle);
            require!(is_fair || self.vandal.is_some(), "an honest client was closed: {close}");
            checked.add(if is_fair { "closes_of_the_honest" } else { "closes_of_vandals" }, 1);
            self.hang_up(network, close.reason, now);
            return Ok(());
        }
        let mut given = Vec::new();
        self.pilot.play(&mut self.core, nav, self.clock, &mut given, random);
        if !self.pilot.draws() && self.vandal.is_none() {
            self.witness.expect_answers(given, now);
        }
        self.send(link, now, random);
        Ok(())
    }

    fn receive(&mut self, link: &mut Link, now: Duration, checked: &mut Counts) -> Check {
        while let Some(bytes) = link.down.read(now) {
            self.core.handle_stream(&bytes, self.clock);
        }
        while let Some(datagram) = link.down.next_datagram(now) {
            self.core.handle_datagram(&datagram, self.clock);
            if self.vandal.is_none() {
                self.witness.check_view(&self.core, checked)?;
            }
        }
        while let Some((tick, event)) = self.core.poll_event() {
            let has_asked = self.vandal.is_none() && !self.pilot.draws();
            self.witness.check_event(&self.core, tick, &event, has_asked, checked)?;
        }
        if let Some(close) = link.close.as_ref().filter(|_| link.down.is_drained()) {
            self.core.handle_close(close.clone());
        }
        Ok(())
    }

    fn send(&mut self, link: &mut Link, now: Duration, random: &mut Random) {
        while let Some(bytes) = self.core.poll_stream() {
            match &self.vandal {
                Some(vandal) => link.up.write(&vandal.stream(bytes, random), now),
                None => link.up.write(&bytes, now),
            }
        }
        while let Some(datagram) = self.core.poll_datagram(self.clock) {
            let all = match &mut self.vandal {
                Some(vandal) => vandal.datagrams(datagram, random),
                None => vec![datagram],
            };
            all.into_iter().for_each(|it| link.up.send_datagram(it, now));
        }
    }
}
