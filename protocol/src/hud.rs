//! What a mode has clients show. Every client can draw these without knowing the mode.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::{Blocker, EntityId, PlayerId, TeamId, Text, Tick, VariableId, WidgetId};

/// One thing on a HUD.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widget {
    /// The mode's own name for it. Widgets of one kind are shown in the order of their names.
    pub name: String,
    pub label: Option<Label>,
    /// The team whose colour it has.
    pub team: Option<TeamId>,
    /// A word by which a client picks a picture.
    pub icon: Option<String>,
    pub kind: WidgetKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WidgetKind {
    Marker(Marker),
    Bar {
        value: Amount,
        max: f32,
    },
    Counter {
        value: Amount,
    },
    Timer {
        ends_at: Tick,
    },
    /// News, shown large for a few seconds.
    Banner,
    /// A column of the scoreboard, of a variable that each player has.
    Column {
        variable: VariableId,
    },
    Menu {
        choices: Vec<MenuChoice>,
    },
    /// The player's own use of a marker, while it is under way. The world makes these.
    Use {
        marker: WidgetId,
        since: Tick,
        until: Tick,
    },
}

/// A text with values for its `{placeholders}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub text: Text,
    pub values: Vec<(String, LabelValue)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LabelValue {
    Number(f32),
    Player(PlayerId),
    Text(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Amount {
    Fixed(f32),
    /// The room's, or that of the viewer's own team, player or pawn.
    Variable(VariableId),
}

/// A place that is pointed out, also through walls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    /// In position units.
    pub at: IVec3,
    /// The entity that it follows. `at` is brought up to date a few times a second, so a client that
    /// sees the entity should go by that instead.
    pub on: Option<EntityId>,
    /// The prop that it points out. With the goal `Use`, it is the prop that is to be used.
    pub prop: Option<crate::PropId>,
    /// In metres, on the level: how near one must be. Above 0, it is drawn as a ring.
    pub radius: f32,
    /// What its viewers should do there.
    pub goal: Option<Goal>,
    /// How much a team should spend on this goal, beside its others.
    pub weight: f32,
    /// Set if its viewers can use it.
    pub usage: Option<MarkerUse>,
}

impl Marker {
    /// The least distance on the level from which one can be used, in metres.
    pub const REACH: f32 = 2.0;
    /// How far above or below it a player's feet may be.
    pub const REACH_UP: f32 = 2.5;

    /// From how far away, on the level, it can be used.
    pub fn reach(&self) -> f32 {
        self.radius.max(Self::REACH)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkerUse {
    pub prompt: Label,
    /// For how long the player must stay. With 0 it is done at once.
    pub ticks: u32,
}

/// What a marker asks of players. Bots act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Get there.
    Go,
    /// Touch it.
    Take,
    /// Get there before all else, as one carries something.
    Bring,
    /// Stay within its radius.
    Hold,
    /// Stay with it as it moves.
    Escort,
    /// Stay near, and keep enemies off.
    Defend,
    /// Use it.
    Use,
    /// Hunt it down.
    Attack,
}

impl Goal {
    /// Each with its name in scripts and JSON.
    pub const NAMED: &[(&str, Self)] = &[
        ("go", Self::Go),
        ("take", Self::Take),
        ("bring", Self::Bring),
        ("hold", Self::Hold),
        ("escort", Self::Escort),
        ("defend", Self::Defend),
        ("use", Self::Use),
        ("attack", Self::Attack),
    ];

    pub fn key(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuChoice {
    /// The mode's own name for it.
    pub name: String,
    pub label: Label,
    /// Smaller words beside it, such as a price.
    pub detail: Option<Label>,
    /// Why it cannot be chosen now.
    pub locked: Option<Blocker>,
    /// Bots take the open choice that is worth most, and none that is worth 0.
    pub worth: f32,
}
