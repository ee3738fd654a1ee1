//! Records a room: its journal, and the one result of each of its matches.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use gavel_journal::End;
use gavel_sim::EndCause;
use tokio::time::sleep;

use crate::{
    core::ServerCore,
    journal::{Journal, JournalStore},
    results::{MatchReport, Receipt, Results},
};

/// How long a result waits for the journal that it is to name.
const JOURNAL_TIMEOUT: Duration = Duration::from_secs(1);
/// How long a start waits for the result of a match that it cannot restore.
const SALVAGE_TIMEOUT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(super) struct Recording {
    room: String,
    journal: Option<Journal>,
    results: Option<Results>,
    /// The match that its journal held when the room opened.
    first_match: String,
    /// A result that waits for the journal, and since when.
    unsent: Option<(MatchReport, Instant)>,
    /// The receipt of a result that the players are waiting for.
    receipt: Option<Receipt>,
    is_finished: bool,
}

impl Recording {
    pub fn new(
        room: &str,
        core: &ServerCore,
        journal: Option<Journal>,
        results: Option<Results>,
    ) -> Self {
        let (room, first_match) = (room.to_owned(), core.recovery().match_id.clone());
        Self { room, journal, results, first_match, ..Self::default() }
    }

    /// Call it after every tick.
    pub fn after_tick(&mut self, core: &mut ServerCore) {
        if let Some(journal) = &mut self.journal {
            journal.record(core);
            if core.stats().ticks == u64::from(core.world().game().rules().tick_rate().hz()) {
                journal.mark_stable();
            }
        }
        if let Some(result) = core.take_result() {
            let report = MatchReport::new(&self.room, &core.recovery().match_id, result);
            self.unsent = Some((report, Instant::now()));
        }
        let is_overdue = self.unsent.iter().any(|(_, since)| since.elapsed() >= JOURNAL_TIMEOUT);
        if is_overdue || !self.is_journal_busy() {
            self.submit(core);
        }
        if self.receipt.take_if(|it| it.is_durable()).is_some() {
            core.result_saved();
        }
    }

    /// For a room that ticks no more. `cause` abandons its match; with none, it will be restored.
    pub async fn finish(&mut self, core: &mut ServerCore, cause: Option<EndCause>) {
        self.journal.iter_mut().for_each(|it| it.checkpoint(core));
        let since = Instant::now();
        while self.is_journal_busy() && since.elapsed() < JOURNAL_TIMEOUT {
            sleep(POLL).await;
        }
        // A match that a full disk took none of cannot be restored.
        let id = &core.recovery().match_id;
        let is_journalled =
            *id == self.first_match || self.journal.iter().any(|it| it.file_of(id).is_some());
        if cause.is_some() || !is_journalled {
            self.abandon(core, cause.unwrap_or(EndCause::Shutdown));
        }
        self.close(core, Some(if cause.is_some() { End::Closed } else { End::Suspended }));
    }

    /// Does nothing once it is finished.
    pub fn crash(&mut self, core: &ServerCore) {
        if !self.is_finished {
            self.abandon(core, EndCause::Crashed);
            self.close(core, None);
        }
    }

    fn abandon(&mut self, core: &ServerCore, cause: EndCause) {
        let (id, result) = (&core.recovery().match_id, core.world().result_if_stopped(cause));
        let needs_result = self.unsent.is_none() && self.results.iter().any(|it| !it.contains(id));
        if let Some(result) = result.filter(|_| needs_result) {
            self.unsent = Some((MatchReport::new(&self.room, id, result), Instant::now()));
        }
    }

    fn is_journal_busy(&self) -> bool {
        self.journal.as_ref().is_some_and(|it| !it.is_written())
    }

    fn submit(&mut self, core: &ServerCore) {
        if let Some(((mut report, _), results)) = self.unsent.take().zip(self.results.as_ref()) {
            let id = &core.recovery().match_id;
            report.journal = self.journal.as_ref().and_then(|it| it.file_of(id));
            self.receipt = Some(results.submit(report));
        }
    }

    fn close(&mut self, core: &ServerCore, end: Option<End>) {
        self.is_finished = true;
        self.submit(core);
        self.journal.take().into_iter().for_each(|it| it.close(end, self.receipt.clone()));
    }
}

/// Gives a match that will not be restored its result, if it has none, and waits a while for that.
pub(super) fn salvage(
    journal: &Path,
    bytes: &[u8],
    results: &Results,
    restored: &[String],
) -> Option<Receipt> {
    let is_new = |id: &String| !results.contains(id) && !restored.contains(id);
    let (id, result) = gavel_journal::salvage(bytes).filter(|(id, _)| is_new(id))?;
    let mut report =
        MatchReport::new(JournalStore::room_of(journal).unwrap_or_default(), &id, result);
    report.journal = journal.file_name().map(|it| it.to_string_lossy().into_owned());
    let (receipt, since) = (results.submit(report), Instant::now());
    while !receipt.is_durable() && since.elapsed() < SALVAGE_TIMEOUT {
        std::thread::sleep(POLL);
    }
    Some(receipt)
}
