//! A file past a stated limit is refused by name, with the process's memory and CPU time capped.

use std::{
    fs::{self, File},
    path::Path,
    process::{Command, Stdio},
};

use crate::support::Process;

const MIB: u64 = 1 << 20;
const CAPS: &str = "ulimit -d 786432; ulimit -t 30; exec \"$@\"";
const GAME: &str = "version = 1\nname = 'big'\nextends = 'swarm'\nmode = { kind = 'deathmatch' }\n";
const BOUNDS: &str = "version = 1\nbounds = { min = [-9, -1, -9], max = [9, 9, 9] }\n";
const SPAWN: &str = "spawn = [{ at = [0, 0, 0] }]\n";

enum Content {
    Text(String),
    /// So many zeros, which take no disk.
    Hole(u64),
}
use Content::{Hole, Text};

#[track_caller]
fn is_refused(args: &str, file: &str, content: Content, words: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("game/scenarios")).unwrap();
    fs::write(folder.path().join("game/game.toml"), GAME).unwrap();
    fs::write(folder.path().join("game/level.toml"), [BOUNDS, SPAWN].concat()).unwrap();
    match content {
        Text(text) => fs::write(folder.path().join(file), text).unwrap(),
        Hole(bytes) => File::create(folder.path().join(file)).unwrap().set_len(bytes).unwrap(),
    }
    assert_refusal(folder.path(), args, words);
}

#[track_caller]
fn assert_refusal(folder: &Path, args: &str, words: &str) {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", CAPS, "sh", env!("CARGO_BIN_EXE_gavel")]).args(args.split(' '));
    command.current_dir(folder).env_clear().env("GAVEL_NO_CACHE", "true");
    let ended = Process::start(command.stdout(Stdio::piped()).stderr(Stdio::piped())).wait();
    let output = [ended.stdout, ended.stderr].concat();
    assert!(matches!(ended.status, Some(1 | 2)), "{:?}: {output:.2000}", ended.status);
    assert!(output.len() < 1 << 20, "it printed {} bytes", output.len());
    assert!(output.contains(words), "expected {words:?} in:\n{output:.2000}");
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_games_files() {
    let more = |text: String| Text(format!("version = 1\n{text}"));
    let requiring = |it: String| more(format!("[ability.a]\nstep = []\nrequires = '{it}'"));
    for (content, words) in [
        (Hole(4096 * MIB), "16 MiB"),
        (more(format!("a = {}", "[".repeat(1 << 20))), "recurs"),
        (more(numbered(20_000, |n| format!("effect.e{n} = {{ duration = 1 }}\n"))), "2048"),
        (more(numbered(20_000, |n| format!("item.i{n} = {{}}\n"))), "1000"),
        (more(format!("item.{} = {{}}", "a".repeat(1 << 20))), "64"),
        (requiring("(".repeat(1 << 20)), "1000 characters"),
        (requiring("(".repeat(140) + "true" + &")".repeat(140)), "8"),
    ] {
        is_refused("check game", "game/more.toml", content, words);
    }
    let long = Text("#".repeat(300 << 10));
    is_refused("test game", "game/scenarios/long.toml", long, "256 KiB");

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.toml"), GAME).unwrap();
    (0..2001).for_each(|n| fs::write(folder.path().join(format!("{n}.toml")), "").unwrap());
    assert_refusal(folder.path(), "check .", "2000");
}

#[test]
fn a_level() {
    let stairs = "{ min = [0, 0, 0], max = [8, 8, 8], rises = '+x', steps = 256 },";
    let tiled = "box = [{ min = [0, 0, 0], max = [1, 1, 1] }]\n\
                 tile = { count = [1000000, 1000000], size = [1, 1] }";
    for (text, words) in [
        (format!("{SPAWN}stairs = [{}]", stairs.repeat(20_000)), "524288"),
        (format!("{SPAWN}{tiled}"), "count"),
        (format!("spawn = [{}]", "{ at = [0, 0, 0] },".repeat(20_000)), "4096"),
    ] {
        is_refused("check game", "game/level.toml", Text(format!("{BOUNDS}{text}")), words);
    }
}

#[test]
fn an_editors_file() {
    let gltf = |rest: &str| Text(format!(r#"{{"asset":{{"version":"2.0"}},{rest}}}"#));
    let chain = numbered(5000, |n| format!(r#"{{"children":[{}]}},"#, n + 1));
    let zeros = r#""nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "accessors":[{"componentType":5126,"type":"VEC3","count":4000000000}]"#;
    for (file, content, words) in [
        ("a.map", Hole(4096 * MIB), "64 MiB"),
        ("a.map", Text("{ }\n".repeat(200_000)), "65536 entities"),
        ("a.glb", Hole(4096 * MIB), "bytes in a file"),
        ("a.gltf", gltf(&format!(r#""nodes":[{}{{}}]"#, "{},".repeat(600_000))), "JSON objects"),
        ("a.gltf", gltf(&format!(r#""nodes":[{{"extras":{}"#, "[".repeat(100_000))), "JSON"),
        ("a.gltf", gltf(&format!(r#""nodes":[{chain}{{}}]"#)), "nested nodes"),
        ("a.gltf", gltf(zeros), "vertices and indices"),
    ] {
        is_refused(&format!("check field --map {file}"), file, content, words);
    }
}

#[test]
fn an_operators_file() {
    is_refused("serve --config a.toml", "a.toml", Hole(4096 * MIB), "64 KiB");
    is_refused("bots --mind a.toml", "a.toml", Hole(4096 * MIB), "1 MiB");
    is_refused("replay verify a.gavel", "a.gavel", Hole(4096 * MIB), "not a");
}
