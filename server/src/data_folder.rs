//! The server's data folder, locked so that no other server uses it meanwhile.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use hex::FromHex;

use crate::{StartError, random};

const LOCK: &str = "lock";

/// The system lets go of the locks however the process ends.
pub(crate) struct DataFolder {
    /// Canonical, so that it can be made again whatever was deleted with it.
    pub path: PathBuf,
    lock: same_file::Handle,
    #[cfg(target_os = "linux")]
    _path_lock: Option<std::os::unix::net::UnixDatagram>,
}

impl DataFolder {
    pub fn lock(given: &Path) -> Result<Self, StartError> {
        let unusable = |cause: io::Error| match cause.kind() {
            io::ErrorKind::WouldBlock => StartError::DataFolderInUse { path: given.to_owned() },
            _ => StartError::DataFolder { path: given.to_owned(), cause },
        };
        let path = create_privately(given).and_then(|()| given.canonicalize()).map_err(unusable)?;
        Ok(Self {
            #[cfg(target_os = "linux")]
            _path_lock: lock_path(&path).map_err(unusable)?,
            lock: lock_file(&path).map_err(unusable)?,
            path,
        })
    }

    /// Whether its lock file has been deleted or replaced, as happens when the folder is.
    pub fn is_lost(&self) -> bool {
        match same_file::Handle::from_path(self.path.join(LOCK)) {
            Ok(found) => found != self.lock,
            Err(error) => {
                matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
            }
        }
    }

    /// Makes the folder and its lock file again.
    pub fn relock(&mut self) -> io::Result<()> {
        create_privately(&self.path)?;
        lock_file(&self.path).map(|lock| self.lock = lock)
    }

    /// With it, a server can tell the clients of its last run that their connections are gone.
    pub fn reset_key(&self) -> Result<[u8; 40], StartError> {
        let (path, fresh) = (self.path.join("reset-key-v1"), random::bytes()?);
        let key = read_if_there(&path).and_then(|text| match text {
            Some(text) => FromHex::from_hex(text.trim())
                .map_err(|_| io::Error::other("it is damaged; delete it to have a new one made")),
            None => write_privately(&path, hex::encode(fresh) + "\n").map(|()| fresh),
        });
        key.map_err(|cause| StartError::KeptFile { path, cause })
    }
}

fn lock_file(folder: &Path) -> io::Result<same_file::Handle> {
    let file = private_file().write(true).open(folder.join(LOCK))?;
    match file.try_lock() {
        Ok(()) => same_file::Handle::from_file(file),
        Err(TryLockError::WouldBlock) => Err(io::ErrorKind::WouldBlock.into()),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// A lock on the folder's path, which outlasts the folder: a name among Linux's abstract sockets.
/// Nothing is ever read from it. None where a sandbox forbids such sockets.
#[cfg(target_os = "linux")]
fn lock_path(path: &Path) -> io::Result<Option<std::os::unix::net::UnixDatagram>> {
    use std::os::{
        linux::net::SocketAddrExt,
        unix::{
            fs::MetadataExt,
            net::{SocketAddr, UnixDatagram},
        },
    };
    // In another container or root, the same path is another folder.
    let root = fs::metadata("/").map(|it| (it.dev(), it.ino())).ok();
    let place = format!("{:?} {root:?} {path:?}", fs::read_link("/proc/self/ns/mnt").ok());
    let hash = ring::digest::digest(&ring::digest::SHA256, place.as_bytes());
    let name = SocketAddr::from_abstract_name(format!("gavel-data-{}", hex::encode(hash)))?;
    match UnixDatagram::bind_addr(&name) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
            Err(io::ErrorKind::WouldBlock.into())
        }
        bound => Ok(bound.ok()),
    }
}

/// Folders that it has to make are their owner's alone.
pub(crate) fn create_privately(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Options that make a missing file, which is then its owner's alone.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true);
    options
}

/// As [`private_file`], for one that is read, added to and truncated. Windows will not truncate a
/// file that is open for appending, so it must be written through an [`Appender`].
pub(crate) fn growing_file() -> OpenOptions {
    let mut options = private_file();
    options.read(true).write(true).append(!cfg!(windows));
    options
}

/// Writes at the end of a [`growing_file`], wherever another program has left that.
pub(crate) struct Appender<'a>(pub &'a File);

impl Write for Appender<'_> {
    #[cfg(not(windows))]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    #[cfg(windows)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const FILE_WRITE_TO_END_OF_FILE: u64 = u64::MAX;
        std::os::windows::fs::FileExt::seek_write(self.0, bytes, FILE_WRITE_TO_END_OF_FILE)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The temporary file is its owner's alone from the start, and takes its name only when whole.
pub(crate) fn write_privately(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_privately(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents.as_ref())?;
    file.as_file().sync_all()?;
    // On Windows `persist` cannot replace a file that is being read, and `rename` can.
    let (_, draft) = file.keep()?;
    fs::rename(&draft, path).inspect_err(|_| _ = fs::remove_file(&draft))
}

pub(crate) fn read_if_there(path: &Path) -> io::Result<Option<String>> {
    let invalid = |error| io::Error::new(io::ErrorKind::InvalidData, error);
    match fs::read(path) {
        Ok(bytes) => gavel_sim::decode_text(bytes).map(Some).map_err(invalid),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// A missing folder is empty. One that cannot be read is not.
pub(crate) fn list_if_there(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Ok(entries) => entries.map(|it| Ok(it?.path())).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Seek;

    use super::*;

    #[test]
    fn a_growing_file_is_added_to_at_its_end_after_a_read_or_a_truncation() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        fs::write(&path, "one ").unwrap();
        let file = growing_file().open(&path).unwrap();
        let add = |text: &str| Appender(&file).write_all(text.as_ref());
        add("two thr").unwrap();
        file.set_len(8).unwrap();
        add("three ").unwrap();
        (&file).rewind().unwrap();
        add("four").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "one two three four");
    }
}
