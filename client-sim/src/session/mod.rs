//! A player's session, as a game sees it: controls and actions by name go in, and a status, a camera
//! and the view model come out. Every kit is this, carried across a language's boundary.

mod camera;
mod controls;
#[cfg(feature = "quic")]
mod native;
mod request;
mod update;

use std::{mem, sync::Arc, time::Duration};

use gavel_protocol::{
    AbilityId, Blocker, BlockerKind, EntityKind, Event, Intent, IntentSeq, Refusal,
    stream::ResumeSecret,
};
use gavel_sim::{Rules, defs::Verb};

use self::camera::CameraRig;
pub(crate) use self::controls::name_controls;
#[cfg(feature = "quic")]
pub use self::native::{Address, NativeClient, Panicked};
pub use self::{
    camera::{CameraMode, CameraView},
    controls::{CONTROLS, ControlExtra, ControlHelp, Controls, control_help, extras},
    request::{Request, Subject},
    update::{Answer, Closed, FrameView, Status, Update},
};
#[cfg(feature = "quic")]
pub use crate::quic::Transport;
use crate::{
    ClientCore, ClientStatus, Frame, IntentError,
    core::{is_answer, lost_refusal, shedding},
    view::ViewModel,
};

/// Events that may wait for an update. One more pushes out the oldest, unless that is an answer.
const MAX_UNDRAWN_EVENTS: usize = 4096;

/// It is given the [`ClientCore`] at each call, since a driver owns that.
#[derive(Debug, Default)]
pub struct Session {
    pub controls: Controls,
    /// The newest frame, with the events of all since the last update.
    frame: Frame,
    /// As of the last update that had something to show.
    model: Option<ViewModel>,
    rig: CameraRig,
    status: Status,
    camera: CameraView,
    /// The entities of `model`: each one's id, and what it is.
    shown: Vec<(u32, EntityKind, u16)>,
    /// Answers to the intents that were never sent, and how many of those there have been.
    unsent: (Vec<Answer>, u16),
    /// The count of snapshots, if they were overdue at the last update.
    overdue: Option<u64>,
    updated_at: Duration,
    secret: Option<ResumeSecret>,
}

/// A name that is not among [`CONTROLS`].
#[derive(Debug, thiserror::Error)]
#[error("there is no control {0:?}; there are {all}", all = CONTROLS.iter().map(|it| it.0).collect::<Vec<_>>().join(", "))]
pub struct UnknownControl(String);

impl Session {
    /// Once a frame. It makes the commands that are due, and takes what [`Self::model`] then shows.
    pub fn update(&mut self, core: &mut ClientCore, now: Duration) -> Update {
        self.advance(core, now);
        let seconds = now.saturating_sub(mem::replace(&mut self.updated_at, now)).as_secs_f32();
        let mut update = Update::default();
        let is_ready = is_ready(core);
        if is_ready && let Some(model) = ViewModel::new(core, self.frame.clone()) {
            update.new_game = self.rules().is_none_or(|it| !Arc::ptr_eq(it, &model.rules));
            self.frame.events.clear();
            self.frame.reloaded = false;
            self.frame.camera.iter_mut().for_each(|it| it.cut = false);
            self.camera = self.rig.place((core, &model), &self.controls, seconds);
            self.track_entities(&model, &mut update);
            self.model = Some(model);
        } else if let Some(model) = &mut self.model {
            // The last game stands still until the next can be drawn whole.
            model.frame.events = self.frame.events.extract_if(.., |it| is_answer(it)).collect();
            model.frame.props.iter_mut().for_each(|it| it.fired.clear());
            model.frame.camera.iter_mut().for_each(|it| it.cut = false);
            self.camera.cut = false;
        }
        // A stall of this process makes them overdue too, but only until it has read what came.
        let snapshots = core.is_waiting(now).then_some(core.stats().snapshots);
        let is_waiting =
            mem::replace(&mut self.overdue, snapshots).is_some_and(|it| Some(it) == snapshots);
        (self.status, update.closed) = match core.status() {
            ClientStatus::Closed(close) => (Status::Closed, Some(close.into())),
            ClientStatus::Resuming(_) if self.model.is_none() => (Status::Connecting, None),
            ClientStatus::Resuming(close) => (Status::Resuming, Some(close.into())),
            ClientStatus::Joining => (Status::Connecting, None),
            ClientStatus::Playing if !is_ready => (self.status, None),
            ClientStatus::Playing if is_waiting => (Status::Waiting, None),
            ClientStatus::Playing => (Status::Playing, None),
        };
        if let Some(ViewModel { frame, rules, me, .. }) = &self.model {
            update.answers.extend(frame.events.iter().filter_map(|it| Answer::of(it, rules)));
            (update.player, update.room) = (Some(me.0), core.room().map(str::to_owned));
        }
        update.answers.append(&mut self.unsent.0);
        self.secret = core.secret();
        let round_trip = core.round_trip().map(|it| it.as_secs_f32());
        Update { status: self.status, camera: self.camera, round_trip, ..update }
    }

    /// Makes the commands that are due, for a game that is not drawing. Events wait for an update.
    pub fn advance(&mut self, core: &mut ClientCore, now: Duration) {
        let (mut events, reloaded) = (mem::take(&mut self.frame.events), self.frame.reloaded);
        let was_cut = self.frame.camera.is_some_and(|it| it.cut);
        self.frame.clone_from(core.frame(self.controls.input(), now));
        self.controls.observe(core, &self.frame);
        self.frame.camera.iter_mut().for_each(|it| it.cut |= was_cut);
        if core.view().is_none() && matches!(core.status(), ClientStatus::Closed(_)) {
            // No frame will bring them.
            events.extend(std::iter::from_fn(|| core.poll_event()).map(|it| it.1));
        }
        // After a reload their ids are the old game's.
        let excess = match self.frame.reloaded {
            true => events.len(),
            false => events.len().saturating_sub(MAX_UNDRAWN_EVENTS),
        };
        events.retain(shedding(excess));
        events.append(&mut self.frame.events);
        (self.frame.events, self.frame.reloaded) = (events, reloaded || self.frame.reloaded);
    }

    /// For a game that nobody is looking at: forgets the events that would be stale when drawn.
    pub fn skip_events(&mut self) {
        let lasts = |it: &Event| matches!(it, Event::Message { .. } | Event::AbilityEnded { .. });
        self.frame.events.retain(|it| lasts(it) || is_answer(it));
    }

    /// What the last update showed. None until it has joined; after that it outlasts the connection.
    pub fn model(&self) -> Option<&ViewModel> {
        self.model.as_ref()
    }

    /// [`ClientCore::secret`], as of the last update.
    pub fn secret(&self) -> Option<ResumeSecret> {
        self.secret
    }

    /// Puts one of [`CONTROLS`] down, or lets it up. Gives the number of the intent that it made, if any.
    pub fn set_control(
        &mut self,
        core: &mut ClientCore,
        control: &str,
        is_down: bool,
    ) -> Result<Option<u32>, UnknownControl> {
        if CONTROLS.iter().all(|it| it.0 != control) {
            return Err(UnknownControl(control.to_owned()));
        }
        let intent = match is_down {
            true => self.controls.press(control, core, &self.frame),
            false => self.controls.release(control),
        };
        Ok(intent.map(|it| self.give(core, it)))
    }

    /// For a window that loses the focus. Nothing is thrown, and a held ability is cancelled.
    pub fn release_all(&mut self, core: &mut ClientCore) {
        self.controls.release_all().into_iter().for_each(|it| _ = self.give(core, it));
    }

    /// Asks for an action by name. An update brings the answer that has the number returned.
    pub fn act(&mut self, core: &mut ClientCore, request: &Request) -> u32 {
        match self.resolve(core, request) {
            Ok(intent) => self.give(core, intent),
            Err(refusal) => self.refuse(&refusal),
        }
    }

    /// The same, for an intent that the view model offered.
    pub fn give(&mut self, core: &mut ClientCore, intent: Intent) -> u32 {
        self.try_give(core, intent).map(|it| it.0.into()).unwrap_or_else(|error| {
            let actions = self.rules().map(|it| it.actions());
            let actions = actions.filter(|it| it.get(intent.action).is_some());
            let action = actions.map_or("", |it| it.name(intent.action));
            self.refuse(&match error {
                IntentError::NotPlaying => lost_refusal(action),
                IntentError::QueueFull => {
                    Refusal::new(action, vec![Blocker::new(BlockerKind::Busy, "other intents")])
                }
            })
        })
    }

    /// Like [`Self::give`], but one that cannot be sent is an error, and has no answer.
    pub fn try_give(
        &mut self,
        core: &mut ClientCore,
        mut intent: Intent,
    ) -> Result<IntentSeq, IntentError> {
        let (seen, current) = self.rules().zip(core.rules()).ok_or(IntentError::NotPlaying)?;
        // The game has changed since the last update, so the caller's ids may mean other things.
        if !Arc::ptr_eq(seen, current) {
            intent.outdate();
        }
        core.give_intent(intent)
    }

    /// The intent that a request stands for just now.
    pub fn resolve(&self, core: &ClientCore, request: &Request) -> Result<Intent, Refusal> {
        let rules = self.rules().ok_or_else(|| lost_refusal(&request.action))?;
        let mut intent = request.intent(rules)?;
        let is_named = matches!(request.subject, Subject::Name(_));
        if is_named && intent.action == Verb::UseAbility.id() && intent.target.is_none() {
            let def = rules.abilities().get(AbilityId(intent.subject));
            intent.target = def.and_then(|it| controls::target(it.aimed?, core, &self.frame));
        }
        Ok(intent)
    }

    /// Sends chat, or one of the game's own messages. Gives the answer if it is refused here.
    pub fn send(
        &self,
        core: &mut ClientCore,
        (action, body): (&str, &[u8]),
        now: Duration,
    ) -> Option<Answer> {
        let refusal = core.send_message(action, body, now).err()?;
        Some(self.answer(0, &refusal))
    }

    fn rules(&self) -> Option<&Arc<Rules>> {
        self.model.as_ref().map(|it| &it.rules)
    }

    /// Its number is above any that the core gives.
    fn refuse(&mut self, refusal: &Refusal) -> u32 {
        self.unsent.1 = self.unsent.1.wrapping_add(1);
        let number = (1 << u16::BITS) + u32::from(self.unsent.1);
        let answer = self.answer(number, refusal);
        self.unsent.0.push(answer);
        number
    }

    fn answer(&self, number: u32, refusal: &Refusal) -> Answer {
        Answer::refused(number, refusal, &self.rules().cloned().unwrap_or_default())
    }

    fn track_entities(&mut self, model: &ViewModel, update: &mut Update) {
        let states = model.frame.entities.iter().map(|it| &it.state);
        let mut now: Vec<_> = states.map(|it| (it.id.0, it.kind, it.def)).collect();
        now.sort_unstable_by_key(|it| it.0);
        let missing = |all: &[(u32, EntityKind, u16)], from: &[(u32, EntityKind, u16)]| {
            let has = |it: &(u32, _, _)| {
                from.binary_search_by_key(&it.0, |it| it.0).is_ok_and(|place| from[place] == *it)
            };
            all.iter().filter(|it| update.new_game || !has(it)).map(|it| it.0).collect()
        };
        (update.left, update.entered) = (missing(&self.shown, &now), missing(&now, &self.shown));
        self.shown = now;
    }
}

/// Whether a frame would be whole. The own pawn's state may take a few snapshots to arrive.
fn is_ready(core: &ClientCore) -> bool {
    let has_pawn = || core.entities().iter().any(|it| it.player == core.player());
    core.view().is_some() && (core.predicted().is_some() || !has_pawn())
}
