//! The mode in a world that is stepped by hand, and in the real binary.

mod binary;
mod rules;

use std::path::Path;

use gavel::sim::Source;

/// The example's game, with each of these texts in `game.toml` replaced.
fn source(changes: &[(&str, &str)]) -> Source {
    let source = Source::folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("game")).unwrap();
    let mut text = source.file("game.toml").unwrap().to_owned();
    for (old, new) in changes {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    source.with_file("game.toml", text)
}
