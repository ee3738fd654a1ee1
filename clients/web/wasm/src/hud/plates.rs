//! The names over other characters' heads.

use gavel_client_sim::{Drawn, Frame};
use gavel_protocol::{ClassId, EntityKind};
use glam::Vec3;
use serde::Serialize;
use tsify::Tsify;

use super::{Room, words::title};

/// The nearest so many have a plate.
const MAX_PLATES: usize = 16;
const RANGE: f32 = 45.0;
/// From the top of the head to the plate.
const LIFT: f32 = 0.25;

#[derive(Debug, Serialize, Tsify)]
pub(super) struct Plate {
    pub name: String,
    at: [f32; 3],
    /// Of its team, as 0xRRGGBB.
    colour: Option<u32>,
    ally: bool,
    /// From 0 to 1.
    health: f32,
    distance: f32,
}

/// Those of the living whose head or middle is in plain sight of the eyes, the furthest first.
pub(super) fn view(room: &Room, frame: &Frame) -> Vec<Plate> {
    let (Some(camera), Some(space)) = (frame.camera, room.space()) else { return Vec::new() };
    let own_team = room.client.predicted().and_then(|me| me.team());
    let is_other = |it: &&Drawn| {
        let state = &it.state;
        state.kind == EntityKind::Character && state.health > 0 && state.player != Some(room.me)
    };
    let mut others: Vec<(f32, &Drawn)> = (frame.entities.iter().filter(is_other))
        .map(|it| (it.position.distance(camera.eye), it))
        .filter(|&(distance, _)| distance <= RANGE)
        .collect();
    others.sort_by(|a, b| a.0.total_cmp(&b.0));
    let plates = others.into_iter().filter_map(|(distance, it)| {
        let (state, height) = (&it.state, it.size?.y);
        let is_seen = |share| space.is_clear(camera.eye, it.position + Vec3::Y * height * share);
        (is_seen(0.9) || is_seen(0.5)).then(|| Plate {
            name: match state.player.and_then(|id| room.player(id)) {
                Some(player) => player.name.clone(),
                None => title(&room.rules.classes()[ClassId(state.def)].name),
            },
            at: (it.position + Vec3::Y * (height + LIFT)).into(),
            colour: room.colour(state.team),
            ally: own_team.is_some() && state.team == own_team,
            health: state.health as f32 / state.max_health.max(1) as f32,
            distance,
        })
    });
    let mut plates: Vec<Plate> = plates.take(MAX_PLATES).collect();
    plates.reverse();
    plates
}
