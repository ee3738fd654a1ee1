//! What a client must be shown, whatever the server decides.

use gavel_protocol::{ClassId, EntityView, PlayerId, snapshot::View, to_metres};
use gavel_sim::defs::Relevance;
use glam::Vec3;

use super::Match;

impl Match {
    /// Judged without the server's help: its own pawn, and every character that has been in
    /// plain sight for a few ticks.
    #[track_caller]
    pub(super) fn assert_nothing_plain_is_missing(&self, player: PlayerId, view: &View) {
        let game = self.server.world().game();
        let (rules, range) = (game.rules(), game.interest().range.unwrap_or(f32::INFINITY));
        let head =
            |it: &EntityView| Some(to_metres(it.position) + Vec3::Y * rules.body_size(it)?.y * 0.9);
        let is_plain = |id, tick| {
            let truth = self.truth_at(tick);
            let me = truth.iter().find(|it| it.player == Some(player))?;
            let other = truth.iter().find(|it| it.id == id)?;
            let (from, to) = (head(me)?, head(other)?);
            let is_open = matches!(
                rules.classes()[ClassId(other.def)].relevance,
                Relevance::Always | Relevance::Distance | Relevance::Sight
            );
            let conceals =
                |it| rules.effects()[it].tags.intersects(game.interest().concealing_tags);
            let is_open = is_open && !other.effects.iter().any(conceals);
            let space = self.server.world().room_state().space(rules, tick);
            Some(is_open && from.distance(to) < range - 1.0 && space.is_clear(from, to))
        };
        for entity in self.truth_at(view.tick()) {
            let is_due = entity.player == Some(player)
                || (0..3).all(|ago| is_plain(entity.id, view.tick().before(ago)) == Some(true));
            assert!(!is_due || view.get(entity.id).is_some(), "{entity:?} is missing");
        }
    }
}
