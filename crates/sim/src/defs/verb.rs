//! The actions that the simulation itself carries out.

use gavel_protocol::{ActionId, DefId, Intent};

macro_rules! verbs {
    ($($(#[$doc:meta])* $verb:ident = $name:literal,)*) => {
        /// An action with mechanics behind it. These have the same ids in every game; the
        /// gating table's other actions follow them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Verb {
            $($(#[$doc])* $verb,)*
        }

        impl Verb {
            pub(crate) const ALL: &[Self] = &[$(Self::$verb),*];

            /// Its name in the gating table.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$verb => $name,)* }
            }
        }
    };
}

verbs! {
    /// Held: the input's `forward` and `right`.
    Walk = "Action.Move.Walk",
    /// Held.
    Sprint = "Action.Move.Sprint",
    /// Held.
    Crouch = "Action.Move.Crouch",
    /// Held, or an intent.
    Jump = "Action.Move.Jump",
    /// Held, or an intent for one pull of the trigger: attacks with the weapon in hand.
    Fire = "Action.Weapon.Fire",
    /// Held.
    Aim = "Action.Weapon.Aim",
    /// Held.
    Block = "Action.Weapon.Block",
    Reload = "Action.Weapon.Reload",
    /// Strikes with the melee weapon, in hand or not.
    Melee = "Action.Weapon.Melee",
    /// The subject is a `WeaponId`.
    Equip = "Action.Weapon.Equip",
    Unequip = "Action.Weapon.Unequip",
    /// The subject is 0 for the next weapon and 1 for the previous.
    Cycle = "Action.Weapon.Cycle",
    /// Throws away the weapon in hand.
    Discard = "Action.Weapon.Discard",
    /// The subject is 0 for the first throwable carried and 1 for the second.
    AimThrowable = "Action.Throwable.Aim",
    Throw = "Action.Throwable.Throw",
    LowerThrowable = "Action.Throwable.Lower",
    /// The subject is an `AbilityId`; some abilities need a target.
    UseAbility = "Action.Ability.Use",
    /// The subject is an `AbilityId`.
    CancelAbility = "Action.Ability.Cancel",
    /// The gate of triggered and passive abilities. No intent can ask for it.
    TriggerAbility = "Action.Ability.Trigger",
    /// Takes the target, or with none the nearest item. Touching an item passes this gate too.
    PickUp = "Action.PickUp",
    /// The subject is a `PropId`.
    Interact = "Action.Interact.Instant",
    /// The subject is a `PropId`. It goes on until the use is done, or released.
    Hold = "Action.Interact.Hold",
    Release = "Action.Interact.Release",
    /// The subject is a `PropId`.
    StartDialogue = "Action.Dialogue.Start",
    /// The subject is the step's number, and the detail the choice's id.
    Reply = "Action.Dialogue.Reply",
    LeaveDialogue = "Action.Dialogue.Leave",
    /// The subject is a `PropId`.
    UsePuzzle = "Action.Puzzle.Use",
    /// The detail is the answer, as `PuzzleView::guess` gives it.
    Guess = "Action.Puzzle.Guess",
    LeavePuzzle = "Action.Puzzle.Leave",
    LeaveTrial = "Action.Trial.Leave",
    /// A vote.
    SkipCutscene = "Action.Cutscene.Skip",
    Respawn = "Action.Match.Respawn",
    /// The subject is a `ClassId`, for the next life.
    ChooseClass = "Action.Match.ChooseClass",
    /// The subject is a `TeamId`.
    ChooseTeam = "Action.Match.ChooseTeam",
    /// Given as a message.
    Chat = "Action.Chat.All",
    /// Given as a message.
    TeamChat = "Action.Chat.Team",
    /// Leaves play to watch.
    Spectate = "Action.Match.Spectate",
    /// Stops watching, and plays.
    Play = "Action.Match.Play",
    Crawl = "Action.Move.Crawl",
    StopCrawling = "Action.Move.StopCrawling",
    /// The subject is a `PropId`.
    Sit = "Action.Move.Sit",
    StandUp = "Action.Move.StandUp",
    /// Crosses what is straight ahead.
    Vault = "Action.Traversal.Vault",
    /// Gets onto what is straight ahead.
    Climb = "Action.Traversal.Climb",
    Slide = "Action.Traversal.Slide",
    /// The subject is a `PropId`.
    Hide = "Action.Hide.Enter",
    Unhide = "Action.Hide.Exit",
    Peek = "Action.Hide.Peek",
    StopPeeking = "Action.Hide.StopPeeking",
    HoldBreath = "Action.HoldBreath",
    ReleaseBreath = "Action.ReleaseBreath",
    OpenInventory = "Action.Inventory.Open",
    CloseInventory = "Action.Inventory.Close",
    /// The subject is an `ItemId`, here and in the next four.
    EquipItem = "Action.Inventory.Equip",
    UnequipItem = "Action.Inventory.Unequip",
    /// The detail is how many; 0 is a stack.
    DiscardItem = "Action.Inventory.Discard",
    /// A consumable closes the inventory, and passes `Consume` too.
    UseItem = "Action.Inventory.UseItem",
    Consume = "Action.Consumable.Use",
    /// Lifts the target, or with none the nearest loose object.
    Grab = "Action.Grab.PhysicsObject",
    Drop = "Action.Grab.Drop",
    OpenJournal = "Action.Journal.Open",
    CloseJournal = "Action.Journal.Close",
    OpenMap = "Action.Map.Open",
    CloseMap = "Action.Map.Close",
    OpenPause = "Action.Pause.Open",
    ClosePause = "Action.Pause.Close",
    OpenSettings = "Action.Settings.Open",
    CloseSettings = "Action.Settings.Close",
    /// The subject is a position in `Preference::ALL`, and the detail is 1 for on or 0 for off.
    ChangeSetting = "Action.Settings.Change",
    EnterPhotoMode = "Action.PhotoMode.Enter",
    ExitPhotoMode = "Action.PhotoMode.Exit",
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

    /// Whether it is an action of a conversation, a puzzle, a trial or a cutscene.
    pub(crate) fn is_of_a_scene(self) -> bool {
        (Self::StartDialogue as u16..=Self::SkipCutscene as u16).contains(&(self as u16))
    }

    pub(crate) fn of(action: ActionId) -> Option<Self> {
        Self::ALL.get(action.index()).copied()
    }
}
