//! The smallest game, and one that takes its class from a library.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::support::{Server, command, eventually, gavel, journals};

const MANIFEST: &str = "version = 1\nname = 'tiny'\nmode.kind = 'deathmatch'\n";
const CLASS: &str = "class.zombie.attributes.health = 100\n";
const FLOOR: &str = "version = 1
bounds = { min = [-20, 0, -20], max = [20, 10, 20] }
box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
spawn = [{ at = [0, 0, 0] }]";

fn write(folder: &Path, path: &str, text: &str) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn tiny(more: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "tiny/game.toml", &format!("{MANIFEST}{more}"));
    write(folder.path(), "tiny/level.toml", FLOOR);
    folder
}

#[test]
fn a_class_with_health_a_floor_and_a_mode_are_a_game() {
    let folder = tiny(CLASS);
    gavel(folder.path(), "check tiny --strict").exited(0);
    let texts = gavel(folder.path(), "texts tiny --json").exited(0).json();
    assert_eq!(texts["rule.Action.Move.Walk.reason"], "You can't move right now.");
    let unused = "mana stamina shield weapon ammo reloading aim block throw abilit casting pickup \
        inventory consumable grab carry weight interact sit hid peek breath panic dialogue puzzle \
        trial skip journal map prompt";
    for key in texts.as_object().unwrap().keys() {
        let is_of = |word: &&str| key.to_lowercase().contains(word);
        assert_eq!(unused.split_whitespace().find(is_of), None, "{key}");
    }

    let server = Server::start_in(folder.path(), "--game tiny");
    server.bots("--count 2 --duration 1").wait().played(2);
}

#[test]
fn a_library_is_watched_and_its_journal_outlives_it() {
    let folder = tiny("extends = '../monsters'");
    let path = folder.path();
    write(path, "monsters/zombie.toml", &format!("version = 1\n{CLASS}"));
    let server = Server::start_in(path, "--game tiny --watch --data-dir data");
    let _bots = server.staying_bots(2);
    write(path, "monsters/zombie.toml", &format!("version = 1\n{}", CLASS.replace("100", "60")));
    server.await_metric("gavel_reloads_total", |count| count == 1.0);

    for gone in ["tiny", "monsters"] {
        fs::remove_dir_all(path.join(gone)).unwrap();
    }
    let is_verified = |file: PathBuf| {
        let verify = command(path, "replay verify").arg(file).output().unwrap();
        verify.status.success().then_some(())
    };
    let verified = eventually(|| is_verified(journals(&path.join("data"), "running").pop()?));
    assert!(verified.is_some(), "no journal can be replayed");
}
