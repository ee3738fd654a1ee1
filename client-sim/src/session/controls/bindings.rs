//! The controls that a game binds keys, buttons and touches to, and what each does.

use gavel_protocol::Buttons;
use gavel_sim::defs::{Menu, Verb};
use serde::Serialize;

use self::Does::{Hold, Once, While};

/// Every control, with its usual key as a `KeyboardEvent.code`, or `Mouse0`, `WheelUp` and the like.
pub const CONTROLS: &[(&str, &str)] = &[
    ("forward", "KeyW"),
    ("left", "KeyA"),
    ("back", "KeyS"),
    ("right", "KeyD"),
    ("sprint", "ShiftLeft"),
    ("jump", "Space"),
    ("crouch", "KeyC"),
    ("crawl", "KeyZ"),
    ("slide", "KeyX"),
    ("vault", "KeyV"),
    ("climb", "KeyB"),
    ("fire", "Mouse0"),
    ("aim", "Mouse2"),
    ("block", "KeyQ"),
    ("reload", "KeyR"),
    ("melee", "KeyF"),
    ("ability_1", "Digit1"),
    ("ability_2", "Digit2"),
    ("ability_3", "Digit3"),
    ("ability_4", "Digit4"),
    ("ability_5", "Digit5"),
    ("ability_6", "Digit6"),
    ("throw_1", "KeyG"),
    ("throw_2", "KeyH"),
    ("use", "KeyE"),
    ("weapon_1", "Digit7"),
    ("weapon_2", "Digit8"),
    ("weapon_3", "Digit9"),
    ("weapon_4", "Digit0"),
    ("next_weapon", "WheelDown"),
    ("previous_weapon", "WheelUp"),
    ("holster", "KeyU"),
    ("discard", "KeyN"),
    ("action_1", "BracketLeft"),
    ("action_2", "BracketRight"),
    ("action_3", "Semicolon"),
    ("action_4", "Quote"),
    ("inventory", "KeyI"),
    ("journal", "KeyJ"),
    ("map", "KeyM"),
    ("pause", "Escape"),
    ("settings", "KeyO"),
    ("photo", "KeyP"),
    ("confirm", "Enter"),
    ("give_up", "KeyL"),
];

pub const ABILITIES: &[&str] =
    &["ability_1", "ability_2", "ability_3", "ability_4", "ability_5", "ability_6"];
pub const EXTRAS: &[&str] = &["action_1", "action_2", "action_3", "action_4"];

/// What a binding does. Where it has several controls, each has its place among them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Does {
    /// Forward, left, back and right.
    Walk,
    Hold(Verb, Buttons),
    /// The place is the intent's subject.
    Once(Verb),
    /// One action as the control goes down, and another as it comes up.
    While(Verb, Verb),
    Crawl,
    Menu(Menu),
    Use,
    Ability,
    Weapon,
    Throwable,
    /// Keeps the throwable whose control is down from being thrown.
    Lower,
    Extra,
    /// The previous player, the next, and nobody.
    Follow,
}

/// When a binding applies. Of a control's bindings that do, the one whose case is first here wins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    InCutscene,
    Watching,
    Dead,
    Hiding,
    Throwing,
    Carrying,
    /// The weapon in hand has a guard, and no sights to aim down.
    Guarded,
    Always,
}

#[derive(Debug)]
pub struct Binding {
    pub controls: &'static [&'static str],
    pub label: &'static str,
    pub does: Does,
    pub when: When,
}

const fn bind(controls: &'static [&'static str], label: &'static str, does: Does) -> Binding {
    Binding { controls, label, does, when: When::Always }
}

impl Binding {
    const fn when(self, when: When) -> Self {
        Self { when, ..self }
    }
}

const BLOCK: Does = Hold(Verb::Block, Buttons::BLOCK);
const PEEK: Does = While(Verb::Peek, Verb::StopPeeking);
const HOLD_BREATH: Does = While(Verb::HoldBreath, Verb::ReleaseBreath);

/// By the headings of the list of controls.
pub static GROUPS: &[(&str, &[Binding])] = &[
    (
        "Move",
        &[
            bind(&["forward", "left", "back", "right"], "Walk", Does::Walk),
            bind(&["sprint"], "Sprint", Hold(Verb::Sprint, Buttons::SPRINT)),
            bind(&["jump"], "Jump", Hold(Verb::Jump, Buttons::JUMP)),
            bind(&["crouch"], "Crouch", Hold(Verb::Crouch, Buttons::CROUCH)),
            bind(&["crawl"], "Crawl, or get up", Does::Crawl),
            bind(&["slide"], "Slide", Once(Verb::Slide)),
            bind(&["vault"], "Vault", Once(Verb::Vault)),
            bind(&["climb"], "Climb", Once(Verb::Climb)),
        ],
    ),
    (
        "Fight",
        &[
            bind(&["fire"], "Attack", Hold(Verb::Fire, Buttons::FIRE)),
            bind(&["aim"], "Aim", Hold(Verb::Aim, Buttons::AIM)),
            bind(&["block"], "Block", BLOCK),
            bind(&["aim"], "Block, with a melee weapon", BLOCK).when(When::Guarded),
            bind(&["reload"], "Reload", Once(Verb::Reload)),
            bind(&["melee"], "Melee", Once(Verb::Melee)),
            bind(ABILITIES, "Ability; hold to charge, again to cancel", Does::Ability),
            bind(&["throw_1", "throw_2"], "Hold, then let go to throw", Does::Throwable),
            bind(&["aim"], "Call off a throw", Does::Lower).when(When::Throwing),
        ],
    ),
    (
        "Handle",
        &[
            bind(&["use"], "Use, talk, take, lift, sit, hide", Does::Use),
            bind(&["weapon_1", "weapon_2", "weapon_3", "weapon_4"], "Weapon", Does::Weapon),
            bind(&["next_weapon", "previous_weapon"], "Next or previous weapon", Once(Verb::Cycle)),
            bind(&["holster"], "Put the weapon away", Once(Verb::Unequip)),
            bind(&["discard"], "Discard the weapon", Once(Verb::Discard)),
            bind(&["fire"], "Let go to throw a load", Does::Throwable).when(When::Carrying),
            bind(&["block"], "Peek, while hiding", PEEK).when(When::Hiding),
            bind(&["sprint"], "Hold breath, while hiding", HOLD_BREATH).when(When::Hiding),
            bind(EXTRAS, "The game's own actions", Does::Extra),
        ],
    ),
    (
        "Menus",
        &[
            bind(&["inventory"], "Inventory", Does::Menu(Menu::Inventory)),
            bind(&["journal"], "Journal", Does::Menu(Menu::Journal)),
            bind(&["map"], "Map", Does::Menu(Menu::Map)),
            bind(&["pause"], "Pause, class and team", Does::Menu(Menu::Pause)),
            bind(&["settings"], "Game settings", Does::Menu(Menu::Settings)),
            bind(&["photo"], "Photo mode", Does::Menu(Menu::Photo)),
        ],
    ),
    (
        "Match",
        &[
            bind(&["confirm"], "Skip a cutscene", Once(Verb::SkipCutscene)).when(When::InCutscene),
            bind(&["confirm"], "Join, while watching", Once(Verb::Play)).when(When::Watching),
            bind(&["confirm"], "Respawn", Once(Verb::Respawn)).when(When::Dead),
            bind(&["give_up"], "Give up a trial", Once(Verb::LeaveTrial)),
            bind(&["left", "right", "forward"], "Watch previous, next, all", Does::Follow)
                .when(When::Watching),
        ],
    ),
];

pub fn all() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Does {
    /// The actions that it gives, apart from those that `use` is offered.
    pub fn verbs(self) -> Vec<Verb> {
        match self {
            Self::Walk => vec![Verb::Walk],
            Hold(verb, _) | Once(verb) => vec![verb],
            While(down, up) => vec![down, up],
            Self::Crawl => vec![Verb::Crawl, Verb::StopCrawling],
            Self::Menu(menu) => <[Verb; 2]>::from(menu.verbs()).to_vec(),
            Self::Use => vec![Verb::Interact, Verb::Hold, Verb::Release],
            Self::Ability => vec![Verb::UseAbility, Verb::CancelAbility],
            Self::Weapon => vec![Verb::Equip],
            Self::Throwable => vec![Verb::AimThrowable, Verb::Throw],
            Self::Lower => vec![Verb::LowerThrowable],
            Self::Extra | Self::Follow => Vec::new(),
        }
    }
}

/// One line of a list of the controls. A control has several where its meaning depends on the moment.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ControlHelp {
    pub group: &'static str,
    pub label: &'static str,
    pub controls: &'static [&'static str],
    /// The actions of the gating table that it gives.
    pub actions: Vec<&'static str>,
}

pub fn control_help() -> Vec<ControlHelp> {
    let line = |group, &Binding { label, controls, does, .. }| {
        let actions = does.verbs().into_iter().map(Verb::name).collect();
        ControlHelp { group, label, controls, actions }
    };
    GROUPS.iter().flat_map(|&(group, all)| all.iter().map(move |it| line(group, it))).collect()
}
