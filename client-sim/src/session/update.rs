//! What a game is told in each frame.

use gavel_protocol::{Close, Event, Refusal, Text};
use gavel_sim::Rules;
use serde::Serialize;

use super::CameraView;
use crate::view::{EntityState, GameView, HudView, PropView, Reason, ViewModel, reasons};

/// How the connection stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Finding the server, or downloading the game. There is nothing to draw yet.
    #[default]
    Connecting,
    Playing,
    /// The server has been silent for a quarter of a second. It may yet go on.
    Waiting,
    /// The connection was lost, and another is being made.
    Resuming,
    /// For good.
    Closed,
}

/// Why a connection ended, or was never made.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Closed {
    /// Such as `room_full` or `no_answer`.
    pub reason: &'static str,
    /// For the player, with the key to translate it by.
    pub sentence: Text,
    /// For a developer, or what an admin gave as the reason. It may be empty.
    pub detail: String,
}

impl From<&Close> for Closed {
    fn from(Close { reason, detail, .. }: &Close) -> Self {
        Self { reason: reason.key(), sentence: reason.sentence(), detail: detail.clone() }
    }
}

/// What became of an intent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Answer {
    /// The number that the intent was given.
    pub intent: u32,
    pub accepted: bool,
    /// For the player, the most important first. That of a lost intent has the key `refusal.lost`.
    pub reasons: Vec<Reason>,
    /// The refusal in a developer's words.
    pub detail: String,
}

impl Answer {
    pub(super) fn of(event: &Event, rules: &Rules) -> Option<Self> {
        if let Event::Refused { intent, refusal } = event {
            return intent.map(|it| Self::refused(it.0.into(), refusal, rules));
        }
        let Event::Accepted { intent } = event else { return None };
        let (reasons, detail) = Default::default();
        Some(Self { intent: intent.0.into(), accepted: true, reasons, detail })
    }

    pub(super) fn refused(intent: u32, refusal: &Refusal, rules: &Rules) -> Self {
        let reasons = reasons(rules, &refusal.blockers);
        Self { intent, accepted: false, reasons, detail: refusal.to_string() }
    }
}

/// What has changed since the last update, and how the connection stands.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Update {
    pub status: Status,
    /// While it is resuming or closed.
    pub closed: Option<Closed>,
    /// The first frame of a game: after a join, a resume or a reload. Read the definitions and the
    /// level again. Every entity has left, and those in view have entered.
    pub new_game: bool,
    /// The own player, once it has joined.
    pub player: Option<u32>,
    pub room: Option<String>,
    pub camera: CameraView,
    /// Entities that are no longer in view. Remove these before you add those that `entered`.
    pub left: Vec<u32>,
    pub entered: Vec<u32>,
    pub answers: Vec<Answer>,
    /// In seconds: the 90th percentile of recent round trips.
    pub round_trip: Option<f32>,
}

/// An update with all that there is to draw, for a kit to serialise.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct FrameView {
    #[serde(flatten)]
    pub update: Update,
    /// Only with `new_game`.
    pub game: Option<GameView>,
    pub entities: Vec<EntityState>,
    pub props: Vec<PropView>,
    /// None until it has joined.
    pub hud: Option<HudView>,
}

impl FrameView {
    /// `model` is [`Session::model`](super::Session::model), straight after the update.
    pub fn new(update: Update, model: Option<&ViewModel>) -> Self {
        Self {
            game: model.filter(|_| update.new_game).map(|it| GameView::new(&it.rules)),
            entities: model.map(ViewModel::entities).unwrap_or_default(),
            props: model.map(ViewModel::props).unwrap_or_default(),
            hud: model.map(ViewModel::hud),
            update,
        }
    }
}
