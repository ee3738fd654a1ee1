//! An action that a game asks for by name.

use gavel_protocol::{Blocker, BlockerKind, EntityId, Intent, Refusal};
use gavel_sim::{
    Rules,
    defs::{AnyTable, Verb},
};
use serde::Deserialize;

/// An intent in words.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    /// Such as `Action.Weapon.Reload`.
    pub action: String,
    pub subject: Subject,
    /// An entity. With 0, an ability that is named and needs one takes that nearest the crosshair.
    pub target: u32,
    pub detail: u32,
}

/// Which ability, weapon, item, prop, class or team is meant.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "a subject is a name, or a whole number from 0 to 65535")]
pub enum Subject {
    Number(u16),
    Name(String),
}

impl Default for Subject {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl Request {
    pub fn new(action: impl Into<String>) -> Self {
        Self { action: action.into(), ..Self::default() }
    }

    /// Fails if the game has no such action or subject.
    pub fn intent(&self, rules: &Rules) -> Result<Intent, Refusal> {
        let unknown =
            |name| Refusal::new(&self.action, vec![Blocker::new(BlockerKind::Unknown, name)]);
        let action = rules.actions().id(&self.action).ok_or_else(|| unknown(&self.action))?;
        let subject = match &self.subject {
            &Subject::Number(number) => number,
            Subject::Name(name) => {
                let table = Verb::ALL
                    .iter()
                    .find(|it| it.id() == action)
                    .and_then(|&it| subjects(it, rules));
                let place = table.and_then(|it| it.all_names().iter().position(|it| it == name));
                place.ok_or_else(|| unknown(name))? as u16
            }
        };
        let mut intent = Intent::new(action).with_subject(subject).with_detail(self.detail);
        intent.target = Some(EntityId(self.target)).filter(|&it| it != EntityId::NOBODY);
        Ok(intent)
    }
}

/// The table whose ids are the verb's subjects, if they are ids.
fn subjects(verb: Verb, rules: &Rules) -> Option<&dyn AnyTable> {
    use Verb::*;
    Some(match verb {
        UseAbility | CancelAbility => rules.abilities(),
        Equip => rules.weapons(),
        EquipItem | UnequipItem | DiscardItem | UseItem | Consume => rules.items(),
        Interact | Hold | Sit | Hide | StartDialogue | UsePuzzle => rules.props(),
        ChooseClass => rules.classes(),
        ChooseTeam => rules.teams(),
        _ => return None,
    })
}
