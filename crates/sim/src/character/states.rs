//! A character's states and tags. Each is derived from something alive that holds it: a fact of
//! the body, an ability, an effect, the phase, or an entry that has an exit.

use gavel_protocol::{
    AbilityId, ActionId, Blocker, BlockerKind, DefId, IdSet, Op, PhaseId, StateId, TagId, Tick,
};
use serde::{Deserialize, Serialize};

use super::{Character, Context, Traversal};
use crate::{
    Rules,
    defs::{Fact, Facts, GateInput, HEALTH, Posture, STAMINA, Verb},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entered {
    pub state: StateId,
    until: Option<Tick>,
}

impl Character {
    /// In an exclusive layer the later holder wins, so an effect overrides a posture.
    pub(crate) fn refresh(&mut self, cx: &Context) {
        let rules = cx.rules;
        let abilities = self.pawn.activations.iter().map(|it| &rules.abilities[it.ability()]);
        let effects = self.effects.iter().map(|active| &rules.effects[active.effect]);
        let entered = self.pawn.entered.iter().map(|entered| entered.state);
        let mut states = IdSet::EMPTY;
        let mut hold = |state: StateId| {
            let def = &rules.states[state];
            states -= &def.excludes;
            states |= &def.brings;
        };
        if self.is_alive() {
            self.bodily_states(rules).iter().chain(entered).for_each(&mut hold);
            abilities.flat_map(|def| def.states.iter()).for_each(&mut hold);
            effects.flat_map(|def| def.states.iter()).for_each(&mut hold);
            rules.state_rules.by_phase[cx.phase.index()].iter().for_each(&mut hold);
        } else {
            rules.state_rules.of(Fact::Dead).iter().chain(entered).for_each(&mut hold);
        }
        self.pawn.tags = self.tags_without(None, cx);
        self.pawn.states = states;
    }

    /// The tags that its class, equipment, effects and all its abilities but `ignored` hold.
    pub(super) fn tags_without(&self, ignored: Option<AbilityId>, cx: &Context) -> IdSet<TagId> {
        let rules = cx.rules;
        let worn = cx.player_state.equipment(rules).map(|(_, worn)| &worn.tags);
        let abilities = self.pawn.activations.iter().map(|it| it.ability());
        let abilities =
            abilities.filter(|&it| Some(it) != ignored).map(|it| &rules.abilities[it].tags);
        let effects = self.effects.iter().map(|active| &rules.effects[active.effect].tags);
        IdSet::union(abilities.chain(effects).chain(worn)) | &self.class_def(rules).tags
    }

    fn bodily_states(&self, rules: &Rules) -> IdSet<StateId> {
        let (pawn, book) = (&self.pawn, &rules.state_rules);
        // Dividing makes 30 of 100 exactly 0.3, where multiplying would round up past 30.
        let is_below =
            |pool, share: f32| self.attribute(pool, rules) / self.maximum(pool, rules) < share;
        let exhausted = if pawn.states.intersects(book.of(Fact::Exhausted)) {
            is_below(STAMINA, book.exhausted_until)
        } else {
            self.attribute(STAMINA, rules) == 0.0 && is_below(STAMINA, 1.0)
        };
        let facts = [
            (Fact::Walking, pawn.stance.walking),
            (Fact::Sprinting, pawn.stance.sprinting),
            (Fact::Crouched, self.is_crouched()),
            (Fact::Crawling, self.posture() == Posture::Crawling),
            (Fact::Sitting, self.posture() == Posture::Sitting),
            (Fact::Vaulting, self.traversal() == Some(Traversal::Vault)),
            (Fact::Climbing, self.traversal() == Some(Traversal::Climb)),
            (Fact::Sliding, self.traversal() == Some(Traversal::Slide)),
            (Fact::Airborne, !pawn.body.grounded),
            (Fact::Aiming, pawn.stance.aiming),
            (Fact::Blocking, pawn.stance.blocking),
            (Fact::Injured, is_below(HEALTH, book.injured_below)),
            (Fact::Exhausted, exhausted),
        ];
        let true_facts = facts.into_iter().filter_map(|(fact, holds)| holds.then_some(fact));
        IdSet::union(true_facts.chain(self.feature_facts()).map(|fact| book.of(fact)))
    }

    /// Holds `state` until its timer or one of its exit actions ends it.
    pub(crate) fn enter(&mut self, state: StateId, cx: &Context) {
        if self.is_alive() {
            self.hold_entered(state, cx);
        }
    }

    /// Like [`Self::enter`], with or without a living body.
    pub(crate) fn hold_entered(&mut self, state: StateId, cx: &Context) {
        let def = &cx.rules.states[state];
        let entered = &mut self.pawn.entered;
        entered.retain(|old| old.state != state && !def.excludes.contains(old.state));

        entered.push(Entered { state, until: def.duration.map(|ticks| self.clock.after(ticks)) });
        self.refresh(cx);
    }

    pub(crate) fn can_exit_by(&self, action: ActionId, rules: &Rules) -> bool {
        self.pawn.entered.iter().any(|it| rules.states[it.state].exits.contains(&action))
    }

    pub(crate) fn exit_by(&mut self, action: ActionId, rules: &Rules) {
        self.pawn.entered.retain(|it| !rules.states[it.state].exits.contains(&action));
    }

    /// Gives each entered state no longer than a reloaded game allows.
    pub(super) fn migrate_entered(&mut self, rules: &Rules) {
        for it in &mut self.pawn.entered {
            let duration = rules.states[it.state].duration;
            it.until = duration.map(|ticks| self.clock.at_most(it.until, ticks));
        }
    }

    pub(super) fn expire_states(&mut self) {
        let now = self.clock;
        self.pawn.entered.retain(|it| !it.until.is_some_and(|until| now.has_reached(until)));
    }

    pub(crate) fn gate_input<'a>(&'a self, facts: Facts<'a>) -> GateInput<'a> {
        let (states, tags) = (self.states(), self.tags());
        GateInput { states, tags, phase: facts.phase, facts: Some(facts) }
    }

    /// Whether a living body may do `action` now.
    pub(crate) fn may(&self, action: ActionId, cx: &Context) -> bool {
        self.is_alive() && cx.rules.actions[action].permits(self.gate_input(self.facts(cx)))
    }

    /// Whether the gate of `verb` would be open, if it did not hold the states `own`.
    pub(crate) fn may_but_for(&self, own: &IdSet<StateId>, verb: Verb, cx: &Context) -> bool {
        let states = &(self.states() - own);
        cx.rules.actions[verb.id()].permits(GateInput { states, ..self.gate_input(self.facts(cx)) })
    }

    /// Like [`Self::may`], for a move under way: the states that it brings do not count against it.
    pub(crate) fn may_go_on(&self, verb: Verb, cx: &Context) -> bool {
        let own: &[Fact] = match verb {
            Verb::Crawl => &[Fact::Crawling],
            Verb::Vault => &[Fact::Vaulting, Fact::Crouched, Fact::Airborne],
            Verb::Climb => &[Fact::Climbing, Fact::Crouched, Fact::Airborne],
            Verb::Slide => &[Fact::Sliding, Fact::Crouched],
            Verb::Peek => &[Fact::Peeking],
            Verb::HoldBreath => &[Fact::HoldingBreath],
            _ => &[],
        };
        let own = IdSet::union(own.iter().map(|&fact| cx.rules.state_rules.of(fact)));
        self.is_alive() && self.may_but_for(&own, verb, cx)
    }

    /// Whether the gating table lets this character do `action` in `phase`, its rules'
    /// conditions aside.
    pub fn is_permitted(&self, action: ActionId, phase: PhaseId, rules: &Rules) -> bool {
        let gate_input = GateInput { states: self.states(), tags: self.tags(), phase, facts: None };
        rules.actions.get(action).is_some_and(|gate| gate.permits(gate_input))
    }

    /// What the gate holds against `action`.
    pub(crate) fn gate(&self, action: ActionId, cx: &Context) -> Vec<Blocker> {
        cx.rules.actions[action].blockers(self.gate_input(self.facts(cx)), cx.rules)
    }

    /// Like [`Self::gate`], for an action that takes a living body whatever the table says.
    pub(crate) fn gate_living(&self, action: ActionId, cx: &Context) -> Vec<Blocker> {
        self.gate_living_in(action, self.facts(cx))
    }

    pub(crate) fn gate_living_in(&self, action: ActionId, facts: Facts) -> Vec<Blocker> {
        let mut blockers =
            facts.rules.actions[action].blockers(self.gate_input(facts), facts.rules);
        if blockers.is_empty() && !self.is_alive() {
            blockers.push(Blocker::new(BlockerKind::Footing, "a living body"));
        }
        blockers
    }

    /// Those blockers, and that it does not have `what`.
    pub(crate) fn lacking(&self, verb: Verb, what: &str, cx: &Context) -> Vec<Blocker> {
        let mut blockers = self.gate_living(verb.id(), cx);
        blockers.push(Blocker::new(BlockerKind::NotOwned, what));
        blockers
    }

    /// The transition delay, if it stops a state being entered by choice now.
    pub(crate) fn transition_wait(&self, rules: &Rules) -> Option<Blocker> {
        self.pawn.next_entry.map(|at| wait_blocker("transition", self.clock.until(at), rules))
    }

    pub(crate) fn note_transition(&mut self, rules: &Rules) {
        let delay = rules.state_rules.transition_delay;
        self.pawn.next_entry = (delay > 0).then(|| self.clock.after(delay));
    }
}

pub(crate) fn wait_blocker(name: &str, ticks: u32, rules: &Rules) -> Blocker {
    let seconds = rules.tick_rate.seconds(ticks);
    Blocker::new(BlockerKind::Cooldown, name).with_term("seconds left", seconds, Op::Equal, 0.0)
}
