//! All that a HUD shows, in groups that are ready to lay out.

use gavel_protocol::{ClassId, Intent};
use gavel_sim::{Cover, defs::Lifetime};
use glam::Vec3;
use serde::Serialize;

use super::{
    EventView, MenuView, News, Reason, Respawn, Spectating, Standing, StoryView, VariableView,
    ViewModel, WidgetView, menus, news, standings, story, title, words::reasons,
};
use crate::{AbilityHud, Bar, Cast, EffectHud, WeaponHud};

/// An effect that lasts no longer than this would only flicker in a list.
const FLEETING_SECONDS: f32 = 0.25;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct HudView {
    pub standing: Standing,
    /// None unless the own pawn lives.
    pub vitals: Option<Vitals>,
    pub arms: Option<Arms>,
    pub respawn: Option<Respawn>,
    pub spectating: Option<Spectating>,
    pub prompt: Option<PromptView>,
    pub menu: Option<MenuView>,
    pub unread_entries: usize,
    pub unseen_regions: usize,
    pub story: StoryView,
    pub variables: Vec<VariableView>,
    pub widgets: Vec<WidgetView>,
    /// Each of the frame's events that has words.
    pub events: Vec<EventView>,
    /// Those that are worth announcing.
    pub news: Vec<News>,
}

/// The own body.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Vitals {
    pub class: String,
    pub position: Vec3,
    pub yaw: f32,
    /// Those of the pools that have any room.
    pub bars: Vec<Bar>,
    /// Those that last long enough to be read.
    pub effects: Vec<EffectHud>,
    pub heart_rate: u32,
    /// From 0 to 1.
    pub breath: f32,
    pub cover: Option<Cover>,
}

/// What the own character fights with.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Arms {
    pub weapons: Vec<WeaponHud>,
    pub throwables: Vec<WeaponHud>,
    /// Those that the player starts, by an intent or by a held control.
    pub abilities: Vec<AbilityHud>,
    pub cast: Option<Cast>,
    /// How far the ability or weapon that is being held is charged, from 0 to 1.
    pub charge: Option<f32>,
    /// How many degrees from the aim the next shot may stray.
    pub spread: f32,
    /// The object in its arms.
    pub load: Option<String>,
}

/// The [`Prompt`](crate::Prompt), as a line such as `Talk: Guard`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct PromptView {
    pub verb: String,
    pub object: String,
    pub intent: Intent,
    pub hold: bool,
    /// From 0 to 1, while it is held.
    pub progress: Option<f32>,
    pub reasons: Vec<Reason>,
}

impl ViewModel {
    pub fn hud(&self) -> HudView {
        let (hud, events) = (&self.frame.hud, &self.frame.events);
        HudView {
            standing: standings::standing(self),
            vitals: self.vitals(),
            arms: hud.alive.then(|| self.arms()),
            respawn: menus::respawn(self),
            spectating: menus::spectating(self),
            prompt: hud.prompt.as_ref().map(|it| PromptView {
                verb: if it.text == it.object { "Use" } else { &it.text.text }.to_owned(),
                object: title(&it.object),
                intent: it.intent,
                hold: it.hold.is_some(),
                progress: it.progress,
                reasons: reasons(&self.rules, &it.blockers),
            }),
            menu: menus::view(self),
            unread_entries: hud.things.unread_entries,
            unseen_regions: hud.things.unseen_regions,
            story: story::view(&self.rules, &self.frame),
            variables: self.variables(),
            widgets: self.widgets(),
            events: events.iter().filter_map(|event| self.event(event)).collect(),
            news: events.iter().filter_map(|event| news::of(self, event)).collect(),
        }
    }

    fn vitals(&self) -> Option<Vitals> {
        let hud = &self.frame.hud;
        let (pawn, camera) = self.pawn().zip(self.frame.camera).filter(|_| hud.alive)?;
        let lasts = |it: &&EffectHud| match self.rules.effects()[it.effect].lifetime {
            Lifetime::Timed(ticks) => self.rules.tick_rate().seconds(ticks) > FLEETING_SECONDS,
            Lifetime::Instant | Lifetime::Endless => true,
        };
        Some(Vitals {
            class: title(&self.rules.classes()[ClassId(pawn.state.def)].name),
            position: pawn.position,
            yaw: camera.yaw.radians(),
            bars: hud.bars.iter().filter(|bar| bar.max > 0.0).cloned().collect(),
            effects: hud.effects.iter().filter(lasts).cloned().collect(),
            heart_rate: hud.heart_rate.round() as u32,
            breath: hud.breath,
            cover: hud.cover,
        })
    }

    fn arms(&self) -> Arms {
        let hud = &self.frame.hud;
        let (throwables, weapons) = hud.weapons.iter().cloned().partition(|it| it.thrown);
        Arms {
            weapons,
            throwables,
            abilities: hud.abilities.iter().filter(|it| !it.triggered).cloned().collect(),
            cast: hud.cast.clone(),
            charge: hud.charge,
            spread: hud.spread,
            load: hud.things.load.map(|load| title(&self.rules.loose()[load.object].name)),
        }
    }
}
