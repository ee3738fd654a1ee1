//! A step answers each intent of the commands that it runs, once, and no other.

use std::collections::BTreeMap;

use gavel_protocol::{IntentSeq, PlayerId, Tick};
use gavel_sim::{Audience, World};

use super::Step;
use crate::{Check, Meaning, require};

#[derive(Default)]
pub(super) struct Answers {
    /// The tick of each player's last command, before the step.
    clocks: BTreeMap<PlayerId, Tick>,
}

impl Answers {
    pub fn of(world: &World) -> Self {
        let clocks = world.players().filter_map(|it| Some((it.id, world.input_clock(it.id)?)));
        Self { clocks: clocks.collect() }
    }

    pub fn check(&mut self, &Step { world, input, .. }: &Step) -> Check {
        let before = std::mem::replace(self, Self::of(world));
        let mut due: Vec<(PlayerId, IntentSeq)> = Vec::new();
        for (player, command) in &input.commands {
            let is_new = before.clocks.get(player).is_some_and(|it| !it.has_reached(command.tick));
            if is_new && !input.leaves.contains(player) {
                due.extend(command.intents.iter().map(|it| (*player, it.seq)));
            }
        }
        let to_players =
            world.notices().iter().filter(|it| !matches!(it.audience, Audience::Itself(_)));
        for notice in to_players {
            let Some(seq) = Meaning::of(&notice.event).answers else { continue };
            let place = due.iter().position(|it| it.1 == seq && notice.audience.includes(it.0));
            due.remove(place.ok_or_else(|| format!("an answer was not due: {notice:?}"))?);
        }
        require!(due.is_empty(), "intents ran and were not answered: {due:?}");
        Ok(())
    }
}
