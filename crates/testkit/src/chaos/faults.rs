//! The faults, and how often each is injected.

use std::time::Duration;

use gavel_client_sim::link::{Impairment, Throttle};
use gavel_protocol::{CloseReason, Intent};
use gavel_sim::defs::Verb;
use rand::{Rng, seq::IteratorRandom};

use super::{
    Check, Random,
    client::{Client, Person},
    run::Run,
    variants::ADDED_ACTION,
};

/// More than a room has places, so that some are turned away.
const MAX_CLIENTS: usize = 12;
const MIN_CLIENTS: usize = 3;

/// Tells whether there was anything to inject it into.
type Inject = fn(&mut Run) -> Check<bool>;

/// Each with its key in the report, and its mean seconds apart.
const FAULTS: [(&str, f64, Inject); 21] = [
    ("loss", 8.0, |run| impair(run, |it, random| it.loss = random.random_range(0.0..0.4))),
    ("loss_in_bursts", 12.0, |run| {
        impair(run, |it, random| {
            (it.loss, it.burst) = (random.random_range(0.05..0.3), random.random_range(2.0..20.0))
        })
    }),
    ("delay_and_reordering", 6.0, |run| {
        impair(run, |it, random| (it.delay, it.jitter) = (up_to(0.2, random), up_to(0.1, random)))
    }),
    ("duplicates", 12.0, |run| {
        impair(run, |it, random| it.duplicates = random.random_range(0.0..0.5))
    }),
    ("narrow_links", 25.0, |run| {
        impair(run, |it, random| it.throttle = Some(Throttle::new(random.random_range(1000..8000))))
    }),
    ("clear_links", 4.0, |run| one_client(run, |it, _, _| it.impairments = Default::default())),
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
        run.stalled_until = run.room.now() + up_to(2.0, &mut run.random);
        Ok(true)
    }),
    ("lost_connections", 15.0, |run| hang_up(run, CloseReason::ConnectionLost)),
    ("leaves", 15.0, |run| hang_up(run, CloseReason::Left)),
    ("walkouts", 60.0, |run| {
        let (now, spared) = (run.room.now(), run.random.random_range(0..3));
        for client in run.room.peers.iter_mut().skip(spared) {
            client.hang_up(&mut run.room.network, CloseReason::Left, now);
        }
        run.empty_until = now + up_to(3.0, &mut run.random);
        Ok(true)
    }),
    ("second_devices", 30.0, |run| {
        let honest = run.room.peers.iter().filter(|it| it.malicious.is_none() && !it.is_kicked);
        let person = honest.choose(&mut run.random).map(|it| it.person.again(&mut run.random));
        let client = person.map(|it| Client::new(it, false, &mut run.random));
        Ok(client.map(|it| run.room.peers.push(it)).is_some())
    }),
    ("kicks_in_a_blackout", 30.0, kick),
    ("team_changes", 5.0, |run| {
        let team = run.random.random_range(0..3);
        ask(run, Verb::ChooseTeam.intent().with_subject(team))
    }),
    ("changes_of_role", 10.0, |run| {
        let verb = if run.random.random_bool(0.3) { Verb::Spectate } else { Verb::Play };
        ask(run, verb.intent())
    }),
    ("added_actions", 0.5, |run| {
        let action = run.room.server.world().game().rules().actions().id(ADDED_ACTION);
        action.map_or(Ok(false), |it| ask(run, Intent::new(it)))
    }),
    ("reloads", 20.0, |run| {
        run.room.server.reload(run.variants.any(&mut run.random)?);
        Ok(true)
    }),
    ("full_disks", 50.0, |run| {
        run.full_until = run.room.now() + up_to(8.0, &mut run.random);
        Ok(true)
    }),
    ("crashes", 50.0, |run| run.crash().map(|()| true)),
];
const SECONDS_BETWEEN_JOINS: f64 = 6.0;

/// Lets each fault have its chance within `seconds`.
pub(super) fn inject(run: &mut Run, seconds: f64) -> Check {
    for (key, apart, fault) in FAULTS {
        if run.random.random_bool(seconds / apart) && fault(run)? {
            run.report.injected.add(key, 1);
        }
    }
    if run.crash_at.take_if(|at| run.room.now() >= *at).is_some() {
        run.crash()?;
        run.report.injected.add("crashes_at_a_match_end", 1);
    }
    for gone in std::mem::take(&mut run.gone) {
        if run.room.peers.len() < MAX_CLIENTS && run.random.random() {
            let mut client = Client::new(gone.again(&mut run.random), false, &mut run.random);
            client.away_until = run.empty_until.max(run.room.now()) + up_to(5.0, &mut run.random);
            run.room.peers.push(client);
            run.report.injected.add("returns", 1);
        }
    }
    if run.room.now() < run.empty_until {
        return Ok(());
    }
    let is_due = run.random.random_bool(seconds / SECONDS_BETWEEN_JOINS);
    if run.room.peers.len() < MIN_CLIENTS || is_due && run.room.peers.len() < MAX_CLIENTS {
        let is_malicious = is_due && run.random.random_bool(0.3);
        let person = Person::new(run.has_tokens, &mut run.random);
        run.room.peers.push(Client::new(person, is_malicious, &mut run.random));
        run.report.injected.add(if is_malicious { "vandals" } else { "joins" }, 1);
    }
    Ok(())
}

/// Ends every fault, and sends the malicious clients away.
pub(super) fn calm(run: &mut Run) {
    let now = run.room.now();
    (run.stalled_until, run.full_until) = (now, now);
    for it in &mut run.room.peers {
        (it.impairments, it.clock_speed) = (Default::default(), 1.0);
        (it.blackout_until, it.stalled_until, it.away_until) = (now, now, now);
        if it.malicious.is_some() {
            it.hang_up(&mut run.room.network, CloseReason::Left, now);
        }
    }
}

/// Short spans are the likeliest.
pub(super) fn up_to(seconds: f64, random: &mut Random) -> Duration {
    Duration::from_secs_f64(seconds * random.random::<f64>().powi(2))
}

fn one_client(
    run: &mut Run,
    inject: impl FnOnce(&mut Client, Duration, &mut Random),
) -> Check<bool> {
    let place = run.random.random_range(0..run.room.peers.len().max(1));
    let now = run.room.now();
    Ok(run.room.peers.get_mut(place).map(|it| inject(it, now, &mut run.random)).is_some())
}

/// In one direction, or both.
fn impair(run: &mut Run, change: fn(&mut Impairment, &mut Random)) -> Check<bool> {
    one_client(run, |client, _, random| {
        let ways = [0..1, 1..2, 0..2, 0..2][random.random_range(0..4)].clone();
        client.impairments[ways].iter_mut().for_each(|it| change(it, random));
    })
}

fn hang_up(run: &mut Run, reason: CloseReason) -> Check<bool> {
    let (place, now) = (run.random.random_range(0..run.room.peers.len().max(1)), run.room.now());
    let Some(client) = run.room.peers.get_mut(place) else { return Ok(false) };
    // It may be back before the server has noticed, or after its seat has gone.
    client.hang_up(&mut run.room.network, reason, now + up_to(8.0, &mut run.random));
    client.away_until = now + up_to(15.0, &mut run.random);
    Ok(true)
}

fn ask(run: &mut Run, intent: Intent) -> Check<bool> {
    let now = run.room.now();
    Ok(run.room.peers.iter_mut().choose(&mut run.random).is_some_and(|it| it.ask(intent, now)))
}

/// Its link is down, so it gives the connection up without having heard.
fn kick(run: &mut Run) -> Check<bool> {
    let (session, now) = (run.room.server.sessions().choose(&mut run.random), run.room.now());
    let Some(session) = session else { return Ok(false) };
    let own = run.room.peers.iter().position(|it| it.connection == Some(session.connection));
    // One that shares its secret with another machine is let in again when that one joins.
    let is_alone = |&it: &usize| {
        run.room.peers.iter().filter(|other| other.person == run.room.peers[it].person).count() == 1
    };
    let Some(client) = own.filter(is_alone).map(|it| &mut run.room.peers[it]) else {
        return Ok(false);
    };
    client.is_kicked = run.room.server.kick(session.player, "");
    client.hang_up(&mut run.room.network, CloseReason::ConnectionLost, now);
    client.away_until = now + up_to(5.0, &mut run.random);
    Ok(true)
}
