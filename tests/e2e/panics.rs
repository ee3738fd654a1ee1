//! A room's panic is its own. A mode that panics is Rust, so these servers run in the test.

use std::path::Path;

use gavel_client_sim::{
    ClientStatus,
    quic::{Dialer, Target, Trust},
};
use gavel_protocol::{CloseReason, TickRate};
use gavel_server::{CertificateSource, GameLoader, RoomSpec, Server, ServerConfig};
use gavel_sim::{Game, Match, Mode, Modes, Settings, Source};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::support::{block_on, enter, eventually, journals, play_until, write_brief};

/// Panics once it has this many players.
#[derive(Serialize, Deserialize)]
struct Fragile<const LOAD: usize>;

impl<const LOAD: usize> Mode for Fragile<LOAD> {
    fn new(_: &Settings) -> Self {
        Self
    }

    fn on_tick(&mut self, game: &mut Match) {
        assert!(game.players().count() < LOAD, "a planted fault");
    }
}

/// Its first room plays `swarm`, and any other the mode.
fn start<const LOAD: usize>(folder: &Path) -> Server {
    write_brief(folder, "kind = 'fragile'");
    let mut config = ServerConfig::new(CertificateSource::Ephemeral);
    config.listen.set_port(0);
    config.http.set_port(0);
    (config.data_dir, config.threads) = (Some(folder.to_owned()), 1.try_into().unwrap());
    config.modes = Modes::default().with::<Fragile<LOAD>>("fragile");
    let (brief, modes) =
        (Source::find(folder.join("brief").to_str().unwrap()).unwrap(), config.modes.clone());
    config.loader = Some(GameLoader::new(move |_| {
        Ok((Game::load_with(&brief, TickRate::DEFAULT, &modes), Some(brief.clone())))
    }));
    let swarm = Source::embedded("swarm").unwrap();
    Server::start(&swarm, Game::load(&swarm, TickRate::DEFAULT).into_game().unwrap(), config)
        .unwrap()
}

pub fn dialer(server: &Server) -> Dialer {
    let trust = Trust::Pinned(server.cert_sha256());
    Dialer::new(Target::new(server.quic_addr(), "localhost", trust)).unwrap()
}

fn await_only_main(server: &Server, folder: &Path) {
    let names = || Vec::from_iter(server.rooms().list().into_iter().map(|it| it.spec.name));
    let is_so = || names() == ["main"] && journals(folder, "set-aside").len() == 1;
    assert!(eventually(|| is_so().then_some(())).is_some(), "{:?}", names());
}

#[test]
fn a_panic_ends_only_its_room_though_both_share_a_thread() {
    let folder = TempDir::new().unwrap();
    let server = start::<2>(folder.path());
    server.rooms().open(RoomSpec::new("glass", "brief")).unwrap();
    block_on(async {
        let dialer = dialer(&server);
        let join = |room: &str| {
            let room = Some(room.to_owned());
            enter(&dialer, |it| it.room = room)
        };
        let (mut safe, mut doomed) = (join("main").await.unwrap(), join("glass").await.unwrap());
        let _last_straw = join("glass").await;
        let is_told = |it: &ClientStatus| matches!(it, ClientStatus::Closed(it) if it.reason == CloseReason::RoomClosed);
        play_until(&mut doomed, |it| is_told(it.status())).await;
        let seen = safe.core().stats().snapshots;
        play_until(&mut safe, |it| it.stats().snapshots > seen + 200).await;
    });
    await_only_main(&server, folder.path());
    server.stop().unwrap();
    let results = crate::outcomes::results(folder.path());
    let of_glass: Vec<_> = results.iter().filter(|it| it["room"] == "glass").collect();
    assert!(matches!(of_glass[..], [it] if it["cause"] == "crashed"), "{results:?}");
}

#[test]
fn a_room_that_crashes_again_on_restore_is_set_aside() {
    let folder = TempDir::new().unwrap();
    let server = start::<9>(folder.path());
    let mut glass = RoomSpec::new("glass", "brief");
    glass.fill = Some(2);
    server.rooms().open(glass).unwrap();
    block_on(async {
        let mut guest = enter(&dialer(&server), |it| it.room = Some("glass".into())).await.unwrap();
        play_until(&mut guest, |it| it.entities().len() >= 2).await;
    });
    server.stop().unwrap();
    await_only_main(&start::<1>(folder.path()), folder.path());
}
