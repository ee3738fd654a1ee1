//! Opens the journals and results, and flushes them at shutdown.

use std::{sync::Arc, time::Duration};

use crate::{
    ServerConfig, StartError,
    access::Bans,
    data_folder::DataFolder,
    folder_monitor::FolderMonitor,
    io_worker::IoWorker,
    journal::{JournalConfig, JournalStore, Journals},
    metrics::Registry,
    random,
    results::Results,
};

const JOURNAL_TIMEOUT: Duration = Duration::from_secs(10);

/// What rooms write to.
pub(crate) type Records = (Option<Journals>, Option<Results>);

#[derive(Default)]
pub(crate) struct Storage {
    journal_worker: Option<IoWorker>,
    results: Option<Results>,
    /// No later start will find what is left in the folder.
    is_ephemeral: bool,
    /// It holds the folder.
    _monitor: Option<FolderMonitor>,
}

impl Storage {
    /// Also gives the QUIC reset key. With no folder, nothing is written.
    pub fn open(
        folder: Option<DataFolder>,
        config: &ServerConfig,
        bans: &Arc<Bans>,
        registry: &Registry,
    ) -> Result<(Self, Records, [u8; 40]), StartError> {
        let (metrics, result_metrics) = (registry.journal_metrics(), registry.result_metrics());
        let losses = registry.data_folder_losses();
        let mut storage = Self::default();
        let Some(folder) = folder else { return Ok((storage, (None, None), random::bytes()?)) };
        let open_journals = |it: JournalConfig| {
            let path = folder.join(JournalStore::FOLDER);
            let store = JournalStore::open(path.clone(), it.max_bytes);
            let store = Arc::new(store.map_err(|cause| StartError::DataFolder { path, cause })?);
            let restores = it.restore && config.agones_port.is_none();
            IoWorker::start("gavel-journal").map(|io_worker| Journals {
                store,
                io_worker,
                metrics,
                restores,
            })
        };
        let journals = config.journals.map(open_journals).transpose()?;
        let (reset_key, webhook) = (folder.reset_key()?, config.webhook.clone());
        let results = Results::open(&folder, webhook, config.results_max_bytes, result_metrics)?;
        storage.results = Some(results.clone());
        storage.journal_worker = journals.as_ref().map(|it| it.io_worker.clone());
        storage.is_ephemeral = config.agones_port.is_some();
        storage._monitor =
            Some(FolderMonitor::start(folder, bans.clone(), results.clone(), losses)?);
        Ok((storage, (journals, Some(results)), reset_key))
    }

    /// Blocks until what the rooms have handed over is written. Gives how many results are lost.
    pub fn finish(&mut self) -> usize {
        let lost = self.results.take().map_or(0, |it| it.finish(self.is_ephemeral));
        if self.journal_worker.take().is_some_and(|it| !it.flush(JOURNAL_TIMEOUT)) {
            tracing::error!("the disk is too slow, so the journals' ends are lost");
        }
        lost
    }
}

/// A start that fails must leave no thread writing to the folder.
impl Drop for Storage {
    fn drop(&mut self) {
        self.finish();
    }
}
