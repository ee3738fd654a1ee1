//! Widgets: who is told of them, and using markers and menus.

use std::collections::BTreeMap;

use gavel_protocol::{
    BlockerKind, Buttons, Event, Intent, PlayerId, WidgetId, WidgetKind, to_metres,
};
use gavel_sim::{Directive, RoomState, defs::Verb};
use gavel_testkit::{A, B, C, Rig};

use crate::kit::*;

fn intent(verb: Verb, id: WidgetId, subject: u16) -> Intent {
    verb.intent().with_subject(subject).with_detail(id.0)
}

fn kind(answer: Result<(), gavel_protocol::Refusal>) -> BlockerKind {
    answer.unwrap_err().blockers[0].kind
}

/// Steps, and gives each player's client the events that are addressed to it.
fn run_with_clients(rig: &mut Rig, clients: &mut BTreeMap<PlayerId, RoomState>, ticks: u32) {
    for _ in 0..ticks {
        rig.run(1);
        for (&player, room) in clients.iter_mut() {
            let own =
                rig.world.notices().iter().filter(|it| rig.world.is_among(player, it.audience));
            own.for_each(|it| room.apply_event(&it.event));
        }
    }
}

#[test]
fn each_client_has_just_its_own_widgets_also_after_a_change_of_team_or_a_resume() {
    let mut rig = Rig::empty(
        gavel_testkit::load(&source(
            "function mode.on_match_start()
                hud.counter('all', { value = 1 })
                for _, team in game.teams do hud.counter(team, { value = 1, to = team }) end
                game.after('move', 0.5)
            end
            function mode.on_join(player) hud.counter(`own{player.id}`, { variable = 'money', to = player }) end
            function mode.on_timer() game.players()[1]:set_team('blue') hud.hide('red') end",
            "",
        )),
        1,
    );
    let mut clients = BTreeMap::from([A, B, C].map(|it| (it, RoomState::default())));
    let names = |clients: &BTreeMap<_, RoomState>, player| {
        Vec::from_iter(clients[&player].widgets().iter().map(|(_, it)| it.name.clone())).join(" ")
    };
    [A, B].into_iter().for_each(|it| rig.join(it));
    run_with_clients(&mut rig, &mut clients, 5);
    assert_eq!([A, B].map(|it| names(&clients, it)), ["all red own1", "all blue own2"]);
    clients.insert(B, RoomState::default());
    clients.insert(C, RoomState::default());
    rig.next.directives.push(Directive::Recap(B));
    rig.join(C);
    run_with_clients(&mut rig, &mut clients, 40);
    assert_eq!(
        [A, B, C].map(|it| names(&clients, it)),
        ["all blue own1", "all blue own2", "all own3"]
    );
    assert!(printed(&mut rig).is_empty());
}

#[test]
fn a_widget_that_keeps_changing_is_sent_ten_times_a_second_and_one_that_does_not_once() {
    let mut rig = play(
        "function mode.on_tick() hud.bar('fast', { value = game.time }) hud.bar('still', { value = 1 }) end",
    );
    rig.run(10);
    rig.events.clear();
    rig.run(60);
    assert_eq!(rig.count(|it| matches!(it, Event::WidgetChanged { .. })), 10);
}

#[test]
fn a_marker_follows_its_entity_and_goes_with_it() {
    let mut rig = once("hud.marker('target', { on = b, to = 'red' })");
    rig.put(B, 3.0, 4.0, 0.0);
    rig.run(10);
    let WidgetKind::Marker(marker) = widget(&rig, A, "target").unwrap().1.kind else { panic!() };
    assert_eq!(to_metres(marker.at).length().round(), 5.0);
    assert!(widget(&rig, B, "target").is_none());
    rig.leave(B);
    rig.run(1);
    assert!(widget(&rig, A, "target").is_none());
}

#[test]
fn no_character_is_shown_through_walls_by_default() {
    assert!(errors(&mut once("hud.marker('target', { on = b })"))[0].contains("say to whom"));
}

#[test]
fn a_use_takes_its_time_within_reach_and_standing_still() {
    let mut rig = play(
        "function mode.on_match_start() hud.marker('site', { at = game.place('ring'), to = 'red', prompt = 'no', hold = 1 }) end
        function mode.may_use(player) return player.id ~= 3 end
        function mode.on_use(player, name) print(player.id, name) end",
    );
    let site = intent(Verb::UseMarker, widget(&rig, A, "site").unwrap().0, 0);
    assert_eq!(kind(rig.ask(A, site)), BlockerKind::Range);
    [(A, 0.0), (B, 1.0), (C, -1.0)].into_iter().for_each(|(it, x)| rig.put(it, x, 20.0, 0.0));
    rig.run(5);
    assert_eq!([B, C].map(|it| kind(rig.ask(it, site))), [BlockerKind::Target, BlockerKind::Mode]);

    rig.ask(A, site).unwrap();
    rig.hold(A, 127, Buttons::default());
    rig.run(20);
    rig.hold(A, 0, Buttons::default());
    rig.run(60);
    assert_eq!(rig.refusals().last().unwrap().blockers[0].name, "to stand still");
    rig.ask(A, site).unwrap();
    rig.ask(A, Verb::ReleaseMarker.intent()).unwrap();
    rig.ask(A, site).unwrap();
    rig.run(55);
    assert!(printed(&mut rig).is_empty() && widget(&rig, A, "").is_some());
    rig.run(10);
    assert_eq!((printed(&mut rig), widget(&rig, A, "")), (vec!["1 site".to_owned()], None));
}

#[test]
fn a_locked_choice_says_why_and_a_stale_menu_is_refused() {
    let mut rig = play(
        "local function show(player, last)
            local locked = game.refuse_unless('no', 'money', player.vars.money, '>=', 5)
            local choices = { { name = 'earn', label = 'hello' }, { name = last, label = 'weapon.shotgun.name', locked = locked } }
            hud.menu('shop', { to = player, choices = choices })
        end
        function mode.on_join(player) show(player, 'buy') end
        function mode.on_choose(player, menu, choice)
            print(menu, choice)
            player.vars.money += 5
            show(player, if choice == 'buy' then 'other' else 'buy')
        end",
    );
    let shop = widget(&rig, A, "shop").unwrap().0;
    let refusal = rig.ask(A, intent(Verb::Choose, shop, 1)).unwrap_err();
    assert_eq!(refusal.blockers[0].terms[0].to_string(), "money 0, wants 5");
    assert_eq!(kind(rig.ask(B, intent(Verb::Choose, shop, 0))), BlockerKind::Target);
    assert_eq!(kind(rig.ask(A, intent(Verb::Choose, shop, 2))), BlockerKind::Unknown);
    [0, 1].into_iter().for_each(|it| rig.ask(A, intent(Verb::Choose, shop, it)).unwrap());
    assert_eq!(kind(rig.ask(A, intent(Verb::Choose, shop, 1))), BlockerKind::Target);
    assert_eq!(printed(&mut rig), ["shop earn", "shop buy"]);
}

#[test]
fn a_marker_may_be_for_all_and_a_value_needs_its_placeholder() {
    let mut rig = once("hud.marker('m', { on = game.players()[1], to = 'all', goal = 'attack' })");
    assert_eq!((errors(&mut rig), widget(&rig, B, "m").is_some()), (vec![], true));
    let mut rig = once("hud.banner({ 'no', who = 1 })");
    assert!(errors(&mut rig)[0].contains("has no {who}"));
    let hunt = "function mode.on_tick() hud.marker('m', { at = vector.zero, goal = 'hunt' }) end";
    assert_eq!(faults(&source(hunt, ""))[0].message, "unknown goal \"hunt\"");
}
