//! The actions that the simulation itself carries out, each with its feature and its mechanics.

use gavel_protocol::{AbilityId, ActionId, Buttons, DefId, Intent, PropId, WeaponId};

use super::{
    Feature, carrying, cutscenes, dialogue, hud, inventory, menus, pickups, props, puzzles, trials,
    weapons,
};
use crate::{
    Character, Cover, Traversal,
    character::Mechanics::{self, ForPlayer, NotAnIntent, Predicted, Queued, Served},
    world::verbs as room,
};

macro_rules! verbs {
    ($(
        $(#[$doc:meta])* $verb:ident = $name:literal $(in $($feature:ident)|+)? => $mechanics:expr,
    )*) => {
        /// An action with mechanics behind it. These have the same ids in every game; the
        /// gating table's other actions follow them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Verb {
            $($(#[$doc])* $verb,)*
        }

        impl Verb {
            pub const ALL: &[Self] = &[$(Self::$verb),*];

            /// Its name in the gating table.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$verb => $name,)* }
            }

            pub(crate) const fn mechanics(self) -> Mechanics {
                match self { $(Self::$verb => $mechanics,)* }
            }

            /// It comes up only in a game that uses one of these, or with none in every game.
            pub(crate) const fn features(self) -> &'static [Feature] {
                match self { $(Self::$verb => &[$($(Feature::$feature),+)?],)* }
            }
        }
    };
}

verbs! {
    /// Held: the input's `forward` and `right`.
    Walk = "Action.Move.Walk" => NotAnIntent,
    /// Held.
    Sprint = "Action.Move.Sprint" => NotAnIntent,
    /// Held.
    Crouch = "Action.Move.Crouch" => NotAnIntent,
    /// Held, or an intent.
    Jump = "Action.Move.Jump" => Predicted(|me, _, cx| me.ask_jump(cx)),
    /// Held, or an intent for one pull of the trigger: attacks with the weapon in hand.
    Fire = "Action.Weapon.Fire" in Weapons => Predicted(|me, _, cx| me.attack(cx)),
    /// Held.
    Aim = "Action.Weapon.Aim" in Weapons => NotAnIntent,
    /// Held.
    Block = "Action.Weapon.Block" in Weapons => NotAnIntent,
    Reload = "Action.Weapon.Reload" in Weapons => Predicted(|me, _, cx| me.reload(cx)),
    /// Strikes with the melee weapon, in hand or not.
    Melee = "Action.Weapon.Melee" in Weapons => Predicted(|me, _, cx| me.strike(cx)),
    /// The subject is a `WeaponId`.
    Equip = "Action.Weapon.Equip" in Weapons =>
        Predicted(|me, it, cx| me.equip(WeaponId(it.subject), cx)),
    Unequip = "Action.Weapon.Unequip" in Weapons =>
        Predicted(|me, _, cx| me.swap(Verb::Unequip, None, cx)),
    /// The subject is 0 for the next weapon and 1 for the previous.
    Cycle = "Action.Weapon.Cycle" in Weapons =>
        Predicted(|me, it, cx| me.cycle(it.subject == 0, cx)),
    /// Throws away the weapon in hand.
    Discard = "Action.Weapon.Discard" in Weapons =>
        Served(Character::ask_to_discard, weapons::discard),
    /// The subject is 0 for the first throwable carried and 1 for the second.
    AimThrowable = "Action.Throwable.Aim" in Weapons | Carrying => Predicted(carrying::aim),
    Throw = "Action.Throwable.Throw" in Weapons | Carrying => Predicted(carrying::let_fly),
    LowerThrowable = "Action.Throwable.Lower" in Weapons | Carrying => Predicted(carrying::lower),
    /// The subject is an `AbilityId`; some abilities need a target. With the detail
    /// [`Intent::RELEASE`], it lets go of one that is being held.
    UseAbility = "Action.Ability.Use" in Abilities =>
        Predicted(|me, it, cx| match it.detail {
            Intent::RELEASE => me.release_ability(AbilityId(it.subject), cx),
            _ => me.use_ability(AbilityId(it.subject), it.target, cx),
        }),
    /// The subject is an `AbilityId`.
    CancelAbility = "Action.Ability.Cancel" in Abilities =>
        Predicted(|me, it, cx| me.cancel_ability(AbilityId(it.subject), cx)),
    /// The gate of triggered and passive abilities. No intent can ask for it.
    TriggerAbility = "Action.Ability.Trigger" in Abilities => NotAnIntent,
    /// Takes the target, or with none the nearest item. Touching an item passes this gate too.
    PickUp = "Action.PickUp" in Pickups => Queued(Character::passes_gate_living, pickups::request),
    /// The subject is a `PropId`.
    Interact = "Action.Interact.Instant" in Props =>
        Served(|me, it, cx| me.ask_to_use(*it, cx), props::interact),
    /// The subject is a `PropId`. It goes on until the use is done, or released.
    Hold = "Action.Interact.Hold" in Props => Predicted(|me, it, cx| me.take_hold(it, cx)),
    Release = "Action.Interact.Release" in Props => Predicted(Character::let_go),
    /// The subject is a `PropId`.
    StartDialogue = "Action.Dialogue.Start" in Dialogue =>
        ForPlayer(Character::may_start_scene, dialogue::start),
    /// The subject is the step's number, and the detail the choice's id.
    Reply = "Action.Dialogue.Reply" in Dialogue =>
        ForPlayer(Character::passes_gate_living, dialogue::reply),
    LeaveDialogue = "Action.Dialogue.Leave" in Dialogue =>
        ForPlayer(Character::ask_to_leave_scene, dialogue::leave),
    /// The subject is a `PropId`.
    UsePuzzle = "Action.Puzzle.Use" in Puzzles =>
        ForPlayer(Character::may_start_scene, puzzles::open),
    /// The detail is the answer, as `PuzzleView::guess` gives it.
    Guess = "Action.Puzzle.Guess" in Puzzles =>
        ForPlayer(Character::passes_gate_living, puzzles::guess),
    LeavePuzzle = "Action.Puzzle.Leave" in Puzzles =>
        ForPlayer(Character::ask_to_leave_scene, puzzles::leave),
    LeaveTrial = "Action.Trial.Leave" in Trials =>
        ForPlayer(Character::ask_to_leave_scene, trials::leave),
    /// A vote.
    SkipCutscene = "Action.Cutscene.Skip" in Cutscenes =>
        ForPlayer(Character::passes_gate_living, cutscenes::vote_to_skip),
    Respawn = "Action.Match.Respawn" => room::RESPAWN,
    /// The subject is a `ClassId`, for the next life.
    ChooseClass = "Action.Match.ChooseClass" => room::CHOOSE_CLASS,
    /// The subject is a `TeamId`.
    ChooseTeam = "Action.Match.ChooseTeam" => room::CHOOSE_TEAM,
    /// Given as a message.
    Chat = "Action.Chat.All" => NotAnIntent,
    /// Given as a message.
    TeamChat = "Action.Chat.Team" => NotAnIntent,
    /// Leaves play to watch.
    Spectate = "Action.Match.Spectate" => room::SPECTATE,
    /// Stops watching, and plays.
    Play = "Action.Match.Play" => room::PLAY,
    Crawl = "Action.Move.Crawl" => Predicted(|me, _, cx| me.crawl(cx)),
    StopCrawling = "Action.Move.StopCrawling" => Predicted(|me, _, cx| me.stop_crawling(cx)),
    /// The subject is a `PropId`.
    Sit = "Action.Move.Sit" in Props =>
        Predicted(|me, it, cx| me.occupy(PropId(it.subject), false, cx)),
    StandUp = "Action.Move.StandUp" in Props => Predicted(|me, _, cx| me.ask_to_vacate(false, cx)),
    /// Crosses what is straight ahead.
    Vault = "Action.Traversal.Vault" => Predicted(|me, _, cx| me.traverse(Traversal::Vault, cx)),
    /// Gets onto what is straight ahead.
    Climb = "Action.Traversal.Climb" => Predicted(|me, _, cx| me.traverse(Traversal::Climb, cx)),
    Slide = "Action.Traversal.Slide" => Predicted(|me, _, cx| me.traverse(Traversal::Slide, cx)),
    /// The subject is a `PropId`.
    Hide = "Action.Hide.Enter" in Stealth =>
        Predicted(|me, it, cx| me.occupy(PropId(it.subject), true, cx)),
    Unhide = "Action.Hide.Exit" in Stealth => Predicted(|me, _, cx| me.ask_to_vacate(true, cx)),
    Peek = "Action.Hide.Peek" in Stealth =>
        Predicted(|me, _, cx| me.take_cover(Cover::Peeking, cx)),
    StopPeeking = "Action.Hide.StopPeeking" in Stealth =>
        Predicted(|me, _, cx| me.ease_cover(Cover::Peeking, cx)),
    HoldBreath = "Action.HoldBreath" in Stealth =>
        Predicted(|me, _, cx| me.take_cover(Cover::HoldingBreath, cx)),
    ReleaseBreath = "Action.ReleaseBreath" in Stealth =>
        Predicted(|me, _, cx| me.ease_cover(Cover::HoldingBreath, cx)),
    OpenInventory = "Action.Inventory.Open" in Inventory => Predicted(Character::open_menu),
    CloseInventory = "Action.Inventory.Close" in Inventory => Predicted(Character::exit_state),
    /// The subject is an `ItemId`, here and in the next four.
    EquipItem = "Action.Inventory.Equip" in Inventory =>
        Served(Character::may_rearrange, inventory::equip),
    UnequipItem = "Action.Inventory.Unequip" in Inventory =>
        Served(Character::may_rearrange, inventory::unequip),
    /// The detail is how many; 0 is a stack.
    DiscardItem = "Action.Inventory.Discard" in Inventory =>
        Served(Character::may_rearrange, inventory::discard),
    /// A consumable closes the inventory, and passes `Consume` too.
    UseItem = "Action.Inventory.UseItem" in Inventory => Predicted(Character::use_item),
    Consume = "Action.Consumable.Use" in Inventory => Predicted(Character::use_item),
    /// Lifts the target, or with none the nearest loose object.
    Grab = "Action.Grab.PhysicsObject" in Carrying =>
        Queued(Character::may_grab, carrying::request),
    Drop = "Action.Grab.Drop" in Carrying => Predicted(|me, _, cx| me.drop_carried(cx)),
    OpenJournal = "Action.Journal.Open" in Journal => Predicted(Character::open_menu),
    CloseJournal = "Action.Journal.Close" in Journal => Predicted(Character::exit_state),
    OpenMap = "Action.Map.Open" in Map => Predicted(Character::open_menu),
    CloseMap = "Action.Map.Close" in Map => Predicted(Character::exit_state),
    OpenPause = "Action.Pause.Open" in Menus => Predicted(Character::open_menu),
    ClosePause = "Action.Pause.Close" in Menus => Predicted(Character::exit_state),
    OpenSettings = "Action.Settings.Open" in Menus => Predicted(Character::open_menu),
    CloseSettings = "Action.Settings.Close" in Menus => Predicted(Character::exit_state),
    /// The subject is a position in `Preference::ALL`, and the detail is 1 for on or 0 for off.
    ChangeSetting = "Action.Settings.Change" in Menus =>
        Served(Character::passes_gate, menus::change_setting),
    EnterPhotoMode = "Action.PhotoMode.Enter" in Menus => Predicted(Character::open_menu),
    ExitPhotoMode = "Action.PhotoMode.Exit" in Menus => Predicted(Character::exit_state),
    /// The detail is a `WidgetId`. It goes on until the use is done, or released.
    UseMarker = "Action.Marker.Use" in Scripts => hud::USE,
    ReleaseMarker = "Action.Marker.Release" in Scripts => hud::RELEASE,
    /// The detail is a menu's `WidgetId`, and the subject the place of the choice in it.
    Choose = "Action.Menu.Choose" in Scripts => hud::CHOOSE,
}

impl Verb {
    /// The same in every game.
    pub const fn id(self) -> ActionId {
        ActionId(self as u16)
    }

    /// An intent to do this.
    pub fn intent(self) -> Intent {
        Intent::new(self.id())
    }

    pub(crate) fn of(action: ActionId) -> Option<Self> {
        Self::ALL.get(action.index()).copied()
    }
}

impl Verb {
    /// The action by which each held control is known.
    pub const CONTROLS: [(Buttons, Self); 6] = [
        (Buttons::SPRINT, Self::Sprint),
        (Buttons::CROUCH, Self::Crouch),
        (Buttons::JUMP, Self::Jump),
        (Buttons::FIRE, Self::Fire),
        (Buttons::AIM, Self::Aim),
        (Buttons::BLOCK, Self::Block),
    ];
}
