//! Why a client got no connection, where no [`CloseReason`](crate::CloseReason) says.

use crate::Text;

/// A client finds these out for itself. They never cross the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectFailure {
    UnknownHost,
    NoAnswer,
    /// The server has too many connections, or its settings keep the client out.
    Refused,
    /// The address is no address, or the client's own system is at fault.
    Setup,
}

impl ConnectFailure {
    pub const ALL: &[Self] = &[Self::UnknownHost, Self::NoAnswer, Self::Refused, Self::Setup];

    /// No close reason has the same.
    pub const fn key(self) -> &'static str {
        match self {
            Self::UnknownHost => "unknown_host",
            Self::NoAnswer => "no_answer",
            Self::Refused => "refused",
            Self::Setup => "setup",
        }
    }

    /// What to tell the player.
    pub fn sentence(self) -> Text {
        let words = match self {
            Self::UnknownHost => {
                "The server could not be found. Check its address and your connection."
            }
            Self::NoAnswer => "The server does not answer.",
            Self::Refused => "The server is not taking your connection. Try again later.",
            Self::Setup => "Your game could not set up a connection.",
        };
        Text::new(format!("close.{}", self.key()), words)
    }
}
