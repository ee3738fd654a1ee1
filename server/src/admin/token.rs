//! The secret that opens the admin API.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use ring::digest::{SHA256, digest};
use subtle::ConstantTimeEq;

use crate::{
    StartError,
    data_folder::{read_if_there, write_privately},
    random,
};

const MAX_BYTES: usize = 256;

/// Where the admin token comes from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum TokenSource {
    Given(AdminToken),
    /// Generated, and kept for the next start in this file, which only its owner can read.
    Kept(PathBuf),
    /// Generated, and never written anywhere.
    #[default]
    Ephemeral,
}

/// Its `Debug` form does not show it.
#[derive(Clone)]
pub struct AdminToken(String);

/// A token that cannot be sent in a header. The message never quotes it.
#[derive(Debug, thiserror::Error)]
#[error("an admin token is 1 to {MAX_BYTES} ASCII letters, digits and marks, with no spaces")]
#[non_exhaustive]
pub struct BadToken;

impl AdminToken {
    /// Space around it is no part of it, and nor is a file's byte order mark.
    pub fn new(text: &str) -> Result<Self, BadToken> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let is_fit =
            (1..=MAX_BYTES).contains(&text.len()) && text.bytes().all(|it| it.is_ascii_graphic());
        is_fit.then(|| Self(text.to_owned())).ok_or(BadToken)
    }

    /// The secret itself, which must be kept out of logs.
    pub fn expose(&self) -> &str {
        &self.0
    }

    pub(crate) fn obtain(source: &TokenSource) -> Result<Self, StartError> {
        match source {
            TokenSource::Given(token) => Ok(token.clone()),
            TokenSource::Ephemeral => Self::generate(),
            TokenSource::Kept(path) => {
                let fresh = Self::generate()?;
                let kept = fresh.unless_kept(path);
                kept.map_err(|cause| StartError::KeptToken { path: path.clone(), cause })
            }
        }
    }

    /// Hashes are compared, so that the time taken does not tell the length either.
    pub(super) fn matches(&self, offered: &[u8]) -> bool {
        let [own, offered] = [self.0.as_bytes(), offered].map(|it| digest(&SHA256, it));
        own.as_ref().ct_eq(offered.as_ref()).into()
    }

    fn generate() -> Result<Self, StartError> {
        Ok(Self(hex::encode(random::bytes::<16>()?)))
    }

    /// The token in the file, or else this one, which is then written there.
    fn unless_kept(self, path: &Path) -> io::Result<Self> {
        match read_if_there(path)? {
            Some(text) => Self::new(&text).map_err(io::Error::other),
            None => write_privately(path, format!("{}\n", self.0)).map(|()| self),
        }
    }
}

impl fmt::Debug for AdminToken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AdminToken")
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_kept_token_is_read_however_it_was_saved_and_never_quoted() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/token");
        let obtain = || AdminToken::obtain(&TokenSource::Kept(path.clone()));
        let first = obtain().unwrap();
        assert_eq!((first.expose().len(), first.expose()), (32, obtain().unwrap().expose()));
        assert_ne!(first.expose(), AdminToken::generate().unwrap().expose());
        assert!(!format!("{first:?}").contains(first.expose()));

        fs::write(&path, "\u{feff}open-sesame\r\n").unwrap();
        assert!(obtain().unwrap().matches(b"open-sesame"));
        for bad in ["", "open sesame", "sésame", &"sesame".repeat(50)] {
            fs::write(&path, bad).unwrap();
            let message = obtain().unwrap_err().to_string();
            assert!(message.contains("no spaces") && !message.contains("same"), "{message}");
        }
    }
}
