//! Shows on standard error how far a long job has got.

use std::{
    io::{self, IsTerminal},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

/// The time between two lines about one job.
const LINE_INTERVAL: Duration = Duration::from_secs(1);

/// A bar on a terminal, which goes when this is dropped. Elsewhere, a line now and then.
pub(crate) struct Progress {
    bar: Option<ProgressBar>,
    last_line: Mutex<Instant>,
}

impl Progress {
    /// `template` is that of an `indicatif` bar.
    pub fn new(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).ok();
        let style = style.filter(|_| io::stderr().is_terminal());
        let bar = style.map(|it| ProgressBar::no_length().with_style(it));
        Self { bar, last_line: Mutex::new(Instant::now()) }
    }

    /// Calls `write_line` if there is no bar and a line is due.
    pub fn show(&self, done: usize, total: usize, write_line: impl FnOnce()) {
        let mut last_line = self.last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bar) = &self.bar {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        } else if last_line.elapsed() >= LINE_INTERVAL {
            *last_line = Instant::now();
            write_line();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
