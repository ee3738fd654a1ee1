//! Why a server failed to start, or ended badly.

use std::{io, net::SocketAddr, path::PathBuf};

use crate::OpenError;

/// A server could not start. Each message is complete in itself.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot listen for {protocol} on {address}: the port is already in use")]
    PortInUse { protocol: &'static str, address: SocketAddr },
    #[error("cannot listen for {protocol} on {address}: {cause}")]
    Listen { protocol: &'static str, address: SocketAddr, cause: io::Error },
    #[error("cannot read the {what} in {path:?}: {cause}")]
    UnreadablePem { what: &'static str, path: PathBuf, cause: String },
    #[error("the private key in {key:?} does not belong to the certificate in {chain:?}")]
    KeyMismatch { chain: PathBuf, key: PathBuf },
    #[error("cannot use the certificate in {chain:?} with the key in {key:?}: {cause}")]
    UnusableCertificate { chain: PathBuf, key: PathBuf, cause: String },
    #[error("{cause}; delete the file to have a new certificate made")]
    KeptCertificate { cause: Box<StartError> },
    #[error("cannot write to the data folder {path:?}: {cause}")]
    DataFolder { path: PathBuf, cause: io::Error },
    #[error("another server is using the data folder {path:?}")]
    DataFolderInUse { path: PathBuf },
    #[error("cannot use {path:?}: {cause}")]
    KeptFile { path: PathBuf, cause: io::Error },
    #[error("{address} is beyond loopback, where anyone who reaches it could join")]
    Unguarded { address: SocketAddr },
    #[error(
        "the admin token could be guessed, and {address} is beyond loopback: give one of 16 or \
         more random characters, or none, so that one is generated"
    )]
    GuessableToken { address: SocketAddr },
    #[error("cannot keep the admin token in {path:?}: {cause}")]
    KeptToken { path: PathBuf, cause: io::Error },
    #[error("cannot serve the web folder {path:?}: {cause}")]
    WebFolder { path: PathBuf, cause: io::Error },
    /// Nothing was given up, so a later start can still restore the room.
    #[error(
        "cannot restore a room from {path:?}: {cause}; move it away to start without that room"
    )]
    Journal { path: PathBuf, cause: String },
    #[error("the game does not load, and no journal has a room to go on with")]
    NothingToRestore,
    #[error(transparent)]
    Room(#[from] OpenError),
    /// The system would not give a thread, randomness or the like.
    #[error("cannot {task}: {cause}")]
    System { task: &'static str, cause: String },
}

impl StartError {
    pub(crate) fn listen(protocol: &'static str, address: SocketAddr, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::AddrInUse => Self::PortInUse { protocol, address },
            _ => Self::Listen { protocol, address, cause },
        }
    }

    pub(crate) fn system<E: ToString>(task: &'static str) -> impl FnOnce(E) -> Self {
        move |cause| Self::System { task, cause: cause.to_string() }
    }
}

/// A server did not end well: a part of it ended without being asked to, or results were lost.
#[derive(Debug, thiserror::Error)]
#[error("{}", match lost_results {
    0 => "the server stopped because of an internal fault".to_owned(),
    1 => "a match's result was neither kept nor delivered, and only the log has it".to_owned(),
    _ => format!("{lost_results} results were neither kept nor delivered, and only the log has them"),
})]
pub struct Crashed {
    pub lost_results: usize,
}
