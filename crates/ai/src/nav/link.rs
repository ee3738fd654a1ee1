//! Off-mesh links: the ways between parts of the mesh that take more than a walk.

use gavel_protocol::{PropId, PropPose};
use gavel_sim::Operation;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::mesh::NavPoint;

/// How a link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LinkKind {
    Jump,
    Drop,
    Door,
    Lift,
    JumpPad,
    Teleporter,
    /// Up through a liquid, and onto a ledge or a bank.
    Swim,
}

/// It goes one way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Link {
    pub from: NavPoint,
    pub to: NavPoint,
    /// Its cost, in metres of walking.
    pub cost: f32,
    pub way: Traversal,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Traversal {
    Leap(Leap),
    Door(Door),
    Lift(Lift),
}

/// A run off the mesh that ends on it again.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Leap {
    pub start: Start,
    pub trigger: Option<Trigger>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Start {
    Walk,
    /// From this point.
    Jump(Vec3),
    Swim,
}

/// A jump pad or a teleporter.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Trigger {
    /// Making for this point sets it off.
    pub aim: Vec3,
    /// None for a teleporter.
    pub launch: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Door {
    pub prop: PropId,
    pub shut: PropPose,
    /// None for one that opens by itself.
    pub switch: Option<Switch>,
    /// The timers and relays that its switch sets going. While one runs, it may yet open.
    pub relays: [Option<PropId>; 8],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Lift {
    pub prop: PropId,
    /// The middle of its floor in the pose with no offset, and how far that floor reaches.
    pub deck: Vec3,
    pub half: Vec3,
    pub board: PropPose,
    pub leave: PropPose,
    pub call: Option<Switch>,
    pub send: Option<Switch>,
    /// How it is left, if not by walking.
    pub leap: Option<Leap>,
}

/// A prop that sets a door or a lift going. It may be that door or lift.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Switch {
    pub prop: PropId,
    pub how: Operation,
    /// What to walk towards, to touch it.
    pub aim: Vec3,
    /// Where to go first, if it is not at hand.
    pub stand: Option<Vec3>,
}

impl Link {
    pub fn kind(&self) -> LinkKind {
        match self.way {
            Traversal::Door(_) => LinkKind::Door,
            Traversal::Lift(_) => LinkKind::Lift,
            Traversal::Leap(Leap { trigger: Some(Trigger { launch: None, .. }), .. }) => {
                LinkKind::Teleporter
            }
            Traversal::Leap(Leap { trigger: Some(_), .. }) => LinkKind::JumpPad,
            Traversal::Leap(Leap { start: Start::Jump(_), .. }) => LinkKind::Jump,
            Traversal::Leap(Leap { start: Start::Swim, .. }) => LinkKind::Swim,
            Traversal::Leap(_) => LinkKind::Drop,
        }
    }
}
