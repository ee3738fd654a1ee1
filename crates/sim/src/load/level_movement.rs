//! A level that was made for other movement changes that of the game's classes.

use super::outcomes::MAX_SPEED;
use crate::{
    MoveParams,
    data::Value,
    defs::{Agility, ClassDef, FallRules, Gait, LevelMovement},
};

pub(super) fn load(table: Value) -> LevelMovement {
    let fields = table.fields();
    let number = |key| fields.get(key).number();
    LevelMovement {
        gravity: number("gravity"),
        air_braking: fields.get("air_braking").flag(),
        walk_speed: number("walk_speed"),
        jump_height: number("jump_height"),
        step_height: number("step_height"),
        slope_limit: number("slope_limit"),
        width: number("width"),
        height: number("height"),
        safe_fall_speed: number("safe_fall_speed"),
        fall_damage: number("fall_damage"),
    }
}

impl LevelMovement {
    pub(super) fn fitted(&self, class: &ClassDef) -> ClassDef {
        let mut class = class.clone();
        if class.playable {
            self.fit_playable(&mut class.gait, &mut class.agility, &mut class.move_params);
        }
        if !class.object {
            self.fit_any(&mut class.gait, &mut class.move_params);
        }
        class
    }

    /// What holds for every class that moves.
    pub(super) fn fit_any(&self, gait: &mut Gait, move_params: &mut MoveParams) {
        if self.gravity.or(self.jump_height).is_some() {
            let own = move_params.jump_speed * move_params.jump_speed / (2.0 * move_params.gravity);
            let height = own.max(self.jump_height.unwrap_or(0.0));
            move_params.gravity = self.gravity.unwrap_or(move_params.gravity);
            move_params.jump_speed = (2.0 * move_params.gravity * height).sqrt();
        }
        move_params.step_height =
            move_params.step_height.max(self.step_height.unwrap_or(0.0)).min(gait.height);
        let steepest = self.slope_limit.map_or(1.0, |degrees| libm::cosf(degrees.to_radians()));
        move_params.min_ground_normal_y = move_params.min_ground_normal_y.min(steepest);
        gait.air_braking = self.air_braking.unwrap_or(gait.air_braking);
    }

    /// What only players need, so that a slow or huge enemy stays so.
    pub(super) fn fit_playable(
        &self,
        gait: &mut Gait,
        agility: &mut Agility,
        move_params: &mut MoveParams,
    ) {
        let Gait { height, crouch_height, crawl_height, sit_height, .. } = gait;
        for posture in [height, crouch_height, crawl_height, sit_height] {
            *posture = posture.min(self.height.unwrap_or(f32::MAX));
        }
        move_params.half_width = move_params.half_width.min(self.width.unwrap_or(f32::MAX) / 2.0);
        let own = gait.walk_speed;
        if let Some(least) = self.walk_speed.filter(|&least| own > 0.0 && own < least) {
            for slower in [&mut gait.crouch_speed, &mut gait.crawl_speed, &mut gait.braced_speed] {
                *slower = (*slower * least / own).min(MAX_SPEED);
            }
            let Agility { slide_needs, slide_speed, .. } = agility;
            for faster in [&mut gait.walk_speed, &mut gait.sprint_speed, slide_needs, slide_speed] {
                *faster = (*faster + least - own).min(MAX_SPEED);
            }
        }
    }

    pub(super) fn fit_falls(&self, fall: &mut FallRules) {
        fall.safe_speed = self.safe_fall_speed.unwrap_or(fall.safe_speed);
        fall.per_speed = self.fall_damage.unwrap_or(fall.per_speed);
    }
}
