//! The choice of what carries a game.

use std::{fmt, str::FromStr};

/// What carries a connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transport {
    /// QUIC, or a WebSocket if QUIC has not connected within a second.
    #[default]
    Auto,
    Quic,
    WebSocket,
}

impl Transport {
    fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Quic => "quic",
            Self::WebSocket => "websocket",
        }
    }
}

impl fmt::Display for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Transport {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found =
            [Self::Auto, Self::Quic, Self::WebSocket].into_iter().find(|it| it.name() == name);
        found.ok_or("expected auto, quic or websocket")
    }
}
