//! Where the own pawn is drawn: between its last two predicted ticks, with corrections eased in.

use std::time::Duration;

use gavel_protocol::{EntityId, Input, Moment, to_metres};
use gavel_sim::Character;
use glam::Vec3;

use super::{Camera, Drawn};
use crate::core::match_state::MatchState;

/// The time in which half of an error is worked off.
const HALF_LIFE_SECONDS: f32 = 0.05;
/// A larger error, in metres, is shown at once: gliding that far would pass through walls.
const MAX_SMOOTHED: f32 = 2.0;

#[derive(Debug, Default)]
pub(in crate::core) struct OwnPawn {
    /// The pawn that the last frame showed, and its count of teleports.
    shown: Option<(EntityId, u8)>,
    error: Vec3,
    drawn_at: Duration,
}

fn identity(me: &Character) -> Option<(EntityId, u8)> {
    Some((me.entity()?, me.warps()))
}

impl OwnPawn {
    pub fn absorb(&mut self, error: Vec3) {
        self.error += error;
        if self.error.length() > MAX_SMOOTHED {
            self.error = Vec3::ZERO;
        }
    }

    /// Until the renderer has been told of a new pawn, its controls still face the old one's way.
    pub fn steer(&self, mut input: Input, me: Option<&Character>) -> Input {
        if let Some(me) = me.filter(|me| identity(me) != self.shown) {
            (input.yaw, input.pitch) = (me.yaw(), me.pitch());
        }
        input
    }

    pub fn draw(
        &mut self,
        me: &Character,
        input: Input,
        game: &MatchState,
        now: Duration,
    ) -> Option<(Drawn, Camera)> {
        let Input { yaw, pitch, .. } = self.steer(input, Some(me));
        let cut = std::mem::replace(&mut self.shown, identity(me)) != self.shown;
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.drawn_at, now)).as_secs_f32();
        self.error *= if cut { 0.0 } else { 0.5f32.powf(elapsed / HALF_LIFE_SECONDS) };

        let state = me.view(Some(game.player), &game.rules)?;
        // At the moment that the next command is made, it is drawn where that command starts.
        let yet_to_go = to_metres(state.velocity) * (1.0 - game.inputs.tick_progress(now));
        let offset = self.error - yet_to_go;
        let pitch = pitch.clamped_to_vertical();
        let lens = me.photo_offset();
        let (body_yaw, body_pitch) =
            if me.is_alive() && lens.is_none() { (yaw, pitch) } else { (state.yaw, state.pitch) };
        let moment = Moment::at(me.clock()).offset(game.inputs.tick_progress(now) - 1.0);
        let size = game.rules.body_size(&state);
        let drawn = Drawn {
            position: me.position() + offset,
            yaw: body_yaw,
            pitch: body_pitch,
            size,
            posture: me.posture(),
            carrying: me.carried().map(|it| it.object),
            progress: state.action.map_or(0.0, |it| it.progress(moment, me.clock())),
            state,
        };
        let eye = me.eye(&game.rules) + offset + lens.unwrap_or_default();
        // After a cut the caller takes its aim from the camera, and that must be without the kick.
        let (yaw, pitch) =
            if cut { (yaw, pitch) } else { me.with_recoil((yaw, pitch), &game.rules) };
        Some((drawn, Camera { eye, yaw, pitch, cut, free: lens.is_some() }))
    }
}
