//! What an editor shows of each role: its purpose, and the keys and flags that importing reads.

use gavel_sim::defs::Role;

/// A name, a type of FGD's, and a description.
type Keys = &'static [(&'static str, &'static str, &'static str)];

const NAMED: Keys = &[("targetname", "target_source", "Its name, for others to target")];
const FIRES: Keys = &[
    ("target", "target_destination", "What it sets off"),
    ("killtarget", "target_destination", "What it removes"),
    ("delay", "float", "Seconds until it does so"),
];
const MOVES: Keys = &[("speed", "float", "Units a second")];
const CRUSHES: Keys = &[("dmg", "integer", "Damage to a body in its way")];
const SLIDES: Keys = &[
    ("angle", "integer", "The way that it slides, in degrees; -1 is up, -2 down"),
    ("lip", "integer", "Units of it that stay in place"),
];
const RETURNS: Keys = &[("wait", "float", "Seconds until it returns; -1 for never")];
const SHOT: Keys = &[("health", "integer", "Above 0, a shot sets it off")];
const MARKS: Keys = &[
    ("tags", "string", "Words by which a mode finds it"),
    ("team", "string", "The name of its team"),
];
const FACES: Keys = &[("angle", "integer", "The way that it faces, in degrees")];

pub(super) fn purpose(role: Role) -> &'static str {
    match role {
        Role::Geometry => "Fixed shapes",
        Role::Decor => "Shapes that are seen, and stop nothing",
        Role::Spawn => "Where a player appears",
        Role::Pickup => "A pickup",
        Role::Weapon => "A weapon",
        Role::Character => "A character that no player owns",
        Role::Marker => "A place for a teleporter, a jump pad or a train to lead to",
        Role::Point => "A place that a mode finds by name or by tag",
        Role::Zone => "A volume that a mode finds by name or by tag",
        Role::Door => "A sliding door. It opens for whoever comes near, unless it is a target",
        Role::SecretDoor => "A door that steps aside and then slides, when it is shot or pushed",
        Role::Lift => "A lift. Draw it at the top",
        Role::Train => "A platform that follows a path",
        Role::Button => "A button",
        Role::Trigger => "Sets off its target whenever it is touched",
        Role::TriggerOnce => "Sets off its target the first time that it is touched",
        Role::Relay => "Passes a signal on",
        Role::Counter => "Sets off its target after so many signals",
        Role::Teleporter => "Sends whoever touches it to its target",
        Role::JumpPad => "Throws whoever touches it",
        Role::Hurt => "Hurts whoever is in it",
        other => other.name(),
    }
}

pub(super) fn keys(role: Role) -> &'static [Keys] {
    match role {
        Role::Geometry => &[NAMED],
        Role::Point => &[NAMED, FACES, MARKS],
        Role::Zone => &[NAMED, MARKS, &[("radius", "float", "Units, if it has no brushes")]],
        Role::Spawn | Role::Character => &[FACES, &[("team", "string", "The name of its team")]],
        Role::Marker => &[
            NAMED,
            FACES,
            &[
                ("target", "target_destination", "The next corner of a train's path"),
                ("wait", "float", "Seconds that a train stays here"),
            ],
        ],
        Role::Door => &[NAMED, SLIDES, MOVES, RETURNS, CRUSHES, SHOT, FIRES],
        Role::SecretDoor => &[
            NAMED,
            FACES,
            MOVES,
            RETURNS,
            CRUSHES,
            FIRES,
            &[
                ("t_width", "integer", "Units that it steps aside"),
                ("t_length", "integer", "Units that it slides"),
            ],
        ],
        Role::Lift => &[NAMED, MOVES, CRUSHES, &[("height", "integer", "Units that it travels")]],
        Role::Train => {
            &[NAMED, MOVES, CRUSHES, &[("target", "target_destination", "Its first corner")]]
        }
        Role::Button => &[NAMED, SLIDES, MOVES, RETURNS, SHOT, FIRES],
        Role::Trigger => {
            &[NAMED, SHOT, FIRES, &[("wait", "float", "Seconds until it works again")]]
        }
        Role::TriggerOnce => &[NAMED, SHOT, FIRES],
        Role::Relay => &[NAMED, FIRES],
        Role::Counter => &[NAMED, FIRES, &[("count", "integer", "Signals that it waits for")]],
        Role::Teleporter => &[NAMED, &[("target", "target_destination", "Where it leads")]],
        Role::JumpPad => &[&[
            ("target", "target_destination", "The top of the flight"),
            ("angle", "integer", "With no target, the way that it throws; -1 is up"),
            ("speed", "float", "With no target, a tenth of the units a second"),
        ]],
        Role::Hurt => &[NAMED, &[("dmg", "integer", "Damage a second")]],
        _ => &[],
    }
}

pub(super) fn flags(role: Role) -> &'static [(u32, &'static str)] {
    match role {
        Role::Door => {
            &[(1, "Starts open"), (4, "Moves apart from doors it touches"), (32, "Toggles")]
        }
        Role::SecretDoor => &[
            (1, "Stays open"),
            (2, "Steps left"),
            (4, "Steps down"),
            (8, "Ignores shots"),
            (16, "Can be shot even if it is a target"),
        ],
        Role::Lift => &[(1, "Senses riders only at the bottom")],
        Role::Trigger | Role::TriggerOnce => &[(1, "Ignores touch")],
        _ => &[],
    }
}
