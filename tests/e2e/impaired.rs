//! Bad links below real QUIC. Run with `--nocapture` for the figures.

use std::time::{Duration, Instant};

use gavel_client_sim::{
    ClientConfig, ClientCore,
    link::{Impairment, Throttle},
    quic::QuicClient,
};
use gavel_protocol::Input;

use crate::support::{PATIENCE, Server, assert_has, block_on_steps, gavel};

#[test]
fn bots_play_through_latency_jitter_and_loss() {
    let server = Server::start("--seed 1");
    let bots = server.bots("--count 4 --duration 200 --latency 150 --jitter 20 --loss 5");
    server.await_metric("gavel_players", |players| players == 4.0);
    for series in ["gavel_commands_total", "gavel_snapshots_total"] {
        let before = server.metric(series);
        server.await_metric(series, |count| count > before + 360.0);
    }
    let ended = bots.stop_with("INT");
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

/// Plays both for so many of the server's ticks. Returns the first's snapshots as a share of the
/// second's, and the most ticks by which it was behind as one came. A slow server changes neither.
async fn compare(clients: &mut [QuicClient; 2], ticks: u32) -> (f64, u32) {
    let counts = |all: &[QuicClient; 2]| all.each_ref().map(|it| it.core().stats().snapshots);
    let newest = |client: &QuicClient| Some(client.core().view()?.tick());
    let (before, mut end, mut behind) = (counts(clients), None, 0);
    let play = async {
        while newest(&clients[1])
            .is_none_or(|it| !it.has_reached(*end.get_or_insert(it.after(ticks))))
        {
            let ([seen, _], [one, other]) = (counts(clients), &mut *clients);
            tokio::select! {
                exchanged = one.exchange() => exchanged.unwrap(),
                exchanged = other.exchange() => exchanged.unwrap(),
            }
            if let Some((one, other)) = newest(one).zip(newest(other))
                && counts(clients)[0] > seen
            {
                behind = one.until(other).max(behind);
            }
            for client in &mut *clients {
                let now = client.now();
                while client.core_mut().give_input(Input::default(), now).is_some() {}
            }
        }
    };
    tokio::time::timeout(PATIENCE, play).await.expect("the server's ticks");
    let [one, other] = [0, 1].map(|it| (counts(clients)[it] - before[it]) as f64);
    (one / other, behind)
}

#[test]
fn a_throttled_link_gets_no_backlog_and_is_fresh_within_a_second_of_being_freed() {
    let server = Server::start("--game swarm");
    let _crowd = server.bots("--count 16 --duration 3600 --behavior swarm-aim");
    server.await_metric("gavel_players", |players| players == 16.0);
    let free = Impairment { delay: Duration::from_millis(40), ..Impairment::default() };

    block_on_steps(async {
        let connect = async |name| {
            let (dialer, link) = server.dialer(server.quic).on_impaired_socket(1).unwrap();
            link.impair(free, free);
            (dialer.connect(ClientCore::new(ClientConfig::new(name))).await.unwrap(), link)
        };
        let ((slow, link), (control, _link)) = (connect("slow").await, connect("control").await);
        let mut clients = [slow, control];
        compare(&mut clients, 1).await;
        // A stall can only make a round look worse, so one good round is proof.
        for _ in 0..20 {
            let (began, before) = (Instant::now(), clients[1].core().stats().snapshots);
            compare(&mut clients, 60).await;
            let snapshots = (clients[1].core().stats().snapshots - before) as f64;
            // 3,000 bytes a second, if the machine keeps up with 60 snapshots.
            let mut throttled = free;
            let rate = 50.0 * snapshots / began.elapsed().as_secs_f64();
            throttled.throttle = Some(Throttle::new(rate.max(500.0) as u32));
            let skipped = server.metric("gavel_snapshots_backed_off_total");
            link.impair(free, throttled);
            compare(&mut clients, 180).await;
            let (slow, queued) = compare(&mut clients, 120).await;
            link.impair(free, free);
            compare(&mut clients, 60).await;
            let (freed, after) = compare(&mut clients, 60).await;

            println!("throttled: {slow:.2} of the snapshots, {queued} ticks late at worst");
            println!("a second after: {freed:.2} of the snapshots, {after} ticks late at worst");
            if (0.033..0.66).contains(&slow) && queued < 36 && freed >= 0.966 && after < 6 {
                assert!(server.metric("gavel_snapshots_backed_off_total") > skipped);
                return assert_eq!(clients[0].core().stats().state_mismatches, 0);
            }
        }
        panic!("no round was fresh");
    });
}
