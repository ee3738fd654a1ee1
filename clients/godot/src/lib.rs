//! Carries the client's session across to Godot. Games use the nodes in `addons/gavel`.
#![cfg(feature = "extension")]

mod secret_file;
mod session;
mod shapes;
mod variant;

#[allow(unsafe_code)]
mod entry {
    use godot::prelude::*;

    struct Gavel;

    // SAFETY: only the thread that Godot calls from touches the engine. The connection's does not.
    #[gdextension]
    unsafe impl ExtensionLibrary for Gavel {}
}
