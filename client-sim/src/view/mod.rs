//! The view model: a frame and its room, with every id put into words. It has no keys, colours or
//! art, so any engine can show it. The C library and the browser only carry it across a boundary.

mod definitions;
mod hud;
mod menus;
mod news;
mod standings;
mod story;
mod values;
mod widgets;
mod words;
mod world;

use std::sync::Arc;

use gavel_protocol::{
    Actor, EntityId, EntityKind, EntityView, MatchStatus, PlayerId, PlayerInfo, Round, Widget,
    WidgetId, snapshot::View,
};
use gavel_sim::{Rules, Variables};

pub(crate) use self::words::fill;
pub use self::{
    definitions::{Definition, GameView, LevelView, Trait, definitions, table_of},
    hud::{Arms, HudView, PromptView, Vitals},
    menus::{
        Command, EntryView, ItemKind, ItemView, MenuView, Page, RegionView, Respawn, Spectating,
    },
    news::{News, Party, Tone},
    standings::{Banner, ScoreGroup, ScoreRow, Scoreboard, Side, Standing},
    story::{Caption, Challenge, Conversation, Lock, Reply, StoryView, Vote},
    values::{EventView, NamedValue, VariableView},
    widgets::{ChoiceView, LabelView, MarkerView, WidgetView},
    words::{Reason, reasons, title},
    world::{ActionKind, ActionView, EntityState, PropView},
};
use crate::{ClientCore, Drawn, Frame};

/// What a client knew at one moment. It owns all of it, so it can go to another thread.
#[derive(Clone, Debug)]
pub struct ViewModel {
    pub frame: Frame,
    pub rules: Arc<Rules>,
    pub status: MatchStatus,
    pub round: Round,
    pub me: PlayerId,
    /// In order of id.
    pub roster: Vec<PlayerInfo>,
    snapshot: Option<Arc<View>>,
    variables: Variables,
    /// In order of name.
    widgets: Vec<(WidgetId, Arc<Widget>)>,
}

impl ViewModel {
    /// `frame` is the client's newest, or without a renderer the default. None until it has joined.
    pub fn new(client: &ClientCore, frame: Frame) -> Option<Self> {
        let mut widgets = client.widgets().to_vec();
        widgets.sort_by(|a, b| a.1.name.cmp(&b.1.name));
        Some(Self {
            frame,
            widgets,
            rules: Arc::clone(client.rules()?),
            status: client.match_status()?.clone(),
            round: client.room_state()?.round(),
            me: client.player()?,
            roster: client.roster().cloned().collect(),
            snapshot: client.view().cloned(),
            variables: client.room_state()?.variables().clone(),
        })
    }

    pub fn player(&self, id: PlayerId) -> Option<&PlayerInfo> {
        self.roster.iter().find(|player| player.id == id)
    }

    pub fn player_name(&self, id: PlayerId) -> &str {
        self.player(id).map_or("A player who left", |player| &player.name)
    }

    /// The own pawn, as it is drawn.
    pub fn pawn(&self) -> Option<&Drawn> {
        self.frame.entities.iter().find(|it| it.state.player == Some(self.me))
    }

    /// The entity as it is drawn, or else as the newest snapshot has it.
    pub fn entity(&self, id: EntityId) -> Option<&EntityView> {
        let drawn = self.frame.entities.iter().map(|it| &it.state).find(|it| it.id == id);
        drawn.or_else(|| self.snapshot.as_ref()?.get(id))
    }

    /// A player's name, or what players call an entity of its kind. A character that a player owns
    /// is such as `Ann's wolf`.
    pub fn name_of(&self, actor: Actor) -> String {
        let entity = self.entity(actor.entity);
        if let Some(player) = actor.player.or(entity.and_then(|it| it.player)) {
            return self.player_name(player).to_owned();
        }
        let def = entity.and_then(|it| Definition::of_entity(it, &self.rules));
        let Some(def) = def else { return "Something unseen".to_owned() };
        let pet = entity.filter(|it| it.kind == EntityKind::Character);
        match pet.and_then(|it| self.player(it.owner?)) {
            Some(owner) => format!("{}'s {}", owner.name, def.title.text.replace('_', " ")),
            None => title(def.title),
        }
    }
}
