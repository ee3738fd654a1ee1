//! Runs work that may take seconds on a thread of its own, away from rooms and HTTP routes.

use std::{thread, time::Duration};

use axum::http::StatusCode;
use tokio::sync::oneshot;

use super::ApiError;

/// How long a request waits for such work. It must leave time to answer before the connection ends.
pub(super) const TIMEOUT: Duration = Duration::from_millis(2500);

/// The thread is not the runtime's, which would make a stopping server wait for it.
pub(super) async fn run<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, ApiError> {
    let (done, result) = oneshot::channel();
    let thread = thread::Builder::new().name("gavel-admin".to_owned());
    let failed = || ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, "the work could not be done");
    thread.spawn(move || drop(done.send(work()))).map_err(|_| failed())?;
    result.await.map_err(|_| failed())
}
