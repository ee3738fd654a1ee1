//! Joins a match, or resumes as the same player. The last known state stays readable until the
//! welcome.

use std::time::Duration;

use gavel_protocol::{Close, stream::ServerMessage};

use super::{ClientCore, ClientStatus, Frame, MatchState, is_answer, unexpected_message};

impl ClientCore {
    /// Prepares for a new connection, if the last one ended for a temporary reason. The driver then
    /// connects again, and goes on as at the start. False if the client cannot resume.
    pub fn resume(&mut self) -> bool {
        let ClientStatus::Closed(close) = &self.status else { return false };
        if !self.can_resume || !close.reason.is_passing() {
            return false;
        }
        self.status = ClientStatus::Resuming(close.clone());
        self.offered = self.level.iter().cloned().collect();
        (self.is_hello_due, self.hello.resuming) = (true, true);
        (self.stream, self.messages, self.next_rules) = Default::default();
        true
    }

    /// For every message up to a connection's welcome.
    pub(super) fn handle_join(
        &mut self,
        message: ServerMessage,
        now: Duration,
    ) -> Result<(), Close> {
        match (message, self.next_rules.take()) {
            (ServerMessage::Game(level, bytes), None) => {
                self.next_rules = Some(self.read_rules(level, &bytes)?);
            }
            (ServerMessage::Welcome(welcome), Some(rules)) => {
                if self.game.is_some() {
                    self.stats.resumes += u64::from(welcome.resumed);
                    self.stats.rejoins += u64::from(!welcome.resumed);
                    // The game may have changed meanwhile, so nothing by the old ids is kept.
                    let undrawn = self.presenter.take().map(|it| it.cues.into_waiting());
                    self.events.extend(undrawn.into_iter().flatten());
                    self.events.retain(|(_, event)| is_answer(event));
                    (self.frame, self.reloaded) = (Frame::default(), true);
                }
                self.hello.room = Some(welcome.room.clone());
                (self.status, self.can_resume) = (ClientStatus::Playing, welcome.can_resume);
                self.game = Some(MatchState::new(rules, welcome, now));
            }
            _ => return Err(unexpected_message()),
        }
        Ok(())
    }
}
