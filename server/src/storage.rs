//! Opens the journals and results, and flushes them at shutdown.

use std::{sync::Arc, time::Duration};

use crate::{
    ServerConfig, StartError,
    access::Bans,
    data_folder::DataFolder,
    folder_monitor::FolderMonitor,
    io_worker::IoWorker,
    journal::{JournalStore, Journals},
    metrics::Metrics,
    results::Results,
};

const JOURNAL_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Storage {
    pub journals: Option<Journals>,
    pub results: Option<Results>,
    /// No later start will find what is left in the folder.
    is_ephemeral: bool,
    /// It holds the folder.
    _monitor: Option<FolderMonitor>,
}

impl Storage {
    /// With no folder, nothing is written.
    pub fn open(
        folder: Option<DataFolder>,
        config: &ServerConfig,
        bans: &Arc<Bans>,
        metrics: &Arc<Metrics>,
    ) -> Result<Self, StartError> {
        let mut storage = Self::default();
        let Some(folder) = folder else { return Ok(storage) };
        storage.is_ephemeral = config.agones_port.is_some();
        if let Some(journals) = config.journals {
            let path = folder.path.join(JournalStore::FOLDER);
            let store = JournalStore::open(path.clone(), journals.max_bytes);
            storage.journals = Some(Journals {
                store: Arc::new(store.map_err(|cause| StartError::DataFolder { path, cause })?),
                io_worker: IoWorker::start("gavel-journal")?,
                metrics: metrics.clone(),
            });
        }
        let results = Results::open(&folder.path, config, metrics.clone())?;
        storage.results = Some(results.clone());
        let losses = metrics.folder_losses.clone();
        storage._monitor = Some(FolderMonitor::start(folder, bans.clone(), results, losses)?);
        Ok(storage)
    }

    /// Blocks until what the rooms have handed over is written. Gives how many results are lost.
    pub fn finish(&mut self) -> usize {
        let lost = self.results.take().map_or(0, |it| it.finish(self.is_ephemeral));
        if self.journals.take().is_some_and(|it| !it.io_worker.flush(JOURNAL_TIMEOUT)) {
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
