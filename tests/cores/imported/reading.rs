//! What a file's text and brushes become.

use std::f64::consts::TAU;

use gavel_sim::{Level, Matter};
use glam::{Vec3, vec3};

use super::*;

fn volume(level: &Level, matter: Matter) -> f64 {
    let triangles = level.triangles_of(matter).map(|it| it.map(|corner| corner.as_dvec3()));
    triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn every_way_of_saving_a_map_gives_the_same_game() {
    let plain = map(&block([64, 0, 0], [96, 64, 32], "{grate"), &[]);
    let fingerprint = |text: &[u8]| {
        let imported = import(text);
        assert_eq!(imported.warnings, []);
        load(&imported).fingerprint()
    };
    let titled =
        |keys: &str| plain.replacen("\"worldspawn\"\n", &format!("\"worldspawn\"\n{keys}\n"), 1);
    let latin = titled("\"message\" \"Caf~\"")
        .bytes()
        .map(|it| if it == b'~' { 0xe9 } else { it })
        .collect();
    let variants = [
        plain.replace(" 0 0 0 1 1", " [ 1 0 0 0 ] [ 0 -1 2.2e-16 0 ] 0 1 1"),
        plain.replace(" 1 1\n", " 1 1 134217728 0 0\n"),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        plain.replace('\n', " // a \"note\" { \n\t"),
        plain.replace("classname", "ClassName").replace("info_player", "INFO_Player"),
        titled(r#""message" "a \"quoted\" // { title""#),
        titled(r#""wad" "C:\wads\""#),
        plain.clone() + "\x1a",
    ];
    let wanted = fingerprint(plain.as_bytes());
    for text in variants.into_iter().map(String::into_bytes).chain([latin]) {
        assert_eq!(fingerprint(&text), wanted, "{}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn materials_and_classes_decide_what_a_brush_stops() {
    // Whether it stops a body, whether it stops a ray, and what it is drawn as.
    let cases = [
        ("func_detail", "brick", true, true, Some(Matter::Solid)),
        ("func_wall", "SKY4", true, true, Some(Matter::Sky)),
        ("func_group", "common/clip", true, false, Some(Matter::Clip)),
        ("func_detail_wall", "skip", true, true, Some(Matter::Unseen)),
        ("func_group", "*water1", false, false, Some(Matter::Water)),
        ("func_group", "*lava1", false, false, Some(Matter::Lava)),
        ("func_group", "*teleport", false, false, Some(Matter::Decor)),
        ("func_detail_illusionary", "brick", false, false, Some(Matter::Decor)),
        ("func_illusionary", "clip", false, false, None),
        ("func_group", "hint", false, false, None),
        ("func_group", "trigger", false, false, None),
    ];
    for (class, texture, stops_bodies, stops_rays, matter) in cases {
        let mut faces = sides([64, 32, 0], [96, 96, 64], texture);
        if texture != "clip" {
            faces[0] = faces[0].replace(texture, "skip");
        }
        let game = load(&import(map("", &[entity(class, "", &brush(&faces))])));
        let (level, from, to) = (game.rules().level(), vec3(0.0, 1.0, -2.0), vec3(5.0, 1.0, -2.0));
        let stops = (level.sweep(Vec3::splat(0.4), from, to).is_some(), !level.is_clear(from, to));
        assert_eq!(stops, (stops_bodies, stops_rays), "{class} {texture}");
        assert_eq!(level.ray(from, to).is_some(), stops_rays);
        for &each in Matter::ALL {
            let floor = if each == Matter::Solid { 4096.0 } else { 0.0 };
            let own = if matter == Some(each) { 4.0 } else { 0.0 };
            assert!((volume(level, each) - floor - own).abs() < 1e-6, "{class} {texture} {each:?}");
        }
    }
    let flagged = block([0, 0, 0], [64, 64, 64], "e1u1/brick").replace(" 1 1\n", " 1 1 32 0 0\n");
    let game = load(&import(map(&flagged, &[])));
    assert_eq!(game.rules().level().liquid_at(vec3(1.0, 1.0, -1.0)), Some(Matter::Water));
}

#[test]
fn odd_brushes_keep_their_volume() {
    let cube = |at: i32| sides([at, at, 0], [at + 64, at + 64, 64], "sky");
    let wedge = |at: i32| {
        let (at, far) = (f64::from(at), f64::from(at + 64));
        face([[far, at, 64.0], [at, at, 0.0], [at, far, 0.0]], "sky")
    };
    let round = (0..200).map(|step| {
        let (sin, cos) = (f64::from(step) * TAU / 200.0).sin_cos();
        let [x, y] = [32.0 + 30.0 * cos, 32.0 + 30.0 * sin];
        face([[x - sin, y + cos, 0.0], [x, y, 0.0], [x, y, 1.0]], "sky")
    });
    let cases = [
        ([cube(0), cube(0), sides([-9, -9, -9], [99, 99, 99], "sky")].concat(), 8.0),
        ([cube(0), vec![face([[0.0; 3]; 3], "sky")]].concat(), 8.0),
        ([cube(0), vec![wedge(0)]].concat(), 4.0),
        ([cube(130_000), vec![wedge(130_000)]].concat(), 4.0),
        ([cube(0), round.collect()].concat(), TAU * (30.0f64 / 32.0).powi(2)),
    ];
    for (faces, wanted) in cases {
        let imported = import(map(&brush(&faces), &[]));
        assert_eq!(imported.warnings, []);
        let volume = volume(load(&imported).rules().level(), Matter::Sky);
        assert!((volume - wanted).abs() < 0.01, "{volume} for {wanted}");
    }
}

#[test]
fn what_is_omitted_from_export_or_from_deathmatch_is_left_out() {
    let wall = block([0, 0, 0], [32, 32, 32], "brick");
    let imported = import(map(
        "",
        &[
            entity(
                "func_group",
                "_tb_type=_tb_layer; _tb_id=1; _tb_layer_omit_from_export=1",
                &wall,
            ),
            entity("func_group", "_tb_type=_tb_group; _tb_id=2; _tb_layer=1", &wall),
            entity("func_group", "_tb_type=_tb_group; _tb_id=3; _tb_group=2", &wall),
            entity("item_health", "origin=99 0 0; _tb_group=3", ""),
            entity("item_shells", "origin=99 0 0; spawnflags=2049", ""),
            entity("func_wall", "spawnflags=2048", &wall),
            entity("func_group", "_tb_type=_tb_layer; _tb_id=4", &wall),
            entity("func_group", "_tb_type=_tb_group; _tb_id=5; _tb_group=5", &wall),
            entity("item_health", "origin=99 0 0; spawnflags=2; _tb_layer=4", ""),
            entity("info_player_start", "origin=99 0 24", ""),
        ],
    ));
    let things: Vec<(&str, usize)> =
        imported.found.things.iter().map(|(name, &count)| (name.as_str(), count)).collect();
    assert_eq!(things, [("pickup full_health", 1), ("solid shape", 3), ("spawn", 1)]);
    assert_eq!(imported.found.classes["func_group"], 2);
}

#[test]
fn a_spawn_keeps_its_place_its_facing_and_its_team() {
    let spawns = [
        entity("info_player_team1", "origin=64 96 24; angle=180", ""),
        entity("info_player_team2", "origin=-64 96 25; angles=0 270 0", ""),
    ];
    let text = map("", &spawns).replace("info_player_deathmatch", "info_player_start");
    plays(
        &text,
        "{ who = 'ann', set = { health = 0 } }, { who = 'bob', set = { health = 0 } },
        { time = 6.5, who = 'ann', expect = { alive = true, position = [2, 0, -3] } },
        { who = 'bob', expect = { alive = true, position = [-2, 0, -3] } },
        { who = 'ann', hold = ['forward'] }, { who = 'bob', hold = ['forward'] },
        { wait = 1, who = 'ann', expect = { x = { max = -6 }, z = -3 } },
        { who = 'bob', expect = { x = -2, z = { min = 5 } } }",
    );
}

#[test]
fn items_lie_on_the_floor_and_a_taken_weapon_comes_back() {
    let items = [
        entity("weapon_supershotgun", "origin=96 0 200", ""),
        entity("item_armor1", "origin=192 0 -2", ""),
        // Its middle overhangs the ledge that its box rests on.
        entity("item_armor2", "origin=-8 256 128", ""),
    ];
    plays(
        &map(&block([0, 224, 0], [64, 288, 128], "brick"), &items),
        "{ who = 'ann', hold = ['forward'] },
        { time = 1, who = 'ann', hold = [], expect = { carries = ['shotgun'], effects = ['armoured'] } },
        { who = 'bob', teleport = [0.5, 4, -8] },
        { time = 2, who = 'bob', expect = { effects = ['plated'] } },
        { time = 14, expect = { weapons = { shotgun = 0 } } },
        { time = 16, expect = { weapons = { shotgun = 1 } } },
        { time = 32, expect = { weapons = { shotgun = 1 } } }",
    );
}
