//! Non-blocking output, so that a stalled pipe cannot stall a tick.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{self, SyncSender},
    },
    thread,
    time::Duration,
};

use tokio::sync::watch;

/// Lines past this many unwritten ones are dropped and counted.
const MAX_WAITING_LINES: usize = 4096;
/// How long the program's end waits for a slow reader.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(1);

enum Job {
    Line(Vec<u8>),
    Confirm(mpsc::Sender<()>),
}

/// Hands lines to a thread that writes them.
#[derive(Clone)]
pub(crate) struct AsyncWriter {
    jobs: SyncSender<Job>,
    dropped: Arc<AtomicU64>,
    /// Its sender goes with the thread.
    alive: watch::Receiver<()>,
}

impl AsyncWriter {
    /// `gap` words the line that stands for a number of dropped ones.
    pub fn new(mut sink: impl Write + Send + 'static, gap: fn(u64) -> String) -> io::Result<Self> {
        let (jobs, queue) = mpsc::sync_channel(MAX_WAITING_LINES);
        let (running, alive) = watch::channel(());
        let dropped = Arc::new(AtomicU64::new(0));
        let unreported = dropped.clone();
        thread::Builder::new().name("gavel-output".to_owned()).spawn(
            move || -> io::Result<()> {
                let _running = running;
                // A full disk may pass, so only a reader that has gone ends the output.
                let mut write = |bytes: &[u8], lines: u64| match sink.write_all(bytes) {
                    Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Err(error),
                    written => {
                        unreported.fetch_add(if written.is_ok() { 0 } else { lines }, Relaxed);
                        Ok(())
                    }
                };
                for job in queue {
                    match job {
                        Job::Line(line) => write(&line, 1)?,
                        Job::Confirm(done) => done.send(()).unwrap_or_default(),
                    }
                    if let count @ 1.. = unreported.swap(0, Relaxed) {
                        write(format!("{}\n", gap(count)).as_bytes(), count)?;
                    }
                }
                Ok(())
            },
        )?;
        Ok(Self { jobs, dropped, alive })
    }

    pub fn send(&self, line: impl Into<Vec<u8>>) {
        if self.jobs.try_send(Job::Line(line.into())).is_err() {
            self.dropped.fetch_add(1, Relaxed);
        }
    }

    /// Waits briefly for all that was sent to be written.
    pub fn drain(&self) {
        let (done, confirmation) = mpsc::channel();
        if self.jobs.try_send(Job::Confirm(done)).is_ok() {
            let _ = confirmation.recv_timeout(DRAIN_TIMEOUT);
        }
    }

    /// Resolves once the reader has gone.
    pub async fn closed(&self) {
        let _ = self.alive.clone().changed().await;
    }
}

/// Each write is one whole line, which is how the log formatter writes.
impl Write for AsyncWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.send(line);
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_reader_costs_counted_lines_and_no_waiting() {
        const LINES: usize = 20_000;
        let (reader, writer) = io::pipe().unwrap();
        let spool = AsyncWriter::new(writer, |count| count.to_string()).unwrap();
        (0..LINES).for_each(|_| spool.send(format!("{:x<99}\n", "")));
        drop(spool);

        let text = io::read_to_string(reader).unwrap();
        let written = text.lines().filter(|line| line.starts_with('x')).count();
        let dropped: usize = text.lines().filter_map(|line| line.parse::<usize>().ok()).sum();
        assert!(dropped > 0);
        assert_eq!(written + dropped, LINES);
    }

    #[test]
    fn output_goes_on_once_a_full_disk_is_freed() {
        struct FullAtFirst(io::PipeWriter, u32);
        impl Write for FullAtFirst {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.1 += 1;
                if self.1 <= 2 {
                    Err(io::ErrorKind::StorageFull.into())
                } else {
                    self.0.write(bytes)
                }
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
        let (reader, writer) = io::pipe().unwrap();
        let spool =
            AsyncWriter::new(FullAtFirst(writer, 0), |count| format!("{count} dropped")).unwrap();
        ["lost\n", "kept\n"].into_iter().for_each(|line| spool.send(line));
        drop(spool);
        assert_eq!(io::read_to_string(reader).unwrap(), "kept\n1 dropped\n");
    }
}
