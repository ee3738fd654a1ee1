//! Queues chat and game messages for the stream, within the limits that the server enforces.

use std::time::Duration;

use gavel_protocol::{
    Blocker, BlockerKind, Op, Refusal,
    stream::{MAX_MESSAGES_PER_SECOND, Message},
};
use gavel_sim::Rules;

#[derive(Debug, Default)]
pub(super) struct Messages {
    unsent: Vec<u8>,
    /// When all those sent so far would have gone, at the greatest rate.
    clear_at: Duration,
}

impl Messages {
    pub fn push(&mut self, message: &Message, rules: &Rules, now: Duration) -> Result<(), Refusal> {
        let refuse = |blocker| Refusal::new(&message.action, vec![blocker]);
        let (_, def) = rules.message(&message.action).map_err(refuse)?;
        def.check_length(&message.body).map_err(refuse)?;
        let second = Duration::from_secs(1);
        let clear_at = self.clear_at.max(now) + second / MAX_MESSAGES_PER_SECOND;
        if let Some(early) = clear_at.checked_sub(now + second).filter(|it| !it.is_zero()) {
            let wait = Blocker::new(BlockerKind::Cooldown, "messages");
            return Err(refuse(wait.with_term(
                "seconds left",
                early.as_secs_f32(),
                Op::Equal,
                0.0,
            )));
        }
        self.clear_at = clear_at;
        message.write_frame(&mut self.unsent);
        Ok(())
    }

    pub fn poll(&mut self) -> Option<Vec<u8>> {
        (!self.unsent.is_empty()).then(|| std::mem::take(&mut self.unsent))
    }
}
