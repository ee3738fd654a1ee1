//! Watches the files of a given certificate, and notices when they change.
//!
//! It compares their contents. Times and file events miss a link that is swapped, or a copy that
//! keeps its date.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::Certificate;

pub(super) struct GivenFiles {
    chain: PathBuf,
    key: PathBuf,
    /// What the two held at the last check.
    seen: [Option<Vec<u8>>; 2],
    /// Whether that is the certificate in use.
    is_in_use: bool,
    /// Why it is not, as it was logged.
    pub fault: Option<String>,
}

impl GivenFiles {
    pub fn new(chain: &Path, key: &Path) -> Self {
        let (chain, key) = (chain.to_owned(), key.to_owned());
        Self { chain, key, seen: [None, None], is_in_use: false, fault: None }
    }

    /// Gives the files' certificate, if it should take the place of `shown`. They are written one
    /// after the other, so it waits until two checks in a row find the same.
    pub fn successor_of(&mut self, shown: &Certificate, now: SystemTime) -> Option<Certificate> {
        let held = [&self.chain, &self.key].map(|path| fs::read(path).ok());
        if held != self.seen {
            (self.seen, self.is_in_use) = (held, false);
            return None;
        } else if self.is_in_use {
            return None;
        }
        let fault = match Certificate::read(&self.chain, &self.key) {
            Ok(next) if next.is_valid_at(now) || !shown.is_valid_at(now) => {
                (self.is_in_use, self.fault) = (true, None);
                return Some(next).filter(|next| next.key.cert != shown.key.cert);
            }
            Ok(_) => format!("the one in {:?} has expired, or is not valid yet", self.chain),
            Err(error) => error.to_string(),
        };
        if self.fault.as_ref() != Some(&fault) {
            tracing::error!(cause = fault, "the certificate is not renewed; the old one stays");
        }
        self.fault = Some(fault);
        None
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::{super::tests::day, *};

    /// The files are reached through the link `live`.
    struct Rig {
        folder: tempfile::TempDir,
        files: GivenFiles,
        shown: Certificate,
        versions: usize,
    }

    impl Rig {
        fn new() -> Self {
            let (folder, (shown, text)) = (tempfile::tempdir().unwrap(), made_on(1));
            let live = folder.path().join("live");
            let files = GivenFiles::new(&live.join("chain"), &live.join("key"));
            let mut rig = Self { folder, files, shown, versions: 0 };
            rig.swap_in(&text, &text);
            assert_eq!(rig.look(1), (false, false));
            rig
        }

        fn swap_in(&mut self, chain: &str, key: &str) {
            self.versions += 1;
            let [version, link, live] =
                [&self.versions.to_string(), "link", "live"].map(|it| self.folder.path().join(it));
            fs::create_dir(&version).unwrap();
            fs::write(version.join("chain"), chain).unwrap();
            fs::write(version.join("key"), key).unwrap();
            symlink(version, &link).unwrap();
            fs::rename(link, live).unwrap();
        }

        /// Whether a few checks replace the certificate, and whether they leave an alarm.
        fn look(&mut self, today: u32) -> (bool, bool) {
            let next = (0..3).find_map(|_| self.files.successor_of(&self.shown, day(today)));
            (next.map(|next| self.shown = next).is_some(), self.files.fault.is_some())
        }
    }

    fn made_on(n: u32) -> (Certificate, String) {
        Certificate::generate(day(n)).unwrap()
    }

    #[test]
    fn only_a_whole_and_matching_pair_takes_the_place_of_the_old() {
        let (mut rig, (next, text), (_, other)) = (Rig::new(), made_on(1), made_on(1));
        let cut_chain = format!("{text}{}", &other[..200]);
        for (chain, key) in
            [(&*text, &*other), (&text[..200], &text), (&cut_chain, &text), ("", "")]
        {
            rig.swap_in(chain, key);
            assert_eq!(rig.look(1), (false, true));
        }
        fs::remove_file(rig.folder.path().join("live")).unwrap();
        assert_eq!(rig.look(1), (false, true));
        rig.swap_in(&text, &text);
        assert_eq!([rig.look(1), rig.look(1)], [(true, false), (false, false)]);
        assert_eq!(rig.shown.sha256(), next.sha256());
    }

    #[test]
    fn one_that_is_not_valid_yet_is_taken_when_it_is() {
        let (mut rig, (_, text)) = (Rig::new(), made_on(3));
        rig.swap_in(&text, &text);
        assert_eq!([rig.look(2), rig.look(3)], [(false, true), (true, false)]);
    }
}
