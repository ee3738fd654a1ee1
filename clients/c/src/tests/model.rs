//! Reading what a game declares for itself, and the prompt.

use std::{ffi::CStr, mem::MaybeUninit};

use gavel_server::Server;

use super::support::*;
use crate::{
    constants::*,
    control::*,
    error::*,
    game::*,
    values::*,
    view::{getters::*, story::*, variables::*, world::*},
};

const HILL: &str = r#"version = 1
    text.motto = "We hold it"
    rule = [{ action = "Action.Claim" }]
    entity.banner = {}
    event.claimed = { audience = "all", fields = { who = "player", where = "position", prize = "integer" } }

    [entity.hill]
    name = "The hill"
    size = [2, 1, 3]
    health = 50
    blocks = ["bodies"]
    meta = { model = "hill.glb" }

    [variable]
    holder = { type = "player" }
    claims = { type = "integer", on = "team" }
    motto = { type = "text", default = "motto" }
    wear = { type = "number", on = "entity", default = 2.5 }
    plan = { type = "integer", audience = "server" }

    [[action]]
    name = "Action.Claim"
    outcomes = [
        { var = "holder", to = "target" },
        { var = "claims", add = 2 },
        { emit = "claimed", with = { who = "target", where = [1, 2, 3], prize = 7 } },
        { spawn = "banner", attached = true },
    ]
"#;

fn hill() -> Server {
    let level = r#"entity = [{ kind = "hill", at = [0, 0, 2] }]"#;
    serve(coop("[{ at = [0, 0, 8] }]", level).with_file("hill.toml", HILL))
}

fn definition(player: &Player, table: u32, id: u32) -> GavelDefinition {
    let mut def = sized();
    // SAFETY: the struct is whole.
    ok(unsafe { gavel_get_definition(player.client(), table, id, &mut def) });
    def
}

fn variable(player: &Player, name: &CStr, holder: u32) -> Option<GavelValue> {
    let mut value = sized();
    // SAFETY: the name is a string, and the struct is whole.
    let result = unsafe { gavel_find_variable(player.client(), name.as_ptr(), holder, &mut value) };
    assert!([GAVEL_OK, GAVEL_ERROR_NOT_FOUND].contains(&result));
    (result == GAVEL_OK).then_some(value)
}

fn plain(player: &Player, name: &CStr) -> Option<GavelEntity> {
    let def = (GAVEL_ENTITY_PLAIN, player.id(GAVEL_TABLE_ENTITIES, name));
    player.all(gavel_get_entity).into_iter().find(|it| (it.kind, it.definition) == def)
}

fn claim(player: &Player) {
    // SAFETY: the struct is whole.
    ok(unsafe { gavel_give_intent(player.client(), &intent(c"Action.Claim", 0), None) });
}

#[test]
fn a_plain_entity_has_its_box_title_meta_and_parent() {
    let server = hill();
    let mut player = Player::spawned(&server);
    player.until(|it| plain(it, c"hill").is_some());
    let hill = plain(&player, c"hill").unwrap();
    assert_eq!((hill.extent, hill.health), (GavelVec3 { x: 2.0, y: 1.0, z: 3.0 }, 50));
    let def = definition(&player, hill.table, hill.definition);
    assert_eq!([def.title.text, def.meta].map(string), ["The hill", r#"{"model":"hill.glb"}"#]);
    assert_eq!((def.traits, hill.parent), (GAVEL_TRAIT_SOLID, 0));
    assert_eq!(variable(&player, c"wear", hill.id).unwrap().number, 2.5);

    claim(&player);
    player.until(|it| plain(it, c"banner").is_some());
    let banner = plain(&player, c"banner").unwrap();
    assert_eq!((banner.parent, banner.owner), (player.frame.pawn, player.frame.player));
    assert_eq!(string(definition(&player, banner.table, banner.definition).meta), "");
}

#[test]
fn variables_and_a_games_event_are_read_by_name() {
    let server = hill();
    let mut player = Player::spawned(&server);
    assert!(variable(&player, c"holder", 0).is_none() && variable(&player, c"plan", 0).is_none());
    let motto = variable(&player, c"motto", 0).unwrap().text;
    assert_eq!([motto.key, motto.text].map(string), ["text.motto", "We hold it"]);

    claim(&player);
    let event = player.event(|it| it.kind == GAVEL_EVENT_GAME);
    assert_eq!(event.definition, player.id(GAVEL_TABLE_EVENTS, c"claimed"));
    let fields = &player.all(gavel_get_field)[event.fields.first as usize..];
    let fields = &fields[..event.fields.count as usize];
    let words = |it: &GavelValue| [it.name, it.kind, it.text.text].map(string).join(" ");
    assert_eq!(
        fields.iter().map(words).collect::<Vec<_>>(),
        ["name name claimed", "who player Zoë", "where position [1, 2, 3]", "prize integer 7"]
    );
    assert_eq!((fields[2].position.z, fields[3].number), (3.0, 7.0));

    player.until(|it| variable(it, c"holder", 0).is_some());
    assert_eq!(variable(&player, c"holder", 0).unwrap().number, f64::from(player.frame.player));
    player.until(|it| variable(it, c"claims", 0).unwrap().number == 2.0);
    let listed = player.all(gavel_get_variable);
    assert_eq!(listed.len(), player.frame.variable_count as usize);
    let claims = listed.iter().find(|it| string(it.name) == "claims").unwrap();
    assert_eq!((string(claims.holder_kind).as_str(), claims.holder), ("team", 0));
    assert_eq!(player.panel(GAVEL_PANEL_HUD)["vitals"]["bars"][0]["key"], "health");
    assert_eq!(player.panel(GAVEL_PANEL_SCOREBOARD)["groups"][0]["rows"][0]["name"], "Zoë");
}

#[test]
fn an_effect_past_the_bit_array_is_among_the_entitys_ids() {
    let marks: String =
        (0..200).map(|it| format!("effect.mark_{it:03}.endless = true\n")).collect();
    let action = "rule = [{ action = 'Action.Claim' }]
        action = [{ name = 'Action.Claim', outcomes = [{ apply = 'mark_199' }] }]";
    let marks = format!("version = 1\n{marks}{action}");
    let server = serve(coop("[{ at = [0, 0, 8] }]", "").with_file("marks.toml", marks));
    let mut player = Player::spawned(&server);
    let mark = player.id(GAVEL_TABLE_EFFECTS, c"mark_199");
    assert!(mark >= 128);
    claim(&player);
    player.until(|it| {
        let entities = it.all(gavel_get_entity);
        let index = entities.iter().position(|one| one.id == it.frame.pawn).unwrap();
        assert_eq!(string(entities[index].hands), "ready");
        let (mut ids, mut count) = ([GAVEL_NONE; 8], MaybeUninit::uninit());
        let (index, table, room) = (index as u32, GAVEL_TABLE_EFFECTS, ids.as_mut_ptr());
        // SAFETY: the array has the stated length.
        ok(unsafe { gavel_get_entity_ids(it.client(), index, table, room, 8, Some(&mut count)) });
        ids.contains(&mark)
    });
}

#[test]
fn the_prompt_offers_a_conversation_and_a_thing_on_the_ground_with_what_blocks_it() {
    let ask = |player: &mut Player, interaction: &str| {
        player.until(|it| string(it.get(gavel_get_prompt).interaction) == interaction);
        let GavelPrompt { action, subject, target, text, object, blockers, .. } =
            player.get(gavel_get_prompt);
        let blocker = player.all(gavel_get_blocker).get(blockers.first as usize).map(|it| it.kind);
        let words = [text.text, object.text, blocker.unwrap_or_default()].map(string);
        (words, player.ask(GavelIntent { action, subject, target, ..sized() }).kind)
    };
    let server = serve(coop("[{ at = [2.2, 0, -7.5] }]", ""));
    let (words, answer) = ask(&mut Player::spawned(&server), "talk");
    assert_eq!((words.join(" ").as_str(), answer), ("Talk Guard ", GAVEL_EVENT_ACCEPTED));

    let level = r#"spawner = [{ loose = ["block"], at = [0, 0, 7], cap = 1 }]"#;
    let block = "version = 1\nloose.block = { name = 'Block', weight = 900 }";
    let server = serve(coop("[{ at = [0, 0, 8] }]", level).with_file("block.toml", block));
    let (words, answer) = ask(&mut Player::spawned(&server), "lift");
    assert_eq!((words.join(" ").as_str(), answer), ("Lift Block weight", GAVEL_EVENT_REFUSED));
}

#[test]
fn every_table_has_a_number() {
    let source = coop("[{ at = [0, 0, 8] }]", "");
    let game = gavel_sim::Game::load(&source, Default::default()).into_game().unwrap();
    for (name, _) in game.rules().definition_tables() {
        assert_ne!(table_number(name), GAVEL_NONE, "{name}");
    }
}

#[test]
fn a_modes_round_menu_and_counter_are_read_and_a_choice_is_taken() {
    let source = gavel_sim::Source::embedded("heroes").unwrap();
    let manifest = "version = 1\nname = 'shop'\nextends = 'arena'\n[mode]
        script = 'modes/bomb.luau'\nlevel = 'levels/market.toml'\nteams = ['red', 'blue']
        rounds = { freeze = 600 }
        settings.pay = { start = 800, most = 9000 }
        settings.shop = [{ weapon = 'grenade', price = 300 }, { weapon = 'smg', price = 1200 }]";
    let server = serve(source.with_file("game.toml", manifest));
    let mut player = Player::spawned(&server);
    let widget = |player: &Player, name: &str| {
        player.all(gavel_get_widget).into_iter().find(|it| string(it.name) == name)
    };
    player.until(|it| widget(it, "shop").is_some());
    let standing = player.get(gavel_get_match);
    assert_eq!((standing.round, &*string(standing.round_stage)), (1, "freeze"));

    let [open, locked] = player.all(gavel_get_menu_choice)[..] else { panic!("two choices") };
    assert_eq!((open.blockers.count, locked.blockers.count), (0, 1));
    assert_eq!([open.label.text.text, open.note.text.text].map(string), ["Grenade", "$300"]);
    let price = player.all(gavel_get_field)[open.note.values.first as usize];
    assert_eq!((&*string(price.name), price.number), ("price", 300.0));
    player.act(GavelIntent { detail: open.detail, ..intent(c"Action.Menu.Choose", open.subject) });
    player.until(|it| widget(it, "wallet").is_some_and(|it| it.value == 500.0));
}
