//! Carries out moves, and works the trigger and the guard. What a bot knows of itself is some
//! ticks old, so after asking for something it waits to see the result.

use gavel_protocol::{Buttons, EntityId, EntityView, Intent, Tick};
use gavel_sim::defs::{Mind, STAMINA, Verb};
use gavel_sim::{Stage, Weapon};
use glam::Vec3;
use rand::Rng;

use super::aim::Aim;
use super::eyes::Sighting;
use super::legs::Legs;
use super::tactics::{self, Engagement, Means, Move};
use super::{arms, dash, harm, worth};
use crate::Senses;
use crate::motion::Timer;

/// The least seconds between intents.
const PAUSE: f32 = 0.25;
/// A move that could not be made within this many seconds is thought over.
const MOVE_PATIENCE: f32 = 0.7;
/// Seconds between throws, and between blows with a weapon that is not in hand.
const THROW_PAUSE: f32 = 4.0;
const BLOW_PAUSE: f32 = 1.0;
/// It holds fire when less likely than this to hit.
const LONG_SHOT: f32 = 0.2;
/// It lowers its guard when this share of its stamina is gone.
const TIRED: f32 = 0.6;

/// What the step under way asks of the hands.
#[derive(Clone, Copy)]
pub(super) struct Brief<'a> {
    pub mind: &'a Mind,
    pub quarry: Option<Sighting<'a>>,
    pub liked_distance: Option<f32>,
    pub patient: Option<&'a EntityView>,
    pub may_dash: bool,
    pub chore: Option<Intent>,
    pub ability: Option<Move>,
}

#[derive(Debug, Default)]
pub(super) struct Hands {
    /// The move that it is lining up, or has begun.
    current: Option<Move>,
    has_begun: bool,
    patience: Timer,
    /// Equipping, reloading or taking something, decided at the last plan.
    chore: Option<Intent>,
    /// How the weapon in hand is aimed, and whether it could hit the quarry.
    weapon_aim: Aim,
    is_in_range: bool,
    pause: Timer,
    throw_pause: Timer,
    blow_pause: Timer,
    /// The tick of an intent whose result it has yet to see.
    awaited: Option<Tick>,
    /// The last tick on which it held the trigger, until it sees the result.
    pulled: Option<Tick>,
}

impl Hands {
    /// Whether it has just done something that may have closed a gate.
    pub fn are_busy(&self) -> bool {
        self.awaited.is_some() || self.pulled.is_some()
    }

    /// Whom its move is for.
    pub fn watched(&self) -> Option<EntityId> {
        Some(self.current?.target?.id)
    }

    /// Decides what to do next. A chore waits while there is a move worth making.
    pub fn plan(&mut self, brief: Brief, senses: &Senses, rng: &mut impl Rng) {
        let Brief { mind, quarry, liked_distance, patient, may_dash, chore, ability } = brief;
        let rules = senses.rules;
        let attack = senses.me.held_weapon().map(|it| rules.weapons()[it.def()].attack);
        let def = attack.map(|id| &rules.abilities()[id]);
        self.weapon_aim = def.map_or_else(Aim::default, |def| Aim::of(def, rules));
        self.is_in_range = def
            .zip(quarry)
            .is_some_and(|(def, it)| harm::threat(def, it.distance, senses).chance >= LONG_SHOT);

        let enemy = quarry.filter(|it| !it.mark.is_object);
        let other = senses.me.activations().iter().find(|it| {
            Some(it.ability()) != attack && rules.abilities()[it.ability()].trigger.is_none()
        });
        self.chore = None;
        if self.awaited.is_some() {
            return;
        }
        if let Some(running) = other {
            let is_idling = rules.abilities()[running.ability()].sustained
                && running.stage() == Stage::Channel
                && enemy.is_none()
                && self
                    .current
                    .and_then(|it| it.target?.locate(senses))
                    .is_none_or(|it| it.body.health == 0);
            let cancel = Verb::CancelAbility.intent().with_subject(running.ability().0);
            self.chore = is_idling.then_some(cancel);
            return;
        }
        let over = self.current.take_if(|_| self.has_begun || self.patience.is_out());
        let threw = over.is_some_and(|it| self.has_begun && matches!(it.means, Means::Throw(_)));
        // A throw that was refused leaves the throwable raised.
        if threw && senses.may(Verb::Throw.id()) {
            self.chore = Some(Verb::LowerThrowable.intent());
        } else if self.current.is_none() {
            let engagement = Engagement {
                mind,
                enemy,
                patient,
                may_dash,
                liked_distance,
                may_throw: self.throw_pause.is_out(),
                may_strike: self.blow_pause.is_out(),
            };
            self.current = ability.or_else(|| tactics::choose(engagement, senses, rng));
            (self.has_begun, self.patience) = (false, Timer::new(MOVE_PATIENCE, rules.tick_rate()));
            if self.current.is_none() {
                self.chore = chore.or_else(|| arms::tend(quarry.map(|it| it.distance), senses));
            }
        }
    }

    /// The way that it needs to look.
    pub fn aim(&self, quarry: Option<Sighting>, senses: &Senses) -> Option<Vec3> {
        let pointed = self.current.filter(|it| it.aim.is_pointed).map(|it| match it.target {
            Some(mark) => {
                mark.locate(senses).map(|to| it.aim.direction(to.body, mark.height, senses))
            }
            None => Some(Vec3::NEG_Y),
        });
        let at_quarry = |it: Sighting| self.weapon_aim.direction(it.body, it.mark.height, senses);
        pointed.flatten().or(quarry.map(at_quarry))
    }

    /// What to ask for on this tick: nothing, while its legs are committed.
    pub fn ask(&mut self, is_on_aim: bool, legs: &Legs, senses: &Senses) -> Vec<Intent> {
        let rate = senses.rules.tick_rate();
        self.patience.tick();
        self.throw_pause.tick();
        self.blow_pause.tick();
        self.awaited.take_if(|tick| senses.me.clock().has_reached(*tick));
        self.pulled.take_if(|tick| senses.me.clock().has_reached(*tick));
        if !self.pause.tick() || legs.are_committed() || self.are_busy() {
            return Vec::new();
        }
        self.current.take_if(|it| !self.has_begun && !it.is_possible(senses));
        let intents = match self.current.filter(|_| !self.has_begun) {
            Some(it) if (is_on_aim || !it.aim.is_pointed) && it.is_permitted(senses) => {
                if !dash::is_safe(&senses.rules.abilities()[it.ability], legs, senses) {
                    self.current = None;
                    return Vec::new();
                }
                self.has_begun = true;
                if let Some((weapon, _)) = senses.rules.abilities()[it.ability].weapon {
                    let (pause, least) = match it.means {
                        Means::Blow => (&mut self.blow_pause, BLOW_PAUSE),
                        _ => (&mut self.throw_pause, THROW_PAUSE),
                    };
                    let refire = senses.rules.weapons()[weapon].refire.seconds(rate);
                    *pause = Timer::new(least.max(refire), rate);
                }
                it.intents()
            }
            _ => self.chore.take().into_iter().filter(|it| senses.may(it.action)).collect(),
        };
        if !intents.is_empty() {
            (self.pause, self.awaited) = (Timer::new(PAUSE, rate), Some(senses.tick));
        }
        intents
    }

    /// The trigger or the guard, if either is to be held.
    pub fn hold(
        &mut self,
        is_on_aim: bool,
        is_threatened: bool,
        legs: &Legs,
        senses: &Senses,
    ) -> Buttons {
        let is_taken_up = self.current.is_some_and(|it| !self.has_begun || it.aim.is_pointed);
        let is_free = !is_taken_up && self.awaited.is_none() && self.chore.is_none();
        let Some(weapon) = senses.me.held_weapon().filter(|_| is_free) else {
            return Buttons::NONE;
        };
        if self.is_in_range {
            let fires = is_on_aim && self.can_fire(weapon, legs, senses);
            self.pulled = fires.then_some(senses.tick).or(self.pulled);
            return if fires { Buttons::FIRE } else { Buttons::NONE };
        }
        let blocks = is_threatened
            && senses.rules.weapons()[weapon.def()].guard.is_some()
            && self.pulled.is_none()
            && worth::lack(STAMINA, senses) < TIRED
            && senses.may(Verb::Block.id());
        if blocks { Buttons::BLOCK } else { Buttons::NONE }
    }

    fn can_fire(&self, weapon: &Weapon, legs: &Legs, senses: &Senses) -> bool {
        let def = &senses.rules.weapons()[weapon.def()];
        let attack = &senses.rules.abilities()[def.attack];
        let burst = 1 + attack.interval.map_or(0, |it| attack.channel / it.period.ticks());
        let age = senses.me.clock().until(senses.tick);
        let unseen = if self.pulled.is_some() { (1 + age / def.refire.ticks()) * burst } else { 0 };
        // A trigger that is not automatic must be let go between shots.
        (def.automatic || senses.tick.0.is_multiple_of(2))
            && weapon.magazine().is_none_or(|rounds| u32::from(rounds) > unseen)
            && tactics::is_ready(def.attack, senses)
            && senses.may(attack.gate)
            && dash::is_safe(attack, legs, senses)
    }
}
