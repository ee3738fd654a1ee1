//! Results on a disk that fails on demand.

mod delivery;
mod store;

use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use super::disk::{Disk, SystemDisk};

#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Open,
    /// It would make its file longer by `grows`, to `length`.
    Write {
        grows: u64,
        length: u64,
    },
    Truncate,
    Rename(&'a Path),
    Link,
    Remove,
    Sync(&'a Path),
}

type Plan = Box<dyn FnMut(Step) -> Option<ErrorKind> + Send>;

/// Asks its plan before each step. A write that fails is half done, and no sync is real.
struct FaultyDisk {
    plan: Mutex<Plan>,
    boot_id: &'static str,
}

impl FaultyDisk {
    fn new(plan: impl FnMut(Step) -> Option<ErrorKind> + Send + 'static) -> Arc<Self> {
        Arc::new(Self { plan: Mutex::new(Box::new(plan)), boot_id: "b007" })
    }

    fn sound() -> Arc<Self> {
        Self::new(|_| None)
    }

    fn follow(&self, plan: impl FnMut(Step) -> Option<ErrorKind> + Send + 'static) {
        *self.plan.lock().unwrap() = Box::new(plan);
    }

    fn ask(&self, step: Step) -> io::Result<()> {
        self.plan.lock().unwrap()(step).map_or(Ok(()), |kind| Err(kind.into()))
    }

    fn write_if_allowed(
        &self,
        step: Step,
        bytes: &[u8],
        write: impl FnOnce(&[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let allowed = self.ask(step);
        write(if allowed.is_ok() { bytes } else { &bytes[..bytes.len() / 2] }).and(allowed)
    }
}

impl Disk for FaultyDisk {
    fn open(&self, path: &Path, options: &OpenOptions) -> io::Result<File> {
        self.ask(Step::Open).and_then(|()| SystemDisk.open(path, options))
    }

    fn write(&self, file: &File, bytes: &[u8]) -> io::Result<()> {
        let length = bytes.len() as u64;
        let step = Step::Write { grows: length.saturating_sub(file.metadata()?.len()), length };
        self.write_if_allowed(step, bytes, |part| SystemDisk.write(file, part))
    }

    fn append(&self, file: &File, bytes: &[u8]) -> io::Result<()> {
        let grows = bytes.len() as u64;
        let step = Step::Write { grows, length: file.metadata()?.len() + grows };
        self.write_if_allowed(step, bytes, |part| SystemDisk.append(file, part))
    }

    fn truncate(&self, file: &File, length: u64) -> io::Result<()> {
        self.ask(Step::Truncate).and_then(|()| SystemDisk.truncate(file, length))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.ask(Step::Rename(to)).and_then(|()| SystemDisk.rename(from, to))
    }

    fn link(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.ask(Step::Link).and_then(|()| SystemDisk.link(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.ask(Step::Remove).and_then(|()| SystemDisk.remove(path))
    }

    fn sync(&self, _: &File, path: &Path) -> io::Result<()> {
        self.ask(Step::Sync(path))
    }

    fn boot_id(&self) -> Option<String> {
        Some(self.boot_id.to_owned())
    }
}

fn json(id: &str) -> String {
    format!(r#"{{"version":1,"id":"{id}","outcome":"won","players":[{{"name":"Zoë"}}]}}"#)
}

/// The files in `folder` whose names begin with `prefix`, in order.
fn files(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let mut paths = crate::data_folder::list_if_there(folder).unwrap();
    paths.retain(|it| it.file_name().unwrap().to_string_lossy().starts_with(prefix));
    paths.sort();
    paths
}

/// All that the results file and its rotated ones hold, oldest first.
fn written(data: &Path) -> String {
    let read = |path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    files(data, "results").into_iter().map(read).collect()
}

fn lines_of(ids: &[&str]) -> String {
    ids.iter().map(|id| json(id) + "\n").collect()
}
