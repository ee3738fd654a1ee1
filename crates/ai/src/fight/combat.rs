//! Uses abilities, fires and blocks. What a bot knows of itself is some ticks old, so after asking
//! for something it waits to see the result.

use gavel_protocol::{Buttons, EntityId, Intent, Tick};
use gavel_sim::defs::{STAMINA, Verb};
use gavel_sim::{Stage, Weapon};
use glam::Vec3;
use rand::Rng;

use super::aim::Aim;
use super::locomotion::Locomotion;
use super::tactics::{self, AbilityUse, Engagement, UseKind};
use super::targeting::Sighting;
use super::tasks::Orders;
use super::{dash, harm, utility, weapons};
use crate::Senses;
use crate::motion::Timer;

/// The least seconds between intents.
const PAUSE: f32 = 0.25;
/// An ability that could not be used within this many seconds is reconsidered.
const USE_TIMEOUT: f32 = 0.7;
/// Seconds between throws, and between blows with a weapon that is not in hand.
const THROW_PAUSE: f32 = 4.0;
const BLOW_PAUSE: f32 = 1.0;
/// It holds fire when less likely than this to hit.
const LONG_SHOT: f32 = 0.2;
/// It lowers its guard when this share of its stamina is gone.
const TIRED: f32 = 0.6;

#[derive(Debug, Default)]
pub(super) struct Combat {
    /// The ability that it is lining up, or has begun.
    current: Option<AbilityUse>,
    has_begun: bool,
    use_timeout: Timer,
    /// Equipping, reloading or taking something, decided at the last plan.
    side_intent: Option<Intent>,
    /// How the weapon in hand is aimed, and whether it could hit the opponent.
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

impl Combat {
    /// Whether it has just done something that may have closed a gate.
    pub fn is_busy(&self) -> bool {
        self.awaited.is_some() || self.pulled.is_some()
    }

    /// The target of its current ability.
    pub fn watched(&self) -> Option<EntityId> {
        Some(self.current?.target?.id)
    }

    /// Decides what to do next. Other intents wait while an ability is worth using.
    pub fn plan(
        &mut self,
        fight: Engagement,
        orders: &Orders,
        senses: &Senses,
        rng: &mut impl Rng,
    ) {
        let rules = senses.rules;
        let attack = senses.me.held_weapon().map(|it| rules.weapons()[it.def()].attack);
        let def = attack.map(|id| &rules.abilities()[id]);
        self.weapon_aim = def.map_or_else(Aim::default, |def| Aim::of(def, rules));
        self.is_in_range = def
            .zip(fight.opponent)
            .is_some_and(|(def, it)| harm::threat(def, it.distance, senses).chance >= LONG_SHOT);

        let other = senses.me.activations().iter().find(|it| {
            Some(it.ability()) != attack && rules.abilities()[it.ability()].trigger.is_none()
        });
        self.side_intent = None;
        if self.awaited.is_some() {
            return;
        }
        if let Some(running) = other {
            let target = self.current.and_then(|it| it.target?.locate(senses));
            let is_idling = rules.abilities()[running.ability()].sustained
                && running.stage() == Stage::Channel
                && fight.enemy().is_none()
                && target.is_none_or(|it| it.body.health == 0);
            let cancel = Verb::CancelAbility.intent().with_subject(running.ability().0);
            let release = Verb::UseAbility
                .intent()
                .with_subject(running.ability().0)
                .with_detail(Intent::RELEASE);
            let is_charged = running.charge(senses.me.clock(), rules) == Some(1.0);
            self.side_intent = is_idling.then_some(cancel).or(is_charged.then_some(release));
            return;
        }
        let over = self.current.take_if(|_| self.has_begun || self.use_timeout.is_out());
        let threw = over.is_some_and(|it| self.has_begun && matches!(it.kind, UseKind::Throw(_)));
        // A throw that was refused leaves the throwable raised.
        if threw && senses.may(Verb::Throw.id()) {
            self.side_intent = Some(Verb::LowerThrowable.intent());
        } else if self.current.is_none() {
            let is_due = |kind| match kind {
                UseKind::Blow => self.blow_pause.is_out(),
                _ => self.throw_pause.is_out(),
            };
            self.current = orders.ability.or_else(|| tactics::choose(fight, is_due, senses, rng));
            (self.has_begun, self.use_timeout) =
                (false, Timer::new(USE_TIMEOUT, rules.tick_rate()));
            if self.current.is_none() {
                let distance = fight.opponent.map(|it| it.distance);
                self.side_intent = orders.side_intent.or_else(|| weapons::manage(distance, senses));
            }
        }
    }

    /// The way that it needs to look.
    pub fn aim(&self, opponent: Option<Sighting>, senses: &Senses) -> Option<Vec3> {
        let pointed = self.current.filter(|it| it.aim.is_pointed).map(|it| match it.target {
            Some(contact) => {
                contact.locate(senses).map(|to| it.aim.direction(to.body, contact.height, senses))
            }
            None => Some(Vec3::NEG_Y),
        });
        let at_quarry =
            |it: Sighting| self.weapon_aim.direction(it.body, it.contact.height, senses);
        pointed.flatten().or(opponent.map(at_quarry))
    }

    /// What to ask for on this tick: nothing, while it is crossing a link.
    pub fn ask(
        &mut self,
        is_on_aim: bool,
        locomotion: &Locomotion,
        senses: &Senses,
    ) -> Vec<Intent> {
        let rate = senses.rules.tick_rate();
        self.use_timeout.tick();
        self.throw_pause.tick();
        self.blow_pause.tick();
        self.awaited.take_if(|tick| senses.me.clock().has_reached(*tick));
        self.pulled.take_if(|tick| senses.me.clock().has_reached(*tick));
        if !self.pause.tick() || locomotion.is_on_link() || self.is_busy() {
            return Vec::new();
        }
        self.current.take_if(|it| !self.has_begun && !it.is_possible(senses));
        let intents = match self.current.filter(|_| !self.has_begun) {
            Some(it) if (is_on_aim || !it.aim.is_pointed) && it.is_permitted(senses) => {
                if !dash::is_safe(&senses.rules.abilities()[it.ability], locomotion, senses) {
                    self.current = None;
                    return Vec::new();
                }
                self.has_begun = true;
                if let Some((weapon, _)) = senses.rules.abilities()[it.ability].weapon {
                    let (pause, least) = match it.kind {
                        UseKind::Blow => (&mut self.blow_pause, BLOW_PAUSE),
                        _ => (&mut self.throw_pause, THROW_PAUSE),
                    };
                    let refire = senses.rules.weapons()[weapon].refire.seconds(rate);
                    *pause = Timer::new(least.max(refire), rate);
                }
                it.intents()
            }
            _ => self.side_intent.take().into_iter().filter(|it| senses.may(it.action)).collect(),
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
        locomotion: &Locomotion,
        senses: &Senses,
    ) -> Buttons {
        let is_taken_up = self.current.is_some_and(|it| !self.has_begun || it.aim.is_pointed);
        let is_free = !is_taken_up && self.awaited.is_none() && self.side_intent.is_none();
        let Some(weapon) = senses.me.held_weapon().filter(|_| is_free) else {
            return Buttons::NONE;
        };
        // A bow is drawn until it is fully charged and on its mark.
        let drawn = senses
            .me
            .activations()
            .iter()
            .filter(|it| senses.rules.abilities()[it.ability()].weapon.is_some());
        if let Some(charge) =
            drawn.filter_map(|it| it.charge(senses.me.clock(), senses.rules)).next()
        {
            let lets_go = charge == 1.0 && (is_on_aim || !self.is_in_range);
            return if lets_go { Buttons::NONE } else { Buttons::FIRE };
        }
        if self.is_in_range {
            let fires = is_on_aim && self.can_fire(weapon, locomotion, senses);
            self.pulled = fires.then_some(senses.tick).or(self.pulled);
            return if fires { Buttons::FIRE } else { Buttons::NONE };
        }
        let blocks = is_threatened
            && senses.rules.weapons()[weapon.def()].guard.is_some()
            && self.pulled.is_none()
            && utility::lack(STAMINA, senses) < TIRED
            && senses.may(Verb::Block.id());
        if blocks { Buttons::BLOCK } else { Buttons::NONE }
    }

    fn can_fire(&self, weapon: &Weapon, locomotion: &Locomotion, senses: &Senses) -> bool {
        let def = &senses.rules.weapons()[weapon.def()];
        let attack = &senses.rules.abilities()[def.attack];
        let burst = 1 + attack.interval.map_or(0, |it| attack.channel / it.period.ticks());
        let age = senses.me.clock().until(senses.tick);
        let unseen = if self.pulled.is_some() { (1 + age / def.refire.ticks()) * burst } else { 0 };
        // A trigger that is not automatic must be let go between shots.
        (def.automatic || attack.hold.is_some() || senses.tick.0.is_multiple_of(2))
            && weapon.magazine().is_none_or(|rounds| u32::from(rounds) > unseen)
            && tactics::is_ready(def.attack, senses)
            && senses.may(attack.gate)
            && dash::is_safe(attack, locomotion, senses)
    }
}
