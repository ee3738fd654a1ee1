//! What all in a room share, beyond its entities.

use std::collections::BTreeMap;

use gavel_protocol::{Event, FlagId};
use serde::{Deserialize, Serialize};

use crate::{PlayerState, Rules, props::Playbacks};

/// A room's flags and props. They change seldom, so they travel as events: the server and its
/// clients all change them only by [`Self::apply_event`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoomState {
    flags: BTreeMap<FlagId, i32>,
    pub(crate) props: Playbacks,
}

impl RoomState {
    /// A flag of the room. To a client, a secret one is 0.
    pub fn flag(&self, flag: FlagId) -> i32 {
        self.flags.get(&flag).copied().unwrap_or(0)
    }

    /// The room's flag, or the character's own if it is personal.
    pub(crate) fn flag_for(&self, flag: FlagId, own: Option<&PlayerState>, rules: &Rules) -> i32 {
        if rules.flags[flag].personal { own.map_or(0, |it| it.flag(flag)) } else { self.flag(flag) }
    }

    /// Follows an event.
    pub fn apply_event(&mut self, event: &Event) {
        match *event {
            Event::Reset => *self = Self::default(),
            Event::FlagChanged { flag, value, of: None } => drop(self.flags.insert(flag, value)),
            Event::PropPlayed { prop, ref playback } => self.props.apply_event(prop, playback),
            _ => {}
        }
    }

    /// Forgets the flags that a reload has made personal.
    pub(crate) fn migrate(&mut self, rules: &Rules) {
        self.flags.retain(|&flag, _| !rules.flags[flag].personal);
    }

    /// The events from which [`Self::apply_event`] builds it anew.
    pub(crate) fn recap(&self) -> impl Iterator<Item = Event> {
        self.flags
            .iter()
            .map(|(&flag, &value)| Event::FlagChanged { flag, value, of: None })
            .chain(self.props.recap())
    }
}
