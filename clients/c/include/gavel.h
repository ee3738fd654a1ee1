// Gavel's client. docs/programmer/c-library.md is the manual.
// Generated from clients/c/src. To rewrite it: GAVEL_WRITE_HEADER=1 cargo test -p gavel-capi current
//
// Structs    Zero each one and set its `size` to its sizeof, whether you fill it or the library
//            does. Later versions add fields at the end; the library touches `size` bytes at most.
// Pointers   Each is null, or points to what its type and its stated length say. Strings are UTF-8
//            and end in NUL. The library keeps none of your pointers after a call.
// Ownership  You free clients, and nothing else. See GavelString for how long strings live.
// Threads    Any thread may use a client, and calls on one client take turns. No call may overlap
//            or follow its gavel_free. Each client has one thread of its own, and calls nothing back.
// Errors     A call that fails changes nothing, and gavel_last_error() says why.
// Units      Metres, seconds and radians.

#ifndef GAVEL_H
#define GAVEL_H

#include <stdint.h>

// Changes only when a program built with an older header would no longer work.
#define GAVEL_ABI_VERSION 1

// As the `detail` of `Action.Ability.Use`: let go of an ability that is being held.
#define GAVEL_DETAIL_RELEASE 1

// In place of the id of a player, a definition or an intent: there is none. No entity is 0.
#define GAVEL_NONE 4294967295

// The match is not over.
#define GAVEL_OUTCOME_OPEN 0

// `winner` is a player.
#define GAVEL_OUTCOME_PLAYER_WON 1

// `winner` is a team.
#define GAVEL_OUTCOME_TEAM_WON 2

#define GAVEL_OUTCOME_DRAW 3

// The players lost.
#define GAVEL_OUTCOME_LOST 4

// The panels of `gavel_get_panel`. docs/programmer/c-library.md lists their fields.
#define GAVEL_PANEL_PUZZLE 0

#define GAVEL_PANEL_TRIAL 1

#define GAVEL_PANEL_CUTSCENE 2

#define GAVEL_PANEL_JOURNAL 3

#define GAVEL_PANEL_MAP 4

#define GAVEL_PANEL_SETTINGS 5

#define GAVEL_PANEL_HUD 6

#define GAVEL_PANEL_SCOREBOARD 7

// Finding the server, shaking hands, or downloading the game.
#define GAVEL_STATUS_CONNECTING 0

#define GAVEL_STATUS_PLAYING 1

// For good. If the client had joined, what it last knew can still be read.
#define GAVEL_STATUS_CLOSED 2

// The connection was lost, and the client is making another. What it last knew can still be
// read, and `close_reason` says what happened. When it plays again, `new_game` is set.
#define GAVEL_STATUS_RESUMING 3

// The server has been silent for a quarter of a second, and may yet go on. Only a client that
// joined by `url` is told so.
#define GAVEL_STATUS_WAITING 4

// QUIC, or WebSocket where UDP is blocked.
#define GAVEL_TRANSPORT_AUTO 0

#define GAVEL_TRANSPORT_QUIC 1

#define GAVEL_TRANSPORT_WEB_SOCKET 2

// Above the level, with nobody to follow.
#define GAVEL_CAMERA_OVERVIEW 0

#define GAVEL_CAMERA_FIRST_PERSON 1

// Photo mode.
#define GAVEL_CAMERA_FREE 2

#define GAVEL_CAMERA_CUTSCENE 3

// Around the place where the player died.
#define GAVEL_CAMERA_DEAD 4

// Behind the player whom a spectator follows.
#define GAVEL_CAMERA_FOLLOWING 5

#define GAVEL_ENTITY_CHARACTER 0

#define GAVEL_ENTITY_PICKUP 1

// A weapon that lies in the world.
#define GAVEL_ENTITY_WEAPON 2

#define GAVEL_ENTITY_PROJECTILE 3

// A lasting area, which stands on its position.
#define GAVEL_ENTITY_AREA 4

// A thing that can be broken.
#define GAVEL_ENTITY_OBJECT 5

// Items that lie in the world.
#define GAVEL_ENTITY_STACK 6

// An object that can be lifted.
#define GAVEL_ENTITY_LOOSE 7

// One that the game defines, and that is none of the above.
#define GAVEL_ENTITY_PLAIN 8

#define GAVEL_POSTURE_STANDING 0

#define GAVEL_POSTURE_CROUCHING 1

#define GAVEL_POSTURE_CRAWLING 2

#define GAVEL_POSTURE_SITTING 3

// Nobody has a pawn.
#define GAVEL_STAGE_LOBBY 0

// Play that does not count.
#define GAVEL_STAGE_WARM_UP 1

#define GAVEL_STAGE_PLAY 2

#define GAVEL_STAGE_RESULTS 3

// What a level is made of.
#define GAVEL_MATTER_SOLID 0

// Solid, and drawn as the sky.
#define GAVEL_MATTER_SKY 1

// Stops bodies alone, and is not drawn.
#define GAVEL_MATTER_CLIP 2

#define GAVEL_MATTER_LAVA 3

#define GAVEL_MATTER_SLIME 4

#define GAVEL_MATTER_WATER 5

// Drawn, and stops nothing.
#define GAVEL_MATTER_DECOR 6

// Solid, and not drawn.
#define GAVEL_MATTER_UNSEEN 7

// A class or a team that players may choose.
#define GAVEL_TRAIT_PLAYABLE 1

// An ability whose intent needs a `target`.
#define GAVEL_TRAIT_NEEDS_TARGET 2

// An ability that an event starts, and no intent.
#define GAVEL_TRAIT_TRIGGERED 4

// An item that can be used.
#define GAVEL_TRAIT_USABLE 8

// An item that can be equipped.
#define GAVEL_TRAIT_WEARABLE 16

// A prop that is the subject of `Action.Dialogue.Start`.
#define GAVEL_TRAIT_TALKS 32

// A prop that is the subject of `Action.Puzzle.Use`.
#define GAVEL_TRAIT_PUZZLE 64

// A prop that is the subject of `Action.Move.Sit`.
#define GAVEL_TRAIT_SEAT 128

// A prop that is the subject of `Action.Hide.Enter`.
#define GAVEL_TRAIT_HIDING_PLACE 256

// A plain entity that stops bodies or sight.
#define GAVEL_TRAIT_SOLID 512

#define GAVEL_BUTTON_SPRINT 1

#define GAVEL_BUTTON_CROUCH 2

#define GAVEL_BUTTON_JUMP 4

#define GAVEL_BUTTON_FIRE 8

#define GAVEL_BUTTON_AIM 16

#define GAVEL_BUTTON_BLOCK 32

// The tables of definitions. In each, ids count from 0.
#define GAVEL_TABLE_ACTIONS 0

#define GAVEL_TABLE_ABILITIES 1

#define GAVEL_TABLE_AREAS 2

#define GAVEL_TABLE_ATTRIBUTES 3

#define GAVEL_TABLE_CLASSES 4

#define GAVEL_TABLE_CUES 5

#define GAVEL_TABLE_EFFECTS 6

// The variables, of which flags are one sort.
#define GAVEL_TABLE_FLAGS 7

#define GAVEL_TABLE_ITEMS 8

#define GAVEL_TABLE_LOOSE 9

#define GAVEL_TABLE_PHASES 10

#define GAVEL_TABLE_PICKUPS 11

#define GAVEL_TABLE_PROJECTILES 12

#define GAVEL_TABLE_PROPS 13

#define GAVEL_TABLE_STATES 14

#define GAVEL_TABLE_TEAMS 15

#define GAVEL_TABLE_WEAPONS 16

#define GAVEL_TABLE_DAMAGE_TYPES 17

// The kinds of plain entity.
#define GAVEL_TABLE_ENTITIES 18

#define GAVEL_TABLE_EQUIPMENT_SLOTS 19

// The events that the game declares.
#define GAVEL_TABLE_EVENTS 20

#define GAVEL_TABLE_SLOTS 21

#define GAVEL_TABLE_TAGS 22

#define GAVEL_TABLE_TEXTS 23

// Read its `name`, and its `fields` or `json`. Treat a kind that you do not know in the same way.
#define GAVEL_EVENT_OTHER 0

// `intent` was carried out.
#define GAVEL_EVENT_ACCEPTED 1

// The action `cause` was refused for `blockers`, and `text` is the first one's sentence. `intent`
// is `GAVEL_NONE` for a held control or a message.
#define GAVEL_EVENT_REFUSED 2

// A life began.
#define GAVEL_EVENT_SPAWNED 3

#define GAVEL_EVENT_JUMPED 4

#define GAVEL_EVENT_LANDED 5

// `definition` is the ability, here and in the next two.
#define GAVEL_EVENT_ABILITY_STARTED 6

#define GAVEL_EVENT_ABILITY_COMMITTED 7

#define GAVEL_EVENT_ABILITY_ENDED 8

// A ray of `cause` was cast from `position` to `end`. If it met a `surface`, `direction`
// points out of that.
#define GAVEL_EVENT_TRACED 9

// `entity` lost `amount` of health to `cause`, by the doing of `by_entity`. If it has a
// `direction`, that points out of the body at `position`.
#define GAVEL_EVENT_DAMAGED 10

// The same, for `amount` gained of the pool `definition`.
#define GAVEL_EVENT_RESTORED 11

// The kill feed: `player` was killed by `by_player` with `cause`.
#define GAVEL_EVENT_DIED 12

// `definition` is the pickup.
#define GAVEL_EVENT_COLLECTED 13

// Show or play the cue `definition` at `position`, or on `entity`. It is `by_entity`'s, and
// may have a `direction`, a `surface` and an `extent`.
#define GAVEL_EVENT_CUE 14

// `player` said `text` by the action `cause`. A body that is not text is whole only in `json`.
#define GAVEL_EVENT_MESSAGE 15

// One that the game declares: `definition` is of `GAVEL_TABLE_EVENTS`. Read its `fields`.
#define GAVEL_EVENT_GAME 16

// The own character launched the projectile `definition` from `position` along `direction`, at
// `amount` metres a second. It is already among the entities.
#define GAVEL_EVENT_LAUNCHED 17

// One connection to a server, and what it showed at the last poll.
typedef struct GavelClient GavelClient;

// `GAVEL_OK` or a `GAVEL_ERROR_*`. Later versions may add errors.
typedef int32_t GavelResult;

// 1 for yes, and 0 for no.
typedef uint32_t GavelBool;

// Where to connect, and as whom. Set `url`, or else `host`, `port` and `cert_sha256`.
typedef struct {
    uint32_t size;
    // The server's UDP port: `quic_port` in its /info.
    uint32_t port;
    // A host name or an IP address, without brackets or a port. Of a name's addresses the first
    // IPv4 one is used, or else the first.
    const char *host;
    // The player's name. A room shows up to 32 characters of it.
    const char *name;
    // `cert_sha256` from the server's /info: 64 hex digits. If null, the certificate must be valid
    // for `host` and lead to one of the system's roots.
    const char *cert_sha256;
    // The class to play. If null or empty, the game chooses.
    const char *class_name;
    // A folder to keep levels in, so that each is downloaded once. If null or empty, none is kept.
    const char *cache_folder;
    // 1 to watch, until the intent `Action.Match.Play`.
    GavelBool spectator;
    // 1 to give up when the connection is lost. With 0 it tries for a minute to resume.
    GavelBool never_resume;
    // The room to join. If null or empty: the token's, or else any that has a place.
    const char *room;
    // A join token, for a server that needs one. It may be null or empty.
    const char *token;
    // The server's HTTP address, such as "http://localhost:7780". The port and the certificate are
    // found from it, afresh for each connection.
    const char *url;
    // The `secret` of an earlier run's frame, to take the same seat. It may be null or empty.
    const char *secret;
    // With `url`: a `GAVEL_TRANSPORT_*`.
    uint32_t transport;
} GavelOptions;

// The controls that are held.
typedef struct {
    uint32_t size;
    // From -1, full speed back, to 1. A diagonal is no faster.
    float forward;
    // From -1, full speed to the left, to 1.
    float right;
    // Any finite angle. 0 faces -Z, and it grows to the left.
    float yaw;
    // From -pi/2, straight down, to pi/2.
    float pitch;
    // `GAVEL_BUTTON_*`, or-ed together.
    uint32_t buttons;
    // `forward` goes along -Z and `right` along X, whichever way the pawn faces.
    GavelBool top_down;
} GavelInput;

// UTF-8 that ends in NUL. It is never null, and is empty if there is nothing to say. The library
// owns it, and it lives until the client's next `gavel_poll` or `gavel_free`.
typedef const char *GavelString;

// Metres, right-handed, with Y up. This struct never grows.
typedef struct {
    float x;
    float y;
    float z;
} GavelVec3;

// Something that a player reads. This struct never grows.
typedef struct {
    // What to look up to show it in another language.
    GavelString key;
    // The author's words.
    GavelString text;
} GavelText;

// How the connection stands, where the camera is, and how much there is to read.
typedef struct {
    uint32_t size;
    // A `GAVEL_STATUS_*`.
    uint32_t status;
    // Once closed: a key such as "room_full" or "no_answer". docs/programmer/c-library.md lists them.
    GavelString close_reason;
    // The same, for a player to read.
    GavelString close_message;
    // 1 in the first frame of a game, and of each reload: read the definitions and the triangles
    // again, and forget the ids of the old ones.
    GavelBool new_game;
    // The own player, or `GAVEL_NONE` until it has joined.
    uint32_t player;
    // The own pawn's entity, or 0. `eye`, `yaw` and `pitch` are its own, or without one the camera's.
    uint32_t pawn;
    GavelVec3 eye;
    float yaw;
    float pitch;
    // The pawn has just spawned or teleported: turn the controls to `yaw` and `pitch`.
    GavelBool camera_cut;
    // The camera has left the body, for photo mode: draw the own pawn too.
    GavelBool camera_free;
    uint32_t entity_count;
    uint32_t prop_count;
    uint32_t event_count;
    uint32_t player_count;
    uint32_t variable_count;
    uint32_t widget_count;
    // The camera to draw with, for the living, the dead and spectators alike. A `GAVEL_CAMERA_*`.
    uint32_t camera_mode;
    GavelVec3 camera_position;
    float camera_yaw;
    float camera_pitch;
    // The entity that it looks out of or follows, or 0. Hide it only in first person.
    uint32_t camera_entity;
    // How many entities have gone since the last poll. See `gavel_get_left`.
    uint32_t left_count;
    // The 90th percentile of recent round trips, or -1.
    float round_trip;
    // The `GAVEL_TRANSPORT_*` in use, or 0.
    uint32_t transport;
    // `close_message` in its two parts: for the player, and for a developer or from an admin.
    GavelText close_sentence;
    GavelString close_detail;
    // The room's name, once it has joined.
    GavelString room;
    // Keep it as you would a password. With it in its options, a later run takes the same seat.
    GavelString secret;
    // The camera has jumped to its place, so do not blend from the last frame.
    GavelBool camera_jumped;
    uint32_t answer_count;
} GavelFrame;

// A request to do something once. docs/designer/gating.md lists the actions, and what each takes.
typedef struct {
    uint32_t size;
    // The action's id. It is read only if `action_name` is null.
    uint32_t action;
    // Such as "Action.Weapon.Reload".
    const char *action_name;
    // Which one, where the action needs it: the id of an ability or an item, for instance.
    uint32_t subject;
    // An entity, or 0.
    uint32_t target;
    // A second number, for the few actions that need one.
    uint32_t detail;
    // In place of `subject`: the name of an ability, a weapon, an item, a prop, a class or a team.
    // With it, an ability that needs a target and has none takes the one nearest the crosshair.
    const char *subject_name;
} GavelIntent;

// What an id stands for.
typedef struct {
    uint32_t size;
    // `GAVEL_TRAIT_*`, or-ed together.
    uint32_t traits;
    // Its name in the game's data, by which to choose a model or a sound.
    GavelString name;
    // What players call it.
    GavelText title;
    // Of an item.
    GavelText description;
    // The box around an area, a loose object, a plain entity, a projectile or a prop.
    GavelVec3 extent;
    // How far from the eye a prop can be used.
    float reach;
    // Its `meta` table as a JSON object, or empty.
    GavelString meta;
} GavelDefinition;

// The value of a variable, or of an event's field.
typedef struct {
    uint32_t size;
    // Of a position.
    GavelVec3 position;
    // A flag as 0 or 1; a number; a deadline's seconds left; or the id of a text, a player, an
    // entity or a team. An entity that the client cannot see is 0.
    double number;
    // The variable's or the field's name in the game's data.
    GavelString name;
    // "flag", "integer", "number", "text", "position", "player", "entity", "team" or "deadline".
    // A field that only has words, such as a cause, is a "name".
    GavelString kind;
    // In words. Only a "text" has a key.
    GavelText text;
    // What has the variable: "room", "team", "player" or "entity". Empty for a field.
    GavelString holder_kind;
    // The id of that team, player or entity, or `GAVEL_NONE`.
    uint32_t holder;
} GavelValue;

// The own character, as predicted.
typedef struct {
    uint32_t size;
    GavelBool alive;
    // The open menu, if any: "inventory", "journal", "map", "pause", "settings" or "photo".
    GavelString menu;
    // While under way: "vault", "climb" or "slide".
    GavelString traversal;
    // In a hiding place: "breathing", "holdingbreath" or "peeking".
    GavelString cover;
    // While dead: how long until `Action.Match.Respawn` is allowed. Otherwise -1.
    float respawn_in;
    // A `GAVEL_POSTURE_*`.
    uint32_t posture;
    // The prop that is its seat or hiding place, or `GAVEL_NONE`.
    uint32_t occupies;
    // The share of a full breath that is left to hold.
    float breath;
    // In beats a minute.
    float heart_rate;
    // The loose object in its arms, or `GAVEL_NONE`.
    uint32_t carrying;
    // That object is aimed, ready to be thrown.
    GavelBool carrying_raised;
    // The item being used, or `GAVEL_NONE`.
    uint32_t using_item;
    // How long that use's stage has left, or -1.
    float using_ends_in;
    uint32_t free_slots;
    uint32_t bar_count;
    uint32_t ability_count;
    uint32_t effect_count;
    uint32_t weapon_count;
    uint32_t stack_count;
    // How far the ability or weapon that is being held is charged, from 0 to 1. Otherwise -1.
    float charge;
    // How far from the aim the next shot of the weapon in hand may stray, in radians.
    float spread;
} GavelHud;

// A run of indices. This struct never grows.
typedef struct {
    uint32_t first;
    uint32_t count;
} GavelRange;

// What the use key would do, with a prop or with a thing on the ground.
typedef struct {
    uint32_t size;
    // `GAVEL_NONE` unless it is about a prop.
    uint32_t prop;
    // Such as "Talk". For a prop's `use`: the author's words, or else the prop's name.
    GavelText text;
    // The `action`, `subject` and `target` of the intent that asks for it.
    uint32_t action;
    uint32_t subject;
    // For a held use, which `Action.Interact.Release` gives up: how long it takes. Otherwise -1.
    float hold;
    // While it is being held: from 0 to 1. Otherwise -1.
    float progress;
    // Why it would be refused, for `gavel_get_blocker`.
    GavelRange blockers;
    // "use", "talk", "puzzle", "sit", "stand_up", "hide", "unhide", "take", "lift" or "drop".
    // Empty if there is nothing to do, and then so is the rest.
    GavelString interaction;
    // What players call the prop or the thing.
    GavelText object;
    uint32_t target;
    // The intent's `detail`, which names a marker.
    uint32_t detail;
    // The action that gives up a held use, or `GAVEL_NONE`.
    uint32_t release;
} GavelPrompt;

// What is being said to the player.
typedef struct {
    uint32_t size;
    // `GAVEL_NONE` if the player is in no conversation, and then the rest is empty.
    uint32_t prop;
    GavelText speaker;
    GavelText text;
    // The name of one of your assets, if any.
    GavelString picture;
    // The `subject` of an `Action.Dialogue.Reply`.
    uint32_t step;
    // With none, all that is left is `Action.Dialogue.Leave`.
    uint32_t choice_count;
} GavelDialogue;

// The game, and where its match stands.
typedef struct {
    uint32_t size;
    // A `GAVEL_STAGE_*`.
    uint32_t stage;
    // The game's name, such as "arena".
    GavelString game;
    // How long the stage has left, or -1 if its clock is not running.
    float ends_in;
    uint32_t phase;
    // How many matches have reached play in this room.
    uint32_t number;
    // 0 if there is none.
    int32_t score_limit;
    // A `GAVEL_OUTCOME_*`.
    uint32_t outcome;
    uint32_t winner;
    uint32_t team_count;
    uint32_t tick_rate;
    // The corners of the play volume.
    GavelVec3 level_min;
    GavelVec3 level_max;
    // From 1, or 0 if no round is being played.
    uint32_t round;
    // "freeze", "live" or "over".
    GavelString round_stage;
    // How long that stage has left, or -1.
    float round_ends_in;
    // Whether the clock has been given more time.
    GavelBool overtime;
    // Whether the teams have swapped sides.
    GavelBool swapped;
    // The name of the mode that is played.
    GavelString mode;
    // The name of the level's file, without its folder and extension. Choose the art by it.
    GavelString level_name;
    // 32 hex digits that change with the level's shapes.
    GavelString level_hash;
} GavelMatch;

// The connection's delays, and its counters, which only grow.
typedef struct {
    uint32_t size;
    // How far commands run ahead of the snapshots: a round trip and a margin. -1 until known.
    float input_lead;
    // Snapshots applied.
    uint64_t snapshots;
    // Snapshots that were duplicates, or that a newer one had overtaken.
    uint64_t stale_snapshots;
    // Messages refused as malformed.
    uint64_t decode_errors;
    // Times that the view differed from the server's checksum of it.
    uint64_t state_mismatches;
    // Received since joining.
    uint64_t payload_bytes;
    // Events pushed out because 4,096 were waiting for a poll.
    uint64_t dropped_events;
    // Levels that were not in the cache folder.
    uint64_t levels_downloaded;
    // Ticks of input made.
    uint64_t commands;
    // Times that the server's answer differed from the prediction.
    uint64_t corrections;
    // How far others are drawn in the past.
    float view_delay;
} GavelStats;

// A thing in the world, where it should be drawn.
typedef struct {
    uint32_t size;
    // Each life of a player is a new entity.
    uint32_t id;
    // A `GAVEL_ENTITY_*`.
    uint32_t kind;
    // What it is: a `GAVEL_TABLE_*`, and in `definition` an id of that table.
    uint32_t table;
    uint32_t definition;
    // The player whose pawn it is, or `GAVEL_NONE`.
    uint32_t player;
    // Or `GAVEL_NONE`.
    uint32_t team;
    // A character's feet.
    GavelVec3 position;
    // In metres a second.
    GavelVec3 velocity;
    // The box of a body or a plain entity, which stands on `position`. Zero for any other.
    GavelVec3 extent;
    float yaw;
    float pitch;
    // A `GAVEL_POSTURE_*`.
    uint32_t posture;
    // Rounded up, so that only the dead show 0.
    uint32_t health;
    uint32_t max_health;
    // The weapon in its hands, or `GAVEL_NONE`.
    uint32_t weapon;
    // The loose object in its arms, or `GAVEL_NONE`.
    uint32_t carrying;
    // It has the state with id n if bit n % 32 of `states[n / 32]` is set. For ids from 128
    // up, see `gavel_get_entity_ids`.
    uint32_t states[4];
    // The same, of effects.
    uint32_t effects[4];
    // The entity that it is attached to, or 0. `position` is still in the world.
    uint32_t parent;
    // The player who owns a plain entity, a projectile or a pet, or `GAVEL_NONE`.
    uint32_t owner;
    // Of a character: "standing", "crouching", "prone", "seated", "airborne", "sliding",
    // "climbing", "stunned" or "dead".
    GavelString stance;
    // Of a character: "ready", "aiming", "blocking", "throwing", "reloading", "casting",
    // "reaching" or "carrying".
    GavelString hands;
    // 1 in the first frame that has it, and again in a frame with `new_game`.
    GavelBool entered;
    // It is on the player's side.
    GavelBool ally;
    // Its player's name, or what players call one of its kind. Show it as plain text.
    GavelString name;
    // The name of its definition, and that one's `meta` table as a JSON object, or empty.
    GavelString definition_name;
    GavelString meta;
    // The names of its team and of the weapon in its hands, or empty.
    GavelString team_name;
    GavelString weapon_name;
    // What a character is in the middle of: "ability", "attack", "reload", "item", or empty. A gun's
    // shot is over at once, and is a `GAVEL_EVENT_TRACED`.
    GavelString action;
    // The name of that ability, weapon or item.
    GavelString action_name;
    // "wind_up", "channel" or "recovery".
    GavelString action_stage;
    // From 0 to 1 over all its stages, or while it is held, over its charge.
    float action_progress;
    // How long that takes in all.
    float action_seconds;
} GavelEntity;

// A door, a lift or the like, where it should be drawn. Its index is its id.
typedef struct {
    uint32_t size;
    GavelBool visible;
    GavelVec3 position;
    GavelVec3 scale;
    // A quaternion: x, y, z, w.
    float rotation[4];
    // The name of the state that it is at, if any.
    GavelString state;
    // The name of the state that it is on its way to, if any.
    GavelString heading;
    // A JSON array of the cues that should be playing. Stop those that have left it.
    GavelString lasting_cues;
    // A JSON array of the cues to play once, now.
    GavelString fired_cues;
    // Its name in the game's data, which for an imported level is that of its node.
    GavelString name;
} GavelProp;

// Something to play or announce. Each is in one frame only. Its kind says which fields it uses.
typedef struct {
    uint32_t size;
    // A `GAVEL_EVENT_*`.
    uint32_t kind;
    // Its kind as a word, such as "died" or "weapon_taken".
    GavelString name;
    // All its fields, as a JSON object.
    GavelString json;
    // The name of a weapon, an ability, an action or other means.
    GavelString cause;
    GavelString text;
    // Who did it, or to whom it was done. 0 for nobody, or somebody out of view.
    uint32_t entity;
    uint32_t player;
    // Who did it to them.
    uint32_t by_entity;
    uint32_t by_player;
    uint32_t definition;
    uint32_t intent;
    float amount;
    GavelBool headshot;
    GavelVec3 position;
    GavelVec3 end;
    // For `gavel_get_blocker`.
    GavelRange blockers;
    // For `gavel_get_field`. An event that only keeps the client up to date has none.
    GavelRange fields;
    // Of length 1, or zero: the normal of what was hit, or else the way of a cue or a launch.
    GavelVec3 direction;
    // A cue's size in metres, or 0.
    float extent;
    // What was hit, if anything: "level", "prop", "entity" or "body".
    GavelString surface;
} GavelEvent;

// A pool, such as health. Show only those whose `maximum` is above 0.
typedef struct {
    uint32_t size;
    uint32_t attribute;
    float value;
    float maximum;
    // Its name in the game's data.
    GavelString name;
} GavelBar;

// One of the character's abilities. A recast or other replacement takes the place of the first.
typedef struct {
    uint32_t size;
    // The subject of `Action.Ability.Use`.
    uint32_t ability;
    // It has a charge, and its cost can be paid.
    GavelBool ready;
    uint32_t charges;
    // How long its cooldown has left.
    float cooldown;
    // How long `stage` has left, or -1.
    float stage_ends_in;
    // While under way: "wind_up", "channel" or "recovery".
    GavelString stage;
    // The `GAVEL_BUTTON_*` that starts it, or 0. With one, it needs no intent.
    uint32_t button;
    // It charges until its `button` comes up, or an intent has `GAVEL_DETAIL_RELEASE`.
    GavelBool holds;
    // From 0 to 1 while it is being held. Otherwise -1.
    float charge;
    // How long its cooldown takes in all.
    float cooldown_total;
    uint32_t max_charges;
    // Its name in the game's data.
    GavelString name;
    // The named control that starts it, such as "jump" or "ability_1", or empty.
    GavelString control;
} GavelAbility;

// An effect on the character.
typedef struct {
    uint32_t size;
    uint32_t effect;
    uint32_t stacks;
    // -1 for an endless one.
    float ends_in;
    // How long it lasts in all, or -1.
    float duration;
    // Its name in the game's data.
    GavelString name;
} GavelEffect;

// A weapon that the character carries.
typedef struct {
    uint32_t size;
    // The subject of `Action.Weapon.Equip`.
    uint32_t weapon;
    // It is in hand.
    GavelBool held;
    // The rounds loaded, or `GAVEL_NONE` if it needs none.
    uint32_t magazine;
    uint32_t reserve;
    // From 0 to 1 while it is being drawn. Otherwise -1.
    float charge;
    // How many rounds it can hold, or `GAVEL_NONE`.
    uint32_t magazine_size;
    // Its name in the game's data.
    GavelString name;
} GavelWeapon;

// Some of one item.
typedef struct {
    uint32_t size;
    // The subject of the `Action.Inventory.*` intents.
    uint32_t item;
    uint32_t count;
    // One of them is equipped.
    GavelBool worn;
    // It takes no slot.
    GavelBool key_item;
} GavelStack;

// A reply on offer.
typedef struct {
    uint32_t size;
    // The `detail` of an `Action.Dialogue.Reply`.
    uint32_t id;
    // Its name in the game's data.
    GavelString name;
    GavelText text;
    GavelString picture;
    // The player has taken it before, or has been where it leads.
    GavelBool visited;
    // For `gavel_get_blocker`. With any, the choice is locked.
    GavelRange blockers;
} GavelChoice;

// One thing that stands in an action's way.
typedef struct {
    uint32_t size;
    // Such as "state", "cost" or "condition". docs/designer/gating.md lists them.
    GavelString kind;
    // The state, attribute or other thing at fault.
    GavelString name;
    // What to tell the player.
    GavelText sentence;
    // The author's short label, if any.
    GavelText badge;
    // For `gavel_get_term`.
    GavelRange terms;
} GavelBlocker;

// A comparison that failed: `have op want` is false.
typedef struct {
    uint32_t size;
    float have;
    float want;
    // "<", "<=", "==", "!=", ">=" or ">".
    GavelString op;
    GavelString name;
    // What players call `name`, if it is one of the game's definitions.
    GavelText title;
} GavelTerm;

// One line of the scoreboard.
typedef struct {
    uint32_t size;
    uint32_t id;
    // The player chose it: show it as plain text.
    GavelString name;
    // The class of its next life.
    uint32_t class_id;
    // Or `GAVEL_NONE`.
    uint32_t team;
    GavelBool spectator;
    GavelBool bot;
    // It has been in the pause menu or the settings for a while.
    GavelBool away;
    // It is waiting to respawn.
    GavelBool dead;
    // What the game mode ranks by.
    int32_t points;
    uint32_t kills;
    uint32_t deaths;
    uint32_t assists;
} GavelPlayer;

// A team's score. Its index is its id.
typedef struct {
    uint32_t size;
    int32_t points;
} GavelTeam;

// A text of the mode's.
typedef struct {
    // Its placeholders are filled in.
    GavelText text;
    // For `gavel_get_field`: what went into them, for a translation of the text's key.
    GavelRange values;
} GavelLabel;

// One thing that the mode has the HUD show.
typedef struct {
    uint32_t size;
    uint32_t id;
    // "marker", "bar", "counter", "timer", "banner", "column" or "menu".
    GavelString kind;
    // The mode's own name for it.
    GavelString name;
    GavelLabel label;
    // A word by which to pick a picture.
    GavelString icon;
    // The team whose colour it has, or `GAVEL_NONE`.
    uint32_t team;
    // The figure of a bar or a counter, or the seconds that a timer has left.
    float value;
    // The value at which a bar is full.
    float max;
    // A marker's place.
    GavelVec3 position;
    // Above 0, a marker has a ring.
    float radius;
    // What a marker asks of the player, such as "take" or "defend". It may be empty.
    GavelString goal;
    // For `gavel_get_menu_choice`.
    GavelRange choices;
} GavelWidget;

// One choice of a mode's menu. To take it, give an intent with its action, subject and detail.
typedef struct {
    uint32_t size;
    uint32_t action;
    uint32_t subject;
    uint32_t detail;
    GavelString name;
    GavelLabel label;
    // Smaller words beside it, such as a price.
    GavelLabel note;
    // It is locked if there are any.
    GavelRange blockers;
} GavelMenuChoice;

// What became of an intent. Each is in one frame only.
typedef struct {
    uint32_t size;
    // The number that the intent was given.
    uint32_t intent;
    GavelBool accepted;
    // For `gavel_get_reason`.
    GavelRange reasons;
    // The refusal in a developer's words.
    GavelString detail;
} GavelAnswer;

// Why an intent was refused, ready to be shown. Blockers that read alike make one reason.
typedef struct {
    uint32_t size;
    // Its key is "refusal.lost" if the connection was lost before the answer came.
    GavelText sentence;
    // The author's short label, if any.
    GavelString badge;
    // Such as "Strength 6/8, Mana 5/20". It may be empty.
    GavelString terms;
} GavelReason;

#define GAVEL_OK 0

// An argument is null, not UTF-8, not a number or out of range, or a struct's `size` is not set.
#define GAVEL_ERROR_ARGUMENT 1

// There is nothing with that index, id or name.
#define GAVEL_ERROR_NOT_FOUND 2

// No poll has yet said `GAVEL_STATUS_PLAYING`, or the connection has ended.
#define GAVEL_ERROR_NOT_PLAYING 3

// Too many intents are waiting for the server. Try again after a poll.
#define GAVEL_ERROR_BUSY 4

// The game does not allow the message, so it was not sent.
#define GAVEL_ERROR_REFUSED 5

// The system would not start a thread.
#define GAVEL_ERROR_SYSTEM 6

// A fault in the library. All that is left to do with the client is to free it.
#define GAVEL_ERROR_PANIC 7

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's `GAVEL_ABI_VERSION`. If it is not the header's, call nothing else.
uint32_t gavel_abi_version(void);

// Starts to connect, and returns at once. `gavel_poll` tells how it goes. On an error `*client`
// is null; otherwise give it to `gavel_free` in the end.
GavelResult gavel_connect(const GavelOptions *options, GavelClient **client);

// Leaves the game, and returns once the client's thread has ended: within about a second, or when
// a look-up of the host's name that is under way has ended. Null is ignored.
void gavel_free(GavelClient *client);

// Call it once a frame. It gives the controls that are held, and takes the frame that every
// `gavel_get_*` then reads. A connection that fails or ends is no error: see `out->status`.
GavelResult gavel_poll(const GavelClient *client, const GavelInput *input, GavelFrame *out);

// Queues an intent, which leaves with the next polls. It gets one answer: a `GAVEL_EVENT_ACCEPTED`
// or a `GAVEL_EVENT_REFUSED` whose `intent` is `*number`, which may be null. If the connection is lost
// first, it is refused with a blocker of the kind "lost".
GavelResult gavel_give_intent(const GavelClient *client,
                              const GavelIntent *intent,
                              uint32_t *number);

// As `gavel_give_intent`, but an intent that cannot be sent is no error: it is refused, as "unknown",
// "busy" or "lost". So every call gets one `GavelAnswer`, whose `intent` is `*number`.
GavelResult gavel_act(const GavelClient *client,
                      const GavelIntent *intent,
                      uint32_t *number);

// Puts one of the named controls down, or with `down` 0 lets it up: "use", "ability_1", "reload" and
// the like, which docs/programmer/kits.md lists. It does what that key does in Gavel's own page.
// `*number`, which may be null, is that of the `GavelAnswer` to come, or `GAVEL_NONE` if the control
// gave no intent.
GavelResult gavel_set_control(const GavelClient *client,
                              const char *control,
                              uint32_t down,
                              uint32_t *number);

// Lets every named control up, for a window that loses the focus. Nothing is thrown, and a held
// ability is cancelled.
GavelResult gavel_release_controls(const GavelClient *client);

// Gives the intent that guesses at the open puzzle. `places` are indices into its symbols.
GavelResult gavel_guess(const GavelClient *client,
                        const uint32_t *places,
                        uint32_t count,
                        uint32_t *number);

// Says `text` to everyone, or with `team_only` 1 to the team. It comes back as a
// `GAVEL_EVENT_MESSAGE`, or as a `GAVEL_EVENT_REFUSED`.
GavelResult gavel_chat(const GavelClient *client, const char *text, uint32_t team_only);

// Sends one of the game's own messages: the name of its action, and `length` bytes.
GavelResult gavel_send_message(const GavelClient *client,
                               const char *action,
                               const uint8_t *body,
                               uint32_t length);

// Why this thread's last failed call failed, in English. It lives until the thread's next failure.
const char *gavel_last_error(void);

// How many definitions a `GAVEL_TABLE_*` has.
GavelResult gavel_count_definitions(const GavelClient *client, uint32_t table, uint32_t *count);

// What `id` stands for in a `GAVEL_TABLE_*`.
GavelResult gavel_get_definition(const GavelClient *client,
                                 uint32_t table,
                                 uint32_t id,
                                 GavelDefinition *out);

// The id that has this name in a `GAVEL_TABLE_*`.
GavelResult gavel_find_definition(const GavelClient *client,
                                  uint32_t table,
                                  const char *name,
                                  uint32_t *id);

// The corners of the level's triangles of one `GAVEL_MATTER_*`, three for each, anticlockwise from
// outside. `*count` is how many corners there are, and the first `capacity` are written. To size
// the array, ask first with null and 0.
GavelResult gavel_get_level_triangles(const GavelClient *client,
                                      uint32_t matter,
                                      GavelVec3 *corners,
                                      uint32_t capacity,
                                      uint32_t *count);

// As `gavel_get_level_triangles`, for a prop's shape in its own frame.
GavelResult gavel_get_prop_triangles(const GavelClient *client,
                                     uint32_t prop,
                                     GavelVec3 *corners,
                                     uint32_t capacity,
                                     uint32_t *count);

// A `GAVEL_PANEL_*` as JSON. It is "null" for a puzzle, trial or cutscene that is not under way.
GavelResult gavel_get_panel(const GavelClient *client, uint32_t panel, GavelString *json);

// The variable of this name, or its default. `holder` is the id of a team, a player or an entity,
// whichever the variable is on, and is ignored for the room's. One that is unset, or not for this
// client to read, gives `GAVEL_ERROR_NOT_FOUND`.
GavelResult gavel_find_variable(const GavelClient *client,
                                const char *name,
                                uint32_t holder,
                                GavelValue *out);

// The ids of the entities that have gone since the last poll. Remove these before you add those that
// have `entered`. `*count` is the frame's `left_count`, and the first `capacity` are written.
GavelResult gavel_get_left(const GavelClient *client,
                           uint32_t *ids,
                           uint32_t capacity,
                           uint32_t *count);

// All the states or all the effects of the entity at `index`, lowest id first. `table` is
// `GAVEL_TABLE_STATES` or `GAVEL_TABLE_EFFECTS`. `*count` is how many it has, and the first
// `capacity` are written.
GavelResult gavel_get_entity_ids(const GavelClient *client,
                                 uint32_t index,
                                 uint32_t table,
                                 uint32_t *ids,
                                 uint32_t capacity,
                                 uint32_t *count);

// The own character's values, and how many bars, abilities, effects, weapons and stacks it has.
GavelResult gavel_get_hud(const GavelClient *client, GavelHud *out);

// What the use key would do.
GavelResult gavel_get_prompt(const GavelClient *client, GavelPrompt *out);

// The step of the conversation that the player is in.
GavelResult gavel_get_dialogue(const GavelClient *client, GavelDialogue *out);

// The game, and where its match stands.
GavelResult gavel_get_match(const GavelClient *client, GavelMatch *out);

// The connection's delays and counters.
GavelResult gavel_get_stats(const GavelClient *client, GavelStats *out);

// One of the frame's `entity_count`, which are in order of id. The own pawn is among them.
GavelResult gavel_get_entity(const GavelClient *client, uint32_t index, GavelEntity *out);

// One of the frame's `prop_count`.
GavelResult gavel_get_prop(const GavelClient *client, uint32_t index, GavelProp *out);

// One of the frame's `event_count`, in order.
GavelResult gavel_get_event(const GavelClient *client, uint32_t index, GavelEvent *out);

// One of an event's `fields`.
GavelResult gavel_get_field(const GavelClient *client, uint32_t index, GavelValue *out);

// One of the HUD's `bar_count`.
GavelResult gavel_get_bar(const GavelClient *client, uint32_t index, GavelBar *out);

// One of the HUD's `ability_count`.
GavelResult gavel_get_ability(const GavelClient *client, uint32_t index, GavelAbility *out);

// One of the HUD's `effect_count`.
GavelResult gavel_get_effect(const GavelClient *client, uint32_t index, GavelEffect *out);

// One of the HUD's `weapon_count`, in the order of their slots.
GavelResult gavel_get_weapon(const GavelClient *client, uint32_t index, GavelWeapon *out);

// One of the HUD's `stack_count`: the inventory, and then the key items.
GavelResult gavel_get_stack(const GavelClient *client, uint32_t index, GavelStack *out);

// One of the dialogue's `choice_count`.
GavelResult gavel_get_choice(const GavelClient *client, uint32_t index, GavelChoice *out);

// One of the `blockers` of an event, the prompt or a choice. The most important comes first.
GavelResult gavel_get_blocker(const GavelClient *client, uint32_t index, GavelBlocker *out);

// One of a blocker's `terms`.
GavelResult gavel_get_term(const GavelClient *client, uint32_t index, GavelTerm *out);

// One of the frame's `player_count`, which are in order of id.
GavelResult gavel_get_player(const GavelClient *client, uint32_t index, GavelPlayer *out);

// One of the match's `team_count`.
GavelResult gavel_get_team(const GavelClient *client, uint32_t index, GavelTeam *out);

// One of the frame's `variable_count`: all that have a value for the room, a team or the own
// player, and those of other players and entities that differ from their defaults.
GavelResult gavel_get_variable(const GavelClient *client, uint32_t index, GavelValue *out);

// Up to `GavelFrame.widget_count`, in the order of their names.
GavelResult gavel_get_widget(const GavelClient *client, uint32_t index, GavelWidget *out);

// Within a `GavelWidget.choices`.
GavelResult gavel_get_menu_choice(const GavelClient *client, uint32_t index, GavelMenuChoice *out);

// One of the frame's `answer_count`.
GavelResult gavel_get_answer(const GavelClient *client, uint32_t index, GavelAnswer *out);

// One of an answer's `reasons`. The most important comes first.
GavelResult gavel_get_reason(const GavelClient *client, uint32_t index, GavelReason *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GAVEL_H */
