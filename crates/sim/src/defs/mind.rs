//! Minds: what a character that nobody plays knows, wants and can do about it.

use gavel_protocol::{AbilityId, ActionId, PhaseId, PlayerId, PropId};
use serde::Serialize;

use super::{Condition, Facts};
use crate::{Character, PlayerState, RoomState, Rules};

/// A `[mind.NAME]`, with all that it inherits. Its ids are those of the game it was loaded with.
#[derive(Clone, Debug, Serialize)]
pub struct Mind {
    pub(crate) name: String,
    pub skill: Skill,
    pub perception: Perception,
    /// How far it strays from where it spawned, in metres.
    pub leash: Option<f32>,
    /// The most states that the planner expands in a tick.
    pub budget: u32,
    /// The most urgent first.
    pub goals: Vec<Goal>,
    pub actions: Vec<MindAction>,
    /// The facts that nothing senses: only a finished action makes one true.
    pub notes: u128,
    /// Each with its fact's bit.
    pub(crate) conditions: Vec<(u128, Condition)>,
}

impl Mind {
    /// The shipped mind that bots have.
    pub const DEFAULT: &str = "fighter";
    /// The most facts, the most goals and the most actions: a set of any is the bits of a `u128`.
    pub(crate) const CAPACITY: usize = 128;

    /// Those of its own facts whose conditions hold for `me`.
    pub fn judge(
        &self,
        (me, player_state): (&Character, Option<&PlayerState>),
        player: Option<PlayerId>,
        phase: PhaseId,
        room_state: &RoomState,
        rules: &Rules,
    ) -> u128 {
        let nothing = PlayerState::default();
        let who = Some((me, player_state.unwrap_or(&nothing)));
        let facts = Facts { rules, phase, now: me.clock(), room_state, who, player };
        self.conditions.iter().filter(|(_, it)| it.holds(facts)).fold(0, |all, (bit, _)| all | bit)
    }
}

/// How well it fights.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Skill {
    /// The mean seconds from seeing an enemy to attacking it.
    pub reaction: f32,
    /// The deviation of its aim, in radians.
    pub aim_error: f32,
    /// In radians a second.
    pub turn_speed: f32,
}

/// How much it notices.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Perception {
    /// In metres.
    pub sight: f32,
    /// From edge to edge, in radians.
    pub field_of_view: f32,
    /// In metres.
    pub hearing: f32,
    /// The seconds for which it remembers an enemy or a sound.
    pub memory: f32,
}

/// Some facts that are true and some that are false, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Claims {
    pub yes: u128,
    pub no: u128,
}

impl Claims {
    /// Those that `facts` contradict.
    pub fn unmet(self, facts: u128) -> u128 {
        self.yes & !facts | self.no & facts
    }

    /// Whether they are true of these facts, one to a bit.
    pub fn hold(self, facts: u128) -> bool {
        self.unmet(facts) == 0
    }

    /// `facts`, changed so that these hold.
    pub fn imposed_on(self, facts: u128) -> u128 {
        facts & !self.no | self.yes
    }

    /// The facts of which both claim the same.
    pub fn shared_with(self, other: Self) -> u128 {
        self.yes & other.yes | self.no & other.no
    }
}

/// Something to bring about.
#[derive(Clone, Debug, Serialize)]
pub struct Goal {
    pub name: String,
    pub(crate) priority: f32,
    /// It is relevant only while these hold.
    pub when: Claims,
    pub wants: Claims,
    /// The seconds for which it is not taken up again, once reached.
    pub rest: f32,
    /// The actions that can have a part in reaching it, as bits.
    pub means: u128,
}

/// A step that a plan can have.
#[derive(Clone, Debug, Serialize)]
pub struct MindAction {
    pub name: String,
    pub needs: Claims,
    pub gives: Claims,
    pub cost: f32,
    pub deed: Deed,
    /// It attacks an enemy in sight meanwhile.
    pub fights: bool,
    /// The seconds after which it has failed; or for a wait, is done.
    pub timeout: f32,
    /// The seconds for which it is set aside after it fails or is refused.
    pub retry: f32,
}

/// What an action does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Deed {
    Patrol,
    Investigate,
    Chase,
    Attack,
    Reload,
    FetchWeapon,
    FetchHealth,
    FetchItem,
    TakeCover,
    Flee,
    HealAlly,
    Break,
    Return,
    Objective,
    Wait,
    /// Uses an ability.
    #[strum(disabled)]
    Use(AbilityId, Whom),
    /// Asks for an action of the gating table, at `prop` if it names one.
    #[strum(disabled)]
    Ask {
        action: ActionId,
        subject: u16,
        prop: Option<PropId>,
        target: Whom,
    },
}

/// Whom an ability or an action is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Whom {
    #[strum(serialize = "self")]
    Itself,
    Enemy,
    Ally,
}

/// The facts that every mind has. They take the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Sensed {
    SeesEnemy,
    /// It sees one, or remembers where one was.
    KnowsEnemy,
    EnemyNear,
    HeardNoise,
    UnderFire,
    Armed,
    Loaded,
    MagazineLow,
    KnowsWeapon,
    KnowsHealth,
    KnowsItem,
    ItemNear,
    AllyInNeed,
    SeesObject,
    AtPost,
    Strayed,
    HasObjective,
    ObjectiveUrgent,
}

impl Sensed {
    /// Its place among a mind's facts, as a mask.
    pub const fn bit(self) -> u128 {
        1 << self as u32
    }
}
