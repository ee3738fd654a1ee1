//! Levels from Blender, and entity definitions for TrenchBroom.

use std::{fs, path::Path};

use crate::support::{Server, assert_has, gavel};

const DEPOT: &str = include_str!("../../examples/levels/depot.gltf");

#[test]
fn bots_play_a_gltf_level_over_quic() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Depot.GLTF"), DEPOT).unwrap();
    let server = Server::start_in(folder.path(), "--map Depot.GLTF");
    let mut bots = server.bots("--count 8 --duration 80");
    bots.await_line(|line| {
        line.ends_with(" pickups") && !line.contains(" 0 kills") && !line.contains(" 0 pickups")
    });
    let report = bots.stop_with("INT").played(8);
    assert!(report["kills"].as_u64() > Some(0) && report["pickups"].as_u64() > Some(0), "{report}");
}

#[test]
fn a_scene_exported_without_its_properties_plays_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bare.gltf"), DEPOT.replace("extras", "dropped")).unwrap();
    let ended = gavel(folder.path(), "check --map bare.gltf");
    for words in ["no spawns, so 32 are spread", "Blender", "Custom Properties", "0 spawns"] {
        assert_has(&ended.exited(0).stdout, words);
    }
}

#[test]
fn the_shipped_definitions_are_current() {
    let folder = tempfile::tempdir().unwrap();
    gavel(folder.path(), "fgd --out new").exited(0);
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/editors/trenchbroom");
    for name in ["Gavel.fgd", "GameConfig.cfg"] {
        let read = |folder: &Path| fs::read_to_string(folder.join(name)).unwrap().replace('\r', "");
        let is_current = read(&folder.path().join("new")) == read(&shipped);
        assert!(is_current, "run `gavel fgd --out examples/editors/trenchbroom`");
    }
}

#[test]
fn definitions_follow_a_games_own_table() {
    let folder = tempfile::tempdir().unwrap();
    gavel(folder.path(), "init game").exited(0);
    let table = "version = 1\n[import]\nunits_per_metre = 64\ninherit = false\n[import.class]\n\
                 first_aid = { is = 'pickup', kind = 'health', offset = [0, 0, -8] }\n\
                 'gate...' = { is = 'door' }\n'a \"gate\"' = { is = 'door' }\ngate = { is = 'door' }";
    fs::write(folder.path().join("game/import.toml"), table).unwrap();
    let ended = gavel(folder.path(), "fgd game");
    let classes: Vec<&str> =
        ended.exited(0).stdout.lines().filter(|it| it.starts_with('@')).collect();
    assert_eq!(classes.len(), 3, "{classes:?}");
    assert_has(
        classes[1],
        "size(-32 -32 -8, 32 32 56) color(80 160 255) = first_aid : \"A pickup: health\"",
    );
    assert_has(classes[2], "@SolidClass = gate :");
}
