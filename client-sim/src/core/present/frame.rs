//! What a renderer is given.

use std::time::Duration;

use gavel_protocol::{Angle, EntityKind, EntityView, Event, LooseId, to_metres};
use gavel_sim::{Rules, defs::Posture};
use glam::Vec3;

use super::{DrawnProp, Hud};

/// All that one frame shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Frame {
    /// None while the player has no pawn.
    pub camera: Option<Camera>,
    /// In order of id, the own pawn among them.
    pub entities: Vec<Drawn>,
    /// Every prop, in order of id.
    pub props: Vec<DrawnProp>,
    pub hud: Hud,
    /// What to play or announce now. Each event is in one frame only, whether it was predicted,
    /// confirmed by the server, or both.
    pub events: Vec<Event>,
    /// How far others are drawn behind the snapshots that are arriving.
    pub delay: Duration,
    /// The first frame of a reloaded game. Read the rules and the level again, and stop showing
    /// abilities that were under way, as their ends may not be told.
    pub reloaded: bool,
}

/// The own character's eyes, or photo mode's camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    pub eye: Vec3,
    pub yaw: Angle,
    pub pitch: Angle,
    /// The pawn has just spawned or teleported. Cut to here, and turn the player's controls to
    /// this `yaw` and `pitch`.
    pub cut: bool,
    /// It has left the body, for photo mode: draw the own pawn too.
    pub free: bool,
}

/// An entity, where it should be drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// In metres; a character's feet.
    pub position: Vec3,
    pub yaw: Angle,
    pub pitch: Angle,
    /// The box of a body or a plain entity, which stands on `position`. None for any other.
    pub size: Option<Vec3>,
    pub posture: Posture,
    /// The loose object in its arms, which is not among the frame's entities meanwhile.
    pub carrying: Option<LooseId>,
    /// How far `state.action` has come, from 0 to 1.
    pub progress: f32,
    /// Its kind, team, owner, parent, health, states and the rest.
    pub state: EntityView,
}

impl Drawn {
    /// In metres a second.
    pub fn velocity(&self, rules: &Rules) -> Vec3 {
        to_metres(self.state.velocity) * rules.tick_rate().hz() as f32
    }
}

/// Makes each carried object a part of its carrier. `entities` are in order of id.
pub(super) fn fold_carried(entities: &mut Vec<Drawn>) {
    let is_carried =
        |it: &mut Drawn| it.state.kind == EntityKind::Loose && it.state.parent.is_some();
    for object in entities.extract_if(.., is_carried).collect::<Vec<_>>() {
        if let Ok(carrier) =
            entities.binary_search_by_key(&object.state.parent, |it| Some(it.state.id))
        {
            entities[carrier].carrying = Some(LooseId(object.state.def));
        }
    }
}
