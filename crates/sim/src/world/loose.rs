//! Loose objects. Each is in one place: the world, where it is an entity, or somebody's arms,
//! where it is part of that character's view.

use gavel_protocol::{
    Actor, Angle, Blocker, BlockerKind, Cause, EntityId, EntityKind, EntityView, Event, Intent,
    LooseId, Op, look_direction, to_metres,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Audience, World, distance_along, hits::Hit, targets::is_on_head};
use crate::{
    character::{Hitbox, Instigator},
    defs::Verb,
    movement::Body,
};

/// Sight is judged from this far above the floor, which would otherwise hide all that lies on it.
const LIFT: Vec3 = Vec3::new(0.0, 0.2, 0.0);
/// How fast a dropped object leaves the arms, in metres a second.
const DROP_SPEED: f32 = 1.5;

#[derive(Serialize, Deserialize)]
pub(super) struct Loose {
    pub entity: EntityId,
    def: LooseId,
    /// While it is carried: where it would be let go.
    pub body: Body,
    place: Place,
    /// The spawner that counts it.
    pub home: Option<u16>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Place {
    Free,
    Carried(Actor),
    /// In the air, and yet to strike anybody.
    Thrown(Instigator),
}

impl Loose {
    /// None while it is carried.
    pub fn view(&self) -> Option<EntityView> {
        let mut view =
            EntityView::new(self.entity, EntityKind::Loose, self.def.0, self.body.position);
        view.velocity = self.body.displacement;
        self.is_at_large().then_some(view)
    }

    pub fn is_at_large(&self) -> bool {
        !matches!(self.place, Place::Carried(_))
    }

    fn spot(&self) -> Vec3 {
        to_metres(self.body.position) + LIFT
    }

    fn gap_to(&self, body: &Hitbox) -> f32 {
        body.nearest_to(self.spot()).distance(self.spot())
    }
}

impl World {
    pub(super) fn place_loose(&mut self, def: LooseId, body: Body, home: Option<u16>) {
        let entity = self.new_entity();
        self.state.loose.push(Loose { entity, def, body, place: Place::Free, home });
    }

    /// Objects are let go before any is grabbed, so nobody ever has two.
    pub(super) fn run_loose(&mut self) {
        let game = self.game.clone();
        for index in 0..self.state.loose.len() {
            let object = &mut self.state.loose[index];
            let (place, from) = (object.place, to_metres(object.body.position));
            if object.is_at_large() {
                object.body.step_as_item(&game.rules, &self.state.room_state, self.state.tick);
            }
            match place {
                Place::Carried(carrier) => self.follow(index, carrier),
                Place::Thrown(by) => self.strike(index, by, from),
                Place::Free => {}
            }
        }
        self.grant_grabs();
    }

    pub(super) fn throw_loose(&mut self, by: Instigator, from: Vec3, velocity: Vec3) {
        let start = Body::item_at(self.space(), from);
        let mut objects = self.state.loose.iter_mut();
        let Some(object) = objects.find(|it| it.place == Place::Carried(by.actor)) else { return };
        object.body = start.unwrap_or(object.body);
        object.body.push(velocity);
        object.place = Place::Thrown(by);
        let event = Event::LetGo { who: by.actor, object: object.def, thrown: true };
        self.emit(Audience::Witnesses(by.actor.entity), event);
    }

    /// One that its carrier no longer has falls where it was, be that carrier dead or gone.
    fn follow(&mut self, index: usize, who: Actor) {
        let rules = &self.game.rules;
        let carrier = self.character_of(who).filter(|it| it.entity() == Some(who.entity));
        let is_held = carrier.is_some_and(|it| it.carried().is_some());
        let middle = carrier.map(|it| it.hitbox(who.player, rules).centre());
        let ahead = carrier.map(|it| look_direction(it.yaw(), Angle::default()));
        let body = middle.and_then(|at| Body::item_at(self.space(), at));
        let object = &mut self.state.loose[index];
        object.body = body.unwrap_or(object.body);
        if !is_held {
            object.body.push(ahead.unwrap_or_default() * DROP_SPEED);
            object.place = Place::Free;
            let event = Event::LetGo { who, object: object.def, thrown: false };
            self.emit(Audience::Witnesses(who.entity), event);
        }
    }

    /// The first body on this tick's flight stops it. Once it has landed, it harms nobody.
    fn strike(&mut self, index: usize, by: Instigator, from: Vec3) {
        let game = self.game.clone();
        let object = &self.state.loose[index];
        let (def, stride) = (&game.rules.loose[object.def], to_metres(object.body.position) - from);
        let (direction, radius) = (stride.normalize_or_zero(), def.size / 2.0);
        let meets = |body: &Hitbox| {
            let mut swollen = *body;
            swollen.feet.y -= radius;
            swollen.half_width += radius;
            swollen.height += def.size;
            let distance = distance_along(&swollen, from, direction, stride.length())?;
            let is_open = body.is_exposed_to(from + direction * distance, self.space());
            is_open.then_some((distance, *body))
        };
        let bodies = self.scratch.hitboxes.iter();
        let bodies = bodies.filter(|it| !it.who.is(by) && it.is_target(def.strikes, by));
        let struck = bodies.filter_map(meets).min_by(|a, b| a.0.total_cmp(&b.0));
        let object = &mut self.state.loose[index];
        if struck.is_some() || object.body.grounded {
            object.place = Place::Free;
        }
        if let Some((distance, target)) = struck {
            object.body.velocity = Default::default();
            let mut hit = Hit::direct(target.who, Some(by), Cause::Loose(object.def), 1);
            hit.head = is_on_head(from + direction * distance, &target);
            hit.origin.from = Some(from);
            self.apply_hit(&hit, &def.outcomes);
        }
    }

    /// The nearest who may lift an object gets it; the seed settles a tie.
    fn grant_grabs(&mut self) {
        let mut claims = Vec::new();
        for (who, intent) in std::mem::take(&mut self.scratch.grabs) {
            match self.within_reach(who, intent) {
                Ok((index, gap)) => claims.push((gap, index, who, intent)),
                Err(blocker) => self.reply(who, intent, Err(vec![blocker])),
            }
        }
        let lot = |who: Actor| {
            let draw = [self.state.tick.0, who.entity.0].map(u32::to_le_bytes);
            xxh3_64_with_seed(draw.as_flattened(), self.state.salt)
        };
        claims.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| lot(a.2).cmp(&lot(b.2))));
        for (_, index, who, intent) in claims {
            let result = self.grab(index, who);
            self.reply(who, intent, result);
        }
    }

    /// The object that the intent names, or else the nearest, and how far it is.
    fn within_reach(&self, who: Actor, intent: Intent) -> Result<(usize, f32), Blocker> {
        let reach = self.game.rules.carrying.reach;
        let missing = || Blocker::new(BlockerKind::Target, "a loose object within reach");
        let body = Hitbox::find(&self.scratch.hitboxes, who.entity).ok_or_else(missing)?;
        let is_seen = |it: &Loose| body.is_in_sight_of(it.spot(), self.space());
        let mut objects = self.state.loose.iter().enumerate().filter(|(_, it)| it.is_at_large());
        let found = match intent.target {
            Some(target) => objects.find(|(_, it)| it.entity == target),
            None => objects
                .filter(|(_, it)| it.gap_to(body) <= reach && is_seen(it))
                .min_by(|(_, a), (_, b)| a.gap_to(body).total_cmp(&b.gap_to(body))),
        };
        let (index, object) = found.ok_or_else(missing)?;
        // Sight comes first, or the range's terms would give away where a hidden one is.
        if !is_seen(object) {
            return Err(Blocker::new(BlockerKind::Sight, "the object"));
        }
        let gap = object.gap_to(body);
        if gap > reach {
            let far = Blocker::new(BlockerKind::Range, "the object");
            return Err(far.with_term("distance", gap, Op::AtMost, reach));
        }
        Ok((index, gap))
    }

    /// Validates, and then claims and lifts in one step.
    fn grab(&mut self, index: usize, who: Actor) -> Result<(), Vec<Blocker>> {
        let (rules, facts) = (&self.game.rules, self.facts(Some(who)));
        let (object, is_free) =
            (self.state.loose[index].def, self.state.loose[index].is_at_large());
        let Some((character, _)) = facts.who.filter(|_| is_free) else {
            return Err(vec![Blocker::new(
                BlockerKind::Target,
                "an object that nobody took first",
            )]);
        };
        let (def, most) = (&rules.loose[object], rules.carrying.max_weight);
        let mut blockers = character.gate_living_in(Verb::Grab.id(), facts);
        if let Some(load) = character.carried().filter(|_| blockers.is_empty()) {
            blockers.push(Blocker::new(BlockerKind::Busy, rules.loose.name(load.object)));
        }
        if def.weight > most {
            let heavy = Blocker::new(BlockerKind::Weight, rules.loose.name(object));
            blockers.push(heavy.with_term("weight", def.weight, Op::AtMost, most));
        }
        blockers.extend(def.requires.blockers(facts));
        if !blockers.is_empty() {
            return Err(blockers);
        }
        self.with_character(who, |character, cx| character.lift(object, cx));
        self.state.loose[index].place = Place::Carried(who);
        self.emit(Audience::Witnesses(who.entity), Event::Grabbed { who, object });
        Ok(())
    }
}
