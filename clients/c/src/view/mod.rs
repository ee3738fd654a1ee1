//! One frame, as the structs that C reads.

pub(crate) mod blockers;
pub(crate) mod events;
pub(crate) mod getters;
pub(crate) mod hud;
pub(crate) mod room;
pub(crate) mod story;
pub(crate) mod variables;
pub(crate) mod widgets;
pub(crate) mod world;

use std::{sync::Arc, time::Duration};

use gavel_client_sim::{ClientStats, ClientStatus, quic::QuicClient, view::ViewModel};
use gavel_protocol::Input;
use gavel_sim::Rules;

pub(crate) use self::getters::View;
use crate::{
    link::Ending,
    memory::growable,
    values::{GAVEL_NONE, GavelString, GavelVec3},
};

/// Finding the server, shaking hands, or downloading the game.
pub const GAVEL_STATUS_CONNECTING: u32 = 0;
pub const GAVEL_STATUS_PLAYING: u32 = 1;
/// For good. If the client had joined, what it last knew can still be read.
pub const GAVEL_STATUS_CLOSED: u32 = 2;
/// The connection was lost, and the client is making another. What it last knew can still be read,
/// and `close_reason` says what happened. When it plays again, `new_game` is set.
pub const GAVEL_STATUS_RESUMING: u32 = 3;

/// How the connection stands, where the camera is, and how much there is to read.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelFrame {
    pub size: u32,
    /// A `GAVEL_STATUS_*`.
    pub status: u32,
    /// Once closed: a key such as "room_full" or "no_answer". docs/programmer/c-library.md lists them.
    pub close_reason: GavelString,
    /// The same, for a player to read.
    pub close_message: GavelString,
    /// 1 in the first frame of a game, and of each reload: read the definitions and the triangles
    /// again, and forget the ids of the old ones.
    pub new_game: u32,
    /// The own player, or `GAVEL_NONE` until it has joined.
    pub player: u32,
    /// The own pawn's entity. While it is 0 there is no camera.
    pub pawn: u32,
    pub eye: GavelVec3,
    pub yaw: f32,
    pub pitch: f32,
    /// The pawn has just spawned or teleported: turn the controls to `yaw` and `pitch`.
    pub camera_cut: u32,
    /// The camera has left the body, for photo mode: draw the own pawn too.
    pub camera_free: u32,
    pub entity_count: u32,
    pub prop_count: u32,
    pub event_count: u32,
    pub player_count: u32,
    pub variable_count: u32,
    pub widget_count: u32,
}
growable!(GavelFrame);

/// What a poll copies from the core, so that the connection's thread is soon free again.
pub(crate) struct Sample {
    model: Option<ViewModel>,
    status: ClientStatus,
    stats: ClientStats,
    input_lead: Option<Duration>,
}

impl Sample {
    pub fn take(client: &mut QuicClient, input: Input) -> Self {
        let (now, core) = (client.now(), client.core_mut());
        let frame = core.frame(input, now).clone();
        Self {
            model: ViewModel::new(core, frame),
            status: core.status().clone(),
            stats: *core.stats(),
            input_lead: core.input_lead(),
        }
    }
}

impl View {
    /// Of a client that has not joined.
    pub fn outside(ending: Option<&Ending>) -> Self {
        let mut view = Self::default();
        (view.frame.status, view.frame.player) = (GAVEL_STATUS_CONNECTING, GAVEL_NONE);
        if let Some(ending) = ending {
            view.close(ending);
        }
        view
    }

    /// `before` is the rules of the last poll.
    pub fn new(sample: Sample, before: Option<Arc<Rules>>) -> Self {
        let mut view = Self::outside(None);
        view.frame.status = GAVEL_STATUS_PLAYING;
        if let Some(model) = &sample.model {
            view.add_world(&model.frame, &model.rules);
            view.add_events(model);
            view.add_hud(&model.frame.hud);
            view.add_story(&model.frame.hud, &model.rules);
            view.add_room(model, &sample);
            view.add_variables(model);
            view.add_widgets(model);
            view.frame.new_game = before.is_none_or(|it| !Arc::ptr_eq(&it, &model.rules)).into();
            view.sum_up(model);
        }
        if let ClientStatus::Closed(close) | ClientStatus::Resuming(close) = &sample.status {
            view.close(&close.into());
        }
        if matches!(sample.status, ClientStatus::Resuming(_)) {
            view.frame.status = GAVEL_STATUS_RESUMING;
        }
        Self { model: sample.model, ..view }
    }

    fn sum_up(&mut self, model: &ViewModel) {
        let frame = &mut self.frame;
        frame.player = model.me.0;
        frame.entity_count = self.entities.len() as u32;
        frame.prop_count = self.props.len() as u32;
        frame.event_count = self.events.len() as u32;
        frame.player_count = self.players.len() as u32;
        frame.variable_count = self.variables.len() as u32;
        frame.widget_count = self.widgets.len() as u32;
        if let Some((camera, pawn)) = model.frame.camera.zip(model.pawn()) {
            (frame.pawn, frame.eye) = (pawn.state.id.0, camera.eye.into());
            (frame.yaw, frame.pitch) = (camera.yaw.radians(), camera.pitch.radians());
            (frame.camera_cut, frame.camera_free) = (camera.cut.into(), camera.free.into());
        }
    }

    fn close(&mut self, ending: &Ending) {
        self.frame.status = GAVEL_STATUS_CLOSED;
        self.frame.close_reason = self.strings.keep(ending.reason);
        self.frame.close_message = self.strings.keep(&ending.message);
    }
}
