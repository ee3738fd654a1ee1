//! Opening and closing menus, and photo mode's camera.

use gavel_protocol::{
    Angle, Blocker, BlockerKind, Buttons, Input, Intent, look_direction, to_metres, to_units,
};
use glam::{I16Vec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Rules,
    character::{Character, Context, Verdict, verdict},
    defs::Menu,
};

/// Half the camera's edge, which keeps its near plane out of walls.
const CAMERA_HALF_SIZE: Vec3 = Vec3::splat(0.1);

/// From the eyes to photo mode's camera, in position units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PhotoCamera(I16Vec3);

impl Character {
    /// The menu that it has open.
    pub fn menu(&self, rules: &Rules) -> Option<Menu> {
        Menu::ALL.into_iter().find(|&menu| self.is_in(menu, rules))
    }

    pub(crate) fn is_in(&self, menu: Menu, rules: &Rules) -> bool {
        rules.menus.state(menu).is_some_and(|state| self.pawn.states.contains(state))
    }

    /// In photo mode, the way from its eyes to the camera.
    pub fn photo_offset(&self) -> Option<Vec3> {
        self.pawn.parts.get().map(|PhotoCamera(offset)| to_metres(offset.as_ivec3()))
    }

    /// The settings need no body, so that they can be opened in the lobby and while dead.
    pub(crate) fn open_menu(&mut self, intent: Intent, cx: &mut Context) -> Verdict {
        let opened = Menu::ALL.into_iter().find(|it| it.verbs().0.id() == intent.action);
        let menu = opened.unwrap_or(Menu::Pause);
        let (verb, _) = menu.verbs();
        let mut blockers = match menu {
            Menu::Settings => self.gate(verb.id(), cx),
            _ => self.gate_living(verb.id(), cx),
        };
        let Some(state) = cx.rules.menus.state(menu) else {
            blockers.push(Blocker::new(BlockerKind::Unavailable, verb.name()));
            return Err(blockers);
        };
        if self.is_in(menu, cx.rules) {
            blockers.push(Blocker::new(BlockerKind::NoEffect, "a menu that is open"));
        }

        blockers.extend(self.transition_wait(cx.rules));
        verdict(blockers)?;
        self.note_transition(cx.rules);
        self.hold_entered(state, cx);
        Ok(())
    }

    /// The gate that opened a menu must stay open, the menu's own state aside.
    pub(crate) fn recheck_menus(&mut self, cx: &Context) {
        for menu in Menu::ALL {
            let held = cx.rules.menus.state(menu).filter(|&it| self.pawn.states.contains(it));
            let Some(state) = held else { continue };
            let (open, close) = menu.verbs();
            if !self.may_but_for(&cx.rules.states[state].brings, open, cx) {
                self.exit_by(close.id(), cx.rules);
                self.refresh(cx);
            }
        }
    }

    /// In photo mode the controls fly the camera, and the body is left with none but its crouch.
    /// The camera stays in plain sight of the eyes, so it sees round no corner.
    pub(crate) fn fly_camera(&mut self, input: Input, cx: &Context) -> Input {
        let rules = cx.rules;
        if !self.is_in(Menu::Photo, rules) {
            self.pawn.parts.take::<PhotoCamera>();
            return input;
        }
        let ahead = look_direction(input.yaw, input.pitch.clamped_to_vertical());
        let right = look_direction(input.yaw, Angle::default()).cross(Vec3::Y);
        let stick = (ahead * f32::from(input.forward) + right * f32::from(input.right)) / 127.0;
        let stride = rules.menus.photo_speed / rules.tick_rate.hz() as f32;
        let wanted = self.photo_offset().unwrap_or_default() + stick.clamp_length_max(1.0) * stride;
        let (eye, wanted) = (self.eye(rules), wanted.clamp_length_max(rules.menus.photo_leash));
        let space = self.space(cx);
        let free = space.sweep(CAMERA_HALF_SIZE, eye, eye + wanted).map_or(1.0, |hit| hit.fraction);
        let offset: I16Vec3 = to_units(wanted * free).as_i16vec3();
        self.pawn.parts.set(Some(PhotoCamera(offset)));
        self.idle_input().holding(if self.is_crouched() { Buttons::CROUCH } else { Buttons::NONE })
    }
}
