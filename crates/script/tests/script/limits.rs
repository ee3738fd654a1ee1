//! A call that goes wrong costs only itself.

use gavel_protocol::MatchStage;

use crate::kit::*;

const CHANGES: &str = "game.vars.count += 1 state.x = { 1 } a:award(5) b:damage(30, a) c:kill() \
    a:give_weapon('shotgun') game.spawn('crate', vector.zero) hud.banner('no') game.after('t', 9) \
    math.random() b:set_team('red') a:respawn() game.end_match('red')";

#[test]
fn each_kind_of_failure_leaves_the_world_as_if_the_call_had_done_nothing() {
    let untouched = once("");
    assert_ne!(once(CHANGES).world.hash(), untouched.world.hash());
    for (code, wanted) in [
        ("while true do end", "too long"),
        ("for _ in function() return 1 end do end", "too long"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) print(t.x)",
            "stack overflow",
        ),
        ("local s = 'x' while true do s = s .. s end", "at most 16384 bytes"),
        ("local s = 'x' while true do s ..= s end", "at most 16384 bytes"),
        ("local s = 'x' while true do s = `{s}{s}` end", "at most 16384 bytes"),
        ("string.rep('x', 1e9)", "at most 16384 bytes"),
        ("string.rep('', 1e15)", "at most 16384 bytes"),
        ("local s = ('a'):rep(16000) s:find(s:sub(8000) .. 'b')", "too long"),
        ("table.create(1e8, 0)", "too long"),
        ("table.unpack({}, 1, 1e9)", "too long"),
        ("local t = table.create(100000, 1) while true do table.insert(t, 1, 0) end", "too long"),
        ("while true do game.find({}) end", "too long"),
        ("state.all = table.create(20000, 1)", "at most 256 KiB"),
        ("state.me = {} state.me.me = state.me", "none may hold itself"),
        ("state.f = print", "a function cannot be kept"),
        ("state.n = 0 / 0", "finite"),
        ("a:damage(0 / 0)", "finite"),
        ("a:teleport(vector.zero / 0)", "finite"),
        ("local it = game.spawn('crate', vector.one) it:remove() print(it.position)", "is gone"),
        ("local seen = {} seen[seen] = true", "cannot be a key"),
        ("local seen = { [print] = true }", "cannot be a key"),
        ("getmetatable('').__index = nil", "cannot change"),
        ("local m = math m.pi = 3", "cannot change"),
        ("error('line one\\nline two')", "line one line two"),
    ] {
        let mut rig = once(&format!("{CHANGES}\n{code}"));
        let all = errors(&mut rig);
        // What is kept is looked at when the hook has returned, so that is blamed on its first line.
        let line = if code.starts_with("state.") { "2: " } else { "4: " };
        assert!(
            all.len() == 1 && all[0].starts_with(line) && all[0].contains(wanted),
            "{code}: {all:?}"
        );
        assert_eq!(
            (rig.world.hash(), &rig.events),
            (untouched.world.hash(), &untouched.events),
            "{code}"
        );
    }
}

#[test]
fn much_memory_may_be_used_once_and_too_much_is_an_error() {
    let fill = |turns| {
        format!("local all = {{}} for i = 1, {turns} do all[i] = {{ {} }} end", "{}, ".repeat(200))
    };
    let mut rig = once(&format!("game.vars.count += 1 print('once') {}", fill(600)));
    assert_eq!((printed(&mut rig), rig.flag("count")), (vec!["once".to_owned()], 1));
    let mut rig = once(&format!("game.vars.count += 1 {}", fill(20_000)));
    assert!(errors(&mut rig)[0].contains("at most 32 MiB"));
    assert_eq!(rig.flag("count"), 0);
}

#[test]
fn an_error_has_its_traceback() {
    let source =
        source("local lib = require('lib')\nfunction mode.on_match_start()\nlib.fail()\nend", "");
    let rig = start(&source.with_file(
        "lib.luau",
        "local lib = {}\nfunction lib.fail()\nreturn #(nil :: any)\nend\nreturn lib",
    ));
    assert_eq!(
        rig.script_messages[0].to_string().replace('\\', "/"),
        "swarm/lib.luau:3: attempt to get length of a nil value\n    \
        at swarm/lib.luau:3 in function 'fail'\n    at swarm/mode.luau:4 in function 'on_match_start'"
    );
}

#[test]
fn a_hook_that_runs_away_in_every_tick_starves_no_other() {
    let mut rig = play(
        "function mode.on_tick() while true do end end
        function mode.on_match_start() game.every('count', 0) end
        function mode.on_timer() game.vars.count += 1 end",
    );
    let before = rig.flag("count");
    rig.run(3);
    assert_eq!((rig.flag("count") - before, rig.stage()), (3, MatchStage::Play));
}

#[test]
fn hooks_that_set_each_other_off_come_to_an_end() {
    let mut rig = play("function mode.on_spawn(player) player:respawn() end");
    assert!(errors(&mut rig)[0].contains("too long"));
    rig.run(2);
    assert!(printed(&mut rig).is_empty());
}
