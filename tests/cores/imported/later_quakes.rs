//! What Quake 2's and 3's maps have: flags, tool textures, other kinds of brush, and their entities.

use gavel_sim::Matter::{self, *};

use super::*;

/// A cube at `x`. Each face is a texture and its flags; the last stands for those that are left.
fn cube(x: i32, faces: &[(&str, &str)]) -> String {
    let side = |(index, text): (usize, &String)| {
        let (texture, flags) = faces[index.min(faces.len() - 1)];
        text.replace('?', texture).replace('\n', &format!(" {flags}\n"))
    };
    brush(&Vec::from_iter(sides([x, 0, 0], [x + 32, 32, 32], "?").iter().enumerate().map(side)))
}

type Case<'a> = (&'a [(&'a str, &'a str)], Option<Matter>);

/// Gives the warnings.
#[track_caller]
fn assert_matters(game: Source, header: &str, cases: &[Case]) -> Vec<String> {
    let cubes: String = (0..).zip(cases).map(|(index, it)| cube(64 * index, it.0)).collect();
    let imported = import_into(game, header.to_owned() + &map(&cubes, &[])).unwrap();
    let game = load(&imported);
    for (index, (faces, wanted)) in cases.iter().enumerate() {
        let is_its = |corner: glam::Vec3| corner.y == 1.0 && corner.x == 2.0 * index as f32;
        let has = |it: &Matter| game.rules().level().triangles_of(*it).flatten().any(is_its);
        assert_eq!(Matter::ALL.iter().copied().find(has), *wanted, "{faces:?}");
    }
    imported.warnings.into_iter().map(|it| it.message).collect()
}

#[test]
fn a_face_with_no_flags_is_known_by_its_name() {
    let none = "0 0 0";
    let cases: &[Case] = &[
        (&[("liquids/clear_calm1", none)], Some(Water)),
        (&[("textures/liquids2/lavahell_750", none)], Some(Lava)),
        (&[("liquids/slime1", "134217728 0 0")], Some(Slime)),
        (&[("liquids_lava/flow", "")], Some(Lava)),
        (&[("e1u1/water1_8", "")], Some(Water)),
        (&[("E1U1\\BrLava", "")], Some(Lava)),
        (&[("e1u1/sewer1", "")], Some(Slime)),
        (&[("sfx/hellfog", none)], None),
        (&[("sfx/beam_blue", none), ("common/nodraw", none)], Some(Decor)),
        (&[("skies/night", none), ("common/caulk", none)], Some(Sky)),
        (&[("common/botclip", none)], None),
        (&[("common/donotenter", none)], None),
        (&[("common/clusterportal", none)], None),
        (&[("common/lightgrid", none)], None),
        (&[("common/nodrop", none)], None),
        (&[("common/nodraw", none)], None),
        (&[("e1u1/skip", "")], None),
        (&[("e1u1/clip_mon", "")], None),
        (&[("common/hint", none), ("common/skip", none)], None),
        (&[("common/full_clip", none)], Some(Clip)),
        (&[("common/weapclip", none)], Some(Unseen)),
        (&[("common/caulk", none), ("common/nodraw", none)], Some(Unseen)),
        (&[("liquids/pond", none), ("common/caulk", none)], Some(Water)),
        (&[("base/grate", none), ("common/nodraw", none)], Some(Solid)),
        (&[("base/beam", none)], Some(Solid)),
    ];
    assert_eq!(assert_matters(arena(), "", cases), [""; 0]);
}

#[test]
fn flags_come_before_names() {
    let cases: &[Case] = &[
        (&[("base/brick", "32 0 0"), ("base/brick", "")], Some(Water)),
        (&[("liquids/pond", "134217736 0 0")], Some(Lava)),
        (&[("liquids/pond", "1 0 0")], Some(Solid)),
        (&[("base/brick", "64 0 0")], Some(Decor)),
        (&[("base/brick", "65600 0 0")], Some(Clip)),
        (&[("base/brick", "131072 0 0")], None),
        (&[("base/brick", "32768 0 0")], None),
        (&[("base/brick", "0 256 0"), ("base/brick", "0 512 0")], None),
        (&[("base/brick", "0 512 0"), ("base/brick", "")], Some(Solid)),
        (&[("base/brick", "1 4 0")], Some(Sky)),
        (&[("base/brick", "0 128 0")], Some(Unseen)),
        (&[("base/brick", "4194304 0 0")], Some(Solid)),
    ];
    let warnings = assert_matters(arena(), "", cases);
    assert!(matches!(&warnings[..], [it] if it.ends_with("current moves nobody")), "{warnings:?}");
    let cases: &[Case] = &[
        (&[("base/brick", "4194304 0 0")], None),
        (&[("base/brick", "64 0 0")], None),
        (&[("base/brick", "2147483648 0 0")], None),
        (&[("base/brick", "-2147483648 0 0")], None),
    ];
    assert_eq!(assert_matters(arena(), "// Game: Quake 3\n", cases), [""; 0]);
}

#[test]
fn a_guess_and_a_mixture_are_warned_of() {
    let cases: &[Case] = &[
        (&[("mine/water_deep", "")], Some(Water)),
        (&[("mine/lavarock", "")], Some(Solid)),
        (&[("brick", ""), ("common/botclip", "")], None),
        (&[("liquids/pond", ""), ("brick", "")], Some(Solid)),
    ];
    let warnings = assert_matters(arena(), "", cases);
    let wanted = ["as water, which is a guess", "as solid, which", "as nothing", "mixes \"liquids"];
    assert_eq!(warnings.len(), wanted.len(), "{warnings:?}");
    warnings.iter().zip(wanted).for_each(|(it, words)| assert!(it.contains(words), "{it}"));
}

#[test]
fn a_games_table_inherits_what_it_does_not_choose() {
    let with = |keys: &str| {
        let table = "material = { nodraw = 'unseen', 'sky...' = 'sky', '...pond' = 'clip' }
            class.info_player_deathmatch = { is = 'spawn', offset = [0, 0, -24] }";
        arena().with_file("import.toml", format!("version = 1\n[import]\n{keys}\n{table}"))
    };
    let (nodraw, pond, sea) =
        (&[("common/nodraw", "")], &[("liquids/pond", "")], &[("liquids/sea", "")]);
    assert_matters(with(""), "", &[(nodraw, None), (pond, Some(Clip)), (sea, Some(Water))]);
    assert_matters(with("inherit = false"), "", &[(nodraw, Some(Unseen)), (sea, Some(Solid))]);
    let quad = import_into(with(""), map("", &[entity("item_quad", "origin=0 0 16", "")]));
    assert_eq!(quad.unwrap().found.things["pickup might"], 1);
}

#[test]
fn every_format_of_brush_gives_the_same_level() {
    let plain = block([32, 0, 0], [96, 64, 32], "brick");
    let matrix = "( ( 0.5 0 0 ) ( 0 0.5 -1.#IND ) )";
    let faces = plain.replace("brick 0 0 0 1 1", &format!("{matrix} brick 0 0 0"));
    let planes = ["-1 0 0 0", "2 0 0 -128", "0 -1 0 0", "0 1 0 -64", "0 0 -1 0", "0 0 1 -32"];
    let planes = planes.map(|it| format!("( {it} ) {matrix} \"textures/old brick\" 0 0 0\n"));
    let corners = |header: &str, brush: String| {
        let wall = entity("func_static", "origin=32 0 0", &brush);
        let imported = import(header.to_owned() + &map("", &[wall]));
        assert_eq!(imported.warnings, []);
        let game = load(&imported);
        let corners = game.rules().level().triangles().flatten();
        std::collections::BTreeSet::from_iter(corners.map(|it| it.to_array().map(f32::to_bits)))
    };
    let wanted = corners("", plain);
    assert_eq!(corners("", format!("{{\nbrushDef\n{faces}}}\n")), wanted);
    assert_eq!(corners("Version 2\n", format!("{{\nbrushDef3\n{}}}\n", brush(&planes))), wanted);
}

/// An arch from x = 32 to 544, which is 64 high in the middle.
fn arch(kind: &str, sizes: &str) -> String {
    let row = |(x, z)| {
        format!("( {} )\n", [-64, 0, 64].map(|y| format!("( {x} {y} {z} 0 0 )")).join(" "))
    };
    let rows = [(32, 0), (288, 128), (544, 0)].map(row).concat();
    format!("{{\n{kind}\n{{\nbase/brick\n( {sizes} )\n(\n{rows})\n}}\n}}\n")
}

#[test]
fn a_patch_is_a_curve_that_can_be_walked_over() {
    for patch in [arch("patchDef2", "3 3 0 0 0"), arch("patchDef3", "3 3 4 4 0 0 0")] {
        plays(
            &map(&patch, &[]),
            "{ who = 'ann', hold = ['forward'] },
            { time = 0.95, who = 'ann', expect = { x = { min = 8 }, y = { min = 1.9, max = 2.05 } } },
            { time = 2.2, who = 'ann', expect = { x = { min = 18 }, y = 0 } }",
        );
    }
}

#[test]
fn patches_that_no_level_could_hold_are_left_out_with_one_warning() {
    let row = format!("( {})\n", "( 0 0 0 0 0 ) ".repeat(255));
    let huge =
        format!("{{\npatchDef2\n{{\nbrick\n( 255 255 0 0 0 )\n(\n{})\n}}\n}}\n", row.repeat(255));
    let warnings = import(map(&huge.repeat(4), &[])).warnings;
    assert!(matches!(&warnings[..], [it] if it.message.contains("no room for them all (4 in all")));
}

#[test]
fn their_items_and_team_spawns_are_placed() {
    let classes = "weapon_railgun weapon_hyperblaster ammo_slugs item_health_mega item_armor_shard \
                   item_quad item_weapon team_CTF_redspawn team_CTF_blueplayer target_location";
    let mut things = Vec::from_iter(classes.split(' ').map(|it| entity(it, "origin=0 0 24", "")));
    things.push(entity("item_health", "origin=64 0 24; spawnflags=1", ""));
    things.push(entity("item_haste", "origin=0 0 24; notteam=1", ""));
    things.push(entity("item_enviro", "origin=0 0 24; gametype=ffa, team", ""));
    let imported = import(map("", &things));
    assert_eq!((&imported.warnings[..], imported.found.things["spawn"]), (&[][..], 3));
    let game = load(&imported);
    let names = Vec::from_iter(game.pickup_places().map(|it| it.name));
    let wanted =
        ["ammo", "full_health", "light_armour", "might", "ammo", "health", "rifle", "carbine"];
    assert_eq!(names, wanted);
    assert_eq!(game.pickup_places().nth(5).unwrap().at.x, 2.0);
}

#[test]
fn a_teleporter_may_be_a_point_or_the_target_of_a_trigger() {
    let end = entity("misc_teleporter_dest", "targetname=end; origin=320 320 24", "");
    let point = entity("misc_teleporter", "target=end; origin=96 0 24", "");
    let relayed = trigger("trigger_multiple", "target=t", [64, -32, 0], [96, 32, 64])
        + &entity("target_teleporter", "targetname=t; target=end; origin=900 0 0", "");
    for teleporter in [point, relayed] {
        plays(
            &format!("// Game: Quake 2\n{}", map("", &[end.clone(), teleporter])),
            "{ who = 'ann', hold = ['forward'] }, { time = 0.6, who = 'ann', expect = { z = -10 } }",
        );
    }
}

#[test]
fn a_jump_pad_reaches_its_target_under_the_maps_own_gravity() {
    let things = [
        trigger("trigger_push", "target=top", [-32, -32, 0], [32, 32, 8]),
        entity("target_push", "targetname=top; origin=0 0 200", ""),
    ];
    let text = map("", &things).replacen("spawn\"\n", "spawn\"\n\"gravity\" \"400\"\n", 1);
    plays(
        &format!("// Game: Quake 3\n{text}"),
        "{ time = 1, who = 'ann', expect = { y = { min = 6.1, max = 6.5 } } }",
    );
}

#[test]
fn a_hurt_volume_hurts_ten_times_a_second_once_it_is_switched_on() {
    let things = [
        trigger("trigger_hurt", "targetname=h; dmg=1; spawnflags=1", [-64, -64, 0], [64, 64, 64]),
        trigger("trigger_once", "target=h; delay=1", [-64, -64, 0], [64, 64, 64]),
    ];
    plays(
        &format!("// Game: Quake 2\n{}", map("", &things)),
        "{ time = 0.9, who = 'ann', expect = { health = 100 } },
        { time = 2, who = 'ann', expect = { health = { min = 88, max = 92 } } }",
    );
}

#[test]
fn a_wall_that_is_set_off_and_items_that_take_turns_get_a_warning() {
    let things = [
        entity("func_wall", "targetname=bridge", &cube(64, &[("e1u1/metal", "0 0 0")])),
        trigger("trigger_once", "target=bridge", [0, 0, 0], [32, 32, 32]),
        entity("item_health", "origin=0 64 24; team=a", ""),
    ];
    let warnings = import(format!("// Game: Quake 2\n{}", map("", &things))).warnings;
    for part in ["move, appear or vanish", "do not take turns"] {
        assert!(warnings.iter().any(|it| it.message.contains(part)), "{part}: {warnings:?}");
    }
}

#[test]
fn a_name_that_suggests_an_effect_is_never_a_wall_or_a_harm_in_silence() {
    let cases: &[Case] = &[
        (&[("my_teleporter/slime2", "")], Some(Decor)),
        (&[("castle/flame2", "")], Some(Decor)),
        (&[("castle/smoke", "")], Some(Decor)),
        (&[("castle/glow_sprite", "")], Some(Decor)),
        (&[("castle/banner_trans", "")], Some(Solid)),
    ];
    let warnings = assert_matters(arena(), "", cases);
    assert_eq!(warnings.iter().filter(|it| it.contains("a guess")).count(), 4, "{warnings:?}");
}
