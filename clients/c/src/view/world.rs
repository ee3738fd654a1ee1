//! The entities and props to draw.

use std::mem::MaybeUninit;

use gavel_client_sim::{
    Drawn,
    view::{EntityState, ViewModel},
};
use gavel_sim::Rules;

use super::View;
use crate::{
    client::{GavelClient, with_session},
    constants::{GAVEL_TABLE_EFFECTS, GAVEL_TABLE_STATES, Numbered},
    error::{Error, GavelResult},
    game::table_number,
    memory::{fill_array, growable},
    values::{GavelBool, GavelString, GavelVec3, Strings, id, optional_id, player_id},
};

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
    /// The box of a body or a plain entity, which stands on `position`. Zero for any other.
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
    /// It has the state with id n if bit n % 32 of `states[n / 32]` is set. For ids from 128
    /// up, see `gavel_get_entity_ids`.
    pub states: [u32; 4],
    /// The same, of effects.
    pub effects: [u32; 4],
    /// The entity that it is attached to, or 0. `position` is still in the world.
    pub parent: u32,
    /// The player who owns a plain entity, a projectile or a pet, or `GAVEL_NONE`.
    pub owner: u32,
    /// Of a character: "standing", "crouching", "prone", "seated", "airborne", "sliding",
    /// "climbing", "stunned" or "dead".
    pub stance: GavelString,
    /// Of a character: "ready", "aiming", "blocking", "throwing", "reloading", "casting",
    /// "reaching" or "carrying".
    pub hands: GavelString,
    /// 1 in the first frame that has it, and again in a frame with `new_game`.
    pub entered: GavelBool,
    /// It is on the player's side.
    pub ally: GavelBool,
    /// Its player's name, or what players call one of its kind. Show it as plain text.
    pub name: GavelString,
    /// The name of its definition, and that one's `meta` table as a JSON object, or empty.
    pub definition_name: GavelString,
    pub meta: GavelString,
    /// The names of its team and of the weapon in its hands, or empty.
    pub team_name: GavelString,
    pub weapon_name: GavelString,
    /// What a character is in the middle of: "ability", "attack", "reload", "item", or empty. A gun's
    /// shot is over at once, and is a `GAVEL_EVENT_TRACED`.
    pub action: GavelString,
    /// The name of that ability, weapon or item.
    pub action_name: GavelString,
    /// "wind_up", "channel" or "recovery".
    pub action_stage: GavelString,
    /// From 0 to 1 over all its stages, or while it is held, over its charge.
    pub action_progress: f32,
    /// How long that takes in all.
    pub action_seconds: f32,
}

/// A door, a lift or the like, where it should be drawn. Its index is its id.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelProp {
    pub size: u32,
    pub visible: GavelBool,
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
    /// Its name in the game's data, which for an imported level is that of its node.
    pub name: GavelString,
}
growable!(GavelEntity, GavelProp);

impl View {
    pub(super) fn add_world(&mut self, model: &ViewModel, entered: &[u32]) {
        let (ViewModel { frame, rules, .. }, strings) = (model, &mut self.strings);
        self.entities.extend(frame.entities.iter().zip(model.entities()).map(|(drawn, named)| {
            let entered = entered.contains(&named.id).into();
            GavelEntity { entered, ..entity(drawn, &named, rules, strings) }
        }));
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
                name: strings.keep(rules.props().name(prop.id)),
            }
        }));
    }
}

fn entity(drawn: &Drawn, named: &EntityState, rules: &Rules, strings: &mut Strings) -> GavelEntity {
    let state = &drawn.state;
    let words = |bits: u128| [0, 32, 64, 96].map(|shift| (bits >> shift) as u32);
    let meta = rules.table_of(state.kind.def_kind()).and_then(|it| it.meta_at(state.def.into()));
    let action = named.action.as_ref();
    GavelEntity {
        size: 0,
        id: state.id.0,
        kind: state.kind.number(),
        table: table_number(named.table),
        definition: state.def.into(),
        player: player_id(state.player),
        team: optional_id(state.team),
        position: drawn.position.into(),
        velocity: named.velocity.into(),
        extent: drawn.size.unwrap_or_default().into(),
        yaw: drawn.yaw.radians(),
        pitch: drawn.pitch.radians(),
        posture: drawn.posture.number(),
        health: state.health,
        max_health: state.max_health,
        weapon: optional_id(state.weapon),
        carrying: optional_id(drawn.carrying),
        states: words(state.states.low_bits()),
        effects: words(state.effects.low_bits()),
        parent: state.parent.map_or(0, |it| it.0),
        owner: player_id(state.owner),
        stance: strings.word(named.stance),
        hands: strings.word(named.hands),
        entered: 0,
        ally: named.ally.into(),
        name: strings.keep(&named.name),
        definition_name: strings.keep(&named.definition),
        meta: strings.keep(meta.unwrap_or_default()),
        team_name: strings.keep(named.team.as_deref().unwrap_or_default()),
        weapon_name: strings.keep(named.weapon.as_deref().unwrap_or_default()),
        action: strings.word(action.map(|it| it.kind)),
        action_name: strings.keep(action.map_or("", |it| &it.name)),
        action_stage: strings.word(action.map(|it| it.stage)),
        action_progress: action.map_or(0.0, |it| it.progress),
        action_seconds: action.map_or(0.0, |it| it.seconds),
    }
}

/// The ids of the entities that have gone since the last poll. Remove these before you add those that
/// have `entered`. `*count` is the frame's `left_count`, and the first `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_left(
    client: Option<&GavelClient>,
    ids: *mut u32,
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        // SAFETY: the header asks for an array of the stated length.
        unsafe { fill_array(session.view.left.iter().copied(), (ids, "ids"), capacity, count) }
    })
}

/// All the states or all the effects of the entity at `index`, lowest id first. `table` is
/// `GAVEL_TABLE_STATES` or `GAVEL_TABLE_EFFECTS`. `*count` is how many it has, and the first
/// `capacity` are written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_entity_ids(
    client: Option<&GavelClient>,
    index: u32,
    table: u32,
    ids: *mut u32,
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        let drawn = session.model()?.frame.entities.get(index as usize);
        let state =
            &drawn.ok_or_else(|| Error::not_found(format!("no entity is at {index}")))?.state;
        let all: Vec<u32> = match table {
            GAVEL_TABLE_STATES => state.states.iter().map(id).collect(),
            GAVEL_TABLE_EFFECTS => state.effects.iter().map(id).collect(),
            _ => return Err(Error::argument("`table` must be that of states or of effects")),
        };
        // SAFETY: the header asks for an array of the stated length.
        unsafe { fill_array(all.into_iter(), (ids, "ids"), capacity, count) }
    })
}
