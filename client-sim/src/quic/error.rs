//! Why no connection was made.

use std::net::SocketAddr;

use gavel_protocol::{Close, CloseReason, ConnectFailure, Text};

/// Why no connection was made. It displays as a line for a log.
#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot set up a connection: {0}")]
    Setup(String),
    #[error("cannot find {host}: {cause}")]
    UnknownHost { host: String, cause: String },
    #[error("this system has no root certificates; pin the server's certificate hash")]
    NoRoots,
    #[error("the server's certificate does not have the pinned hash")]
    WrongCertificate,
    #[error("the server's certificate is not trusted ({0}); if it is self-signed, pin its hash")]
    Untrusted(String),
    #[error("the server refused the connection: it has too many, in all or from this address")]
    Refused,
    /// The server, or a proxy in front of it, answered the request for a WebSocket with a refusal.
    #[error("the WebSocket was refused: {0}")]
    Forbidden(String),
    /// On its UDP port.
    #[error("no answer from {0}")]
    NoAnswer(SocketAddr),
    /// No Gavel server answered at its HTTP address.
    #[error("cannot read {url}: {cause}")]
    Unreachable { url: String, cause: String },
    #[error(transparent)]
    Closed(Close),
}

impl ConnectError {
    /// `unknown_host`, `no_answer`, `refused`, `wrong_certificate`, `untrusted`, `setup`, or the key
    /// of the reason that the server gave.
    pub fn key(&self) -> &'static str {
        self.kind().map_or_else(ConnectFailure::key, CloseReason::key)
    }

    /// What to tell the player. Its key is `close.` and [`ConnectError::key`].
    pub fn sentence(&self) -> Text {
        self.kind().map_or_else(ConnectFailure::sentence, CloseReason::sentence)
    }

    fn kind(&self) -> Result<CloseReason, ConnectFailure> {
        match self {
            Self::Closed(close) => Ok(close.reason),
            Self::WrongCertificate => Ok(CloseReason::WrongCertificate),
            Self::NoRoots | Self::Untrusted(_) => Ok(CloseReason::Untrusted),
            Self::Setup(_) => Err(ConnectFailure::Setup),
            Self::UnknownHost { .. } => Err(ConnectFailure::UnknownHost),
            Self::Refused | Self::Forbidden(_) => Err(ConnectFailure::Refused),
            Self::NoAnswer(_) | Self::Unreachable { .. } => Err(ConnectFailure::NoAnswer),
        }
    }

    pub(super) fn setup(cause: impl ToString) -> Self {
        Self::Setup(cause.to_string())
    }

    /// Of the errors of several attempts, the one that ranks highest is reported.
    pub(super) fn rank(&self) -> u8 {
        match self.kind() {
            Err(ConnectFailure::Setup) => 0,
            Err(ConnectFailure::NoAnswer) | Ok(CloseReason::ConnectionLost) => 1,
            _ => 2,
        }
    }
}

/// Text from the network, made safe to log.
pub(super) fn clean(text: impl AsRef<str>) -> String {
    Close::new(CloseReason::Unknown, text).detail
}
