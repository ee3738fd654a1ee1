//! Calls the exported functions as C would, against a real server.

mod boundary;
mod header;
mod model;
mod play;
mod support;
