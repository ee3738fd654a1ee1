//! Players who press everything.

use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{
    ActionId, Angle, Buttons, Command, EntityKind, Input, Intent, IntentSeq,
    MAX_INTENTS_PER_COMMAND, PlayerId, to_metres,
};
use gavel_sim::{Game, Join, Source, TickInput, World, defs::Verb};
use gavel_testkit::load;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use crate::game::source;

pub const BRAWL: &str = include_str!("brawl.toml");

/// A game with every feature, in a small level.
pub fn brawl_game() -> Arc<Game> {
    load(&brawl_source(BRAWL))
}

pub fn brawl_source(game: &str) -> Source {
    source().with_file("game.toml", game).with_file("level.toml", include_str!("brawl_level.toml"))
}

pub struct Monkeys {
    rng: Pcg32,
    controls: BTreeMap<PlayerId, Input>,
    count: usize,
    joined: u32,
    intents: u16,
    /// Commands that are on their way, and for how many more ticks.
    delayed: BTreeMap<PlayerId, (u32, Vec<Command>)>,
}

impl Monkeys {
    pub fn new(seed: u64, count: usize) -> Self {
        let (controls, delayed) = Default::default();
        Self { rng: Pcg32::seed_from_u64(seed), controls, count, joined: 0, intents: 0, delayed }
    }

    pub fn next_input(&mut self, world: &World) -> TickInput {
        let (rng, rules) = (&mut self.rng, world.game().rules());
        let mut input = TickInput::default();
        if rng.random_ratio(1, 400) {
            input.leaves.extend(self.controls.pop_first().map(|(player, _)| player));
        }
        if self.controls.len() < self.count {
            self.joined += 1;
            self.controls.insert(PlayerId(self.joined), Input::default());
            input.joins.push(Join::new(PlayerId(self.joined), "monkey"));
        }
        let mut entities = Vec::new();
        world.entities(&mut entities);
        for (&player, held) in &mut self.controls {
            let Some(me) = world.character(player).filter(|_| rng.random_ratio(9, 10)) else {
                continue;
            };
            let others = entities
                .iter()
                .filter(|it| it.kind == EntityKind::Character && it.player != Some(player));
            let distance =
                |it: &&gavel_protocol::EntityView| to_metres(it.position).distance(me.position());
            let nearest = others.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            if rng.random_ratio(1, 15) {
                let buttons = Buttons(
                    rng.random::<u8>() & rng.random::<u8>() | rng.random::<u8>() & Buttons::FIRE.0,
                );
                *held = held.moving(rng.random_range(-30..=127), rng.random()).holding(buttons);
            }
            if let Some(nearest) = nearest {
                (held.yaw, held.pitch) = Angle::facing(to_metres(nearest.position) - me.position());
            }
            let mut command = Command::new(world.tick().next(), me.life(), *held);
            let eagerness = if rng.random_ratio(1, 50) { 7 } else { 1 };
            while command.intents.len() < MAX_INTENTS_PER_COMMAND && rng.random_ratio(eagerness, 8)
            {
                let mut intent = match (rng.random_range(0..4), me.abilities(rules).choose(rng)) {
                    (0, Some(ability)) => Verb::UseAbility.intent().with_subject(ability.0),
                    (1, _) => {
                        Intent::new(ActionId(rng.random_range(0..120))).with_subject(rng.random())
                    }
                    _ => Intent::new(ActionId(rng.random_range(0..28)))
                        .with_subject(rng.random_range(0..4)),
                };
                // Or half of them would be watching.
                if intent.action == Verb::Spectate.id() && rng.random_ratio(3, 4) {
                    intent.action = Verb::Play.id();
                }
                self.intents = self.intents.wrapping_add(1);
                (intent.seq, intent.life) = (IntentSeq(self.intents), me.life());
                intent.target = entities
                    .choose(rng)
                    .into_iter()
                    .chain(nearest)
                    .map(|it| it.id)
                    .nth(rng.random_range(0..3));
                command.intents.push(intent);
            }
            let (wait, queue) = self.delayed.entry(player).or_default();
            queue.push(command);
            *wait = if rng.random_ratio(1, 60) {
                rng.random_range(1..25)
            } else {
                wait.saturating_sub(1)
            };
            if *wait == 0 {
                input.commands.extend(queue.drain(..).map(|command| (player, command)));
            }
        }
        input
    }
}
