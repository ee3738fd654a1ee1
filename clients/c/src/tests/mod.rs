//! Calls the exported functions as C would, against a real server.

mod boundary;
mod csharp;
mod declarations;
mod header;
mod kits;
mod model;
mod play;
mod session;
mod support;
