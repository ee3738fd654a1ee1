//! Why a connection ended. QUIC's application close carries the code and the detail.

use std::fmt;

use crate::{Text, text::clean_text};

macro_rules! close_reasons {
    ($($(#[$doc:meta])* $reason:ident = $code:literal, $key:literal, $phrase:literal, $sentence:literal;)*) => {
        /// The cause of a close. A code keeps its meaning in every protocol version.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum CloseReason {
            $($(#[$doc])* $reason,)*
        }

        impl CloseReason {
            pub const ALL: &[Self] = &[$(Self::$reason),*];

            pub const fn code(self) -> u32 {
                match self { $(Self::$reason => $code,)* }
            }

            /// A code from a later version gives [`CloseReason::Unknown`].
            pub const fn from_code(code: u32) -> Self {
                match code {
                    $($code => Self::$reason,)*
                    _ => Self::Unknown,
                }
            }

            /// Its name in JSON, logs and metrics.
            pub const fn key(self) -> &'static str {
                match self { $(Self::$reason => $key,)* }
            }

            /// What to tell a player whose connection has ended.
            pub fn sentence(self) -> Text {
                match self { $(Self::$reason => Text::new(concat!("close.", $key), $sentence),)* }
            }
        }

        impl fmt::Display for CloseReason {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$reason => $phrase,)* })
            }
        }
    };
}

close_reasons! {
    /// The client chose to go.
    Left = 0, "left", "the player left",
        "You have left the game.";
    /// The server is stopping.
    Shutdown = 1, "shutdown", "the server is shutting down",
        "The server is shutting down.";
    /// The two ends speak different protocol versions.
    VersionMismatch = 2, "version_mismatch", "the protocol versions differ",
        "Your game and the server are of different versions.";
    /// The room has no place for another player.
    RoomFull = 3, "room_full", "the room is full",
        "The room is full.";
    /// The client connected, but never said hello.
    HelloTimeout = 4, "hello_timeout", "the join took too long",
        "Joining took too long.";
    /// The peer sent what no honest peer sends.
    Malformed = 5, "malformed", "the data received was malformed",
        "Your game and the server did not understand each other.";
    /// The client sent far more than playing takes.
    Flooding = 6, "flooding", "the client sent too much",
        "Your game sent the server too much.";
    /// The client did not read its events, and too many were waiting.
    TooSlow = 7, "too_slow", "the client fell too far behind",
        "Your connection could not keep up with the game.";
    /// The transport gave up: a timeout, a reset or a failed handshake.
    ConnectionLost = 8, "connection_lost", "the connection was lost",
        "The connection was lost.";
    /// A code that this version does not know.
    Unknown = 9, "unknown", "the connection was closed",
        "The connection was closed.";
    /// The client asked for a class that players of this game cannot be.
    UnknownClass = 10, "unknown_class", "there is no such class to play",
        "This game has no such class to play.";
    /// An operator removed the player. The detail is the reason, if one was given.
    Kicked = 11, "kicked", "an admin removed the player",
        "An admin has removed you.";
    /// The join token is missing, forged, expired or for another room.
    BadToken = 12, "bad_token", "the join token was refused",
        "The server did not accept your invitation.";
    /// The detail is the reason, if one was given.
    Banned = 13, "banned", "the player is banned",
        "You are banned from this server.";
    UnknownRoom = 14, "unknown_room", "there is no such room",
        "There is no such room.";
    /// An operator closed the room, or a fault ended it.
    RoomClosed = 15, "room_closed", "the room was closed",
        "The room was closed.";
    /// Another connection has taken over the player.
    Replaced = 16, "replaced", "the player has connected again elsewhere",
        "You have joined from somewhere else.";
    /// The server is stopping, and its next start will restore the room.
    Suspended = 17, "suspended", "the server is shutting down, and keeps the match",
        "The server is restarting. The match will go on.";
    /// The player did nothing for the game's `idle_kick`.
    Idle = 18, "idle", "the player was idle for too long",
        "You were removed for being idle.";
    /// A client that was resuming met another certificate than it had pinned. No server sends this.
    WrongCertificate = 19, "wrong_certificate", "the server's certificate is not the pinned one",
        "The server is not the one that your game expected.";
    /// A client that was resuming met a certificate that it does not trust. No server sends this.
    Untrusted = 20, "untrusted", "the server's certificate is not trusted",
        "The server could not prove who it is.";
}

impl CloseReason {
    /// Whether the player's place outlasts such a close, so that a client should resume.
    pub const fn is_passing(self) -> bool {
        matches!(self, Self::ConnectionLost | Self::HelloTimeout | Self::TooSlow | Self::Suspended)
    }
}

/// The end of a connection, in words that a player can be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Close {
    pub reason: CloseReason,
    /// May be empty. It holds no control characters.
    pub detail: String,
}

impl Close {
    /// A longer detail is cut, so that a close always fits in one packet.
    pub const MAX_DETAIL_BYTES: usize = 256;

    /// `detail` is cut to a length that a close can carry, and cleaned of control characters.
    pub fn new(reason: CloseReason, detail: impl AsRef<str>) -> Self {
        Self { reason, detail: clean_text(detail.as_ref(), Self::MAX_DETAIL_BYTES) }
    }

    /// Reads the error code and the reason phrase of a peer's application close.
    pub fn from_wire(code: u64, detail: &[u8]) -> Self {
        let reason = u32::try_from(code).map_or(CloseReason::Unknown, CloseReason::from_code);
        Self::new(reason, String::from_utf8_lossy(detail))
    }
}

impl From<CloseReason> for Close {
    fn from(reason: CloseReason) -> Self {
        Self::new(reason, "")
    }
}

impl fmt::Display for Close {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.detail.as_str() {
            "" => self.reason.fmt(f),
            detail => write!(f, "{}: {detail}", self.reason),
        }
    }
}

impl std::error::Error for Close {}
