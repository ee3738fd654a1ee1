//! The entities and props to draw.

use gavel_client_sim::{Drawn, Frame};
use gavel_protocol::{EntityKind, to_metres};
use gavel_sim::{Rules, defs::Posture};

use super::View;
use crate::{
    client::{GavelClient, give_item},
    error::GavelResult,
    game::*,
    memory::growable,
    values::{GAVEL_NONE, GavelString, GavelVec3, optional_id, player_id},
};

pub const GAVEL_ENTITY_CHARACTER: u32 = 0;
pub const GAVEL_ENTITY_PICKUP: u32 = 1;
/// A weapon that lies in the world.
pub const GAVEL_ENTITY_WEAPON: u32 = 2;
pub const GAVEL_ENTITY_PROJECTILE: u32 = 3;
/// A lasting area, which stands on its position.
pub const GAVEL_ENTITY_AREA: u32 = 4;
/// A thing that can be broken.
pub const GAVEL_ENTITY_OBJECT: u32 = 5;
/// Items that lie in the world.
pub const GAVEL_ENTITY_STACK: u32 = 6;
/// An object that can be lifted.
pub const GAVEL_ENTITY_LOOSE: u32 = 7;

pub const GAVEL_POSTURE_STANDING: u32 = 0;
pub const GAVEL_POSTURE_CROUCHING: u32 = 1;
pub const GAVEL_POSTURE_CRAWLING: u32 = 2;
pub const GAVEL_POSTURE_SITTING: u32 = 3;

/// A thing in the world, where it should be drawn.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelEntity {
    pub size: u32,
    /// Each life of a player is a new entity.
    pub id: u32,
    /// A `GAVEL_ENTITY_*`.
    pub kind: u32,
    /// What it is: a `GAVEL_TABLE_*`, and in `definition` an id of that table.
    pub table: u32,
    pub definition: u32,
    /// The player whose pawn it is, or `GAVEL_NONE`.
    pub player: u32,
    /// Or `GAVEL_NONE`.
    pub team: u32,
    /// A character's feet.
    pub position: GavelVec3,
    /// In metres a second.
    pub velocity: GavelVec3,
    /// The box that shots hit, which stands on `position`. Zero for a thing with no body.
    pub extent: GavelVec3,
    pub yaw: f32,
    pub pitch: f32,
    /// A `GAVEL_POSTURE_*`.
    pub posture: u32,
    /// Rounded up, so that only the dead show 0.
    pub health: u32,
    pub max_health: u32,
    /// The weapon in its hands, or `GAVEL_NONE`.
    pub weapon: u32,
    /// The loose object in its arms, or `GAVEL_NONE`.
    pub carrying: u32,
    /// It has the state with id n if bit n % 32 of `states[n / 32]` is set.
    pub states: [u32; 4],
    /// The same, of effects.
    pub effects: [u32; 4],
}

/// A door, a lift or the like, where it should be drawn. Its index is its id.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelProp {
    pub size: u32,
    pub visible: u32,
    pub position: GavelVec3,
    pub scale: GavelVec3,
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// The name of the state that it is at, if any.
    pub state: GavelString,
    /// The name of the state that it is on its way to, if any.
    pub heading: GavelString,
    /// A JSON array of the cues that should be playing. Stop those that have left it.
    pub lasting_cues: GavelString,
    /// A JSON array of the cues to play once, now.
    pub fired_cues: GavelString,
}
growable!(GavelEntity, GavelProp);

impl View {
    pub(super) fn add_world(&mut self, frame: &Frame, rules: &Rules) {
        self.entities.extend(frame.entities.iter().map(|drawn| entity(drawn, rules)));
        let strings = &mut self.strings;
        self.props.extend(frame.props.iter().map(|prop| {
            let states = &rules.props()[prop.id].states;
            GavelProp {
                size: 0,
                visible: prop.transform.visible.into(),
                position: prop.transform.position.into(),
                scale: prop.transform.scale.into(),
                rotation: prop.transform.rotation.to_array(),
                state: strings.keep(prop.at.map_or("", |state| states.name(state))),
                heading: strings.keep(prop.heading.map_or("", |state| states.name(state))),
                lasting_cues: strings.json(&prop.lasting),
                fired_cues: strings.json(&prop.fired),
            }
        }));
    }
}

fn entity(drawn: &Drawn, rules: &Rules) -> GavelEntity {
    let state = &drawn.state;
    let (kind, table) = match state.kind {
        EntityKind::Character => (GAVEL_ENTITY_CHARACTER, GAVEL_TABLE_CLASSES),
        EntityKind::Pickup => (GAVEL_ENTITY_PICKUP, GAVEL_TABLE_PICKUPS),
        EntityKind::Weapon => (GAVEL_ENTITY_WEAPON, GAVEL_TABLE_WEAPONS),
        EntityKind::Projectile => (GAVEL_ENTITY_PROJECTILE, GAVEL_TABLE_PROJECTILES),
        EntityKind::Area => (GAVEL_ENTITY_AREA, GAVEL_TABLE_AREAS),
        EntityKind::Object => (GAVEL_ENTITY_OBJECT, GAVEL_TABLE_CLASSES),
        EntityKind::Stack => (GAVEL_ENTITY_STACK, GAVEL_TABLE_ITEMS),
        EntityKind::Loose => (GAVEL_ENTITY_LOOSE, GAVEL_TABLE_LOOSE),
        _ => (GAVEL_NONE, GAVEL_NONE),
    };
    let words = |bits: u128| [0, 32, 64, 96].map(|shift| (bits >> shift) as u32);
    GavelEntity {
        size: 0,
        id: state.id.0,
        kind,
        table,
        definition: state.def.into(),
        player: player_id(state.player),
        team: optional_id(state.team),
        position: drawn.position.into(),
        velocity: (to_metres(state.velocity) * rules.tick_rate().hz() as f32).into(),
        extent: drawn.size.unwrap_or_default().into(),
        yaw: drawn.yaw.radians(),
        pitch: drawn.pitch.radians(),
        posture: posture(drawn.posture),
        health: state.health,
        max_health: state.max_health,
        weapon: optional_id(state.weapon),
        carrying: optional_id(drawn.carrying),
        states: words(state.states.low_bits()),
        effects: words(state.effects.low_bits()),
    }
}

pub(super) fn posture(posture: Posture) -> u32 {
    match posture {
        Posture::Crouching => GAVEL_POSTURE_CROUCHING,
        Posture::Crawling => GAVEL_POSTURE_CRAWLING,
        Posture::Sitting => GAVEL_POSTURE_SITTING,
        _ => GAVEL_POSTURE_STANDING,
    }
}

/// One of the frame's `entity_count`, which are in order of id. The own pawn is among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_entity(
    client: Option<&GavelClient>,
    index: u32,
    out: *mut GavelEntity,
) -> GavelResult {
    // SAFETY: the header asks for a struct of its stated size.
    unsafe { give_item(client, index, out, |view| &view.entities) }
}

/// One of the frame's `prop_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_prop(
    client: Option<&GavelClient>,
    index: u32,
    out: *mut GavelProp,
) -> GavelResult {
    // SAFETY: the header asks for a struct of its stated size.
    unsafe { give_item(client, index, out, |view| &view.props) }
}
