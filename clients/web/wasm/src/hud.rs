//! What the HUD shows, with every id resolved to words. It is worked out afresh for each frame.

mod arms;
mod menus;
mod news;
mod offer;
mod plan;
mod plates;
mod standings;
mod story;
mod vitals;
mod words;

use gavel_client_sim::{ClientCore, Frame};
use gavel_protocol::{Intent, MatchStatus, PlayerId, PlayerInfo, TeamId};
use gavel_sim::{Rules, Space, defs::Verb};
use serde::Serialize;
use tsify::Tsify;

pub use self::{offer::offer, plan::plan, standings::scoreboard, words::refusal};

/// All that the HUD shows in one frame.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HudFrame {
    standing: standings::Standing,
    /// None unless the own pawn lives.
    vitals: Option<vitals::Vitals>,
    arms: Option<arms::Arms>,
    respawn: Option<menus::Respawn>,
    spectating: Option<Spectating>,
    plates: Vec<plates::Plate>,
    prompt: Option<offer::PromptView>,
    menu: Option<menus::MenuView>,
    unread_entries: usize,
    unseen_regions: usize,
    story: story::StoryView,
    /// Each is in one frame only.
    news: Vec<news::News>,
}

/// A spectator's way back into play, and the class to play as.
#[derive(Debug, Serialize, Tsify)]
struct Spectating {
    play: Command,
    classes: Vec<Command>,
}

/// Empty until the client has joined.
pub fn view(client: &ClientCore, frame: &Frame) -> HudFrame {
    let Some(room) = &Room::of(client) else { return HudFrame::default() };
    let is_watching = client.player_info().is_some_and(|me| me.spectator);
    HudFrame {
        standing: standings::standing(room, frame),
        vitals: vitals::view(room, frame),
        arms: arms::view(room, frame),
        respawn: menus::respawn(room, frame),
        spectating: is_watching.then(|| Spectating {
            play: Command::new("Join the match", Verb::Play.intent()),
            classes: menus::classes(room),
        }),
        plates: plates::view(room, frame),
        prompt: offer(client, frame).map(|offer| offer.view(room.rules)),
        menu: menus::view(room, frame),
        unread_entries: frame.hud.things.unread_entries,
        unseen_regions: frame.hud.things.unseen_regions,
        story: story::view(room.rules, frame),
        news: frame.events.iter().filter_map(|event| news::of(room, frame, event)).collect(),
    }
}

/// A client that has joined.
struct Room<'a> {
    client: &'a ClientCore,
    rules: &'a Rules,
    status: &'a MatchStatus,
    me: PlayerId,
}

impl<'a> Room<'a> {
    fn of(client: &'a ClientCore) -> Option<Self> {
        let (rules, status) = (client.rules()?, client.match_status()?);
        Some(Self { client, rules, status, me: client.player()? })
    }

    fn player(&self, id: PlayerId) -> Option<&'a PlayerInfo> {
        self.client.roster().find(|player| player.id == id)
    }

    fn colour(&self, team: Option<TeamId>) -> Option<u32> {
        team.map(|_| crate::scene::team_colour(self.rules, team))
    }

    /// The level and its solid props, for tests of sight.
    fn space(&self) -> Option<Space<'a>> {
        let own = self.client.predicted().filter(|me| me.entity().is_some()).map(|me| me.clock());
        let now = own.or(self.client.view().map(|view| view.tick()))?;
        Some(self.client.room_state()?.space(self.rules, now))
    }
}

/// Something to click.
#[derive(Debug, Serialize, Tsify)]
struct Command {
    label: String,
    #[tsify(type = "unknown")]
    intent: Intent,
    /// It is the current one of several.
    chosen: bool,
}

impl Command {
    fn new(label: impl Into<String>, intent: Intent) -> Self {
        Self { label: label.into(), intent, chosen: false }
    }

    fn chosen(self, chosen: bool) -> Self {
        Self { chosen, ..self }
    }
}
