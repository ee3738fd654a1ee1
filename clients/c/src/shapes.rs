//! The triangles of the level and of its props.

use std::mem::MaybeUninit;

use gavel_protocol::PropId;
use gavel_sim::Matter;
use glam::Vec3;

use crate::{
    client::{GavelClient, with_session},
    error::{Error, GavelResult},
    memory::fill_array,
    values::GavelVec3,
};

/// What a level is made of.
pub const GAVEL_MATTER_SOLID: u32 = 0;
/// Solid, and drawn as the sky.
pub const GAVEL_MATTER_SKY: u32 = 1;
/// Stops bodies alone, and is not drawn.
pub const GAVEL_MATTER_CLIP: u32 = 2;
pub const GAVEL_MATTER_LAVA: u32 = 3;
pub const GAVEL_MATTER_SLIME: u32 = 4;
pub const GAVEL_MATTER_WATER: u32 = 5;
/// Drawn, and stops nothing.
pub const GAVEL_MATTER_DECOR: u32 = 6;
/// Solid, and not drawn.
pub const GAVEL_MATTER_UNSEEN: u32 = 7;

/// The corners of the level's triangles of one `GAVEL_MATTER_*`, three for each, anticlockwise from
/// outside. `*count` is how many corners there are, and the first `capacity` are written. To size
/// the array, ask first with null and 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_level_triangles(
    client: Option<&GavelClient>,
    matter: u32,
    corners: *mut GavelVec3,
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        let matter = match matter {
            GAVEL_MATTER_SOLID => Matter::Solid,
            GAVEL_MATTER_SKY => Matter::Sky,
            GAVEL_MATTER_CLIP => Matter::Clip,
            GAVEL_MATTER_LAVA => Matter::Lava,
            GAVEL_MATTER_SLIME => Matter::Slime,
            GAVEL_MATTER_WATER => Matter::Water,
            GAVEL_MATTER_DECOR => Matter::Decor,
            GAVEL_MATTER_UNSEEN => Matter::Unseen,
            _ => return Err(Error::argument("`matter` is no GAVEL_MATTER_*")),
        };
        let rules = session.rules()?;
        // SAFETY: the header asks for an array of the stated length.
        unsafe {
            fill_array(
                corners_of(rules.level().triangles_of(matter)),
                (corners, "corners"),
                capacity,
                count,
            )
        }
    })
}

/// As `gavel_get_level_triangles`, for a prop's shape in its own frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gavel_get_prop_triangles(
    client: Option<&GavelClient>,
    prop: u32,
    corners: *mut GavelVec3,
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> GavelResult {
    with_session(client, |session| {
        let rules = session.rules()?;
        let def = prop.try_into().ok().and_then(|prop| rules.props().get(PropId(prop)));
        let def = def.ok_or_else(|| Error::not_found(format!("the game has no prop {prop}")))?;
        // SAFETY: the header asks for an array of the stated length.
        unsafe {
            fill_array(corners_of(def.shape.triangles()), (corners, "corners"), capacity, count)
        }
    })
}

fn corners_of(triangles: impl Iterator<Item = [Vec3; 3]>) -> impl Iterator<Item = GavelVec3> {
    triangles.flatten().map(GavelVec3::from)
}
