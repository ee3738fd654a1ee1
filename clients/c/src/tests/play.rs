//! Playing through the exported functions alone.

use std::{
    ffi::{CStr, CString},
    mem::MaybeUninit,
    ptr::null_mut,
    thread::sleep,
};

use serde_json::json;

use super::support::*;
use crate::{
    constants::*,
    control::*,
    error::*,
    game::*,
    shapes::*,
    values::*,
    view::{getters::*, hud::*, story::*},
};

fn use_prop(player: &mut Player, name: &CStr, traits: u32, action: &'static CStr) {
    let (prop, mut def) = (player.id(GAVEL_TABLE_PROPS, name), sized());
    // SAFETY: the struct is whole.
    ok(unsafe { gavel_get_definition(player.client(), GAVEL_TABLE_PROPS, prop, &mut def) });
    assert_eq!(def.traits, traits);
    player.act(intent(action, prop));
}

fn talk(player: &mut Player) {
    use_prop(player, c"guard", GAVEL_TRAIT_TALKS, c"Action.Dialogue.Start");
}

fn choose(player: &mut Player, name: &str) -> GavelIntent {
    let find =
        |it: &Player| it.all(gavel_get_choice).into_iter().find(|it| string(it.name) == name);
    player.until(|it| find(it).is_some());
    let reply = intent(c"Action.Dialogue.Reply", player.get(gavel_get_dialogue).step);
    GavelIntent { detail: find(player).unwrap().id, ..reply }
}

#[test]
fn a_locked_choice_shows_its_badge_and_is_refused_with_its_terms() {
    let server = serve(coop("[{ at = [2.2, 0, -7.5] }]", ""));
    let mut player = Player::spawned(&server);
    talk(&mut player);
    let shove = choose(&mut player, "shove");
    assert_eq!(string(player.get(gavel_get_dialogue).text.text), "The gate is shut until morning.");
    let lock = |player: &Player, range: GavelRange| {
        let blocker = player.all(gavel_get_blocker)[range.first as usize];
        let term = player.all(gavel_get_term)[blocker.terms.first as usize];
        let [badge, title, op] = [blocker.badge.text, term.title.text, term.op].map(string);
        format!("{} {badge}: {title} {} {op} {}", range.count, term.have, term.want)
    };
    let locked = player.all(gavel_get_choice)[0].blockers;
    assert_eq!(lock(&player, locked), "1 STRENGTH: Strength 6 >= 8");

    let refusal = player.ask(shove);
    assert_eq!(refusal.kind, GAVEL_EVENT_REFUSED);
    assert_eq!(string(refusal.cause), "Action.Dialogue.Reply");
    assert_eq!(string(refusal.text), "You don't meet the requirements.");
    assert_eq!(lock(&player, refusal.blockers), "1 STRENGTH: Strength 6 >= 8");

    for name in ["training", "accept"] {
        let reply = choose(&mut player, name);
        player.act(reply);
    }
    player.until(|it| it.panel(GAVEL_PANEL_TRIAL)["name"]["text"] == "The guard's run");
    assert_eq!(player.get(gavel_get_dialogue).prop, GAVEL_NONE);
    assert_eq!(player.panel(GAVEL_PANEL_JOURNAL)["entries"][0]["title"]["text"], "The errand");
    assert_eq!(player.panel(GAVEL_PANEL_MAP)["regions"][0]["name"]["text"], "The yard");
}

#[test]
fn a_puzzle_gives_the_word_that_opens_the_gate_in_a_cutscene() {
    let server = serve(coop("[{ at = [-10, 0, -7.7] }]", ""));
    let mut player = Player::spawned(&server);
    use_prop(&mut player, c"dial", GAVEL_TRAIT_PUZZLE, c"Action.Puzzle.Use");
    player.until(|it| it.panel(GAVEL_PANEL_PUZZLE)["symbols"][1]["text"] == "moon");
    // SAFETY: the array has the stated length.
    let guess = |places: &[u32]| unsafe {
        gavel_guess(player.client(), places.as_ptr(), places.len() as u32, None)
    };
    for places in [&[1, 0][..], &[1, 0, 4], &[1, 0, 3, 0, 0]] {
        fails(guess(places), GAVEL_ERROR_ARGUMENT, "3 places, each below 4");
    }
    ok(guess(&[1, 0, 3]));
    player.until(|it| it.panel(GAVEL_PANEL_PUZZLE).is_null());

    // It slows as it nears the guard, and turns back if a late frame has taken it past.
    while (player.frame.eye.x - 2.0).abs() > 0.3 {
        let from = player.frame.eye.x;
        player.input.right = (2.0 - from).clamp(-1.0, 1.0);
        player.until(|it| it.frame.eye.x != from);
    }
    player.input.right = 0.0;
    talk(&mut player);
    let gate = player.id(GAVEL_TABLE_PROPS, c"gate") as usize;
    assert_ne!(string(player.all(gavel_get_prop)[gate].state), "Open");
    let reply = choose(&mut player, "watchword");
    player.act(reply);
    player.until(|it| it.panel(GAVEL_PANEL_CUTSCENE)["text"]["text"] == "Have it your way.");
    player.act(intent(c"Action.Cutscene.Skip", 0));
    player.until(|it| string(it.all(gavel_get_prop)[gate].state) == "Open");
}

#[test]
fn the_hud_follows_shots_abilities_items_and_settings() {
    let server =
        serve(coop("[{ at = [0, 0, 8] }]", r#"pickup = [{ kind = "kit_bag", at = [0, 0, 8] }]"#));
    let mut player = Player::spawned(&server);
    let health = player.id(GAVEL_TABLE_ATTRIBUTES, c"health");
    let bar = player.all(gavel_get_bar).into_iter().find(|bar| bar.attribute == health).unwrap();
    assert_eq!((bar.value, bar.maximum), (100.0, 100.0));

    player.input.buttons = GAVEL_BUTTON_FIRE;
    let trace = player.event(|event| event.kind == GAVEL_EVENT_TRACED);
    assert_eq!((string(trace.cause).as_str(), trace.entity), ("rifle", player.frame.pawn));
    assert!(trace.end.z < trace.position.z && string(trace.name) == "traced");
    let held = player.all(gavel_get_weapon).into_iter().find(|it| it.held == 1).unwrap();
    assert_eq!(held.weapon, player.id(GAVEL_TABLE_WEAPONS, c"rifle"));
    assert!(held.magazine < 20 && held.reserve >= 60);
    player.input.buttons = GAVEL_BUTTON_CROUCH;
    let crouching = player.id(GAVEL_TABLE_STATES, c"Crouching") as usize;
    player.until(|it| {
        let pawn =
            it.all(gavel_get_entity).into_iter().find(|one| one.id == it.frame.pawn).unwrap();
        pawn.posture == GAVEL_POSTURE_CROUCHING
            && pawn.states[crouching / 32] >> (crouching % 32) & 1 == 1
    });
    player.input.buttons = 0;
    let firing = player.id(GAVEL_TABLE_STATES, c"FiringFirearm") as usize;
    player.until(|it| {
        it.all(gavel_get_entity).iter().all(|one| one.states[firing / 32] >> (firing % 32) & 1 == 0)
    });

    let helmet = player.id(GAVEL_TABLE_ITEMS, c"helmet");
    let worn =
        |it: &Player| Some(it.all(gavel_get_stack).iter().find(|it| it.item == helmet)?.worn);
    player.until(|it| worn(it) == Some(0));
    player.act(intent(c"Action.Inventory.Open", 0));
    player.until(|it| string(it.get(gavel_get_hud).menu) == "inventory");
    player.act(intent(c"Action.Inventory.Equip", helmet));
    player.until(|it| worn(it) == Some(1));
    player.act(intent(c"Action.Inventory.Close", 0));

    let shockwave = player.id(GAVEL_TABLE_ABILITIES, c"shockwave");
    player.act(intent(c"Action.Ability.Use", shockwave));
    player.until(|it| {
        let cooling =
            |it: &GavelAbility| it.ability == shockwave && it.ready == 0 && it.cooldown > 1.0;
        it.all(gavel_get_ability).iter().any(cooling)
    });
    assert_eq!(
        player.panel(GAVEL_PANEL_SETTINGS)[1],
        json!({ "name": "auto_reload", "on": false })
    );
}

#[test]
fn a_spectator_sees_the_scoreboard_and_can_join_in_and_chat() {
    let server = yard();
    let mut player = connect(&server, |it| it.spectator = 1).1;
    player.until(|it| it.frame.player_count == 1);
    let line = player.all(gavel_get_player)[0];
    assert_eq!((line.id, line.spectator, player.frame.pawn), (player.frame.player, 1, 0));
    assert_eq!(string(line.name), "Zoë");
    player.act(intent(c"Action.Match.Play", 0));
    player.until(|it| it.frame.pawn != 0 && it.get(gavel_get_match).stage == GAVEL_STAGE_PLAY);
    // SAFETY: the text is a string.
    ok(unsafe { gavel_chat(player.client(), c"<b>héllo</b>".as_ptr(), 1) });
    let said = player.event(|event| event.kind == GAVEL_EVENT_MESSAGE);
    assert_eq!([said.cause, said.text].map(string), ["Action.Chat.Team", "<b>héllo</b>"]);
    assert_eq!(said.player, player.frame.player);
}

#[test]
fn every_definition_has_a_name_that_finds_it_and_shapes_fill_only_their_room() {
    let server = yard();
    let player = Player::spawned(&server);
    let (client, mut count) = (player.client(), MaybeUninit::new(0));
    let mut corners = [GavelVec3 { x: 99.0, y: 99.0, z: 99.0 }; 5];
    // SAFETY: the structs are whole, the array is longer than stated, and `count` has a value.
    unsafe {
        for table in GAVEL_TABLE_ACTIONS..=GAVEL_TABLE_WEAPONS {
            ok(gavel_count_definitions(client, table, Some(&mut count)));
            assert!(count.assume_init() > 0, "{table}");
            for id in 0..count.assume_init() {
                let mut def: GavelDefinition = sized();
                ok(gavel_get_definition(client, table, id, &mut def));
                assert_eq!(player.id(table, &CString::new(string(def.name)).unwrap()), id);
                assert_ne!(string(def.title.text), "");
            }
        }
        for (class, traits) in [(c"cleric", GAVEL_TRAIT_PLAYABLE), (c"sentry", 0)] {
            let (id, mut def) = (player.id(GAVEL_TABLE_CLASSES, class), sized());
            ok(gavel_get_definition(client, GAVEL_TABLE_CLASSES, id, &mut def));
            assert_eq!(def.traits, traits);
        }
        let (room, solid) = (corners.as_mut_ptr(), GAVEL_MATTER_SOLID);
        ok(gavel_get_level_triangles(client, solid, room, 4, Some(&mut count)));
        assert_eq!((count.assume_init(), corners[3].x.abs(), corners[4].x), (36, 16.0, 99.0));
        count.write(0);
        let guard = player.id(GAVEL_TABLE_PROPS, c"guard");
        ok(gavel_get_prop_triangles(client, guard, null_mut(), 0, Some(&mut count)));
        assert_eq!(count.assume_init(), 36);
    }
}

#[test]
fn the_connection_outlasts_a_stall_and_then_reports_a_shutdown() {
    let server = yard_with(|config| config.limits.idle_timeout = IDLE_TIMEOUT);
    let (mut playing, mut loading) = (Player::spawned(&server), connect(&server, |_| {}).1);
    sleep(2 * IDLE_TIMEOUT);
    for player in [&mut playing, &mut loading] {
        player.until(|it| it.frame.pawn != 0);
        player.act(intent(c"Action.Move.Jump", 0));
    }
    server.stop().unwrap();
    playing.until(|it| it.frame.status == GAVEL_STATUS_CLOSED);
    assert_eq!(string(playing.frame.close_reason), "shutdown");
    assert_eq!(string(playing.get(gavel_get_match).game), "coop");
    // SAFETY: the struct is whole.
    let late =
        unsafe { gavel_give_intent(playing.client(), &intent(c"Action.Move.Jump", 0), None) };
    fails(late, GAVEL_ERROR_NOT_PLAYING, "not in a match");
}

#[test]
fn a_level_in_the_cache_folder_is_not_downloaded_again() {
    let (server, folder) = (yard(), tempfile::tempdir().unwrap());
    let path = CString::new(folder.path().join("my lévels").to_str().unwrap()).unwrap();
    for downloads in [1, 0] {
        let mut player = connect(&server, |it| it.cache_folder = path.as_ptr()).1;
        player.until(|it| it.frame.status == GAVEL_STATUS_PLAYING);
        assert_eq!(player.frame.new_game, 1);
        assert_eq!(player.get(gavel_get_stats).levels_downloaded, downloads);
        ok(player.poll());
        assert_eq!(player.frame.new_game, 0);
    }
}

#[test]
fn a_prompt_carries_the_intent_that_uses_its_prop() {
    let server = serve(coop("[{ at = [-12, 0, 8] }]", ""));
    let mut player = Player::spawned(&server);
    let hatch = player.id(GAVEL_TABLE_PROPS, c"hatch");
    player.until(|it| it.get(gavel_get_prompt).prop == hatch);
    let prompt = player.get(gavel_get_prompt);
    assert_eq!((prompt.blockers.count, prompt.hold), (0, -1.0));
    player.act(GavelIntent { action: prompt.action, subject: prompt.subject, ..sized() });
    player.until(|it| string(it.all(gavel_get_prop)[hatch as usize].state) == "Open");
}

#[test]
fn a_client_resumes_its_pawn_when_the_server_is_back() {
    let folder = tempfile::tempdir().unwrap();
    let start = |port| {
        serve_with(coop("[{ at = [0, 0, 8] }]", ""), |config| {
            config.listen.set_port(port);
            config.certificate = gavel_server::CertificateSource::Kept(folder.path().into());
            config.data_dir = Some(folder.path().into());
        })
    };
    let server = start(0);
    let (port, mut player) = (server.quic_addr().port(), Player::spawned(&server));
    let pawn = player.frame.pawn;
    server.stop().unwrap();
    player.until(|it| it.frame.status == GAVEL_STATUS_RESUMING);
    assert_eq!(string(player.frame.close_reason), "suspended");
    let _server = start(port);
    player.until(|it| it.frame.status == GAVEL_STATUS_PLAYING);
    assert_eq!(player.frame.new_game, 1);
    player.until(|it| it.frame.pawn != 0);
    assert_eq!(player.frame.pawn, pawn);
}
