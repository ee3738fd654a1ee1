//! Nothing is done that the gating table forbids.

use std::collections::BTreeMap;

use gavel_protocol::{
    AbilityId, ActionId, Blocker, Event, IdSet, Intent, PhaseId, PlayerId, StateId, TagId,
};
use gavel_sim::{Rules, defs::Verb};

use super::{Counts, Step};
use crate::{Check, Meaning, require};

/// A gate is asked in the middle of a tick, which cannot be seen from outside. But what stood in
/// the way both before and after, with nothing ending in between, stood there then.
#[derive(Default)]
pub(super) struct Gates {
    before: BTreeMap<PlayerId, Standing>,
}

#[derive(Clone)]
struct Standing {
    states: IdSet<StateId>,
    tags: IdSet<TagId>,
    phase: PhaseId,
    /// The attack of the weapon in hand.
    attack: Option<AbilityId>,
}

impl Gates {
    pub fn check(
        &mut self,
        step @ Step { world, input, .. }: &Step,
        checked: &mut Counts,
    ) -> Check {
        let (rules, phase) = (world.game().rules(), world.status().phase);
        let standing = |player| {
            let character = world.character(player)?;
            let (states, tags) = (character.states().clone(), character.tags().clone());
            let attack = character.held_weapon().map(|it| rules.weapons()[it.def()].attack);
            Some((player, Standing { states, tags, phase, attack }))
        };
        let after: BTreeMap<_, _> = world.players().filter_map(|it| standing(it.id)).collect();
        for (player, command) in input.commands.iter().filter(|_| input.reload.is_none()) {
            let is_alone = input.commands.iter().filter(|(who, _)| who == player).count() == 1;
            let ([intent], Some(before), Some(after), true) =
                (&command.intents[..], self.before.get(player), after.get(player), is_alone)
            else {
                continue;
            };
            let mut told = world.notices().iter().filter(|it| it.audience.includes(*player));
            let is_accepted = told.any(|it| it.event == Event::Accepted { intent: intent.seq });
            let mut turned_over = step.events().filter_map(|it| Meaning::of(it).turns_over);
            if turned_over.any(|it| it.player == Some(*player)) {
                continue;
            }
            let gate = gate_of(intent, before, rules);
            let (before, after) = (before.blockers(gate, rules)?, after.blockers(gate, rules)?);
            let lasting = before.iter().find(|it| {
                after.iter().any(|other| (it.kind, &it.name) == (other.kind, &other.name))
            });
            if let Some(blocker) = lasting {
                let action = rules.actions().name(gate);
                require!(!is_accepted, "{action} passed a gate that was shut by {}", blocker.name);
                checked.add("intents_at_shut_gates", 1);
            }
        }
        self.before = after;
        Ok(())
    }
}

/// An ability may name another gate than that of the action that uses it, as a melee attack does.
fn gate_of(intent: &Intent, standing: &Standing, rules: &Rules) -> ActionId {
    let used = (intent.action == Verb::UseAbility.id()).then_some(AbilityId(intent.subject));
    let fired = standing.attack.filter(|_| intent.action == Verb::Fire.id());
    let ability = used.or(fired).and_then(|it| rules.abilities().get(it));
    ability.map_or(intent.action, |it| it.gate)
}

impl Standing {
    fn blockers(&self, action: ActionId, rules: &Rules) -> Check<Vec<Blocker>> {
        let Some(action) = rules.actions().get(action).map(|_| rules.actions().name(action)) else {
            return Ok(Vec::new());
        };
        let states: Vec<_> = self.states.iter().map(|it| rules.states().name(it)).collect();
        let tags: Vec<_> = self.tags.iter().map(|it| rules.tags().name(it)).collect();
        let answer = rules.explain(action, &states, rules.phases().name(self.phase), &tags);
        let answer = answer.map_err(|error| format!("the gate cannot be asked: {error}"))?;
        Ok(answer.err().map(|it| it.blockers).unwrap_or_default())
    }
}
