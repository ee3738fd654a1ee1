//! Gavel's dedicated server.
