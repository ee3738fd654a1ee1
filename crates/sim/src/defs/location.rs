//! Positions as values.

use gavel_protocol::{Angle, EntityDefId, Value, VariableId, look_direction, to_metres};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Amount, Input, Party, Scope};

/// How far before a surface a place is, so that it is on the near side.
pub(crate) const SHORT_OF_A_WALL: f32 = 0.1;

/// A place that is worked out when it is needed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub(crate) anchor: Anchor,
    /// Each is added in turn.
    pub offsets: Vec<(Way, Amount)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Anchor {
    Fixed(Vec3),
    /// Its feet, so many ticks ago.
    Body(Party, u32),
    /// The point of the latest hit.
    Hit,
    /// The user's or the room's, if it holds a position or names something that has one.
    Variable(VariableId),
    /// The newest of these that the user owns.
    Owned(EntityDefId),
}

/// A direction, by the body that a place is counted from, or else by the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    /// From the eyes and along the aim, short of any wall.
    Aim,
    /// Level, the way that it faces.
    Ahead,
    /// Level, the way that it moves, or else faces.
    Onward,
    Right,
    Up,
}

impl Location {
    pub(crate) fn at(anchor: Anchor) -> Self {
        Self { anchor, offsets: Vec::new() }
    }

    /// The place, if it is always the same.
    pub fn fixed(&self) -> Option<Vec3> {
        match self.anchor {
            Anchor::Fixed(at) if self.offsets.is_empty() => Some(at),
            _ => None,
        }
    }

    /// How many ticks back it looks.
    pub fn ticks_ago(&self) -> u32 {
        if let Anchor::Body(_, ticks) = self.anchor { ticks } else { 0 }
    }

    /// Whether it was chosen, or somebody stood there, so that no way needs to lead to it.
    pub(crate) fn is_known_ground(&self) -> bool {
        self.offsets.is_empty() && !matches!(self.anchor, Anchor::Hit | Anchor::Body(_, 0))
    }

    pub(crate) fn reads(&self, wanted: &mut dyn FnMut(&Input) -> bool) -> bool {
        self.offsets.iter().any(|(_, it)| it.reads(wanted))
    }

    /// None if what it is counted from is not there.
    pub(crate) fn find(&self, scope: &Scope) -> Option<Vec3> {
        let rules = scope.user.rules;
        let of_entity = |id| Some(to_metres(scope.world?.entity(id)?.position));
        let mut at = match self.anchor {
            Anchor::Fixed(at) => at,
            Anchor::Body(party, ticks) => match scope.character(party) {
                Some(it) => it.entity().map(|_| it.past_position(ticks, rules))?,
                None => of_entity(scope.party(party)?.actor.entity)?,
            },
            Anchor::Hit => scope.hit.point?,
            Anchor::Variable(id) => match scope.variable(Party::Instigator, id)? {
                Value::Position(at) => to_metres(at),
                Value::Player(player) => of_entity(scope.world?.character(player)?.entity()?)?,
                value => of_entity(value.entity()?)?,
            },
            Anchor::Owned(def) => {
                let owner = scope.party(Party::Instigator)?;
                of_entity(*scope.world?.owned_entities(owner, def).last()?)?
            }
        };
        let party = match self.anchor {
            Anchor::Body(party, _) if scope.character(party).is_some() => party,
            _ => Party::Instigator,
        };
        let body = scope.character(party);
        let ahead = look_direction(body.map(|it| it.yaw()).unwrap_or_default(), Angle::default());
        for (way, amount) in &self.offsets {
            let length = amount.value(scope);
            at += match way {
                Way::Aim => {
                    let (body, free) = (body?, scope.along_aim(party, body?, length));
                    let reach =
                        if free < length { (free - SHORT_OF_A_WALL).max(0.0) } else { length };
                    body.eye(rules) - body.position() + body.aim() * reach
                }
                Way::Ahead => ahead * length,
                Way::Onward => body?.velocity().with_y(0.0).normalize_or(ahead) * length,
                Way::Right => ahead.cross(Vec3::Y) * length,
                Way::Up => Vec3::Y * length,
            };
        }
        Some(at)
    }
}

/// What characters must remember of their past, because something looks back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HistoryRules {
    pub ticks: u32,
    pub pools: Vec<gavel_protocol::AttributeId>,
    /// Otherwise only those who have one of `abilities` remember.
    pub is_for_everybody: bool,
    pub abilities: Vec<gavel_protocol::AbilityId>,
}
