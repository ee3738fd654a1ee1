//! A player who follows a script, through the client that a renderer would use.

use std::time::{Duration, Instant};

use gavel_client_sim::{ClientConfig, ClientCore, ClientStatus, quic::QuicClient};
use gavel_protocol::{Angle, Event, Input, Intent, Refusal};
use gavel_sim::defs::Verb;
use glam::Vec3;

use super::{PATIENCE, Server};

const FRAME: Duration = Duration::from_millis(16);
/// How near to its goal a walk ends, in metres.
const ARRIVED: f32 = 0.3;

pub struct Player {
    client: QuicClient,
    input: Input,
    events: Vec<Event>,
}

impl Player {
    pub async fn join(server: &Server, name: &str) -> Self {
        let core = ClientCore::new(ClientConfig::new(name));
        let client = server.dialer(server.quic).connect(core).await.unwrap();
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
        let now = self.client.now();
        self.events.extend(self.client.core_mut().frame(self.input, now).events.iter().cloned());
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
