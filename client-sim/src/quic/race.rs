//! Tries several ways to connect, so that a silent one costs little.

use std::{future::poll_fn, pin::Pin, task::Poll, time::Duration};

use tokio::time::sleep;

use super::ConnectError;

/// Gives the first success. Each attempt begins when the one before has had `head_start`, or when
/// one fails, and the earlier ones go on.
pub(super) async fn race<T, F: Future<Output = Result<T, ConnectError>>>(
    attempts: Vec<F>,
    head_start: Duration,
) -> Result<T, ConnectError> {
    let (mut waiting, mut running) = (attempts.into_iter(), Vec::<Pin<Box<F>>>::new());
    let mut worst: Option<ConnectError> = None;
    loop {
        running.extend(waiting.next().map(Box::pin));
        if running.is_empty() {
            return Err(worst.unwrap_or_else(|| ConnectError::setup("there is no address to try")));
        }
        let first_to_end = poll_fn(|cx| {
            let mut polls = running.iter_mut().map(|it| it.as_mut().poll(cx)).enumerate();
            let ended = polls.find(|(_, it)| it.is_ready());
            ended.map_or(Poll::Pending, |(index, it)| it.map(|result| (index, result)))
        });
        let (index, error) = tokio::select! {
            biased;
            (index, result) = first_to_end => match result {
                Ok(won) => return Ok(won),
                Err(error) => (index, error),
            },
            () = sleep(head_start), if waiting.len() > 0 => continue,
        };
        drop(running.remove(index));
        worst = worst.filter(|it| it.rank() >= error.rank()).or(Some(error));
    }
}
