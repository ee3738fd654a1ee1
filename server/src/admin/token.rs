//! The secret that opens the admin API.

use std::{
    collections::HashSet,
    fmt, io,
    net::SocketAddr,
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
/// The shortest token that is allowed beyond loopback.
const MIN_BYTES: usize = 16;
/// The fewest distinct runs of three characters. Sixteen random characters nearly always have 14.
const MIN_VARIETY: usize = 10;
const USUAL_WORDS: [&str; 9] = [
    "administrator",
    "admin",
    "password",
    "secret",
    "token",
    "change",
    "gavel",
    "production",
    "example",
];

/// Where the admin token comes from.
#[derive(Clone, Debug, Default)]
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

    /// Others can make guesses at an address beyond loopback.
    pub(crate) fn check_for(&self, address: SocketAddr) -> Result<(), StartError> {
        let is_exposed = !address.ip().to_canonical().is_loopback();
        if is_exposed && self.is_guessable() {
            return Err(StartError::GuessableToken { address });
        }
        Ok(())
    }

    /// Repeats, runs such as `abc` or `321`, and the usual words make a token longer but no harder
    /// to guess.
    fn is_guessable(&self) -> bool {
        let rest = USUAL_WORDS.iter().fold(self.0.to_lowercase(), |it, word| it.replace(word, ""));
        let is_run = |it: &[u8]| it[0].abs_diff(it[1]) <= 1 && it[1].abs_diff(it[2]) <= 1;
        let stretches: HashSet<_> = rest.as_bytes().windows(3).filter(|it| !is_run(it)).collect();
        self.0.len() < MIN_BYTES || stretches.len() < MIN_VARIETY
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
    fn a_short_or_patterned_token_will_do_only_on_loopback() {
        let fits = |token: &str, address: &str| {
            AdminToken::new(token).unwrap().check_for(address.parse().unwrap()).is_ok()
        };
        let repeated = ["a".repeat(64), "password".repeat(4), "1234567890".repeat(3)];
        let others = ["a", "Tr0ub4dor&3", "abcdefghijklmnopqrstuvwxyz", "changeme-changeme"];
        for weak in repeated.iter().map(String::as_str).chain(others) {
            assert!(fits(weak, "127.0.0.1:1") && fits(weak, "[::1]:1"), "{weak}");
            assert!(!fits(weak, "0.0.0.0:1") && !fits(weak, "10.0.0.1:1"), "{weak}");
        }
        let generated = AdminToken::generate().unwrap();
        for strong in ["9f2c41d07be35a86", "plum-harbour-quilt-seven", generated.expose()] {
            assert!(fits(strong, "0.0.0.0:1"), "{strong}");
        }
    }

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
