//! Running under Agones. Its sidecar may start late or fail for a while, so all is tried again.

mod allocation;
mod sidecar;
mod steward;

use std::{
    fmt::Display,
    sync::{Arc, Weak, mpsc},
    thread,
    time::Duration,
};

use self::{sidecar::Sidecar, steward::Steward};
use crate::{Rooms, ServerConfig, StartError, certificate::CurrentCertificate};

const HEALTH_PERIOD: Duration = Duration::from_secs(2);
const ROUND: Duration = Duration::from_millis(500);

/// Its threads end soon after it is dropped.
pub(crate) struct Agones {
    _is_running: Arc<()>,
}

impl Agones {
    pub fn start(
        port: u16,
        config: &ServerConfig,
        rooms: &Rooms,
        certificate: Arc<CurrentCertificate>,
    ) -> Result<Self, StartError> {
        let (is_running, sidecar) = (Arc::new(()), Sidecar::new(port));
        let (changes, changed) = mpsc::sync_channel(1);
        let (first, patience) = (config.first_room.clone(), config.room_expiry);
        let mut steward =
            Steward::new(sidecar.clone(), rooms.clone(), certificate, first, patience);
        let (watcher, rooms) = (sidecar.clone(), rooms.clone());

        // Loading a level may take longer than Agones waits for a sign of life.
        repeat("health", &is_running, move || {
            let sent = if rooms.are_ticking() { sidecar.signal("health") } else { Ok(()) };
            thread::sleep(if sent.is_ok() { HEALTH_PERIOD } else { ROUND });
            sent
        })?;
        repeat("watch", &is_running, move || {
            let watched = watcher.watch(|it| changes.send(it).is_ok());
            thread::sleep(ROUND);
            // A stream that is opened again need not tell of what happened meanwhile.
            watched.and(watcher.game_server().map(|it| drop(changes.send(it))))
        })?;
        repeat("status", &is_running, move || {
            changed.recv_timeout(ROUND).iter().for_each(|it| steward.hear(it));
            steward.attend()
        })?;
        Ok(Self { _is_running: is_running })
    }
}

/// Of a run of failures, only the first is logged.
fn repeat<E: Display>(
    job: &'static str,
    is_running: &Arc<()>,
    mut work: impl FnMut() -> Result<(), E> + Send + 'static,
) -> Result<(), StartError> {
    let is_running: Weak<()> = Arc::downgrade(is_running);
    let run = move || {
        let mut was_failing = false;
        while is_running.strong_count() > 0 {
            let error = work().err();
            if let Some(error) = error.as_ref().filter(|_| !was_failing) {
                tracing::warn!(job, %error, "a call to Agones failed; it will be made again");
            }
            was_failing = error.is_some();
        }
    };
    let thread = thread::Builder::new().name(format!("agones-{job}"));
    thread.spawn(run).map(drop).map_err(StartError::system("start a thread"))
}
