//! Assertions about what a client shows.

use gavel_protocol::{ClassId, EntityView, PlayerId, snapshot::View, to_metres};
use gavel_sim::{Vision, defs::Relevance};
use glam::Vec3;

use super::{Harness, connection};

impl Harness {
    /// Every entity that the client shows is as the server had it at the tick claimed.
    #[track_caller]
    pub fn assert_truthful(&self, index: usize) {
        for (as_of, entity) in self.peers[index].core.view().expect("a view").dated() {
            assert!(self.truth_at(as_of).contains(entity), "{entity:?} never was");
        }
    }

    /// The client is playing, has met no fault, and shows just what the server recently had.
    #[track_caller]
    pub fn assert_in_step(&self, index: usize) {
        let peer = &self.peers[index];
        let (view, stats) = (peer.core.view().expect("a view"), peer.core.stats());
        assert_eq!(peer.close(), None);
        assert_eq!((stats.decode_errors, stats.state_mismatches), (0, 0));
        let (world, player) = (self.server.world(), peer.core.player().unwrap());
        let hz = world.game().rules().tick_rate().hz();
        assert!(self.view_age(index) <= hz / 2, "its view is old");
        if !world.game().hides_anything() {
            return assert_eq!(view.entities(), self.truth_at(view.tick()));
        }
        let meant = self.history.meant_at(connection(index), view.tick()).expect("a recent tick");
        assert_eq!(view.entities(), meant.view.entities());
        if world.vision(player) == Vision::Room {
            let shown = view.tick().before(world.game().interest().spectator_delay);
            return assert_eq!(view.entities(), self.truth_at(shown));
        }
        self.assert_truthful(index);
        if !world.info(player).unwrap().spectator {
            self.assert_nothing_plain_is_missing(player, view);
        }
    }

    /// Judged without the server's help: its own pawn, and every character that has been in
    /// plain sight for a few ticks.
    #[track_caller]
    fn assert_nothing_plain_is_missing(&self, player: PlayerId, view: &View) {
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
                |it| rules.effects()[it].tags.intersects(&game.interest().concealing_tags);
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
