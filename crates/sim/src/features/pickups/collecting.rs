//! Taking a thing from the ground, by touch or by intent.

use gavel_protocol::{
    Actor, Blocker, BlockerKind, Cause, EntityId, Event, Intent, Op, PickupId, Preference,
    WeaponResult,
};

use super::{
    lying::{Collectible, Lying},
    places::place_of,
};
use crate::{
    Character, Feature, Hook, Weapon,
    character::{Instigator, Verdict, only, verdict, would_help},
    defs::{Facts, PickupRules, Trigger, Verb},
    features::{
        inventory, spawners,
        weapons::{self, WeaponPickup},
    },
    world::{Audience, Hit, Listener, Reach, World},
};

struct Claim {
    item: EntityId,
    by: Instigator,
    distance: f32,
    /// None for a touch.
    intent: Option<Intent>,
}

fn nothing_in_reach() -> Blocker {
    Blocker::new(BlockerKind::Target, "an item within reach")
}

/// It competes with the touches and the other requests of the whole tick.
pub(crate) fn request(world: &mut World, who: Actor, intent: Intent) {
    world.features_mut().pickups.requests.push((who, intent));
}

/// The nearest who may take a thing gets it; the seed settles a tie.
pub(crate) fn collect_items(world: &mut World) {
    world.features_mut().pickups.collected.clear();
    let mut claims =
        if world.game.rules.uses(Feature::Pickups) { touches(world) } else { Vec::new() };
    for (who, intent) in std::mem::take(&mut world.features_mut().pickups.requests) {
        match reach(world, who, intent) {
            Ok(claim) => {
                claims
                    .retain(|it| it.intent.is_some() || (it.item, it.by) != (claim.item, claim.by));
                claims.push(claim);
            }
            Err(blocker) => world.reply(who, intent, Err(vec![blocker])),
        }
    }
    let lot = |claim: &Claim| world.draw_lot(&[claim.item, claim.by.actor.entity]);
    claims.sort_by(|a, b| a.distance.total_cmp(&b.distance).then_with(|| lot(a).cmp(&lot(b))));
    for claim in claims {
        let result = collect(world, &claim);
        if let Some(intent) = claim.intent {
            world.reply(claim.by.actor, intent, result);
        }
    }
}

fn touches(world: &World) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (id, entity, item) in world.entity_table().all::<Lying>() {
        let (pickup_rules, at) = (item.thing.pickup_rules(&world.game.rules), entity.spot());
        let touching = world.hitboxes().iter().filter(|body| {
            body.nearest_to(at).distance_squared(at) <= pickup_rules.radius * pickup_rules.radius
                && pickup_rules.by_touch
                && body.alive
                && world.is_controlled(body.who.actor)
                && item.ignores.is_none_or(|(dropper, _)| dropper != body.who.actor.entity)
                && world
                    .player_state_of(body.who.actor)
                    .is_some_and(|it| it.prefers(Preference::AutoPickUp))
                && body.is_reachable_from(at, world.space())
        });
        claims.extend(touching.map(|body| Claim {
            item: id,
            by: body.who,
            distance: body.feet.distance(at),
            intent: None,
        }));
    }
    claims
}

fn reach(world: &World, who: Actor, intent: Intent) -> Result<Claim, Blocker> {
    let reach = Reach { metres: PickupRules::REACH, noun: "the item", missing: nothing_in_reach };
    let (item, spot, body) = world.within_reach::<Lying>(who, intent.target, reach, |_| true)?;
    Ok(Claim { item, by: body.who, distance: body.feet.distance(spot), intent: Some(intent) })
}

fn gone() -> Vec<Blocker> {
    vec![Blocker::new(BlockerKind::Target, "an item that nobody took first")]
}

fn validate(world: &World, claim: &Claim) -> Verdict {
    let (rules, who) = (&world.game.rules, claim.by.actor);
    let (_, lying) = world.entity_table().get_as::<Lying>(claim.item).ok_or_else(gone)?;
    let (thing, character) = (&lying.thing, world.character_of(who).ok_or_else(gone)?);

    let facts = world.facts(Some(who));
    let own = world.player_state_of(who).ok_or_else(gone)?;
    let mut blockers = character.gate_living_in(Verb::PickUp.id(), facts);
    blockers.extend(thing.pickup_rules(rules).blockers(character, facts));
    let meet = |weapon| character.meet(weapon, claim.intent.is_some(), rules);
    blockers.extend(match thing {
        Collectible::Weapon(weapon) => meet(weapon).err(),
        Collectible::Stack { item, .. } => (own.room_for(*item, rules) == 0).then(|| {
            let full = Blocker::new(BlockerKind::NotOwned, "a free inventory slot");
            full.with_term("free slots", 0.0, Op::AtLeast, 1.0)
        }),
        Collectible::Pickup(it) => {
            let helps = would_help(&rules.pickups[*it].outcomes, character, own, rules);
            (!helps).then(|| Blocker::new(BlockerKind::NoEffect, rules.pickups.name(*it)))
        }
    });
    verdict(blockers)
}

/// Validates, and then claims and applies in one step. A refusal changes nothing.
fn collect(world: &mut World, claim: &Claim) -> Verdict {
    let who = claim.by.actor;
    validate(world, claim)?;
    if let Some(player) = who.player {
        only(world.ask(Listener::Mode, &Hook::Collect(player, claim.item)).verdict())?;
        // The hook may have changed anything.
        validate(world, claim)?;
    }
    let (entity, lying) = world.entity_table().get_as::<Lying>(claim.item).ok_or_else(gone)?;
    let (id, place) = (claim.item, place_of(entity, lying));
    match lying.thing {
        Collectible::Pickup(pickup) => consume(world, id, pickup, claim.by),
        Collectible::Weapon(ref it) => {
            let character = world.character_of(who).ok_or_else(gone)?;
            let plan = only(character.meet(it, claim.intent.is_some(), &world.game.rules))?;
            let weapon = it.clone();
            take_weapon(world, id, weapon, plan, who);
        }
        // What does not fit stays.
        Collectible::Stack { item, count } => {
            match count - inventory::add_items(world, who, item, count) {
                0 => world.remove_entity(id),
                count => replace(world, id, Collectible::Stack { item, count }),
            }
        }
    }
    world.features_mut().pickups.collected.extend(place);
    world.fire_trigger(Trigger::Collected, who, None, 0.0);
    Ok(())
}

fn consume(world: &mut World, id: EntityId, pickup: PickupId, by: Instigator) {
    let game = world.game.clone();
    world.remove_entity(id);
    world.emit(Audience::Witnesses(by.actor.entity), Event::Collected { who: by.actor, pickup });
    let hit = Hit::direct(by, Some(by), Cause::Pickup(pickup), 1);
    world.apply_hit(&hit, &game.rules.pickups[pickup].outcomes);
}

fn take_weapon(
    world: &mut World,
    id: EntityId,
    mut weapon: Weapon,
    plan: WeaponPickup,
    who: Actor,
) {
    let (def, result) = (weapon.def(), plan.result);
    if result == WeaponResult::Refilled {
        world.with_character(who, |character, cx| character.refill_from(&mut weapon, cx.rules));
        match weapon.rounds() {
            0 => world.remove_entity(id),
            _ => replace(world, id, Collectible::Weapon(weapon)),
        }
    } else {
        world.take_entity(id);
        let spawners = &world.game.secrets.places.spawners;
        let lets_go =
            |it: &mut u16| spawners.get(usize::from(*it)).is_some_and(|it| !it.counts_carried);
        let left = weapon.spawner.take_if(lets_go);
        spawners::release(world, left);
        weapons::hand_over(world, who, weapon, plan);
    }
    world.emit(Audience::Witnesses(who.entity), Event::WeaponTaken { who, weapon: def, result });
}

fn replace(world: &mut World, id: EntityId, thing: Collectible) {
    if let Some(lying) = world.entities_mut().state_mut::<Lying>(id) {
        lying.thing = thing;
    }
}

impl PickupRules {
    pub(crate) fn blockers(&self, character: &Character, facts: Facts) -> Vec<Blocker> {
        let (rules, mut blockers) =
            (facts.rules, self.requires.blockers(facts).collect::<Vec<_>>());
        if !self.classes.is_empty() && !self.classes.contains(&character.class()) {
            let classes: Vec<&str> =
                self.classes.iter().map(|&class| rules.classes.name(class)).collect();
            blockers.push(Blocker::new(BlockerKind::Class, classes.join(" or ")));
        }
        let faults = [
            (BlockerKind::Tag, &self.blocked_tags & character.tags()),
            (BlockerKind::MissingTag, &self.required_tags - character.tags()),
        ];
        for (kind, tags) in faults {
            blockers.extend(tags.iter().map(|tag| Blocker::new(kind, rules.tags.name(tag))));
        }
        blockers
    }
}
