//! The one door for taking a thing from the ground, by touch or by intent.

use gavel_protocol::{
    Actor, Blocker, BlockerKind, Cause, EffectId, EntityId, Event, Intent, Op, PickupId,
    Preference, WeaponResult, to_metres,
};
use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Audience, World,
    hits::Hit,
    items::{Collectible, Item},
};
use crate::{
    Character, PlayerState, Rules,
    character::{Hitbox, Instigator, WeaponPickup},
    defs::{Lifetime, Outcome, PickupRules, Refresh, Trigger, Verb},
};

/// Sight is judged from this far above the floor, which would otherwise hide all that lies on it.
const LIFT: Vec3 = Vec3::new(0.0, 0.2, 0.0);
/// How fast a weapon that was swapped out is tossed aside, in metres a second.
const TOSS_SPEED: f32 = 1.5;

struct Claim {
    item: EntityId,
    by: Instigator,
    distance: f32,
    /// None for a touch.
    intent: Option<Intent>,
}

fn spot(item: &Item) -> Vec3 {
    to_metres(item.body.position) + LIFT
}

impl World {
    /// The nearest who may take a thing gets it; the seed settles a tie.
    pub(super) fn collect_items(&mut self) {
        let mut claims = self.touches();
        for (who, intent) in std::mem::take(&mut self.scratch.reaches) {
            match self.reach(who, intent) {
                Ok(claim) => {
                    claims.retain(|it| {
                        it.intent.is_some() || (it.item, it.by) != (claim.item, claim.by)
                    });
                    claims.push(claim);
                }
                Err(blocker) => self.reply(who, intent, Err(vec![blocker])),
            }
        }
        let lot = |claim: &Claim| {
            let draw =
                [self.state.tick.0, claim.item.0, claim.by.actor.entity.0].map(u32::to_le_bytes);
            xxh3_64_with_seed(draw.as_flattened(), self.state.salt)
        };
        claims.sort_by(|a, b| a.distance.total_cmp(&b.distance).then_with(|| lot(a).cmp(&lot(b))));
        for claim in claims {
            let result = self.collect(&claim);
            if let Some(intent) = claim.intent {
                self.reply(claim.by.actor, intent, result);
            }
        }
    }

    fn touches(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        for item in &self.state.items {
            let (taking, at) = (item.thing.taking(&self.game.rules), spot(item));
            let touching = self.scratch.hitboxes.iter().filter(|body| {
                body.nearest_to(at).distance_squared(at) <= taking.radius * taking.radius
                    && taking.by_touch
                    && body.alive
                    && self.is_controlled(body.who.actor)
                    && item.ignores.is_none_or(|(dropper, _)| dropper != body.who.actor.entity)
                    && self
                        .player_state_of(body.who.actor)
                        .is_some_and(|it| it.prefers(Preference::AutoPickUp))
                    && body.is_in_sight_of(at, self.space())
            });
            claims.extend(touching.map(|body| Claim {
                item: item.entity,
                by: body.who,
                distance: body.feet.distance(at),
                intent: None,
            }));
        }
        claims
    }

    fn reach(&self, who: Actor, intent: Intent) -> Result<Claim, Blocker> {
        let missing = || Blocker::new(BlockerKind::Target, "an item within reach");
        let body = Hitbox::find(&self.scratch.hitboxes, who.entity).ok_or_else(missing)?;
        let gap = |item: &Item| body.nearest_to(spot(item)).distance(spot(item));
        let is_seen = |item: &Item| body.is_in_sight_of(spot(item), self.space());
        let mut items = self.state.items.iter();
        let item = match intent.target {
            Some(target) => items.find(|item| item.entity == target),
            None => items
                .filter(|it| gap(it) <= PickupRules::REACH && is_seen(it))
                .min_by(|a, b| gap(a).total_cmp(&gap(b))),
        };
        let item = item.ok_or_else(missing)?;
        if !is_seen(item) {
            return Err(Blocker::new(BlockerKind::Sight, "the item"));
        }
        if gap(item) > PickupRules::REACH {
            let far = Blocker::new(BlockerKind::Range, "the item");
            return Err(far.with_term("distance", gap(item), Op::AtMost, PickupRules::REACH));
        }
        Ok(Claim {
            item: item.entity,
            by: body.who,
            distance: body.feet.distance(spot(item)),
            intent: Some(intent),
        })
    }

    /// Validates, and then claims and applies in one step. A refusal changes nothing.
    fn collect(&mut self, claim: &Claim) -> Result<(), Vec<Blocker>> {
        let (rules, who) = (&self.game.rules, claim.by.actor);
        let gone = || vec![Blocker::new(BlockerKind::Target, "an item that nobody took first")];
        let index =
            self.state.items.iter().position(|item| item.entity == claim.item).ok_or_else(gone)?;
        let (thing, character) =
            (&self.state.items[index].thing, self.character_of(who).ok_or_else(gone)?);

        let facts = self.facts(Some(who));
        let own = self.player_state_of(who).ok_or_else(gone)?;
        let mut blockers = character.gate_living_in(Verb::PickUp.id(), facts);
        blockers.extend(thing.taking(rules).requires.blockers(facts));
        filter(thing.taking(rules), character, rules, &mut blockers);
        let plan = match thing {
            Collectible::Weapon(weapon) => {
                character.meet(weapon, claim.intent.is_some(), rules).map(Plan::Weapon)
            }
            Collectible::Stack { item, .. } if own.room_for(*item, rules) > 0 => Ok(Plan::Stack),
            Collectible::Stack { .. } => {
                let full = Blocker::new(BlockerKind::NotOwned, "a free inventory slot");
                Err(full.with_term("free slots", 0.0, Op::AtLeast, 1.0))
            }
            Collectible::Pickup { pickup, .. } => {
                would_help(&rules.pickups[*pickup].outcomes, character, own, rules)
                    .then_some(Plan::Pickup(*pickup))
                    .ok_or_else(|| Blocker::new(BlockerKind::NoEffect, thing.name(rules)))
            }
        };
        let place = self.state.items[index].place();
        match plan {
            Ok(Plan::Pickup(pickup)) if blockers.is_empty() => {
                self.consume(index, pickup, claim.by)
            }
            Ok(Plan::Weapon(meeting)) if blockers.is_empty() => {
                self.take_weapon(index, meeting, who)
            }
            Ok(Plan::Stack) if blockers.is_empty() => self.take_stack(index, who),
            refused => return Err(blockers.into_iter().chain(refused.err()).collect()),
        }
        self.scratch.collected.extend(place);
        self.fire_trigger(Trigger::Collected, who, None);
        Ok(())
    }

    fn consume(&mut self, index: usize, pickup: PickupId, by: Instigator) {
        let game = self.game.clone();
        self.discard_item(index);
        self.emit(Audience::Witnesses(by.actor.entity), Event::Collected { who: by.actor, pickup });
        self.apply_hit(
            &Hit::direct(by, Some(by), Cause::Pickup(pickup), 1),
            &game.rules.pickups[pickup].outcomes,
        );
    }

    fn take_weapon(
        &mut self,
        index: usize,
        WeaponPickup { result, displaced }: WeaponPickup,
        who: Actor,
    ) {
        let mut item = self.state.items.remove(index);
        let Collectible::Weapon(weapon) = &mut item.thing else { return };
        let id = weapon.def();
        if result == WeaponResult::Refilled {
            self.with_character(who, |character, cx| character.refill_from(weapon, cx.rules));
            match weapon.rounds() {
                0 => self.dispose(item.thing),
                _ => self.state.items.insert(index, item),
            }
        } else if let Collectible::Weapon(mut weapon) = item.thing {
            let spawners = &self.game.secrets.places.spawners;
            let lets_go = |home: &mut u16| {
                spawners.get(usize::from(*home)).is_some_and(|it| !it.counts_carried)
            };
            let left = weapon.home.take_if(lets_go);
            self.release_to_spawner(left);
            if let Some(displaced) = displaced {
                self.throw_away(who, displaced, TOSS_SPEED);
            }
            self.with_character(who, |character, cx| {
                character.stow(weapon, cx);
                if result == WeaponResult::Accepted {
                    character.take_in_hand(Some(id), cx);
                }
            });
        }
        self.emit(Audience::Witnesses(who.entity), Event::WeaponTaken { who, weapon: id, result });
    }
}

enum Plan {
    Pickup(PickupId),
    Weapon(WeaponPickup),
    Stack,
}

fn filter(taking: &PickupRules, character: &Character, rules: &Rules, blockers: &mut Vec<Blocker>) {
    if !taking.classes.is_empty() && !taking.classes.contains(&character.class()) {
        let classes: Vec<&str> =
            taking.classes.iter().map(|&class| rules.classes.name(class)).collect();
        blockers.push(Blocker::new(BlockerKind::Class, classes.join(" or ")));
    }
    let faults = [
        (BlockerKind::Tag, taking.blocked_tags & character.tags()),
        (BlockerKind::MissingTag, taking.required_tags - character.tags()),
    ];
    for (kind, tags) in faults {
        blockers.extend(tags.iter().map(|tag| Blocker::new(kind, rules.tags.name(tag))));
    }
}

/// Whether any of `outcomes` would change anything for the character.
pub(crate) fn would_help(
    outcomes: &[Outcome],
    character: &Character,
    own: &PlayerState,
    rules: &Rules,
) -> bool {
    character.has_health(rules)
        && outcomes.iter().any(|outcome| match *outcome {
            Outcome::Give { item, .. } => own.room_for(item, rules) > 0,
            Outcome::Take { item, .. } => own.count(item) > 0,
            Outcome::Journal(entry) => !own.has_entry(entry),
            _ => would_matter(outcome, character, rules),
        })
}

fn would_matter(outcome: &Outcome, character: &Character, rules: &Rules) -> bool {
    let mut effects = character.effects().iter().map(|active| active.effect);
    character.has_health(rules)
        && match *outcome {
            Outcome::Restore { pool, .. } => character.has_room_in(pool, rules),
            Outcome::Drain { pool, .. } => character.attribute(pool, rules) > 0.0,
            Outcome::Ammo { .. } => character.weapons().iter().any(|weapon| weapon.room(rules) > 0),
            Outcome::Set { pool, value } if value.random == 0.0 && value.of.is_none() => {
                character.attribute(pool, rules) != value.base.min(character.maximum(pool, rules))
            }
            Outcome::Apply(effect) => effect_would_matter(effect, character, rules),
            Outcome::Remove(effect) => effects.any(|it| it == effect),
            Outcome::Dispel(tags) => effects.any(|it| rules.effects[it].tags.intersects(tags)),
            Outcome::Cue(_) | Outcome::Revive { .. } => false,
            _ => true,
        }
}

fn effect_would_matter(effect: EffectId, character: &Character, rules: &Rules) -> bool {
    let def = &rules.effects[effect];
    let is_prolonged = matches!(def.lifetime, Lifetime::Timed(_)) && def.refresh != Refresh::Keep;
    let lingers = match character.effects().iter().find(|active| active.effect == effect) {
        Some(active) => is_prolonged || active.stacks < def.max_stacks,
        None => def.lifetime != Lifetime::Instant,
    };
    // It looks only one effect deep, as effects that apply effects can branch widely.
    let matters = |outcome: &Outcome| match *outcome {
        Outcome::Apply(next) => character.accepts(next, rules),
        _ => would_matter(outcome, character, rules),
    };
    character.accepts(effect, rules)
        && (lingers || (def.pulses.is_none() && def.outcomes.iter().any(matters)))
}
