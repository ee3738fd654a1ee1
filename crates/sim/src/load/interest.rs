//! Loads who is told of what.

use super::{Names, sections::Sections};
use crate::{
    data::Fields,
    defs::{Interest, Relevance},
};

const MAX_DISTANCE: f32 = 100_000.0;
/// The server keeps every tick of it.
const MAX_SPECTATOR_DELAY_SECONDS: f32 = 60.0;

pub(super) fn load(sections: &Sections, names: &Names) -> Interest {
    let fields = sections.single("interest", false).fields();
    let delay = fields.get("spectator_delay").number(0.0..=MAX_SPECTATOR_DELAY_SECONDS);
    Interest {
        range: fields.get("range").number(1.0..=MAX_DISTANCE),
        team_range: fields.get("team_range").number(1.0..=MAX_DISTANCE),
        concealing_tags: fields.get("concealing_tags").set(&names.tags),
        fog: fields.get("fog").flag().unwrap_or(true),
        earshot: fields.get("earshot").number(0.0..=MAX_DISTANCE).unwrap_or(40.0),
        spectator_delay: names.rate.ticks(delay.unwrap_or(5.0)),
    }
}

pub(crate) fn relevance(fields: &Fields) -> Relevance {
    let choices = [
        ("always", Relevance::Always),
        ("team", Relevance::Team),
        ("owner", Relevance::Owner),
        ("distance", Relevance::Distance),
        ("sight", Relevance::Sight),
    ];
    fields.get("relevance").choice(&choices).unwrap_or(Relevance::Sight)
}
