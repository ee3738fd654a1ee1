//! The folder that a server keeps things in, and that no other may use meanwhile.

use std::{
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use hex::FromHex;

use crate::{StartError, random};

/// The system lets go of the lock however the process ends.
pub(crate) struct DataFolder {
    path: PathBuf,
    _lock: File,
}

impl DataFolder {
    pub fn claim(path: &Path) -> Result<Self, StartError> {
        let unusable = |cause| StartError::DataFolder { path: path.to_owned(), cause };
        let open = || append_privately(&path.join("lock"));
        let lock = create_privately(path).and_then(|()| open()).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => {
                Err(StartError::DataFolderInUse { path: path.to_owned() })
            }
            Err(TryLockError::Error(cause)) => Err(unusable(cause)),
        }
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// With it, a server can tell the clients of its last run that their connections are gone.
    pub fn reset_key(&self) -> Result<[u8; 40], StartError> {
        let (path, fresh) = (self.join("reset-key-v1"), random::bytes()?);
        let key = read_if_there(&path).and_then(|text| match text {
            Some(text) => FromHex::from_hex(text.trim())
                .map_err(|_| io::Error::other("it is damaged; delete it to have a new one made")),
            None => write_privately(&path, hex::encode(fresh) + "\n").map(|()| fresh),
        });
        key.map_err(|cause| StartError::KeptFile { path, cause })
    }
}

/// Folders that it has to make are their owner's alone.
pub(crate) fn create_privately(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Opens a file to add to. If it has to be made, it is its owner's alone.
pub(crate) fn append_privately(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}

/// The temporary file is its owner's alone from the start, and takes its name only when whole.
pub(crate) fn write_privately(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_privately(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents.as_ref())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

pub(crate) fn read_if_there(path: &Path) -> io::Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => gavel_sim::decode_text(bytes).map(Some).map_err(io::Error::other),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
