//! Loads a mind's actions.

use super::{facts::FactNames, layered};
use crate::{
    data::{Fields, Value},
    defs::{Deed, MindAction, Verb},
    load::Names,
};

pub(super) fn load(entries: &[Vec<Value>], facts: &FactNames, names: &Names) -> Vec<MindAction> {
    let action = |layers: &Vec<Value>| {
        let fields = layered(layers);
        let deed = deed(&fields, names).unwrap_or(Deed::Wait);
        let timeout = if deed == Deed::Wait { 1.0 } else { 30.0 };
        MindAction {
            name: layers[0].key().to_owned(),
            needs: facts.claims(fields.get("needs")),
            gives: facts.claims(fields.get("gives").filled()),
            cost: fields.number("cost"),
            deed,
            fights: fields.get("fights").flag().unwrap_or(matches!(deed, Deed::Attack)),
            timeout: fields.get("timeout").number().unwrap_or(timeout),
            retry: fields.number("retry"),
        }
    };
    entries.iter().map(action).collect()
}

fn deed(fields: &Fields, names: &Names) -> Option<Deed> {
    let kinds @ [built_in, ability, action] = ["do", "use", "ask"].map(|key| fields.get(key));
    let subjects @ [prop, item, weapon] = ["prop", "item", "weapon"].map(|key| fields.get(key));
    let count = |values: [Value; 3]| values.iter().filter(|it| it.is_present()).count();
    if count(kinds) != 1 {
        fields.error("an action has exactly one of `do`, `use` and `ask`");
    }
    if count(subjects) > usize::from(action.is_present()) {
        fields.error("only an `ask` has a `prop`, an `item` or a `weapon`, and then only one");
    }
    if fields.has("target") && built_in.is_present() {
        fields.get("target").error("a `do` chooses its own target");
    }
    let target = fields.word("target");
    let (prop, item) = (prop.id(&names.props), item.id(&names.items));
    let subject = weapon.id(&names.weapons).map(|it| it.0);
    let subject = subject.or(prop.map(|it| it.0)).or(item.map(|it| it.0)).unwrap_or(0);
    let asked = action.id(&names.actions);
    if asked == Some(Verb::UseAbility.id()) {
        action.error("name the ability instead, with `use`");
    }
    if let Some(key) = asked.and_then(Verb::of).and_then(subject_key)
        && !fields.has(key)
    {
        action.error(format!("this action needs the key `{key}`, to say which"));
    }
    let asked = asked.map(|action| Deed::Ask { action, subject, prop, target });
    let used = ability.id(&names.abilities).map(|id| Deed::Use(id, target));
    built_in.word().or(used).or(asked)
}

/// The key that names the subject of a verb that must have one.
fn subject_key(verb: Verb) -> Option<&'static str> {
    use Verb::*;
    match verb {
        Equip => Some("weapon"),
        Interact | Hold | StartDialogue | UsePuzzle | Sit | Hide => Some("prop"),
        EquipItem | UnequipItem | DiscardItem | UseItem | Consume => Some("item"),
        _ => None,
    }
}
