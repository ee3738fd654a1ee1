//! The triangles of the level and of its props.

use std::mem::MaybeUninit;

use gavel_protocol::PropId;
use gavel_sim::Matter;

use crate::{
    client::{GavelClient, with_session},
    constants::Numbered,
    error::{Error, GavelResult},
    memory::fill_array,
    values::GavelVec3,
};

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
        let matter = Matter::from_number(matter);
        let matter = matter.ok_or_else(|| Error::argument("`matter` is no GAVEL_MATTER_*"))?;
        let rules = session.rules()?;
        let all = rules.level().triangles_of(matter).flatten().map(GavelVec3::from);
        // SAFETY: the header asks for an array of the stated length.
        unsafe { fill_array(all, (corners, "corners"), capacity, count) }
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
        let all = def.shape.triangles().flatten().map(GavelVec3::from);
        // SAFETY: the header asks for an array of the stated length.
        unsafe { fill_array(all, (corners, "corners"), capacity, count) }
    })
}
