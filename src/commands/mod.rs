//! One module for each subcommand.

pub(crate) mod bench;
pub(crate) mod bots;
pub(crate) mod chaos;
pub(crate) mod check;
pub(crate) mod demo;
pub(crate) mod explain;
pub(crate) mod fgd;
pub(crate) mod health;
pub(crate) mod init;
pub(crate) mod replay;
pub(crate) mod schema;
pub(crate) mod serve;
pub(crate) mod simulate;
pub(crate) mod test;
pub(crate) mod texts;
pub(crate) mod token;
