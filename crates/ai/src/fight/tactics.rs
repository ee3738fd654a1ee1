//! Chooses the next ability, throw or blow, and whom it is for.

use gavel_protocol::{AbilityId, EntityView, Intent, to_metres};
use gavel_sim::defs::{AbilityDef, Deed, HEALTH, Mind, Verb};
use rand::Rng;

use super::aim::Aim;
use super::harm;
use super::targeting::{Contact, Sighting};
use super::utility::{self, Friend};
use crate::Senses;

/// Nothing that is worth less is done.
pub(super) const WORTHWHILE: f32 = 0.35;
/// The worth of an attack that is sure to land.
const ATTACK: f32 = 0.7;
/// The utility of an ability whose `bot_when` holds.
const ADVISED: f32 = 0.8;
/// A target is taken to be this many times as far as it is, as both are moving.
pub(super) const SLACK: f32 = 1.1;
/// It dashes when it is this many metres from where it likes to fight, or this badly hurt.
const OUT_OF_PLACE: f32 = 4.0;
const HURT: f32 = 0.3;

/// A use of an ability, a throwable or a melee weapon.
#[derive(Clone, Copy, Debug)]
pub(super) struct AbilityUse {
    pub ability: AbilityId,
    pub kind: UseKind,
    /// None for itself.
    pub target: Option<Contact>,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum UseKind {
    Ability,
    /// The throwable with this place among those carried.
    Throw(u16),
    /// The melee weapon, though another is in hand.
    Blow,
    /// A jump, as the ability is for the air.
    Leap,
}

impl AbilityUse {
    pub fn intents(self) -> Vec<Intent> {
        match self.kind {
            UseKind::Ability => {
                let intent = Verb::UseAbility.intent().with_subject(self.ability.0);
                vec![self.target.map_or(intent, |it| intent.with_target(it.id))]
            }
            UseKind::Throw(nth) => {
                vec![Verb::AimThrowable.intent().with_subject(nth), Verb::Throw.intent()]
            }
            UseKind::Blow => vec![Verb::Melee.intent()],
            UseKind::Leap => vec![Verb::Jump.intent()],
        }
    }

    /// Whether it could be paid for, and is still meant for somebody who is there.
    pub fn is_possible(self, senses: &Senses) -> bool {
        let def = &senses.rules.abilities()[self.ability];
        let suits = |it: Sighting| {
            def.aimed.is_none_or(|aimed| {
                aimed.who.dead == (it.body.health == 0) && it.distance <= aimed.range
            })
        };
        (self.kind == UseKind::Leap || is_ready(self.ability, senses))
            && self.target.is_none_or(|contact| contact.locate(senses).is_some_and(suits))
    }

    pub fn is_permitted(self, senses: &Senses) -> bool {
        match self.kind {
            UseKind::Throw(_) => senses.may(Verb::AimThrowable.id()),
            _ => senses.may(senses.rules.abilities()[self.ability].gate),
        }
    }
}

pub(super) fn is_ready(ability: AbilityId, senses @ &Senses { rules, me, .. }: &Senses) -> bool {
    me.is_ready(ability, rules)
        && senses.advisor().is_none_or(|it| it.allows(ability))
        && !rules.abilities()[ability].blocked_by.intersects(me.tags())
}

/// What the choice depends on, besides the senses.
#[derive(Clone, Copy)]
pub(super) struct Engagement<'a> {
    pub mind: &'a Mind,
    /// An enemy or an object, if it means to fight.
    pub opponent: Option<Sighting<'a>>,
    /// The ally whom it means to help.
    pub heal_target: Option<&'a EntityView>,
    pub preferred_range: Option<f32>,
    /// There is safe ground ahead.
    pub may_dash: bool,
}

impl<'a> Engagement<'a> {
    pub fn enemy(self) -> Option<Sighting<'a>> {
        self.opponent.filter(|it| !it.contact.is_object)
    }
}

/// The best thing to do, with enough randomness that the second best is sometimes chosen.
/// `is_due` tells whether a throw or a blow may follow the last.
pub(super) fn choose(
    engagement: Engagement,
    is_due: impl Fn(UseKind) -> bool,
    senses: &Senses,
    rng: &mut impl Rng,
) -> Option<AbilityUse> {
    let (rules, enemy) = (senses.rules, engagement.enemy());
    let mut best = None;
    let mut best_merit = 0.0;
    let sidearms = sidearms(senses).filter(|&(_, kind)| enemy.is_some() && is_due(kind));
    let own = senses.me.abilities(rules);
    let abilities = own.iter().map(|&id| (id, UseKind::Ability));
    // The mind says when to use those that it names.
    let is_named = |ability| {
        let mut actions = engagement.mind.actions.iter();
        actions.any(|it| matches!(it.deed, Deed::Use(id, _) if id == ability))
    };
    for (ability, kind) in abilities.chain(sidearms) {
        let def = &rules.abilities()[ability];
        let is_for_the_air = def.button == Some(gavel_protocol::Buttons::JUMP)
            && senses.me.is_grounded()
            && senses.me.is_ready(ability, rules);
        let kind = match is_ready(ability, senses) {
            _ if def.trigger.is_some() || is_named(ability) => continue,
            true => kind,
            false if is_for_the_air => UseKind::Leap,
            false => continue,
        };
        let mut offer = |utility: f32, target: &dyn Fn() -> Option<Option<Contact>>| {
            if utility >= WORTHWHILE {
                let merit = utility * rng.random_range(0.6..1.4);
                if let Some(target) = (merit > best_merit).then(target).flatten() {
                    best = Some(AbilityUse { ability, kind, target, aim: Aim::of(def, rules) });
                    best_merit = merit;
                }
            }
        };
        let seen = enemy.map(|it| (it.body, it.distance));
        if let Some(is_advised) = senses.advisor().and_then(|it| it.advises(ability, seen)) {
            let is_at_enemy = def.aimed.is_none_or(|it| it.who.enemies);
            offer(ADVISED * f32::from(is_advised), &|| {
                Some(enemy.filter(|_| is_at_enemy).map(|it| it.contact))
            });
            continue;
        }
        if let Some(enemy) = enemy {
            let chance = harm::threat(def, enemy.distance * SLACK, senses).chance;
            offer(ATTACK * chance, &|| Some(Some(enemy.contact)));
        }
        if !harm::is_for_friends(def, senses) {
            continue;
        }
        // A wall or a turret goes between it and the enemy, and a healing circle at its feet.
        let spawns = def
            .steps
            .iter()
            .flat_map(|it| &it.outcomes)
            .any(|it| matches!(it, gavel_sim::defs::Outcome::Spawn(_)));
        let towards = enemy.filter(|_| spawns && def.aimed.is_none()).map(|it| it.contact);
        offer(own_gain(def, engagement, senses), &|| Some(towards));
        if let Some(ally) = engagement.heal_target {
            let distance = to_metres(ally.position).distance(senses.me.position());
            let gain = Friend::ally(ally).gain_from(def, distance * SLACK, senses);
            offer(gain, &|| Contact::sight(ally, senses).map(Some));
        }
    }
    best
}

fn own_gain(ability: &AbilityDef, engagement: Engagement, senses: &Senses) -> f32 {
    if ability.aimed.is_some_and(|aimed| !aimed.who.own || aimed.who.dead) {
        return 0.0;
    }
    let enemy = engagement.enemy();
    let gap = enemy.zip(engagement.preferred_range).map(|(it, liked)| it.distance - liked);
    let wants_to_move =
        gap.is_some_and(|gap| gap.abs() > OUT_OF_PLACE) || utility::lack(HEALTH, senses) > HURT;
    let wants_to_move = wants_to_move && engagement.may_dash;
    Friend::me(senses, enemy.is_some(), wants_to_move).gain_from(ability, 0.0, senses)
}

/// The attacks of the weapons that are used without being taken in hand.
fn sidearms(senses: &Senses) -> impl Iterator<Item = (AbilityId, UseKind)> {
    let Senses { rules, me, .. } = *senses;
    let carried = || me.weapons().iter().map(|it| (it, &rules.weapons()[it.def()]));
    let throwables = carried().filter(|(_, def)| harm::is_thrown(def, rules)).zip(0..);
    let throws = throwables
        .filter(|((weapon, _), _)| weapon.magazine() != Some(0))
        .map(|((_, def), nth)| (def.attack, UseKind::Throw(nth)));
    let is_melee = |attack| rules.abilities()[attack].gate == Verb::Melee.id();
    let holds_melee = me.held_weapon().is_some_and(|it| is_melee(rules.weapons()[it.def()].attack));
    let blow = carried().find(|(_, def)| is_melee(def.attack));
    let blow = blow.filter(|(weapon, _)| !holds_melee && weapon.magazine() != Some(0));
    throws.chain(blow.map(|(_, def)| (def.attack, UseKind::Blow)))
}
