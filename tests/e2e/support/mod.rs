//! Starting the binary, and talking to it.

mod bare;
mod guest;
mod http;
mod mock;
mod player;
mod process;
mod raw;
mod relay;
mod server;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

pub use bare::{connect_bare, connect_bare_with};
use gavel_client_sim::quic::Transport;
pub use guest::{enter, play_until};
pub use http::{Answer, exchange, send};
pub use mock::{Mock, Request};
pub use player::Player;
pub use process::{Ended, Process, command, gavel};
pub use raw::Raw;
pub use relay::Relay;
pub use server::{ANY_PORTS, Server, TOKEN};

/// Far more than anything should take, so that only a hang fails, however loaded the machine.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Runs a test over each transport. Both go at once, as most of a test is waiting.
pub fn over_both(test: impl Fn(Transport) + Sync) {
    thread::scope(|scope| {
        for transport in [Transport::Quic, Transport::WebSocket] {
            let (thread, test) = (thread::Builder::new().name(transport.to_string()), &test);
            thread.spawn_scoped(scope, move || test(transport)).unwrap();
        }
    });
}

/// Polls until `probe` gives something, or patience runs out.
pub fn eventually<T>(probe: impl FnMut() -> Option<T>) -> Option<T> {
    within(PATIENCE, probe)
}

fn within<T>(patience: Duration, mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < patience {
        if let Some(found) = probe() {
            return Some(found);
        }
        thread::sleep(Duration::from_millis(25));
    }
    None
}

/// The journals in one place of a data folder, the oldest of a room first.
pub fn journals(data: &Path, place: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(data.join("journals").join(place)).into_iter().flatten();
    let all = all.map(|it| it.unwrap().path());
    let mut files: Vec<_> =
        all.filter(|it| it.extension().is_some_and(|it| it == "gavel")).collect();
    files.sort();
    files
}

/// Writes the game `brief` in `folder`. Its `[mode]` has these keys.
pub fn write_brief(folder: &Path, mode: &str) {
    let game = folder.join("brief");
    let manifest = format!("version = 1\nname = 'brief'\nextends = 'arena'\n[mode]\n{mode}");
    fs::create_dir_all(&game).unwrap();
    fs::write(game.join("game.toml"), manifest).unwrap();
    fs::write(game.join("level.toml"), include_str!("../../stored/v1/game/level.toml")).unwrap();
}

pub fn block_on<T>(test: impl Future<Output = T>) -> T {
    block_on_steps(async { tokio::time::timeout(PATIENCE, test).await.expect("the test hung") })
}

/// For a long test, each of whose steps has its own limit of patience.
pub fn block_on_steps<T>(test: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(test)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
