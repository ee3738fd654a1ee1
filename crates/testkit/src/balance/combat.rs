//! Credits the damage, healing, kills, uses and refusals of one match to classes and causes.

use gavel_protocol::EntityView;
use std::{collections::BTreeMap, sync::Arc};

use gavel_protocol::{AbilityId, Actor, Cause, ClassId, EntityId, Event, PlayerId, Tick};
use gavel_sim::{Audience, Rules, defs::HEALTH};
use glam::Vec3;

use super::{
    observer::SideId,
    record::{CauseTally, ClassTally, Definition, Kind, MatchRecord},
};

/// A fight is over once an attacker has not hit its victim for this many seconds.
const FIGHT_GAP: f32 = 5.0;

pub(super) struct Combat {
    rules: Arc<Rules>,
    pub record: MatchRecord,
    /// The latest of each player who has had one.
    pub pawns: BTreeMap<PlayerId, Pawn>,
    /// By victim and attacker: the first hit of their fight, and the last.
    fights: BTreeMap<EntityId, BTreeMap<PlayerId, (Tick, Tick)>>,
}

#[derive(Clone, Copy)]
pub(super) struct Pawn {
    pub entity: EntityId,
    pub side: SideId,
    pub class: ClassId,
    pub is_counted: bool,
}

/// Who gets the credit for hurting somebody.
struct Credit {
    cause: Definition,
    player: Option<(PlayerId, ClassId)>,
}

impl Combat {
    pub fn new(rules: Arc<Rules>) -> Self {
        let (record, pawns, fights) = Default::default();
        Self { rules, record, pawns, fights }
    }

    pub fn follow(
        &mut self,
        tick: Tick,
        to: Audience,
        event: &Event,
        find: impl Fn(EntityId) -> Option<EntityView>,
    ) {
        match *event {
            Event::AbilityStarted { who, ability, .. } => {
                self.cause_of(ability).into_iter().for_each(|it| self.note_use(Some(who), it));
            }
            Event::AbilityCommitted { who, ability, .. } => {
                let Some(cause) = self.cause_of(ability) else { return };
                self.note_use(Some(who), cause);
                // What a turret or a pet does is its owner's doing.
                let who = Actor { player: who.player.or_else(|| find(who.entity)?.owner), ..who };
                if self.counted(who).is_some() {
                    self.cause(Definition::of_cause(cause, &self.rules)).uses += 1;
                }
            }
            Event::Collected { who, pickup, .. } => self.note_use(Some(who), Cause::Pickup(pickup)),
            Event::WeaponTaken { who, weapon, .. } if self.counted(who).is_some() => {
                self.record.weapons_taken.insert(self.rules.weapons().name(weapon).to_owned());
            }
            Event::Damaged { victim, instigator, cause, amount, absorbed, .. } => {
                self.note_use(instigator, cause);
                let Some(credit) = self.credit(victim, instigator, cause) else { return };
                let tally = self.cause(credit.cause);
                tally.hits += 1;
                tally.damage += f64::from(amount);
                tally.absorbed += f64::from(absorbed);
                if let Some((player, class)) = credit.player {
                    self.class(class).damage += f64::from(amount);
                    let first = self.fight_began(victim, player, tick).unwrap_or(tick);
                    self.fights.entry(victim.entity).or_default().insert(player, (first, tick));
                }
            }
            Event::Restored { who, instigator, cause, pool, amount, .. } => {
                self.note_use(instigator, cause);
                let healer = self.counted(instigator.unwrap_or(who));
                if let Some(healer) = healer.filter(|_| pool == HEALTH && amount > 0.0) {
                    let cause = Definition::of_cause(cause, &self.rules);
                    // Picking up health says nothing of the class that did it.
                    if cause.kind != Kind::Pickup {
                        self.class(healer.class).healing += f64::from(amount);
                    }
                    self.cause(cause).healing += f64::from(amount);
                }
            }
            Event::Died { victim, killer, cause, .. } => {
                let credit = self.credit(victim, killer, cause);
                let is_killed = credit.as_ref().is_some_and(|it| it.player.is_some());
                // Changing teams is a death to the rules, but not to a designer.
                if cause != Cause::Forfeit || is_killed {
                    self.died(
                        tick,
                        victim,
                        credit,
                        find(victim.entity).map(|it| gavel_protocol::to_metres(it.position)),
                    );
                }
                self.fights.remove(&victim.entity);
            }
            Event::Refused { ref refusal, .. } => {
                if let Audience::Only([Some(player), _]) = to
                    && self.pawns.get(&player).is_some_and(|it| it.is_counted)
                    && let Some(first) = refusal.blockers.first()
                {
                    let key = (refusal.action.clone(), first.kind.key(), first.name.clone());
                    *self.record.refusals.entry(key).or_default() += 1;
                }
            }
            _ => {}
        }
    }

    fn died(&mut self, tick: Tick, victim: Actor, credit: Option<Credit>, at: Option<Vec3>) {
        let counted = self.body(victim).filter(|it| it.is_counted);
        if let Some(pawn) = counted {
            self.class(pawn.class).deaths += 1;
            self.record.deaths.extend(at);
        }
        let Some(Credit { cause, player }) = credit else { return };
        let began = player.and_then(|(player, _)| self.fight_began(victim, player, tick));
        let seconds = began.map(|it| self.rules.tick_rate().seconds(tick.0.wrapping_sub(it.0)));
        let tally = self.cause(cause);
        tally.kills += 1;
        tally.timed_kills += u32::from(seconds.is_some());
        tally.kill_seconds += f64::from(seconds.unwrap_or(0.0));
        let Some((_, class)) = player else { return };
        self.class(class).kills += 1;
        if let Some(pawn) = counted {
            let name = |class| self.rules.classes().name(class).to_owned();
            *self.record.kills.entry((name(class), name(pawn.class))).or_default() += 1;
        }
    }

    /// None for harm that is left out: to oneself or a team mate, by a player who is not counted,
    /// and, unless the game is co-operative, to anything but a player.
    fn credit(&self, victim: Actor, by: Option<Actor>, cause: Cause) -> Option<Credit> {
        let (body, mut cause) = (self.body(victim), Definition::of_cause(cause, &self.rules));
        let Some(player) = by.and_then(|it| it.player) else {
            cause.kind = if by.is_some() { Kind::Enemy } else { Kind::Other };
            return body?.is_counted.then_some(Credit { cause, player: None });
        };
        let attacker = self.pawns.get(&player).filter(|it| it.is_counted)?;
        let is_foe = match body {
            Some(body) => body.side != attacker.side,
            None => victim.player.is_none() && self.rules.player_teams().count() == 1,
        };
        is_foe.then_some(Credit { cause, player: Some((player, attacker.class)) })
    }

    /// When the fight began that this attacker is still in with this victim.
    fn fight_began(&self, victim: Actor, attacker: PlayerId, now: Tick) -> Option<Tick> {
        let &(first, last) = self.fights.get(&victim.entity)?.get(&attacker)?;
        (now.0.wrapping_sub(last.0) <= self.rules.tick_rate().ticks(FIGHT_GAP)).then_some(first)
    }

    /// An attack counts for its weapon, and a reload for nothing.
    fn cause_of(&self, ability: AbilityId) -> Option<Cause> {
        match self.rules.abilities().get(ability)?.weapon {
            None => Some(Cause::Ability(ability)),
            Some((weapon, _)) => {
                (self.rules.weapons()[weapon].attack == ability).then_some(Cause::Weapon(weapon))
            }
        }
    }

    /// What an enemy or a player's entity uses is in use too.
    fn note_use(&mut self, by: Option<Actor>, cause: Cause) {
        if by.is_none_or(|it| it.player.is_none() || self.counted(it).is_some()) {
            self.record.used.insert(Definition::of_cause(cause, &self.rules));
        }
    }

    /// The pawn of the counted player who answers for an actor.
    fn counted(&self, actor: Actor) -> Option<Pawn> {
        self.pawns.get(&actor.player?).copied().filter(|it| it.is_counted)
    }

    /// None unless the actor is a player's own body.
    fn body(&self, actor: Actor) -> Option<Pawn> {
        self.pawns.get(&actor.player?).copied().filter(|it| it.entity == actor.entity)
    }

    fn class(&mut self, class: ClassId) -> &mut ClassTally {
        self.record.classes.entry(self.rules.classes().name(class).to_owned()).or_default()
    }

    fn cause(&mut self, cause: Definition) -> &mut CauseTally {
        self.record.causes.entry(cause).or_default()
    }
}
