//! What a renderer can tell from public state, whatever a game calls its states and stats.

use gavel_protocol::{AttributeId, EntityView};

use crate::{
    Rules,
    defs::{Fact, PropDef},
};

/// What a character is seen to be doing. A game that ties no state to one of these never shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AnimationState {
    pub airborne: bool,
    /// Vaulting or climbing.
    pub scrambling: bool,
    pub sliding: bool,
    /// In a hiding place, and not peeking.
    pub hidden: bool,
    /// In a state that would put it off a seat, such as being knocked down.
    pub stunned: bool,
    pub aiming: bool,
    pub aiming_throwable: bool,
    pub blocking: bool,
    /// Using a prop, or lifting an object.
    pub reaching: bool,
}

impl Rules {
    /// How a renderer is to pose the entity.
    pub fn animation_state(&self, entity: &EntityView) -> AnimationState {
        let is = |fact| entity.states.intersects(self.state_rules.of(fact));
        AnimationState {
            airborne: is(Fact::Airborne),
            scrambling: is(Fact::Vaulting) || is(Fact::Climbing),
            sliding: is(Fact::Sliding),
            hidden: is(Fact::Hiding) && !is(Fact::Peeking),
            stunned: entity.states.intersects(&self.state_rules.ousting),
            aiming: is(Fact::Aiming),
            aiming_throwable: is(Fact::AimingThrowable),
            blocking: is(Fact::Blocking),
            reaching: is(Fact::UsingProp) || is(Fact::Lifting),
        }
    }

    /// Whether the attribute is the game's armour, its shield, or a resistance.
    pub fn is_defence(&self, attribute: AttributeId) -> bool {
        let shield = self.damage.shield;
        let most_shield = shield.and_then(|it| Some(self.attributes[it].pool.as_ref()?.max));
        let resistances = self.damage_types.iter().map(|(_, def)| def.resisted_by);
        let mut all = [self.damage.armour, shield, most_shield].into_iter().chain(resistances);
        all.any(|it| it == Some(attribute))
    }
}

impl PropDef {
    /// Whether it has a `use`.
    pub fn is_usable(&self) -> bool {
        !self.reactions.instant.is_empty() || !self.reactions.held.is_empty()
    }

    /// Whether it has a `touch`.
    pub fn senses_touch(&self) -> bool {
        !self.reactions.touch.is_empty()
    }
}
