//! All that can stand in the way of starting an ability.

use gavel_protocol::{AbilityId, AttributeId, Blocker, BlockerKind, EntityId, Op};

use super::{Character, Context, Hitbox, wait_blocker};
use crate::{
    Rules,
    defs::{AbilityDef, Affects, Aimed, Amount, Captures},
};

impl Character {
    pub(super) fn price(
        &self,
        costs: &[(AttributeId, Amount)],
        captures: Captures,
        cx: &Context,
    ) -> Vec<(AttributeId, f32)> {
        costs.iter().map(|(pool, it)| (*pool, it.value(&self.scope(captures, cx)))).collect()
    }

    /// The ticks until the ability has a charge; 0 if it has one.
    pub fn cooldown_left(&self, ability: AbilityId, rules: &Rules) -> u32 {
        rules.abilities[ability].cooldown.map_or(0, |it| self.cooldowns.wait(it, self.clock))
    }

    /// The uses that its cooldown allows now.
    pub fn charges(&self, ability: AbilityId, rules: &Rules) -> u8 {
        rules.abilities[ability].cooldown.map_or(1, |cooldown| self.cooldowns.charges(cooldown))
    }

    /// Whether it is off cooldown, and can be paid for.
    pub fn is_ready(&self, ability: AbilityId, rules: &Rules) -> bool {
        let costs = rules.abilities[ability].costs.iter();
        let mut costs = costs.map(|(pool, amount)| [(*pool, amount.estimate(self, rules))]);
        costs.all(|it| self.shortfalls(&it, rules).next().is_none())
            && self.cooldown_left(ability, rules) == 0
    }

    pub(crate) fn obstacles(
        &self,
        ability: AbilityId,
        target: Option<EntityId>,
        cx: &Context,
    ) -> Vec<Blocker> {
        let (rules, def) = (cx.rules, &cx.rules.abilities[ability]);
        let mut blockers = self.gate_living(def.gate, cx);
        for tag in (&def.blocked_by & &self.pawn.tags).iter() {
            blockers.push(Blocker::new(BlockerKind::Tag, rules.tags.name(tag)));
        }
        blockers.extend(def.requires.blockers(self.facts(cx)));
        if self.pawn.activations.iter().any(|it| it.ability() == ability) {
            blockers.push(Blocker::new(BlockerKind::Busy, rules.abilities.name(ability)));
        }
        blockers.extend(self.transition_wait(rules).filter(|_| !def.states.is_empty()));
        blockers.extend(self.shortfalls(&self.price(&def.costs, Captures::default(), cx), rules));
        let wait = self.cooldown_left(ability, rules);
        blockers
            .extend((wait > 0).then(|| wait_blocker(rules.abilities.name(ability), wait, rules)));
        self.feature_obstacles(def, rules, &mut blockers);
        blockers.extend(self.aim_obstacle(def, target, cx));
        blockers
    }

    pub(super) fn aim_obstacle(
        &self,
        def: &AbilityDef,
        target: Option<EntityId>,
        cx: &Context,
    ) -> Option<Blocker> {
        let Aimed { who, range, needs_sight } = def.aimed?;
        let me = self.hitbox(cx.player, cx.rules);
        let found = match target {
            Some(entity) if entity != self.pawn.entity => Hitbox::find(cx.others, entity),
            _ => Some(&me),
        };
        let Some(found) = found.filter(|it| it.is_target(who, me.who)) else {
            return Some(Blocker::new(BlockerKind::Target, describe(who)));
        };
        let eye = self.eye(cx.rules);
        // Sight comes first, or the range's terms would give away where a hidden enemy is.
        if needs_sight && !found.is_in_sight_of(eye, self.space(cx)) {
            return Some(Blocker::new(BlockerKind::Sight, "the target"));
        }
        let distance = found.nearest_to(eye).distance(eye);
        (distance > range).then(|| {
            let blocker = Blocker::new(BlockerKind::Range, "the target");
            blocker.with_term("distance", distance, Op::AtMost, range)
        })
    }
}

/// Whether starting `new` ends `old`: by tag, or by taking its place in an exclusive layer.
pub(super) fn displaces(new: &AbilityDef, old: &AbilityDef, rules: &Rules) -> bool {
    new.cancels.intersects(&old.tags)
        || new.states.iter().any(|state| rules.states[state].excludes.intersects(&old.states))
}

fn describe(who: Affects) -> String {
    let kinds = [(who.own, "oneself"), (who.allies, "an ally"), (who.enemies, "an enemy")];
    let allowed: Vec<&str> = kinds.iter().filter(|(ok, _)| *ok).map(|(_, kind)| *kind).collect();
    format!("{}, {}", allowed.join(" or "), if who.dead { "dead" } else { "alive" })
}
