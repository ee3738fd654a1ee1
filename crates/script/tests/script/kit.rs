//! A small scripted game on a flat floor. A and C are red, and B is blue.

use gavel_protocol::{PlayerId, TickRate, Widget, WidgetId};
use gavel_sim::{Diagnostic, Game, Reload, Source};
use gavel_testkit::{A, B, C, Rig};

const GAME: &str = r#"
version = 1
name = "test"
extends = "arena"
[text]
no = "Not now."
hello = "Hello, {player}."
[variable]
count = { type = "integer" }
lasting = { type = "integer" }
per_round = { type = "integer", lifetime = "round" }
money = { type = "integer", on = "player", audience = "owner" }
[entity.crate]
health = 10
touch = 1
[mode]
script = "mode.luau"
teams = ["red", "blue"]
class = "gunslinger"
respawn_forced = 0
"#;

const LEVEL: &str = r#"
version = 1
bounds = { min = [-30, 0, -30], max = [30, 10, 30] }
spawn = [
    { at = [-20, 0, 0], team = "red" },
    { at = [-20, 0, 5], team = "red" },
    { at = [20, 0, 0], team = "blue" },
    { at = [20, 0, 5], team = "blue" },
]
point.middle = { at = [0, 0, 0], facing = 90, tags = ["goal"] }
zone.ring = { at = [0, 0, 20], radius = 3, tags = ["goal"], team = "blue" }
zone.yard = { min = [10, 0, -25], max = [14, 3, -20] }
"#;

/// `hooks` are functions of `mode`, and begin on line 2. `more` follows the keys of `[mode]`.
pub fn source(hooks: &str, more: &str) -> Source {
    Source::embedded("swarm")
        .unwrap()
        .with_file("game.toml", format!("{GAME}{more}"))
        .with_file("level.toml", LEVEL)
        .with_file("mode.luau", format!("local mode = {{}}\n{}\nreturn mode\n", hooks.trim()))
}

pub fn play(hooks: &str) -> Rig {
    play_with(hooks, "")
}

pub fn play_with(hooks: &str, more: &str) -> Rig {
    start(&source(hooks, more))
}

pub fn start(source: &Source) -> Rig {
    let mut rig = Rig::empty(gavel_testkit::load(source), 1);
    [A, B, C].into_iter().for_each(|it| rig.join(it));
    rig.run(2);
    rig
}

pub fn reload(rig: &mut Rig, source: &Source) {
    let game = gavel_testkit::load(source);
    rig.rules = game.rules().clone();
    rig.next.reload = Some(Reload::new(source, game));
    rig.run(1);
}

/// What has been printed since this was last called. An error fails the test.
pub fn printed(rig: &mut Rig) -> Vec<String> {
    let all = std::mem::take(&mut rig.script_messages);
    assert!(all.iter().all(|it| !it.is_error), "{all:#?}");
    all.into_iter().map(|it| it.text).collect()
}

/// Each error since this was last called, as `line: text`.
pub fn errors(rig: &mut Rig) -> Vec<String> {
    let all = std::mem::take(&mut rig.script_messages).into_iter().filter(|it| it.is_error);
    all.map(|it| format!("{}: {}", it.line, it.text)).collect()
}

/// A game in which `code`, from line 3, runs once when all have spawned, with their handles.
pub fn once(code: &str) -> Rig {
    let mut rig = play(&format!(
        "function mode.on_timer() local a, b, c = table.unpack(game.players())\n{}\nend
        function mode.on_match_start() game.after('go', 0.1) end",
        code.trim()
    ));
    rig.run(10);
    rig
}

pub fn faults(source: &Source) -> Vec<Diagnostic> {
    Game::load_with(source, TickRate::DEFAULT, &gavel_script::modes()).diagnostics
}

pub fn widget(rig: &Rig, player: PlayerId, name: &str) -> Option<(WidgetId, Widget)> {
    let found = rig.world.widgets(player).find(|(_, it)| it.name == name);
    found.map(|(id, it)| (id, Widget::clone(it)))
}
