//! A game's own `[import]` table.

use super::*;

fn with_table(table: &str) -> Source {
    arena().with_file("mine.toml", format!("version = 1\n{table}"))
}

#[test]
fn a_table_sets_the_scale_and_names_the_things() {
    let game = with_table(
        "item.key = {}
        [import]
        units_per_metre = 64
        material = { '...glass...' = 'clip', 'glass_wall' = 'solid' }
        [import.class]
        info_player_deathmatch = { is = 'spawn' }
        'box_...' = { is = 'character', kind = 'crate' }
        gate = { is = 'door', flags = [{ flag = 16, kind = 'key' }] }",
    );
    let gate =
        entity("gate", "angle=-1; spawnflags=16", &block([128, -64, 0], [160, 64, 192], "wood"));
    let panes = ["glass_wall", "old_glass2"].map(|it| block([-2000, 0, 0], [-1990, 2000, 9], it));
    let floor = block([-2048, -2048, -32], [2048, 2048, 0], "stone");
    let text = map(&(panes.concat() + &floor), &[gate, entity("box_big", "origin=0 256 0", "")]);
    assert_eq!(import_into(game.clone(), &text).unwrap().found.things["clip shape"], 1);
    plays_in(
        game,
        &text,
        "{ who = 'ann', hold = ['forward'] },
        { time = 3, who = 'ann', expect = { x = 1.6, characters = { crate = 1 } } },
        { who = 'ann', give = { key = 1 } },
        { time = 7, who = 'ann', expect = { x = { min = 4 } } }",
    );
}

#[test]
fn a_fault_in_the_table_is_reported_at_its_line() {
    let game = with_table("[import.class]\nx = { is = 'dor' }");
    let fault = import_into(game, map("", &[])).unwrap_err().diagnostics.remove(0);
    assert_eq!((fault.line, fault.hint.as_deref()), (3, Some("did you mean \"door\"?")));

    let game = with_table("[import.class]\nx = { is = 'weapon', kind = 'riffle' }");
    let fault = Game::load(&game, TickRate::DEFAULT).diagnostics.remove(0);
    assert_eq!((fault.line, fault.hint.as_deref()), (3, Some("did you mean \"rifle\"?")));
}

#[test]
fn a_game_without_the_things_of_the_default_table_gets_the_rest() {
    let things = [
        entity("weapon_nailgun", "origin=0 0 0", ""),
        trigger("trigger_hurt", "", [0, 0, 0], [8, 8, 8]),
    ];
    let text = map(&block([0, 0, 0], [9, 9, 9], "*lava"), &things);
    let imported = import_into(Source::embedded("swarm").unwrap(), text).unwrap();
    let warnings: Vec<&str> = imported.warnings.iter().map(|it| it.message.as_str()).collect();
    assert_eq!(
        warnings,
        ["entity 2: \"weapon_nailgun\" is left out, as the game lacks its weapon"]
    );
    assert_eq!(
        Vec::from_iter(load(&imported).rules().props().names()),
        ["hurt_3", "lava_1", "void"]
    );
}
