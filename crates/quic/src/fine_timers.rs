//! Keeps a runtime's timers on time on Windows.
//!
//! There a runtime's wait ends only on the system's clock tick, every 15.6 ms, which is a whole
//! tick of a game. `thread::sleep` has a high-resolution timer, so a thread sleeps on that and wakes
//! the runtime, which then fires what is due. Unlike `timeBeginPeriod`, this changes nothing for
//! the program that embeds a client, and goes on while its window is hidden.

use std::{
    cell::RefCell,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use tokio::{sync::Notify, task::AbortHandle};

const PERIOD: Duration = Duration::from_millis(1);

thread_local! {
    /// Each runtime has one thread, and all its holders share a ticker.
    static TICKER: RefCell<Weak<Ticker>> = RefCell::default();
}

/// While one is held, the timers of its runtime are late by about a millisecond on every system.
#[must_use]
pub struct FineTimers {
    _ticker: Option<Arc<Ticker>>,
}

struct Ticker {
    is_over: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    listener: AbortHandle,
}

impl FineTimers {
    /// For the current runtime.
    pub fn hold() -> Self {
        Self { _ticker: cfg!(windows).then(Ticker::shared) }
    }
}

impl Ticker {
    fn shared() -> Arc<Self> {
        TICKER.with_borrow_mut(|known| {
            let ticker = known.upgrade().unwrap_or_else(|| Arc::new(Self::start()));
            *known = Arc::downgrade(&ticker);
            ticker
        })
    }

    fn start() -> Self {
        let (ticks, is_over) = (Arc::new(Notify::new()), Arc::new(AtomicBool::new(false)));
        let (heard, should_end) = (ticks.clone(), is_over.clone());
        let listener = tokio::spawn(async move {
            loop {
                heard.notified().await;
            }
        });
        let thread = thread::Builder::new().name("gavel-timers".to_owned()).spawn(move || {
            while !should_end.load(Relaxed) {
                thread::sleep(PERIOD);
                ticks.notify_one();
            }
        });
        let thread = thread.inspect_err(|error| tracing::warn!(%error, "timers will be coarse"));
        Self { is_over, thread: thread.ok(), listener: listener.abort_handle() }
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.is_over.store(true, Relaxed);
        self.listener.abort();
        // An engine may unload the library next.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU32;

    use tokio::{runtime::Builder, time::sleep};

    use super::*;

    #[test]
    fn a_runtime_is_woken_often_until_the_last_holder_lets_go() {
        static WAKES: AtomicU32 = AtomicU32::new(0);
        let wakes_in_one_sleep = async || {
            WAKES.store(0, Relaxed);
            sleep(300 * PERIOD).await;
            WAKES.load(Relaxed)
        };
        let mut runtime = Builder::new_current_thread();
        runtime.enable_time().on_thread_unpark(|| _ = WAKES.fetch_add(1, Relaxed));
        runtime.build().unwrap().block_on(async {
            let (first, second) = (Ticker::shared(), Ticker::shared());
            assert!(Arc::ptr_eq(&first, &second));
            drop(first);
            assert!(wakes_in_one_sleep().await > 10);
            drop(second);
            assert!(wakes_in_one_sleep().await < 10);
        });
    }
}
