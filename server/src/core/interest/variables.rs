//! Keeps each client up to date with the variables that it may read, and has it forget the others.

use gavel_protocol::{EntityId, Event, Holder, Mention, PlayerId, VariableId};
use gavel_sim::{Audience, Variables, World};

use super::StateChanges;

/// The most changes that one client is sent in a tick. The rest wait.
const MAX_CHANGES: usize = 256;

/// One tick, as one client's variables are judged by it.
pub(in crate::core) struct VariableContext<'a> {
    pub world: &'a World,
    pub player: PlayerId,
    /// The world's, or a spectator's delayed ones.
    pub truth: &'a Variables,
    pub changes: &'a StateChanges,
    pub sight: Sight<'a>,
}

#[derive(Clone, Copy)]
pub(in crate::core) enum Sight<'a> {
    /// The game hides no entity.
    All,
    /// These entities, in order.
    Only(&'a [EntityId]),
    /// The past, which holds only what a spectator may read.
    Delayed,
}

/// It must start empty after each welcome and each reset, as the client does.
#[derive(Debug, Default)]
pub(in crate::core) struct KnownVariables {
    sent: Variables,
    /// What the client saw when they were last all compared, and whether that was the past. None if
    /// they must be compared again.
    compared: Option<(Vec<EntityId>, bool)>,
    /// The first change that had to wait. It goes first next time, so that none waits for ever.
    resume_at: Option<(Holder, VariableId)>,
}

impl KnownVariables {
    pub fn update(&mut self, at: &VariableContext, mut send: impl FnMut(&Event)) {
        if at.truth.iter().len() + self.sent.iter().len() == 0 {
            return;
        }
        let seen = if let Sight::Only(seen) = at.sight { seen } else { &[] };
        let is_delayed = matches!(at.sight, Sight::Delayed);
        let is_same_view =
            self.compared.as_ref().is_some_and(|it| (&it.0[..], it.1) == (seen, is_delayed));
        let mut keys: Vec<_> =
            if is_same_view && !at.changes.was_reset && !at.changes.affects_readers {
                at.changes.variables.clone()
            } else {
                self.compared = Some((seen.to_vec(), is_delayed));
                let all = at.truth.iter().chain(self.sent.iter());
                all.map(|(holder, variable, _)| (holder, variable)).collect()
            };
        if let Some(first) = self.resume_at.take() {
            keys.sort_unstable_by_key(|&key| (key < first, key));
        }
        let mut room = MAX_CHANGES;
        for (holder, variable) in keys {
            let value = at.readable(holder, variable);
            if value == self.sent.stored(variable, holder) {
                continue;
            }
            if room == 0 {
                (self.compared, self.resume_at) = (None, Some((holder, variable)));
                return;
            }
            room -= 1;
            self.sent.set(variable, holder, value);
            send(&Event::VariableChanged { holder, variable, value });
        }
    }
}

impl VariableContext<'_> {
    /// None if it is at its default, or the client may not read it.
    fn readable(&self, holder: Holder, variable: VariableId) -> Option<gavel_protocol::Value> {
        let value = self.truth.stored(variable, holder);
        let sees = |entity| match self.sight {
            Sight::Only(seen) => seen.binary_search(&entity).is_ok(),
            Sight::All | Sight::Delayed => true,
        };
        if value.is_none() || matches!(self.sight, Sight::Delayed) {
            return value;
        }
        let readers = self.world.game().rules().variables()[variable].audience;
        let is_addressed = match self.world.audience_of(readers, holder) {
            Audience::Witnesses(entity) => sees(entity) || holder == Holder::Player(self.player),
            other => self.world.is_among(self.player, other),
        };
        let change = Event::VariableChanged { holder, variable, value };
        let mut knows = |mention| matches!(mention, Mention::Actor(it) if sees(it.entity));
        let known = change.as_known_to(&mut knows).filter(|_| is_addressed)?;
        if let Event::VariableChanged { value, .. } = *known { value } else { None }
    }
}

#[cfg(test)]
mod tests {
    use gavel_protocol::Value;

    use super::*;

    #[test]
    fn none_waits_for_ever_when_too_many_change_on_every_tick() {
        let world = World::new(crate::tests::swarm(60).1, 1);
        let holders = || (1..=3 * MAX_CHANGES as u32).map(|it| Holder::Entity(EntityId(it)));
        let (mut truth, mut known) = (Variables::default(), KnownVariables::default());
        for tick in 1..=3 {
            holders().for_each(|it| truth.set(VariableId(0), it, Some(Value::Integer(tick))));
            let changes = &StateChanges::default();
            let at = VariableContext {
                world: &world,
                player: PlayerId(1),
                truth: &truth,
                changes,
                sight: Sight::Delayed,
            };
            let mut sent = 0;
            known.update(&at, |_| sent += 1);
            assert_eq!(sent, MAX_CHANGES);
        }
        assert!(holders().all(|it| known.sent.stored(VariableId(0), it).is_some()));
    }
}
