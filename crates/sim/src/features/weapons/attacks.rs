//! Using weapons: the trigger, reloading and throwing, and the rounds that they move.

use gavel_protocol::{
    AbilityId, Blocker, BlockerKind, Buttons, EndReason, Input, Op, Preference, Refusal, WeaponId,
};

use super::{loadout::is_thrown, weapon::Weapon};
use crate::{
    Rules,
    character::{Character, Context, Signal, Verdict, verdict, wait_blocker},
    defs::{AbilityDef, Guard, Verb, WeaponUse},
};

impl Character {
    pub(crate) fn held_guard(&self, rules: &Rules) -> Option<Guard> {
        rules.weapons[self.held()?].guard
    }

    /// The guard that it has up.
    pub(crate) fn raised_guard(&self, rules: &Rules) -> Option<Guard> {
        self.held_guard(rules).filter(|_| self.pawn.stance.blocking)
    }

    pub(crate) fn run_weapon_timers(&mut self) {
        let now = self.clock();
        self.pawn.loadout.equipped_at.take_if(|at| now.has_reached(*at));
        for weapon in &mut self.pawn.loadout.weapons {
            weapon.cool(now);
        }
    }

    /// A held trigger waits for the weapon without complaint.
    pub(crate) fn hold_fire(&mut self, input: Input, cx: &mut Context) {
        let pulled =
            input.buttons.contains(Buttons::FIRE) && !self.pawn.spent.contains(Buttons::FIRE);
        if !pulled {
            self.note_refusal(Verb::Fire, false);
            return;
        }
        let rules = cx.rules;
        let Some(def) = self.held().map(|held| &rules.weapons[held]) else {
            self.pull_trigger(cx);
            return;
        };
        // A weapon that is faster than the ticks fires more than once in some.
        for _ in 0..def.refire.most_in_a_tick() {
            if self.is_cycling(def.attack) || !self.pull_trigger(cx) {
                break;
            }
            if !def.automatic {
                self.pawn.spent.set(Buttons::FIRE, true);
                break;
            }
        }
    }

    fn is_cycling(&self, attack: AbilityId) -> bool {
        self.held_weapon().is_some_and(|weapon| self.weapon_wait(weapon) > 0)
            || self.activations().iter().any(|it| it.ability() == attack)
    }

    /// Tells whether an attack began.
    fn pull_trigger(&mut self, cx: &mut Context) -> bool {
        let result = self.attack(cx);
        let began = result.is_ok();
        if let (true, Err(blockers)) = (self.note_refusal(Verb::Fire, !began), result) {
            cx.signals.push(Signal::Refused(None, Refusal::new(Verb::Fire.name(), blockers)));
        }
        began
    }

    /// The ticks that an ability's recovery takes, if it begins now.
    pub(crate) fn recovery_of(&self, def: &AbilityDef) -> u32 {
        let weapon = def.weapon.filter(|_| def.recovers_by_refire).and_then(|it| self.weapon(it.0));
        weapon.map_or(def.recovery, |weapon| def.recovery.min(self.weapon_wait(weapon)))
    }

    pub(crate) fn attack(&mut self, cx: &mut Context) -> Verdict {
        let held = self.held().ok_or_else(|| self.lacking(Verb::Fire, "a weapon in hand", cx))?;
        self.start(cx.rules.weapons[held].attack, None, cx)
    }

    pub(crate) fn strike(&mut self, cx: &mut Context) -> Verdict {
        let rules = cx.rules;
        let carried = self.held().into_iter().chain(self.weapons().iter().map(Weapon::def));
        let blow = carried
            .map(|weapon| rules.weapons[weapon].attack)
            .find(|&attack| rules.abilities[attack].gate == Verb::Melee.id());
        self.start(blow.ok_or_else(|| self.lacking(Verb::Melee, "a melee weapon", cx))?, None, cx)
    }

    pub(crate) fn reload(&mut self, cx: &mut Context) -> Verdict {
        let reload = self.held().and_then(|held| cx.rules.weapons[held].reload);
        let lacking = || self.lacking(Verb::Reload, "a weapon in hand that reloads", cx);
        self.start(reload.ok_or_else(lacking)?, None, cx)
    }

    pub(crate) fn aim_throwable(&mut self, nth: usize, cx: &Context) -> Verdict {
        let rules = cx.rules;
        let mut throwables = self.weapons().iter().filter(|it| is_thrown(it.def(), rules));
        let weapon = throwables.nth(nth).map(Weapon::def);
        let weapon =
            weapon.ok_or_else(|| self.lacking(Verb::AimThrowable, "that throwable", cx))?;
        let mut blockers = self.gate_living(Verb::AimThrowable.id(), cx);
        self.weapon_obstacles(weapon, WeaponUse::Attack, rules, &mut blockers);
        verdict(blockers)?;
        self.pawn.loadout.throwable = Some(weapon);
        Ok(())
    }

    pub(crate) fn throw(&mut self, cx: &mut Context) -> Verdict {
        let lacking = || self.lacking(Verb::Throw, "a raised throwable", cx);
        let raised = self.pawn.loadout.throwable.ok_or_else(lacking)?;
        self.start(cx.rules.weapons[raised].attack, None, cx)
    }

    pub(crate) fn lower_throwable(&mut self, cx: &mut Context) -> Verdict {
        verdict(self.gate(Verb::LowerThrowable.id(), cx))?;
        if let Some(raised) = self.pawn.loadout.throwable.take() {
            self.end_uses_of(raised, cx);
        }
        Ok(())
    }

    pub(crate) fn is_aiming_throwable(&self) -> bool {
        self.pawn.loadout.throwable.is_some()
    }

    pub(crate) fn recheck_throwable(&mut self, cx: &Context) {
        if self.is_aiming_throwable() && !self.may(Verb::AimThrowable.id(), cx) {
            self.lower_any_throwable();
            self.refresh(cx);
        }
    }

    pub(crate) fn lower_any_throwable(&mut self) {
        self.pawn.loadout.throwable = None;
    }

    pub(crate) fn lower_if_raised(&mut self, weapon: WeaponId) {
        self.pawn.loadout.throwable.take_if(|raised| *raised == weapon);
    }

    /// Nobody asked, so nobody is told of a refusal.
    pub(crate) fn reload_unasked(&mut self, cx: &mut Context) {
        let is_empty =
            self.held_weapon().is_some_and(|it| it.magazine == Some(0) && it.reserve > 0);
        if is_empty
            && cx.player_state.prefers(Preference::AutoReload)
            && self.activations().is_empty()
            && self.may(Verb::Reload.id(), cx)
        {
            self.reload(cx).ok();
        }
    }

    pub(super) fn end_uses_of(&mut self, weapon: WeaponId, cx: &mut Context) {
        self.end_all(EndReason::Unequipped, cx, |def| {
            def.weapon.is_some_and(|(it, _)| it == weapon)
        });
    }

    fn weapon_wait(&self, weapon: &Weapon) -> u32 {
        let drawn_at = self.pawn.loadout.equipped_at.filter(|_| self.held() == Some(weapon.def()));
        let waits = weapon.ready_at.into_iter().chain(drawn_at).map(|at| self.clock().until(at));
        waits.max().unwrap_or(0)
    }

    pub(crate) fn weapon_obstacles(
        &self,
        def: WeaponId,
        purpose: WeaponUse,
        rules: &Rules,
        blockers: &mut Vec<Blocker>,
    ) {
        let Some(weapon) = self.weapon(def) else { return };
        let name = rules.weapons.name(def);
        let empty =
            |what| Blocker::new(BlockerKind::Ammo, name).with_term(what, 0.0, Op::AtLeast, 1.0);
        match purpose {
            WeaponUse::Attack => {
                let wait = self.weapon_wait(weapon);
                blockers.extend((weapon.magazine == Some(0)).then(|| empty("magazine")));
                blockers.extend((wait > 0).then(|| wait_blocker(name, wait, rules)));
            }
            WeaponUse::Reload => {
                let full = weapon.magazine == rules.weapons[def].magazine;
                blockers
                    .extend(full.then(|| Blocker::new(BlockerKind::NoEffect, "a full magazine")));
                blockers.extend((weapon.reserve == 0).then(|| empty("reserve")));
            }
        }
    }

    pub(crate) fn has_round_for(&self, ability: &AbilityDef) -> bool {
        ability.weapon.is_none_or(|(def, purpose)| {
            self.weapon(def)
                .is_some_and(|it| purpose == WeaponUse::Reload || it.magazine != Some(0))
        })
    }

    pub(crate) fn spend_round_for(&mut self, ability: &AbilityDef) {
        if let Some((def, WeaponUse::Attack)) = ability.weapon
            && let Some(Weapon { magazine: Some(rounds), .. }) = self.weapon_mut(def)
        {
            *rounds = rounds.saturating_sub(1);
        }
    }

    /// Rounds move only here, so a reload that is cut short gains nothing.
    pub(crate) fn commit_weapon(
        &mut self,
        ability: &AbilityDef,
        (started, refire): (gavel_protocol::Tick, Option<crate::defs::Period>),
        rules: &Rules,
    ) {
        self.spend_round_for(ability);

        let Some((id, purpose)) = ability.weapon else { return };
        let (Some(weapon), def) = (self.weapon_mut(id), &rules.weapons[id]) else { return };
        match (purpose, &mut weapon.magazine) {
            (WeaponUse::Attack, _) => {
                weapon.ready_at =
                    Some(started.after(refire.unwrap_or(def.refire).next_wait(&mut weapon.carry)));
            }
            (WeaponUse::Reload, Some(rounds)) => {
                let moved = def.magazine.unwrap_or(0).saturating_sub(*rounds).min(weapon.reserve);
                *rounds += moved;
                weapon.reserve -= moved;
            }
            (WeaponUse::Reload, None) => {}
        }
    }
}
