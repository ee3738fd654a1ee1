//! One run of the binary, which cannot outlive its test.

use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use serde_json::Value;

use super::{PATIENCE, assert_has, eventually, within};

/// The binary with these space-separated arguments, to be run in `folder` with no variables set
/// but the one that keeps it out of the user's cache folder.
pub fn command(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gavel"));
    command.args(args.split_whitespace()).current_dir(folder).env_clear();
    let cache = format!("{}/cache-{}", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    command.env("XDG_CACHE_HOME", cache);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs the binary to its end.
pub fn gavel(folder: &Path, args: &str) -> Ended {
    Process::start(&mut command(folder, args)).wait()
}

pub struct Process {
    child: Child,
    stdout: Capture,
    stderr: Capture,
}

#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Default)]
struct Capture {
    text: Arc<Mutex<String>>,
    reader: Option<JoinHandle<()>>,
}

impl Capture {
    fn of(pipe: impl Read + Send + 'static) -> Self {
        let text = Arc::new(Mutex::new(String::new()));
        let sink = text.clone();
        let reader = thread::spawn(move || {
            for line in BufReader::new(pipe).lines() {
                sink.lock().unwrap().push_str(&(line.unwrap() + "\n"));
            }
        });
        Self { text, reader: Some(reader) }
    }

    fn so_far(&self) -> String {
        self.text.lock().unwrap().clone()
    }

    fn all(&mut self) -> String {
        if let Some(reader) = self.reader.take() {
            reader.join().unwrap();
        }
        self.so_far()
    }
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let stdout = child.stdout.take().map(Capture::of).unwrap_or_default();
        let stderr = child.stderr.take().map(Capture::of).unwrap_or_default();
        Self { child, stdout, stderr }
    }

    /// The first line of either output that `wanted` accepts, once there is one.
    #[track_caller]
    pub fn await_line(&mut self, wanted: impl Fn(&str) -> bool) -> String {
        let output = |this: &Self| this.stdout.so_far() + &this.stderr.so_far();
        let found = eventually(|| {
            let line = output(self).lines().find(|line| wanted(line)).map(str::to_owned);
            (line.is_some() || self.child.try_wait().unwrap().is_some()).then_some(line)
        });
        found.flatten().unwrap_or_else(|| panic!("the line never came:\n{}", output(self)))
    }

    /// So far.
    pub fn stderr(&self) -> String {
        self.stderr.so_far()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn stop_with(self, signal: &str) -> Ended {
        self.signal(signal);
        self.wait()
    }

    pub fn wait(mut self) -> Ended {
        // Some commands compute for many seconds, and a busy machine multiplies that.
        let status = within(20 * PATIENCE, || self.child.try_wait().unwrap());
        let status = status.unwrap_or_else(|| panic!("it never ended:\n{}", self.stderr.so_far()));
        Ended { status: status.code(), stdout: self.stdout.all(), stderr: self.stderr.all() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Ended {
    #[track_caller]
    pub fn exited(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output, which must be one JSON object and nothing else.
    #[track_caller]
    pub fn json(&self) -> Value {
        let value: Option<Value> = serde_json::from_str(&self.stdout).ok();
        value.filter(Value::is_object).unwrap_or_else(|| panic!("not one object: {self:?}"))
    }

    /// Asserts that all it printed was one line of error, with all of `parts`.
    #[track_caller]
    pub fn failed_with(&self, status: i32, parts: &[&str]) {
        self.exited(status);
        assert_eq!((&*self.stdout, self.stderr.lines().count()), ("", 1), "{self:?}");
        parts.iter().for_each(|part| assert_has(&self.stderr, part));
    }

    /// Asserts that these are bots that all played to the end, and returns their report.
    #[track_caller]
    pub fn played(&self, count: u64) -> Value {
        let report = self.exited(0).json();
        assert_eq!(report["connected"], count, "{report}");
        assert!(report["snapshots"].as_u64() > Some(0), "{report}");
        for key in ["failed", "dropped", "decode_errors", "state_mismatches"] {
            assert_eq!(report[key], 0, "{report}");
        }
        report
    }

    /// Asserts that `count` bots were lost, under `key`, all for a reason with these words.
    #[track_caller]
    pub fn lost(&self, key: &str, count: u64, words: &str) {
        let report = self.exited(1).json();
        assert_eq!(report[key], count, "{report}");
        let reasons = report["reasons"].as_object().unwrap();
        let matching = reasons.iter().filter(|(reason, _)| reason.contains(words));
        assert_eq!(matching.filter_map(|(_, n)| n.as_u64()).sum::<u64>(), count, "{report}");
        assert_has(&self.stderr, words);
    }
}
