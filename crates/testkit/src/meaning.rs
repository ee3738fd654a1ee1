//! What each event means to the checks and the statistics. A new event has to be given a place here.

use gavel_protocol::{Actor, Event, IntentSeq};

#[derive(Default)]
pub(crate) struct Meaning {
    pub answers: Option<IntentSeq>,
    pub ends_life_of: Option<Actor>,
    /// Whose pool it changes, and by how much.
    pub changes_pool: Option<(Actor, f32)>,
    /// Something of this one's has ended, and so may have begun again.
    pub turns_over: Option<Actor>,
    /// This one has taken a pickup or a weapon.
    pub taker: Option<Actor>,
    pub may_give_items: bool,
}

impl Meaning {
    pub fn of(event: &Event) -> Self {
        let mut it = Self::default();
        match *event {
            Event::Accepted { intent } => it.answers = Some(intent),
            Event::Refused { intent, .. } => it.answers = intent,
            Event::Died { victim: who, .. }
            | Event::Broken { object: who, .. }
            | Event::Destroyed { who, .. } => it.ends_life_of = Some(who),
            Event::Damaged { victim: who, amount, .. } | Event::Restored { who, amount, .. } => {
                it.changes_pool = Some((who, amount));
            }
            Event::AbilityEnded { who, .. } | Event::Revived { who, .. } => {
                it.turns_over = Some(who)
            }
            Event::Spawned { who, .. } => (it.turns_over, it.may_give_items) = (Some(who), true),
            Event::Collected { who, .. } => (it.taker, it.may_give_items) = (Some(who), true),
            Event::WeaponTaken { who, .. } => it.taker = Some(who),
            Event::PropUsed { .. }
            | Event::Story { .. }
            | Event::PlayerLeft { .. }
            | Event::Reset => {
                it.may_give_items = true;
            }
            Event::PlayerUpdated(_)
            | Event::MatchUpdated(_)
            | Event::Jumped { .. }
            | Event::Landed { .. }
            | Event::AbilityStarted { .. }
            | Event::AbilityCommitted { .. }
            | Event::Traced { .. }
            | Event::WeaponDropped { .. }
            | Event::Cue { .. }
            | Event::Message { .. }
            | Event::PropPlayed { .. }
            | Event::Launched { .. }
            | Event::PropReached { .. }
            | Event::VariableChanged { .. }
            | Event::Game { .. }
            | Event::ItemsChanged { .. }
            | Event::Equipped { .. }
            | Event::Grabbed { .. }
            | Event::LetGo { .. }
            | Event::JournalWritten { .. }
            | Event::JournalRead { .. }
            | Event::RegionFound { .. }
            | Event::MapRead { .. }
            | Event::SettingChanged { .. }
            | Event::Heard { .. }
            | Event::RoundUpdated(_)
            | Event::WidgetChanged { .. } => {}
        }
        it
    }
}
