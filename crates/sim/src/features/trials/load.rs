//! Loads trials.

use super::defs::TrialDef;
use crate::{
    data::Fields,
    defs::Verb,
    features::story::load::need_state,
    load::{Draft, Names, outcomes},
};

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    draft.secrets.story.trials = names.story.trials.read(|_, it| trial(it, names));
}

fn trial(fields: &Fields, names: &Names) -> TrialDef {
    need_state(fields.value(), Verb::LeaveTrial, names);
    let (key, on_server) = (fields.path(), names.on_server());
    let place = fields.get("reach").present_fields().and_then(|place| {
        let radius = place.number("radius");
        Some((place.get("at").point()?, radius))
    });
    let time_limit = fields.get("time_limit").ticks(names.rate).filter(|&ticks| ticks > 0);
    if time_limit.is_none() && !fields.has("goal") && !fields.has("reach") {
        fields.error("a trial needs a `goal`, a place to `reach` or a `time_limit`");
    }
    TrialDef {
        name: fields.title(),
        text: fields.phrase("text", &key).unwrap_or_default(),
        time_limit,
        goal: on_server.requirements(fields.get("goal"), &key),
        place,
        fails_if: on_server.condition(fields.get("fails_if")),
        success: outcomes::load(fields.get("success"), names),
        failure: outcomes::load(fields.get("failure"), names),
    }
}
