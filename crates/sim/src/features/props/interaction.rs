//! Using a prop, at once or by holding on to it.

use gavel_protocol::{Blocker, BlockerKind, IdSet, Intent, PropId, Refusal, Text, Tick};
use serde::{Deserialize, Serialize};

use crate::{
    Surroundings,
    character::{Character, Context, Signal, Verdict, refuse, verdict},
    defs::{Fact, Facts, GateInput, PropDef, Reaction, Verb},
    features::character_hooks::FeatureSignal,
};

/// A held use that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeldUse {
    pub prop: PropId,
    /// Which of the prop's held uses.
    index: u8,
    since: Tick,
}

/// The `use` of a prop that applies to a character, or that it has under way.
#[derive(Clone, Debug, PartialEq)]
pub struct PropUse {
    /// The author's words for the use, or else the prop's name.
    pub text: Text,
    /// The intent that asks for it.
    pub intent: Intent,
    /// For a held use: how many seconds it takes.
    pub hold: Option<f32>,
    /// While it is being held: from 0 to 1.
    pub progress: Option<f32>,
    /// Why it would be refused.
    pub blockers: Vec<Blocker>,
}

impl PropDef {
    /// The use of this kind that applies and its place among them, or all that is in its way.
    pub(crate) fn choose_use(
        &self,
        name: &str,
        held: bool,
        facts: Facts,
    ) -> Result<(usize, &Reaction), Vec<Blocker>> {
        let uses = if held { &self.reactions.held } else { &self.reactions.instant };
        if uses.is_empty() {
            let kind = if held { "used by holding" } else { "used at once" };
            return refuse(BlockerKind::Target, kind);
        }
        let (index, chosen) = Reaction::choose(uses, facts)
            .ok_or_else(|| vec![Blocker::new(BlockerKind::NoEffect, name)])?;
        verdict(self.requires.blockers(facts).chain(chosen.requires.blockers(facts)).collect())?;
        Ok((index, chosen))
    }
}

impl Character {
    fn held_use(&self) -> Option<HeldUse> {
        self.pawn.parts.get()
    }

    /// The world chooses the use, as another request of the same tick may change which applies.
    pub(crate) fn ask_to_use(&self, intent: Intent, cx: &Context) -> Verdict {
        let mut blockers = self.gate_living(intent.action, cx);
        blockers.extend(self.prop_obstacles(PropId(intent.subject), cx));
        verdict(blockers)
    }

    pub(crate) fn take_hold(&mut self, intent: Intent, cx: &Context) -> Verdict {
        self.ask_to_use(intent, cx)?;
        let (prop, props) = (PropId(intent.subject), &cx.rules.props);
        let busy = self.held_use().map(|it| Blocker::new(BlockerKind::Busy, props.name(it.prop)));
        verdict(busy.into_iter().chain(self.transition_wait(cx.rules)).collect())?;
        let (index, _) = props[prop].choose_use(props.name(prop), true, self.facts(cx))?;
        self.pawn.parts.set(Some(HeldUse { prop, index: index as u8, since: self.clock() }));
        self.note_transition(cx.rules);
        Ok(())
    }

    pub(crate) fn let_go(&mut self, intent: Intent, cx: &mut Context) -> Verdict {
        self.exit_state(intent, cx)?;
        self.pawn.parts.take::<HeldUse>();
        Ok(())
    }

    /// Rechecks the held use, and ends it when it is done or something is in its way.
    pub(crate) fn keep_hold(&mut self, cx: &mut Context) {
        let Some(held_use @ HeldUse { prop, index, since }) = self.held_use() else { return };
        match self.hold_ticks(held_use, cx) {
            Ok(ticks) if !self.clock().has_reached(since.after(ticks)) => return,
            Ok(_) => {
                cx.signals.push(Signal::Feature(FeatureSignal::Held { prop, index: index.into() }))
            }
            Err(blockers) => {
                cx.signals.push(Signal::Refused(None, Refusal::new(Verb::Hold.name(), blockers)));
            }
        }
        self.pawn.parts.take::<HeldUse>();
        self.refresh(cx);
    }

    /// How long the use takes, if it may go on. Its own state does not count against it.
    fn hold_ticks(&self, held_use: HeldUse, cx: &Context) -> Result<u32, Vec<Blocker>> {
        let (rules, facts, prop) = (cx.rules, self.facts(cx), held_use.prop);
        let own = rules.state_rules.of(Fact::UsingProp).iter().map(|it| &rules.states[it].brings);
        let states = &(self.states() - IdSet::union(own));
        let gate_input = GateInput { states, ..self.gate_input(facts) };
        let mut blockers = rules.actions[Verb::Hold.id()].blockers(gate_input, rules);
        blockers.extend(self.prop_obstacles(prop, cx));
        verdict(blockers)?;
        match rules.props[prop].choose_use(rules.props.name(prop), true, facts)? {
            (index, held) if index == usize::from(held_use.index) => Ok(held.ticks.unwrap_or(0)),
            _ => refuse(BlockerKind::NoEffect, rules.props.name(prop)),
        }
    }

    /// The prop that it is holding on to.
    pub fn held_prop(&self) -> Option<PropId> {
        self.held_use().map(|it| it.prop)
    }

    /// How it would use `prop`, or is using it. An instant use comes before a held one.
    pub fn prop_use(&self, prop: PropId, around: Surroundings) -> Option<PropUse> {
        let mut signals = Vec::new();
        let cx = &around.context(&[], &mut signals);
        let (rules, facts) = (cx.rules, self.facts(cx));
        let (uses, held_use) = (&rules.props.get(prop)?.reactions, self.held_use());
        let choose = |uses| Reaction::choose(uses, facts).map(|(_, it)| it);
        let held_use = held_use.filter(|it| it.prop == prop);
        let chosen = match held_use {
            Some(it) => uses.held.get(usize::from(it.index))?,
            None => choose(&uses.instant).or_else(|| choose(&uses.held))?,
        };
        let (def, held) = (&rules.props[prop], chosen.ticks.is_some());
        let verb = if held { Verb::Hold } else { Verb::Interact };
        let mut blockers = Vec::new();
        if held_use.is_none() {
            blockers = self.gate(verb.id(), cx);
            blockers.extend(
                def.choose_use(rules.props.name(prop), held, facts).err().into_iter().flatten(),
            );
        }
        let share =
            |(it, ticks): (HeldUse, u32)| it.since.until(self.clock()) as f32 / ticks as f32;
        Some(PropUse {
            text: chosen.prompt.as_ref().unwrap_or(&def.name).clone(),
            intent: verb.intent().with_subject(prop.0),
            hold: chosen.ticks.map(|ticks| rules.tick_rate.seconds(ticks)),
            progress: held_use.zip(chosen.ticks).map(share),
            blockers,
        })
    }
}
