//! A world and its bots, with nothing between them but an optional delay.

use std::collections::VecDeque;

use gavel_ai::{Behavior, Brain, Senses, Sound};
use gavel_protocol::{
    Command, EntityView, Event, Input, MatchStatus, PlayerId, PlayerInfo, TickRate,
};
use gavel_sim::{Character, Game, Join, Rules, Source, TickInput, World};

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
    pub world: World,
    pub rules: std::sync::Arc<Rules>,
    pub events: Vec<Event>,
    /// By bot, then by tick: what it pressed, and what became of it.
    pub traces: Vec<Vec<(Input, Character)>>,
    brains: Vec<Brain>,
    /// The oldest is what the bots know.
    sights: VecDeque<Sight>,
}

impl Room {
    /// The bots act on what happened `lag` ticks before the last.
    pub fn new(source: &Source, behavior: Behavior, bots: u32, lag: usize, seed: u64) -> Self {
        let game = Game::load(source, TickRate::DEFAULT).into_game().unwrap();
        let (rules, mut world) = (game.rules().clone(), World::new(game, seed));
        let mut input = TickInput::default();
        input.joins.extend((0..bots).map(|bot| Join::new(PlayerId(bot), format!("bot{bot}"))));
        world.step(&input);
        Self {
            world,
            rules,
            events: Vec::new(),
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

    pub fn count(&self, wanted: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| wanted(event)).count()
    }

    pub fn kills(&self) -> usize {
        self.count(|event| matches!(event, Event::Died { killer: Some(_), .. }))
    }

    /// The results hold everybody still, so they do not count.
    pub fn assert_nobody_is_stuck(&self) {
        let held = self.rules.states().id("InCutscene").unwrap();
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
        let (tick, known) = (self.world.tick().next(), self.sights.pop_front().unwrap());
        let mut input = TickInput::default();
        for ((player, brain), me) in (0..).zip(&mut self.brains).zip(&known.characters) {
            let Some(me) = me else { continue };
            let (status, info) = (&known.status, &known.roster[player as usize]);
            let senses = Senses {
                nav: None,
                rules: &self.rules,
                tick,
                me,
                entities: &known.entities,
                lag: me.clock().until(tick),
                room_state: self.world.room_state(),
                status,
                info: Some(info),
                player_state: self.world.player_state(PlayerId(player)),
                heard: &known.sounds[player as usize],
            };
            let decision = brain.think(&senses);
            let mut command = Command::new(tick, me.life(), decision.input);
            command.intents = decision.intents;
            command.intents.iter_mut().for_each(|intent| intent.life = me.life());
            input.commands.push((PlayerId(player), command));
        }
        self.events.extend(self.world.step(&input).iter().map(|notice| notice.event.clone()));

        let sight = self.look();
        for (player, command) in input.commands {
            let character = sight.characters[player.0 as usize].clone();
            self.traces[player.0 as usize].extend(character.map(|it| (command.input, it)));
        }
        self.sights.push_back(sight);
    }

    fn look(&self) -> Sight {
        let (mut sight, mut bytes) = (Sight::default(), Vec::new());
        self.world.entities(&mut sight.entities);
        (sight.status, sight.roster) = (self.world.status().clone(), self.world.roster().collect());
        for player in 0..self.brains.len() as u32 {
            self.world.owner_state(PlayerId(player), &mut bytes);
            let read = || Character::from_bytes(&bytes, &self.rules).unwrap();
            let me: Option<Character> = (!bytes.is_empty()).then(read);
            let heard = self.world.noises().iter().filter(|noise| {
                me.as_ref().is_some_and(|me| {
                    let source = sight.entities.iter().find(|it| it.id == noise.source);
                    me.entity() != Some(noise.source)
                        && source.is_none_or(|it| it.team.is_none() || it.team != me.team())
                        && self.world.is_audible(noise, me.eye(&self.rules))
                })
            });
            sight.sounds.push(heard.map(|it| Sound { kind: it.kind, near: it.near() }).collect());
            sight.characters.push(me);
        }
        sight
    }
}
