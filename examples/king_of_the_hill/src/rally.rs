//! An action that data cannot express: it picks out the ally who is furthest away.

use gavel::{
    Match, Request,
    protocol::{Blocker, BlockerKind},
};

/// Hastens the caller's most distant living ally.
pub(crate) fn rally(game: &mut Match, request: &Request) -> Result<(), Blocker> {
    let nobody = || Blocker::new(BlockerKind::Target, "a living ally");
    let (caller, body) =
        game.players().find(|(it, _)| it.id == request.player).ok_or_else(nobody)?;
    let allies = game.players().filter(|(it, character)| {
        it.id != caller.id && it.team == caller.team && character.is_alive()
    });
    let gaps =
        allies.map(|(it, character)| (it.id, character.position().distance(body.position())));
    let (straggler, _) = gaps.max_by(|a, b| a.1.total_cmp(&b.1)).ok_or_else(nobody)?;
    let haste = game.rules().effects().id("haste");
    let haste = haste.ok_or_else(|| Blocker::new(BlockerKind::Unknown, "effect haste"))?;
    game.apply_effect(straggler, haste);
    Ok(())
}
