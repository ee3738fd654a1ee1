//! Plays a scenario. The world is changed only by its `TickInput`, as in a match.

mod answers;
mod log;
mod set_up;
mod vetting;

use gavel_protocol::{
    Command, EntityId, EntityView, IntentSeq, MAX_INTENTS_PER_COMMAND, PlayerId, stream::Message,
    to_metres, to_units,
};

use super::{
    Coverage, Deed, Failure, Miss, Scenario, Step,
    orders::{Ask, Order, Target, Task},
    puppet::Puppet,
    refusals::Refused,
};
use crate::{Character, Directive, TickInput, World, inspection::Subject, world::Description};

const MAX_EVENTS: usize = 200_000;

type Verdict = Result<(), Box<Failure>>;

struct Run<'s> {
    scenario: &'s Scenario,
    world: World,
    /// These two follow the cast.
    subjects: Vec<Subject>,
    puppets: Vec<Puppet<'s>>,
    next: TickInput,
    /// The messages in `next`, each with its sender, its line and the refusal that it must meet.
    sent: Vec<(usize, usize, &'s Message, Option<&'s Refused>)>,
    /// Some order has yet to take effect.
    has_orders: bool,
    /// The ticks played.
    now: u32,
    log: Vec<(u32, Description)>,
    coverage: Coverage,
    /// Those that have not been judged yet.
    script_messages: Vec<crate::ScriptMessage>,
}

pub(super) fn run(scenario: &Scenario) -> Result<Coverage, Box<Failure>> {
    let mut run = Run::set_up(scenario);
    run.judge_scripts()?;
    scenario.steps.iter().try_for_each(|step| run.take(step))?;
    run.finish_orders().map(|()| run.coverage)
}

pub(crate) fn player(who: usize) -> PlayerId {
    PlayerId(who as u32 + 1)
}

impl<'s> Run<'s> {
    fn take(&mut self, step: &'s Step) -> Verdict {
        while self.now < step.tick {
            self.tick()?;
        }
        let judgement = match &step.deed {
            Deed::Wait => Ok(()),
            Deed::Order(order) => return self.give(step.line, order),
            Deed::Check(check) => {
                self.finish_orders()?;
                check.judge(&self.world, &self.scenario.cast, &self.subjects)
            }
            Deed::Event(check) => {
                self.finish_orders()?;
                check.judge(&self.log)
            }
        };
        judgement.map_err(|miss| self.fail(step.line, miss))
    }

    fn finish_orders(&mut self) -> Verdict {
        while self.has_orders {
            self.tick()?;
        }
        Ok(())
    }

    fn give(&mut self, line: usize, order: &'s Order) -> Verdict {
        let (who, task) = match order {
            Order::Character(who, task) => (*who, task),
            Order::World(directive) => {
                self.next.directives.push(directive.clone());
                self.has_orders = true;
                return Ok(());
            }
        };
        // An item has no id to aim at until it has been placed.
        let is_placing = |it: &Directive| matches!(it, Directive::Place(_));
        if matches!(task, Task::Ask(Ask { target: Some(Target::Item(..)), .. }))
            && self.next.directives.iter().any(is_placing)
        {
            self.tick()?;
        }
        let Some(yaw) = self.character(who).map(Character::yaw) else {
            return Err(self.fail(line, self.miss(who, "is there to take an order", "it has left")));
        };
        let (player, puppet, next) = (player(who), &mut self.puppets[who], &mut self.next);
        match *task {
            Task::Teleport(feet) => {
                puppet.bound_for = Some(feet);
                next.directives.push(Directive::Teleport { player, feet: to_units(feet), yaw });
            }
            Task::Direct(ref order) => next.directives.push(order(player)),
            Task::Look(gaze) => puppet.gaze = Some(gaze),
            Task::Hold(held, ref refused) => {
                (puppet.held, puppet.is_newly_held) = (held, true);
                puppet.due_refusal = refused.as_ref().map(|it| (line, it)).or(puppet.due_refusal);
            }
            Task::Ask(ref ask) => puppet.asks.push_back((line, ask)),
            Task::Send(ref message, ref refused) => {
                next.messages.push((player, message.clone()));
                self.sent.push((who, line, message, refused.as_ref()));
            }
            Task::Leave => next.leaves.push(player),
        }
        self.has_orders = true;
        Ok(())
    }

    fn tick(&mut self) -> Verdict {
        let mut asked = Vec::new();
        for who in (0..self.puppets.len()).filter(|&who| self.scenario.cast[who].is_player) {
            let Some(mut command) = self.command(who) else { continue };
            while command.intents.len() < MAX_INTENTS_PER_COMMAND
                && let Some((line, ask)) = self.puppets[who].asks.pop_front()
            {
                let mut intent = super::story::complete(ask, player(who), &self.world);
                (intent.seq, intent.life) = (IntentSeq(asked.len() as u16), command.life);
                if let Some(target) = ask.target {
                    let miss =
                        || self.miss(who, "has its target", "the target is not in the world");
                    let entity = self.find(target, who).ok_or_else(|| self.fail(line, miss()))?;
                    intent.target = Some(self.vetted(entity, who, ask));
                }
                command.intents.push(intent);
                asked.push((who, line, ask));
            }
            self.next.commands.push((player(who), command));
        }
        self.world.step(&self.next);
        self.next.clear();
        self.follow_revivals();
        self.script_messages.extend_from_slice(self.world.script_messages());
        self.write_log();
        self.now += 1;
        self.has_orders = false;
        for (who, subject) in self.subjects.iter().enumerate() {
            let puppet = &mut self.puppets[who];
            puppet.bound_for = None;
            if let Some(character) = self.world.find_character(*subject) {
                puppet.follow(character);
                self.has_orders |= !puppet.asks.is_empty();
            }
        }
        if self.log.len() > MAX_EVENTS {
            let (expected, actual) = (format!("at most {MAX_EVENTS} events"), "more".to_owned());
            return Err(self.fail(self.scenario.line, Miss { expected, actual, about: Vec::new() }));
        }
        self.judge_scripts()?;
        self.judge_messages()?;
        self.judge_answers(&asked)
    }

    /// One that no player owns is known by its pawn, and a revival gives it another.
    fn follow_revivals(&mut self) {
        for &(corpse, risen) in self.world.renewed_pawns() {
            let known = self.subjects.iter_mut().find(|it| **it == Subject::Entity(corpse));
            known.into_iter().for_each(|it| *it = Subject::Entity(risen));
        }
    }

    fn command(&self, who: usize) -> Option<Command> {
        let (character, rules) = (self.character(who)?, &self.scenario.game.rules);
        let locate = |other: usize, share| {
            let present = self.character(other).filter(|it| it.entity().is_some());
            present.map(|it| self.puppets[other].point(it, share, rules))
        };
        let input = self.puppets[who].input(character, rules, locate);
        Some(Command::new(self.world.tick().next(), character.life(), input))
    }

    fn find(&self, target: Target, seeker: usize) -> Option<EntityId> {
        match target {
            Target::Character(other) => self.character(other)?.entity(),
            Target::Item(kind, def) => {
                let rules = &self.scenario.game.rules;
                let feet = self.puppets[seeker].point(self.character(seeker)?, 0.0, rules);
                let gap = |it: &EntityView| to_metres(it.position).distance(feet);
                let alike =
                    entities(&self.world).into_iter().filter(|it| (it.kind, it.def) == (kind, def));
                alike.min_by(|a, b| gap(a).total_cmp(&gap(b))).map(|it| it.id)
            }
        }
    }

    fn character(&self, who: usize) -> Option<&Character> {
        self.world.find_character(self.subjects[who])
    }
}

pub(super) fn entities(world: &World) -> Vec<EntityView> {
    let mut all = Vec::new();
    world.entities(&mut all);
    all
}
