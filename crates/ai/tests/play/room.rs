//! A world and its bots, with nothing between them but an optional delay.

use std::collections::VecDeque;

use gavel_ai::{Behavior, Brain, Senses, Sound};
use gavel_protocol::{
    Command, EntityView, Event, Input, MatchStatus, PlayerId, PlayerInfo, TickRate,
};
use gavel_sim::{Character, Source};
use gavel_testkit::Rig;

pub const HZ: usize = TickRate::DEFAULT.hz() as usize;

/// The world after one tick.
#[derive(Default)]
struct Sight {
    entities: Vec<EntityView>,
    characters: Vec<Option<Character>>,
    /// By bot.
    sounds: Vec<Vec<Sound>>,
    status: MatchStatus,
    roster: Vec<PlayerInfo>,
}

pub struct Room {
    pub rig: Rig,
    /// By bot, then by tick: what it pressed, and what became of it.
    pub traces: Vec<Vec<(Input, Character)>>,
    brains: Vec<Brain>,
    /// The oldest is what the bots know.
    sights: VecDeque<Sight>,
}

impl Room {
    /// The bots act on what happened `lag` ticks before the last.
    pub fn new(source: &Source, behavior: Behavior, bots: u32, lag: usize, seed: u64) -> Self {
        let players: Vec<PlayerId> = (0..bots).map(PlayerId).collect();
        let mut rig = Rig::new(source, seed, &players);
        rig.controls.clear();
        rig.events.clear();
        Self {
            rig,
            traces: vec![Vec::new(); bots as usize],
            brains: (0..bots)
                .map(|bot| Brain::new(behavior, seed * 100 + u64::from(bot)))
                .collect(),
            sights: (0..=lag).map(|_| Sight::default()).collect(),
        }
    }

    #[must_use]
    pub fn after(mut self, seconds: usize) -> Self {
        (0..seconds * HZ).for_each(|_| self.step());
        self
    }

    pub fn kills(&self) -> usize {
        self.rig.count(|event| matches!(event, Event::Died { killer: Some(_), .. }))
    }

    /// The results hold everybody still, so they do not count.
    pub fn assert_nobody_is_stuck(&self) {
        let held = self.rig.rules.states().id("InCutscene").unwrap();
        for trace in &self.traces {
            for start in (0..trace.len() - 5 * HZ).step_by(HZ) {
                let (spell, from) = (&trace[start..start + 5 * HZ], trace[start].1.position());
                let moved = spell.iter().any(|(_, me)| {
                    !me.is_alive()
                        || me.states().contains(held)
                        || me.position().distance(from) > 1.5
                });
                assert!(moved, "stuck at {from} after {start} ticks");
            }
        }
    }

    fn step(&mut self) {
        let (tick, known) = (self.rig.world.tick().next(), self.sights.pop_front().unwrap());
        for ((player, brain), me) in (0..).zip(&mut self.brains).zip(&known.characters) {
            let Some(me) = me else { continue };
            let senses = Senses {
                objectives: Default::default(),
                me,
                lag: me.clock().until(tick),
                status: &known.status,
                info: Some(&known.roster[player as usize]),
                heard: &known.sounds[player as usize],
                ..self.rig.senses(PlayerId(player), &known.entities)
            };
            let decision = brain.think(&senses);
            // Unlike the rig's own commands, these are for the life that the bot knows of.
            let mut command = Command::new(tick, me.life(), decision.input);
            command.intents = decision.intents;
            command.intents.iter_mut().for_each(|intent| intent.life = me.life());
            self.rig.next.commands.push((PlayerId(player), command));
        }
        self.rig.run(1);

        let sight = self.look();
        for (player, command) in &self.rig.last.commands {
            let character = sight.characters[player.0 as usize].clone();
            self.traces[player.0 as usize].extend(character.map(|it| (command.input, it)));
        }
        self.sights.push_back(sight);
    }

    fn look(&self) -> Sight {
        let (mut sight, mut bytes) = (Sight::default(), Vec::new());
        self.rig.world.entities(&mut sight.entities);
        (sight.status, sight.roster) =
            (self.rig.world.status().clone(), self.rig.world.roster().collect());
        for player in 0..self.brains.len() as u32 {
            self.rig.world.owner_state(PlayerId(player), &mut bytes);
            let read = || Character::from_bytes(&bytes, &self.rig.rules).unwrap();
            let me: Option<Character> = (!bytes.is_empty()).then(read);
            let heard = self.rig.world.noises().iter().filter(|noise| {
                me.as_ref().is_some_and(|me| {
                    let source = sight.entities.iter().find(|it| it.id == noise.source);
                    me.entity() != Some(noise.source)
                        && source.is_none_or(|it| it.team.is_none() || it.team != me.team())
                        && self.rig.world.is_audible(noise, me.eye(&self.rig.rules))
                })
            });
            sight.sounds.push(heard.map(|it| Sound { kind: it.kind, near: it.near() }).collect());
            sight.characters.push(me);
        }
        sight
    }
}
