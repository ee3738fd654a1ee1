//! The names over other characters and plain entities.

use gavel_client_sim::{ClientCore, Drawn, view::ViewModel};
use gavel_protocol::{Actor, EntityDefId, EntityKind, TeamId};
use gavel_sim::Allegiance;
use glam::Vec3;
use serde::Serialize;
use tsify::Tsify;

use crate::scene::{Fixture, is_revealed};

/// The nearest so many have a plate.
const MAX_PLATES: usize = 16;
const RANGE: f32 = 45.0;
/// From the top of the head to the plate.
const LIFT: f32 = 0.25;

#[derive(Debug, Serialize, Tsify)]
pub struct Plate {
    name: String,
    at: Vec3,
    team: Option<TeamId>,
    ally: bool,
    /// From 0 to 1. None for what cannot be hurt.
    health: Option<f32>,
    distance: f32,
}

/// Those of the living and the plain entities that are in plain sight or revealed, the furthest first.
pub fn plates(client: &ClientCore, model: &ViewModel) -> Vec<Plate> {
    let frame = &model.frame;
    let (Some(camera), Some(me), Some(room)) =
        (frame.camera, client.predicted(), client.room_state())
    else {
        return Vec::new();
    };
    let space = room.space(&model.rules, me.clock());
    let side = Allegiance { team: me.team(), player: Some(model.me) };
    let is_other = |it: &&Drawn| {
        let state = &it.state;
        if state.kind != EntityKind::Plain {
            let lives = state.kind == EntityKind::Character && state.health > 0;
            return lives && state.player != Some(model.me);
        }
        match Fixture::of(EntityDefId(state.def), &model.rules) {
            Fixture::Block | Fixture::Field | Fixture::Shield => true,
            Fixture::Cloud => false,
            // A label would give an enemy's away.
            Fixture::Mine => side.is_with(Allegiance::of(state)),
        }
    };
    let mut others: Vec<(f32, &Drawn)> = (frame.entities.iter().filter(is_other))
        .map(|it| (it.position.distance(camera.eye), it))
        .filter(|&(distance, _)| distance <= RANGE)
        .collect();
    others.sort_by(|a, b| a.0.total_cmp(&b.0));
    let plates = others.into_iter().filter_map(|(distance, it)| {
        let (state, size) = (&it.state, it.size?);
        // A plain entity may block the sight of its own middle.
        let margin = if state.kind == EntityKind::Plain { size.length() / 2.0 } else { 0.0 };
        let is_seen = |share: f32| {
            let point = it.position + Vec3::Y * size.y * share;
            space.is_clear(camera.eye, point.move_towards(camera.eye, margin))
        };
        (is_revealed(state, model) || is_seen(0.9) || is_seen(0.5)).then(|| Plate {
            name: model.name_of(Actor { entity: state.id, player: state.player }),
            at: it.position + Vec3::Y * (size.y + LIFT),
            team: state.team,
            ally: side.is_with(Allegiance::of(state)),
            health: (state.max_health > 0).then(|| state.health as f32 / state.max_health as f32),
            distance,
        })
    });
    let mut plates: Vec<Plate> = plates.take(MAX_PLATES).collect();
    plates.reverse();
    plates
}
