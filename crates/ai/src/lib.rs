//! Gavel's AI for bots and NPCs: a view goes in, inputs and intents come out. A brain knows only
//! what a client knows, and the same seed and senses give the same decisions.

mod brain;
mod fight;
mod motion;
pub mod nav;
mod plan;
mod swarm;

use std::sync::Arc;

use gavel_protocol::{
    ActionId, AreaId, DialogueStep, EntityView, Input, Intent, MatchStatus, PlayerInfo, PuzzleView,
    SoundKind, Tick, TrialView, Widget, WidgetId,
};
use gavel_sim::{
    Character, PlayerState, RoomState, Rules, Space,
    defs::{AreaDef, ClassDef},
};
use glam::Vec3;

pub use brain::{Brain, Intention};
pub use nav::{LinkKind, MeshSource, NavMesh};

/// How a bot plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    /// Plays to win: fights, helps its allies and collects.
    Fight,
    /// Walks at random, looking where it goes.
    Swarm,
    /// Walks at random while it looks around.
    SwarmAim,
}

/// Something that was heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub kind: SoundKind,
    /// Where it seemed to come from.
    pub near: Vec3,
}

/// All that a bot knows on one tick.
#[derive(Clone, Copy)]
pub struct Senses<'a> {
    pub rules: &'a Rules,
    /// The tick that the decision is for. `me` and `entities` may be some ticks older.
    pub tick: Tick,
    pub me: &'a Character,
    /// Sorted by id, and with nothing that is concealed from it. It tests range and sight itself.
    /// See [`Brain::wants_view`] for the ticks on which a few will do.
    pub entities: &'a [EntityView],
    /// The ticks by which `entities` are older than `tick`, less the head start that the server
    /// gives a projectile. A moving target is led by this much more.
    pub lag: u32,
    pub room_state: &'a RoomState,
    pub status: &'a MatchStatus,
    /// Its own line of the scoreboard, if it is a player.
    pub info: Option<&'a PlayerInfo>,
    pub player_state: Option<&'a PlayerState>,
    /// The sounds that have reached it since the last tick, but for its own team's.
    pub heard: &'a [Sound],
    /// The mesh of these rules. None while it is being baked, and for a walker, which needs none.
    pub nav: Option<&'a NavMesh>,
    pub objectives: Objectives<'a>,
}

/// What the game is asking of a player. An NPC has none of it.
#[derive(Clone, Copy, Default)]
pub struct Objectives<'a> {
    pub widgets: &'a [(WidgetId, Arc<Widget>)],
    /// How many of its team have a lower id. Each rank takes another role.
    pub rank: usize,
    pub dialogue: Option<&'a DialogueStep>,
    pub puzzle: Option<&'a PuzzleView>,
    pub trial: Option<&'a TrialView>,
}

impl Objectives<'_> {
    /// The [`Self::rank`] of `me`.
    pub fn rank_among<'p>(me: &PlayerInfo, roster: impl Iterator<Item = &'p PlayerInfo>) -> usize {
        roster.filter(|it| it.team.is_some() && it.team == me.team && it.id < me.id).count()
    }
}

impl<'a> Senses<'a> {
    /// The level, and the props as they stand around its own body.
    fn space(&self) -> Space<'a> {
        self.room_state.space(self.rules, self.me.clock()).for_side(self.side())
    }

    fn side(&self) -> gavel_sim::Allegiance {
        self.me.side(self.info.map(|it| it.id))
    }

    /// None for a character whose player's state is unknown.
    fn advisor(&self) -> Option<gavel_sim::Advisor<'a>> {
        let &Self { me, room_state, rules, .. } = self;
        let (player_state, player) = (self.player_state?, self.info.map(|it| it.id));
        Some(gavel_sim::Advisor {
            me,
            player_state,
            player,
            phase: self.status.phase,
            room_state,
            rules,
        })
    }

    fn class(&self) -> &'a ClassDef {
        &self.rules.classes()[self.me.class()]
    }

    /// The centre and the half extents of the part of its body that is above a step.
    fn body_above_step(&self) -> (Vec3, Vec3) {
        let (class, height) = (self.class(), self.me.height(self.rules));
        let knee = class.move_params().step_height + 0.01;
        let half = Vec3::splat(class.half_width()).with_y((height - knee).max(0.1) / 2.0);
        (self.me.position() + Vec3::Y * (knee + half.y), half)
    }

    /// An area's definition, if it affects this bot. A view tells only which team's an area is.
    fn area_affecting(&self, area: &EntityView) -> Option<&'a AreaDef> {
        let def = self.rules.areas().get(AreaId(area.def))?;
        let affects = match area.team {
            None => true,
            team if team == self.me.team() => def.affects.own || def.affects.allies,
            Some(_) => def.affects.enemies,
        };
        affects.then_some(def)
    }

    /// Asks the gating table, so that the server seldom has to refuse.
    fn may(&self, action: ActionId) -> bool {
        self.me.is_permitted(action, self.status.phase, self.rules)
    }
}

/// What a bot does on one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decision {
    pub input: Input,
    /// Their `seq` and `life` are left for the sender to set.
    pub intents: Vec<Intent>,
}
