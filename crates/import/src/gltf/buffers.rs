//! A file's buffers, each read when it is first needed, and only from the level's own folder.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
};

use data_url::DataUrl;
use gltf::json;
use percent_encoding::percent_decode_str;

use super::{
    budget::{Budget, size},
    document::Blob,
    item, shortened,
};

pub(super) struct Buffers<'a> {
    declared: &'a [json::Buffer],
    loaded: Vec<Option<Cow<'a, [u8]>>>,
    blob: Blob<'a>,
    folder: &'a Path,
    budget: Budget,
}

impl<'a> Buffers<'a> {
    pub fn new(declared: &'a [json::Buffer], blob: Blob<'a>, file: &'a Path) -> Self {
        let folder = file.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let loaded = vec![None; declared.len()];
        Self { declared, loaded, blob, folder, budget: Budget::BUFFER_BYTES }
    }

    pub fn get(&mut self, index: usize) -> Result<&[u8], String> {
        let buffer = item(self.declared, "buffer", index)?;
        let bytes = match self.loaded[index].take() {
            Some(bytes) => bytes,
            None => self.load(buffer).map_err(|cause| format!("buffer {index}: {cause}"))?,
        };
        Ok(self.loaded[index].insert(bytes))
    }

    fn load(&mut self, buffer: &json::Buffer) -> Result<Cow<'a, [u8]>, String> {
        let bytes = match &buffer.uri {
            None => self.blob.take().ok_or("it has no `uri`, and no GLB chunk holds it")?,
            Some(uri) => match DataUrl::process(uri) {
                Ok(url) => url.decode_to_vec().map_err(|_| "its data is not base64")?.0.into(),
                Err(_) => within(self.folder, uri)
                    .and_then(|path| read_file(&path))
                    .map_err(|cause| format!("{:?}: {cause}", shortened(uri)))?
                    .into(),
            },
        };
        self.budget.spend(bytes.len())?;
        let stated = size(buffer.byte_length.0);
        if bytes.len() < stated {
            return Err(format!("it is truncated: it has {} of its {stated} bytes", bytes.len()));
        }
        Ok(bytes)
    }
}

fn within(folder: &Path, uri: &str) -> Result<PathBuf, String> {
    const OUTSIDE: &str = "a level may refer only to files within its own folder";
    let name = percent_decode_str(uri).decode_utf8().map_err(|_| "the name is not UTF-8")?;
    let name = name.replace('\\', "/");
    // Judged by the name first, so that the answer tells nothing of what lies outside.
    if name.starts_with('/') || name.contains(':') || name.split('/').any(|part| part == "..") {
        return Err(OUTSIDE.to_owned());
    }
    let real =
        |path: &Path| path.canonicalize().map_err(|error| format!("cannot read it: {error}"));
    let path = real(&folder.join(name))?;
    if path.starts_with(real(folder)?) { Ok(path) } else { Err(OUTSIDE.to_owned()) }
}

/// A pipe or a device could block, or never end.
pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error: std::io::Error| format!("cannot read it: {error}");
    let about = fs::metadata(path).map_err(unreadable)?;
    if !about.is_file() {
        return Err("it is not a regular file".to_owned());
    }
    Budget::FILE_BYTES.allows(size(about.len()))?;
    fs::read(path).map_err(unreadable)
}
