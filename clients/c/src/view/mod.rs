//! One frame, as the structs that C reads.

pub(crate) mod blockers;
pub(crate) mod events;
pub(crate) mod hud;
pub(crate) mod room;
pub(crate) mod story;
pub(crate) mod world;

use std::{sync::Arc, time::Duration};

use gavel_client_sim::{ClientStats, ClientStatus, Frame, Hud, quic::QuicClient};
use gavel_protocol::{Input, MatchStatus, PlayerId, PlayerInfo};
use gavel_sim::Rules;

use self::{
    blockers::{GavelBlocker, GavelTerm},
    events::GavelEvent,
    hud::{GavelAbility, GavelBar, GavelEffect, GavelHud, GavelStack, GavelWeapon},
    room::{GavelMatch, GavelPlayer, GavelStats, GavelTeam},
    story::{GavelChoice, GavelDialogue, GavelPrompt},
    world::{GavelEntity, GavelProp},
};
use crate::{
    link::Ending,
    memory::growable,
    values::{GAVEL_NONE, GavelString, GavelVec3, Strings, player_id},
};

/// Finding the server, shaking hands, or downloading the game.
pub const GAVEL_STATUS_CONNECTING: u32 = 0;
pub const GAVEL_STATUS_PLAYING: u32 = 1;
/// For good. If the client had joined, what it last knew can still be read.
pub const GAVEL_STATUS_CLOSED: u32 = 2;
/// The connection was lost, and the client is making another. What it last knew can still be read,
/// and `close_reason` says what happened. When it plays again, `new_game` is set.
pub const GAVEL_STATUS_RESUMING: u32 = 3;

/// How the connection stands, where the camera is, and how much there is to read.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GavelFrame {
    pub size: u32,
    /// A `GAVEL_STATUS_*`.
    pub status: u32,
    /// Once closed: a key such as "room_full" or "no_answer". docs/programmer/c-library.md lists them.
    pub close_reason: GavelString,
    /// The same, for a player to read.
    pub close_message: GavelString,
    /// 1 in the first frame of a game, and of each reload: read the definitions and the triangles
    /// again, and forget the ids of the old ones.
    pub new_game: u32,
    /// The own player, or `GAVEL_NONE` until it has joined.
    pub player: u32,
    /// The own pawn's entity. While it is 0 there is no camera.
    pub pawn: u32,
    pub eye: GavelVec3,
    pub yaw: f32,
    pub pitch: f32,
    /// The pawn has just spawned or teleported: turn the controls to `yaw` and `pitch`.
    pub camera_cut: u32,
    /// The camera has left the body, for photo mode: draw the own pawn too.
    pub camera_free: u32,
    pub entity_count: u32,
    pub prop_count: u32,
    pub event_count: u32,
    pub player_count: u32,
}
growable!(GavelFrame);

/// What a poll copies from the core, so that the connection's thread is soon free again.
pub(crate) struct Sample {
    frame: Frame,
    rules: Option<Arc<Rules>>,
    status: ClientStatus,
    player: Option<PlayerId>,
    roster: Vec<PlayerInfo>,
    standing: MatchStatus,
    stats: ClientStats,
    input_lead: Option<Duration>,
}

impl Sample {
    pub fn take(client: &mut QuicClient, input: Input) -> Self {
        let (now, core) = (client.now(), client.core_mut());
        Self {
            frame: core.frame(input, now).clone(),
            rules: core.rules().cloned(),
            status: core.status().clone(),
            player: core.player(),
            roster: core.roster().cloned().collect(),
            standing: core.match_status().cloned().unwrap_or_default(),
            stats: *core.stats(),
            input_lead: core.input_lead(),
        }
    }
}

/// Every string in it points into `strings`.
#[derive(Default)]
pub(crate) struct View {
    pub rules: Option<Arc<Rules>>,
    pub strings: Strings,
    pub frame: GavelFrame,
    /// For the panels, which are written only when asked for.
    pub source: Hud,
    entities: Vec<GavelEntity>,
    props: Vec<GavelProp>,
    events: Vec<GavelEvent>,
    blockers: Vec<GavelBlocker>,
    terms: Vec<GavelTerm>,
    hud: GavelHud,
    bars: Vec<GavelBar>,
    abilities: Vec<GavelAbility>,
    effects: Vec<GavelEffect>,
    weapons: Vec<GavelWeapon>,
    stacks: Vec<GavelStack>,
    prompt: GavelPrompt,
    dialogue: GavelDialogue,
    choices: Vec<GavelChoice>,
    standing: GavelMatch,
    players: Vec<GavelPlayer>,
    teams: Vec<GavelTeam>,
    stats: GavelStats,
}

impl View {
    /// Of a client that has not joined.
    pub fn outside(ending: Option<&Ending>) -> Self {
        let mut view = Self::default();
        (view.frame.status, view.frame.player) = (GAVEL_STATUS_CONNECTING, GAVEL_NONE);
        if let Some(ending) = ending {
            view.close(ending);
        }
        view
    }

    /// `before` is the rules of the last poll.
    pub fn new(sample: Sample, before: Option<&Arc<Rules>>) -> Self {
        let mut view = Self::default();
        let Sample { frame, player, .. } = &sample;
        if let Some(rules) = &sample.rules {
            view.frame.new_game = (!before.is_some_and(|it| Arc::ptr_eq(it, rules))).into();
            view.add_world(frame, rules);
            view.add_events(&frame.events, rules);
            view.add_hud(&frame.hud);
            view.add_story(&frame.hud, rules);
            view.add_room(&sample, rules);
        }
        let pawn = frame.entities.iter().find(|it| it.state.player == *player);
        view.frame = GavelFrame {
            status: GAVEL_STATUS_PLAYING,
            player: player_id(*player),
            entity_count: view.entities.len() as u32,
            prop_count: view.props.len() as u32,
            event_count: view.events.len() as u32,
            player_count: view.players.len() as u32,
            ..view.frame
        };
        if let Some((camera, pawn)) = frame.camera.zip(pawn) {
            view.frame = GavelFrame {
                pawn: pawn.state.id.0,
                eye: camera.eye.into(),
                yaw: camera.yaw.radians(),
                pitch: camera.pitch.radians(),
                camera_cut: camera.cut.into(),
                camera_free: camera.free.into(),
                ..view.frame
            };
        }
        if let ClientStatus::Closed(close) | ClientStatus::Resuming(close) = &sample.status {
            view.close(&close.into());
        }
        if matches!(sample.status, ClientStatus::Resuming(_)) {
            view.frame.status = GAVEL_STATUS_RESUMING;
        }
        (view.rules, view.source) = (sample.rules, sample.frame.hud);
        view
    }

    fn close(&mut self, ending: &Ending) {
        self.frame.status = GAVEL_STATUS_CLOSED;
        self.frame.close_reason = self.strings.keep(ending.reason);
        self.frame.close_message = self.strings.keep(&ending.message);
    }
}
