//! The game API, as a script calls it.

use crate::kit::*;

fn check(code: &str) {
    assert_eq!(printed(&mut once(&format!("{code}\nprint('done')"))), ["done"]);
}

#[test]
fn players_are_read_and_changed() {
    check(
        "assert(a.team == 'red' and b.team == 'blue' and a.class == 'gunslinger' and a.body.player == a)
        a:award(3)
        assert(a.points == 3 and game.points('red') == 3 and game.leader() == 'red')
        assert(b:damage(10, a) == nil and b.health < b.max_health)
        assert(b:heal(1000) == nil and b.health == b.max_health)
        for _, weapon in a.weapons do assert(a:take_weapon(weapon) == nil) end
        assert(a:take_weapon('shotgun').kind == 'not_owned')
        assert(a:give_weapon('shotgun') == nil and #a.weapons == 1)
        assert(a:teleport(game.place('ring')) == nil and game.place('ring'):players()[1] == a)
        assert(a:teleport(vector.create(0, -50, 0)).message ~= '')
        local before = c.body
        assert(c:respawn(game.place('middle')) == nil and not before.exists and math.abs(c.facing - 90) < 0.1)
        c.vars.money += 5
        assert(c.body.vars.money == 5 and a.vars.money == 0)",
    );
}

#[test]
fn entities_are_spawned_found_attached_and_removed() {
    check(
        "local box = game.spawn('crate', vector.create(0, 0, 0), { team = 'red', owner = a })
        assert(box.kind == 'plain' and box.owner == a and box.health == 10)
        assert(game.find({ near = vector.zero, radius = 1, team = 'red' })[1] == box)
        assert(game.ray(vector.create(-3, 0.5, 0), vector.create(3, 0.5, 0)).entity == box)
        assert(box:attach(b, vector.create(0, 2, 0)) == nil and box.parent == b.body)
        assert(box:move_to(vector.one) == nil and box.parent == nil and box.position == vector.one)
        assert(box:remove() == nil and not box.exists and not box.alive)
        local nothing, why = game.spawn('crate', vector.create(500, 0, 0))
        assert(nothing == nil and why.kind == 'footing')
        assert(#game.places('goal') == 2 and game.place('ring').team == 'blue' and game.place('yard').radius == 2)",
    );
}

#[test]
fn the_rewritten_operators_mean_what_they_did() {
    check(
        "local t, s, n = { list = { 'é' } }, 'a', 2
        t.list[1] ..= 'x' .. 'y'
        s ..= 1 + 2
        n ^= 1 + 2
        assert(t.list[1] == 'éxy' and s == 'a3' and n == 8)
        assert(-2 ^ 2 == -4 and 2 ^ 3 ^ 2 == 512 and 2 ^ -1 == 0.5 and (1 + 1)^#t.list*3 == 6)
        assert(`{s..t.list[n-7]}!` == 'a3éxy!' and #('a'..'b') == 2 and 'a'..2^2 == 'a4')
        local keyed = { [s..'k'] = 1, [a] = 2 }
        keyed[t.list[1]], keyed[n^2] = 3, 4
        keyed[a] += 1
        assert(keyed.a3k == 1 and keyed[a] == 3 and keyed['éxy'] == 3 and keyed[64] == 4)
        repeat local last = true until last",
    );
}

#[test]
fn a_wrong_call_says_what_was_wrong() {
    for (code, wanted) in [
        ("a.give_weapon('shotgun')", "write `:` before a method"),
        (
            "a:give_weapon('shot' .. 'gnu')",
            "unknown weapon \"shotgnu\" (did you mean \"shotgun\"?)",
        ),
        ("print(a.helth)", "did you mean \"health\"?"),
        ("a.health = 5", "cannot be set"),
        ("print(a.vars.count)", "belongs to the room: use `game.vars`"),
        (
            "game.spawn('crate', vector.zero, { taem = 'red' })",
            "unknown key \"taem\" (did you mean \"team\"?)",
        ),
        (
            "game.spawn('crate', 5)",
            "`spawn`: argument 2: expected a vector or a Place, and got number",
        ),
    ] {
        let all = errors(&mut once(code));
        assert!(
            all.len() == 1 && all[0].starts_with("3: ") && all[0].contains(wanted),
            "{code}: {all:?}"
        );
    }
}

#[test]
fn the_manual_has_the_api_as_it_is() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/script-api.md");
    if std::env::var_os("GAVEL_WRITE_REFERENCE").is_some() {
        std::fs::write(path, gavel_script::reference()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).is_ok_and(|it| it == gavel_script::reference());
    assert!(is_current, "run this test again with GAVEL_WRITE_REFERENCE=1");
}
