//! Gavel's client core, its QUIC driver and the load test.
