//! The faults, and how often each strikes.

use std::time::Duration;

use gavel_client_sim::link::{Impairment, Throttle};
use gavel_protocol::CloseReason;
use rand::Rng;

use super::{Check, Random, client::Client, run::Run};

/// More than a room has places, so that some are turned away.
const MAX_CLIENTS: usize = 12;
const MIN_CLIENTS: usize = 3;

/// Tells whether there was anything for it to strike.
type Strike = fn(&mut Run) -> Check<bool>;

/// Each with its key in the report, and its mean seconds apart.
const FAULTS: [(&str, f64, Strike); 15] = [
    ("loss", 8.0, |run| weather(run, |it, random| it.loss = random.random_range(0.0..0.4))),
    ("loss_in_bursts", 12.0, |run| {
        weather(run, |it, random| {
            (it.loss, it.burst) = (random.random_range(0.05..0.3), random.random_range(2.0..20.0))
        })
    }),
    ("delay_and_reordering", 6.0, |run| {
        weather(run, |it, random| (it.delay, it.jitter) = (up_to(0.2, random), up_to(0.1, random)))
    }),
    ("duplicates", 12.0, |run| {
        weather(run, |it, random| it.duplicates = random.random_range(0.0..0.5))
    }),
    ("narrow_links", 25.0, |run| {
        weather(run, |it, random| {
            it.throttle = Some(Throttle::new(random.random_range(1000..8000)))
        })
    }),
    ("clear_links", 4.0, |run| one_client(run, |it, _, _| it.weather = Default::default())),
    ("blackouts", 12.0, |run| {
        one_client(run, |it, now, random| it.blackout_until = now + up_to(5.0, random))
    }),
    ("client_stalls", 12.0, |run| {
        one_client(run, |it, now, random| it.stalled_until = now + up_to(4.0, random))
    }),
    ("clock_skews", 12.0, |run| {
        one_client(run, |it, _, random| it.clock_speed = random.random_range(0.97..1.03))
    }),
    ("server_stalls", 25.0, |run| {
        run.stalled_until = run.network.now + up_to(2.0, &mut run.random);
        Ok(true)
    }),
    ("lost_connections", 15.0, |run| hang_up(run, CloseReason::ConnectionLost)),
    ("leaves", 15.0, |run| hang_up(run, CloseReason::Left)),
    ("reloads", 20.0, |run| {
        run.server.reload(run.editions.any(&mut run.random)?);
        Ok(true)
    }),
    ("full_disks", 50.0, |run| {
        run.full_until = run.network.now + up_to(8.0, &mut run.random);
        Ok(true)
    }),
    ("crashes", 50.0, |run| run.crash().map(|()| true)),
];
const SECONDS_BETWEEN_JOINS: f64 = 6.0;

/// Lets each fault have its chance of striking within `seconds`.
pub(super) fn strike(run: &mut Run, seconds: f64) -> Check {
    for (key, apart, fault) in FAULTS {
        if run.random.random_bool(seconds / apart) && fault(run)? {
            run.report.injected.add(key, 1);
        }
    }
    let is_due = run.random.random_bool(seconds / SECONDS_BETWEEN_JOINS);
    if run.clients.len() < MIN_CLIENTS || is_due && run.clients.len() < MAX_CLIENTS {
        let is_vandal = is_due && run.random.random_bool(0.3);
        run.clients.push(Client::new(is_vandal, &mut run.random));
        run.report.injected.add(if is_vandal { "vandals" } else { "joins" }, 1);
    }
    Ok(())
}

/// Ends every fault, and sends the vandals away.
pub(super) fn calm(run: &mut Run) {
    let now = run.network.now;
    (run.stalled_until, run.full_until) = (now, now);
    for it in &mut run.clients {
        (it.weather, it.clock_speed) = (Default::default(), 1.0);
        (it.blackout_until, it.stalled_until, it.away_until) = (now, now, now);
        if it.vandal.is_some() {
            it.hang_up(&mut run.network, CloseReason::Left, now);
        }
    }
}

/// Short spans are the likeliest.
pub(super) fn up_to(seconds: f64, random: &mut Random) -> Duration {
    Duration::from_secs_f64(seconds * random.random::<f64>().powi(2))
}

fn one_client(
    run: &mut Run,
    strike: impl FnOnce(&mut Client, Duration, &mut Random),
) -> Check<bool> {
    let place = run.random.random_range(0..run.clients.len().max(1));
    Ok(run.clients.get_mut(place).map(|it| strike(it, run.network.now, &mut run.random)).is_some())
}

/// Of one direction, or both.
fn weather(run: &mut Run, change: fn(&mut Impairment, &mut Random)) -> Check<bool> {
    one_client(run, |client, _, random| {
        let ways = [0..1, 1..2, 0..2, 0..2][random.random_range(0..4)].clone();
        client.weather[ways].iter_mut().for_each(|it| change(it, random));
    })
}

fn hang_up(run: &mut Run, reason: CloseReason) -> Check<bool> {
    let (place, now) = (run.random.random_range(0..run.clients.len().max(1)), run.network.now);
    let Some(client) = run.clients.get_mut(place) else { return Ok(false) };
    // It may be back before the server has noticed, or after its seat has gone.
    client.hang_up(&mut run.network, reason, now + up_to(8.0, &mut run.random));
    client.away_until = now + up_to(15.0, &mut run.random);
    Ok(true)
}
