//! Finding entities, and casting rays.

use gavel_protocol::{
    EntityDefId, EntityId, EntityKind, EntityView, PropId, TagId, TeamId, to_metres,
};
use glam::Vec3;

use crate::{Character, Match, world::plain::Plain};

/// Which entities to find. Each field that is set narrows it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Query {
    /// Its position is within so many metres of this point.
    pub within: Option<(Vec3, f32)>,
    pub team: Option<TeamId>,
    /// A character or a plain entity that has this tag, or one below it.
    pub tag: Option<TagId>,
    pub kind: Option<EntityKind>,
    /// A plain entity of this definition.
    pub entity: Option<EntityDefId>,
}

/// What a ray met first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// In metres.
    pub at: Vec3,
    /// A living character, or a plain entity that has health.
    pub entity: Option<EntityId>,
    pub prop: Option<PropId>,
}

impl Match<'_> {
    /// The public state of an entity.
    pub fn entity(&self, entity: EntityId) -> Option<EntityView> {
        self.world.entity(entity)
    }

    /// The character whose pawn an entity is.
    pub fn character(&self, pawn: EntityId) -> Option<&Character> {
        self.world.character_of(self.world.owner_of_pawn(pawn)?)
    }

    /// In order of id.
    pub fn find(&self, query: Query) -> impl Iterator<Item = EntityView> {
        let table = self.world.entity_table();
        let def_of = |id| table.get_as::<Plain>(id).map(|(_, it)| it.def);
        // These two need no view, which costs more to make.
        let ids = table.iter().map(|(id, _)| id).filter(move |&id| {
            query.entity.is_none_or(|def| def_of(id) == Some(def))
                && query.tag.is_none_or(|tag| self.has_tag(id, tag))
        });
        ids.filter_map(|id| self.entity(id)).filter(move |it| {
            query
                .within
                .is_none_or(|(centre, radius)| to_metres(it.position).distance(centre) <= radius)
                && query.team.is_none_or(|team| it.team == Some(team))
                && query.kind.is_none_or(|kind| it.kind == kind)
        })
    }

    /// Whether a character or a plain entity has this tag, or one below it.
    pub fn has_tag(&self, entity: EntityId, tag: TagId) -> bool {
        match self.world.entity_table().get_as::<Plain>(entity) {
            _ if self.rules().tags.get(tag).is_none() => false,
            Some((_, plain)) => self.rules().entities[plain.def].tags.contains(tag),
            None => self.character(entity).is_some_and(|it| it.tags().contains(tag)),
        }
    }

    /// The floor below a point, or the point itself if there is none.
    pub fn ground_below(&self, point: Vec3) -> Vec3 {
        self.world.ground_below(point)
    }

    /// What would stop a shot between two points, leaving out the entity `ignoring`.
    pub fn ray(&self, from: Vec3, to: Vec3, ignoring: Option<EntityId>) -> Option<RayHit> {
        let (direction, length) = ((to - from).try_normalize()?, from.distance(to));
        let wall = self.world.space().ray(from, to);
        let reach = length * wall.map_or(1.0, |it| it.fraction);
        let bodies = self
            .world
            .current_hitboxes()
            .filter(|it| it.alive && Some(it.who.actor.entity) != ignoring);
        let met = bodies.filter_map(|it| {
            Some((it.distance_along(from, direction, reach)?, it.who.actor.entity))
        });
        match met.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, entity)) => {
                Some(RayHit { at: from + direction * distance, entity: Some(entity), prop: None })
            }
            None => {
                wall.map(|it| RayHit { at: from + direction * reach, entity: None, prop: it.prop })
            }
        }
    }
}
