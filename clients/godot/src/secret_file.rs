//! Keeps a resume secret across a restart. It needs a file lock, which GDScript lacks.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Seek, Write},
    path::Path,
};

use gavel_protocol::stream::ResumeSecret;

/// It is locked while it is open, so two games that run at once never have the same one. The system
/// unlocks it when a game crashes.
pub struct SecretFile {
    file: File,
    secret: Option<ResumeSecret>,
}

impl SecretFile {
    /// Takes the first file in `folder` that nobody has.
    pub fn claim(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let mut options = File::options();
        options.read(true).write(true).create(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut number = 0;
        let mut file = loop {
            let file = options.open(folder.join(format!("{number}.secret")))?;
            match file.try_lock() {
                Ok(()) => break file,
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Self { file, secret: String::from_utf8_lossy(&bytes).parse().ok() })
    }

    pub fn secret(&self) -> Option<ResumeSecret> {
        self.secret
    }

    pub fn keep(&mut self, secret: ResumeSecret) -> io::Result<()> {
        if self.secret.replace(secret) == Some(secret) {
            return Ok(());
        }
        self.file.set_len(0)?;
        self.file.rewind()?;
        self.file.write_all(secret.expose().as_bytes())
    }
}
