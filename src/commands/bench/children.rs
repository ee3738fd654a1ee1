//! The processes that a benchmark starts. Each is killed when it is done with.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Command, ExitStatus, Stdio},
    time::Duration,
};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tokio::time::{Instant, sleep};

use crate::failure::Failure;

const POLL_PERIOD: Duration = Duration::from_millis(100);
const LOG_LINES_SHOWN: usize = 5;

/// Dropping it kills it.
pub(super) struct Child {
    name: String,
    process: std::process::Child,
    /// Files, which unlike pipes need no reader meanwhile.
    output: PathBuf,
    log: PathBuf,
}

/// A process's CPU time and memory.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    /// User and system time, of all its threads.
    pub cpu: Duration,
    pub resident_bytes: u64,
}

/// This program again, with none of the settings that its variables would give.
pub(super) fn gavel(subcommand: &str) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    let is_setting = |name: &str| name.starts_with("GAVEL_") && !name.contains("CACHE");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_setting)) {
        command.env_remove(name);
    }
    command.arg(subcommand);
    Ok(command)
}

impl Child {
    pub fn start(name: &str, command: &mut Command, folder: &Path) -> Result<Self, Failure> {
        let file = || tempfile::NamedTempFile::new_in(folder)?.keep().map_err(io::Error::from);
        let ((to_output, output), (to_log, log)): ((File, _), (File, _)) = (file()?, file()?);
        let process = command.stdin(Stdio::null()).stdout(to_output).stderr(to_log).spawn();
        let process =
            process.map_err(|cause| Failure::new(format_args!("cannot start {name}: {cause}")))?;
        Ok(Self { name: name.to_owned(), process, output, log })
    }

    pub fn output(&self) -> String {
        read(&self.output)
    }

    pub fn log(&self) -> String {
        read(&self.log)
    }

    pub fn usage(&mut self) -> Result<Usage, Failure> {
        let (mut system, pid) = (System::new(), Pid::from_u32(self.process.id()));
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let is_running = self.process.try_wait()?.is_none();
        let process = system.process(pid).filter(|_| is_running);
        let process = process.ok_or_else(|| self.failure("ended early"))?;
        let cpu = Duration::from_millis(process.accumulated_cpu_time());
        Ok(Usage { cpu, resident_bytes: process.memory() })
    }

    /// Polls until `probe` gives something. Fails if the process ends first, or after `limit`.
    pub async fn wait_until<T>(
        &mut self,
        limit: Duration,
        mut probe: impl FnMut(&mut Self) -> Option<T>,
    ) -> Result<T, Failure> {
        let deadline = Instant::now() + limit;
        while Instant::now() < deadline {
            let status = self.process.try_wait()?;
            if let Some(found) = probe(self) {
                return Ok(found);
            } else if let Some(status) = status {
                let failure = self.failure("ended early");
                let was_misused = status.code() == Some(2);
                return Err(if was_misused { Failure::usage(failure.message) } else { failure });
            }
            sleep(POLL_PERIOD).await;
        }
        Err(self.failure("took too long"))
    }

    pub async fn wait_for_exit(&mut self, limit: Duration) -> Result<ExitStatus, Failure> {
        self.wait_until(limit, |it| it.process.try_wait().ok()?).await
    }

    pub fn failure(&self, what: &str) -> Failure {
        let log = self.log() + &self.output();
        let lines: Vec<_> = log.lines().collect();
        let last = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n");
        Failure::new(format!("{} {what}\n{last}", self.name).trim_end())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn read(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}
