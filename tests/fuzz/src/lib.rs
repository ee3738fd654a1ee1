//! What a fuzzer runs for each parser. Any panic is a finding. `scripts/fuzz` runs them.

mod conditions;
mod journals;
mod levels;
mod messages;
mod sample;
mod scripts;
mod snapshots;

pub struct Target {
    pub name: &'static str,
    /// Tells whether the input was accepted.
    pub run: fn(&[u8]) -> bool,
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub static TARGETS: [Target; 6] = [
    Target { name: "messages", run: messages::run, seeds: messages::seeds },
    Target { name: "snapshots", run: snapshots::run, seeds: snapshots::seeds },
    Target { name: "conditions", run: conditions::run, seeds: conditions::seeds },
    Target { name: "journals", run: journals::run, seeds: journals::seeds },
    Target { name: "levels", run: levels::run, seeds: levels::seeds },
    Target { name: "scripts", run: scripts::run, seeds: scripts::seeds },
];

/// Parts the pieces of an input. Unlike a length, it outlasts a fuzzer's insertions.
const SEAM: &[u8] = b"\xf0SEAM";

/// Each piece's first byte, and the rest of it.
fn pieces(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let (&kind, rest) = bytes.split_first()?;
        let end = rest.windows(SEAM.len()).position(|it| it == SEAM);
        bytes = end.map_or(&[], |end| &rest[end + SEAM.len()..]);
        Some((kind, &rest[..end.unwrap_or(rest.len())]))
    })
}

fn joined(pieces: impl IntoIterator<Item = (u8, Vec<u8>)>) -> Vec<u8> {
    let pieces = pieces.into_iter().map(|(kind, bytes)| [vec![kind], bytes].concat());
    pieces.collect::<Vec<_>>().join(SEAM)
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    #[test]
    fn every_seed_is_accepted_and_junk_is_not() {
        for Target { name, run, seeds } in &TARGETS {
            let seeds = seeds();
            assert!(!seeds.is_empty() && !run(b"\x01\xffjunk"), "{name}");
            seeds.iter().enumerate().for_each(|(at, seed)| assert!(run(seed), "{name} {at}"));
        }
    }

    /// A file's name begins with its target's.
    #[test]
    fn what_the_fuzzer_once_found_does_no_harm() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("findings");
        for file in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            let target = TARGETS.iter().find(|it| name.starts_with(it.name)).unwrap();
            println!("{name}");
            (target.run)(&fs::read(file.path()).unwrap());
        }
    }
}
