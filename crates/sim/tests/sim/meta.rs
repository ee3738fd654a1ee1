//! `meta`, which Gavel only hands to clients.

use gavel_protocol::DefId;
use gavel_sim::{Rules, Source, defs::Table};
use gavel_testkit::load;
use serde_json::{Value, json};

use crate::{
    data::{assert_one_fault, faults_of},
    game::source,
};

/// As a client has them.
fn rules(source: Source, text: &str) -> Rules {
    let game = load(&source.with_file("x.toml", format!("version = 1\n{text}")));
    Rules::from_bytes(&game.rules().to_bytes(), &game.rules().level().pack()).unwrap()
}

fn meta<I: DefId, D>(table: &Table<I, D>, name: &str) -> Value {
    serde_json::from_str(table.meta(table.id(name).unwrap()).unwrap_or("null")).unwrap()
}

#[test]
fn every_kind_of_definition_takes_it_in_place_or_by_name() {
    let rules = rules(
        source(),
        "tags = ['x']
        cues = ['x']
        phases = ['x']
        equipment_slots = ['x']
        rule = [{ action = 'x' }]
        meta.tag.x.n = 1
        meta.cue.x.n = 1
        meta.phase.x.n = 1
        meta.equipment_slot.x.n = 1
        meta.action.x.n = 1
        state.x = { layer = 'menu', duration = 1, meta.n = 1 }
        attribute.x = { default = 0, meta.n = 1 }
        damage_type.x.meta.n = 1
        effect.x.meta.n = 1
        ability.x.meta.n = 1
        slot.x.meta.n = 1
        weapon.x = { slot = 'x', refire = 1, step = [], meta.n = 1 }
        class.x = { attributes.health = 1, meta.n = 1 }
        pickup.x = { outcomes = [{ ammo = 1 }], meta.n = 1 }
        projectile.x = { speed = 1, step = [], meta.n = 1 }
        area.x = { radius = 1, outcomes = [{ damage = 1 }], meta.n = 1 }
        flag.y.meta.n = 2
        variable.x = { type = 'flag', meta.n = 1 }
        event.x.meta.n = 1
        text.x = { key = 'x', text = 'X', meta.n = 1 }
        entity.x.meta.n = 1
        item.x.meta.n = 1
        loose.x = { weight = 1, meta.n = 1 }
        prop.x = { at = [9, 0, 9], meta.n = 1 }",
    );
    macro_rules! assert_all_have_it {
        ($($table:ident)*) => {
            $(assert_eq!(meta(rules.$table(), "x"), json!({ "n": 1 }), stringify!($table));)*
        };
    }
    assert_all_have_it!(actions states phases tags attributes damage_types effects abilities slots);
    assert_all_have_it!(weapons classes pickups projectiles areas cues variables events texts);
    assert_all_have_it!(entities items equipment_slots loose props);
    assert_eq!(meta(rules.variables(), "y"), json!({ "n": 2 }));
    assert_eq!(meta(rules.classes(), "tester"), Value::Null);
}

#[test]
fn what_is_inherited_gets_it_by_name() {
    let text = "meta.team.red.colour = '#f00'\nmeta.class.cleric.scene = 'res://cleric.tscn'";
    let rules = rules(Source::embedded("field").unwrap(), text);
    assert_eq!(meta(rules.teams(), "red"), json!({ "colour": "#f00" }));
    assert_eq!(meta(rules.classes(), "cleric"), json!({ "scene": "res://cleric.tscn" }));
}

#[test]
fn a_prop_has_the_keys_of_its_kinds_where_it_has_none() {
    let rules = rules(
        source(),
        "prop_kind.thing.meta = { a = 1, b = 1, c = 1, d = 1 }
        prop_kind.door = { extends = 'thing', meta = { b = 2, d = 2 } }
        meta.prop_kind.door.c = 3
        prop.gate = { extends = 'door', at = [9, 0, 9], meta.d = 4 }
        prop.plain = { extends = 'thing', at = [9, 0, 5] }",
    );
    assert_eq!(meta(rules.props(), "gate"), json!({ "a": 1, "b": 2, "c": 3, "d": 4 }));
    assert_eq!(meta(rules.props(), "plain"), json!({ "a": 1, "b": 1, "c": 1, "d": 1 }));
}

#[test]
fn every_kind_of_value_becomes_json() {
    let rules = rules(
        source(),
        r#"[effect.x.meta]
        made = 2024-02-01T10:00:00Z
        day = 2024-02-01
        numbers = [0xff, -1_000, 0.1, +1_0.5e3]
        "a key" = { on = true, words = "\"é\"\n火", none = [] }"#,
    );
    let expected = json!({
        "made": "2024-02-01T10:00:00Z",
        "day": "2024-02-01",
        "numbers": [255, -1000, 0.1, 10_500.0],
        "a key": { "on": true, "words": "\"é\"\n火", "none": [] },
    });
    assert_eq!(meta(rules.effects(), "x"), expected);
}

#[test]
fn each_fault_is_named_at_its_line() {
    let nested = |depth| format!("effect.x.meta.a = {}{}", "[".repeat(depth), "]".repeat(depth));
    let long = |bytes| format!("effect.x.meta.a = '{}'", "x".repeat(bytes));
    assert_eq!([faults_of(&nested(15)), faults_of(&long(65_000))].concat(), [""; 0]);
    for (text, part) in [
        ("effect.x.meta.a = nan", "JSON has no `nan`"),
        ("effect.x.meta.a = [-inf]", "must be finite"),
        ("effect.x.meta.a = 0xffffffffffffffffff", "64 bits"),
        ("effect.x.meta = 'red'", "must be a table"),
        (&nested(16), "at most 16 deep"),
        (&long(66_000), "at most 64 KiB as JSON, not 65"),
        ("meta.clas.tester.a = 1", "did you mean \"class\""),
        ("meta.class.testr.a = 1", "did you mean \"tester\""),
        ("meta.prop_kind.door.a = 1", "unknown kind of prop"),
        ("effect.x.meta.a = 1\nmeta.effect.x.a = 2", "already given at x.toml:2"),
        ("layer.x.meta.a = 1", "that clients are sent"),
    ] {
        assert_one_fault(text, 1 + text.lines().count(), part);
    }
}

#[test]
fn a_kind_cannot_multiply_it_past_what_a_client_is_sent() {
    let props: String =
        (0..140).map(|n| format!("prop.p{n} = {{ extends = 'big', at = [9, 0, 9] }}\n")).collect();
    let kind = format!("prop_kind.big.meta.a = '{}'", "x".repeat(65_000));
    assert_one_fault(&format!("{kind}\n{props}"), 2, "at most 8 MiB of `meta` in all");
}
