//! Turns what the bot sees and remembers into the planner's facts.

use gavel_protocol::{EntityKind, EntityView, to_metres};
use gavel_sim::defs::{Claims, Deed, Mind, Sensed, Whom};

use super::items::Want;
use super::memory::Memory;
use super::tactics::{SLACK, WORTHWHILE, is_ready};
use super::targeting::{Contact, Sighting};
use super::utility::Friend;
use super::{RESCUE_RANGE, harm, is_ally, nearest, weapons};
use crate::Senses;

/// An enemy within this many metres is near.
const NEAR: f32 = 6.0;
/// It thinks of helping this many of the nearest allies.
const ALLIES: usize = 4;
/// It walks over to an ally who has lost this share of its health.
const BADLY_HURT: f32 = 0.5;

/// The kinds of fact that a mind uses. The rest are not computed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FactsUsed {
    pub items: bool,
    pub allies: bool,
    pub objects: bool,
}

impl FactsUsed {
    pub fn of(mind: &Mind) -> Self {
        let goals = mind.goals.iter().flat_map(|it| [it.when, it.wants]);
        let claims = goals.chain(mind.actions.iter().flat_map(|it| [it.needs, it.gives]));
        let named = claims.fold(0, |all, Claims { yes, no }| all | yes | no);
        let names = |facts: &[Sensed]| facts.iter().any(|it| named & it.bit() != 0);
        let does = |wanted: fn(Deed) -> bool| mind.actions.iter().any(|it| wanted(it.deed));
        use Sensed::{AllyInNeed, ItemNear, KnowsHealth, KnowsItem, KnowsWeapon, SeesObject};
        Self {
            items: names(&[KnowsWeapon, KnowsHealth, KnowsItem, ItemNear])
                || does(|it| matches!(it, Deed::FetchWeapon | Deed::FetchHealth | Deed::FetchItem)),
            allies: names(&[AllyInNeed])
                || does(|it| matches!(it, Deed::HealAlly | Deed::Use(_, Whom::Ally))),
            objects: names(&[SeesObject]) || does(|it| it == Deed::Break),
        }
    }
}

/// What one perception update found.
#[derive(Clone, Copy)]
pub(super) struct Observation<'a> {
    pub enemy: Option<Sighting<'a>>,
    /// Something to break, if there is no enemy.
    pub object: Option<Sighting<'a>>,
    pub heal_target: Option<HealTarget<'a>>,
    /// The distance to fight at; none while it has nothing to fight, or to fight with.
    pub preferred_range: Option<f32>,
    pub objective: Option<super::objectives::Objective>,
}

/// An ally whom one of its abilities would help.
#[derive(Clone, Copy)]
pub(super) struct HealTarget<'a> {
    pub body: &'a EntityView,
    pub is_in_reach: bool,
}

pub(super) fn heal_target<'a>(senses: &Senses<'a>) -> Option<HealTarget<'a>> {
    let Senses { rules, me, .. } = *senses;
    let is_friend = |it: &EntityView| it.kind == EntityKind::Character && is_ally(it, senses);
    nearest::<ALLIES>(senses, RESCUE_RANGE, is_friend).into_iter().flatten().find_map(|body| {
        let friend = Friend::ally(body);
        let helps_from = |distance: f32| {
            me.abilities(rules).iter().map(|&id| (id, &rules.abilities()[id])).any(|(id, def)| {
                def.trigger.is_none()
                    && is_ready(id, senses)
                    && friend.gain_from(def, distance, senses) >= WORTHWHILE
                    && harm::is_for_friends(def, senses)
            })
        };
        let distance = to_metres(body.position).distance(me.position());
        let is_in_reach = helps_from(distance * SLACK) && Contact::sight(body, senses).is_some();
        let is_worth_a_walk = || friend.wounds >= BADLY_HURT && helps_from(1.0);
        (is_in_reach || is_worth_a_walk()).then_some(HealTarget { body, is_in_reach })
    })
}

pub(super) fn sense(observed: &Observation, mind: &Mind, memory: &Memory, senses: &Senses) -> u128 {
    let Senses { rules, me, room_state, status, player_state, .. } = *senses;
    let has_weapon = harm::usable_weapons(senses).next().is_some();
    let is_brawler = !has_weapon && harm::natural_attacks(senses).next().is_some();
    let facts = [
        (Sensed::SeesEnemy, observed.enemy.is_some()),
        (Sensed::KnowsEnemy, memory.enemy.is_some()),
        (Sensed::EnemyNear, observed.enemy.is_some_and(|it| it.distance < NEAR)),
        (Sensed::HeardNoise, memory.noise.is_some()),
        (Sensed::UnderFire, memory.is_under_fire()),
        (Sensed::Armed, has_weapon || is_brawler),
        (Sensed::Loaded, weapons::is_loaded(senses) || is_brawler),
        (Sensed::MagazineLow, weapons::is_low(senses)),
        (Sensed::KnowsWeapon, memory.items.best(Want::Weapon).is_some()),
        (Sensed::KnowsHealth, memory.items.best(Want::Health).is_some()),
        (Sensed::KnowsItem, memory.items.best(Want::Anything).is_some()),
        (Sensed::ItemNear, memory.items.is_any_at_hand),
        (Sensed::AllyInNeed, observed.heal_target.is_some()),
        (Sensed::SeesObject, observed.object.is_some()),
        (Sensed::AtPost, memory.patrol.is_at_post(me.position())),
        (Sensed::Strayed, memory.patrol.has_strayed),
        (Sensed::HasObjective, observed.objective.is_some()),
        (Sensed::ObjectiveUrgent, observed.objective.is_some_and(|it| it.is_urgent)),
    ];
    let player = senses.info.map(|it| it.id);
    let own = mind.judge((me, player_state), player, status.phase, room_state, rules);
    facts.into_iter().filter(|(_, holds)| *holds).fold(own, |all, (fact, _)| all | fact.bit())
}
