//! Writing for people and scripts, without the panic that `println!` makes of a closed pipe.

use std::{
    fmt::Display,
    io::{self, Write},
};

use serde::Serialize;

use crate::failure::Failure;

/// Prints a result on standard output. A reader that has had enough is not a failure.
pub(crate) fn print(text: impl Display) -> Result<(), Failure> {
    write_out(&line(text))
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    write_out(&(serde_json::to_string(value)? + "\n"))
}

/// Prints on standard error.
pub(crate) fn note(text: impl Display) {
    let _ = io::stderr().write_all(line(text).as_bytes());
}

/// Text often quotes a file or an argument, whose control characters must not reach a terminal.
pub(crate) fn line(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}") + "\n"
}

/// A variant's name, as JSON has it.
pub(crate) fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

/// The text as it must be typed in a shell.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./:".contains(c);
    match text.chars().all(is_plain) {
        true => text.to_owned(),
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

fn write_out(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
