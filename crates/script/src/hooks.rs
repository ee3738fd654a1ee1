//! Each hook as a script has it: its name, its arguments, and what it may return.

use gavel_protocol::{Actor, Blocker, BlockerKind, PlayerId};
use gavel_sim::{Answer, Harm, Hook};
use mlua::{MultiValue, Result, Value};

use crate::{
    convert::{FromScript, Position, ToScript, record},
    host::{Host, within},
};

/// Stands for the function that an outcome names.
pub(crate) const CALL: &str = "call";

pub(crate) struct HookDef {
    /// Its name and its type, as Luau writes a function's.
    pub declaration: &'static str,
    pub help: &'static str,
}

impl HookDef {
    pub fn name(&self) -> &'static str {
        self.declaration.split('(').next().unwrap_or_default()
    }
}

macro_rules! hooks {
    ($host:ident; $($(#[doc = $help:literal])+ $declaration:literal $hook:pat => [$($arg:expr),*];)*) => {
        pub(crate) const HOOKS: &[HookDef] =
            &[$(HookDef { declaration: $declaration, help: concat!($($help),+) }),*];

        /// Its place in [`HOOKS`].
        #[allow(unused_variables, reason = "the patterns are those of `arguments`")]
        pub(crate) fn index_of(hook: &Hook) -> usize {
            [$(matches!(*hook, $hook)),*].iter().take_while(|&&it| !it).count()
        }

        pub(crate) fn arguments(hook: &Hook, $host: &Host) -> Result<MultiValue> {
            Ok(match *hook {
                $($hook => MultiValue::from_iter([$($arg.write($host)?),*]),)*
            })
        }
    };
}

hooks! { host;
    /// Play has begun, and nobody has spawned yet.
    "on_match_start()" Hook::MatchStart => [];
    /// The match is decided, and its result is not written yet. With no winner it is drawn, lost or abandoned.
    "on_match_end(winner: Winner?)" Hook::MatchEnd(winner) => [winner];
    /// The world has been reset for a round, and nobody has spawned yet.
    "on_round_start(number: number)" Hook::RoundStart => [host.game.round().number];
    /// The round's freeze time is over.
    "on_freeze_end()" Hook::FreezeEnd => [];
    /// The round is decided. With no winner it is drawn.
    "on_round_end(winner: Winner?)" Hook::RoundEnd(winner) => [winner];
    /// The round's time is up, or with no rounds the match's. Unless this ends it or calls `game.overtime`,
    /// a round is drawn and a match goes to the leader.
    "on_time_limit()" Hook::TimeLimit => [];
    /// Called in each tick of play, with the seconds that a tick lasts.
    "on_tick(seconds: number)" Hook::Tick => [crate::convert::Ticks(1)];
    /// A player begins to play, and has not spawned yet. It is also called for each who is there as the match starts.
    "on_join(player: Player)" Hook::Join(player) => [player];
    /// A player leaves or goes to watch. Its body is still there, but `game.players` no longer lists it.
    "on_leave(player: Player)" Hook::Leave(player) => [player];
    /// Asked when a player could spawn, and after a refusal again twice a second.
    "may_respawn(player: Player): (Refusal | boolean)?" Hook::MayRespawn(player) => [player];
    /// Where a player is to spawn. With no answer, or no room there, one of the level's spawns is taken.
    "choose_spawn(player: Player): (Place | vector)?" Hook::ChooseSpawn(player) => [player];
    /// A player has a new life.
    "on_spawn(player: Player)" Hook::Spawn(player) => [player];
    /// A player asks to change teams, and the teams' balance allows it.
    "on_choose_team(player: Player, team: Team): (Refusal | boolean)?" Hook::ChooseTeam(player, team) => [player, team];
    /// A player asks for another class.
    "on_choose_class(player: Player, class: ClassName): (Refusal | boolean)?" Hook::ChooseClass(player, class) => [player, class];
    /// Damage is about to be dealt, before any defence. Return another amount to change it, or 0 to stop it.
    "on_damage(hit: Hit): number?" Hook::Damage(harm) => [harm];
    /// A character is about to lose its last health, after all defences. Return another amount, or 0, to save it.
    "on_dying(hit: Hit): number?" Hook::Dying(harm) => [harm];
    /// A player has died. Kills, deaths and assists are counted already.
    "on_death(death: Death)" Hook::Death(ref death) => [record!(host, {
        victim: death.victim,
        killer: death.killer,
        killer_team: death.killer_team,
        betrayal: death.betrayal,
        suicide: death.suicide,
        assists: death.assists.clone(),
        cause: host.rules().cause_name(death.cause),
    })];
    /// Only in an entity's or a class's own script: one has been made, or has a new life.
    "on_create(entity: Entity)" Hook::Create(entity) => [entity];
    /// Only in an entity's or a class's own script: called for each of them in each tick.
    "on_update(entity: Entity, seconds: number)" Hook::Update(entity) => [entity, crate::convert::Ticks(1)];
    /// A plain entity or an NPC has lost its last health.
    "on_destroy(entity: Entity, by: Player?)" Hook::Destroy { entity, by } => [entity, player_of(by)];
    /// A living character's feet have come into a zone. An NPC has no `player`.
    "on_enter(player: Player?, zone: Place, body: Entity)" Hook::Enter(who, zone) => [who.player, zone, who.entity];
    /// It has walked out of the zone, died or gone.
    "on_exit(player: Player?, zone: Place, body: Entity)" Hook::Exit(who, zone) => [who.player, zone, who.entity];
    /// A living character has come within the `touch` of a plain entity that is not attached to another.
    "on_touch(player: Player?, entity: Entity, body: Entity)" Hook::Touch(who, entity) => [who.player, entity, who.entity];
    /// A player begins to use a marker that this script has shown.
    "may_use(player: Player, name: string): (Refusal | boolean)?" Hook::MayUse(player, ref name) => [player, name.as_str()];
    /// A player has used a marker that this script has shown.
    "on_use(player: Player, name: string): (Refusal | boolean)?" Hook::Use(player, ref name) => [player, name.as_str()];
    /// A player is about to use a prop, such as a door.
    "on_interact(player: Player, prop: PropName): (Refusal | boolean)?" Hook::Interact(player, ref name) => [player, name.as_str()];
    /// A player is about to take a pickup, a weapon or items from the ground.
    "on_collect(player: Player, thing: Entity): (Refusal | boolean)?" Hook::Collect(player, thing) => [player, thing];
    /// A player has made a choice that is not locked, in a menu that this script has shown.
    "on_choose(player: Player, menu: string, choice: string): (Refusal | boolean)?"
    Hook::Choose { player, ref menu, ref choice } => [player, menu.as_str(), choice.as_str()];
    /// One of the game's own actions has passed its gate, cost and cooldown. The request is the client's word.
    "on_action(player: Player, action: ActionName, request: Request): (Refusal | boolean)?"
    Hook::Action { player, action, subject, detail, target } => [
        player,
        host.rules().actions().name(action),
        record!(host, { subject: subject, detail: detail, target: target })
    ];
    /// A player sends chat, or one of the game's own messages. If this refuses, nobody gets it.
    "on_message(player: Player, action: ActionName, body: string): (Refusal | boolean)?"
    Hook::Message { player, action, ref body } => [
        player,
        host.rules().actions().name(action),
        Value::String(host.lua().create_string(body)?)
    ];
    /// A timer that this script started has run out.
    "on_timer(name: string, subject: any)" Hook::Timer { ref name, ref subject } => [name.as_str(), subject.as_ref()];
    /// Not a name of its own: the function that an outcome's `call` names is given these.
    "call(target: Entity?, instigator: Entity?)"
    Hook::Call { target, instigator } => [target.map(|it| it.entity), instigator.map(|it| it.entity)];
}

/// Those that a script returns under their own names.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    HOOKS.iter().map(HookDef::name).filter(|it| *it != CALL)
}

fn player_of(who: Option<Actor>) -> Option<PlayerId> {
    who?.player
}

impl ToScript for Harm {
    fn write(self, host: &Host) -> Result<Value> {
        Ok(record!(host, {
            victim: self.victim.player,
            body: self.victim.entity,
            attacker: player_of(self.by),
            source: self.by.map(|it| it.entity),
            amount: self.amount,
            cause: host.rules().cause_name(self.cause),
            headshot: self.headshot,
        }))
    }
}

/// Reads what a hook returned, by the type that it is declared to return.
pub(crate) fn answer(hook: &Hook, returned: Value, host: &Host) -> Result<Answer> {
    let def = &HOOKS[index_of(hook)];
    let answer = match (def.declaration.rsplit_once("): ").map(|(_, it)| it), returned) {
        (None, _) | (_, Value::Nil) => Ok(Answer::Pass),
        (Some("number?"), it) => f32::read(it, host).map(Answer::Amount),
        (Some("(Place | vector)?"), it) => {
            Position::read(it, host).map(|it| Answer::Place(it.0, it.1.unwrap_or_default()))
        }
        (_, Value::Boolean(true)) => Ok(Answer::Pass),
        (_, Value::Boolean(false)) => {
            Ok(Answer::Refuse(Blocker::new(BlockerKind::Mode, host.rules().mode())))
        }
        (_, it) => Blocker::read(it, host).map(Answer::Refuse),
    };
    within(answer, || format!("what `{}` returned", def.name()))
}
