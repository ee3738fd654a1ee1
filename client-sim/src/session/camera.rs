//! Where to look from, for the living, the dead and spectators alike.

use gavel_protocol::{Angle, EntityKind, look_direction, to_metres};
use glam::Vec3;
use serde::Serialize;

use super::{Controls, controls::is_watching};
use crate::{ClientCore, Drawn, view::ViewModel};

/// In metres, from a body to the camera that follows it.
const CHASE_DISTANCE: f32 = 4.0;
/// The chase camera's pitch: how far below the aim, and its limits.
const CHASE_TILT: f32 = 0.3;
const CHASE_PITCH: (f32, f32) = (-1.4, 0.6);
/// How high above a corpse's feet the camera looks.
const CORPSE_HEIGHT: f32 = 0.7;
/// The share of the way that the chase camera has left to rise after a second.
const RISE_DECAY: f32 = 0.0025;
const OVERVIEW_PITCH: f32 = -0.8;
const MAX_OVERVIEW_DISTANCE: f32 = 120.0;

/// The camera to draw with. There always is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct CameraView {
    pub mode: CameraMode,
    pub position: Vec3,
    /// In radians: turn by the yaw about Y, and then by the pitch. They include recoil.
    pub yaw: f32,
    pub pitch: f32,
    /// The entity that it looks out of, or follows. Hide it only in `first_person`.
    pub entity: Option<u32>,
    /// It has jumped here, so do not blend from the last frame.
    pub cut: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum CameraMode {
    FirstPerson,
    /// Photo mode.
    Free,
    Cutscene,
    /// Around the place where the player died.
    Dead,
    /// Behind the player whom a spectator follows.
    Following,
    /// Above the level, with nobody to follow.
    #[default]
    Overview,
}

#[derive(Debug, Default)]
pub(super) struct CameraRig {
    last: CameraView,
    /// Where the own pawn last was, since a corpse may go before the next life begins.
    feet: Option<Vec3>,
    /// How far the chase camera has risen over a wall behind it, from 0 to 1.
    rise: f32,
}

impl CameraRig {
    /// `seconds` have passed since the last frame.
    pub fn place(
        &mut self,
        (core, model): (&ClientCore, &ViewModel),
        controls: &Controls,
        seconds: f32,
    ) -> CameraView {
        let (frame, pawn, aim) = (&model.frame, model.pawn(), controls.angles());
        let is_followed = |it: &&Drawn| {
            let (state, followed) = (&it.state, controls.followed());
            state.kind == EntityKind::Character && followed.is_some() && state.player == followed
        };
        self.feet = pawn.map(|it| it.position).or(self.feet).filter(|_| !is_watching(core));
        let shot = frame.hud.story.cutscene.as_ref().and_then(|it| it.shot.camera);
        let eyes = frame.camera.filter(|it| it.free || frame.hud.alive);
        let (mode, subject, (position, yaw, pitch)) = if let Some((from, at)) = shot {
            let way = to_metres(at - from);
            let (yaw, pitch) = ((-way.x).atan2(-way.z), way.y.atan2(way.x.hypot(way.z)));
            (CameraMode::Cutscene, None, (to_metres(from), yaw, pitch))
        } else if let Some(it) = eyes {
            let mode = if it.free { CameraMode::Free } else { CameraMode::FirstPerson };
            (mode, pawn, (it.eye, it.yaw.radians(), it.pitch.radians()))
        } else if let Some(feet) = self.feet {
            (CameraMode::Dead, pawn, self.chase(feet + Vec3::Y * CORPSE_HEIGHT, aim, core, seconds))
        } else if let Some(it) = frame.entities.iter().rfind(is_followed) {
            let head = it.position + Vec3::Y * it.size.map_or(CORPSE_HEIGHT, |size| size.y * 0.95);
            (CameraMode::Following, Some(it), self.chase(head, aim, core, seconds))
        } else {
            let (min, max) = model.rules.level().bounds();
            let reach = (max - min).with_y(0.0).max_element().min(MAX_OVERVIEW_DISTANCE);
            let position = min.midpoint(max).with_y(min.y) - ahead(aim.0, OVERVIEW_PITCH) * reach;
            (CameraMode::Overview, None, (position, aim.0, OVERVIEW_PITCH))
        };
        let entity = subject.map(|it| it.state.id.0);
        let cut = mode != self.last.mode
            || frame.camera.is_some_and(|it| it.cut)
            || mode == CameraMode::Following && entity != self.last.entity;
        self.last = CameraView { mode, position, yaw, pitch, entity, cut };
        self.last
    }

    fn chase(
        &mut self,
        focus: Vec3,
        (yaw, pitch): (f32, f32),
        core: &ClientCore,
        seconds: f32,
    ) -> (Vec3, f32, f32) {
        let known = core.room_state().zip(core.rules()).zip(core.view());
        let space = known.map(|((room, rules), view)| room.space(rules, view.tick()));
        let asked = (pitch - CHASE_TILT).clamp(CHASE_PITCH.0, CHASE_PITCH.1);
        let pitch_at = |rise: f32| asked + (CHASE_PITCH.0 - asked) * rise;
        let behind = |rise| focus - ahead(yaw, pitch_at(rise)) * CHASE_DISTANCE;
        let free = |rise| {
            space.as_ref().and_then(|it| it.ray(focus, behind(rise))).map_or(1.0, |it| it.fraction)
        };
        // With a wall behind, it rises to look down, or it would be inside the body.
        let wanted = [0.0, 0.5, 1.0].into_iter().find(|&it| free(it) > 0.5).unwrap_or(0.0);
        self.rise = wanted + (self.rise - wanted) * RISE_DECAY.powf(seconds);
        (focus.lerp(behind(self.rise), free(self.rise) * 0.9), yaw, pitch_at(self.rise))
    }
}

fn ahead(yaw: f32, pitch: f32) -> Vec3 {
    look_direction(Angle::from_radians(yaw), Angle::from_radians(pitch))
}
