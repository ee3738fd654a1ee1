//! Real server and client cores, joined in virtual time by seeded links.

mod aim;
mod bandwidth;
mod bursts;
mod cheats;
mod checksums;
mod choices;
mod clock_sync;
mod combat;
mod counters;
mod cues;
mod fog;
mod harness;
mod intents;
mod interpolation;
mod joining;
mod junk;
mod leaving;
mod lossy_links;
mod overflow;
mod prediction;
mod privacy;
mod range;
mod stalls;
mod throttle;
