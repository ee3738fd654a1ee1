//! Starting the binary, and talking to it.

mod player;
mod process;
mod server;

use std::{
    thread,
    time::{Duration, Instant},
};

pub use player::Player;
pub use process::{Ended, Process, command, gavel};
pub use server::{ANY_PORTS, Server};

/// Far more than anything should take, so that only a hang fails, however loaded the machine.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Polls until `probe` gives something, or patience runs out.
pub fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(found) = probe() {
            return Some(found);
        }
        thread::sleep(Duration::from_millis(25));
    }
    None
}

pub fn block_on<T>(test: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async { tokio::time::timeout(PATIENCE, test).await.expect("the test hung") })
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
