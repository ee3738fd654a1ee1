//! All that a client may ask for. There is no float here, so no NaN can arrive.

use std::ops;

use serde::{Deserialize, Serialize};

use crate::{ActionId, Angle, EntityId, IntentSeq, Life, Moment, Tick};

/// The most intents that one command carries; further ones wait for the next command.
pub const MAX_INTENTS_PER_COMMAND: usize = 4;

/// The controls that are held down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Buttons(pub u8);

impl Buttons {
    pub const NONE: Self = Self(0);
    pub const SPRINT: Self = Self(1);
    pub const CROUCH: Self = Self(1 << 1);
    pub const JUMP: Self = Self(1 << 2);
    pub const FIRE: Self = Self(1 << 3);
    pub const AIM: Self = Self(1 << 4);
    pub const BLOCK: Self = Self(1 << 5);

    /// Whether all of `buttons` are held.
    pub const fn contains(self, buttons: Self) -> bool {
        self.0 & buttons.0 == buttons.0
    }

    pub fn set(&mut self, buttons: Self, held: bool) {
        self.0 = if held { self.0 | buttons.0 } else { self.0 & !buttons.0 };
    }
}

impl ops::BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The state of a player's controls during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// 127 is full speed ahead, -127 full speed back. A diagonal is no faster.
    pub forward: i8,
    /// 127 is full speed to the right.
    pub right: i8,
    pub yaw: Angle,
    pub pitch: Angle,
    pub buttons: Buttons,
}

impl Input {
    /// Standing still with nothing held.
    pub fn looking(yaw: Angle, pitch: Angle) -> Self {
        Self { yaw, pitch, ..Self::default() }
    }

    /// Each is from -127 to 127.
    #[must_use]
    pub fn moving(self, forward: i8, right: i8) -> Self {
        Self { forward, right, ..self }
    }

    /// With these buttons held, and no others.
    #[must_use]
    pub fn holding(self, buttons: Buttons) -> Self {
        Self { buttons, ..self }
    }
}

/// A request to do something once. The server answers each with `Accepted` or `Refused`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intent {
    /// Set by the client core.
    pub seq: IntentSeq,
    /// The life in which it was given, set by the client core. It never applies to another.
    pub life: Life,
    pub action: ActionId,
    /// Which one, where the action needs it: an ability's id, for instance.
    pub subject: u16,
    pub target: Option<EntityId>,
    /// A second number, for the few actions that need one: a puzzle's answer, for instance.
    pub detail: u32,
}

impl Intent {
    /// As the `detail` of `Action.Ability.Use`: let go of an ability that is being held.
    pub const RELEASE: u32 = 1;

    /// No game has this action.
    const OUTDATED: ActionId = ActionId(u16::MAX);

    /// Marks it as given before a reload, whose ids may mean other things. It will be refused.
    pub fn outdate(&mut self) {
        *self = Self { seq: self.seq, life: self.life, ..Self::new(Self::OUTDATED) };
    }

    /// See [`Self::outdate`].
    pub fn is_outdated(&self) -> bool {
        self.action == Self::OUTDATED
    }

    pub fn new(action: ActionId) -> Self {
        Self { action, ..Self::default() }
    }

    /// See [`Self::subject`].
    #[must_use]
    pub fn with_subject(self, subject: u16) -> Self {
        Self { subject, ..self }
    }

    /// See [`Self::detail`].
    #[must_use]
    pub fn with_detail(self, detail: u32) -> Self {
        Self { detail, ..self }
    }

    #[must_use]
    pub fn with_target(self, target: EntityId) -> Self {
        Self { target: Some(target), ..self }
    }
}

/// One tick of a character's input timeline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Command {
    /// The tick that it is meant for. It never runs earlier.
    pub tick: Tick,
    /// The life that the sender believed it was in. Another life's controls are ignored.
    pub life: Life,
    pub input: Input,
    /// The time at which the sender was drawing other characters. Shots and blows are judged
    /// against them as they were then; with none, as they are now.
    pub view: Option<Moment>,
    /// How far the camera that the player aimed from was behind the start of this tick, in
    /// sixteenths of a tick.
    #[serde(default)]
    pub camera_lag: u8,
    /// At most [`MAX_INTENTS_PER_COMMAND`].
    pub intents: Vec<Intent>,
}

impl Command {
    pub fn new(tick: Tick, life: Life, input: Input) -> Self {
        Self { tick, life, input, view: None, camera_lag: 0, intents: Vec::new() }
    }
}
