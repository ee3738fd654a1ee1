use std::{fs, path::Path};

#[test]
fn the_cookbook_shows_each_kit_as_it_is_and_each_is_short_and_has_scenarios() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let cookbook = fs::read_to_string(root.join("docs/designer/cookbook.md")).unwrap();
    let kits: Vec<_> =
        fs::read_dir(root.join("config/heroes/kits")).unwrap().map(Result::unwrap).collect();
    for kit in &kits {
        let (text, name) = (fs::read_to_string(kit.path()).unwrap(), kit.file_name());
        let body = text.strip_prefix("version = 1\n").unwrap().trim();
        assert!(
            cookbook.contains(&format!("```ini\n{body}\n```")),
            "the cookbook's {name:?} is out of date"
        );
        assert!(body.lines().count() <= 25, "{name:?}");
        assert!(root.join("config/heroes/scenarios/kits").join(&name).is_file(), "{name:?}");
    }
    assert_eq!(cookbook.matches("```ini").count(), kits.len());
}
