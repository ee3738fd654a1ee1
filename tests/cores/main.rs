//! Real server and client cores, joined in virtual time by seeded links.

mod bandwidth;
mod bursts;
mod cheats;
mod checksums;
mod choices;
mod clock_sync;
mod combat;
mod counters;
mod harness;
mod intents;
mod joining;
mod junk;
mod leaving;
mod lossy_links;
mod overflow;
mod privacy;
mod stalls;
mod throttle;
