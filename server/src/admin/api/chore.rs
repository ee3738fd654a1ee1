//! Work that may take seconds, and so must stay off both the room's thread and the routes'.

use std::{thread, time::Duration};

use axum::http::StatusCode;
use tokio::sync::oneshot;

use super::Fault;

/// How long a request waits for a chore. It must leave time to answer before the connection ends.
pub(super) const PATIENCE: Duration = Duration::from_millis(2500);

/// The thread is not the runtime's, which would make a stopping server wait for it.
pub(super) async fn run<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Fault> {
    let (done, result) = oneshot::channel();
    let thread = thread::Builder::new().name("gavel-admin".to_owned());
    let failed = || Fault::new(StatusCode::INTERNAL_SERVER_ERROR, "the work could not be done");
    thread.spawn(move || drop(done.send(work()))).map_err(|_| failed())?;
    result.await.map_err(|_| failed())
}
