//! The beginning and the end of a life.

use gavel_protocol::{Angle, ClassId, EndReason, EntityId, Life, TeamId, Tick};
use glam::Vec3;

use super::{Character, Context, Cooldowns, Pawn, Pools, Presence, Stance};
use crate::{
    Rules, Weapon,
    defs::{Posture, Trigger},
    movement::Body,
};

/// Where and as what a life begins.
pub(crate) struct NewLife {
    pub entity: EntityId,
    pub class: ClassId,
    pub team: Option<TeamId>,
    pub body: Body,
    pub yaw: Angle,
    /// They fit the slots. The first that can be held is taken in hand.
    pub weapons: Vec<Weapon>,
}

impl Character {
    /// A character that has yet to spawn.
    pub(crate) fn new(class: ClassId, clock: Tick, rules: &Rules) -> Self {
        Self {
            clock,
            life: Life(0),
            class,
            team: None,
            owner: None,
            has_lived: false,
            activations_started: 0,
            pawn: Pawn::default(),
            pools: Pools::empty(rules),
            cooldowns: Cooldowns::default(),
            effects: Vec::new(),
        }
    }

    /// A new pawn, and the class's attributes afresh. Cooldowns run on unless the class changes.
    pub(crate) fn begin_life(&mut self, new_life: NewLife, cx: &mut Context) {
        let (rules, class) = (cx.rules, &cx.rules.classes[new_life.class]);
        let NewLife { entity, body, yaw, .. } = new_life;
        let former = self.class_def(rules);
        if new_life.class != self.class {
            self.forget_cooldowns();
        }
        (self.class, self.team) = (new_life.class, new_life.team);
        self.life = Life(self.life.0.checked_add(1).unwrap_or(1));
        self.pawn = Pawn { presence: Presence::Alive, entity, body, yaw, ..Pawn::default() };
        let has_lived = std::mem::replace(&mut self.has_lived, true);
        self.pools.renew(Pools::of_class(class, rules), has_lived, rules);
        self.arm(new_life.weapons, cx);
        self.remove_effects(cx, |id, _| {
            former.effects.contains(&id) || class.effects.contains(&id)
        });
        for &effect in &class.effects {
            self.apply_own_effect(effect, cx);
        }
        self.dress(cx);
        self.trigger(Trigger::Passive, None, 0.0, cx);
    }

    /// Makes a new life a revival: with a share of its health, and in the posture that it fell in.
    pub(crate) fn rise(&mut self, health: f32, posture: Posture, cx: &Context) {
        self.start_wounded(health, cx.rules);
        self.pawn.stance.posture = posture;
        self.refresh(cx);
    }

    /// Takes the pawn out of the world without a death. Its weapons must be taken first.
    pub(crate) fn despawn(&mut self, cx: &mut Context) {
        debug_assert!(self.weapons().is_empty());
        self.end_all(EndReason::PhaseChanged, cx, |_| true);
        self.pawn = Pawn { reported: u8::MAX, ..Pawn::default() };
        self.pools.renew(Pools::empty(cx.rules), self.has_lived, cx.rules);
        self.remove_effects(cx, |_, effect| !effect.survives_death);
    }

    /// For one whose player comes back: its cooldowns have run on meanwhile.
    pub(crate) fn catch_up(&mut self, now: Tick) {
        self.clock = now;
        self.cooldowns.catch_up(now);
    }

    pub(crate) fn forget_cooldowns(&mut self) {
        (self.cooldowns, self.has_lived) = (Cooldowns::default(), false);
    }

    /// Sets the pawn at rest at `feet`, if it fits there.
    pub(crate) fn teleport(&mut self, feet: Vec3, yaw: Angle, cx: &Context) {
        let class = self.class_def(cx.rules);
        let posture = if self.occupies().is_some() { Posture::Standing } else { self.posture() };
        let height = class.height_in(posture);
        if let Some(body) = Body::place(self.space(cx), &class.move_params, height, feet) {
            self.on_teleport();
            (self.pawn.maneuver, self.pawn.stance.posture) = (None, posture);
            (self.pawn.body, self.pawn.yaw, self.pawn.dash) = (body, yaw, None);
            (self.pawn.has_moved, self.pawn.pull) = (false, None);
            self.pawn.warps = self.pawn.warps.wrapping_add(1);
            self.refresh(cx);
        }
    }

    /// Ends all that the pawn was doing, and every effect that does not outlast it.
    pub(crate) fn die(&mut self, cx: &mut Context) {
        self.end_all(EndReason::Died, cx, |_| true);
        self.on_death(cx);
        let pawn = &mut self.pawn;
        (pawn.presence, pawn.maneuver) = (Presence::Dead, None);
        // The body keeps its height, as it may lie under a low ceiling.
        pawn.stance = Stance { posture: pawn.stance.posture, ..Stance::default() };
        (pawn.dash, pawn.pull) = (None, None);
        pawn.entered.clear();
        // The death itself explains why the controls that were held have stopped.
        pawn.reported = u8::MAX;
        self.remove_effects(cx, |_, effect| !effect.survives_death);
    }
}
