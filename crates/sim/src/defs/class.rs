//! Character classes.

use gavel_protocol::{AbilityId, EffectId, IdSet, PickupId, TagId, Text, WeaponId};
use serde::{Deserialize, Serialize};

use super::Relevance;
use crate::movement::MoveParams;

/// What a character starts each life with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassDef {
    pub name: Text,
    /// By attribute id: a pool's first value, or a stat's base.
    pub(crate) attributes: Vec<f32>,
    pub abilities: Vec<AbilityId>,
    pub weapons: Vec<WeaponId>,
    pub(crate) effects: Vec<EffectId>,
    pub tags: IdSet<TagId>,
    /// Players may choose it.
    pub playable: bool,
    /// A thing to break: it has no kills, score or team.
    pub object: bool,
    pub relevance: Relevance,
    pub gait: Gait,
    pub(crate) agility: Agility,
    pub(crate) move_params: MoveParams,
}

impl ClassDef {
    pub fn move_params(&self) -> &MoveParams {
        &self.move_params
    }

    /// Half the side of the body's square footprint.
    pub fn half_width(&self) -> f32 {
        self.move_params.half_width
    }

    /// In metres.
    pub fn height(&self, crouched: bool) -> f32 {
        if crouched { self.gait.crouch_height } else { self.gait.height }
    }

    pub(crate) fn height_in(&self, posture: Posture) -> f32 {
        match posture {
            Posture::Standing => self.gait.height,
            Posture::Crouching => self.gait.crouch_height,
            Posture::Crawling => self.gait.crawl_height,
            Posture::Sitting => self.gait.sit_height,
        }
    }

    /// The highest that a jump gets within `seconds`.
    pub fn jump_rise(&self, seconds: f32) -> f32 {
        let MoveParams { jump_speed, gravity, .. } = self.move_params;
        let time = seconds.min(jump_speed / gravity);
        (jump_speed - gravity * time / 2.0) * time
    }

    /// How far the eyes are above the feet. Shots start there.
    pub(crate) fn eye_height(&self, posture: Posture) -> f32 {
        self.height_in(posture) * 0.9
    }
}

/// A pickup that a character may leave when it dies.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Loot {
    pub pickup: PickupId,
    pub chance: f32,
}

/// A class's speeds and postures.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gait {
    pub walk_speed: f32,
    pub sprint_speed: f32,
    pub(crate) crouch_speed: f32,
    pub(crate) crawl_speed: f32,
    /// The most speed while aiming or blocking.
    pub(crate) braced_speed: f32,
    pub height: f32,
    pub(crate) crouch_height: f32,
    pub(crate) crawl_height: f32,
    pub(crate) sit_height: f32,
    /// Stamina each second.
    pub(crate) sprint_cost: f32,
    /// The stamina needed to start a sprint, so that a tired one does not stutter.
    pub(crate) sprint_needs: f32,
    /// Steering in the air slows it to its own speed, even the way that it is already flying.
    pub air_braking: bool,
}

/// How a body is held, which decides its height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Posture {
    #[default]
    Standing,
    Crouching,
    Crawling,
    Sitting,
}

/// How a class vaults, climbs and slides. Costs are stamina.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agility {
    /// How far in front of the body an obstacle may be.
    pub(crate) ledge_reach: f32,
    pub(crate) vault_height: f32,
    pub(crate) vault_depth: f32,
    pub(crate) vault_speed: f32,
    pub(crate) vault_cost: f32,
    pub(crate) climb_height: f32,
    pub(crate) climb_speed: f32,
    pub(crate) climb_cost: f32,
    /// The speed that it must have to slide, and the speed at which the slide begins.
    pub(crate) slide_needs: f32,
    pub(crate) slide_speed: f32,
    /// The speed that a slide loses each second.
    pub(crate) slide_friction: f32,
    pub(crate) slide_cost: f32,
}
