//! Judges the answers to intents and held controls.

use gavel_protocol::{Event, IntentSeq, Refusal};

use super::{Run, Verdict, player};
use crate::defs::Verb;
use crate::scenario::{
    coverage::held_actions,
    orders::Ask,
    refusals::{Refused, spelt_out},
};

impl Run<'_> {
    /// `asked` has the last tick's intents in the order of their numbers, each with whose it was
    /// and its line.
    pub(super) fn judge_answers(&mut self, asked: &[(usize, usize, &Ask)]) -> Verdict {
        let mut coverage = std::mem::take(&mut self.coverage);
        for (index, &(who, line, ask)) in asked.iter().enumerate() {
            let action = self.scenario.game.rules.actions.name(ask.intent.action);
            let answers = self.answers(who, Some(IntentSeq(index as u16)));
            let answer = judge_answer(action, ask.refused.as_ref(), &answers).map_err(
                |(expected, actual)| self.fail(line, self.miss(who, &expected, &actual)),
            )?;
            coverage.count(action, answer);
        }
        for who in 0..self.puppets.len() {
            if std::mem::take(&mut self.puppets[who].is_newly_held) {
                self.held_unrefused(who).for_each(|action| coverage.count(action, None));
            }
            let Some((line, refused)) = self.puppets[who].due_refusal.take() else { continue };
            let answers = self.answers(who, None);
            judge_answer("a held control", Some(refused), &answers).map_err(
                |(expected, actual)| self.fail(line, self.miss(who, &expected, &actual)),
            )?;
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
            let answers = self.world.notices().iter().filter_map(|notice| match &notice.event {
                Event::Message { action, from, .. } => {
                    let is_echo = rules.actions.name(*action) == message.action;
                    (is_echo && *from == Some(player(who))).then_some(Ok(()))
                }
                Event::Refused { intent: None, refusal } if refusal.action == message.action => {
                    notice.audience.includes(player(who)).then_some(Err(refusal))
                }
                _ => None,
            });
            let alike =
                sent[..index].iter().filter(|it| (it.0, &it.2.action) == (who, &message.action));
            let answer: Vec<_> = answers.skip(alike.count()).take(1).collect();
            let answer =
                judge_answer(&message.action, refused, &answer).map_err(|(expected, actual)| {
                    self.fail(line, self.miss(who, &expected, &actual))
                })?;
            self.coverage.count(&message.action, answer);
        }
        Ok(())
    }

    /// What the last tick told a player of an intent, or with none of its held controls.
    fn answers(&self, who: usize, seq: Option<IntentSeq>) -> Vec<Result<(), &Refusal>> {
        let told = self.world.notices().iter().filter(|it| it.audience.includes(player(who)));
        let answers = told.filter_map(|notice| match &notice.event {
            Event::Accepted { intent } if Some(*intent) == seq => Some(Ok(())),
            Event::Refused { intent, refusal } if *intent == seq => Some(Err(refusal)),
            _ => None,
        });
        answers.collect()
    }
}

/// Gives the refusal, if one was expected. The error is what was expected, and what happened.
fn judge_answer<'r>(
    what: &str,
    refused: Option<&Refused>,
    answers: &[Result<(), &'r Refusal>],
) -> Result<Option<&'r Refusal>, (String, String)> {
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
    Err((format!("{what} {expected}"), actual))
}
