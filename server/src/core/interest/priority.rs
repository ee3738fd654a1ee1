//! Replication priority: what goes first when a view does not fit in a snapshot.

use gavel_protocol::{EntityKind, EntityView, PlayerId, look_direction, to_metres};
use gavel_sim::Character;
use glam::Vec3;

const NEAR_METRES: f32 = 15.0;
/// The cosine of the angle within which an aim or a flight is at the viewer.
const AT_THE_VIEWER: f32 = 0.95;

/// How fast `entity` gains priority with `viewer`. It is never 0, so nothing starves.
pub(in crate::core) fn weight(
    viewer: PlayerId,
    me: Option<&Character>,
    entity: &EntityView,
) -> u32 {
    if entity.player == Some(viewer) {
        return 16;
    }
    let base = if entity.kind == EntityKind::Character { 4 } else { 1 };
    let Some(me) = me.filter(|me| me.entity().is_some()) else { return base };
    let to_me = me.position() - to_metres(entity.position);
    let is_hostile = entity.team.is_none() || entity.team != me.team();
    let is_at_me = |way: Vec3, to_me: Vec3| {
        is_hostile && way.normalize_or_zero().dot(to_me.normalize_or_zero()) >= AT_THE_VIEWER
    };
    let is_dangerous = match entity.kind {
        EntityKind::Character if entity.health > 0 => {
            is_at_me(look_direction(entity.yaw, entity.pitch), to_me)
        }
        EntityKind::Projectile => {
            is_at_me(to_metres(entity.velocity).with_y(0.0), to_me.with_y(0.0))
        }
        EntityKind::Character
        | EntityKind::Pickup
        | EntityKind::Weapon
        | EntityKind::Area
        | EntityKind::Object
        | EntityKind::Stack
        | EntityKind::Loose
        | EntityKind::Plain => false,
    };
    let weight = if is_dangerous { 8 } else { base };
    if to_me.length() <= NEAR_METRES { weight * 2 } else { weight }
}
