//! Gavel's deterministic simulation and its game data.
