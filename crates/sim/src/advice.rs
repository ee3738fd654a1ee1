//! What a game's data tells a bot about when to use an ability.

use gavel_protocol::{AbilityId, EntityView, PhaseId, PlayerId};

use crate::{
    Character, PlayerState, RoomState, Rules,
    defs::{Facts, HEALTH, Input, Operand, Party, Scope},
};

/// A character, and what it knows of the room.
#[derive(Clone, Copy)]
pub struct Advisor<'a> {
    pub me: &'a Character,
    pub player_state: &'a PlayerState,
    pub player: Option<PlayerId>,
    pub phase: PhaseId,
    pub room_state: &'a RoomState,
    pub rules: &'a Rules,
}

impl Advisor<'_> {
    fn facts(&self) -> Facts<'_> {
        let &Self { me, player_state, player, phase, room_state, rules } = self;
        Facts { rules, phase, now: me.clock(), room_state, who: Some((me, player_state)), player }
    }

    /// Whether the ability's `requires` hold.
    pub fn allows(&self, ability: AbilityId) -> bool {
        self.rules.abilities[ability].requires.are_met(self.facts())
    }

    /// What the ability's `bot_when` says, if it has one, of an enemy so far away. It reads no more
    /// of the enemy than can be seen.
    pub fn advises(&self, ability: AbilityId, enemy: Option<(&EntityView, f32)>) -> Option<bool> {
        let (condition, scope) =
            (self.rules.abilities[ability].bot_when.as_ref()?, Scope::from(self.facts()));
        let Some((enemy, distance)) = enemy else { return Some(false) };
        Some(condition.evaluate(&|input| match *input {
            Input::Read(_, Operand::Distance) => distance,
            Input::Read(Party::Target, operand) => match operand {
                Operand::Attribute(HEALTH) => enemy.health as f32,
                Operand::Maximum(HEALTH) => enemy.max_health as f32,
                Operand::Effect(id) => enemy.effects.contains(id).into(),
                Operand::State(id) => enemy.states.contains(id).into(),
                Operand::Class(id) => (enemy.def == id.0).into(),
                Operand::Team(id) => (enemy.team == Some(id)).into(),
                other => other.ordinary(),
            },
            _ => scope.read(input),
        }))
    }
}
