//! An admin endpoint beside a real core, in virtual time.

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

use gavel_protocol::TickRate;
use gavel_sim::{Directive, Game, Join, TickInput, World};
use serde_json::Value;

use super::{
    event_log::{MAX_KEPT, MAX_PER_TICK, RECORD_SECONDS},
    *,
};
use crate::{
    core::{CoreConfig, NextGame},
    tests::{NullTransport, swarm},
};

struct Rig {
    core: ServerCore,
    endpoint: AdminEndpoint,
    handle: AdminHandle,
}

impl Rig {
    fn with_bots(fill: usize) -> Self {
        let config = CoreConfig { fill, ..CoreConfig::default() };
        let (endpoint, handle) = channel();
        Self {
            core: ServerCore::new(World::new(swarm(10).1, 1), config).unwrap(),
            endpoint,
            handle,
        }
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.endpoint.begin_tick();
            self.core.tick(Duration::ZERO, &mut NullTransport);
            self.endpoint.end_tick(&mut self.core, &|_| Duration::ZERO);
        }
    }

    fn read(&mut self, after: Option<u64>) -> Value {
        json!(self.endpoint.events.read(after, self.core.world()))
    }

    /// A kicked bot's seat is filled again, so each turn makes a few events.
    fn churn(&mut self, turns: usize) {
        for _ in 0..turns {
            let bot = self.core.world().bots().next().unwrap();
            assert!(self.core.kick(bot, ""));
            self.run(2);
        }
    }
}

fn events(page: &Value) -> &[Value] {
    page["events"].as_array().unwrap()
}

#[test]
fn nothing_is_recorded_while_nobody_reads_and_the_gap_is_counted() {
    let mut rig = Rig::with_bots(1);
    rig.run(5);
    let first = rig.read(None);
    assert_eq!((events(&first).len(), &first["lost"]), (0, &json!(0)));

    rig.churn(1);
    let second = rig.read(first["next"].as_u64());
    let told =
        |kind| events(&second).iter().find(|it| it["kind"] == kind).unwrap()["fields"].clone();
    assert_eq!([told("left"), told("joined")], [json!({"who": "bot 1"}), json!({"who": "bot 2"})]);
    assert_eq!(second["lost"], 0);

    rig.run(RECORD_SECONDS as usize * 10);
    let (kept, before) = (events(&second).len(), rig.core.world().tick());
    rig.churn(3);
    let third = rig.read(second["next"].as_u64());
    assert!(kept > 0 && third["lost"].as_u64() >= Some(6), "{third}");
    assert!(events(&third).iter().all(|it| it["tick"].as_u64() <= Some(before.0.into())));
}

#[test]
fn a_slow_reader_loses_the_oldest_events_and_is_told_how_many() {
    let mut rig = Rig::with_bots(0);
    let (mut cursor, mut ids, mut lost) = (rig.read(None)["next"].as_u64(), Vec::new(), 0);
    for _ in 0..MAX_KEPT + 500 {
        rig.endpoint.events.note(rig.core.world().tick(), "kicked", json!({}));
    }
    loop {
        let page = rig.read(cursor);
        ids.extend(events(&page).iter().map(|it| it["id"].as_u64().unwrap()));
        (cursor, lost) = (page["next"].as_u64(), lost + page["lost"].as_u64().unwrap());
        if page["more"] == false {
            break;
        }
    }
    assert_eq!((lost, ids), (500, (501..=MAX_KEPT as u64 + 500).collect()));
    assert_eq!(rig.read(Some(u64::MAX))["events"][0]["id"], 501);
}

#[test]
fn a_tick_records_only_so_many_events_and_counts_the_rest() {
    let (mut world, mut input) = (World::new(swarm(10).1, 1), TickInput::default());
    input.joins = (1..=MAX_PER_TICK as u32 + 20).map(PlayerId).map(Join::bot).collect();
    world.step(&input);
    let core = ServerCore::new(world, CoreConfig::default()).unwrap();
    let mut rig = Rig { core, ..Rig::with_bots(0) };
    let cursor = rig.read(None)["next"].as_u64();
    input.joins.iter().for_each(|it| assert!(rig.core.kick(it.player, "")));
    rig.run(1);
    let page = rig.read(cursor);
    let left = events(&page).iter().filter(|it| it["kind"] == "left").count();
    assert_eq!((left, &page["lost"]), (MAX_PER_TICK, &json!(20)));
}

#[test]
fn orders_are_part_of_the_steps_input_and_a_phase_waits_for_a_reload() {
    let mut rig = Rig::with_bots(1);
    rig.run(20);
    assert!(rig.core.kick(PlayerId(1), "") && !rig.core.kick(PlayerId(9), ""));
    rig.run(1);
    assert_eq!(rig.core.last_input().leaves, [PlayerId(1)]);

    let (source, game) = swarm(10);
    let (phase, _) = game.rules().phases().iter().last().unwrap();
    rig.core.set_phase(game.rules().phases().name(phase)).unwrap();
    rig.core.reload(NextGame::new(&source, game.clone()).unwrap());
    rig.run(1);
    assert!(rig.core.last_input().reload.is_some() && rig.core.last_input().directives.is_empty());
    rig.run(1);
    assert_eq!(rig.core.last_input().directives, [Directive::SetPhase(phase)]);
}

#[tokio::test]
async fn waiting_questions_are_bounded_and_a_withdrawn_order_is_not_carried_out() {
    let mut rig = Rig::with_bots(1);
    rig.run(2);
    let (handle, mut cx) = (rig.handle.clone(), Context::from_waker(Waker::noop()));
    for _ in 0..MAX_WAITING {
        assert!(pin!(handle.call(|it| it.kick(PlayerId(1), ""))).poll(&mut cx).is_pending());
    }
    assert_eq!(handle.call(|_| ()).await, Err(RequestError::QueueFull));
    rig.run(MAX_WAITING + 1);
    assert!(rig.core.world().info(PlayerId(1)).is_some());

    let slow =
        || Box::pin(handle.call(|it| (std::thread::sleep(TIME_PER_TICK), it.core.world().tick())));
    let mut asked = [slow(), slow()];
    asked.iter_mut().for_each(|it| assert!(it.as_mut().poll(&mut cx).is_pending()));
    let now = rig.core.world().tick();
    rig.run(2);
    let answers = asked.map(|mut it| it.as_mut().poll(&mut cx));
    assert_eq!(answers, [1, 2].map(|ticks| Poll::Ready(Ok(((), now.after(ticks))))));

    drop(rig);
    assert_eq!(handle.call(|_| ()).await, Err(RequestError::RoomClosed));
}

#[test]
fn a_plain_entity_is_listed_by_its_name() {
    let source = swarm(10).0.with_file("hill.toml", "version = 1\nentity.hill = {}");
    let level = "version = 1
        bounds = { min = [-9, -1, -9], max = [9, 9, 9] }
        box = [{ min = [-9, -1, -9], max = [9, 0, 9] }]
        spawn = [{ at = [0, 0, 0] }]
        entity = [{ kind = 'hill', at = [3, 0, 3] }]";
    let game = Game::load(&source.with_file("level.toml", level), TickRate::DEFAULT).into_game();
    let config = CoreConfig { fill: 2, ..CoreConfig::default() };
    let mut core = ServerCore::new(World::new(game.unwrap(), 1), config).unwrap();
    (0..30).for_each(|_| core.tick(Duration::ZERO, &mut NullTransport));
    let list = json!(reports::EntityList::of(core.world()));
    let is_hill = |it: &Value| it["kind"] == "plain" && it["name"] == "hill";
    assert!(list["entities"].as_array().unwrap().iter().any(is_hill), "{list}");
}
