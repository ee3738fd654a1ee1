//! The record of a match.
