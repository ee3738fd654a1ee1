//! Carries out what an operator or a test orders, through the game API.

use gavel_protocol::{Blocker, Cause, MatchStage, to_metres};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::{
    Directive, World,
    defs::{Outcome, Party},
};

impl World {
    pub(super) fn apply_directives(&mut self, directives: &[Directive]) {
        for directive in directives {
            self.refresh_hitboxes();
            // Nobody is there to be told why one is refused.
            self.carry_out(directive).ok();
        }
    }

    fn carry_out(&mut self, directive: &Directive) -> Result<(), Blocker> {
        match *directive {
            Directive::Teleport { player, feet, yaw } => {
                self.api(Cause::Directive).teleport(player.into(), to_metres(feet), yaw)?;
            }
            Directive::SetPool { player, pool, value } => {
                self.api(Cause::Directive).set_pool(player, pool, value)?
            }
            Directive::ApplyEffect { player, effect } => {
                self.api(Cause::Directive).apply_effect(player, effect)
            }
            Directive::EnterState { player, state } => {
                self.api(Cause::Directive).enter_state(player, state)?
            }
            Directive::GiveItem { player, item, count } => {
                self.api(Cause::Directive).give_item(player, item, count)?
            }
            Directive::Place(ref spawn) => _ = self.api(Cause::Directive).spawn(spawn)?,
            Directive::Spawn { player, feet, yaw } => {
                self.settle();
                self.api(Cause::Directive).respawn_at(player, to_metres(feet), yaw)?;
            }
            Directive::SetVariable { player, variable, ref value } => {
                self.game.rules.variables.find(variable)?;
                let target = player.and_then(|it| self.as_party(it));
                let context = crate::defs::HitContext { target, ..Default::default() };
                let outcome =
                    Outcome::SetVariable { variable, of: Party::Target, value: value.clone() };
                self.apply_to_room(&outcome, target, context, Cause::Directive);
            }
            Directive::Recap(player) => self.recap(player),
            Directive::SetAbsent { player, absent } => {
                self.change_record(player, |it| it.is_absent = absent);
            }
            Directive::SetRound(number) if self.round().number > 0 && !self.is_decided() => {
                self.next_round(number.max(1))
            }
            Directive::SetRound(_) => {}
            Directive::SetTimeLeft(ticks) => self.set_clock(self.state.tick.after(ticks)),
            Directive::ResultSaved => self.release_result(),
            Directive::Reseed(seed) => {
                self.state.rng = Pcg32::from_seed(seed);
                self.state.salt = self.state.rng.random();
            }
            Directive::SetPhase(phase) => {
                self.set_phase(self.game.rules.phases.find(phase).map(|()| phase)?)
            }
            Directive::SetStage(stage) => {
                if stage == MatchStage::Results {
                    self.call_match();
                }
                self.begin_stage(stage);
            }
        }
        Ok(())
    }
}
