//! The `--config` file. Its entries become flags, so that one parser checks every source.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use clap::{ArgMatches, CommandFactory, parser::ValueSource};
use toml::de::{DeTable, DeValue};

use super::Settings;
use crate::failure::Failure;

const VERSION: &str = "1";
const MAX_BYTES: u64 = 64 << 10;
/// The one setting that a file cannot hold.
pub(super) const CONFIG: &str = "config";

/// A fault, and the offset in the file's text at which it is.
type Fault = (usize, String);

/// The file's settings as flags, less those that a real flag or a variable already gives.
pub(crate) fn flags_from_file(given: &ArgMatches) -> Result<Vec<OsString>, Failure> {
    let Some(path) = given.get_one::<PathBuf>(CONFIG) else { return Ok(Vec::new()) };
    let text = read(path).map_err(|cause| {
        Failure::usage(format_args!("cannot read the settings in {path:?}: {cause}"))
    })?;
    let entries = parse(&text).map_err(|(offset, fault)| {
        let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Failure::usage(format_args!("{}:{line}: {fault}", path.display()))
    })?;
    let is_unset = |key| matches!(given.value_source(key), None | Some(ValueSource::DefaultValue));
    Ok(entries.iter().filter(|(key, _)| is_unset(key)).map(|(_, flag)| flag.into()).collect())
}

pub(super) fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("the file is over {} KiB", MAX_BYTES >> 10)));
    }
    gavel_sim::decode_text(bytes).map_err(io::Error::other)
}

/// Each key with its flag.
fn parse(text: &str) -> Result<Vec<(String, String)>, Fault> {
    let table = DeTable::parse(text)
        .map_err(|error| (error.span().map_or(0, |span| span.start), error.message().to_owned()))?;
    let mut table = table.into_inner();
    match table.remove("version") {
        Some(version) if scalar(version.get_ref()).as_deref() == Some(VERSION) => {}
        Some(other) => {
            return Err((other.span().start, format!("this Gavel reads only version = {VERSION}")));
        }
        None => return Err((0, format!("the file must say version = {VERSION}"))),
    }
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    let entries = entries.into_iter().map(|(key, value)| {
        let flag = to_flag(key.get_ref(), value.get_ref());
        Ok((key.get_ref().to_string(), flag.map_err(|fault| (key.span().start, fault))?))
    });
    entries.collect()
}

fn to_flag(key: &str, value: &DeValue) -> Result<String, String> {
    let command = Settings::command().mut_args(|setting| setting.env(None));
    let keys = command.get_arguments().map(|setting| setting.get_id().as_str());
    let keys: Vec<_> = keys.filter(|&known| known != CONFIG).collect();
    if !keys.contains(&key) {
        let near = keys.iter().map(|known| (strsim::osa_distance(known, key), known)).min();
        return Err(match near {
            Some((..=3, near)) => format!("unknown setting {key:?} (did you mean {near:?}?)"),
            _ => format!("unknown setting {key:?} (see gavel serve --help)"),
        });
    }
    let value = scalar(value)
        .ok_or_else(|| format!("{key} takes a string, a whole number or a boolean"))?;
    let flag = format!("--{}={value}", key.replace('_', "-"));
    match command.try_get_matches_from(["serve", &flag]) {
        Ok(_) => Ok(flag),
        Err(error) => {
            let text = error.to_string();
            let gist = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            Err(gist.replace("\n ", ""))
        }
    }
}

fn scalar(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Boolean(truth) => Some(truth.to_string()),
        DeValue::Integer(number) => {
            i128::from_str_radix(number.as_str(), number.radix()).ok().map(|n| n.to_string())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_become_flags_however_the_file_was_saved() {
        let clean = "version = 1\nseed = 0x1_0\nlimit_loopback = true\ngame = '--help'\n";
        for text in [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n"))] {
            let flags: Vec<_> = parse(&text).unwrap().into_iter().map(|(_, flag)| flag).collect();
            assert_eq!(flags, ["--seed=16", "--limit-loopback=true", "--game=--help"]);
        }
    }

    #[test]
    fn each_fault_is_named_and_placed() {
        for (text, at, words) in [
            ("seed = 1", "seed", "must say version = 1"),
            ("version = 2\nnovelty = 1", "2", "only version = 1"),
            ("version = 1\ntick-rate = 30", "tick-rate", "did you mean \"tick_rate\""),
            ("version = 1\nconfig = 'more.toml'", "config", "unknown setting"),
            ("version = 1\n[network]\nlisten = 'x'", "network", "unknown setting"),
            ("version = 1\ntick_rate = 5", "tick_rate", "10 to 240"),
            ("version = 1\nlog_format = 'xml'", "log_format", "text, json"),
            ("version = 1\nseed = [1]", "seed", "a whole number"),
            ("version = 1\nseed = 1\nseed = 2", "seed = 2", "duplicate"),
        ] {
            let (offset, fault) = parse(text).unwrap_err();
            assert!(text[offset..].starts_with(at) && fault.contains(words), "{offset}: {fault}");
        }
    }
}
