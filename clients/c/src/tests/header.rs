use std::{env, fs, path::Path};

#[test]
fn the_header_is_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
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
