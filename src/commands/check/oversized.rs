//! Warns of enemies that are too large for the navigation mesh.

use gavel_ai::NavMesh;
use gavel_sim::{Diagnostic, Game, Severity};

/// A spawner can give any class a mind, so in a game with enemies every class that walks is
/// checked.
pub(super) fn warnings(game: &Game, file: &str) -> Vec<Diagnostic> {
    let (classes, (width, height)) = (game.rules().classes(), NavMesh::body_size(game.rules()));
    let oversized = classes.iter().filter(|&(id, class)| {
        let walks = !class.object && class.gait.walk_speed > 0.0;
        let is_larger = 2.0 * class.half_width() > width || class.height(false) > height;
        walks && is_larger && (game.mind_of(id).is_some() || game.has_enemies())
    });
    let warning = |(id, _)| {
        let message = format_args!(
            "it is larger than the {width} by {height} m that the navigation mesh is made for, \
             so a mind may walk it into a gap where it jams"
        );
        let name = format!("class {:?}", classes.name(id));
        Diagnostic::about(Severity::Warning, file, 0, &name, message)
    };
    oversized.map(warning).collect()
}
