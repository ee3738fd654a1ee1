use std::{env, fs, path::Path};

use gavel_client_sim::view::table_of;
use gavel_protocol::EntityKind;

use crate::{constants::*, game::table_number};

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let expanded = tempfile::NamedTempFile::new().unwrap();
    fs::write(&expanded, [crate::constants::SOURCE, crate::view::getters::SOURCE].concat())
        .unwrap();
    let builder = builder.with_src(&expanded);
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    let path = root.join("include/gavel.h");
    if env::var_os("GAVEL_WRITE_HEADER").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let (kept, generated) =
        (fs::read_to_string(path).unwrap(), String::from_utf8(generated).unwrap());
    assert!(kept.lines().eq(generated.lines()), "run this test with GAVEL_WRITE_HEADER=1");
}

#[test]
fn every_kind_of_entity_names_a_table_that_has_a_constant() {
    let kinds: Vec<_> = (0..).map_while(EntityKind::from_number).collect();
    let expected = [
        GAVEL_TABLE_CLASSES,
        GAVEL_TABLE_PICKUPS,
        GAVEL_TABLE_WEAPONS,
        GAVEL_TABLE_PROJECTILES,
        GAVEL_TABLE_AREAS,
        GAVEL_TABLE_CLASSES,
        GAVEL_TABLE_ITEMS,
        GAVEL_TABLE_LOOSE,
        GAVEL_TABLE_ENTITIES,
    ];
    let tables: Vec<_> = kinds.into_iter().map(|kind| table_number(table_of(kind))).collect();
    assert_eq!(tables, expected);
}
