//! Error codes, their messages, and the barrier that no panic passes.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

use gavel_client_sim::session::Panicked;

use crate::values::c_string;

/// `GAVEL_OK` or a `GAVEL_ERROR_*`. Later versions may add errors.
pub type GavelResult = i32;

pub const GAVEL_OK: GavelResult = 0;
/// An argument is null, not UTF-8, not a number or out of range, or a struct's `size` is not set.
pub const GAVEL_ERROR_ARGUMENT: GavelResult = 1;
/// There is nothing with that index, id or name.
pub const GAVEL_ERROR_NOT_FOUND: GavelResult = 2;
/// No poll has yet said `GAVEL_STATUS_PLAYING`, or the connection has ended.
pub const GAVEL_ERROR_NOT_PLAYING: GavelResult = 3;
/// Too many intents are waiting for the server. Try again after a poll.
pub const GAVEL_ERROR_BUSY: GavelResult = 4;
/// The game does not allow the message, so it was not sent.
pub const GAVEL_ERROR_REFUSED: GavelResult = 5;
/// The system would not start a thread.
pub const GAVEL_ERROR_SYSTEM: GavelResult = 6;
/// A fault in the library. All that is left to do with the client is to free it.
pub const GAVEL_ERROR_PANIC: GavelResult = 7;

#[derive(Clone, Debug)]
pub(crate) struct Error {
    code: GavelResult,
    message: String,
}

impl Error {
    pub fn new(code: GavelResult, message: impl ToString) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn argument(message: impl ToString) -> Self {
        Self::new(GAVEL_ERROR_ARGUMENT, message)
    }

    pub fn null(name: &str) -> Self {
        Self::argument(format!("`{name}` is null"))
    }

    pub fn not_found(message: impl ToString) -> Self {
        Self::new(GAVEL_ERROR_NOT_FOUND, message)
    }

    pub fn not_playing() -> Self {
        Self::new(GAVEL_ERROR_NOT_PLAYING, "the client is not in a match")
    }

    pub fn after_panic() -> Self {
        Self::new(GAVEL_ERROR_PANIC, "this client has panicked, and can only be freed")
    }

    pub fn is_panic(&self) -> bool {
        self.code == GAVEL_ERROR_PANIC
    }
}

impl From<Panicked> for Error {
    fn from(panicked: Panicked) -> Self {
        Self::new(GAVEL_ERROR_PANIC, panicked)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Error>) -> GavelResult {
    // What a panic leaves half done is behind a client's lock, which it poisons.
    let outcome = catch_unwind(AssertUnwindSafe(body));
    let Err(error) = outcome.unwrap_or_else(|payload| Err(Panicked::new(&*payload).into())) else {
        return GAVEL_OK;
    };
    // A thread that is exiting has nowhere to keep the message.
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&error.message)));
    error.code
}

/// Why this thread's last failed call failed, in English. It lives until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn gavel_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
