//! Keeps a scenario's events, and tells of a failure with them.

use gavel_protocol::Actor;

use super::Run;
use crate::{
    inspection::Subject,
    scenario::{Failure, Miss, Moment},
    world::Description,
};

const EVENTS_SHOWN: usize = 30;
/// How many are inspected when a failure concerns nobody in particular.
const MOST_INSPECTED: usize = 4;

impl Run<'_> {
    fn name_of(&self, actor: Actor) -> String {
        let subject = actor.player.map_or(Subject::Entity(actor.entity), Subject::Player);
        let who = self.subjects.iter().position(|known| *known == subject);
        who.map_or_else(|| self.world.name_of(actor), |who| self.scenario.cast[who].name.clone())
    }

    pub(super) fn write_log(&mut self) {
        for notice in self.world.notices() {
            let event = self.world.describe_addressed(notice, &|it| self.name_of(it));
            self.log.extend(event.map(|event| (self.now, event)));
        }
    }

    /// Logs what scripts have printed, and fails at an error of one's.
    pub(super) fn judge_scripts(&mut self) -> super::Verdict {
        for message in std::mem::take(&mut self.script_messages) {
            let actual = message.to_string();
            if message.is_error {
                let miss =
                    Miss { expected: "no error in a script".into(), actual, about: Vec::new() };
                return Err(self.fail(self.scenario.line, miss));
            }
            self.log.push((self.now, Description::printed(actual)));
        }
        Ok(())
    }

    pub(super) fn miss(&self, who: usize, expected: &str, actual: &str) -> Miss {
        let expected = format!("{}: {expected}", self.scenario.cast[who].name);
        Miss { expected, actual: actual.to_owned(), about: vec![who] }
    }

    pub(super) fn fail(
        &self,
        line: usize,
        Miss { expected, actual, mut about }: Miss,
    ) -> Box<Failure> {
        let rate = self.scenario.game.rules.tick_rate;
        if about.is_empty() {
            about.extend((0..self.subjects.len()).take(MOST_INSPECTED));
        }
        about.dedup();
        let inspect =
            |who: usize| self.world.inspect_naming(self.subjects[who], &|it| self.name_of(it));
        let earlier_events = self.log.len().saturating_sub(EVENTS_SHOWN);
        let moment = |(tick, event): &(u32, Description)| Moment {
            time: rate.seconds(*tick),
            event: event.to_string(),
        };
        Box::new(Failure {
            file: self.scenario.file.clone(),
            line,
            time: rate.seconds(self.now),
            expected,
            actual,
            events: self.log[earlier_events..].iter().map(moment).collect(),
            earlier_events,
            inspections: about.into_iter().filter_map(inspect).collect(),
        })
    }
}
