//! `gavel replay`, on files that are not as they should be, and over HTTP.

use std::fs;

use gavel_journal::{Encoder, GameData, Reader, Recorder};
use gavel_protocol::TickRate;
use gavel_sim::{Game, Reload, Source, World};
use tempfile::TempDir;

use crate::support::{Process, assert_has, command, exchange, gavel};

const STORED: &[u8] = include_bytes!("../stored/v1/match.gavel");

/// The same records under a header that names simulation version 0.
pub fn of_another_simulation(journal: &[u8]) -> Vec<u8> {
    of_simulation(journal, 0)
}

/// Only its header changes.
pub fn of_simulation(journal: &[u8], version: u32) -> Vec<u8> {
    let header_bytes = |bytes: &[u8]| Reader::new(bytes).unwrap().whole_bytes() as usize;
    let mut header = Reader::new(journal).unwrap().header().clone();
    header.sim_version = version;
    let source = Source::embedded("swarm").unwrap();
    let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
    let data = GameData::new(Reload::new(&source, game.clone()), &game);
    let entry = Recorder::new(data.into(), &World::new(game, 0), vec![], Default::default())
        .batches()
        .next();
    let other = Encoder::default().file_start(&header, &entry.unwrap()).unwrap();
    // The magic and the format's version stay.
    [&journal[..12], &other[12..header_bytes(&other)], &journal[header_bytes(journal)..]].concat()
}

fn holding(bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.gavel"), bytes).unwrap();
    folder
}

#[test]
fn a_cut_is_forgiven_and_damage_is_named() {
    let cut = holding(&STORED[..STORED.len() - 100]);
    assert_eq!(gavel(cut.path(), "replay summary a.gavel --json").json()["ending"], "cut_short");

    let mut bytes = STORED.to_vec();
    bytes[100] ^= 1;
    let damaged = holding(&bytes);
    for job in ["verify", "summary", "events", "serve --http 127.0.0.1:0"] {
        gavel(damaged.path(), &format!("replay {job} a.gavel"))
            .failed_with(1, &["a.gavel: record 0, at byte 12, is damaged"]);
    }
    assert_eq!(
        gavel(damaged.path(), "replay verify a.gavel --json").exited(1).json()["damaged_at"],
        12
    );
    gavel(damaged.path(), "replay verify b.gavel").failed_with(1, &["b.gavel"]);
}

#[test]
fn another_simulations_match_is_not_verified_but_is_read_and_served() {
    let folder = holding(&of_another_simulation(STORED));
    gavel(folder.path(), "replay verify a.gavel").failed_with(1, &["simulation version 0"]);
    assert_has(&gavel(folder.path(), "replay summary a.gavel").exited(0).stdout, "pit in the room");
    assert_has(&gavel(folder.path(), "replay events a.gavel").exited(0).stdout, "\"died\"");

    let serve = "replay serve a.gavel --http 127.0.0.1:0 --web-dir .";
    let mut server = Process::start(&mut command(folder.path(), serve));
    let line = server.await_line(|it| it.starts_with("Watch at http://"));
    let address = line.split('/').nth(2).unwrap().parse().unwrap();
    let info = exchange(address, "GET /info", "", "").body;
    assert_eq!(info["replay"]["scenes"][1]["continues"], true, "{info}");
    assert_eq!(exchange(address, "HEAD /replay/1/cues", "", "").status, 200);
    assert_eq!(exchange(address, "GET /replay/99/opening", "", "").status, 404);
    server.stop_with("INT").exited(0);
}
