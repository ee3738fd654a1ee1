//! Interest and fog of war.

mod corners;
mod crowds;
mod entities;
mod hiding;
mod leaks;
mod props;
mod relevance;
mod reuse;
mod spectators;
mod variables;

use gavel_client_sim::ClientConfig;
use gavel_protocol::{Angle, Input};
use gavel_server::core::CoreConfig;
use gavel_sim::{Source, World};
use gavel_testkit::{Controller, Harness, load, ms, secs};
use glam::Vec3;

use crate::range::bad_link;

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

fn room_with(interest: &str, level: &str, config: CoreConfig) -> Harness {
    Harness::new(World::new(load(&source(interest, level)), 1), config)
}

fn player(class: &str) -> ClientConfig {
    let mut config = ClientConfig::new(class);
    config.class = Some(class.to_owned());
    config
}

/// Idle players of these classes on bad links, red and blue in turn.
fn seated(interest: &str, level: &str, classes: &[&str]) -> Harness {
    let mut room = room_with(interest, level, CoreConfig::default());
    room.network.tapped = Some(Default::default());
    for class in classes {
        room.connect_as(player(class), Controller::idle(), bad_link());
    }
    room.run_until(secs(10), |room| room.peers.iter().all(|peer| peer.is_alive()));
    room.run(ms(500));
    room
}

fn walled(interest: &str, players: usize) -> Harness {
    seated(interest, &[WALL, SPAWNS].concat(), &vec!["soldier"; players])
}

/// Gives the intent for one of the game's own actions, and waits for all that follows.
fn act(room: &mut Harness, index: usize, action: &str) {
    room.peers[index].give(&format!("Action.{action}"));
    room.run(ms(800));
}

fn facing(way: Vec3) -> Input {
    Input::looking(Angle::facing(way).0, Angle::default())
}

fn walking(way: Vec3) -> Controller {
    Controller::Hold(facing(way).moving(127, 0))
}

/// Whether the client's view holds the other's pawn.
fn shows(room: &Harness, viewer: usize, other: usize) -> bool {
    let player = room.peers[other].core.player();
    room.peers[viewer].core.entities().iter().any(|it| it.player == player)
}
