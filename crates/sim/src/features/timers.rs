//! Named timers, which call a hook when they run out.

use std::sync::Arc;

use gavel_protocol::{Blocker, Tick};
use serde::{Deserialize, Serialize};

use crate::{Hook, Match, ScriptValue, World, world::Listener};

const MAX_TIMERS: usize = 4096;

/// In the order that they were started. It is shared with a savepoint until it changes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State(Arc<Vec<Timer>>);

#[derive(Clone, Serialize, Deserialize)]
struct Timer {
    name: String,
    subject: Subject,
    ends_at: Tick,
    repeats_every: Option<u32>,
    listener: Listener,
}

/// Not an `Option`, which a reload would only empty if its value were gone.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Subject {
    None,
    Some(ScriptValue),
}

impl Timer {
    fn is(&self, name: &str, subject: Option<&ScriptValue>) -> bool {
        self.name == name && self.subject() == subject
    }

    fn subject(&self) -> Option<&ScriptValue> {
        if let Subject::Some(it) = &self.subject { Some(it) } else { None }
    }
}

fn timers_mut(world: &mut World) -> &mut Vec<Timer> {
    Arc::make_mut(&mut world.features_mut().timers.0)
}

pub(crate) fn step(world: &mut World) {
    let now = world.tick();
    // One at a time, as a hook may stop a timer that is due in the same tick.
    while let Some(due) =
        world.features().timers.0.iter().position(|it| now.has_reached(it.ends_at))
    {
        let timer = timers_mut(world).remove(due);
        let again = |ticks| Timer { ends_at: now.after(ticks), ..timer.clone() };
        timers_mut(world).extend(timer.repeats_every.map(again));
        let subject = timer.subject().cloned();
        world.ask(timer.listener, &Hook::Timer { name: timer.name, subject });
    }
}

impl Match<'_> {
    /// Calls [`Hook::Timer`] in `ticks`. It replaces a timer of the same name and subject, and
    /// lasts no longer than the round.
    pub fn start_timer(
        &mut self,
        name: &str,
        subject: Option<ScriptValue>,
        ticks: u32,
        repeats: bool,
    ) -> Result<(), Blocker> {
        self.stop_timer(name, subject.as_ref());
        if self.timer_count() >= MAX_TIMERS {
            return Err(self.world.refuse_at_limit("timers", MAX_TIMERS));
        }
        let ticks = ticks.max(1);
        let timer = Timer {
            name: name.to_owned(),
            subject: subject.map_or(Subject::None, Subject::Some),
            ends_at: self.tick().after(ticks),
            repeats_every: repeats.then_some(ticks),
            listener: self.listener,
        };
        timers_mut(self.world).push(timer);
        Ok(())
    }

    pub fn stop_timer(&mut self, name: &str, subject: Option<&ScriptValue>) {
        if self.timer_left(name, subject).is_some() {
            timers_mut(self.world).retain(|it| !it.is(name, subject));
        }
    }

    /// In ticks. None if no such timer is running.
    pub fn timer_left(&self, name: &str, subject: Option<&ScriptValue>) -> Option<u32> {
        let timer = self.world.features().timers.0.iter().find(|it| it.is(name, subject))?;
        Some(self.tick().until(timer.ends_at))
    }

    pub fn timer_count(&self) -> usize {
        self.world.features().timers.0.len()
    }
}
