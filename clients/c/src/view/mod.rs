//! One frame, as the structs that C reads.

pub(crate) mod answers;
pub(crate) mod blockers;
pub(crate) mod events;
pub(crate) mod getters;
pub(crate) mod hud;
pub(crate) mod room;
pub(crate) mod story;
pub(crate) mod variables;
pub(crate) mod widgets;
pub(crate) mod world;

use std::time::Duration;

use gavel_client_sim::{
    ClientStats,
    session::{Closed, NativeClient, Update},
    view::ViewModel,
};

pub(crate) use self::getters::View;
use crate::{
    constants::Numbered,
    memory::growable,
    values::{GAVEL_NONE, GavelBool, GavelString, GavelText, GavelVec3, timer},
};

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
    pub new_game: GavelBool,
    /// The own player, or `GAVEL_NONE` until it has joined.
    pub player: u32,
    /// The own pawn's entity, or 0. `eye`, `yaw` and `pitch` are its own, or without one the camera's.
    pub pawn: u32,
    pub eye: GavelVec3,
    pub yaw: f32,
    pub pitch: f32,
    /// The pawn has just spawned or teleported: turn the controls to `yaw` and `pitch`.
    pub camera_cut: GavelBool,
    /// The camera has left the body, for photo mode: draw the own pawn too.
    pub camera_free: GavelBool,
    pub entity_count: u32,
    pub prop_count: u32,
    pub event_count: u32,
    pub player_count: u32,
    pub variable_count: u32,
    pub widget_count: u32,
    /// The camera to draw with, for the living, the dead and spectators alike. A `GAVEL_CAMERA_*`.
    pub camera_mode: u32,
    pub camera_position: GavelVec3,
    pub camera_yaw: f32,
    pub camera_pitch: f32,
    /// The entity that it looks out of or follows, or 0. Hide it only in first person.
    pub camera_entity: u32,
    /// How many entities have gone since the last poll. See `gavel_get_left`.
    pub left_count: u32,
    /// The 90th percentile of recent round trips, or -1.
    pub round_trip: f32,
    /// The `GAVEL_TRANSPORT_*` in use, or 0.
    pub transport: u32,
    /// `close_message` in its two parts: for the player, and for a developer or from an admin.
    pub close_sentence: GavelText,
    pub close_detail: GavelString,
    /// The room's name, once it has joined.
    pub room: GavelString,
    /// Keep it as you would a password. With it in its options, a later run takes the same seat.
    pub secret: GavelString,
    /// The camera has jumped to its place, so do not blend from the last frame.
    pub camera_jumped: GavelBool,
    pub answer_count: u32,
}
growable!(GavelFrame);

/// What a poll learns from the client's thread.
pub(crate) struct Sample {
    pub update: Update,
    pub stats: ClientStats,
    pub input_lead: Option<Duration>,
}

impl View {
    pub fn new(client: &NativeClient, sample: &Sample) -> Self {
        let (mut view, update) = (Self::default(), &sample.update);
        let (camera, secret) = (update.camera, client.session.secret().map(|it| it.expose()));
        view.frame = GavelFrame {
            status: update.status.number(),
            new_game: update.new_game.into(),
            player: update.player.unwrap_or(GAVEL_NONE),
            eye: camera.position.into(),
            yaw: camera.yaw,
            pitch: camera.pitch,
            camera_mode: camera.mode.number(),
            camera_position: camera.position.into(),
            camera_yaw: camera.yaw,
            camera_pitch: camera.pitch,
            camera_entity: camera.entity.unwrap_or(0),
            camera_jumped: camera.cut.into(),
            answer_count: update.answers.len() as u32,
            left_count: update.left.len() as u32,
            round_trip: timer(update.round_trip),
            transport: client.transport().map_or(0, Numbered::number),
            room: view.strings.keep(update.room.as_deref().unwrap_or_default()),
            secret: view.strings.keep(&secret.unwrap_or_default()),
            ..GavelFrame::default()
        };
        view.left.clone_from(&update.left);
        view.add_answers(&update.answers);
        if let Some(model) = client.session.model() {
            view.add_world(model, &update.entered);
            view.add_events(model);
            view.add_hud(&model.frame.hud);
            view.add_story(&model.frame.hud, &model.rules);
            view.add_room(model, sample);
            view.add_variables(model);
            view.add_widgets(model);
            view.sum_up(model);
        }
        if let Some(Closed { reason, sentence, detail }) = &update.closed {
            let (frame, strings) = (&mut view.frame, &mut view.strings);
            frame.close_reason = strings.keep(reason);
            frame.close_message = strings.keep(&match detail.as_str() {
                "" => sentence.text.clone(),
                _ => format!("{sentence} ({detail})"),
            });
            (frame.close_sentence, frame.close_detail) =
                (strings.text(sentence), strings.keep(detail));
        }
        view
    }

    fn sum_up(&mut self, model: &ViewModel) {
        let frame = &mut self.frame;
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
}
