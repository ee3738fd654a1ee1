//! Plays a scenario. The world is changed only by its `TickInput`, as in a match.

use std::sync::Arc;

use gavel_protocol::{
    Actor, Command, EntityId, EntityKind, EntityView, Event, IntentSeq, MAX_INTENTS_PER_COMMAND,
    MatchStage, PlayerId, Refusal, to_metres, to_units,
};

use super::{
    Deed, Failure, Miss, Moment, Scenario, Step,
    orders::{Ask, Order, Target, Task},
    puppet::Puppet,
    refusals::{Refused, spelt_out},
};
use crate::{
    Audience, Character, Directive, Join, TickInput, World,
    inspection::Subject,
    world::{Datum, Description},
};

const MAX_EVENTS: usize = 200_000;
const EVENTS_SHOWN: usize = 30;
/// How many are inspected when a failure concerns nobody in particular.
const MOST_INSPECTED: usize = 4;

type Verdict = Result<(), Box<Failure>>;

struct Run<'s> {
    scenario: &'s Scenario,
    world: World,
    /// These two follow the cast.
    subjects: Vec<Subject>,
    puppets: Vec<Puppet<'s>>,
    next: TickInput,
    /// Some order has yet to take effect.
    has_orders: bool,
    /// The ticks played.
    now: u32,
    log: Vec<(u32, Description)>,
}

pub(super) fn run(scenario: &Scenario) -> Verdict {
    let mut run = Run::set_up(scenario);
    scenario.steps.iter().try_for_each(|step| run.take(step))?;
    run.finish_orders()
}

fn player(who: usize) -> PlayerId {
    PlayerId(who as u32 + 1)
}

impl<'s> Run<'s> {
    fn set_up(scenario: &'s Scenario) -> Self {
        let mut world = World::new(Arc::clone(&scenario.game), scenario.seed);
        let (mut input, mut has_begun) = (TickInput::default(), false);
        let cast = || scenario.cast.iter().enumerate();
        for (who, role) in cast().filter(|(_, role)| role.is_player) {
            let join = Join::new(player(who), &role.name);
            input.joins.push(Join { class: Some(role.class), team: role.team, ..join });
            input.directives.extend((!has_begun).then_some(Directive::SetStage(MatchStage::Play)));
            let (feet, yaw) = (to_units(role.feet), role.yaw);
            input.directives.push(Directive::Spawn { player: player(who), feet, yaw });
            // Play begins with one player there, as beginning it evens the teams.
            if !std::mem::replace(&mut has_begun, true) {
                step_idly(&mut world, &mut input);
            }
        }
        let mut subjects = Vec::new();
        let mut before = entities(&world);
        before.retain(|it| it.player.is_none());
        for (_, role) in cast().filter(|(_, role)| !role.is_player) {
            let (class, team, feet, yaw) = (role.class, role.team, to_units(role.feet), role.yaw);
            input.directives.push(Directive::PlaceCharacter { class, team, feet, yaw });
        }
        step_idly(&mut world, &mut input);
        // Ids rise in the order that things are made.
        let mut placed = entities(&world).into_iter().filter(|it| {
            matches!(it.kind, EntityKind::Character | EntityKind::Object)
                && it.player.is_none()
                && before.iter().all(|old| old.id != it.id)
        });
        for (who, role) in cast() {
            subjects.push(match role.is_player {
                true => Subject::Player(player(who)),
                false => Subject::Entity(placed.next().map(|it| it.id).unwrap_or_default()),
            });
        }
        let puppet = |subject: &Subject| Puppet {
            life: world.find_character(*subject).map(Character::life).unwrap_or_default(),
            ..Puppet::default()
        };
        let puppets = subjects.iter().map(puppet).collect();
        let log = Vec::new();
        Self { scenario, world, subjects, puppets, next: input, has_orders: false, now: 0, log }
    }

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
        let is_placing = |it: &Directive| {
            matches!(it, Directive::PlacePickup { .. } | Directive::PlaceWeapon { .. })
        };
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
            Task::Set(pool, value) => {
                next.directives.push(Directive::SetPool { player, pool, value })
            }
            Task::Apply(effect) => next.directives.push(Directive::ApplyEffect { player, effect }),
            Task::Look(gaze) => puppet.gaze = Some(gaze),
            Task::Hold(held, ref refused) => {
                puppet.held = held;
                puppet.due_refusal = refused.as_ref().map(|it| (line, it)).or(puppet.due_refusal);
            }
            Task::Ask(ref ask) => puppet.asks.push_back((line, ask)),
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
                let mut intent = ask.intent;
                (intent.seq, intent.life) = (IntentSeq(asked.len() as u16), command.life);
                if let Some(target) = ask.target {
                    let miss =
                        || self.miss(who, "has its target", "the target is not in the world");
                    let entity = self.find(target, who).ok_or_else(|| self.fail(line, miss()))?;
                    intent.target = Some(entity);
                }
                command.intents.push(intent);
                asked.push((who, line, ask));
            }
            self.next.commands.push((player(who), command));
        }
        self.world.step(&self.next);
        self.next.clear();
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
        self.judge_answers(&asked)
    }

    fn judge_answers(&mut self, asked: &[(usize, usize, &Ask)]) -> Verdict {
        for (index, &(who, line, ask)) in asked.iter().enumerate() {
            let action = self.scenario.game.rules.actions.name(ask.intent.action);
            let answers = self.answers(who, Some(IntentSeq(index as u16)));
            judge_answer(action, ask.refused.as_ref(), &answers).map_err(
                |(expected, actual)| self.fail(line, self.miss(who, &expected, &actual)),
            )?;
        }
        for who in 0..self.puppets.len() {
            let Some((line, refused)) = self.puppets[who].due_refusal.take() else { continue };
            judge_answer("a held control", Some(refused), &self.answers(who, None)).map_err(
                |(expected, actual)| self.fail(line, self.miss(who, &expected, &actual)),
            )?;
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
                let feet = self.puppets[seeker].point(
                    self.character(seeker)?,
                    0.0,
                    &self.scenario.game.rules,
                );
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

    fn name_of(&self, actor: Actor) -> String {
        let subject = actor.player.map_or(Subject::Entity(actor.entity), Subject::Player);
        let who = self.subjects.iter().position(|known| *known == subject);
        who.map_or_else(|| self.world.name_of(actor), |who| self.scenario.cast[who].name.clone())
    }

    fn write_log(&mut self) {
        for notice in self.world.notices() {
            let Some(mut event) = self.world.describe(&notice.event, &|it| self.name_of(it)) else {
                continue;
            };
            // A refusal names nobody, as only its owner hears of it.
            if let (Event::Refused { .. }, Audience::Only([player, _])) =
                (&notice.event, notice.audience)
            {
                let who = self.name_of(Actor { entity: EntityId::default(), player });
                event.fields.insert(0, ("who", Datum::Name(who)));
            }
            self.log.push((self.now, event));
        }
    }

    fn miss(&self, who: usize, expected: &str, actual: &str) -> Miss {
        let expected = format!("{}: {expected}", self.scenario.cast[who].name);
        Miss { expected, actual: actual.to_owned(), about: vec![who] }
    }

    fn fail(&self, line: usize, Miss { expected, actual, mut about }: Miss) -> Box<Failure> {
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

/// The error is what was expected, and what happened.
fn judge_answer(
    what: &str,
    refused: Option<&Refused>,
    answers: &[Result<(), &Refusal>],
) -> Result<(), (String, String)> {
    let is_right = |answer: &Result<(), &Refusal>| match (answer, refused) {
        (Err(refusal), Some(wanted)) => wanted.is_met_by(refusal),
        (answer, wanted) => answer.is_ok() && wanted.is_none(),
    };
    if answers.iter().any(is_right) {
        return Ok(());
    }
    let expected = refused.map_or("accepted".to_owned(), Refused::to_string);
    let actual = match answers.first() {
        Some(Err(refusal)) => spelt_out(refusal),
        Some(Ok(())) => "accepted".to_owned(),
        None => "neither accepted nor refused".to_owned(),
    };
    Err((format!("{what} {expected}"), actual))
}

/// Steps with a command from every player, so that no character's clock falls behind.
fn step_idly(world: &mut World, input: &mut TickInput) {
    let known = world.roster().map(|info| info.id);
    for player in known.chain(input.joins.iter().map(|join| join.player)) {
        // Controls for no life in particular leave a character as it stands.
        let command = Command::new(world.tick().next(), Default::default(), Default::default());
        input.commands.push((player, command));
    }
    world.step(input);
    input.clear();
}

fn entities(world: &World) -> Vec<EntityView> {
    let mut all = Vec::new();
    world.entities(&mut all);
    all
}
