//! Interest and fog of war.

mod corners;
mod crowds;
mod hiding;
mod leaks;
mod props;
mod relevance;
mod reuse;
mod spectators;

use std::sync::Arc;

use gavel_client_sim::ClientConfig;
use gavel_protocol::{Angle, Input, TickRate};
use gavel_server::core::CoreConfig;
use gavel_sim::{Game, Source, World};
use glam::Vec3;

use crate::{
    harness::{Match, Pilot, ms, secs},
    range::bad_link,
};

const BOUNDS: &str = "version = 1\nbounds = { min = [-60, 0, -60], max = [60, 9, 60] }\n";
/// Between the teams, from far north to 6 m south of them.
const WALL: &str = "box = [{ min = [-0.5, 0, -60], max = [0.5, 9, 6] }]\n";
const SPAWNS: &str = "spawn = [
    { at = [-5, 0, 0], team = 'red' }, { at = [5, 0, 0], team = 'blue' },
    { at = [-5, 0, -2], team = 'red' }, { at = [5, 0, -2], team = 'blue' },
]\n";

fn source(interest: &str, level: &str) -> Source {
    Source::embedded("swarm")
        .unwrap()
        .with_file("game.toml", format!("{}\n[interest]\n{interest}", include_str!("game.toml")))
        .with_file("level.toml", [BOUNDS, level].concat())
}

fn load(source: &Source) -> Arc<Game> {
    Game::load(source, TickRate::DEFAULT).into_game().unwrap_or_else(|error| panic!("{error}"))
}

fn room_with(interest: &str, level: &str, config: CoreConfig) -> Match {
    Match::new(World::new(load(&source(interest, level)), 1), config)
}

fn player(class: &str) -> ClientConfig {
    let mut config = ClientConfig::new(class);
    config.class = Some(class.to_owned());
    config
}

/// Idle players of these classes on bad links, red and blue in turn.
fn seated(interest: &str, level: &str, classes: &[&str]) -> Match {
    let mut room = room_with(interest, level, CoreConfig::default());
    room.tapped = Some(Default::default());
    for class in classes {
        room.connect_as(player(class), Pilot::idle(), bad_link());
    }
    room.run_until(secs(10), |room| room.peers.iter().all(|peer| peer.is_alive()));
    room.run(ms(500));
    room
}

fn walled(interest: &str, players: usize) -> Match {
    seated(interest, &[WALL, SPAWNS].concat(), &vec!["soldier"; players])
}

fn facing(way: Vec3) -> Input {
    Input::looking(Angle::facing(way).0, Angle::default())
}

fn walking(way: Vec3) -> Pilot {
    Pilot::Hold(facing(way).moving(127, 0))
}

/// Whether the client's view holds the other's pawn.
fn shows(room: &Match, viewer: usize, other: usize) -> bool {
    let player = room.peers[other].core.player();
    room.peers[viewer].core.entities().iter().any(|it| it.player == player)
}
