//! Scripts, played in a world.

mod api;
mod checks;
mod determinism;
mod hooks;
mod hud;
mod kit;
mod limits;
mod rounds;
