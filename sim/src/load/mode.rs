//! Loads the game mode's settings.

use super::{Names, sections::Sections};
use crate::game::ModeRules;

const MAX_POINTS: i32 = 1_000_000;

pub(super) fn load(sections: &Sections, names: &Names) -> ModeRules {
    let fields = sections.single("mode", true).fields();
    fields.need("kind").choice(&[("deathmatch", ())]);
    let phase = names.phases.id("InGame");
    if phase.is_none() {
        sections.manifest().error("the game's `phases` must include \"InGame\"");
    }
    let respawn_delay = fields.get("respawn_delay").ticks(names.rate).unwrap_or(0);
    let points = |key| fields.get(key).integer(-MAX_POINTS..=MAX_POINTS);
    ModeRules {
        phase: phase.unwrap_or_default(),
        class: fields.need("class").id(&names.classes).unwrap_or_default(),
        respawn_delay,
        respawn_forced: fields
            .get("respawn_forced")
            .ticks(names.rate)
            .map(|it| it.max(respawn_delay)),
        protection: fields.get("protection").id(&names.effects),
        kill_points: points("kill_points").unwrap_or(1),
        suicide_points: points("suicide_points").unwrap_or(-1),
    }
}
