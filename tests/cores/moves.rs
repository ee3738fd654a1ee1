//! Crawling, seats, traversal and hiding are predicted. Run with `--nocapture` for the figures.

use std::collections::BTreeSet;

use gavel_client_sim::{ClientCore, Frame};
use gavel_protocol::{Angle, Buttons, Input, TickRate};
use gavel_server::core::CoreConfig;
use gavel_sim::{
    Cover, Game, Source, Traversal, World,
    defs::{Posture, Verb},
};
use gavel_testkit::{Harness, Impairment, ms, secs};
use glam::Vec3;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::range::{bad_link, record, seat};

const GAME: &str = "version = 1
    name = 'course'
    mode = { kind = 'deathmatch' }
    prop.stool = { at = [-2, 0, 4], size = [0.4, 0.4, 0.4], reach = 9, seat = true }
    prop.bed = { at = [2, 0, 4], size = [1, 0.6, 1], reach = 9, hide = { posture = 'crawling' } }
    [class.runner.attributes]
    health = 9
    max_health = 9
    mana = 0
    max_mana = 0
    stamina = 1e5
    max_stamina = 1e5";

/// Rails to vault, a block with a step at its foot, a slanted wall, a shelf and a ramp.
const COURSE: &str = "version = 1
    bounds = { min = [-6, -1, -6], max = [6, 9, 6] }
    spawn = [{ at = [0, 0, 2] }]
    ramp = [{ min = [4, 0, -6], max = [6, 2, -2], rises = '-z' }]
    solid = [{ points = [
        [2, 0, 1], [4, 0, 3], [2.2, 0, 0.8], [4.2, 0, 2.8],
        [2, 1, 1], [4, 1, 3], [2.2, 1, 0.8], [4.2, 1, 2.8],
    ] }]
    box = [
        { min = [-6, -1, -6], max = [6, 0, 6] },
        { min = [-3, 0, -0.2], max = [3, 1.2, 0] },
        { min = [-3, 0, -3], max = [-2.9, 1, 3] },
        { min = [-1, 0, -5], max = [2, 2.2, -3] },
        { min = [-1, 0, -3], max = [2, 0.3, -2.5] },
        { min = [-6, 0.7, -6], max = [-4, 1.5, 6] },
    ]";

const VERBS: [Verb; 16] = [
    Verb::Crawl,
    Verb::StopCrawling,
    Verb::StopCrawling,
    Verb::Sit,
    Verb::StandUp,
    Verb::Vault,
    Verb::Vault,
    Verb::Vault,
    Verb::Climb,
    Verb::Slide,
    Verb::Hide,
    Verb::Unhide,
    Verb::Peek,
    Verb::StopPeeking,
    Verb::HoldBreath,
    Verb::ReleaseBreath,
];

fn acrobat(seed: u64) -> impl FnMut(&Frame, &mut ClientCore) -> Input {
    let (mut rng, mut input) = (Pcg32::seed_from_u64(seed), Input::default());
    move |_, client| {
        if rng.random_ratio(1, 60) {
            let looking = Input::looking(Angle::from(rng.random::<u16>()), Angle::default());
            let buttons = if rng.random_ratio(1, 6) { rng.random::<u8>() & 0b111 } else { 1 };
            input = looking.moving(127, 0).holding(Buttons(buttons));
        }
        if let Some(verb) = VERBS.get(rng.random_range(0..VERBS.len() * 6)) {
            client.give_intent(verb.intent().with_subject(rng.random_range(0..8))).unwrap();
        }
        input
    }
}

/// The corrections and the predicted ticks of two minutes on the course.
fn run_the_course(faults: Impairment) -> (u64, u64) {
    let source = Source::embedded("swarm").unwrap();
    let source = source.with_file("game.toml", GAME).with_file("level.toml", COURSE);
    let game = Game::load(&source, TickRate::DEFAULT).into_game();
    let game = game.unwrap_or_else(|error| panic!("{error}"));
    let mut room = Harness::new(World::new(game.clone(), 1), CoreConfig::default());
    let [me] = seat(&mut room, [faults]);
    let before = room.peers[me].core.stats().corrections;
    let frames = record(&mut room, me, acrobat(1));
    let player = room.peers[me].core.player().unwrap();
    room.watch(secs(120), |room| {
        let body = room.server.world().character(player).unwrap();
        let half = Vec3::new(0.4, body.height(game.rules()) / 2.0, 0.4);
        let is_free = game.rules().level().fits(half, body.position() + Vec3::Y * half.y);
        assert!(is_free, "{:?} in a solid at {}", body.posture(), body.position());
    });

    let mut shown = BTreeSet::new();
    for Frame { hud, entities, .. } in frames.borrow().iter().filter(|it| it.hud.alive) {
        assert_eq!(entities[0].posture, hud.posture);
        assert_eq!(game.rules().posture_of(&entities[0].state), hud.posture);
        shown.extend([format!("{:?}", hud.posture), format!("{:?}", hud.traversal)]);
        shown.insert(format!("{:?}", hud.cover));
    }
    let postures = [Posture::Crawling, Posture::Sitting].map(|it| format!("{it:?}"));
    let moves = [Traversal::Vault, Traversal::Climb, Traversal::Slide];
    let covers = [Cover::Peeking, Cover::HoldingBreath].map(|it| format!("{:?}", Some(it)));
    for wanted in postures.iter().chain(&moves.map(|it| format!("{:?}", Some(it)))).chain(&covers) {
        assert!(shown.contains(wanted), "it never got to {wanted}");
    }
    let huds = || frames.borrow().iter().map(|it| it.hud.clone()).collect::<Vec<_>>();
    assert!(huds().iter().any(|it| it.alive && it.breath < 0.99));
    assert!(huds().iter().any(|it| it.heart_rate > 75.0));
    let stats = room.peers[me].core.stats();
    (stats.corrections - before, stats.predicted_ticks)
}

#[test]
fn no_move_is_corrected_at_150_ms_and_few_are_when_packets_are_lost() {
    let (steady, ticks) = run_the_course(Impairment { delay: ms(75), ..Impairment::default() });
    let (lossy, _) = run_the_course(bad_link());
    println!("course corrections in {ticks} ticks: {steady} when steady, {lossy} when lossy");
    assert!(ticks > 7000 && steady == 0, "{steady} in {ticks}");
    assert!(lossy * 100 < ticks, "{lossy} in {ticks}");
}
