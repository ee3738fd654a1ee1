//! Spawning, removing, attaching and moving entities.

use gavel_protocol::{
    Actor, Angle, Blocker, BlockerKind, EntityId, EntityKind, EntityView, Op, PlayerId, TeamId,
    to_metres, to_units,
};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Body, Match,
    character::Instigator,
    defs::Prefab,
    features::hooks,
    inspection::Subject,
    world::{
        entities::{Entity, MAX_DEPTH, Parent},
        plain::Plain,
        records::Owner,
    },
};

/// With this many entities in the world, no more are spawned but by the level's own spawners.
const MAX_ENTITIES: usize = 16_384;
/// The same for plain ones, each of which may stand in the way of every ray.
const MAX_PLAIN: usize = 1024;
const BOUNDS_SLACK: f32 = 0.01;

/// What to put where.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    pub prefab: Prefab,
    /// In metres.
    pub at: Vec3,
    pub yaw: Angle,
    /// Of a character or a plain entity. A plain one is by default on its owner's.
    pub team: Option<TeamId>,
    /// Of a plain entity or an area.
    pub owner: Option<PlayerId>,
}

impl Spawn {
    pub fn new(prefab: Prefab, at: Vec3) -> Self {
        Self { prefab, at, yaw: Angle::default(), team: None, owner: None }
    }
}

fn no_room() -> Blocker {
    Blocker::new(BlockerKind::Footing, "room at that place")
}

impl Match<'_> {
    /// It is refused if there is no room for it there, or the world is full.
    pub fn spawn(&mut self, spawn: &Spawn) -> Result<EntityId, Blocker> {
        let owner = spawn.owner.map(|it| self.instigator(it)).transpose()?;
        self.spawn_for(spawn, owner)
    }

    pub(crate) fn spawn_for(
        &mut self,
        spawn: &Spawn,
        owner: Option<Instigator>,
    ) -> Result<EntityId, Blocker> {
        let (rules, table) = (self.rules(), self.world.entity_table());
        spawn.team.map(|it| rules.teams.find(it)).transpose()?;
        match spawn.prefab {
            Prefab::Plain(def) => _ = rules.entities.find(def)?,
            Prefab::Character(class) => _ = rules.classes.find(class)?,
            Prefab::Pickup(pickup) => _ = rules.pickups.find(pickup)?,
            Prefab::Weapon(weapon) => _ = rules.weapons.find(weapon)?,
            Prefab::Stack(item, 0) => {
                return Err(Blocker::new(BlockerKind::NoEffect, rules.items.name(item)));
            }
            Prefab::Stack(item, _) => _ = rules.items.find(item)?,
            Prefab::Loose(object) => _ = rules.loose.find(object)?,
            Prefab::Area(area) => _ = rules.areas.find(area)?,
        }
        self.check_in_bounds(spawn.at)?;
        if table.len() >= MAX_ENTITIES {
            return Err(self.world.refuse_at_limit("entities", MAX_ENTITIES));
        }
        let spawned = || table.all::<Plain>().filter(|(_, it, _)| it.spawner.is_none()).count();
        if matches!(spawn.prefab, Prefab::Plain(_)) && spawned() >= MAX_PLAIN {
            return Err(self.world.refuse_at_limit("plain entities", MAX_PLAIN));
        }
        hooks::spawn(self.world, spawn, owner).ok_or_else(no_room)
    }

    /// Takes an entity out of the world, with no death or other outcome. A player whose pawn it
    /// was spawns again as soon as it may.
    pub fn remove(&mut self, entity: EntityId) -> Result<(), Blocker> {
        self.find_entity(entity)?;
        match self.world.owner_of_pawn(entity) {
            Some(Owner::Player(player)) => self.world.start_over(player),
            Some(owner) => self.world.remove_character(owner),
            None => self.world.remove_entity(entity),
        }
        self.world.refresh_obstacles();
        self.world.refresh_hitboxes();
        Ok(())
    }

    /// Has `child` move and turn with `parent`. `offset` is to the parent's right, up and back.
    /// Characters, projectiles and loose objects move by themselves, so none can be a child.
    pub fn attach(
        &mut self,
        child: EntityId,
        parent: EntityId,
        offset: Vec3,
    ) -> Result<(), Blocker> {
        let kind = self.find_entity(child)?.kind;
        self.check_in_bounds(to_metres(self.find_entity(parent)?.position) + offset)?;
        let table = self.world.entity_table();
        if !can_be_a_child(kind) {
            return Err(Blocker::new(
                BlockerKind::Target,
                "an entity that does not move by itself",
            ));
        }
        if table.lineage(parent).any(|it| it == child) {
            return Err(Blocker::new(BlockerKind::Target, "a parent that is not below its child"));
        }
        let below = table.iter().filter_map(|(id, _)| table.lineage(id).position(|it| it == child));
        let depth = table.lineage(parent).count() + below.max().unwrap_or(0);
        if depth > MAX_DEPTH {
            let deep = Blocker::new(BlockerKind::Target, "a shorter chain of parents");
            return Err(deep.with_term("parents", depth as f32, Op::AtMost, MAX_DEPTH as f32));
        }
        self.change(child, |it| it.parent = Some(Parent { entity: parent, offset }));
        Ok(())
    }

    /// It stays where it is.
    pub fn detach(&mut self, child: EntityId) -> Result<(), Blocker> {
        let view = self.find_entity(child)?;
        if view.parent.is_none() || !can_be_a_child(view.kind) {
            return Err(Blocker::new(BlockerKind::NoEffect, "an entity that was not attached"));
        }
        self.change(child, |it| (it.parent, it.body.displacement) = (None, IVec3::ZERO));
        Ok(())
    }

    /// Teleports an entity, and detaches it. A body must fit there.
    pub fn move_to(
        &mut self,
        target: impl Into<Subject>,
        at: Vec3,
        yaw: Angle,
    ) -> Result<(), Blocker> {
        let entity = match target.into() {
            Subject::Player(player) => self.pawn(player.into())?.actor.entity,
            Subject::Entity(entity) => entity,
        };
        let view = self.find_entity(entity)?;
        let body = match view.kind {
            EntityKind::Character | EntityKind::Object => {
                return self.teleport(Actor { entity, player: view.player }.into(), at, yaw);
            }
            EntityKind::Loose if view.parent.is_some() => {
                return Err(Blocker::new(BlockerKind::Busy, "being carried"));
            }
            EntityKind::Pickup | EntityKind::Weapon | EntityKind::Stack | EntityKind::Loose => {
                Body::item_at(self.world.space(), at).ok_or_else(no_room)?
            }
            EntityKind::Plain | EntityKind::Area | EntityKind::Projectile => {
                self.check_in_bounds(at)?;
                Body { position: to_units(at), ..Body::default() }
            }
        };
        self.change(entity, |it| {
            (it.body, it.yaw, it.parent, it.warps) = (body, yaw, None, it.warps.wrapping_add(1))
        });
        self.world.refresh_hitboxes();
        Ok(())
    }

    /// Moves a plain entity a short way, so that clients draw it travelling there. It is detached.
    pub fn slide_to(&mut self, entity: EntityId, at: Vec3, yaw: Angle) -> Result<(), Blocker> {
        self.check_is_plain(entity)?;
        self.check_in_bounds(at)?;
        let body = Body { position: to_units(at), ..Body::default() };
        self.change(entity, |it| (it.body, it.yaw, it.parent) = (body, yaw, None));
        self.world.refresh_hitboxes();
        Ok(())
    }

    fn check_is_plain(&self, entity: EntityId) -> Result<(), Blocker> {
        let is_plain = self.find_entity(entity)?.kind == EntityKind::Plain;
        is_plain.then_some(()).ok_or_else(|| Blocker::new(BlockerKind::Target, "a plain entity"))
    }

    pub(in crate::world) fn teleport(
        &mut self,
        who: Owner,
        at: Vec3,
        yaw: Angle,
    ) -> Result<(), Blocker> {
        let has_moved = self.world.with_character(who, |character, cx| {
            let warps = character.warps();
            character.teleport(at, yaw, cx);
            character.warps() != warps
        });
        self.world.refresh_hitboxes();
        if has_moved == Some(true) { Ok(()) } else { Err(no_room()) }
    }

    /// Puts a plain entity on a team, or on none.
    pub fn set_entity_team(
        &mut self,
        entity: EntityId,
        team: Option<TeamId>,
    ) -> Result<(), Blocker> {
        team.map(|it| self.rules().teams.find(it)).transpose()?;
        self.check_is_plain(entity)?;
        self.change(entity, |it| it.team = team);
        self.world.refresh_hitboxes();
        // Others may read them now.
        let own: Vec<_> = self.world.room_state().variables.of(entity.into()).collect();
        for (variable, value) in own {
            self.world.store_variable(variable, entity.into(), Some(value));
        }
        Ok(())
    }

    fn change(&mut self, entity: EntityId, change: impl FnOnce(&mut Entity)) {
        self.world.entities_mut().get_mut(entity).map(change);
        self.world.follow_parents();
        self.world.refresh_obstacles();
    }

    pub(crate) fn find_entity(&self, entity: EntityId) -> Result<EntityView, Blocker> {
        self.entity(entity)
            .ok_or_else(|| Blocker::new(BlockerKind::Unknown, format!("entity {entity}")))
    }

    fn check_in_bounds(&self, at: Vec3) -> Result<(), Blocker> {
        let (low, high) = self.rules().level().bounds();
        // A ray that finds the floor may end a hair below it.
        (at.cmpge(low - BOUNDS_SLACK).all() && at.cmple(high).all())
            .then_some(())
            .ok_or_else(no_room)
    }
}

fn can_be_a_child(kind: EntityKind) -> bool {
    match kind {
        EntityKind::Plain
        | EntityKind::Pickup
        | EntityKind::Weapon
        | EntityKind::Stack
        | EntityKind::Area => true,
        EntityKind::Character | EntityKind::Object | EntityKind::Projectile | EntityKind::Loose => {
            false
        }
    }
}
