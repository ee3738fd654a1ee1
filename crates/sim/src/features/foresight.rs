//! What a client can tell of an interaction before it asks for it.

use gavel_protocol::{
    ActionId, Blocker, EntityKind, EntityView, ItemId, LooseId, PickupId, PropId, WeaponId,
};

use super::carrying::lifting_blockers;
use crate::{Character, Surroundings};

impl Character {
    /// Whether the prop is near enough to use, and in sight.
    pub fn reaches(&self, prop: PropId, around: Surroundings) -> bool {
        self.reach_obstacle(prop, &around.context(&[], &mut Vec::new())).is_none()
    }

    /// What the gating table, and the `requires` of the prop or thing, hold against `action`.
    pub fn foreseen_blockers(
        &self,
        action: ActionId,
        (prop, thing): (Option<PropId>, Option<&EntityView>),
        around: Surroundings,
    ) -> Vec<Blocker> {
        let mut signals = Vec::new();
        let cx = &around.context(&[], &mut signals);
        let (rules, facts, mut blockers) = (cx.rules, self.facts(cx), self.gate(action, cx));
        blockers.extend(prop.into_iter().flat_map(|it| rules.props[it].requires.blockers(facts)));
        let Some(&EntityView { kind, def, .. }) = thing else { return blockers };
        blockers.extend(match kind {
            EntityKind::Pickup => rules.pickups[PickupId(def)].pickup_rules.blockers(self, facts),
            EntityKind::Weapon => rules.weapons[WeaponId(def)].pickup_rules.blockers(self, facts),
            EntityKind::Stack => rules.items[ItemId(def)].pickup_rules.blockers(self, facts),
            EntityKind::Loose => lifting_blockers(LooseId(def), facts),
            EntityKind::Character
            | EntityKind::Projectile
            | EntityKind::Area
            | EntityKind::Object
            | EntityKind::Plain => Vec::new(),
        });
        blockers
    }
}
