//! Runs the server under Agones. Its sidecar may start late or fail for a while, so every call is
//! retried.

mod allocation;
mod lifecycle;
mod sidecar;

use std::{
    fmt::Display,
    sync::{Arc, Weak, mpsc},
    thread,
    time::Duration,
};

use self::{lifecycle::Lifecycle, sidecar::Sidecar};
use crate::{Rooms, StartError, worker::spawn_thread};

const HEALTH_PERIOD: Duration = Duration::from_secs(2);
const POLL_PERIOD: Duration = Duration::from_millis(500);

/// Its threads end soon after it is dropped.
pub(crate) struct Agones {
    _is_running: Arc<()>,
}

impl Agones {
    pub fn start(port: u16, rooms: &Rooms) -> Result<Self, StartError> {
        let (is_running, sidecar) = (Arc::new(()), Sidecar::new(port));
        let (changes, changed) = mpsc::sync_channel(1);
        let mut lifecycle = Lifecycle::new(sidecar.clone(), rooms.clone());
        let (watcher, rooms) = (sidecar.clone(), rooms.clone());

        // Loading a level may take longer than Agones waits for a sign of life.
        repeat("health", &is_running, move || {
            let sent = if rooms.are_ticking() { sidecar.signal("health") } else { Ok(()) };
            thread::sleep(if sent.is_ok() { HEALTH_PERIOD } else { POLL_PERIOD });
            sent
        })?;
        repeat("watch", &is_running, move || {
            let watched = watcher.watch(|it| changes.send(it).is_ok());
            thread::sleep(POLL_PERIOD);
            // A stream that is opened again need not tell of what happened meanwhile.
            watched.and(watcher.game_server().map(|it| drop(changes.send(it))))
        })?;
        repeat("status", &is_running, move || {
            changed.recv_timeout(POLL_PERIOD).iter().for_each(|it| lifecycle.handle_update(it));
            lifecycle.poll()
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
    spawn_thread(&format!("agones-{job}"), run).map(drop)
}
