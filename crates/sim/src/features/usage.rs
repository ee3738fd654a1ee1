//! Which of the built-in actions, states, pools and refusals can come up in a game.

use gavel_protocol::{ActionId, AttributeId, BlockerKind, DefId, StateId};

use super::Feature;
use crate::{
    Game,
    defs::{Fact, PoolDef, Verb},
    load::states::covers,
};

/// The facts that only an action makes true.
const FACTS: &[(Fact, Verb)] = &[
    (Fact::Sitting, Verb::Sit),
    (Fact::Hiding, Verb::Hide),
    (Fact::Peeking, Verb::Peek),
    (Fact::HoldingBreath, Verb::HoldBreath),
    (Fact::Aiming, Verb::Aim),
    (Fact::AimingThrowable, Verb::AimThrowable),
    (Fact::Blocking, Verb::Block),
    (Fact::UsingProp, Verb::Hold),
    (Fact::Lifting, Verb::Grab),
    (Fact::Carrying, Verb::Grab),
];

/// The refusals that belong to one feature.
const BLOCKERS: &[(BlockerKind, Feature)] = &[
    (BlockerKind::Ammo, Feature::Weapons),
    (BlockerKind::Weight, Feature::Carrying),
    (BlockerKind::Stale, Feature::Dialogue),
    (BlockerKind::Occupied, Feature::Props),
];

impl Game {
    /// False for an unused verb, and for a parent, such as `Action.Weapon`, of only such verbs.
    pub(crate) fn uses_action(&self, action: ActionId) -> bool {
        let name = self.rules.actions.name(action);
        let mut verbs = Verb::ALL.iter().filter(|verb| covers(name, verb.name())).peekable();
        verbs.peek().is_none() || verbs.any(|&verb| self.uses_verb(verb))
    }

    fn uses_verb(&self, verb: Verb) -> bool {
        let rules = &self.rules;
        // Every game inherits the states of the menus, so those alone show no use of them.
        let screens = [Feature::Inventory, Feature::Journal, Feature::Map];
        let has_menus = rules.menus.is_declared || screens.iter().any(|&it| rules.uses(it));
        let uses = |&it: &Feature| rules.uses(it) && (it != Feature::Menus || has_menus);
        verb.features().is_empty() || verb.features().iter().any(uses)
    }

    /// Whether a character can come to hold it, by itself or with a state that implies it.
    pub(crate) fn uses_state(&self, state: StateId) -> bool {
        let book = &self.rules.state_rules;
        let is_unused =
            |id, &(fact, verb): &(Fact, Verb)| book.of(fact).contains(id) && !self.uses_verb(verb);
        let mut implying = self.rules.states.iter().filter(|(_, def)| def.brings.contains(state));
        implying.any(|(id, def)| {
            let follows_the_body = book.by_fact.iter().any(|states| states.contains(id));
            (follows_the_body && !FACTS.iter().any(|it| is_unused(id, it)))
                || book.by_phase.iter().any(|states| states.contains(id))
                || self.secrets.given_states.contains(&id)
                || def.exits.iter().any(|&exit| self.uses_action(exit))
        })
    }

    /// False for a pool that nobody can have any of, and for the stats that serve only such pools.
    pub(crate) fn uses_attribute(&self, attribute: AttributeId) -> bool {
        let rules = &self.rules;
        let can_rise = |max: AttributeId| {
            rules.classes.iter().any(|(_, class)| class.attributes[max.index()] > 0.0)
                || rules.effects.iter().any(|(_, it)| it.modifiers.iter().any(|it| it.stat == max))
        };
        let serves = |&(id, pool): &(AttributeId, &PoolDef)| {
            [Some(id), Some(pool.max), pool.regen].contains(&Some(attribute))
        };
        let mut served = rules.pools().filter(serves).peekable();
        served.peek().is_none() || served.any(|(_, pool)| can_rise(pool.max))
    }

    pub(crate) fn uses_blocker(&self, kind: BlockerKind) -> bool {
        BLOCKERS.iter().all(|&(own, feature)| own != kind || self.rules.uses(feature))
    }
}
