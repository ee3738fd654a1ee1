//! A bounded folder of what Gavel can download or bake again. Several processes may share it.

use std::{
    cmp::Reverse,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use etcetera::BaseStrategy;
use xxhash_rust::xxh3::Xxh3;

/// Every file's name begins with it, and no other file is ever read or removed.
const FORMAT: &str = "gavel1-";
/// Of each kind. Those used longest ago go first.
const MAX_FILES: usize = 64;
const MAX_BYTES: u64 = 256 << 20;

/// Bytes by kind and key. The default has no folder, and keeps nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cache {
    folder: Option<PathBuf>,
}

impl Cache {
    /// The folder is made when something is first put in it.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// In the system's place for this user's caches. A user with no home has none.
    pub fn of_user() -> Self {
        Self {
            folder: etcetera::choose_base_strategy().ok().map(|it| it.cache_dir().join("gavel")),
        }
    }

    /// What was put under this key, unless it is gone or damaged.
    pub fn get(&self, kind: &'static str, key: u128) -> Option<Vec<u8>> {
        let path = self.folder.as_ref()?.join(kind).join(file_name(key));
        let bytes = read(&path)?;
        // A cache that cannot be written is still worth reading.
        let file = File::options().append(true).open(&path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        Some(bytes)
    }

    /// All that is sound of one kind, the most recently used first. Each is read when asked for.
    pub fn recent(&self, kind: &'static str) -> impl Iterator<Item = Vec<u8>> {
        let folder = self.folder.as_ref().map(|folder| folder.join(kind));
        folder.into_iter().flat_map(|folder| files(&folder)).filter_map(|(path, _)| read(&path))
    }

    /// Replaces whatever was under this key, all at once, and removes what is over the bounds.
    pub fn put(&self, kind: &'static str, key: u128, bytes: &[u8]) -> io::Result<()> {
        let Some(folder) = self.folder.as_ref().map(|it| it.join(kind)) else { return Ok(()) };
        fs::create_dir_all(&folder)?;
        // With the prefix, a draft that a crash leaves behind is removed in its turn.
        let mut draft = tempfile::Builder::new().prefix(FORMAT).tempfile_in(&folder)?;
        let name = file_name(key);
        draft.write_all(bytes)?;
        draft.write_all(&checksum(&name, bytes))?;
        draft.as_file().set_modified(SystemTime::now())?;
        draft.persist(folder.join(name))?;
        trim(&folder, MAX_FILES, MAX_BYTES);
        Ok(())
    }
}

fn file_name(key: u128) -> String {
    format!("{FORMAT}{key:032x}")
}

/// It covers the name, so that a file cannot pass for another.
fn checksum(name: &str, bytes: &[u8]) -> [u8; 8] {
    let mut hasher = Xxh3::new();
    hasher.update(name.as_bytes());
    hasher.update(bytes);
    hasher.digest().to_le_bytes()
}

fn read(path: &Path) -> Option<Vec<u8>> {
    fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= MAX_BYTES)?;
    let mut bytes = fs::read(path).ok()?;
    let stated = bytes.split_off(bytes.len().checked_sub(size_of::<u64>())?);
    (stated == checksum(path.file_name()?.to_str()?, &bytes)).then_some(bytes)
}

/// With their sizes, the most recently used first.
fn files(folder: &Path) -> Vec<(PathBuf, u64)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<(SystemTime, PathBuf, u64)> = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(FORMAT))
        .filter_map(|entry| {
            let about = entry.metadata().ok()?;
            Some((about.modified().ok()?, entry.path(), about.len()))
        })
        .collect();
    files.sort_by_key(|&(used, ..)| Reverse(used));
    files.into_iter().map(|(_, path, size)| (path, size)).collect()
}

fn trim(folder: &Path, max_files: usize, max_bytes: u64) {
    let mut total = 0;
    for (index, (path, size)) in files(folder).into_iter().enumerate() {
        total += size;
        if index >= max_files || total > max_bytes {
            // Another process may have been first.
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_or_misnamed_file_is_ignored_and_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::in_folder(folder.path().join("not yet made"));
        let path = |key| folder.path().join("not yet made/kind").join(file_name(key));
        cache.put("kind", 1, b"one").unwrap();
        let sound = fs::read(path(1)).unwrap();
        for damaged in [&[][..], &sound[..5], &sound[1..], &[b"two", &sound[3..]].concat()] {
            fs::write(path(1), damaged).unwrap();
            assert_eq!((cache.get("kind", 1), cache.recent("kind").count()), (None, 0));
            cache.put("kind", 1, b"one").unwrap();
            assert_eq!(cache.get("kind", 1).unwrap(), b"one");
        }
        fs::write(path(2), sound).unwrap();
        assert_eq!((cache.get("kind", 2), cache.get("other", 1)), (None, None));
    }

    #[test]
    fn what_was_used_longest_ago_goes_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, kind) = (Cache::in_folder(folder.path()), folder.path().join("kind"));
        cache.put("kind", 0, &[0; 2]).unwrap();
        fs::write(kind.join("notes.txt"), "mine").unwrap();
        for key in 1..=MAX_FILES as u8 {
            cache.put("kind", key.into(), &[key; 2]).unwrap();
            cache.get("kind", 0).unwrap();
        }
        assert_eq!((cache.get("kind", 1), cache.recent("kind").count()), (None, MAX_FILES));
        trim(&kind, MAX_FILES, 25);
        assert_eq!(cache.recent("kind").collect::<Vec<_>>(), [[0; 2], [MAX_FILES as u8; 2]]);
        assert!(kind.join("notes.txt").exists());
    }
}
