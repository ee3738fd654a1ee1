//! Whether the first room's journal is of the game that the server was started with.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use gavel_journal::RoomSpec;
use gavel_sim::{Game, Source};

/// A longer chain of links is taken for a loop.
const MAX_LINKS: u32 = 8;

/// `played` is the journal's game, and `loaded` what `asked` loads as, if it does.
pub(super) fn is_same_game(
    (recorded, played): (&RoomSpec, &Game),
    (asked, loaded): (&RoomSpec, Option<&Game>),
) -> bool {
    let is_unchanged = loaded.is_some_and(|it| it.fingerprint() == played.fingerprint());
    let (was, is) = (Path::new(&recorded.game), Path::new(&asked.game));
    let is_same_folder = if Source::embedded_names().any(|it| it == recorded.game) {
        resolve(was) == resolve(is)
    } else {
        let is_namesake = loaded.is_some_and(|it| it.rules().name() == played.rules().name());
        is_same_place(was, is) || !was.exists() && is_namesake
    };
    let is_same_map = match (&recorded.map, &asked.map) {
        (Some(was), Some(is)) => is_same_place(was, is),
        (was, is) => was == is,
    };
    let mode = loaded.map(|it| it.rules().mode()).or(asked.mode.as_deref());
    let is_same_mode = recorded.mode == asked.mode || mode == Some(played.rules().mode());
    recorded.table == asked.table && is_same_mode && (is_unchanged || is_same_folder && is_same_map)
}

/// A journal has the path as it was typed. If nothing is there now, it may have been relative to
/// another working folder, so its last name has to do.
fn is_same_place(was: &Path, is: &Path) -> bool {
    let (was, is, is_gone) = (resolve(was), resolve(is), !was.exists());
    was == is || is_gone && was.file_name() == is.file_name()
}

/// As `canonicalize`, but it also follows links to what is missing.
fn resolve(path: &Path) -> PathBuf {
    fn follow(path: &Path, links: u32) -> PathBuf {
        let (Some(parent), Some(name), Err(_)) =
            (path.parent(), path.file_name(), path.canonicalize())
        else {
            return path.canonicalize().unwrap_or_else(|_| path.to_owned());
        };
        let parent = follow(parent, links);
        match fs::read_link(parent.join(name)) {
            Ok(target) if links < MAX_LINKS => follow(&parent.join(target), links + 1),
            _ => parent.join(name),
        }
    }
    follow(&path::absolute(path).unwrap_or_else(|_| path.to_owned()), 0)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use gavel_protocol::TickRate;

    use super::*;

    #[test]
    fn a_game_is_the_same_however_its_path_is_written_and_whether_or_not_it_is_there() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| format!("{}/{name}", folder.path().display());
        let load = |name| Game::load(&Source::embedded(name).unwrap(), TickRate::DEFAULT).game;
        let (swarm, field) = (load("swarm").unwrap(), load("field").unwrap());
        let is_same = |was: &str, is: &str, loaded: Option<&Game>| {
            let [was, is] = [was, is].map(|it| RoomSpec::new("main", it));
            is_same_game((&was, &swarm), (&is, loaded))
        };
        ["mine", "other"].iter().for_each(|it| fs::create_dir(at(it)).unwrap());
        symlink("mine", at("link")).unwrap();
        symlink("loop", at("loop")).unwrap();
        assert!(is_same(&at("mine"), &at("other"), Some(&swarm)), "a copy");
        assert!(is_same("elsewhere/mine", &at("mine"), None), "from another working folder");
        assert!(!is_same("swarm", &at("swarm"), Some(&field)));
        for _ in ["there", "deleted"] {
            for name in ["mine/", "./mine", "mine/.", "other/../mine", "link", "link/"] {
                assert!(is_same(&at("mine"), &at(name), None), "{name}");
                assert!(is_same(&at(name), &at("mine"), Some(&field)), "{name}");
            }
            for name in ["other", "mien", "loop"] {
                assert!(!is_same(&at("mine"), &at(name), None), "{name}");
                assert!(!is_same(&at("mine"), &at(name), Some(&field)), "{name}");
            }
            let _ = fs::remove_dir(at("mine"));
        }
    }
}
