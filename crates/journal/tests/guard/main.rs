//! Holds the simulation to recorded matches of each shipped game: the same inputs must give the
//! same events and entities. Unlike `verify`, it compares no saved state, so it outlasts any
//! restructuring. After a deliberate change of the rules, record them again:
//! `cargo test --workspace --test cores record_the_guard -- --ignored`

use std::{collections::BTreeSet, fs, path::Path};

use gavel_journal::{Reader, Record};
use gavel_protocol::{EntityId, EntityView};
use gavel_sim::{Modes, Renames, World};

const SEED: u64 = 1;

/// The recordings say what each carries, but not under which id.
fn split(entities: &[EntityView]) -> (Vec<&EntityView>, BTreeSet<(Option<EntityId>, u16)>) {
    let (free, carried): (Vec<_>, Vec<_>) = entities.iter().partition(|it| it.parent.is_none());
    (free, carried.iter().map(|it| (it.parent, it.def)).collect())
}

fn replay(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/guard/{name}.gavel"));
    let bytes = fs::read(path).unwrap();
    let mut reader = Reader::new(&bytes[..]).unwrap();
    let rate = reader.header().tick_rate;
    let Some(Ok(Record::Game(data))) = reader.next() else { panic!("it holds no game") };
    let game = data.load(rate, &Modes::default()).unwrap();
    // A new verb moves the ids of a game's other actions.
    let renames = Renames::from_names(&data.names, game.rules());
    let mut world = World::new(game, SEED);
    let (mut entities, mut snapshots) = (Vec::new(), 0);
    for record in reader {
        let Record::Ticks(ticks) = record.unwrap().renamed(renames.as_ref()) else { continue };
        for recorded in ticks {
            let tick = recorded.tick;
            let events: Vec<_> =
                world.step(&recorded.input).iter().map(|it| (it.audience, &it.event)).collect();
            let expected: Vec<_> = recorded.events.iter().map(|it| (it.to, &it.event)).collect();
            assert_eq!(events, expected, "{tick:?}");
            if let Some(expected) = recorded.snapshot {
                world.entities(&mut entities);
                let [(free, carried), (expected, due)] = [&entities, &expected].map(|it| split(it));
                assert_eq!((free.len(), carried), (expected.len(), due), "{tick:?}");
                free.iter().zip(&expected).for_each(|(a, b)| assert_eq!(a, b, "{tick:?}"));
                snapshots += 1;
            }
        }
    }
    assert!(snapshots >= 100, "only {snapshots} snapshots were compared");
}

#[test]
fn arena() {
    replay("arena");
}

#[test]
fn coop() {
    replay("coop");
}

#[test]
fn field() {
    replay("field");
}

#[test]
fn swarm() {
    replay("swarm");
}
