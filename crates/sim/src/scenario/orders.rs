//! What a step tells a character, or the world, to do.

use gavel_protocol::{
    Angle, Buttons, EntityKind, Input, Intent, MatchStage, PlayerId, Preference, stream::Message,
};
use glam::Vec3;

use super::{
    cast::{Scope, check_fit, facing, position},
    refusals::Refused,
    story,
};
use crate::{
    Directive, Rules, Spawn,
    data::{Fields, Value},
    defs::{Prefab, Verb},
    load::variables,
    movement::Body,
};

/// The short names that `do` takes, each with its subject.
const DEEDS: &[(&str, Verb, u16)] = &[
    ("fire", Verb::Fire, 0),
    ("melee", Verb::Melee, 0),
    ("reload", Verb::Reload, 0),
    ("jump", Verb::Jump, 0),
    ("unequip", Verb::Unequip, 0),
    ("next_weapon", Verb::Cycle, 0),
    ("previous_weapon", Verb::Cycle, 1),
    ("discard", Verb::Discard, 0),
    ("aim_throwable", Verb::AimThrowable, 0),
    ("aim_second_throwable", Verb::AimThrowable, 1),
    ("throw", Verb::Throw, 0),
    ("lower_throwable", Verb::LowerThrowable, 0),
    ("pick_up", Verb::PickUp, 0),
    ("release", Verb::Release, 0),
    ("grab", Verb::Grab, 0),
    ("drop", Verb::Drop, 0),
    ("respawn", Verb::Respawn, 0),
    ("spectate", Verb::Spectate, 0),
    ("play", Verb::Play, 0),
    ("release_marker", Verb::ReleaseMarker, 0),
];

pub(crate) fn short_actions() -> impl Iterator<Item = &'static str> {
    DEEDS.iter().map(|(name, ..)| *name)
}

type SubjectReader = fn(Value, &Rules) -> Option<u16>;

/// The keys whose value names an intent's subject.
const SHORTHANDS: &[(&str, Verb, SubjectReader)] = &[
    ("use", Verb::UseAbility, |name, rules| Some(name.id(&rules.abilities)?.0)),
    ("let_go", Verb::UseAbility, |name, rules| Some(name.id(&rules.abilities)?.0)),
    ("talk", Verb::StartDialogue, |name, rules| Some(name.id(&rules.props)?.0)),
    ("puzzle", Verb::UsePuzzle, |name, rules| Some(name.id(&rules.props)?.0)),
    ("cancel", Verb::CancelAbility, |name, rules| Some(name.id(&rules.abilities)?.0)),
    ("equip", Verb::Equip, |name, rules| Some(name.id(&rules.weapons)?.0)),
    ("interact", Verb::Interact, |name, rules| Some(name.id(&rules.props)?.0)),
    ("hold_on", Verb::Hold, |name, rules| Some(name.id(&rules.props)?.0)),
    ("choose_class", Verb::ChooseClass, |name, rules| Some(name.id(&rules.classes)?.0)),
    ("choose_team", Verb::ChooseTeam, |name, rules| Some(name.id(&rules.teams)?.0)),
];

/// The keys that give the subject of `do`.
const SUBJECTS: &[(&str, SubjectReader)] = &[
    ("subject", |number, _| number.integer()),
    ("prop", |name, rules| Some(name.id(&rules.props)?.0)),
    ("item", |name, rules| Some(name.id(&rules.items)?.0)),
    ("setting", |name, _| {
        name.choice(&Preference::ALL.iter().map(|it| it.key()).zip(0..).collect::<Vec<_>>())
    }),
];

/// Each control as its share of forward, of right and of the buttons.
const CONTROLS: &[(&str, (i8, i8, Buttons))] = &[
    ("forward", (127, 0, Buttons::NONE)),
    ("back", (-127, 0, Buttons::NONE)),
    ("right", (0, 127, Buttons::NONE)),
    ("left", (0, -127, Buttons::NONE)),
    ("sprint", (0, 0, Buttons::SPRINT)),
    ("crouch", (0, 0, Buttons::CROUCH)),
    ("jump", (0, 0, Buttons::JUMP)),
    ("fire", (0, 0, Buttons::FIRE)),
    ("aim", (0, 0, Buttons::AIM)),
    ("block", (0, 0, Buttons::BLOCK)),
];

pub(super) const STAGES: &[(&str, MatchStage)] = &[
    ("lobby", MatchStage::Lobby),
    ("warm_up", MatchStage::WarmUp),
    ("play", MatchStage::Play),
    ("results", MatchStage::Results),
];

pub(super) enum Order {
    /// For the character at this place in the cast.
    Character(usize, Task),
    World(Directive),
}

pub(super) enum Task {
    Teleport(Vec3),

    /// A directive about the character's player.
    Direct(Box<dyn Fn(PlayerId) -> Directive + Send + Sync>),
    Look(Gaze),
    /// The movement and the buttons, and the refusal that they must meet.
    Hold(Input, Option<Refused>),
    Ask(Ask),
    /// Without a refusal, it must be delivered.
    Send(Message, Option<Refused>),
    Leave,
}

#[derive(Clone, Copy)]
pub(super) enum Gaze {
    Level(Angle),
    Point(Vec3),
    Body(usize),
    Head(usize),
}

pub(super) struct Ask {
    pub intent: Intent,
    pub target: Option<Target>,
    /// Symbols, which only the open puzzle can turn into a detail.
    pub guess: Vec<String>,
    /// The name of a marker or of a menu's choice, which only the widgets that are shown can place.
    pub shown: Option<String>,
    /// Without it, the intent must be accepted.
    pub refused: Option<Refused>,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Character(usize),
    /// The nearest entity of this kind and definition.
    Item(EntityKind, u16),
}

/// What a character's entry in the cast orders.
pub(super) fn starting(entry: &Fields, who: usize, scope: Scope) -> Vec<Order> {
    // Pools are set on both sides of the effects: one may raise a maximum, or make invincible.
    let mut tasks = pools(entry.get("pools"), scope.rules);
    let effects = effects(entry.get("effects"), scope.rules);
    if !effects.is_empty() {
        tasks.extend(effects);
        tasks.extend(pools(entry.get("pools"), scope.rules));
    }
    tasks.extend(endowments(entry, scope.rules));
    tasks.extend(gaze(entry, scope).map(Task::Look));
    assign(tasks, who, entry.value(), scope)
}

/// A step's orders, in the order that they take effect.
pub(super) fn read(step: &Fields, scope: Scope) -> Vec<Order> {
    let rules = scope.rules;
    let mut orders = Vec::from_iter(placing(step.get("place"), rules));
    let stage = step.get("set_stage").choice(STAGES).map(Directive::SetStage);
    let phase = step.get("set_phase").id(&rules.phases).map(Directive::SetPhase);
    let round = step.get("set_round").integer().map(Directive::SetRound);
    if round.is_some() && scope.secrets.mode.rounds.is_none() {
        step.get("set_round").error("the mode has no rounds");
    }
    let clock = step.get("set_time_left").ticks(rules.tick_rate).map(Directive::SetTimeLeft);
    orders.extend([stage, phase, round, clock].into_iter().flatten().map(Order::World));

    let (who, teleport) = (scope.role(step.get("who")), step.get("teleport"));
    let mut tasks = Vec::new();
    if let Some(feet) = position(teleport, scope.secrets) {
        who.inspect(|&who| check_fit(teleport, scope.cast[who].class, feet, rules));
        tasks.push(Task::Teleport(feet));
    }
    tasks.extend(pools(step.get("set"), rules));
    tasks.extend(effects(step.get("apply"), rules));
    tasks.extend(endowments(step, rules));
    tasks.extend(facing(step.get("facing")).map(|yaw| Task::Look(Gaze::Level(yaw))));
    tasks.extend(gaze(step, scope).map(Task::Look));
    let (hold, ask) = (step.get("hold"), ask(step, scope));
    let mut refused = Refused::read(step.get("refused"), scope.rules);
    if let Some(message) = message(step.get("send"), rules) {
        tasks.push(Task::Send(message, refused.take_if(|_| ask.is_none())));
    }
    if hold.is_present() {
        tasks.push(Task::Hold(controls(hold), refused.take_if(|_| ask.is_none())));
    }
    match ask {
        Some((intent, target)) => {
            let intent =
                if step.has("let_go") { intent.with_detail(Intent::RELEASE) } else { intent };
            let guess = step.get("guess").symbols();
            let shown = step.get("use_marker").text().or(step.get("choose").text()).map(Into::into);
            tasks.push(Task::Ask(Ask { intent, target, guess, shown, refused }));
        }
        None if refused.is_some() && !intent_keys().any(|key| step.has(key)) => {
            step.get("refused")
                .error("`refused` needs an intent, `send` or `hold` in the same step");
        }
        None => {}
    }
    tasks.extend(step.get("leave").flag().filter(|&leaves| leaves).map(|_| Task::Leave));

    if !tasks.is_empty() {
        step.need("who");
    }
    orders.extend(who.map(|who| assign(tasks, who, step.value(), scope)).unwrap_or_default());
    orders
}

fn assign(tasks: Vec<Task>, who: usize, at: Value, scope: Scope) -> Vec<Order> {
    let role = &scope.cast[who];
    if !role.is_player && !tasks.is_empty() {
        at.error(format_args!("{:?} is no player, so it takes no orders", role.name));
    }
    tasks.into_iter().map(|task| Order::Character(who, task)).collect()
}

/// `{ pickup = "health", at = [0, 0, 0] }`, or the same with `weapon`, `area` or `loose`.
pub(super) fn placing(thing: Value, rules: &Rules) -> Option<Order> {
    let fields = thing.present_fields()?;
    let keys = ["pickup", "weapon", "area", "loose", "entity"].map(|key| fields.get(key));
    let [pickup, weapon, area, loose, entity] = keys;
    if keys.iter().filter(|it| it.is_present()).count() != 1 {
        thing.error("give one of `pickup`, `weapon`, `area`, `loose` and `entity`");
    }
    let team = fields.get("team").id(&rules.teams);
    let at = fields.get("at").point()?;
    if !area.is_present() && !entity.is_present() && Body::item_at(rules.level(), at).is_none() {
        thing.error("nothing can lie here: it is in a solid, or out of bounds");
    }
    let prefabs = [
        pickup.id(&rules.pickups).map(Prefab::Pickup),
        weapon.id(&rules.weapons).map(Prefab::Weapon),
        area.id(&rules.areas).map(Prefab::Area),
        loose.id(&rules.loose).map(Prefab::Loose),
        entity.id(&rules.entities).map(Prefab::Plain),
    ];
    let spawn = Spawn::new(prefabs.into_iter().flatten().next()?, at);
    Some(Order::World(Directive::Place(Spawn { team, ..spawn })))
}

/// `{ action = "Action.Chat.All", body = "hello" }`.
fn message(table: Value, rules: &Rules) -> Option<Message> {
    let fields = table.present_fields()?;
    let (action, body) = (fields.get("action").id(&rules.actions), fields.get("body").text());
    Some(Message::new(rules.actions.name(action?), body?))
}

fn pools(table: Value, rules: &Rules) -> Vec<Task> {
    let set = |entry: Value| {
        let pool = entry.key_id(&rules.attributes)?;
        if rules.attributes[pool].pool.is_none() {
            entry.error(format_args!("{:?} is a stat, which only effects change", entry.key()));
        }
        let value = entry.number()?;
        Some(direct(move |player| Directive::SetPool { player, pool, value }))
    };
    table.entries().filter_map(set).collect()
}

fn effects(names: Value, rules: &Rules) -> Vec<Task> {
    let effects = names.one_or_many().filter_map(|name| name.id(&rules.effects));
    effects.map(|effect| direct(move |player| Directive::ApplyEffect { player, effect })).collect()
}

/// The keys `flags`, `variables`, `give` and `enter`, which a character's entry and a step both have.
fn endowments(fields: &Fields, rules: &Rules) -> Vec<Task> {
    let words =
        variables::Vocabulary { texts: &rules.texts, teams: &rules.teams, rate: rules.tick_rate };
    let given = fields.get("flags").entries().chain(fields.get("variables").entries());
    let flags = given.filter_map(|entry| {
        let variable = entry.key_id(&rules.variables)?;
        let value = variables::source(entry, rules.variables[variable].value_type, words)?;
        Some(direct(move |it| Directive::SetVariable {
            player: Some(it),
            variable,
            value: value.clone(),
        }))
    });
    let items = fields.get("give").entries().filter_map(|entry| {
        let (item, count) = (entry.key_id(&rules.items)?, entry.integer()?);
        Some(direct(move |player| Directive::GiveItem { player, item, count }))
    });
    let states = fields.get("enter").one_or_many().filter_map(|name| name.id(&rules.states));
    let states = states.map(|state| direct(move |player| Directive::EnterState { player, state }));
    flags.chain(items).chain(states).collect()
}

fn direct(order: impl Fn(PlayerId) -> Directive + Send + Sync + 'static) -> Task {
    Task::Direct(Box::new(order))
}

fn gaze(fields: &Fields, scope: Scope) -> Option<Gaze> {
    let (look, head) = (fields.get("look"), fields.get("look_head"));
    if look.is_present() && head.is_present() {
        head.error("give `look` or `look_head`, not both");
    }
    let gaze = if look.is_list() {
        look.point().map(Gaze::Point)
    } else {
        scope.role(look).map(Gaze::Body)
    };
    gaze.or(scope.role(head).map(Gaze::Head))
}

fn controls(names: Value) -> Input {
    let held = names.one_or_many().filter_map(|name| name.choice(CONTROLS));
    held.fold(Input::default(), |input, (forward, right, buttons)| {
        let input =
            input.moving(input.forward.saturating_add(forward), input.right.saturating_add(right));
        input.holding(input.buttons | buttons)
    })
}

fn intent_keys() -> impl Iterator<Item = &'static str> {
    SHORTHANDS.iter().map(|(key, ..)| *key).chain([
        "do",
        "reply",
        "guess",
        "pick_up",
        "grab",
        "use_marker",
        "choose",
    ])
}

fn ask(step: &Fields, scope: Scope) -> Option<(Intent, Option<Target>)> {
    let rules = scope.rules;
    let (detail, target) = (step.get("detail"), step.get("target"));
    let subjects = SUBJECTS.iter().map(|(key, read)| (step.get(key), read));
    let subjects: Vec<_> = subjects.filter(|(value, _)| value.is_present()).collect();
    if let Some((second, _)) = subjects.get(1) {
        second.error("an intent has one subject");
    }
    let given: Vec<Value> =
        intent_keys().map(|key| step.get(key)).filter(|it| it.is_present()).collect();
    if given.len() > 1 {
        step.error("a step gives one intent; write a step for each");
    }
    let key = given.first().map(|it| it.key());
    for part in subjects.iter().map(|(value, _)| *value).chain([detail]) {
        if part.is_present() && key != Some("do") {
            part.error(format_args!("`{}` goes with `do`", part.key()));
        }
    }
    if target.is_present() && key.is_none_or(|key| key == "pick_up" || key == "grab") {
        target.error("`target` goes with an intent such as `use`");
    }
    let (value, target) = (*given.first()?, scope.role(target).map(Target::Character));
    if let Some((_, verb, subject)) = SHORTHANDS.iter().find(|(key, ..)| *key == value.key()) {
        return Some((verb.intent().with_subject(subject(value, rules)?), target));
    }
    if value.key() == "grab" {
        let object = Target::Item(EntityKind::Loose, value.id(&rules.loose)?.0);
        return Some((Verb::Grab.intent(), Some(object)));
    }
    if matches!(value.key(), "reply" | "guess") {
        return Some((story::intent(value, &scope.secrets.story)?, None));
    }
    let name = value.text()?;
    match value.key() {
        "use_marker" => return Some((Verb::UseMarker.intent(), None)),
        "choose" => return Some((Verb::Choose.intent(), None)),
        _ => {}
    }
    if value.key() == "pick_up" {
        let pickup = rules.pickups.id(name).map(|id| Target::Item(EntityKind::Pickup, id.0));
        let weapon = rules.weapons.id(name).map(|id| Target::Item(EntityKind::Weapon, id.0));
        if pickup.or(weapon).is_none() {
            let known = rules.pickups.names().chain(rules.weapons.names());
            value.unknown("pickup or weapon", name, known);
        }
        return Some((Verb::PickUp.intent(), pickup.or(weapon)));
    }
    let short = DEEDS.iter().find(|(short, ..)| *short == name);
    let short = short.map(|(_, verb, subject)| verb.intent().with_subject(*subject));
    let Some(intent) = short.or(rules.actions.id(name).map(Intent::new)) else {
        value.unknown("action", name, DEEDS.iter().map(|it| it.0).chain(rules.actions.names()));
        return None;
    };
    let subject = subjects.first().and_then(|(value, read)| read(*value, rules));
    let intent = intent.with_subject(subject.unwrap_or(intent.subject));
    Some((intent.with_detail(step.integer("detail")), target))
}
