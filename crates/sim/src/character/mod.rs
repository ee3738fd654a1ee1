//! One character, and the step that the server and client prediction share. It needs no world:
//! a character, its command and the rules go in, and signals come out.

mod abilities;
mod attributes;
mod benefit;
mod buttons;
mod context;
mod controls;
mod cooldowns;
mod effects;
mod history;
mod hitbox;
mod intents;
mod life;
mod motion;
mod own_outcomes;
mod owner_state;
mod parts;
mod posture;
mod pull;
mod reload;
mod requirements;
mod states;
mod swimming;
mod traversal;

use std::borrow::Cow;

use gavel_protocol::{
    AbilityId, Angle, Buttons, ClassId, Command, EntityId, IdSet, Input, Life, PlayerId, StateId,
    TagId, TeamId, Tick, to_metres, wire,
};
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use self::{
    attributes::Pools, controls::Dash, cooldowns::Cooldowns, parts::Parts, states::Entered,
    traversal::Maneuver,
};
use crate::{
    DecodeError, Rules,
    defs::{ClassDef, HEALTH, Posture},
    features::Loadout,
    movement::Body,
};

pub use abilities::Activation;
pub(crate) use attributes::CRUMB;
pub(crate) use benefit::would_help;
pub(crate) use context::{Context, Instigator, Release, Signal};
pub use effects::ActiveEffect;
pub(crate) use effects::Application;
pub(crate) use history::MAX_PAST_POOLS;
pub(crate) use hitbox::Hitbox;
pub(crate) use intents::{Mechanics, Verdict, only, refuse, verdict};
pub(crate) use life::NewLife;
pub(crate) use own_outcomes::Change;
pub(crate) use reload::BeforeReload;
pub(crate) use states::wait_blocker;
pub use traversal::Traversal;

/// The most abilities that a class grants.
pub(crate) const MAX_ABILITIES: usize = 64;
/// The most pools that a game declares.
pub(crate) const MAX_POOLS: usize = 64;
/// The most weapons that a game's slots hold.
pub(crate) const MAX_WEAPONS: usize = 64;

/// All of a character that its owner may know. It lasts across lives; its pawn does not.
///
/// Fields of fixed size come first, here and in the pawn, so that their bytes keep their offsets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    /// The tick of the last command run. Every timer below counts on this clock.
    clock: Tick,
    life: Life,
    class: ClassId,
    team: Option<TeamId>,
    owner: Option<PlayerId>,
    /// Its pools that survive death hold what its last life left them.
    has_lived: bool,
    activations_started: u16,
    pub(crate) pawn: Pawn,
    pools: Pools,
    cooldowns: Cooldowns,
    effects: Vec<ActiveEffect>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Presence {
    #[default]
    Absent,
    Alive,
    Dead,
}

/// The body of one life.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pawn {
    presence: Presence,
    entity: EntityId,
    pub body: Body,
    pub warps: u8,
    pub yaw: Angle,
    pub pitch: Angle,
    /// Derived by `refresh`, so no state outlives what holds it.
    pub states: IdSet<StateId>,
    tags: IdSet<TagId>,
    pub stance: Stance,
    /// Buttons that have acted, and must be let go before they act again.
    pub spent: Buttons,
    /// Held controls whose refusal has been reported, as bits by verb.
    reported: u8,
    /// It has made a step since it was last put somewhere.
    pub has_moved: bool,
    /// For how many ticks its eyes have been in a liquid.
    submerged: u32,
    bindings: buttons::Bindings,
    history: history::History,
    pub loadout: Loadout,
    next_entry: Option<Tick>,
    pub dash: Option<Dash>,
    pub pull: Option<pull::Pull>,
    pub maneuver: Option<Maneuver>,
    entered: Vec<Entered>,
    activations: Vec<Activation>,
    pub parts: Parts,
    /// In place of its class's, once the game has given or taken one.
    abilities: Option<Vec<AbilityId>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stance {
    walking: bool,
    pub sprinting: bool,
    pub posture: Posture,
    aiming: bool,
    pub blocking: bool,
    /// An intent asked for a jump on this tick.
    jumping: bool,
}

impl Character {
    /// Runs one command, as the tick after [`Character::clock`].
    pub(crate) fn step(&mut self, command: &Command, cx: &mut Context) {
        let input = self.own_input(command);
        self.clock = self.clock.next();
        cx.camera_lag = f32::from(command.camera_lag) / 16.0;
        self.run_timers(cx);
        let mut input = self.filter_input(input, cx);
        input.buttons = self
            .effects
            .iter()
            .fold(input.buttons, |all, it| all | cx.rules.effects[it.effect].holds);
        self.look(input);
        self.recheck_traversal(cx);
        self.before_abilities(cx);
        self.let_go_of_buttons(input, cx);
        self.continue_abilities(cx);
        self.after_abilities(cx);
        self.repeat_passives(cx);
        self.run_intents(&command.intents, cx);
        let input = self.press_buttons(input, cx);
        self.take_stance(input, cx);
        self.before_moving(input, cx);
        self.travel(input, cx);
        self.after_moving(cx);
        self.regenerate(cx.rules);
        self.refresh(cx);
        self.end_spent_effects(cx);
        self.remember(cx.rules);
    }

    /// Controls meant for another life would turn a new pawn from the way that it was set.
    fn own_input(&self, command: &Command) -> Input {
        if command.life == self.life { command.input } else { self.idle_input() }
    }

    /// Standing still, and looking as it does.
    pub fn idle_input(&self) -> Input {
        Input::looking(self.pawn.yaw, self.pawn.pitch)
    }

    /// Timers are dropped as they pass: a stale one would seem to be in the future again once
    /// the tick counter had gone half way round.
    fn run_timers(&mut self, cx: &mut Context) {
        let now = self.clock;
        self.pawn.next_entry.take_if(|at| now.has_reached(*at));
        self.cooldowns.recharge(now);
        self.pawn.pull.take_if(|it| now.has_reached(it.until));
        self.run_feature_timers();
        self.expire_states();
        self.run_effects(cx);
        self.refresh(cx);
    }

    /// Whether `other` is the same in all that a client predicts: movement, stance, weapons,
    /// cooldowns, abilities under way and what they spend. Being hurt is no misprediction.
    pub fn agrees_with(&self, other: &Self, rules: &Rules) -> bool {
        let (a, b) = (&self.pawn, &other.pawn);
        let is_spent = |id| id != HEALTH && Some(id) != rules.damage.shield;
        // A pool that outlasts a life is charged by what the server decides.
        let mut pools = rules.pools().filter(|(id, def)| is_spent(*id) && !def.survives_death);
        (a.presence, a.body, a.stance, a.dash, a.pull, a.maneuver)
            == (b.presence, b.body, b.stance, b.dash, b.pull, b.maneuver)
            && (&a.activations, &self.cooldowns) == (&b.activations, &other.cooldowns)
            && self.features_agree(other)
            && pools.all(|(id, _)| self.attribute(id, rules) == other.attribute(id, rules))
    }

    /// Reads the private state that a server sent.
    pub fn from_bytes(bytes: &[u8], rules: &Rules) -> Result<Self, DecodeError> {
        let character: Self =
            wire::decode_fixed(bytes).map_err(|error| DecodeError::new("character", error))?;
        let pawn = &character.pawn;
        let fits = rules.classes.get(character.class).is_some()
            && character.pools.fit(rules)
            && character.effects.iter().all(|active| rules.effects.get(active.effect).is_some())
            && character.features_fit(rules)
            && pawn.abilities.iter().flatten().all(|&it| rules.abilities.get(it).is_some())
            && pawn.entered.iter().all(|it| rules.states.get(it.state).is_some())
            && pawn.activations.iter().all(|it| rules.abilities.get(it.ability()).is_some());
        fits.then_some(character).ok_or_else(|| DecodeError::new("character", "not of this game"))
    }

    /// The tick of the last command that it ran.
    pub fn clock(&self) -> Tick {
        self.clock
    }

    /// Counts its lives. Commands and intents name the one that they are for.
    pub fn life(&self) -> Life {
        self.life
    }

    pub fn class(&self) -> ClassId {
        self.class
    }

    pub fn team(&self) -> Option<TeamId> {
        self.team
    }

    /// Its pawn, living or dead; none before it spawns.
    pub fn entity(&self) -> Option<EntityId> {
        (self.pawn.presence != Presence::Absent).then_some(self.pawn.entity)
    }

    pub fn is_alive(&self) -> bool {
        self.pawn.presence == Presence::Alive
    }

    /// Its feet, in metres.
    pub fn position(&self) -> Vec3 {
        to_metres(self.pawn.body.position)
    }

    /// In metres a second.
    pub fn velocity(&self) -> Vec3 {
        to_metres(self.pawn.body.velocity)
    }

    /// Where its shots start.
    pub fn eye(&self, rules: &Rules) -> Vec3 {
        self.position() + Vec3::Y * self.class_def(rules).eye_height(self.posture())
    }

    /// The way that it looks.
    pub fn aim(&self) -> Vec3 {
        gavel_protocol::look_direction(self.pawn.yaw, self.pawn.pitch)
    }

    /// The player that it belongs to, if it is a pet, a turret or the like.
    pub fn owner(&self) -> Option<PlayerId> {
        self.owner
    }

    pub(crate) fn set_owner(&mut self, owner: Option<PlayerId>) {
        self.owner = owner;
    }

    /// Counts this pawn's teleports, wrapping.
    pub fn warps(&self) -> u8 {
        self.pawn.warps
    }

    pub fn yaw(&self) -> Angle {
        self.pawn.yaw
    }

    pub fn pitch(&self) -> Angle {
        self.pawn.pitch
    }

    pub fn is_grounded(&self) -> bool {
        self.pawn.body.grounded
    }

    pub fn is_crouched(&self) -> bool {
        self.posture() == Posture::Crouching
    }

    pub fn states(&self) -> &IdSet<StateId> {
        &self.pawn.states
    }

    pub fn tags(&self) -> &IdSet<TagId> {
        &self.pawn.tags
    }

    /// Its own, as its effects add to them and replace them. One that replaces another has its place.
    pub fn abilities<'r>(&self, rules: &'r Rules) -> Cow<'r, [AbilityId]> {
        let mut all = self.own_abilities(rules);
        for def in self.effects.iter().map(|it| &rules.effects[it.effect]) {
            for &(old, new) in &def.replaces {
                if let Some(place) = all.iter().position(|&it| it == old) {
                    all.to_mut()[place] = new;
                }
            }
            for &new in &def.grants {
                if !all.contains(&new) && all.len() < MAX_ABILITIES {
                    all.to_mut().push(new);
                }
            }
        }
        all
    }

    /// Those that its class grants, unless the game has given or taken some in this life.
    pub(crate) fn own_abilities<'r>(&self, rules: &'r Rules) -> Cow<'r, [AbilityId]> {
        self.pawn
            .abilities
            .clone()
            .map_or(Cow::Borrowed(&self.class_def(rules).abilities), Cow::Owned)
    }

    /// Its position and last tick's movement, as a view carries them.
    pub(crate) fn motion(&self) -> (IVec3, IVec3) {
        (self.pawn.body.position, self.pawn.body.displacement)
    }

    pub(crate) fn class_def<'r>(&self, rules: &'r Rules) -> &'r ClassDef {
        &rules.classes[self.class]
    }
}
