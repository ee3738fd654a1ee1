//! Turns keys and the mouse into the core's input and intents.

mod bindings;
mod choices;
#[cfg(test)]
mod tests;

use std::f32::consts::{FRAC_PI_2, TAU};

use gavel_client_sim::{ClientCore, Frame};
use gavel_protocol::{Angle, Buttons, EntityKind, Input, Intent, PlayerId};
use gavel_sim::defs::{Posture, Verb};
use glam::Vec2;
use serde::Serialize;
use tsify::Tsify;

use self::bindings::{Does, When};
pub use self::{
    bindings::key_list,
    choices::{by_name, extras},
};

/// Short of straight up, where a camera has no way round.
const MAX_PITCH: f32 = FRAC_PI_2 - 0.01;
/// For each of the walking keys: to the right, and forward.
const WAYS: [Vec2; 4] = [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y, Vec2::X];

/// Where the player looks from. Angles are radians.
#[derive(Serialize, Tsify)]
pub struct Pov {
    yaw: f32,
    pitch: f32,
    spectating: bool,
    watched: Option<Watched>,
}

/// The player whom a spectator follows.
#[derive(Serialize, Tsify)]
pub struct Watched {
    name: String,
    /// None between two lives.
    entity: Option<u32>,
}

/// A key that is down. It keeps the meaning that it had when it went down.
struct Down {
    code: &'static str,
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

#[derive(Default)]
pub struct Controls {
    pub is_top_down: bool,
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
    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        self.aim(self.yaw + yaw, self.pitch + pitch);
    }

    pub fn aim(&mut self, yaw: f32, pitch: f32) {
        if yaw.is_finite() && pitch.is_finite() {
            (self.yaw, self.pitch) = (yaw % TAU, pitch.clamp(-MAX_PITCH, MAX_PITCH));
        }
    }

    pub fn press(&mut self, code: &str, core: &ClientCore, frame: &Frame) -> Option<Intent> {
        if self.down.iter().any(|it| it.code == code) {
            return None;
        }
        let (binding, place) = bindings::all()
            .filter_map(|it| Some((it, it.codes.iter().position(|&bound| bound == code)?)))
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
            Does::Page(_) => None,
        };
        let on_release = on_release.or_else(|| choices::release_of(intent?, frame));
        let code = binding.codes[place];
        self.down.push(Down { code, does, place, on_release, has_charged: false });
        intent
    }

    pub fn release(&mut self, code: &str) -> Option<Intent> {
        self.down.remove(self.down.iter().position(|it| it.code == code)?).on_release
    }

    /// As if every key came up, except that nothing is thrown, and a held ability is cancelled.
    pub fn release_all(&mut self) -> Vec<Intent> {
        let gently = |key: Down| match (key.does, key.held_ability()) {
            (Does::Throwable, _) => Some(Verb::LowerThrowable.intent()),
            (_, Some(ability)) => Some(Verb::CancelAbility.intent().with_subject(ability)),
            _ => key.on_release,
        };
        self.tapped.clear();
        self.down.drain(..).filter_map(gently).collect()
    }

    pub fn input(&mut self) -> Input {
        let held = self.down.iter().map(|it| (it.does, it.place));
        let (mut ways, mut buttons) = ([Vec2::ZERO; 4], Buttons::NONE);
        for (does, place) in held.chain(self.tapped.drain(..)) {
            match does {
                Does::Walk => ways[place] = WAYS[place],
                Does::Hold(_, button) => buttons = buttons | button,
                _ => {}
            }
        }
        let mut way = ways.iter().sum::<Vec2>().normalize_or_zero();
        if self.is_top_down {
            way = Vec2::from_angle(-self.yaw).rotate(way);
        }
        let way = (way * f32::from(i8::MAX)).round();
        Input::looking(Angle::from_radians(self.yaw), Angle::from_radians(self.pitch))
            .moving(way.y as i8, way.x as i8)
            .holding(buttons)
    }

    /// Follows what a new frame did to the point of view, and to held abilities.
    pub fn observe(&mut self, core: &ClientCore, frame: &Frame) {
        if let Some(camera) = frame.camera.filter(|it| it.cut) {
            self.aim(camera.yaw.radians(), camera.pitch.radians());
        }
        for key in &mut self.down {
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

    pub fn pov(&self, core: &ClientCore, frame: &Frame) -> Pov {
        let followed = in_view(core).find(|&it| Some(it) == self.followed);
        let watched = core.roster().find(|it| Some(it.id) == followed).map(|player| {
            let mut states = frame.entities.iter().map(|it| &it.state);
            let pawn =
                states.rfind(|it| it.kind == EntityKind::Character && it.player == self.followed);
            Watched { name: player.name.clone(), entity: pawn.map(|it| it.id.0) }
        });
        Pov { yaw: self.yaw, pitch: self.pitch, spectating: is_watching(core), watched }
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

fn is_watching(core: &ClientCore) -> bool {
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
