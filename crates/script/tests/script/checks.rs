//! What loading a game says of its scripts.

use gavel_protocol::TickRate;
use gavel_sim::{Game, Severity};

use crate::kit::*;

fn only_fault(hooks: &str) -> String {
    let all = faults(&source(hooks, ""));
    assert_eq!(all.len(), 1, "{hooks}: {all:#?}");
    assert!(all[0].file.ends_with("mode.luau"), "{all:?}");
    all[0].to_string().split_once("mode.luau:").unwrap().1.to_owned()
}

#[test]
fn each_mistake_is_reported_at_its_place() {
    for (hooks, place, wanted) in [
        ("\nlocal x = = 1", "2:", "Expected identifier"),
        (
            "function mode.on_dead() end",
            "2:15",
            "unknown hook \"on_dead\" (did you mean \"on_death\"?)",
        ),
        ("function mode.onTick() end", "2:15", "did you mean \"on_tick\"?"),
        ("function on_tick() end", "2:10", "cannot set the global \"on_tick\""),
        (
            "function mode.on_tick() prnt(1) end",
            "2:25",
            "unknown global \"prnt\" (did you mean \"print\"?)",
        ),
        ("function mode.on_tick() os.time() end", "2:25", "unknown global \"os\""),
        ("function mode.on_tick() string.gsub('a', 'b', 'c') end", "2:32", "\"gsub\""),
        ("function mode.on_tick() game.player() end", "2:30", "did you mean \"players\"?"),
        ("function mode.on_tick() game.place('rign') end", "2:37", "did you mean \"ring\"?"),
        ("function mode.on_tick() game.vars.cuont = 1 end", "2:35", "did you mean \"count\"?"),
        (
            "function mode.on_tick() hud.bar('a', { value = 1, label = 'helo' }) end",
            "2:60",
            "did you mean \"hello\"?",
        ),
        (
            "function mode.on_spawn(p) p:give_weapon('shotgnu') end",
            "2:42",
            "warning: unknown weapon",
        ),
        ("local lib = require('./mood')", "2:", "did you mean \"mode.luau\"?"),
        ("local lib = require('../../etc/passwd')", "2:", "outside the game's folder"),
        ("local me = require('mode')", "2:", "in a circle: mode.luau -> mode.luau"),
        ("local all = game.players()", "2:", "there is no match while a file loads"),
        ("while true do end", "2:", "too long"),
        ("local __gavel_key = 1", "2:", "Gavel's own"),
    ] {
        let fault = only_fault(hooks);
        assert!(fault.starts_with(place) && fault.contains(wanted), "{hooks}: {fault}");
    }
}

#[test]
fn state_that_would_last_in_the_vm_is_refused_with_its_line() {
    for (hooks, line) in [
        ("local score = 0\nfunction mode.on_tick()\nscore += 1\nend", 4),
        (
            "local score = 0\nlocal function add() score = 1 end\nfunction mode.on_tick() add() end",
            3,
        ),
        (
            "local function counter() local score = 0\nreturn function()\nscore += 1 end end\nmode.on_tick = counter()",
            4,
        ),
        (
            "local score = 0\nfunction mode.on_tick() table.sort({}, function()\nscore = 1 end) end",
            4,
        ),
    ] {
        let fault = only_fault(hooks);
        assert!(
            fault.starts_with(&format!("{line}:")) && fault.contains("`state.score`"),
            "{fault}"
        );
    }
    assert!(only_fault("mode.cache = setmetatable({}, { __mode = 'v' })").contains("weak table"));

    let mut rig = play(
        "local scores = { red = { 0 } }\nfunction mode.on_match_start()\nlocal own = scores.red\nown[1] += 1\nend",
    );
    assert!(
        errors(&mut rig)[0].starts_with("5: a table that is made as its file loads cannot change")
    );
}

#[test]
fn locals_that_end_with_their_call_or_with_the_loading_may_change() {
    let mut rig = play(
        "local total = 0
        for i = 1, 3 do total += i end
        local tools = { size = 2 }
        function tools:twice(n) return n * self.size end
        function mode.on_match_start()
            local calls = 0
            table.sort({ 2, 1 }, function(a, b) calls += 1 return a < b end)
            print(tools:twice(total), calls > 0)
        end",
    );
    assert_eq!(printed(&mut rig), ["12 true"]);
}

#[test]
fn a_file_as_windows_saves_it_is_the_same_script() {
    let plain = source("function mode.on_match_start() print([[a\nb]] .. 'é') end", "");
    let saved = format!("\u{feff}{}", plain.file("mode.luau").unwrap().replace('\n', "\r\n"));
    let saved = plain.clone().with_file("mode.luau", saved);
    assert_eq!(printed(&mut start(&saved)), printed(&mut start(&plain)));
}

#[test]
fn deep_nesting_is_refused_or_runs() {
    for depth in [100, 900, 50_000] {
        let hooks = format!("local x = {}1{}", "(".repeat(depth), ")".repeat(depth));
        let is_refused =
            faults(&source(&hooks, "")).iter().any(|it| it.severity == Severity::Error);
        assert!(is_refused == (depth > 1000) || depth == 900);
    }
}

#[test]
fn a_missing_script_and_a_program_without_scripts_are_named() {
    let wrong = source("", "[entity.door]\nscript = 'mod.luau'");
    assert_eq!(faults(&wrong)[0].hint.as_deref(), Some("did you mean \"mode.luau\"?"));
    let plain = Game::load(&source("", ""), TickRate::DEFAULT);
    assert!(plain.diagnostics[0].message.contains("Modes::with_scripts"));
}

#[test]
fn no_client_is_sent_a_script() {
    let rules = |hooks| gavel_testkit::load(&source(hooks, "")).rules().to_bytes();
    assert_eq!(rules("local secret = 1"), rules("function mode.on_tick() end"));
}
