//! Loads who is told of what.

use super::{Names, sections::Sections};
use crate::{
    data::Fields,
    defs::{Interest, Relevance},
};

pub(super) fn load(sections: &Sections, names: &Names) -> Interest {
    let fields = sections.single("interest", false).fields();
    Interest {
        range: fields.get("range").number(),
        team_range: fields.get("team_range").number(),
        concealing_tags: fields.get("concealing_tags").set(&names.tags),
        fog: fields.flag("fog"),
        earshot: fields.number("earshot"),
        spectator_delay: fields.ticks("spectator_delay", names.rate),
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
    fields.choice("relevance", &choices)
}
