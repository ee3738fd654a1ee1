//! A client core with a driver that wakes only when the core asks, or when something arrives.

use std::time::Duration;

use gavel_ai::{Behavior, Brain};
use gavel_client_sim::{
    ClientConfig, ClientCore, ClientStatus, Frame,
    bots::senses,
    session::{FrameView, Session},
};
use gavel_protocol::{
    Angle, Close, CloseReason, Event, Input, InputPacket, Intent, IntentSeq, Tick,
};

use crate::{Link, Meaning};

/// Who holds the controls.
pub enum Controller {
    Hold(Input),
    /// Walks in a small circle, so that every tick's input differs.
    Circle,
    Brain(Brain),
    /// Asks for a frame every `frame_time`, steering by the one before.
    Render(Renderer),
    /// Updates a session every `frame_time`, as a kit does, and keeps each frame.
    Session(Box<Session>, Vec<FrameView>),
}

pub const FRAME: Duration = Duration::from_millis(8);
type Renderer = Box<dyn FnMut(&Frame, &mut ClientCore) -> Input>;

impl Controller {
    pub fn idle() -> Self {
        Self::Hold(Input::default())
    }

    pub fn render(steer: impl FnMut(&Frame, &mut ClientCore) -> Input + 'static) -> Self {
        Self::Render(Box::new(steer))
    }

    pub fn session() -> Self {
        Self::Session(Box::default(), Vec::new())
    }

    pub fn bot(behavior: Behavior, seed: usize) -> Self {
        Self::Brain(Brain::new(behavior, seed as u64))
    }

    fn steer(&mut self, client: &mut ClientCore, tick: Tick) -> Input {
        match (self, senses(client, tick, None, &[])) {
            (Self::Hold(input), ..) => *input,
            (Self::Circle, ..) => {
                Input::looking(Angle::from(tick.0.wrapping_mul(200) as u16), Angle::default())
                    .moving(127, 0)
            }
            (Self::Brain(brain), Some(senses)) => {
                let decision = brain.think(&senses);
                for intent in decision.intents {
                    client.give_intent(intent).expect("room for a bot's intent");
                }
                decision.input
            }
            (Self::Brain(_) | Self::Render(_) | Self::Session(..), ..) => Input::default(),
        }
    }
}

/// Turns an honest packet into the ones that are sent in its place.
type Tamper = Box<dyn FnMut(InputPacket) -> Vec<InputPacket>>;

pub struct Peer {
    pub core: ClientCore,
    pub controller: Controller,
    pub events: Vec<Event>,
    /// While set, it neither reads nor writes.
    pub frozen: bool,
    /// How fast its clock runs. Set it before it joins.
    pub clock_speed: f64,
    pub tamper: Option<Tamper>,
    pub frame_time: Duration,
    /// The last that a renderer drew.
    pub frame: Frame,
    wake: Option<Duration>,
    next_frame: Duration,
}

impl Peer {
    pub(super) fn new(config: ClientConfig, controller: Controller) -> Self {
        Self {
            core: ClientCore::new(config),
            controller,
            events: Vec::new(),
            frozen: false,
            clock_speed: 1.0,
            tamper: None,
            frame_time: FRAME,
            wake: Some(Duration::ZERO),
            frame: Frame::default(),
            next_frame: Duration::ZERO,
        }
    }

    pub(super) fn resume(&mut self) {
        self.core.handle_close(CloseReason::ConnectionLost.into());
        assert!(self.core.resume(), "{:?}", self.core.status());
        self.wake = Some(Duration::ZERO);
    }

    pub fn is_alive(&self) -> bool {
        self.core.character().is_some_and(|character| character.is_alive())
    }

    pub fn close(&self) -> Option<&Close> {
        match self.core.status() {
            ClientStatus::Closed(close) => Some(close),
            _ => None,
        }
    }

    pub fn give(&mut self, action: &str) -> IntentSeq {
        let action = self.core.rules().unwrap().actions().id(action).expect("a known action");
        self.core.give_intent(Intent::new(action)).unwrap()
    }

    /// The intents answered so far, either way.
    pub fn answered(&self) -> Vec<IntentSeq> {
        self.events.iter().filter_map(|event| Meaning::of(event).answers).collect()
    }

    pub fn count(&self, matches: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| matches(event)).count()
    }

    pub(super) fn run(&mut self, link: &mut Link, now: Duration) {
        // Its clock shares no origin with the server's.
        let local = Duration::from_secs(1000) + now.mul_f64(self.clock_speed);
        if self.frozen {
            return;
        }
        let has_arrived = link.deliver_down(&mut self.core, now, local, |_| Ok(())) == Ok(true);
        if !has_arrived && self.wake.is_none_or(|at| at > local) {
            return;
        }
        if !matches!(self.controller, Controller::Session(..)) {
            self.events.extend(std::iter::from_fn(|| self.core.poll_event()).map(|it| it.1));
        }
        self.play(local);
        if let Some(bytes) = self.core.poll_stream() {
            link.up.write(&bytes, now);
        }
        match (self.core.poll_datagram(local), &mut self.tamper) {
            (Some(datagram), Some(tamper)) => {
                let mut packet = InputPacket::default();
                packet.decode(&datagram).unwrap();
                tamper(packet).iter().for_each(|it| link.up.send_datagram(it.encode(), now));
            }
            (Some(datagram), None) => link.up.send_datagram(datagram, now),
            (None, _) => {}
        }
        let is_rendering =
            matches!(self.controller, Controller::Render(_) | Controller::Session(..));
        let next_frame = is_rendering.then_some(self.next_frame);
        self.wake = self.core.next_wake(local).into_iter().chain(next_frame).min();
        assert!(self.wake.is_none_or(|at| at > local), "a driver would spin");
    }

    fn play(&mut self, now: Duration) {
        match &mut self.controller {
            Controller::Render(_) | Controller::Session(..) if now < self.next_frame => return,
            Controller::Render(steer) => {
                let input = steer(&self.frame, &mut self.core);
                self.frame.clone_from(self.core.frame(input, now));
            }
            Controller::Session(session, frames) => {
                let update = session.update(&mut self.core, now);
                frames.push(FrameView::new(update, session.model()));
            }
            Controller::Hold(_) | Controller::Circle | Controller::Brain(_) => {
                while let Some(tick) = self.core.due_command(now) {
                    let input = self.controller.steer(&mut self.core, tick);
                    self.core.give_input(input, now);
                }
                return;
            }
        }
        self.next_frame = now + self.frame_time;
    }
}
