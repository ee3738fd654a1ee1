//! Hot reload: gives the world a new version of its game, and then each client once it is ready.

use std::sync::Arc;

use gavel_ai::NavMesh;
use gavel_protocol::stream::GameTooLarge;
use gavel_sim::{Directive, Game, Reload, Source};

use super::{GameFrames, InterestManager, ServerCore, Session};

/// A game that is ready to be hot reloaded. Making one is slow, so do it off the tick thread.
#[derive(Clone, Debug)]
pub struct NextGame {
    game: Arc<Game>,
    reload: Reload,
    nav: Option<Arc<NavMesh>>,
    frames: GameFrames,
}

impl NextGame {
    /// `game` must be what `source` loads as.
    pub fn new(source: &Source, game: Arc<Game>) -> Result<Self, GameTooLarge> {
        let frames = GameFrames::new(game.rules())?;
        Ok(Self { reload: Reload::new(source, Arc::clone(&game)), game, frames, nav: None })
    }

    /// The mesh for its bots and enemies. The old game's is never kept.
    #[must_use]
    pub fn with_nav(self, nav: Option<Arc<NavMesh>>) -> Self {
        Self { nav, ..self }
    }
}

impl ServerCore {
    /// Switches to `next` on the next tick, unless a later call replaces it. A game that was loaded
    /// for another tick rate is refused.
    pub fn reload(&mut self, next: NextGame) {
        if next.game.rules().tick_rate() == self.rate {
            self.next_game = Some(next);
        } else {
            self.stats.reloads_refused += 1;
        }
    }

    /// Before the step. Returns the game that the step is given, if any.
    pub(super) fn begin_reload(&mut self) -> Option<NextGame> {
        let next = self.next_game.take();
        self.next_input.reload = next.as_ref().map(|next| next.reload.clone());
        for session in self.sessions.values_mut() {
            if next.is_some() {
                session.needs_reload = true;
                session.inputs.outdate_intents();
            }
            if session.needs_reload && session.is_ready_for_game() {
                self.next_input.directives.push(Directive::Recap(session.player));
            }
        }
        next
    }

    /// After the step, and before its events are sent.
    pub(super) fn finish_reload(&mut self, given: Option<NextGame>) {
        let send_rate = self.replication.send_rate();
        match given {
            Some(next) if Arc::ptr_eq(&next.game, self.world.game()) => {
                self.game_frames = next.frames;
                self.brains.nav = next.nav;
                // The spectators' delayed views have the old ids.
                self.replication.interest =
                    InterestManager::of_game(&next.game, send_rate, self.config.sight_rays);
                self.stats.reloads += 1;
            }
            Some(_) => self.stats.reloads_refused += 1,
            None => {}
        }
        let is_due = |it: &Session| it.needs_reload && it.is_ready_for_game();
        if self.sessions.values().any(is_due) {
            let mut welcome = self.common_welcome();
            for session in self.sessions.values_mut().filter(|it| is_due(it)) {
                session.send_game(&self.game_frames, &mut welcome);
            }
        }
    }
}
