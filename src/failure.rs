//! A command's failure: one message and an exit status.

use std::{fmt::Display, io, path::Path, process::ExitCode};

use serde_json::json;

use crate::{logging::LogFormat, output};

#[derive(Debug)]
pub(crate) struct Failure {
    status: u8,
    pub message: String,
    format: LogFormat,
}

impl Failure {
    /// The thing checked or run failed.
    pub fn new(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string(), format: LogFormat::Text }
    }

    /// The command line or a setting is wrong.
    pub fn usage(message: impl Display) -> Self {
        Self { status: 2, ..Self::new(message) }
    }

    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::new(format_args!("cannot write {}: {error}", path.display()))
    }

    /// Makes the message one more line of a log in this format.
    pub fn logged_as(self, format: LogFormat) -> Self {
        Self { format, ..self }
    }

    pub fn report(self, as_json: bool) -> ExitCode {
        if as_json {
            let _ = output::print_json(&json!({ "error": self.message }));
        }
        match self.format {
            LogFormat::Text => output::note(format_args!("error: {}", self.message)),
            LogFormat::Json => output::note(json!({ "level": "ERROR", "message": self.message })),
        }
        self.status.into()
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// The status of a command that ran to its end and has said what it found.
pub(crate) fn verdict(passed: bool) -> ExitCode {
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
