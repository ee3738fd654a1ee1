//! A player who follows a script, through the client that a renderer would use.

use std::time::{Duration, Instant};

use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus, quic::QuicClient};
use gavel_protocol::{
    Angle, Buttons, EntityKind, EntityView, Event, Input, Intent, Refusal, to_metres,
};
use gavel_sim::defs::Verb;
use glam::Vec3;

use super::{PATIENCE, Server};

const FRAME: Duration = Duration::from_millis(16);
/// How near to its goal a walk ends, in metres.
const ARRIVED: f32 = 0.3;
/// It holds its fire beyond this many metres.
const RANGE: f32 = 20.0;

pub struct Player {
    client: QuicClient,
    input: Input,
    events: Vec<Event>,
}

impl Player {
    /// A gunslinger. Whatever else it is doing, it stops to shoot at any enemy in sight.
    pub async fn join(server: &Server, name: &str) -> Self {
        let mut config = ClientConfig::new(name);
        config.class = Some("gunslinger".into());
        let client = server.dialer(server.quic).connect(ClientCore::new(config)).await.unwrap();
        let mut player = Self { client, input: Input::default(), events: Vec::new() };
        player.until("joining", |it| *it.status() == ClientStatus::Playing).await;
        player
    }

    pub fn core(&self) -> &ClientCore {
        self.client.core()
    }

    async fn frame(&mut self) {
        let next = tokio::time::Instant::now() + FRAME;
        while let Ok(result) = tokio::time::timeout_at(next, self.client.exchange()).await {
            result.unwrap();
        }
        let weapon = self.core().predicted().and_then(|me| me.held_weapon());
        let is_empty = weapon.is_some_and(|it| it.magazine() == Some(0));
        if is_empty && self.core().predicted().is_some_and(|me| me.activations().is_empty()) {
            self.client.core_mut().give_intent(Verb::Reload.intent()).unwrap();
        }
        let (now, input) = (self.client.now(), self.shot().unwrap_or(self.input));
        self.events.extend(self.client.core_mut().frame(input, now).events.iter().cloned());
    }

    /// The controls to shoot at the nearest enemy that nothing shields.
    fn shot(&self) -> Option<Input> {
        let core = self.core();
        let (rules, me) = (core.rules()?, core.predicted()?);
        let (eye, space) = (me.eye(rules), core.room_state()?.space(rules, me.clock()));
        let is_enemy = |it: &&EntityView| {
            it.kind == EntityKind::Character && it.player.is_none() && it.health > 0
        };
        let chests =
            core.entities().iter().filter(is_enemy).map(|it| to_metres(it.position) + Vec3::Y);
        let in_sight = chests.filter(|&it| eye.distance(it) < RANGE && space.is_clear(eye, it));
        let chest = in_sight.min_by(|a, b| eye.distance(*a).total_cmp(&eye.distance(*b)))?;
        let (yaw, pitch) = Angle::facing(chest - eye);
        Some(Input::looking(yaw, pitch).holding(Buttons::FIRE))
    }

    pub fn enemy_deaths(&self) -> usize {
        let is_one =
            |it: &&Event| matches!(it, Event::Died { victim, .. } if victim.player.is_none());
        self.events.iter().filter(is_one).count()
    }

    /// Plays frames until `check` gives something. It may also change the controls.
    async fn play<T>(&mut self, what: &str, mut check: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(found) = check(self) {
                return found;
            }
            let at = self.core().predicted().map(|it| it.position());
            assert!(Instant::now() < deadline, "still waiting for {what}, at {at:?}");
            self.frame().await;
        }
    }

    pub async fn until(&mut self, what: &str, holds: impl Fn(&ClientCore) -> bool) {
        self.play(what, |it| holds(it.core()).then_some(())).await;
    }

    /// Walks through each `[x, z]` in turn, slowing as it nears one.
    pub async fn walk(&mut self, path: &[[f32; 2]]) {
        for &[x, z] in path {
            let steer = |it: &mut Self| {
                let way = (Vec3::new(x, 0.0, z) - it.core().predicted()?.position()).with_y(0.0);
                let pace = (way.length() * 80.0).min(127.0) as i8;
                it.input = Input::looking(Angle::facing(way).0, Angle::default()).moving(pace, 0);
                (way.length() < ARRIVED).then_some(())
            };
            self.play(&format!("a walk to {x}, {z}"), steer).await;
        }
        self.input = self.input.moving(0, 0);
    }

    /// Gives an intent, and waits for the server's answer.
    pub async fn ask(&mut self, intent: Intent) -> Result<(), Refusal> {
        let (seq, seen) = (self.client.core_mut().give_intent(intent).unwrap(), self.events.len());
        let answer = |event: &Event| match event {
            Event::Accepted { intent } if *intent == seq => Some(Ok(())),
            Event::Refused { intent, refusal } if *intent == Some(seq) => {
                Some(Err(refusal.clone()))
            }
            _ => None,
        };
        self.play("an answer", |it| it.events[seen..].iter().find_map(answer)).await
    }

    pub fn say(&mut self, words: &str) {
        let now = self.client.now();
        self.client.core_mut().send_message(Verb::Chat.name(), words.as_bytes(), now).unwrap();
    }

    pub async fn hear(&mut self, words: &str) {
        let is_it =
            |it: &Event| matches!(it, Event::Message { body, .. } if body == words.as_bytes());
        self.play(words, |it| it.events.iter().any(is_it).then_some(())).await;
    }

    pub async fn ask_of(&mut self, verb: Verb, prop: &str) -> Result<(), Refusal> {
        let prop = self.core().rules().unwrap().props().id(prop).unwrap();
        self.ask(verb.intent().with_subject(prop.0)).await
    }
}
