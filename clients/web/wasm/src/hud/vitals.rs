//! The own body: pools, effects, breath and pulse.

use gavel_client_sim::Frame;
use gavel_sim::{Cover, defs::Lifetime};
use serde::Serialize;
use tsify::Tsify;

use super::{Room, words::title};

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct Vitals {
    pub class: String,
    pub position: [f32; 3],
    pub yaw: f32,
    /// Those of the pools that have any room.
    pub bars: Vec<BarView>,
    pub effects: Vec<EffectView>,
    pub heart_rate: u32,
    /// From 0 to 1.
    pub breath: f32,
    pub cover: Option<CoverView>,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
pub(super) struct BarView {
    /// Its key in the game's data.
    pub pool: String,
    pub name: String,
    pub value: f32,
    pub max: f32,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(super) struct EffectView {
    name: String,
    stacks: u8,
    ends_in: Option<f32>,
    /// The share of its duration that is left.
    left: f32,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub(super) enum CoverView {
    Hidden,
    HoldingBreath,
    Peeking,
}

pub(super) fn view(room: &Room, frame: &Frame) -> Option<Vitals> {
    let (rules, hud) = (room.rules, &frame.hud);
    let me = room.client.predicted().filter(|_| hud.alive)?;
    let bars = hud.bars.iter().filter(|bar| bar.max > 0.0).map(|bar| BarView {
        pool: rules.attributes().name(bar.pool).to_owned(),
        name: title(&rules.attributes()[bar.pool].name),
        value: bar.value,
        max: bar.max,
    });
    let effects = hud.effects.iter().map(|it| {
        let def = &rules.effects()[it.effect];
        let left = match (def.lifetime, it.ends_in) {
            (Lifetime::Timed(ticks), Some(left)) => left / rules.tick_rate().seconds(ticks),
            _ => 1.0,
        };
        let name = title(&def.name);
        EffectView { name, stacks: it.stacks, ends_in: it.ends_in, left: left.min(1.0) }
    });
    Some(Vitals {
        class: title(&rules.classes()[me.class()].name),
        position: me.position().into(),
        yaw: frame.camera.map_or(me.yaw(), |camera| camera.yaw).radians(),
        bars: bars.collect(),
        effects: effects.collect(),
        heart_rate: hud.heart_rate.round() as u32,
        breath: hud.breath,
        cover: hud.cover.map(|cover| match cover {
            Cover::HoldingBreath => CoverView::HoldingBreath,
            Cover::Peeking => CoverView::Peeking,
            _ => CoverView::Hidden,
        }),
    })
}
