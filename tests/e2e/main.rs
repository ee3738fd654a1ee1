//! The real binary, over real QUIC. Every socket is on loopback, at a port that the system picks.
#![cfg(unix)]

mod admin;
mod bad_clients;
mod certificates;
mod check;
mod choices;
mod closes;
mod coop;
mod demo;
mod designer;
mod editors;
mod grid;
mod impaired;
mod level_cache;
mod level_check;
mod manual;
mod maps;
mod matches;
mod offline;
mod page;
mod routes;
mod schemas;
mod settings;
mod simulate;
mod startup;
mod support;
mod tables;
mod tutorial;
mod watch;
mod webtransport;
