//! Turns named controls, a stick and an aim into the core's input and intents.

mod bindings;
mod choices;
#[cfg(test)]
mod tests;

use std::f32::consts::{FRAC_PI_2, TAU};

use gavel_protocol::{Angle, Buttons, Event, Input, Intent, PlayerId};
use gavel_sim::defs::{Posture, Verb};
use glam::Vec2;

use self::bindings::{Does, When};
pub(crate) use self::choices::name_controls;
pub(super) use self::choices::target;
pub use self::{
    bindings::{CONTROLS, ControlHelp, control_help},
    choices::{ControlExtra, extras},
};
use crate::{ClientCore, Frame};

/// Short of straight up, where a camera has no way round.
const MAX_PITCH: f32 = FRAC_PI_2 - 0.01;
/// For each of the walking controls: to the right, and forward.
const WAYS: [Vec2; 4] = [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X];

/// A control that is down. It keeps the meaning that it had when it went down.
#[derive(Debug)]
struct Down {
    control: &'static str,
    does: Does,
    place: usize,
    on_release: Option<Intent>,
    /// A frame has shown its ability charging.
    has_charged: bool,
}

impl Down {
    /// The ability that it lets go of when it comes up.
    fn held_ability(&self) -> Option<u16> {
        self.on_release.filter(|it| it.action == Verb::UseAbility.id()).map(|it| it.subject)
    }
}

/// What the player is doing with its hands. Angles are radians.
#[derive(Debug, Default)]
pub struct Controls {
    /// The walking controls and the stick move along the world's axes, whichever way the pawn faces.
    pub is_top_down: bool,
    /// Held besides those of the controls that are down.
    pub buttons: Buttons,
    stick: Vec2,
    yaw: f32,
    pitch: f32,
    down: Vec<Down>,
    /// Pressed since the last input, so that a tap between two frames counts.
    tapped: Vec<(Does, usize)>,
    followed: Option<PlayerId>,
    /// A spectator has asked to follow nobody.
    sees_all: bool,
}

impl Controls {
    /// An analogue stick, each axis from -1 to 1. It adds to the walking controls.
    pub fn steer(&mut self, forward: f32, right: f32) {
        self.stick =
            Some(Vec2::new(right, forward)).filter(|it| it.is_finite()).unwrap_or_default();
    }

    /// To the left, and up.
    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        self.aim(self.yaw + yaw, (self.pitch + pitch).clamp(-MAX_PITCH, MAX_PITCH));
    }

    pub fn aim(&mut self, yaw: f32, pitch: f32) {
        if yaw.is_finite() && pitch.is_finite() {
            (self.yaw, self.pitch) = (yaw % TAU, pitch.clamp(-FRAC_PI_2, FRAC_PI_2));
        }
    }

    /// The yaw and the pitch, without recoil.
    pub fn angles(&self) -> (f32, f32) {
        (self.yaw, self.pitch)
    }

    /// The player whom a spectator follows.
    pub fn followed(&self) -> Option<PlayerId> {
        self.followed
    }

    /// `control` is one of [`CONTROLS`].
    pub fn press(&mut self, control: &str, core: &ClientCore, frame: &Frame) -> Option<Intent> {
        if self.down.iter().any(|it| it.control == control) {
            return None;
        }
        let (binding, place) = bindings::all()
            .filter_map(|it| Some((it, it.controls.iter().position(|&bound| bound == control)?)))
            .filter(|(it, _)| self.applies(it.when, core, frame))
            .min_by_key(|(it, _)| it.when as u8)?;
        let (does, mut on_release) = (binding.does, None);
        let intent = match does {
            Does::Walk | Does::Hold(..) => {
                self.tapped.retain(|&it| it != (does, place));
                self.tapped.push((does, place));
                None
            }
            Does::Once(verb) => Some(verb.intent().with_subject(place as u16)),
            Does::While(down, up) => {
                on_release = Some(up.intent());
                Some(down.intent())
            }
            Does::Crawl if frame.hud.posture == Posture::Crawling => {
                Some(Verb::StopCrawling.intent())
            }
            Does::Crawl => Some(Verb::Crawl.intent()),
            Does::Menu(menu) => {
                let (open, close) = menu.verbs();
                Some(if frame.hud.things.menu == Some(menu) { close } else { open }.intent())
            }
            Does::Use => frame.hud.prompt.as_ref().map(|prompt| {
                on_release = prompt.release();
                prompt.intent
            }),
            Does::Ability => choices::ability(place, core, frame),
            Does::Weapon => choices::weapon(place, frame),
            Does::Throwable => {
                on_release = Some(Verb::Throw.intent());
                Some(Verb::AimThrowable.intent().with_subject(place as u16))
            }
            Does::Lower => {
                self.down.retain(|it| it.does != Does::Throwable);
                Some(Verb::LowerThrowable.intent())
            }
            Does::Extra => extras(core, frame).get(place).map(|it| it.intent),
            Does::Follow => {
                self.sees_all = place == 2;
                self.followed = neighbour(self.followed, place == 1, core);
                None
            }
        };
        let on_release = on_release.or_else(|| choices::release_of(intent?, frame));
        let control = binding.controls[place];
        self.down.push(Down { control, does, place, on_release, has_charged: false });
        intent
    }

    pub fn release(&mut self, control: &str) -> Option<Intent> {
        self.down.remove(self.down.iter().position(|it| it.control == control)?).on_release
    }

    /// As if every control came up, except that nothing is thrown, and a held ability is cancelled.
    pub fn release_all(&mut self) -> Vec<Intent> {
        let gently = |key: Down| match (key.does, key.held_ability()) {
            (Does::Throwable, _) => Some(Verb::LowerThrowable.intent()),
            (_, Some(ability)) => Some(Verb::CancelAbility.intent().with_subject(ability)),
            _ => key.on_release,
        };
        self.tapped.clear();
        self.stick = Vec2::ZERO;
        self.down.drain(..).filter_map(gently).collect()
    }

    pub fn input(&mut self) -> Input {
        let held = self.down.iter().map(|it| (it.does, it.place));
        let (mut ways, mut buttons) = ([Vec2::ZERO; 4], self.buttons);
        for (does, place) in held.chain(self.tapped.drain(..)) {
            match does {
                Does::Walk => ways[place] = WAYS[place],
                Does::Hold(_, button) => buttons = buttons | button,
                _ => {}
            }
        }
        let mut way = self.stick + ways.iter().sum::<Vec2>().normalize_or_zero();
        if self.is_top_down {
            way = Vec2::from_angle(-self.yaw).rotate(way);
        }
        let way = (way.clamp(Vec2::NEG_ONE, Vec2::ONE) * f32::from(i8::MAX)).round();
        Input::looking(Angle::from_radians(self.yaw), Angle::from_radians(self.pitch))
            .moving(way.y as i8, way.x as i8)
            .holding(buttons)
    }

    /// Follows what a new frame did to the point of view, and to held abilities.
    pub fn observe(&mut self, core: &ClientCore, frame: &Frame) {
        if let Some(camera) = frame.camera.filter(|it| it.cut) {
            self.aim(camera.yaw.radians(), camera.pitch.radians());
        }
        let is_unraised = |it: &Event| matches!(it, Event::Refused { refusal, .. } if refusal.action == Verb::AimThrowable.name());
        for key in &mut self.down {
            // With nothing raised, a throw would only be refused as well.
            key.on_release
                .take_if(|_| key.does == Does::Throwable && frame.events.iter().any(is_unraised));
            let Some(held) = key.held_ability() else { continue };
            let mut abilities = frame.hud.abilities.iter();
            let charges = abilities.any(|it| it.ability.0 == held && it.charge.is_some());
            // It went off by itself or was interrupted, so letting go would be refused.
            key.on_release.take_if(|_| key.has_charged && !charges);
            key.has_charged |= charges;
        }
        if !is_watching(core) || self.sees_all {
            self.followed = None;
        } else if !in_view(core).any(|it| Some(it) == self.followed) {
            // Between two matches nobody is in view, and the same player is followed afterwards.
            self.followed = neighbour(self.followed, true, core).or(self.followed);
        }
    }

    fn applies(&self, when: When, core: &ClientCore, frame: &Frame) -> bool {
        let hud = &frame.hud;
        match when {
            When::Always => true,
            When::Hiding => hud.cover.is_some(),
            When::Throwing => self.down.iter().any(|it| it.does == Does::Throwable),
            When::Carrying => hud.things.load.is_some(),
            When::Guarded => core.rules().zip(hud.held.as_ref()).is_some_and(|(rules, held)| {
                rules.weapons()[held.def()].guard.is_some() && held.magazine().is_none()
            }),
            When::Dead => !hud.alive,
            When::Watching => is_watching(core),
            When::InCutscene => hud.story.cutscene.is_some(),
        }
    }
}

pub(super) fn is_watching(core: &ClientCore) -> bool {
    core.player_info().is_some_and(|it| it.spectator)
}

/// The players whom a spectator can follow. One who has played is shown only what its side sees.
fn in_view(core: &ClientCore) -> impl Iterator<Item = PlayerId> {
    let is_shown = |player: &PlayerId| core.entities().iter().any(|it| it.player == Some(*player));
    core.roster().filter(|it| !it.spectator).map(|it| it.id).filter(is_shown)
}

/// The player after `from` or before it, going round.
fn neighbour(from: Option<PlayerId>, after: bool, core: &ClientCore) -> Option<PlayerId> {
    let players = || in_view(core);
    if after {
        players().find(|&it| Some(it) > from).or(players().next())
    } else {
        players().filter(|&it| Some(it) < from).last().or(players().last())
    }
}
