//! Gavel's client as a C library: a `NativeClient` behind `include/gavel.h`.
//!
//! The header is generated from this crate, so the comments on exported items are written for C
//! programmers. Every `unsafe` function asks of its caller what the header's first comment says
//! about pointers.

/// For items that a macro writes. The header's generator expands no macro, so it is given their text.
macro_rules! exported {
    ($($item:item)*) => {
        $($item)*

        #[cfg(test)]
        pub(crate) const SOURCE: &str = stringify!($($item)*);
    };
}

mod client;
mod constants;
mod control;
mod error;
mod game;

mod memory;
mod shapes;
#[cfg(test)]
mod tests;
mod values;
mod view;

/// Changes only when a program built with an older header would no longer work.
pub const GAVEL_ABI_VERSION: u32 = 1;

/// The library's `GAVEL_ABI_VERSION`. If it is not the header's, call nothing else.
#[unsafe(no_mangle)]
pub extern "C" fn gavel_abi_version() -> u32 {
    GAVEL_ABI_VERSION
}
