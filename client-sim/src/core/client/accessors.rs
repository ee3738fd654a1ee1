//! Read-only access to the client's game, room and connection.

use std::{sync::Arc, time::Duration};

use gavel_protocol::{EntityView, MatchStatus, PlayerId, PlayerInfo, snapshot::View};
use gavel_sim::{Character, PackedLevel, PlayerState, RoomState, Rules};

use super::ClientCore;
use crate::Story;

impl ClientCore {
    /// The game's public data and its level. A reload replaces them, and every id that the other
    /// methods give, at one moment.
    pub fn rules(&self) -> Option<&Arc<Rules>> {
        self.game.as_ref().map(|game| &game.rules).or(self.next_rules.as_ref())
    }

    /// The newest level that the server has sent or named. Keep its bytes for a later
    /// [`ClientConfig::levels`](crate::ClientConfig::levels).
    pub fn level(&self) -> Option<&PackedLevel> {
        self.level.as_ref()
    }

    /// The client's own player, once it is welcomed.
    pub fn player(&self) -> Option<PlayerId> {
        Some(self.game.as_ref()?.player)
    }

    /// The newest that is known of each entity, and when that was.
    pub fn view(&self) -> Option<&Arc<View>> {
        self.game.as_ref()?.snapshots.view()
    }

    /// The entities of [`Self::view`], in order of id.
    pub fn entities(&self) -> &[EntityView] {
        self.view().map_or(&[], |view| view.entities())
    }

    /// The own character's private state, as of the newest snapshot.
    pub fn character(&self) -> Option<&Character> {
        self.game.as_ref()?.prediction.confirmed()
    }

    /// The own character as it will be after the newest command, if the server agrees.
    pub fn predicted(&self) -> Option<&Character> {
        self.game.as_ref()?.prediction.newest()
    }

    /// The room's flags and props.
    pub fn room_state(&self) -> Option<&RoomState> {
        Some(&self.game.as_ref()?.room_state)
    }

    /// What the own character has gathered.
    pub fn player_state(&self) -> Option<&PlayerState> {
        Some(&self.game.as_ref()?.player_state)
    }

    /// The conversation, puzzle, trial and cutscene that the player is in.
    pub fn story(&self) -> Option<&Story> {
        Some(&self.game.as_ref()?.story)
    }

    /// The markers, bars, menus and other widgets that the player is shown, in order of id.
    pub fn widgets(&self) -> &[(gavel_protocol::WidgetId, Arc<gavel_protocol::Widget>)] {
        self.game.as_ref().map_or(&[], |game| game.room_state.widgets())
    }

    /// Everyone in the room, in order of id.
    pub fn roster(&self) -> impl Iterator<Item = &PlayerInfo> {
        self.game.iter().flat_map(|game| game.roster.values())
    }

    /// Its own line of the scoreboard.
    pub fn player_info(&self) -> Option<&PlayerInfo> {
        self.game.as_ref().and_then(|game| game.roster.get(&game.player))
    }

    pub fn match_status(&self) -> Option<&MatchStatus> {
        Some(&self.game.as_ref()?.status)
    }

    /// The 90th percentile of recent round trips.
    pub fn round_trip(&self) -> Option<Duration> {
        self.game.as_ref()?.inputs.round_trip()
    }

    /// How far commands run ahead of the snapshots that are arriving: a round trip and a margin.
    pub fn input_lead(&self) -> Option<Duration> {
        self.game.as_ref()?.inputs.lead()
    }
}
