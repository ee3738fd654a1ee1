//! A room as an admin or a matchmaker asks for it.

use std::path::PathBuf;

use gavel_journal::RoomSpec;
use serde::Deserialize;

use super::OpenError;
use crate::random;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RoomRequest {
    pub name: Option<String>,
    pub game: Option<String>,
    pub map: Option<PathBuf>,
    pub table: Option<String>,
    pub mode: Option<String>,
    pub max_players: Option<usize>,
    pub fill: Option<usize>,
    /// Not unless it is asked for: strangers would take the seats of those who were invited.
    pub listed: Option<bool>,
}

impl RoomRequest {
    /// With no game, it has the first room's game, and its level, mode and table unless it names those.
    pub fn into_spec(self, first: &RoomSpec) -> Result<RoomSpec, OpenError> {
        let name = self.name.map_or_else(|| random::bytes::<6>().map(hex::encode), Ok)?;
        let mut spec = self.game.map_or_else(|| first.clone(), |game| RoomSpec::new("", game));
        (spec.name, spec.map) = (name, self.map.or(spec.map));
        (spec.table, spec.mode) = (self.table.unwrap_or(spec.table), self.mode.or(spec.mode));
        (spec.max_players, spec.fill) = (self.max_players, self.fill);
        spec.listed = self.listed.unwrap_or(false);
        Ok(spec)
    }
}
