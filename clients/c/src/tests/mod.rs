//! Calls the exported functions as C would, against a real server.

mod boundary;
mod header;
mod play;
mod support;
