//! Loose objects in the world. One that is carried is a child of its carrier.

use std::sync::Arc;

use gavel_protocol::{
    Actor, Angle, Blocker, BlockerKind, Cause, EntityId, EntityKind, EntityView, Event, Intent,
    LooseId, Op, look_direction,
};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    character::{Instigator, Verdict, refuse, verdict},
    defs::{Facts, Relevance, Verb},
    features::spawners,
    movement::Body,
    variant::Variant,
    world::{Audience, Before, Entity, Hit, Parent, Reach, Sweep, World, is_on_head},
};

/// How fast a dropped object leaves the arms, in metres a second.
const DROP_SPEED: f32 = 1.5;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Loose {
    def: LooseId,
    place: Place,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Place {
    Free,
    Carried(Actor),
    /// In the air, and yet to strike anybody.
    Thrown(Instigator),
}

impl Loose {
    pub fn fill_view(&self, view: &mut EntityView) -> Relevance {
        (view.kind, view.def) = (EntityKind::Loose, self.def.0);
        Relevance::Sight
    }

    pub fn is_free(&self) -> bool {
        !matches!(self.place, Place::Carried(_))
    }
}

fn nothing_in_reach() -> Blocker {
    Blocker::new(BlockerKind::Target, "a loose object within reach")
}

pub(crate) fn place(world: &mut World, def: LooseId, at: Vec3) -> Option<EntityId> {
    let body = Body::item_at(world.space(), at)?;
    Some(world.entities_mut().insert(Entity::new(Loose { def, place: Place::Free }, body)))
}

/// Its carrier is left with empty arms.
pub(crate) fn removed(world: &mut World, object: &Loose) {
    if let Place::Carried(who) = object.place {
        world.with_character(who, |character, cx| character.lose_carried(cx));
    }
}

pub(crate) fn step(world: &mut World) {
    for id in world.entity_table().ids::<Loose>() {
        let Some((entity, &object)) = world.entity_table().get_as::<Loose>(id) else { continue };
        let from = entity.position();
        match object.place {
            Place::Carried(carrier) => follow(world, id, object.def, carrier),
            Place::Thrown(by) => {
                world.step_as_item(id);
                strike(world, id, by, from);
            }
            Place::Free => world.step_as_item(id),
        }
    }
}

pub(crate) fn throw(world: &mut World, by: Instigator, from: Vec3, velocity: Vec3) {
    let carried =
        world.entity_table().all::<Loose>().find(|(.., it)| it.place == Place::Carried(by.actor));
    let Some((id, _, &Loose { def, .. })) = carried else { return };
    release(world, id, Some(from), velocity, Place::Thrown(by));
    let event = Event::LetGo { who: by.actor, object: def, thrown: true };
    world.emit(Audience::Witnesses(by.actor.entity), event);
}

/// One that its carrier no longer has falls where it was, be that carrier dead or gone.
fn follow(world: &mut World, id: EntityId, object: LooseId, who: Actor) {
    let carrier = world.character_of(who).filter(|it| it.entity() == Some(who.entity));
    let rules = &world.game.rules;
    if let Some(height) = carrier.filter(|it| it.carried().is_some()).map(|it| it.height(rules)) {
        return set_place(world, id, Place::Carried(who), height);
    }
    let middle = carrier.map(|it| it.hitbox(who.player, rules).centre());
    let ahead = carrier.map_or(Vec3::ZERO, |it| look_direction(it.yaw(), Angle::default()));
    release(world, id, middle, ahead * DROP_SPEED, Place::Free);
    world.emit(Audience::Witnesses(who.entity), Event::LetGo { who, object, thrown: false });
}

/// It starts at `from` if there is room, and else where it is.
fn release(world: &mut World, id: EntityId, from: Option<Vec3>, velocity: Vec3, place: Place) {
    let start = from.and_then(|at| Body::item_at(world.space(), at));
    set_place(world, id, place, 0.0);
    if let Some(entity) = world.entities_mut().get_mut(id) {
        let here = Body { position: entity.body.position, ..Body::default() };
        (entity.body, entity.yaw, entity.warps) = (start.unwrap_or(here), Angle::default(), 0);
        entity.body.push(velocity);
    }
}

/// A carried one is at the middle of a carrier of this `height`.
fn set_place(world: &mut World, id: EntityId, place: Place, height: f32) {
    let Some(entity) = world.entities_mut().get_mut(id) else { return };
    entity.parent = match place {
        Place::Carried(who) => {
            Some(Parent { entity: who.entity, offset: Vec3::Y * (height / 2.0) })
        }
        Place::Free | Place::Thrown(_) => None,
    };
    Loose::of_mut(&mut entity.kind).into_iter().for_each(|it| it.place = place);
}

/// The first body on this tick's flight stops it. Once it has landed, it harms nobody.
fn strike(world: &mut World, id: EntityId, by: Instigator, from: Vec3) {
    let game = Arc::clone(&world.game);
    let Some((entity, &object)) = world.entity_table().get_as::<Loose>(id) else { return };
    let (def, stride) = (&game.rules.loose[object.def], entity.position() - from);
    let direction = stride.normalize_or_zero();
    let sweep = Sweep { from, direction, reach: stride.length(), radius: def.size / 2.0 };
    let struck = world.first_struck(sweep, def.strikes, by);
    if struck.is_some() || entity.body.grounded {
        set_place(world, id, Place::Free, 0.0);
    }
    if let Some((distance, target)) = struck {
        world.entities_mut().get_mut(id).into_iter().for_each(|it| it.body.velocity = IVec3::ZERO);
        let mut hit = Hit::direct(target.who, Some(by), Cause::Loose(object.def), 1);
        hit.head = is_on_head(from + direction * distance, &target);
        hit.origin.from = Some(from);
        world.apply_hit(&hit, &def.outcomes);
    }
}

/// It competes with the other requests of the whole tick.
pub(crate) fn request(world: &mut World, who: Actor, intent: Intent) {
    world.features_mut().carrying.requests.push((who, intent));
}

/// The nearest who may lift an object gets it; the seed settles a tie.
pub(crate) fn grant_grabs(world: &mut World) {
    let mut claims = Vec::new();
    for (who, intent) in std::mem::take(&mut world.features_mut().carrying.requests) {
        let reach = Reach {
            metres: world.game.rules.carrying.reach,
            noun: "the object",
            missing: nothing_in_reach,
        };
        match world.within_reach(who, intent.target, reach, Loose::is_free) {
            Ok((id, spot, body)) => {
                claims.push((body.nearest_to(spot).distance(spot), id, who, intent))
            }
            Err(blocker) => world.reply(who, intent, Err(vec![blocker])),
        }
    }
    let lot = |who: Actor| world.draw_lot(&[who.entity]);
    claims.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| lot(a.2).cmp(&lot(b.2))));
    for (_, id, who, intent) in claims {
        let result = grab(world, id, who);
        world.reply(who, intent, result);
    }
}

/// What stands in the way of lifting an object of this kind.
pub(crate) fn lifting_blockers(object: LooseId, facts: Facts) -> Vec<Blocker> {
    let rules = facts.rules;
    let (def, most) = (&rules.loose[object], rules.carrying.max_weight);
    let heavy = (def.weight > most).then(|| {
        let heavy = Blocker::new(BlockerKind::Weight, rules.loose.name(object));
        heavy.with_term("weight", def.weight, Op::AtMost, most)
    });
    heavy.into_iter().chain(def.requires.blockers(facts)).collect()
}

/// Validates, and then claims and lifts in one step.
fn grab(world: &mut World, id: EntityId, who: Actor) -> Verdict {
    let (rules, facts) = (&world.game.rules, world.facts(Some(who)));
    let free = world.entity_table().get_as::<Loose>(id).filter(|(_, it)| it.is_free());
    let (Some((character, _)), Some((_, &Loose { def: object, .. }))) = (facts.who, free) else {
        return refuse(BlockerKind::Target, "an object that nobody took first");
    };
    let mut blockers = character.gate_living_in(Verb::Grab.id(), facts);
    if let Some(carried) = character.carried().filter(|_| blockers.is_empty()) {
        blockers.push(Blocker::new(BlockerKind::Busy, rules.loose.name(carried.object)));
    }
    blockers.extend(lifting_blockers(object, facts));
    verdict(blockers)?;
    set_place(world, id, Place::Carried(who), character.height(rules));
    world.with_character(who, |character, cx| character.lift(object, cx));
    world.emit(Audience::Witnesses(who.entity), Event::Grabbed { who, object });
    Ok(())
}

/// After a reload, one that is inside the level, with no room beside it, is made again.
pub(crate) fn migrate(world: &mut World, before: &Before) {
    for id in world.entity_table().ids::<Loose>() {
        if !world.resettle_as_item(id, before) {
            let spawner = world.take_entity(id).and_then(|it| it.spawner);
            spawners::replace(world, spawner);
        }
    }
}
