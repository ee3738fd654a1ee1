//! Reads glTF and GLB. The `gltf` crate gives the container and the data's types. Its validation,
//! accessors and iterators panic on malformed files, so every index and range is checked here.

mod accessor;
mod budget;
mod buffers;
mod document;
mod mesh;
mod nodes;
mod parts;
mod physics;
mod placed;
mod properties;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::{accessor::Accessors, buffers::Buffers, document::Document};
use crate::scene::{Fault, Location, Scene, fault};

const MAX_NAME_CHARS: usize = 64;

pub(crate) fn read(file: &Path) -> Result<Scene, Fault> {
    let bytes = buffers::read_file(file).map_err(fault)?;
    let (document, blob) = Document::parse(&bytes)?;
    let buffers = Buffers::new(&document.buffers, blob, file);
    let mut scene = nodes::scene(&document, Accessors::new(&document, buffers))?;
    document.warn_of_unsupported(&mut scene);
    Ok(scene)
}

fn place(noun: &str, index: usize, name: Option<&str>) -> Location {
    let name = match name.filter(|name| !name.is_empty()) {
        Some(name) => format!("{noun} {:?}", shortened(name)),
        None => format!("{noun} {index}"),
    };
    Location { line: 0, name }
}

fn shortened(name: &str) -> String {
    name.chars().take(MAX_NAME_CHARS).collect()
}

fn item<'a, T>(list: &'a [T], noun: &str, index: usize) -> Result<&'a T, String> {
    list.get(index)
        .ok_or_else(|| format!("there is no {noun} {index}: the file has {}", list.len()))
}
