//! A recorded match is simulated again, restored and played back.

use std::{collections::BTreeMap, sync::OnceLock, time::Duration};

use gavel_ai::Behavior;
use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_journal::{
    Encoder, JournalError, Reader, Record, Recorder, Replay, TickRecord, restore, verify,
};
use gavel_protocol::{
    ActionId, Command, EntityView, Epoch, Event, Input, Intent, Life, PlayerId, Tick, TickRate,
};
use gavel_server::core::{CoreConfig, NextGame, ServerCore};
use gavel_sim::{Game, Mode, Modes, Renames, Settings, Source, World, defs::Verb};
use gavel_testkit::{Controller, Harness, Impairment, Recording, ms, secs};
use serde::{Deserialize, Serialize};

use crate::resuming::holder;

fn pit() -> Source {
    Source::find(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/v1/game")).unwrap()
}

fn recorded(source: &Source, modes: &Modes, players: u8) -> Harness {
    let game = Game::load_with(source, TickRate::DEFAULT, modes).into_game().unwrap();
    let mut room = Harness::new(World::new(game, 1), CoreConfig::default());
    room.recording = Some(Recording::of(room.server.world(), source));
    for it in 0..players {
        room.connect_as(
            holder(it),
            Controller::bot(Behavior::Fight, it.into()),
            Impairment::default(),
        );
    }
    room
}

struct Played {
    bytes: Vec<u8>,
    /// The state's hash and the entities after each tick.
    truth: BTreeMap<u32, (u64, Vec<EntityView>)>,
    deaths: usize,
}

/// A fight of 24 s, in which the game is edited after 15.
fn played() -> &'static Played {
    static PLAYED: OnceLock<Played> = OnceLock::new();
    PLAYED.get_or_init(|| {
        let (mut room, mut truth) = (recorded(&pit(), &Modes::default(), 3), BTreeMap::new());
        let mut note = |room: &mut Harness| {
            let (world, tick) = (room.server.world(), room.server.world().tick());
            if room.stats().ticks > 0 {
                truth.entry(tick.0).or_insert_with(|| (world.hash(), room.truth_at(tick).to_vec()));
            }
        };
        room.watch(secs(15), &mut note);
        let edited = pit().with_file("a.toml", "version = 1\n[effect.aaa]\nduration = 1");
        let game = Game::load(&edited, TickRate::DEFAULT).into_game().unwrap();
        room.server.reload(NextGame::new(&edited, game).unwrap());
        room.watch(secs(9), &mut note);
        let deaths = room.count_told(|it| matches!(it, Event::Died { .. }));
        assert!(deaths > 0 && room.stats().reloads == 1);
        Played { bytes: room.recording.unwrap().bytes, truth, deaths }
    })
}

#[test]
fn a_journal_of_other_verbs_is_renamed_but_not_simulated() {
    let mut reader = Reader::new(&played().bytes[..]).unwrap();
    let Some(Ok(Record::Game(data))) = reader.next() else { panic!("it holds no game") };
    let game = data.load(TickRate::DEFAULT, &Modes::default()).unwrap();
    let mut older = (*data).clone();
    older.names.get_mut("actions").unwrap().remove(Verb::ALL.len() - 1);

    let first_other = ActionId(Verb::ALL.len() as u16);
    let mut command = Command::new(Tick(1), Life(1), Input::default());
    command.intents = vec![Verb::Jump.intent(), Intent::new(ActionId(first_other.0 - 1))];
    let mut tick = TickRecord::default();
    tick.input.commands.push((PlayerId(1), command));
    let renames = Renames::from_names(&older.names, game.rules());
    let Record::Ticks(ticks) = Record::Ticks(vec![tick]).renamed(renames.as_ref()) else {
        panic!()
    };
    let intents = &ticks[0].input.commands[0].1.intents;
    assert_eq!(*intents, [Verb::Jump.intent(), Intent::new(first_other)]);

    let world = World::new(game, 0);
    let mut recorder = Recorder::new(older.into(), &world, Vec::new(), Default::default());
    let file = Encoder::default().file_start(reader.header(), &recorder.batches().next().unwrap());
    let error = verify(&file.unwrap()[..], &Modes::default()).unwrap_err();
    assert!(matches!(error, JournalError::OtherVerbs), "{error}");
}

#[test]
fn a_fight_with_a_reload_verifies_and_holds_its_events_but_no_secret() {
    let Played { bytes, truth, deaths } = played();
    let verified = verify(&bytes[..], &Modes::default()).unwrap();
    assert!(verified.ticks as usize + 15 > truth.len() && verified.hashes >= 24, "{verified:?}");
    assert_eq!((verified.gaps, verified.is_cut_short), (0, false));

    let records: Vec<_> = Reader::new(&bytes[..]).unwrap().map(Result::unwrap).collect();
    let ticks =
        records.iter().flat_map(|it| if let Record::Ticks(it) = it { &it[..] } else { &[] });
    let died = ticks.flat_map(|it| &it.events).filter(|it| matches!(it.event, Event::Died { .. }));
    assert_eq!(died.count(), *deaths);
    let all = format!("{records:?}");
    assert!(all.contains(&format!("{:?}", holder(2).secret.unwrap().hash())));
    assert!(!all.contains(&format!("{:?}", [2u8; 32])));
    // What the game inherits is there too, for a release whose own files have changed.
    assert!(all.contains("gunslinger.toml"));
}

#[test]
fn one_that_is_cut_anywhere_restores_the_world_of_its_last_whole_record() {
    let Played { bytes, truth, .. } = played();
    let mut last = 0;
    for length in (1..=6).map(|part| bytes.len() - (6 - part) * (bytes.len() / 9) - 1) {
        for blank in [0, 4096] {
            let torn = [&bytes[..length - 8], &vec![0; blank]].concat();
            let restored = restore(&torn[..], &Modes::default()).unwrap();
            let tick = restored.world.tick().0;
            assert_eq!(restored.world.hash(), truth[&tick].0);
            assert!(restored.whole_bytes as usize <= length && restored.seats.len() == 3);
            assert!(tick > last || blank > 0);
            last = tick;
        }
    }
    assert!(verify(&bytes[..bytes.len() - 1], &Modes::default()).unwrap().is_cut_short);
}

#[test]
fn zeros_that_begin_in_the_last_bytes_of_a_record_are_a_cut() {
    let bytes = &played().bytes;
    let mut reader = Reader::new(&bytes[..]).unwrap();
    reader.nth(3).unwrap().unwrap();
    let end = reader.whole_bytes() as usize;
    // The end of one record's body, and then the end of the next one's head.
    for kept in (end - 4..end).chain(end + 13..end + 17) {
        for length in [end.max(kept + 1), bytes.len()] {
            let torn = [&bytes[..kept], &vec![0; length - kept]].concat();
            assert!(Reader::new(&torn[..]).unwrap().all(|it| it.is_ok()), "{kept} of {length}");
        }
    }
}

#[test]
fn damage_anywhere_else_is_named_with_its_place() {
    let bytes = &played().bytes;
    for at in (12..bytes.len()).step_by(bytes.len() / 40) {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        match restore(&damaged[..], &Modes::default()).err() {
            Some(JournalError::Damaged { offset, .. }) => assert!(offset as usize <= at),
            other => panic!("at {at}: {other:?}"),
        }
    }
    let error = |bytes: &[u8]| Reader::new(bytes).err().unwrap().to_string();
    assert_eq!(error(b"version = 1\n"), "it is not a Gavel journal");
    assert!(error(b"GAVELJNL\x09\0\0\0").contains("format 9"));
}

#[test]
fn every_shipped_game_is_the_same_when_loaded_from_its_record() {
    for name in ["arena", "coop", "field", "swarm"] {
        let source = Source::embedded(name).unwrap();
        let mut room = recorded(
            &source.with_file("z.toml", "version = 1\ncues = ['z']"),
            &Modes::default(),
            1,
        );
        room.run(secs(1));
        assert!(verify(&room.recording.unwrap().bytes[..], &Modes::default()).unwrap().ticks > 0);
    }
}

/// Gives a point on its tick `AT`.
#[derive(Serialize, Deserialize)]
struct Gift<const AT: u32>(u32);

impl<const AT: u32> Mode for Gift<AT> {
    fn new(_: &Settings) -> Self {
        Self(0)
    }

    fn on_tick(&mut self, game: &mut gavel_sim::Match) {
        self.0 += 1;
        let first = game.players().next().map(|(it, _)| it.id);
        first.filter(|_| self.0 == AT).into_iter().for_each(|player| game.award(player, 1));
    }
}

#[test]
fn another_rule_is_found_out_at_the_first_tick_that_it_changes() {
    let manifest = pit().file("game.toml").unwrap().replace("deathmatch", "gift");
    let modes = Modes::default().with::<Gift<77>>("gift");
    let mut room = recorded(&pit().with_file("game.toml", manifest), &modes, 1);
    room.run_until(secs(5), |it| it.server.world().players().any(|it| it.score.points == 1));
    let gift = room.server.world().tick();
    room.run(secs(1));
    let bytes = room.recording.unwrap().bytes;
    assert!(verify(&bytes[..], &modes).is_ok());
    let error = verify(&bytes[..], &Modes::default().with::<Gift<99>>("gift")).unwrap_err();
    assert!(matches!(error, JournalError::Differs { tick, .. } if tick == gift), "{error}");
}

#[test]
fn an_empty_room_writes_nothing_and_still_verifies_once_it_is_played_in() {
    let mut room = recorded(&pit(), &Modes::default(), 0);
    room.run(secs(1));
    let length = room.recording.as_ref().unwrap().bytes.len();
    room.run(secs(24));
    assert_eq!(room.recording.as_ref().unwrap().bytes.len(), length);
    room.join(Controller::Circle);
    room.run(secs(2));
    let bytes = room.recording.unwrap().bytes;
    assert!(verify(&bytes[..], &Modes::default()).unwrap().ticks > 100);
    let replay = Replay::read(&bytes[..], &Modes::default()).unwrap();
    assert!((100..150).contains(&replay.chapters().last().unwrap().end));
}

#[test]
fn after_a_crash_everybody_resumes_with_what_they_had() {
    let mut room = recorded(&pit(), &Modes::default(), 3);
    room.run_until(secs(30), |it| it.server.world().players().any(|it| it.score.kills > 0));
    room.peers.iter_mut().for_each(|it| it.controller = Controller::idle());
    room.run(ms(1600));
    let had = |room: &Harness, index: usize| {
        let core = &room.peers[index].core;
        let weapon = core.character().and_then(|it| it.held_weapon()).map(|it| it.magazine());
        let (score, pawn) = (core.player_info().unwrap().score, room.pawn(index));
        (core.player(), score, pawn.id, pawn.health, weapon, core.player_state().cloned())
    };
    let (before, crashed_at) = ([0, 1, 2].map(|it| had(&room, it)), room.server.world().tick());

    let restored = restore(&room.recording.take().unwrap().bytes[..], &Modes::default()).unwrap();
    assert!(restored.world.tick().until(crashed_at) <= 15);
    let mut config = CoreConfig::default();
    config.epoch = Epoch::default().next();
    room.server = ServerCore::new(restored.world, config).unwrap().with_seats(restored.seats);
    let indices = [0, 1, 2].map(|it| room.reconnect(it));
    room.run(ms(300));
    assert_eq!(indices.map(|it| had(&room, it)), before);
    indices.into_iter().for_each(|it| room.assert_in_step(it));
}

#[test]
fn a_client_that_is_played_the_reel_sees_the_match_from_any_scene_on() {
    let Played { bytes, truth, deaths } = played();
    let replay = Replay::read(&bytes[..], &Modes::default()).unwrap();
    let continues: Vec<_> = replay.chapters().iter().map(|it| it.continues).collect();
    // The start, a second after the players joined, ten seconds on, and the reload.
    assert_eq!(continues, [false, true, true, false]);
    for first in 0..continues.len() {
        let (mut client, mut seen, mut last) = (ClientCore::new(ClientConfig::new("")), 0, Tick(0));
        for (index, chapter) in replay.chapters().iter().enumerate().skip(first) {
            if index == first || !chapter.continues {
                client = ClientCore::new(ClientConfig::new(""));
                client.handle_stream(&replay.opening(chapter), Duration::ZERO);
            }
            for cue in replay.packets(chapter).unwrap() {
                assert!((chapter.start..=chapter.end).contains(&cue.at));
                let now = secs(cue.at.into()) / 60;
                client.handle_stream(&cue.stream, now);
                let events = std::iter::from_fn(|| client.poll_event());
                seen += events.filter(|(_, it)| matches!(it, Event::Died { .. })).count();
                if !cue.datagram.is_empty() {
                    client.handle_datagram(&cue.datagram, now);
                    let tick = client.view().unwrap().tick();
                    assert!(tick.since(std::mem::replace(&mut last, tick)) > 0);
                    assert_eq!(client.entities(), truth[&tick.0].1);
                }
            }
            assert_eq!((client.stats().decode_errors, client.roster().count()), (0, 4));
        }
        assert!(last.0 > 23 * 60 && (first > 0 || seen == *deaths));
    }
}
