//! The numbers by which C knows Rust's values. A number never changes its meaning.

use gavel_client_sim::{
    session::{CameraMode, Status, Transport},
    view::Trait,
};
use gavel_protocol::{Buttons, EntityKind, MatchStage};
use gavel_sim::{Matter, defs::Posture};

/// An enum that has a constant for every variant.
pub(crate) trait Numbered: Sized {
    fn number(self) -> u32;
    fn from_number(number: u32) -> Option<Self>;
}

/// A row is `CONSTANT = number => value`. An `enum` with a variant that has no row does not compile.
macro_rules! constants {
    (
        $(enum $enum:ident { $($(#[$doc:meta])* $name:ident = $number:literal => $variant:ident,)* })*
        $(const $list:ident: $type:ty { $($(#[$about:meta])* $item:ident = $code:literal => $value:expr,)* })*
    ) => {
        exported! {
            $($($(#[$doc])* pub const $name: u32 = $number;)*)*
            $($($(#[$about])* pub const $item: u32 = $code;)*)*
        }

        $(impl Numbered for $enum {
            fn number(self) -> u32 {
                match self { $(Self::$variant => $name,)* }
            }

            fn from_number(number: u32) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|it| it.number() == number)
            }
        })*

        $(pub(crate) const $list: &[(u32, $type)] = &[$(($item, $value)),*];)*
    };
}

constants! {
    enum Status {
        /// Finding the server, shaking hands, or downloading the game.
        GAVEL_STATUS_CONNECTING = 0 => Connecting,
        GAVEL_STATUS_PLAYING = 1 => Playing,
        /// For good. If the client had joined, what it last knew can still be read.
        GAVEL_STATUS_CLOSED = 2 => Closed,
        /// The connection was lost, and the client is making another. What it last knew can still be
        /// read, and `close_reason` says what happened. When it plays again, `new_game` is set.
        GAVEL_STATUS_RESUMING = 3 => Resuming,
        /// The server has been silent for a quarter of a second, and may yet go on. Only a client that
        /// joined by `url` is told so.
        GAVEL_STATUS_WAITING = 4 => Waiting,
    }
    enum Transport {
        /// QUIC, or WebSocket where UDP is blocked.
        GAVEL_TRANSPORT_AUTO = 0 => Auto,
        GAVEL_TRANSPORT_QUIC = 1 => Quic,
        GAVEL_TRANSPORT_WEB_SOCKET = 2 => WebSocket,
    }
    enum CameraMode {
        /// Above the level, with nobody to follow.
        GAVEL_CAMERA_OVERVIEW = 0 => Overview,
        GAVEL_CAMERA_FIRST_PERSON = 1 => FirstPerson,
        /// Photo mode.
        GAVEL_CAMERA_FREE = 2 => Free,
        GAVEL_CAMERA_CUTSCENE = 3 => Cutscene,
        /// Around the place where the player died.
        GAVEL_CAMERA_DEAD = 4 => Dead,
        /// Behind the player whom a spectator follows.
        GAVEL_CAMERA_FOLLOWING = 5 => Following,
    }
    enum EntityKind {
        GAVEL_ENTITY_CHARACTER = 0 => Character,
        GAVEL_ENTITY_PICKUP = 1 => Pickup,
        /// A weapon that lies in the world.
        GAVEL_ENTITY_WEAPON = 2 => Weapon,
        GAVEL_ENTITY_PROJECTILE = 3 => Projectile,
        /// A lasting area, which stands on its position.
        GAVEL_ENTITY_AREA = 4 => Area,
        /// A thing that can be broken.
        GAVEL_ENTITY_OBJECT = 5 => Object,
        /// Items that lie in the world.
        GAVEL_ENTITY_STACK = 6 => Stack,
        /// An object that can be lifted.
        GAVEL_ENTITY_LOOSE = 7 => Loose,
        /// One that the game defines, and that is none of the above.
        GAVEL_ENTITY_PLAIN = 8 => Plain,
    }
    enum Posture {
        GAVEL_POSTURE_STANDING = 0 => Standing,
        GAVEL_POSTURE_CROUCHING = 1 => Crouching,
        GAVEL_POSTURE_CRAWLING = 2 => Crawling,
        GAVEL_POSTURE_SITTING = 3 => Sitting,
    }
    enum MatchStage {
        /// Nobody has a pawn.
        GAVEL_STAGE_LOBBY = 0 => Lobby,
        /// Play that does not count.
        GAVEL_STAGE_WARM_UP = 1 => WarmUp,
        GAVEL_STAGE_PLAY = 2 => Play,
        GAVEL_STAGE_RESULTS = 3 => Results,
    }
    enum Matter {
        /// What a level is made of.
        GAVEL_MATTER_SOLID = 0 => Solid,
        /// Solid, and drawn as the sky.
        GAVEL_MATTER_SKY = 1 => Sky,
        /// Stops bodies alone, and is not drawn.
        GAVEL_MATTER_CLIP = 2 => Clip,
        GAVEL_MATTER_LAVA = 3 => Lava,
        GAVEL_MATTER_SLIME = 4 => Slime,
        GAVEL_MATTER_WATER = 5 => Water,
        /// Drawn, and stops nothing.
        GAVEL_MATTER_DECOR = 6 => Decor,
        /// Solid, and not drawn.
        GAVEL_MATTER_UNSEEN = 7 => Unseen,
    }
    enum Trait {
        /// A class or a team that players may choose.
        GAVEL_TRAIT_PLAYABLE = 1 => Playable,
        /// An ability whose intent needs a `target`.
        GAVEL_TRAIT_NEEDS_TARGET = 2 => NeedsTarget,
        /// An ability that an event starts, and no intent.
        GAVEL_TRAIT_TRIGGERED = 4 => Triggered,
        /// An item that can be used.
        GAVEL_TRAIT_USABLE = 8 => Usable,
        /// An item that can be equipped.
        GAVEL_TRAIT_WEARABLE = 16 => Wearable,
        /// A prop that is the subject of `Action.Dialogue.Start`.
        GAVEL_TRAIT_TALKS = 32 => Talks,
        /// A prop that is the subject of `Action.Puzzle.Use`.
        GAVEL_TRAIT_PUZZLE = 64 => Puzzle,
        /// A prop that is the subject of `Action.Move.Sit`.
        GAVEL_TRAIT_SEAT = 128 => Seat,
        /// A prop that is the subject of `Action.Hide.Enter`.
        GAVEL_TRAIT_HIDING_PLACE = 256 => HidingPlace,
        /// A plain entity that stops bodies or sight.
        GAVEL_TRAIT_SOLID = 512 => Solid,
    }
    const BUTTONS: Buttons {
        GAVEL_BUTTON_SPRINT = 1 => Buttons::SPRINT,
        GAVEL_BUTTON_CROUCH = 2 => Buttons::CROUCH,
        GAVEL_BUTTON_JUMP = 4 => Buttons::JUMP,
        GAVEL_BUTTON_FIRE = 8 => Buttons::FIRE,
        GAVEL_BUTTON_AIM = 16 => Buttons::AIM,
        GAVEL_BUTTON_BLOCK = 32 => Buttons::BLOCK,
    }
    // Each with its name in the rules.
    const TABLES: &str {
        /// The tables of definitions. In each, ids count from 0.
        GAVEL_TABLE_ACTIONS = 0 => "actions",
        GAVEL_TABLE_ABILITIES = 1 => "abilities",
        GAVEL_TABLE_AREAS = 2 => "areas",
        GAVEL_TABLE_ATTRIBUTES = 3 => "attributes",
        GAVEL_TABLE_CLASSES = 4 => "classes",
        GAVEL_TABLE_CUES = 5 => "cues",
        GAVEL_TABLE_EFFECTS = 6 => "effects",
        /// The variables, of which flags are one sort.
        GAVEL_TABLE_FLAGS = 7 => "variables",
        GAVEL_TABLE_ITEMS = 8 => "items",
        GAVEL_TABLE_LOOSE = 9 => "loose",
        GAVEL_TABLE_PHASES = 10 => "phases",
        GAVEL_TABLE_PICKUPS = 11 => "pickups",
        GAVEL_TABLE_PROJECTILES = 12 => "projectiles",
        GAVEL_TABLE_PROPS = 13 => "props",
        GAVEL_TABLE_STATES = 14 => "states",
        GAVEL_TABLE_TEAMS = 15 => "teams",
        GAVEL_TABLE_WEAPONS = 16 => "weapons",
        GAVEL_TABLE_DAMAGE_TYPES = 17 => "damage_types",
        /// The kinds of plain entity.
        GAVEL_TABLE_ENTITIES = 18 => "entities",
        GAVEL_TABLE_EQUIPMENT_SLOTS = 19 => "equipment_slots",
        /// The events that the game declares.
        GAVEL_TABLE_EVENTS = 20 => "events",
        GAVEL_TABLE_SLOTS = 21 => "slots",
        GAVEL_TABLE_TAGS = 22 => "tags",
        GAVEL_TABLE_TEXTS = 23 => "texts",
    }
    // Each with its `name`.
    const EVENTS: &str {
        /// Read its `name`, and its `fields` or `json`. Treat a kind that you do not know in the same way.
        GAVEL_EVENT_OTHER = 0 => "",
        /// `intent` was carried out.
        GAVEL_EVENT_ACCEPTED = 1 => "accepted",
        /// The action `cause` was refused for `blockers`, and `text` is the first one's sentence. `intent`
        /// is `GAVEL_NONE` for a held control or a message.
        GAVEL_EVENT_REFUSED = 2 => "refused",
        /// A life began.
        GAVEL_EVENT_SPAWNED = 3 => "spawned",
        GAVEL_EVENT_JUMPED = 4 => "jumped",
        GAVEL_EVENT_LANDED = 5 => "landed",
        /// `definition` is the ability, here and in the next two.
        GAVEL_EVENT_ABILITY_STARTED = 6 => "ability_started",
        GAVEL_EVENT_ABILITY_COMMITTED = 7 => "ability_committed",
        GAVEL_EVENT_ABILITY_ENDED = 8 => "ability_ended",
        /// A ray of `cause` was cast from `position` to `end`. If it met a `surface`, `direction`
        /// points out of that.
        GAVEL_EVENT_TRACED = 9 => "traced",
        /// `entity` lost `amount` of health to `cause`, by the doing of `by_entity`. If it has a
        /// `direction`, that points out of the body at `position`.
        GAVEL_EVENT_DAMAGED = 10 => "damaged",
        /// The same, for `amount` gained of the pool `definition`.
        GAVEL_EVENT_RESTORED = 11 => "restored",
        /// The kill feed: `player` was killed by `by_player` with `cause`.
        GAVEL_EVENT_DIED = 12 => "died",
        /// `definition` is the pickup.
        GAVEL_EVENT_COLLECTED = 13 => "collected",
        /// Show or play the cue `definition` at `position`, or on `entity`. It is `by_entity`'s, and
        /// may have a `direction`, a `surface` and an `extent`.
        GAVEL_EVENT_CUE = 14 => "cue",
        /// `player` said `text` by the action `cause`. A body that is not text is whole only in `json`.
        GAVEL_EVENT_MESSAGE = 15 => "message",
        /// One that the game declares: `definition` is of `GAVEL_TABLE_EVENTS`. Read its `fields`.
        GAVEL_EVENT_GAME = 16 => "game",
        /// The own character launched the projectile `definition` from `position` along `direction`, at
        /// `amount` metres a second. It is already among the entities.
        GAVEL_EVENT_LAUNCHED = 17 => "launched",
    }
}
