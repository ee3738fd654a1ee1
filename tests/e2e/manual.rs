//! The designer's pages show only what loads, and leave out no action or kind of blocker.

use gavel_protocol::{BlockerKind, TickRate};
use gavel_sim::{Game, Source};

const GATING: &str = include_str!("../../docs/designer/gating.md");
const PAGES: &[(&str, &str)] = &[
    ("game-data", include_str!("../../docs/designer/game-data.md")),
    ("abilities", include_str!("../../docs/designer/abilities.md")),
    ("weapons", include_str!("../../docs/designer/weapons.md")),
    ("dialogue", include_str!("../../docs/designer/dialogue.md")),
    ("story", include_str!("../../docs/designer/story.md")),
    ("texts", include_str!("../../docs/designer/texts.md")),
    ("modes", include_str!("../../docs/designer/modes.md")),
    ("levels", include_str!("../../docs/designer/levels.md")),
    ("movement", include_str!("../../docs/designer/movement.md")),
    ("stealth", include_str!("../../docs/designer/stealth.md")),
    ("gating", GATING),
    ("inventory", include_str!("../../docs/designer/inventory.md")),
    ("menus", include_str!("../../docs/designer/menus.md")),
];

/// One game of every TOML example. One whose first line is `# NAME.toml` is part of that file, and
/// any other is a file of its own.
fn examples() -> Source {
    let mut source = Source::embedded("swarm").unwrap();
    for path in ["game.toml", "level.toml"] {
        source = source.with_file(path, "");
    }
    for (page, text) in PAGES {
        let text = text.replace("\r\n", "\n");
        assert!(text.contains("```toml\n"), "{page} has no example");
        for (number, rest) in text.split("```toml\n").skip(1).enumerate() {
            let (example, _) = rest.split_once("```").unwrap();
            let named = example.lines().next().and_then(|line| line.strip_prefix("# "));
            source = match named.filter(|name| name.ends_with(".toml")) {
                Some(path) => {
                    let so_far = source.file(path).unwrap_or_default().to_owned();
                    source.with_file(path, so_far + example)
                }
                None => source
                    .with_file(&format!("{page}-{number}.toml"), format!("version = 1\n{example}")),
            };
        }
    }
    source
}

#[test]
fn the_examples_make_a_game_without_a_fault() {
    let loaded = Game::load(&examples(), TickRate::DEFAULT);
    let faults: Vec<String> = loaded.diagnostics.iter().map(ToString::to_string).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(loaded.game.unwrap().rules().name(), "duel");
}

#[test]
fn the_gating_page_names_every_built_in_action_and_kind_of_blocker() {
    let game = Game::load(&Source::embedded("swarm").unwrap(), TickRate::DEFAULT).into_game();
    let game = game.unwrap();
    let (rules, actions) = (game.rules(), game.rules().actions());
    let built_in = actions.iter().map(|(id, _)| id).filter(|&id| rules.has_mechanics(id));
    let kinds = BlockerKind::ALL.iter().map(|kind| kind.key());
    for name in built_in.map(|id| actions.name(id)).chain(kinds) {
        assert!(GATING.contains(&format!("`{name}`")), "{name}");
    }
}
