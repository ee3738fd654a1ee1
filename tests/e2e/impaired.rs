//! Bad links below real QUIC. Run with `--nocapture` for the figures.

use std::time::Duration;

use gavel_client_sim::{
    ClientConfig, ClientCore,
    link::{Impairment, Throttle},
    quic::QuicClient,
};
use gavel_protocol::Input;

use crate::support::{Server, assert_has, block_on, gavel};

#[test]
fn bots_play_through_latency_jitter_and_loss() {
    let server = Server::start("--seed 1");
    let bots = server.bots("--count 4 --duration 3 --latency 150 --jitter 20 --loss 5");
    let ended = bots.wait();
    let report = ended.played(4);
    let count = |key: &str| report[key].as_u64().unwrap();
    assert!(count("state_checks") > 0 && count("corrections") < count("predicted_ticks"));
    assert_has(&ended.stderr, "predicted ticks");
    assert!(count("snapshots") as f64 <= server.metric("gavel_snapshots_total") * 0.98, "{report}");
}

#[test]
fn a_bad_figure_for_the_link_is_refused_with_its_range() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, words) in [
        ("--latency -5", "milliseconds from 0 to 2000"),
        ("--latency 150ms", "as a plain number"),
        ("--jitter inf", "milliseconds from 0 to 1000"),
        ("--loss 101", "a percentage from 0 to 100"),
        ("--loss NaN", "a percentage from 0 to 100"),
    ] {
        // Port 0 is refused too, so nothing is sent even if a figure is let through.
        let ended = gavel(folder.path(), &format!("bots {flags} --connect 127.0.0.1:0"));
        assert_has(&ended.exited(2).stderr, words);
    }
}

#[test]
fn a_small_budget_is_kept_and_counted() {
    let server = Server::start("--game swarm --snapshot-budget 4000");
    let bots = server.bots("--count 30 --duration 200 --behavior swarm-aim");
    server.await_metric("gavel_snapshots_over_budget_total", |skipped| skipped > 1000.0);
    bots.stop_with("INT").played(30);
}

/// Plays for `time`. Returns, for each snapshot, how long after its tick it came, in seconds from
/// an arbitrary origin.
async fn play(client: &mut QuicClient, time: Duration) -> Vec<f64> {
    let (end, mut delays) = (client.now() + time, Vec::new());
    while client.now() < end {
        let before = client.core().stats().snapshots;
        client.exchange().await.unwrap();
        let (now, core) = (client.now(), client.core_mut());
        while core.give_input(Input::default(), now).is_some() {}
        if let Some(view) = core.view().filter(|_| core.stats().snapshots > before) {
            delays.push(now.as_secs_f64() - f64::from(view.tick().0) / 60.0);
        }
    }
    delays
}

#[test]
fn a_throttled_link_gets_no_backlog_and_is_fresh_within_a_second_of_being_freed() {
    let server = Server::start("--game swarm");
    let _crowd = server.bots("--count 16 --duration 200 --behavior swarm-aim");
    server.await_metric("gavel_players", |players| players == 16.0);
    let mut free = Impairment::default();
    free.delay = Duration::from_millis(40);
    let mut throttled = free;
    throttled.throttle = Some(Throttle::new(3000));
    let seconds = Duration::from_secs;

    block_on(async {
        let (dialer, link) = server.dialer(server.quic).on_impaired_socket(1).unwrap();
        link.impair(free, free);
        let mut client = dialer.connect(ClientCore::new(ClientConfig::new("slow"))).await.unwrap();
        // A busy machine can only make a round look worse, so one good round is proof.
        for _ in 0..5 {
            let usual = play(&mut client, seconds(1)).await.into_iter().fold(f64::MAX, f64::min);
            let worst = |delays: &[f64]| delays.iter().fold(0.0, |most, it| (it - usual).max(most));
            let skipped = server.metric("gavel_snapshots_backed_off_total");
            link.impair(free, throttled);
            play(&mut client, seconds(3)).await;
            let slow = play(&mut client, seconds(2)).await;
            link.impair(free, free);
            play(&mut client, seconds(1)).await;
            let freed = play(&mut client, seconds(1)).await;

            let (queued, after) = (worst(&slow), worst(&freed));
            println!("throttled: {} a second, {queued:.3} s late at worst", slow.len() / 2);
            println!("a second after: {} a second, {after:.3} s late at worst", freed.len());
            assert!(server.metric("gavel_snapshots_backed_off_total") > skipped);
            if (4..80).contains(&slow.len()) && queued < 0.6 && freed.len() >= 58 && after < 0.1 {
                return assert_eq!(client.core().stats().state_mismatches, 0);
            }
        }
        panic!("no round was fresh");
    });
}
