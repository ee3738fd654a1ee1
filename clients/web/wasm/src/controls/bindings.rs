//! Which key does what. The page's list of keys and the HUD's hints are made from this table.

use gavel_protocol::Buttons;
use gavel_sim::defs::{Menu, Verb};
use serde::Serialize;
use tsify::Tsify;

use self::{
    ControlCommand as Page,
    Does::{Hold, Once, While},
};

pub const ABILITY_KEYS: &[&str] = &["Digit1", "Digit2", "Digit3", "Digit4", "Digit5", "Digit6"];
pub const EXTRA_KEYS: &[&str] = &["BracketLeft", "BracketRight", "Semicolon", "Quote"];

/// What a binding does. Where it has several keys, each has its place among them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Does {
    /// Forward, left, back and right.
    Walk,
    Hold(Verb, Buttons),
    /// The place is the intent's subject.
    Once(Verb),
    /// One action as the key goes down, and another as it comes up.
    While(Verb, Verb),
    Crawl,
    Menu(Menu),
    Use,
    Ability,
    Weapon,
    Throwable,
    /// Keeps the throwable whose key is down from being thrown.
    Lower,
    Extra,
    /// The previous player, the next, and nobody.
    Follow,
    /// The page does it.
    Page(ControlCommand),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ControlCommand {
    Chat,
    TeamChat,
    Scoreboard,
    Camera,
    Overlay,
    Keys,
    Turn,
}

/// When a binding applies. Of a key's bindings that do, the one whose case is first here wins.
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
    pub codes: &'static [&'static str],
    pub label: &'static str,
    pub does: Does,
    pub when: When,
}

const fn bind(codes: &'static [&'static str], label: &'static str, does: Does) -> Binding {
    Binding { codes, label, does, when: When::Always }
}

impl Binding {
    const fn when(self, when: When) -> Self {
        Self { when, ..self }
    }
}

const BLOCK: Does = Hold(Verb::Block, Buttons::BLOCK);
const PEEK: Does = While(Verb::Peek, Verb::StopPeeking);
const HOLD_BREATH: Does = While(Verb::HoldBreath, Verb::ReleaseBreath);

/// By the headings of the list of keys.
pub static GROUPS: &[(&str, &[Binding])] = &[
    (
        "Move",
        &[
            bind(&["KeyW", "KeyA", "KeyS", "KeyD"], "Walk", Does::Walk),
            bind(&["ArrowLeft", "ArrowRight"], "Turn", Does::Page(Page::Turn)),
            bind(&["ShiftLeft"], "Sprint", Hold(Verb::Sprint, Buttons::SPRINT)),
            bind(&["Space"], "Jump", Hold(Verb::Jump, Buttons::JUMP)),
            bind(&["KeyC"], "Crouch", Hold(Verb::Crouch, Buttons::CROUCH)),
            bind(&["KeyZ"], "Crawl, or get up", Does::Crawl),
            bind(&["KeyX"], "Slide", Once(Verb::Slide)),
            bind(&["KeyV"], "Vault", Once(Verb::Vault)),
            bind(&["KeyB"], "Climb", Once(Verb::Climb)),
        ],
    ),
    (
        "Fight",
        &[
            bind(&["Mouse0"], "Attack", Hold(Verb::Fire, Buttons::FIRE)),
            bind(&["Mouse2"], "Aim", Hold(Verb::Aim, Buttons::AIM)),
            bind(&["KeyQ"], "Block", BLOCK),
            bind(&["Mouse2"], "Block, with a melee weapon", BLOCK).when(When::Guarded),
            bind(&["KeyR"], "Reload", Once(Verb::Reload)),
            bind(&["KeyF"], "Melee", Once(Verb::Melee)),
            bind(ABILITY_KEYS, "Ability; hold to charge, again to cancel", Does::Ability),
            bind(&["KeyG", "KeyH"], "Hold, then let go to throw", Does::Throwable),
            bind(&["Mouse2"], "Call off a throw", Does::Lower).when(When::Throwing),
        ],
    ),
    (
        "Handle",
        &[
            bind(&["KeyE"], "Use, talk, take, lift, sit, hide", Does::Use),
            bind(&["Digit7", "Digit8", "Digit9", "Digit0"], "Weapon", Does::Weapon),
            bind(&["WheelDown", "WheelUp"], "Next or previous weapon", Once(Verb::Cycle)),
            bind(&["KeyU"], "Put the weapon away", Once(Verb::Unequip)),
            bind(&["KeyN"], "Discard the weapon", Once(Verb::Discard)),
            bind(&["Mouse0"], "Let go to throw a load", Does::Throwable).when(When::Carrying),
            bind(&["KeyQ"], "Peek, while hiding", PEEK).when(When::Hiding),
            bind(&["ShiftLeft"], "Hold breath, while hiding", HOLD_BREATH).when(When::Hiding),
            bind(EXTRA_KEYS, "The game's own actions", Does::Extra),
        ],
    ),
    (
        "Menus",
        &[
            bind(&["KeyI"], "Inventory", Does::Menu(Menu::Inventory)),
            bind(&["KeyJ"], "Journal", Does::Menu(Menu::Journal)),
            bind(&["KeyM"], "Map", Does::Menu(Menu::Map)),
            bind(&["Escape"], "Pause, class and team", Does::Menu(Menu::Pause)),
            bind(&["KeyO"], "Game settings", Does::Menu(Menu::Settings)),
            bind(&["KeyP"], "Photo mode", Does::Menu(Menu::Photo)),
            bind(&["Tab"], "Scoreboard", Does::Page(Page::Scoreboard)),
            bind(&["KeyT"], "Chat", Does::Page(Page::Chat)),
            bind(&["KeyY"], "Team chat", Does::Page(Page::TeamChat)),
        ],
    ),
    (
        "Match",
        &[
            bind(&["Enter"], "Skip a cutscene", Once(Verb::SkipCutscene)).when(When::InCutscene),
            bind(&["Enter"], "Join, while watching", Once(Verb::Play)).when(When::Watching),
            bind(&["Enter"], "Respawn", Once(Verb::Respawn)).when(When::Dead),
            bind(&["KeyL"], "Give up a trial", Once(Verb::LeaveTrial)),
            bind(&["KeyA", "KeyD", "KeyW"], "Watch previous, next, all", Does::Follow)
                .when(When::Watching),
        ],
    ),
    (
        "View",
        &[
            bind(&["KeyK"], "First person or top down", Does::Page(Page::Camera)),
            bind(&["Backquote"], "Network overlay", Does::Page(Page::Overlay)),
            bind(&["F1"], "Keys and options", Does::Page(Page::Keys)),
        ],
    ),
];

pub fn all() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

impl Does {
    /// The actions that it gives, apart from those that the use key is offered.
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
            Self::Page(Page::Chat) => vec![Verb::Chat],
            Self::Page(Page::TeamChat) => vec![Verb::TeamChat],
            Self::Extra | Self::Follow | Self::Page(_) => Vec::new(),
        }
    }
}

/// One line of the list of keys.
#[derive(Serialize, Tsify)]
pub struct ControlKey {
    group: &'static str,
    label: &'static str,
    /// `KeyboardEvent.code`s, and the mouse's.
    codes: Vec<&'static str>,
    /// The names by which the HUD asks for the first key.
    actions: Vec<&'static str>,
    /// The HUD asks for each key as this, a dot, and its place.
    series: Option<&'static str>,
    command: Option<ControlCommand>,
}

pub fn key_list() -> Vec<ControlKey> {
    let line = |group, binding: &Binding| ControlKey {
        group,
        label: binding.label,
        codes: binding.codes.to_vec(),
        actions: binding.does.verbs().into_iter().map(Verb::name).collect(),
        series: match binding.does {
            Does::Ability => Some("ability"),
            Does::Weapon => Some("weapon"),
            Does::Throwable => Some("throwable"),
            Does::Follow => Some("follow"),
            _ => None,
        },
        command: if let Does::Page(command) = binding.does { Some(command) } else { None },
    };
    GROUPS.iter().flat_map(|&(group, all)| all.iter().map(move |it| line(group, it))).collect()
}
