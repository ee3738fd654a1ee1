//! Which variables and game events reach which client.

use std::time::Duration;

use gavel_client_sim::{ClientConfig, ClientCore};
use gavel_journal::Replay;
use gavel_protocol::{EntityId, Event, Holder, TickRate, Value};
use gavel_server::core::NextGame;
use gavel_sim::{Game, Modes, defs::Verb};
use gavel_testkit::{Controller, Harness, Impairment, Recording, load, ms, secs};
use glam::Vec3;

use super::{SPAWNS, WALL, act, shows, source, walking, walled};
use crate::{resuming::holder, skirmish::choose};

/// Each is named after its holder and its audience.
const ALL: [&str; 13] = [
    "room_all",
    "room_server",
    "team_all",
    "team_team",
    "team_server",
    "player_all",
    "player_visible",
    "player_team",
    "player_owner",
    "player_server",
    "entity_visible",
    "entity_team",
    "entity_owner",
];
const OWN: &str = "room_all team_all team_team player_all player_visible player_team player_owner \
    entity_visible entity_team entity_owner";
const ALLY: &str =
    "room_all team_all team_team player_all player_visible player_team entity_visible entity_team";
const IN_SIGHT: &str = "room_all team_all player_all player_visible entity_visible";
const OUT_OF_SIGHT: &str = "room_all team_all player_all";
const NO_FOG: &str = "fog = false";

/// With the action `Set`, which sets them all for its user.
fn model(interest: &str) -> String {
    let declare = |name: &str| {
        let (on, audience) = name.split_once('_').unwrap();
        format!("{name} = {{ type = 'flag', on = '{on}', audience = '{audience}' }}\n")
    };
    format!(
        "{interest}\n[variable]\n{}[[rule]]\naction = 'Action.Set'\n[[action]]\nname = 'Action.Set'\noutcomes = [{}]",
        ALL.map(declare).concat(),
        ALL.map(|it| format!("{{ var = '{it}' }}")).join(", ")
    )
}

/// Two enemies with a wall between them, of whom the first has set everything.
fn after_setting(interest: &str) -> Harness {
    let mut room = walled(&model(interest), 2);
    act(&mut room, 0, "Set");
    room
}

fn held(core: &ClientCore) -> String {
    let (all, defs) = (core.room_state().unwrap().variables(), core.rules().unwrap().variables());
    all.iter().map(|(_, it, _)| defs.name(it)).collect::<Vec<_>>().join(" ")
}

fn held_by<const N: usize>(room: &Harness, indices: [usize; N]) -> [String; N] {
    indices.map(|it| held(&room.peers[it].core))
}

#[test]
fn each_audience_is_told_with_fog_and_without_and_so_are_those_who_come_late_or_come_back() {
    for (interest, of_an_enemy) in [("", OUT_OF_SIGHT), (NO_FOG, IN_SIGHT)] {
        let mut room = after_setting(interest);
        assert_eq!(held_by(&room, [0, 1]), [OWN, of_an_enemy]);
        let late =
            [1, 2].map(|it| room.connect_as(holder(it), Controller::idle(), Impairment::default()));
        room.run(ms(300));
        assert_eq!(held_by(&room, late), [ALLY, of_an_enemy]);
        let resumed = late.map(|it| room.reconnect(it));
        room.run(ms(300));
        assert_eq!(held_by(&room, resumed), [ALLY, of_an_enemy]);
    }
}

#[test]
fn a_holder_brings_its_variables_into_view_and_takes_them_out_again() {
    let mut room = after_setting("");
    for (way, is_shown, expected) in [(Vec3::Z, true, IN_SIGHT), (Vec3::NEG_Z, false, OUT_OF_SIGHT)]
    {
        room.peers[0].controller = walking(way);
        room.run_until(secs(9), |room| shows(room, 1, 0) == is_shown);
        room.run(ms(600));
        assert_eq!(held_by(&room, [1]), [expected]);
    }
}

#[test]
fn one_who_changes_sides_forgets_the_old_side_s_and_learns_the_new_side_s() {
    let mut room = walled(&model(NO_FOG), 3);
    (0..2).for_each(|it| act(&mut room, it, "Set"));
    let teams_read = |room: &Harness| {
        let (core, secret) =
            (&room.peers[2].core, room.server.world().game().rules().variables().id("team_team"));
        let all = core.room_state().unwrap().variables().iter();
        all.filter(|it| Some(it.1) == secret).map(|it| it.0).collect::<Vec<_>>()
    };
    let [red, blue] = [0, 1].map(|it| room.pawn(it).team.unwrap());
    assert_eq!(teams_read(&room), [Holder::Team(red)]);
    room.peers[2].core.give_intent(Verb::ChooseTeam.intent().with_subject(blue.0)).unwrap();
    room.run(ms(800));
    assert_eq!(teams_read(&room), [Holder::Team(blue)]);
}

#[test]
fn after_a_reload_they_are_told_again_but_for_a_flag_that_has_become_secret() {
    let with = |flag: &str| {
        let model = model("").replace("outcomes = [", "outcomes = [{ flag = 'won' }, ");
        format!("{model}\n[flag]\n{flag}")
    };
    let mut room = walled(&with("won = {}"), 2);
    act(&mut room, 0, "Set");
    for (flag, told) in [("first = {}\nwon = {}", "won "), ("won.secret = true", "")] {
        let source = source(&with(flag), &[WALL, SPAWNS].concat());
        room.server.reload(NextGame::new(&source, load(&source)).unwrap());
        room.run(secs(2));
        assert_eq!(held_by(&room, [0, 1]), [OWN, OUT_OF_SIGHT].map(|it| [told, it].concat()));
    }
}

#[test]
fn a_spectator_is_told_the_public_ones_as_late_as_it_is_shown_the_rest() {
    let mut room = walled(&model("spectator_delay = 2"), 2);
    let spectator = choose(&mut room, None, true);
    act(&mut room, 0, "Set");
    room.run(secs(1));
    assert_eq!(held_by(&room, [spectator]), [""]);
    room.run(secs(1));
    assert_eq!(held_by(&room, [spectator]), [IN_SIGHT]);
}

#[test]
fn those_that_are_unused_or_unreadable_cost_a_client_no_byte() {
    let unread = "[variable]
        secret = { type = 'integer', audience = 'server' }
        seen = { type = 'integer', on = 'entity' }
        ours = { type = 'integer', on = 'team', audience = 'team' }
        unused = { type = 'integer', default = 3 }";
    let uses = ["secret", "seen", "ours"].map(|it| format!("{{ var = '{it}' }}")).join(", ");
    let [with, without] = [(unread, &uses[..]), ("", "{ cue = 'flash' }")].map(|(variables, outcomes)| {
        let action = format!("[[rule]]\naction = 'Action.Set'\n[[action]]\nname = 'Action.Set'\noutcomes = [{outcomes}]");
        let mut room = walled(&format!("{variables}\n{action}"), 2);
        let before = room.session(0).unwrap().bytes_out;
        act(&mut room, 1, "Set");
        room.session(0).unwrap().bytes_out - before
    });
    assert_eq!(with, without);
}

#[test]
fn an_entity_or_a_position_that_is_hidden_is_withheld() {
    let mut room = walled(
        "[variable.last]
        type = 'entity'
        [event.ping]
        audience = 'all'
        fields = { pawn = 'entity', at = 'position', site = { type = 'position', public = true }, by = 'player' }
        [[rule]]
        action = 'Action.Ping'
        [[action]]
        name = 'Action.Ping'
        outcomes = [
            { emit = 'ping', with = { pawn = 'target', at = 'target', site = 'target', by = 'target' } },
            { var = 'last', to = 'target' },
        ]",
        3,
    );
    act(&mut room, 0, "Ping");
    let pawn = room.pawn(0);
    let (at, by) = (Some(Value::Position(pawn.position)), pawn.player.map(Value::Player));
    let whole = [Some(Value::Entity(pawn.id)), at, at, by];
    for (index, fields, last) in [(2, whole, pawn.id), (1, [None, None, at, by], EntityId::NOBODY)]
    {
        let peer = &room.peers[index];
        let told = peer
            .events
            .iter()
            .flat_map(|it| if let Event::Game { fields, .. } = it { &fields[..] } else { &[] });
        assert_eq!(told.map(|it| it.value).collect::<Vec<_>>(), fields);
        let held = peer.core.room_state().unwrap().variables().iter().map(|it| it.2);
        assert_eq!(held.collect::<Vec<_>>(), [Value::Entity(last)]);
    }
}

#[test]
fn a_replay_shows_the_public_ones_whichever_chapter_it_begins_with() {
    // The first is set in the lobby, by a player who has no pawn.
    let source = source(&model(""), &[WALL, SPAWNS].concat());
    let manifest = source.file("game.toml").unwrap();
    let in_lobby = manifest.replace("mode = { ", "mode = { lobby = 60, phases.lobby = 'InGame', ");
    let without_a_pawn = "room_all team_all player_all player_visible";
    for (source, expected) in [
        (source.clone().with_file("game.toml", in_lobby), without_a_pawn),
        (source.clone(), IN_SIGHT),
    ] {
        let game = Game::load(&source, TickRate::DEFAULT).into_game().unwrap();
        let mut room = Harness::new(gavel_sim::World::new(game, 1), Default::default());
        room.recording = Some(Recording::of(room.server.world(), &source));
        room.connect(Controller::idle(), Impairment::default());
        room.run(secs(2));
        act(&mut room, 0, "Set");
        room.run(secs(11));
        let replay = Replay::read(&room.recording.unwrap().bytes[..], &Modes::default()).unwrap();
        let chapters = replay.chapters();
        for first in [0, chapters.len() - 1] {
            let mut client = ClientCore::new(ClientConfig::new(""));
            client.handle_stream(&replay.opening(&chapters[first]), Duration::ZERO);
            for packet in chapters[first..].iter().flat_map(|it| replay.packets(it).unwrap()) {
                client.handle_stream(&packet.stream, Duration::ZERO);
            }
            assert_eq!(held(&client), expected, "from chapter {first}");
        }
    }
}
