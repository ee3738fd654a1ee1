//! The kits of `heroes`, between real clients and a real server. Their edge cases are its scenarios.

mod bots;
mod cookbook;
mod feel;
mod movement;
mod sight;

use gavel_client_sim::ClientConfig;
use gavel_protocol::{Angle, Input, MatchStage, to_metres};
use gavel_server::core::CoreConfig;
use gavel_sim::{Source, World};
use gavel_testkit::{Controller, Harness, Impairment, load, ms, secs};
use glam::Vec3;

/// A walled yard, with red at the origin and blue 20 m ahead of it.
const YARD: &str = "version = 1
bounds = { min = [-41, -1, -41], max = [41, 30, 41] }
spawn = [{ at = [0, 0, 0], team = 'red' }, { at = [0, 0, -20], team = 'blue', facing = 180 }]
box = [
    { min = [40, 0, -40], max = [41, 30, 40] }, { min = [-41, 0, -40], max = [-40, 30, 40] },
    { min = [-40, 0, 40], max = [40, 30, 41] }, { min = [-40, 0, -41], max = [40, 30, -40] },
    { min = [-40, -1, -40], max = [40, 0, 40] },
";

fn source((boxes, level): (&str, &str), extra: &str) -> Source {
    Source::embedded("heroes")
        .unwrap()
        .with_file("modes/ctf.luau", "return {}")
        .with_file("levels/forts.toml", [YARD, boxes, "]\n", level].concat())
        .with_file("extra.toml", format!("version = 1\n{extra}"))
}

/// The first is red and the second blue, and their spawn protection is over.
fn duel_in(source: &Source, classes: [&str; 2], link: Impairment) -> Harness {
    let mut room = Harness::new(World::new(load(source), 1), CoreConfig::default());
    room.network.tapped = Some(Default::default());
    for class in classes {
        let mut config = ClientConfig::new(class);
        config.class = Some(class.to_owned());
        room.connect_as(config, Controller::render(|_, _| Input::default()), link);
        room.run(ms(600));
    }
    room.run_until(secs(10), |room| room.server.world().status().stage == MatchStage::Play);
    room.run(ms(2500));
    assert_eq!([0, 1].map(|it| to_metres(room.pawn(it).position).z), [0.0, -20.0]);
    room
}

fn duel(boxes: &str, classes: [&str; 2], link: Impairment) -> Harness {
    duel_in(&source((boxes, ""), ""), classes, link)
}

fn facing(way: Vec3) -> Input {
    let (yaw, pitch) = Angle::facing(way);
    Input::looking(yaw, pitch)
}

fn shows(room: &Harness, viewer: usize, other: usize) -> bool {
    let player = room.peers[other].core.player();
    room.peers[viewer].core.entities().iter().any(|it| it.player == player)
}
