//! Loads trials.

use super::defs::TrialDef;
use crate::{
    data::Fields,
    defs::Verb,
    features::story::load::need_state,
    load::{
        Names,
        conditions::{self, Place},
        outcomes,
    },
};

pub(crate) fn trial(fields: &Fields, names: &Names) -> TrialDef {
    need_state(fields.value(), Verb::LeaveTrial, names);
    let (key, on_server) = (format!("trial.{}", fields.value().key()), Place::on_server(names));
    let place = fields.get("reach").present_fields().and_then(|place| {
        let radius = place.number("radius");
        Some((place.need("at").point()?, radius))
    });
    let time_limit = fields.get("time_limit").ticks(names.rate).filter(|&ticks| ticks > 0);
    if time_limit.is_none() && ["goal", "reach"].iter().all(|key| !fields.get(key).is_present()) {
        fields.error("a trial needs a `goal`, a place to `reach` or a `time_limit`");
    }
    TrialDef {
        name: fields.title("trial"),
        text: fields.need("text").phrase(format_args!("{key}.text")).unwrap_or_default(),
        time_limit,
        goal: conditions::requirements(fields.get("goal"), &key, on_server),
        place,
        fails_if: conditions::condition(fields.get("fails_if"), on_server),
        success: outcomes::load(fields.get("success"), names),
        failure: outcomes::load(fields.get("failure"), names),
    }
}
