//! Loading games, and the faults that it reports.

use std::fs;

use gavel_protocol::TickRate;
use gavel_sim::{Game, Source};
use gavel_testkit::load;

use crate::game::{GAME, edited, source};

pub fn faults(source: &Source) -> Vec<String> {
    Game::load(source, TickRate::DEFAULT).diagnostics.iter().map(ToString::to_string).collect()
}

/// The faults of the test game with one more file.
pub fn faults_of(text: &str) -> Vec<String> {
    let all = faults(&source().with_file("x.toml", format!("version = 1\n{text}")));
    all.iter().map(|fault| fault.replace("swarm/", "")).collect()
}

#[track_caller]
pub fn assert_one_fault(text: &str, line: usize, part: &str) {
    let faults = faults_of(text);
    let is_it =
        |fault: &String| fault.starts_with(&format!("x.toml:{line}:")) && fault.contains(part);
    assert!(
        faults.len() == 1 && is_it(&faults[0]),
        "wanted {part:?} on line {line}, got {faults:#?}"
    );
}

#[test]
fn every_shipped_game_loads_without_a_warning_at_every_common_rate() {
    for (name, hz) in
        Source::embedded_names().flat_map(|name| [10, 15, 60, 128, 240].map(|hz| (name, hz)))
    {
        let (source, rate) = (Source::embedded(name).unwrap(), TickRate::try_from(hz).unwrap());
        let loaded = Game::load_with(&source, rate, &gavel_script::modes());
        assert_eq!(loaded.diagnostics, [], "{name}");
        assert_eq!(loaded.game.unwrap().rules().name(), name);
    }
}

#[test]
fn all_faults_are_reported_at_once_with_file_line_and_hint() {
    let text =
        "[ability.x]\ncooldwn = 1\nwindup = -1\nrecovery = nan\ncost = { manna = 3 }\nstates = 4\n";
    assert_eq!(
        faults_of(text),
        [
            r#"x.toml:3:1: error: unknown key "cooldwn" (did you mean "cooldown"?)"#,
            r#"x.toml:4:10: error: "windup" must be from 0 to 86400, not -1"#,
            r#"x.toml:5:12: error: "recovery" must be from 0 to 86400, not NaN"#,
            r#"x.toml:6:10: error: unknown attribute "manna" (did you mean "mana"?)"#,
            r#"x.toml:7:10: error: "states" must be a list, found integer (write `states = [...]`, even for one)"#,
        ]
    );
}

#[test]
fn each_kind_of_fault_is_named() {
    let five = "health = 1, max_health = 1, mana = 1, stamina = 1, max_stamina = 1";
    assert_one_fault("[class.x]\nattributes = { mana = 1 }", 3, "lacks the attribute \"health\"");
    assert_one_fault(
        &format!("[class.x]\nattributes = {{ {five}, max_mana = 0 }}"),
        3,
        "\"mana\" must be from 0 to 0",
    );
    assert_one_fault("[state.Stuck]\nlayer = \"menu\"", 2, "no way out");
    assert_one_fault("[effect.stun]\nduration = 1", 2, "already defined at game.toml:");
    assert_one_fault("[effect.\"a b\"]", 2, "is not a name");
    assert_one_fault("[effect.x]\noutcomes = [{ dammage = 1 }]", 3, "did you mean \"damage\"");
    assert_one_fault(
        "[effect.x]\noutcomes = [{ restore = \"speed\", amount = 1 }]",
        3,
        "is a stat",
    );
    assert_one_fault("[effect.x]\noutcomes = [{ enter = \"Dead\" }]", 3, "never end");
    assert_one_fault("[effect.x]\nperiod = 1", 3, "needs a `duration`");
    assert_one_fault(
        "[[rule]]\naction = \"Action.X\"\nblocked_states = [\"Ded\"]",
        4,
        "did you mean \"Dead\"",
    );
    assert_one_fault(
        "[[rule]]\naction = \"Action.Move.Jmup\"",
        3,
        "did you mean \"Action.Move.Jump\"",
    );
    assert_one_fault("[ability.x]\nstates = [\"Dead\"]", 3, "cannot be granted");
    assert_one_fault("[pickup.x]\noutcomes = []", 3, "does nothing");
    let six = format!("[class.x]\nattributes = {{ {five}, max_mana = 1 }}");
    assert_one_fault(&format!("{six}\nabilities = [\"ward\", \"ward\"]"), 4, "listed twice");
    assert_one_fault(
        &format!("{six}\nabilities = [\"x\"]\n[ability.x]\ncost.mana = 2"),
        4,
        "maximum is 1",
    );
    let gun = "[weapon.x]\nslot = \"gun\"\nrefire = 1\nstep = []\nmagazine = 1\nreload = 1";
    assert_one_fault(&format!("{gun}\nreserve = 9\nmax_reserve = 5"), 9, "must be from 9");
    assert_one_fault("[abilty.x]", 2, "did you mean \"ability\"");
    assert_one_fault("\n[effect.x]\nduration = = 1\n", 4, "error");
}

#[test]
fn a_level_with_an_embedded_spawn_or_a_flat_box_is_refused() {
    let level = "version = 1\nbounds = { min = [-9, -9, -9], max = [9, 9, 9] }\n\
        box = [{ min = [-5, -5, -5], max = [5, 5, 5] },\n{ min = [0, 0, 0], max = [1, 0, 1] }]\n\
        spawn = [{ at = [0, 0, 0] }]";
    let faults = faults(&source().with_file("level.toml", level));
    assert!(faults[0].starts_with("swarm/level.toml:4:1: error: bad box"), "{faults:#?}");
    assert!(
        faults[1].starts_with("swarm/level.toml:5:10: error: a tester does not fit"),
        "{faults:#?}"
    );
}

#[test]
fn a_file_must_have_a_version_that_this_release_knows() {
    let with =
        |version| faults(&source().with_file("game.toml", edited(GAME, "version = 1", version)));
    assert!(with("")[0].contains("must start with `version = 1`"));
    assert!(with("version = 2")[0].contains("format version 2, but this Gavel reads up to 1"));
}

#[test]
fn no_line_of_a_shipped_game_can_be_lost_or_spoilt_so_that_loading_panics() {
    let arena =
        Source::embedded("arena").unwrap().with_file("level.toml", include_str!("level.toml"));
    let mut refused = 0;
    for (path, text) in arena.files() {
        let whole = [String::new(), "version = 1".to_owned()];
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let lines = lines.step_by(text.lines().count() / 12 + 1);
        let spoilt = lines.flat_map(|line| {
            [String::new(), line.replace('"', "\"x")].map(|new| text.replacen(line, &new, 1))
        });
        for text in spoilt.chain(whole) {
            refused += usize::from(
                Game::load(&arena.clone().with_file(path, text), TickRate::DEFAULT).game.is_none(),
            );
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn a_folder_saved_on_windows_is_the_same_game_and_other_encodings_are_named() {
    let folder = tempfile::Builder::new().prefix("my game ").tempdir().unwrap();
    let arena = Source::embedded("arena").unwrap();
    for (path, text) in arena.files() {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    }
    fs::write(folder.path().join("._game.toml"), [0, 5, 22, 7, 0xff]).unwrap();
    let find = || Source::find(folder.path().to_str().unwrap());
    assert_eq!(load(&find().unwrap()).fingerprint(), load(&arena).fingerprint());

    fs::write(folder.path().join("wide.toml"), [0xff, 0xfe, b'v', 0]).unwrap();
    assert!(find().unwrap_err().to_string().contains("wide.toml is not UTF-8"));
    fs::write(folder.path().join("wide.toml"), vec![b'#'; 17 << 20]).unwrap();
    assert!(find().unwrap_err().to_string().contains("past its limit"));
}

#[test]
fn a_relevance_that_is_unknown_or_reaches_nobody_is_refused() {
    let pickup = |relevance| {
        format!("pickup.gem = {{ relevance = '{relevance}', outcomes = [{{ ammo = 1 }}] }}")
    };
    assert_one_fault(&pickup("owner"), 2, "no owner");
    assert_one_fault(&pickup("sihgt"), 2, "sight");
}

#[test]
fn a_no_break_space_is_named_as_the_cause() {
    assert_one_fault("tags =\u{a0}[]", 2, "U+00A0");
}

#[test]
fn quoted_values_a_code_fence_and_an_empty_name_are_named() {
    assert_one_fault("effect.x.duration = '1.5'", 2, "without the quotes");
    assert_one_fault("effect.x.endless = 'true'", 2, "without the quotes");
    assert_one_fault("```", 2, "Markdown code fence");
    let unnamed = source().with_file("game.toml", "version = 1\nname = ''");
    assert!(faults(&unnamed).iter().any(|fault| fault.contains("`name` is empty")));
}

#[test]
fn deep_nesting_and_floods_of_faults_are_refused_briefly() {
    assert_one_fault(&format!("x = {}1{}", "[".repeat(50_000), "]".repeat(50_000)), 2, "recurs");
    let flood: String = (0..5000).map(|n| format!("key{n} = 1\n")).collect();
    let faults = faults_of(&flood);
    assert_eq!(faults.len(), 201);
    assert!(faults[200].contains("4800 more faults"));
}

#[test]
fn a_game_inherits_what_it_lacks_from_the_one_that_it_extends() {
    let [arena, field] = ["arena", "field"].map(|name| load(&Source::embedded(name).unwrap()));
    assert!(field.rules().weapons().names().eq(arena.rules().weapons().names()));
    assert!(field.rules().abilities().names().eq(arena.rules().abilities().names()));
    assert_ne!(field.rules().level().bounds(), arena.rules().level().bounds());
    let slip =
        source().with_file("game.toml", edited(GAME, "[mode]", "extends = \"arna\"\n[mode]"));
    assert!(faults(&slip)[0].contains("did you mean \"arena\""));
}

#[test]
fn a_tile_repeats_shapes_and_places_and_counts_towards_the_limits() {
    let level = |count| {
        format!(
            "version = 1\nbounds = {{ min = [-400, 0, -400], max = [400, 9, 400] }}\n\
        tile = {{ count = {count}, size = [10, 20] }}\nbox = [{{ min = [1, 0, 1], max = [2, 2, 2] }}]\n\
        spawn = [{{ at = [0, 0, 0] }}, {{ at = [0, 0, 3] }}, {{ at = [0, 0, 5] }}, {{ at = [0, 0, 7] }}, {{ at = [0, 0, 9] }}]"
        )
    };
    let game = load(&source().with_file("level.toml", level("[2, 3]")));
    let is_solid =
        |x, z| !game.rules().level().fits(glam::Vec3::splat(0.1), glam::Vec3::new(x, 1.0, z));
    assert!(is_solid(-3.5, -18.5) && is_solid(6.5, 21.5) && !is_solid(1.5, 1.5));
    let too_many = faults(&source().with_file("level.toml", level("[32, 32]")));
    assert!(too_many[0].contains("at most 4096 of \"spawn\", not 5120"), "{too_many:?}");
}

#[test]
fn the_field_seats_a_thousand() {
    let players: Vec<_> = (1..=1000).map(gavel_protocol::PlayerId).collect();
    let mut rig = gavel_testkit::Rig::new(&Source::embedded("field").unwrap(), 1, &players);
    rig.run(40);
    assert!(players.iter().all(|&player| rig.of(player).is_alive()));
}
