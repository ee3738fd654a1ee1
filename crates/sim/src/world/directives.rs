//! Carries out what an operator or a test orders, through the same doors as play.

use gavel_protocol::{Angle, Cause, ClassId, MatchStage, PlayerId, TeamId, to_metres};
use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Directive, World, hits::Hit, items::Collectible, lives::SpawnSpec};
use crate::{
    defs::{Magnitude, Outcome},
    movement::Body,
};

impl World {
    pub(super) fn apply_directives(&mut self, directives: &[Directive]) {
        for directive in directives {
            self.refresh_hitboxes();
            self.carry_out(directive);
        }
    }

    /// Gives `None` for a directive that is ignored.
    fn carry_out(&mut self, directive: &Directive) -> Option<()> {
        let game = self.game.clone();
        let rules = &game.rules;
        match *directive {
            Directive::Teleport { player, feet, yaw } => {
                self.with_character(player, |character, cx| {
                    character.teleport(to_metres(feet), yaw, cx)
                })?;
            }
            Directive::SetPool { player, pool, value } => {
                rules.attributes.get(pool).filter(|_| value.is_finite())?;
                let value = Magnitude { base: value, ..Magnitude::default() };
                self.impose(player, &Outcome::Set { pool, value }, Cause::Directive);
            }
            Directive::ApplyEffect { player, effect } => {
                rules.effects.get(effect)?;
                self.impose(player, &Outcome::Apply(effect), Cause::Directive);
            }
            Directive::EnterState { player, state } => {
                rules.states.get(state)?;
                self.impose(player, &Outcome::Enter(state), Cause::Directive);
            }
            Directive::SetFlag { player, flag, value } => {
                rules.flags.get(flag)?;
                let who =
                    player.and_then(|it| Some(self.character(it)?.as_instigator(player).actor));
                self.apply_outcomes(&[Outcome::SetFlag { flag, value }], who, Cause::Directive);
            }
            Directive::GiveItem { player, item, count } => {
                rules.items.get(item)?;
                self.impose(player, &Outcome::Give { item, count }, Cause::Directive);
            }
            Directive::Recap(player) => {
                self.recap(player);
                self.recap_scenes(player);
            }
            Directive::SetAbsent { player, absent } => {
                self.state.records.get_mut(&player.into())?.is_absent = absent;
            }
            Directive::ResultSaved => self.release_result(),
            Directive::Reseed(seed) => {
                self.state.rng = Pcg32::from_seed(seed);
                self.state.salt = self.state.rng.random();
            }
            Directive::SetPhase(phase) => self.set_phase(rules.phases.get(phase).map(|()| phase)?),
            Directive::SetStage(stage) => {
                if stage == MatchStage::Results {
                    self.call_match();
                }
                self.begin_stage(stage);
            }
            Directive::PlacePickup { pickup, at } => {
                rules.pickups.get(pickup)?;
                self.place_item(
                    Collectible::Pickup { pickup, home: None },
                    Body::item_at(self.space(), to_metres(at))?,
                );
            }
            Directive::PlaceWeapon { weapon, at } => {
                let body =
                    rules.weapons.get(weapon).and(Body::item_at(self.space(), to_metres(at)))?;
                let weapon = self.issue_weapon(weapon, None);
                self.place_item(Collectible::Weapon(weapon), body);
            }
            Directive::PlaceLoose { object, at } => {
                rules.loose.get(object)?;
                self.place_loose(object, Body::item_at(self.space(), to_metres(at))?, None);
            }
            Directive::PlaceArea { area, at } => {
                rules.areas.get(area)?;
                self.leave_area(area, to_metres(at) + Vec3::Y * 0.1, None, Cause::Hazard(area));
            }
            Directive::PlaceCharacter { class, team, feet, yaw } => {
                let spec = self.spec(class, team, to_metres(feet), yaw)?;
                self.create_character(spec, None);
            }
            Directive::Spawn { player, feet, yaw } => {
                let info = self.info(player).filter(|info| !info.spectator)?;
                let spec = self.spec(info.class, info.team, to_metres(feet), yaw)?;
                self.settle();
                self.despawn_pawn(player);
                self.spawn_in(player, spec);
            }
        }
        Some(())
    }

    fn spec(
        &self,
        class: ClassId,
        team: Option<TeamId>,
        feet: Vec3,
        yaw: Angle,
    ) -> Option<SpawnSpec> {
        let (rules, def) = (&self.game.rules, self.game.rules.classes.get(class)?);
        let body = Body::place(self.space(), &def.move_params, def.height(false), feet)?;
        Some(SpawnSpec {
            class,
            team: team.filter(|&team| rules.teams.get(team).is_some()),
            body,
            yaw,
        })
    }

    pub(super) fn impose(&mut self, player: PlayerId, outcome: &Outcome, cause: Cause) {
        if let Some(target) = self.character(player).map(|it| it.as_instigator(Some(player))) {
            self.apply_hit(&Hit::direct(target, None, cause, 1), [outcome]);
        }
    }
}
