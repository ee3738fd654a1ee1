//! Markers that a game's data declares, and that conditions show.

use std::sync::Arc;

use gavel_protocol::{Cause, Goal, Label, Marker, Widget, WidgetKind, to_units};
use serde::Serialize;

use super::Viewers;
use crate::{
    World,
    data::Fields,
    defs::Condition,
    features::story,
    load::{Draft, Names},
};

const MAX_MARKERS: usize = 100;
/// The time between two judgements of their conditions.
const CHECK_SECONDS: f32 = 0.25;

#[derive(Debug, Serialize)]
pub(crate) struct MarkerDef {
    when: Option<Condition>,
    widget: Widget,
}

pub(crate) fn load(names: &Names, draft: &mut Draft) {
    let all = draft.sections.declare::<gavel_protocol::PlaceId>("marker", "marker", MAX_MARKERS);
    let markers = all.iter().map(|(id, it)| marker(all.name(id), &it.fields(), names, draft));
    draft.secrets.markers = markers.collect();
}

fn marker(name: &str, fields: &Fields, names: &Names, draft: &Draft) -> MarkerDef {
    if fields.has("at") == fields.has("prop") {
        fields.error("give a marker either `at` or `prop`");
    }
    let prop = fields.get("prop").id(&names.props);
    let at = fields.get("at").point().or(prop.map(|it| draft.rules.props[it].at));
    let marker = Marker {
        at: to_units(at.unwrap_or_default()),
        on: None,
        prop,
        radius: fields.number("radius"),
        goal: fields.get("goal").choice(Goal::NAMED),
        weight: fields.number("weight"),
        usage: None,
    };
    let widget = Widget {
        name: name.to_owned(),
        label: fields
            .phrase("label", &fields.path())
            .map(|text| Label { text, values: Vec::new() }),
        team: None,
        icon: fields.get("icon").text().map(Into::into),
        kind: WidgetKind::Marker(marker),
    };
    MarkerDef { when: names.on_server().condition(fields.get("when")), widget }
}

pub(crate) fn step(world: &mut World) {
    let pause = world.game.rules.tick_rate.ticks(CHECK_SECONDS);
    if world.game.secrets.markers.is_empty() || !world.tick().0.is_multiple_of(pause) {
        return;
    }
    let game = Arc::clone(&world.game);
    for player in world.active_players().map(|it| it.id).collect::<Vec<_>>() {
        for MarkerDef { when, widget } in &game.secrets.markers {
            let holds = when.as_ref().is_none_or(|it| it.holds(story::facts_of(world, player)));
            let (is_shown, viewers) = (holds && world.is_under_way(), Viewers::Player(player));
            let mut api = world.api(Cause::Mode);
            match is_shown {
                // It lapses by itself if a reload takes it away.
                true => _ = api.show(viewers, widget.clone(), Some(pause * 2)),
                false => api.hide(&widget.name, Some(viewers)),
            }
        }
    }
}
