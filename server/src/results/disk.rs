//! The file operations that keep a result. Tests replace them, to make each one fail.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::Path,
    thread,
};

use crate::data_folder::Appender;

/// Bounds the threads and descriptors of [`in_parallel`].
const MAX_PARALLEL: usize = 64;
/// The flag without which Windows opens no folder.
#[cfg(windows)]
const BACKUP_SEMANTICS: u32 = 0x0200_0000;

pub(super) trait Disk: Send + Sync {
    fn open(&self, path: &Path, options: &OpenOptions) -> io::Result<File> {
        options.open(path)
    }

    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)
    }

    fn append(&self, file: &File, bytes: &[u8]) -> io::Result<()> {
        Appender(file).write_all(bytes)
    }

    fn truncate(&self, file: &File, length: u64) -> io::Result<()> {
        file.set_len(length)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn link(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::hard_link(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    /// `file` may be a folder, and was opened as `path`.
    fn sync(&self, file: &File, path: &Path) -> io::Result<()> {
        // Pipes, devices and the folders of some file systems have nothing to sync.
        file.sync_all().or_else(|error| match error.kind() {
            io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported => Ok(()),
            // Those file systems, such as a network share's, each refuse in a way of their own.
            _ if cfg!(windows) && path.is_dir() => Ok(()),
            _ => Err(error),
        })
    }

    /// Differs after the machine has restarted, which is when unsynced writes are lost.
    fn boot_id(&self) -> Option<String> {
        let id = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
        Some(id.chars().filter(char::is_ascii_hexdigit).take(16).collect())
    }
}

pub(super) struct SystemDisk;

impl Disk for SystemDisk {}

/// Syncs files and folders at the same time, so that a slow disk is waited for only once.
pub(super) fn sync_paths(disk: &dyn Disk, paths: &[&Path]) -> Vec<io::Result<()>> {
    let sync = |path: &&Path| {
        let mut options = File::options();
        // Windows syncs only what is open for writing, and no other system opens a folder so.
        options.read(true).write(cfg!(windows) || !path.is_dir());
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::custom_flags(&mut options, BACKUP_SEMANTICS);
        disk.open(path, &options).map(|file| disk.sync(&file, path))
    };
    // There may be too few descriptors for all at once, so one that did not open goes again alone.
    let outcomes = in_parallel(paths, sync).into_iter().zip(paths);
    outcomes.map(|(outcome, path)| outcome.or_else(|_| sync(path))?).collect()
}

/// Does blocking work on each item. If the system has no thread to give, it uses the caller's.
pub(super) fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let work = &work;
    let run = |chunk: &[T]| {
        thread::scope(|scope| {
            let spawn = |item| thread::Builder::new().spawn_scoped(scope, move || work(item)).ok();
            let threads: Vec<_> = chunk.iter().map(spawn).collect();
            let outcomes = threads.into_iter().map(|it| it?.join().ok()).zip(chunk);
            outcomes.map(|(done, item)| done.unwrap_or_else(|| work(item))).collect::<Vec<_>>()
        })
    };
    items.chunks(MAX_PARALLEL).flat_map(run).collect()
}
