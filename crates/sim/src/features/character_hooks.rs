//! Where a character's step calls the features, and in which order. Clients run all of this too.

use gavel_protocol::{Blocker, Input, PropId, Tick};
use glam::Vec3;

use super::{Part, inventory, props::PropAttachment, weapons::Weapon};
use crate::{
    Character, Feature, Rules,
    character::{BeforeReload, Context},
    defs::{AbilityDef, Fact},
};

/// What a feature's share of a character's step asks of its share of the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FeatureSignal {
    /// It held its breath for too long.
    Gasped,
    /// A prop moved into it on the tick `at`, and it could not get out of the way.
    Pinned { prop: PropId, at: Tick },
    /// `index` is the place of the prop's reaction.
    Touched { prop: PropId, index: usize },
    /// A held use is complete.
    Held { prop: PropId, index: usize },
    /// The object that it carried has left its arms.
    Threw { from: Vec3, velocity: Vec3 },
}

impl Character {
    /// Returns the controls that are left for the body.
    pub(crate) fn filter_input(&mut self, input: Input, cx: &Context) -> Input {
        if !cx.rules.uses(Feature::Menus) {
            return input;
        }
        self.recheck_menus(cx);
        self.fly_camera(input, cx)
    }

    pub(crate) fn run_feature_timers(&mut self) {
        self.run_weapon_timers();
    }

    pub(crate) fn before_abilities(&mut self, cx: &Context) {
        self.recheck_attachment(cx);
        self.recheck_carried(cx);
    }

    pub(crate) fn after_abilities(&mut self, cx: &mut Context) {
        self.recheck_throwable(cx);
        self.keep_hold(cx);
    }

    pub(crate) fn before_moving(&mut self, input: Input, cx: &mut Context) {
        self.hold_fire(input, cx);
        self.reload_unasked(cx);
        self.settle_recoil(cx.rules);
    }

    pub(crate) fn after_moving(&mut self, cx: &mut Context) {
        if cx.rules.uses(Feature::Stealth) {
            self.run_vitals(cx);
        }
    }

    /// Those of the facts that states may follow which are a feature's.
    pub(crate) fn feature_facts(&self) -> impl Iterator<Item = Fact> {
        let throwing = self.is_aiming_throwable().then_some(Fact::AimingThrowable);
        let parts = self.pawn.parts.iter().flat_map(|part| match part {
            Part::Attachment(it) => it.facts(),
            Part::Carried(it) => it.facts(),
            Part::HeldUse(_) => [Some(Fact::UsingProp), None],
            Part::Vitals(_) | Part::PhotoCamera(_) => [None; 2],
        });
        parts.flatten().chain(throwing)
    }

    pub(crate) fn feature_obstacles(
        &self,
        def: &AbilityDef,
        rules: &Rules,
        blockers: &mut Vec<Blocker>,
    ) {
        if let Some((weapon, purpose)) = def.weapon {
            self.weapon_obstacles(weapon, purpose, rules, blockers);
        }
    }

    /// Whether the round or the item that an ability's commit takes is there.
    pub(crate) fn has_supplies_for(&self, def: &AbilityDef, cx: &Context) -> bool {
        self.has_round_for(def) && inventory::has_item_for(def, cx)
    }

    pub(crate) fn on_ability_ended(&mut self, def: &AbilityDef) {
        def.weapon.into_iter().for_each(|(weapon, _)| self.lower_if_raised(weapon));
    }

    pub(crate) fn on_hurt(&mut self, lost: f32, cx: &Context) {
        if cx.rules.uses(Feature::Stealth) {
            self.startle(lost, cx);
        }
        self.vacate(cx);
    }

    pub(crate) fn on_teleport(&mut self) {
        self.pawn.parts.take::<PropAttachment>();
    }

    pub(crate) fn on_death(&mut self, cx: &Context) {
        self.vacate(cx);
        self.lower_any_throwable();
        self.pawn.parts.retain(|it| matches!(it, Part::Vitals(_)));
    }

    /// Whether the features' state is the same in all that a client predicts.
    pub(crate) fn features_agree(&self, other: &Self) -> bool {
        let is_predicted = |part: &&Part| !matches!(part, Part::Vitals(_));
        let [own, theirs] = [self, other].map(|it| it.pawn.parts.iter().filter(is_predicted));
        self.pawn.loadout.agrees_with(&other.pawn.loadout) && own.eq(theirs)
    }

    /// Whether every id in the features' state is of this game.
    pub(crate) fn features_fit(&self, rules: &Rules) -> bool {
        self.pawn.loadout.fits(rules)
            && self.pawn.parts.iter().all(|part| match part {
                Part::Attachment(it) => rules.props.get(it.prop).is_some(),
                Part::HeldUse(it) => rules.props.get(it.prop).is_some(),
                Part::Carried(it) => rules.loose.get(it.object).is_some(),
                Part::Vitals(_) | Part::PhotoCamera(_) => true,
            })
    }

    /// After a reload. Returns the weapons that its slots no longer hold.
    pub(crate) fn migrate_features(
        &mut self,
        former: &BeforeReload,
        cx: &mut Context,
    ) -> Vec<Weapon> {
        self.pawn.parts.retain(|part| match part {
            Part::Vitals(_) => cx.rules.uses(Feature::Stealth),
            Part::PhotoCamera(_) => cx.rules.uses(Feature::Menus),
            Part::Attachment(_) | Part::HeldUse(_) | Part::Carried(_) => true,
        });
        self.migrate_vitals(cx.rules);
        self.migrate_attachment(former, cx);
        self.migrate_weapons(cx)
    }
}
