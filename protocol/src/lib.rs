//! What crosses the wire between a Gavel server and its clients: ids, inputs, intents,
//! refusals, views, events, and their encodings. Nothing here does I/O.

mod bits;
mod close;
mod coding;
mod connect_failure;
mod epoch;
mod event;
mod finding;
mod hud;
mod id;
mod input;
mod packet;
mod phrase;
mod playback;
mod refusal;
mod roster;
mod set;
pub mod snapshot;
mod story;
pub mod stream;
mod text;
mod tick;
mod units;
mod variable;
mod view;
pub mod websocket;
pub mod wire;

pub use bits::Malformed;
pub use close::{Close, CloseReason};
pub use connect_failure::ConnectFailure;
pub use epoch::Epoch;
pub use event::{
    Actor, Cause, Direction, EndReason, Ending, Event, EventKind, Field, FieldType, GameField,
    Mention, Preference, Receiver, SoundKind, Surface, WeaponResult,
};
pub use finding::{JournalEntry, Region};
pub use hud::{Amount, Goal, Label, LabelValue, Marker, MarkerUse, MenuChoice, Widget, WidgetKind};
pub use id::*;
pub use input::{Buttons, Command, Input, Intent, MAX_INTENTS_PER_COMMAND};
pub use packet::{InputPacket, MAX_LEAD_SECONDS, max_view_delay};
pub use phrase::Text;
pub use playback::{Playback, PropPose, Segment, Waypoint};
pub use refusal::{Blocker, BlockerKind, Op, Refusal, Term};
pub use roster::{MatchStage, MatchStatus, PlayerInfo, Round, RoundStage, Score, Winner};
pub use set::IdSet;
pub use story::{Choice, CutsceneView, DialogueStep, PuzzleView, Shot, StoryEvent, TrialView};
pub use tick::{BadTickRate, Moment, Tick, TickRate};
pub use units::{Angle, UNITS_PER_METRE, look_direction, to_metres, to_units};
pub use variable::{Holder, Value};
pub use view::{Action, EntityKind, EntityView, MAX_OWNER_STATE_BYTES, Stage};

/// Both ends must speak the same version. It changes whenever any encoding does.
pub const PROTOCOL_VERSION: u32 = 9;

/// The TLS application protocol. Every version uses the same one, so that a client of another
/// version gets far enough to be told what is wrong.
pub const ALPN: &[u8] = b"gavel";
