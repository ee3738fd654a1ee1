//! Judges the answers to intents and held controls.

use gavel_protocol::{Event, IntentSeq, Refusal};

use super::{Run, Verdict, player};
use crate::{
    defs::Verb,
    scenario::{
        Failure,
        coverage::held_actions,
        orders::Ask,
        refusals::{Refused, spelt_out},
    },
};

impl Run<'_> {
    /// `asked` has the last tick's intents in the order of their numbers, each with whose it was
    /// and its line.
    pub(super) fn judge_answers(&mut self, asked: &[(usize, usize, &Ask)]) -> Verdict {
        let mut coverage = std::mem::take(&mut self.coverage);
        for (index, &(who, line, ask)) in asked.iter().enumerate() {
            let action = self.scenario.game.rules.actions.name(ask.intent.action);
            let answers = self.answers(who, Some(IntentSeq(index as u16)));
            let answer = self.judge_answer((who, line), action, ask.refused.as_ref(), &answers)?;
            coverage.count(action, answer);
        }
        for who in 0..self.puppets.len() {
            if std::mem::take(&mut self.puppets[who].is_newly_held) {
                self.held_unrefused(who).for_each(|action| coverage.count(action, None));
            }
            let Some((line, refused)) = self.puppets[who].due_refusal.take() else { continue };
            let answers = self.answers(who, None);
            self.judge_answer((who, line), "a held control", Some(refused), &answers)?;
            let expected =
                answers.iter().filter_map(|it| it.err()).filter(|it| refused.is_met_by(it));
            expected.for_each(|refusal| coverage.count(&refusal.action, Some(refusal)));
        }
        self.coverage = coverage;
        Ok(())
    }

    fn held_unrefused(&self, who: usize) -> impl Iterator<Item = &'static str> {
        let (rules, phase) = (&self.scenario.game.rules, self.world.status().phase);
        let answers = self.answers(who, None);
        let passes = move |verb: &Verb| {
            self.character(who).is_some_and(|it| it.is_permitted(verb.id(), phase, rules))
                && !answers.iter().any(|it| it.is_err_and(|it| it.action == verb.name()))
        };
        held_actions(self.puppets[who].held).filter(passes).map(Verb::name)
    }

    /// A player's messages of one action are answered in order, each by its echo or a refusal.
    pub(super) fn judge_messages(&mut self) -> Verdict {
        let (sent, rules) = (std::mem::take(&mut self.sent), &self.scenario.game.rules);
        for (index, &(who, line, message, refused)) in sent.iter().enumerate() {
            let answers = self.world.notices().iter().filter_map(|notice| {
                if let Event::Refused { intent: None, refusal } = &notice.event {
                    let is_told = notice.audience.includes(player(who));
                    return (is_told && refusal.action == message.action).then_some(Err(refusal));
                }
                let Event::Message { action, from, .. } = notice.event else { return None };
                let is_echo = rules.actions.name(action) == message.action;
                (is_echo && from == Some(player(who))).then_some(Ok(()))
            });
            let alike =
                sent[..index].iter().filter(|it| (it.0, &it.2.action) == (who, &message.action));
            let answer: Vec<_> = answers.skip(alike.count()).take(1).collect();
            let answer = self.judge_answer((who, line), &message.action, refused, &answer)?;
            self.coverage.count(&message.action, answer);
        }
        Ok(())
    }

    /// What the last tick told a player of an intent, or with none of its held controls.
    fn answers(&self, who: usize, seq: Option<IntentSeq>) -> Vec<Result<(), &Refusal>> {
        let told = self.world.notices().iter().filter(|it| it.audience.includes(player(who)));
        let answers = told.filter_map(|notice| {
            if let Event::Refused { intent, refusal } = &notice.event {
                return (*intent == seq).then_some(Err(refusal));
            }
            matches!(notice.event, Event::Accepted { intent } if Some(intent) == seq)
                .then_some(Ok(()))
        });
        answers.collect()
    }

    /// Gives the refusal, if one was expected.
    fn judge_answer<'r>(
        &self,
        (who, line): (usize, usize),
        what: &str,
        refused: Option<&Refused>,
        answers: &[Result<(), &'r Refusal>],
    ) -> Result<Option<&'r Refusal>, Box<Failure>> {
        let is_right = |answer: &Result<(), &Refusal>| match (answer, refused) {
            (Err(refusal), Some(wanted)) => wanted.is_met_by(refusal),
            (answer, wanted) => answer.is_ok() && wanted.is_none(),
        };
        if let Some(answer) = answers.iter().copied().find(is_right) {
            return Ok(answer.err());
        }
        let expected = refused.map_or("accepted".to_owned(), Refused::to_string);
        let actual = match answers.first() {
            Some(Err(refusal)) => spelt_out(refusal),
            Some(Ok(())) => "accepted".to_owned(),
            None => "neither accepted nor refused".to_owned(),
        };
        Err(self.fail(line, self.miss(who, &format!("{what} {expected}"), &actual)))
    }
}
