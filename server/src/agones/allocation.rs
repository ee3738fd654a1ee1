//! The room that an allocation's metadata asks for.

use std::path::PathBuf;

use super::sidecar::Metadata;
use crate::{RoomSpec, rooms::RoomRequest};

const PREFIX: &str = "gavel/";

/// What the metadata does not name is as in `first`. An annotation beats a label.
pub(super) fn room(metadata: &Metadata, first: &RoomSpec) -> Result<RoomSpec, String> {
    let (name, listed) = (Some(first.name.clone()), Some(first.listed));
    let mut request = RoomRequest { name, listed, ..RoomRequest::default() };
    for (key, value) in metadata.labels.iter().chain(&metadata.annotations) {
        let Some(name) = key.strip_prefix(PREFIX) else { continue };
        let number = || value.parse().map_err(|_| format!("{key} is not a number: {value:?}"));
        match name {
            "game" => request.game = Some(value.clone()),
            "map" => request.map = Some(PathBuf::from(value)),
            "table" => request.table = Some(value.clone()),
            "mode" => request.mode = Some(value.clone()),
            "max-players" => request.max_players = Some(number()?),
            "fill" => request.fill = Some(number()?),
            _ => {
                return Err(format!(
                    "{key} is none of game, map, mode, table, max-players and fill"
                ));
            }
        }
    }
    request.into_spec(first).map_err(|error| error.to_string())
}
