//! Carries out what an operator or a test orders, through the same doors as play.

use gavel_protocol::{Angle, Cause, DefId, EndReason, Event, PhaseId, PlayerId, to_metres};
use glam::IVec3;

use super::{Audience, Directive, World, hits::Hit, records::Owner};
use crate::defs::{Magnitude, Outcome};

impl World {
    pub(super) fn obey(&mut self, directives: &[Directive]) {
        for directive in directives {
            let rules = &self.game.rules;
            match *directive {
                Directive::Teleport { player, feet, yaw } => self.teleport(player, feet, yaw),
                Directive::SetPool { player, pool, value } => {
                    if rules.attributes.get(pool).is_some() && value.is_finite() {
                        let value = Magnitude { base: value, ..Magnitude::default() };
                        self.impose(player, &Outcome::Set { pool, value });
                    }
                }
                Directive::ApplyEffect { player, effect } => {
                    if rules.effects.get(effect).is_some() {
                        self.impose(player, &Outcome::Apply(effect));
                    }
                }
                Directive::SetPhase(phase) => {
                    if phase.index() < rules.phases.len() {
                        self.set_phase(phase);
                    }
                }
            }
        }
    }

    fn teleport(&mut self, player: PlayerId, feet: IVec3, yaw: Angle) {
        self.act(player, |character, cx| character.teleport(to_metres(feet), yaw, cx));
    }

    fn impose(&mut self, player: PlayerId, outcome: &Outcome) {
        if let Some(target) = self.character(player).map(|it| it.as_instigator(Some(player))) {
            self.land(&Hit::direct(target, None, Cause::Directive, 1), [outcome]);
        }
    }

    pub(super) fn set_phase(&mut self, phase: PhaseId) {
        if phase == self.state.status.phase {
            return;
        }
        self.state.status.phase = phase;
        for owner in self.state.records.keys().copied().collect::<Vec<Owner>>() {
            self.act(owner, |character, cx| {
                character.end_all(EndReason::PhaseChanged, cx, |_| true);
                character.refresh(cx);
            });
        }
        self.tell(Audience::Everyone, Event::MatchUpdated(self.state.status.clone()));
    }
}
