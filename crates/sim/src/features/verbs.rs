//! The actions that the simulation itself carries out, each with its mechanics.

use gavel_protocol::{ActionId, DefId, Intent};

use super::{
    carrying, cutscenes, dialogue, inventory, menus, pickups, props, puzzles, stealth, trials,
    weapons,
};
use crate::{
    character::{Mechanics, verbs as body},
    world::verbs as room,
};

macro_rules! verbs {
    ($($(#[$doc:meta])* $verb:ident = $name:literal => $mechanics:path,)*) => {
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
        }
    };
}

verbs! {
    /// Held: the input's `forward` and `right`.
    Walk = "Action.Move.Walk" => Mechanics::NotAnIntent,
    /// Held.
    Sprint = "Action.Move.Sprint" => Mechanics::NotAnIntent,
    /// Held.
    Crouch = "Action.Move.Crouch" => Mechanics::NotAnIntent,
    /// Held, or an intent.
    Jump = "Action.Move.Jump" => body::JUMP,
    /// Held, or an intent for one pull of the trigger: attacks with the weapon in hand.
    Fire = "Action.Weapon.Fire" => weapons::FIRE,
    /// Held.
    Aim = "Action.Weapon.Aim" => Mechanics::NotAnIntent,
    /// Held.
    Block = "Action.Weapon.Block" => Mechanics::NotAnIntent,
    Reload = "Action.Weapon.Reload" => weapons::RELOAD,
    /// Strikes with the melee weapon, in hand or not.
    Melee = "Action.Weapon.Melee" => weapons::MELEE,
    /// The subject is a `WeaponId`.
    Equip = "Action.Weapon.Equip" => weapons::EQUIP,
    Unequip = "Action.Weapon.Unequip" => weapons::UNEQUIP,
    /// The subject is 0 for the next weapon and 1 for the previous.
    Cycle = "Action.Weapon.Cycle" => weapons::CYCLE,
    /// Throws away the weapon in hand.
    Discard = "Action.Weapon.Discard" => weapons::DISCARD,
    /// The subject is 0 for the first throwable carried and 1 for the second.
    AimThrowable = "Action.Throwable.Aim" => carrying::AIM_THROW,
    Throw = "Action.Throwable.Throw" => carrying::THROW,
    LowerThrowable = "Action.Throwable.Lower" => carrying::LOWER_THROW,
    /// The subject is an `AbilityId`; some abilities need a target.
    UseAbility = "Action.Ability.Use" => body::USE_ABILITY,
    /// The subject is an `AbilityId`.
    CancelAbility = "Action.Ability.Cancel" => body::CANCEL_ABILITY,
    /// The gate of triggered and passive abilities. No intent can ask for it.
    TriggerAbility = "Action.Ability.Trigger" => Mechanics::NotAnIntent,
    /// Takes the target, or with none the nearest item. Touching an item passes this gate too.
    PickUp = "Action.PickUp" => pickups::PICK_UP,
    /// The subject is a `PropId`.
    Interact = "Action.Interact.Instant" => props::INTERACT,
    /// The subject is a `PropId`. It goes on until the use is done, or released.
    Hold = "Action.Interact.Hold" => props::HOLD,
    Release = "Action.Interact.Release" => props::RELEASE,
    /// The subject is a `PropId`.
    StartDialogue = "Action.Dialogue.Start" => dialogue::START,
    /// The subject is the step's number, and the detail the choice's id.
    Reply = "Action.Dialogue.Reply" => dialogue::REPLY,
    LeaveDialogue = "Action.Dialogue.Leave" => dialogue::LEAVE,
    /// The subject is a `PropId`.
    UsePuzzle = "Action.Puzzle.Use" => puzzles::USE,
    /// The detail is the answer, as `PuzzleView::guess` gives it.
    Guess = "Action.Puzzle.Guess" => puzzles::GUESS,
    LeavePuzzle = "Action.Puzzle.Leave" => puzzles::LEAVE,
    LeaveTrial = "Action.Trial.Leave" => trials::LEAVE,
    /// A vote.
    SkipCutscene = "Action.Cutscene.Skip" => cutscenes::SKIP,
    Respawn = "Action.Match.Respawn" => room::RESPAWN,
    /// The subject is a `ClassId`, for the next life.
    ChooseClass = "Action.Match.ChooseClass" => room::CHOOSE_CLASS,
    /// The subject is a `TeamId`.
    ChooseTeam = "Action.Match.ChooseTeam" => room::CHOOSE_TEAM,
    /// Given as a message.
    Chat = "Action.Chat.All" => Mechanics::NotAnIntent,
    /// Given as a message.
    TeamChat = "Action.Chat.Team" => Mechanics::NotAnIntent,
    /// Leaves play to watch.
    Spectate = "Action.Match.Spectate" => room::SPECTATE,
    /// Stops watching, and plays.
    Play = "Action.Match.Play" => room::PLAY,
    Crawl = "Action.Move.Crawl" => body::CRAWL,
    StopCrawling = "Action.Move.StopCrawling" => body::STOP_CRAWLING,
    /// The subject is a `PropId`.
    Sit = "Action.Move.Sit" => props::SIT,
    StandUp = "Action.Move.StandUp" => props::STAND_UP,
    /// Crosses what is straight ahead.
    Vault = "Action.Traversal.Vault" => body::VAULT,
    /// Gets onto what is straight ahead.
    Climb = "Action.Traversal.Climb" => body::CLIMB,
    Slide = "Action.Traversal.Slide" => body::SLIDE,
    /// The subject is a `PropId`.
    Hide = "Action.Hide.Enter" => stealth::HIDE,
    Unhide = "Action.Hide.Exit" => stealth::UNHIDE,
    Peek = "Action.Hide.Peek" => stealth::PEEK,
    StopPeeking = "Action.Hide.StopPeeking" => stealth::STOP_PEEKING,
    HoldBreath = "Action.HoldBreath" => stealth::HOLD_BREATH,
    ReleaseBreath = "Action.ReleaseBreath" => stealth::RELEASE_BREATH,
    OpenInventory = "Action.Inventory.Open" => menus::OPEN,
    CloseInventory = "Action.Inventory.Close" => menus::CLOSE,
    /// The subject is an `ItemId`, here and in the next four.
    EquipItem = "Action.Inventory.Equip" => inventory::EQUIP,
    UnequipItem = "Action.Inventory.Unequip" => inventory::UNEQUIP,
    /// The detail is how many; 0 is a stack.
    DiscardItem = "Action.Inventory.Discard" => inventory::DISCARD,
    /// A consumable closes the inventory, and passes `Consume` too.
    UseItem = "Action.Inventory.UseItem" => inventory::USE_ITEM,
    Consume = "Action.Consumable.Use" => inventory::CONSUME,
    /// Lifts the target, or with none the nearest loose object.
    Grab = "Action.Grab.PhysicsObject" => carrying::GRAB,
    Drop = "Action.Grab.Drop" => carrying::DROP,
    OpenJournal = "Action.Journal.Open" => menus::OPEN,
    CloseJournal = "Action.Journal.Close" => menus::CLOSE,
    OpenMap = "Action.Map.Open" => menus::OPEN,
    CloseMap = "Action.Map.Close" => menus::CLOSE,
    OpenPause = "Action.Pause.Open" => menus::OPEN,
    ClosePause = "Action.Pause.Close" => menus::CLOSE,
    OpenSettings = "Action.Settings.Open" => menus::OPEN,
    CloseSettings = "Action.Settings.Close" => menus::CLOSE,
    /// The subject is a position in `Preference::ALL`, and the detail is 1 for on or 0 for off.
    ChangeSetting = "Action.Settings.Change" => menus::CHANGE_SETTING,
    EnterPhotoMode = "Action.PhotoMode.Enter" => menus::OPEN,
    ExitPhotoMode = "Action.PhotoMode.Exit" => menus::CLOSE,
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
