use std::{env, fs, path::Path};

use gavel_client_sim::view::table_of;
use gavel_protocol::EntityKind;

use super::{csharp, declarations::Header};
use crate::{constants::*, game::table_number};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn generate() -> String {
    let config = cbindgen::Config::from_file(root().join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root().join("src/lib.rs"));
    let expanded = tempfile::NamedTempFile::new().unwrap();
    fs::write(&expanded, [crate::constants::SOURCE, crate::view::getters::SOURCE].concat())
        .unwrap();
    let mut generated = Vec::new();
    builder.with_src(&expanded).generate().unwrap().write(&mut generated);
    String::from_utf8(generated).unwrap()
}

fn assert_current(path: &str, generated: &str) {
    if env::var_os("GAVEL_WRITE_HEADER").is_some() {
        fs::write(root().join(path), generated).unwrap();
    }
    let kept = fs::read_to_string(root().join(path)).unwrap();
    assert!(kept.lines().eq(generated.lines()), "{path}: run this test with GAVEL_WRITE_HEADER=1");
}

#[test]
fn the_header_is_current() {
    assert_current("include/gavel.h", &generate());
}

#[test]
fn the_csharp_bindings_are_current() {
    for (name, text) in csharp::files(&Header::parse(&generate())) {
        assert_current(&format!("../csharp/Runtime/Generated/{name}.g.cs"), &text);
    }
}

#[test]
fn all_that_the_first_release_declared_still_holds() {
    let old = Header::parse(include_str!("../../fixtures/0.1.0/gavel.h"));
    let new = Header::parse(&generate().replace("GavelBool ", "uint32_t "));
    assert_eq!((old.constants.len(), old.structs.len(), old.functions.len()), (97, 26, 33));
    for constant in &old.constants {
        let now = new.constants.iter().find(|it| it.name == constant.name);
        assert_eq!(now.map(|it| it.value), Some(constant.value), "{}", constant.name);
    }
    for before in &old.structs {
        let (name, now) = (&before.name, new.find_struct(&before.name).unwrap());
        assert!(now.fields.starts_with(&before.fields), "{name}");
        assert!(now.is_growable() || now.fields == before.fields, "{name}");
    }
    for before in &old.functions {
        let now = new.functions.iter().find(|it| it.head == before.head);
        assert_eq!(now.map(|it| &it.parameters), Some(&before.parameters), "{:?}", before.head);
    }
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
