//! A generated game that is at every limit at once, and one whose texts are as long as they may be.

use gavel_client_sim::ClientCore;
use gavel_protocol::{Event, Intent, Text, TickRate};
use gavel_server::core::CoreConfig;
use gavel_sim::{Game, LoadError, Source, World, defs::Verb};
use gavel_testkit::{Controller, Harness, Impairment, ms, secs};

use crate::{range::cast, resuming::holder};

const GAME: &str = r#"version = 1
name = "limits"
mode = { kind = "deathmatch" }
class.hero.attributes = { health = 100, max_health = 100 }"#;

const LEVEL: &str = "version = 1
bounds = { min = [-20, -1, -20], max = [20, 20, 20] }
box = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
spawn = [{ at = [-1, 0, 0] }, { at = [1, 0, 0] }]";

/// Of abilities, weapons and pools.
const MOST: usize = 64;

fn load(definitions: &str) -> Result<Harness, LoadError> {
    let game = format!("{GAME}\n{definitions}");
    let source = Source::embedded("swarm").unwrap().with_file("game.toml", game);
    let game = Game::load(&source.with_file("level.toml", LEVEL), TickRate::DEFAULT).into_game()?;
    Ok(Harness::new(World::new(game, 1), CoreConfig::default()))
}

fn each(count: usize, write: impl Fn(usize) -> String) -> String {
    (0..count).map(write).collect()
}

/// Each ability pays from a pool, and applies one of the last effects, with its state and its tag.
fn large_game() -> String {
    let own_pools = MOST - ["health", "mana", "stamina", "shield"].len();
    let list = |count, prefix| each(count, |n| format!("\"{prefix}{n}\","));
    let ability = |n| {
        let (seconds, pool, effect) = (1.0 + n as f32 / 20.0, n % own_pools, 999 - n);
        format!(
            "ability.a{n} = {{ cooldown = {seconds}, channel = 60, cost = {{ p{pool} = 9 }}, \
             step = [{{ target = \"self\", outcomes = [{{ apply = \"e{effect}\" }}] }}] }}\n"
        )
    };
    let state = |n| {
        let implies = if n < 200 { format!(", implies = [\"S{}\"]", n + 1) } else { String::new() };
        format!("state.S{n} = {{ layer = \"many\", while = \"granted\"{implies} }}\n")
    };
    [
        format!("tags = [{}]\n", list(1000, "T")),
        "layer.many = { exclusive = false }\n".to_owned(),
        format!("slot.many = {{ count = {MOST} }}\n"),
        "attribute.most = { default = 99 }\nattribute.flow = { default = 0.7 }\n".to_owned(),
        each(own_pools, |n| {
            format!("attribute.p{n} = {{ default = 50, max = \"most\", regen = \"flow\", regen_delay = 1 }}\n")
        }),
        each(1000, state),
        each(1000, |n| format!("effect.e{n} = {{ duration = 60, states = [\"S{n}\"], tags = [\"T{n}\"] }}\n")),
        each(MOST, ability),
        each(MOST, |n| {
            format!("weapon.w{n} = {{ slot = \"many\", equip = 0, refire = 4, magazine = 9, step = [] }}\n")
        }),
        format!("class.hero.abilities = [{}]\n", list(MOST, "a")),
        format!("class.hero.weapons = [{}]\n", list(MOST, "w")),
    ]
    .concat()
}

fn give(room: &mut Harness, peer: usize, intents: &[Intent]) {
    intents.iter().for_each(|&it| _ = room.peers[peer].core.give_intent(it).unwrap());
    room.run(ms(50));
}

#[track_caller]
fn assert_whole(client: &ClientCore) {
    let me = client.character().unwrap();
    let counts = [me.weapons().len(), me.activations().len(), me.effects().len()];
    assert_eq!((counts, me.tags().iter().count()), ([MOST; 3], MOST));
    assert!(me.weapons().iter().all(|it| it.magazine() == Some(8)));
    assert_eq!(client.stats().corrections, 0);
}

#[test]
fn a_character_at_every_limit_is_predicted_seen_and_resumed() {
    let mut room = load(&large_game()).unwrap_or_else(|error| panic!("{error}"));
    let link = Impairment { delay: ms(40), ..Impairment::default() };
    let me = room.connect_as(holder(1), Controller::idle(), link);
    room.run_until(secs(5), |it| it.peers[me].is_alive());
    room.run(secs(1));
    let rules = room.peers[me].core.rules().unwrap().clone();
    assert_eq!(rules.attributes().iter().filter(|(_, it)| it.pool.is_some()).count(), MOST);

    for n in (0..MOST).rev() {
        let weapon = rules.weapons().id(&format!("w{n}")).unwrap();
        give(&mut room, me, &[Verb::Equip.intent().with_subject(weapon.0), Verb::Fire.intent()]);
    }
    for n in (0..MOST).step_by(2) {
        let both = [n, n + 1].map(|n| cast(&room.peers[me].core, &format!("a{n}")));
        give(&mut room, me, &both);
    }
    room.run(ms(200));
    // Every pool refills on every tick, and cooldowns end from the front of their list.
    let before = room.peers[me].core.stats().payload_bytes;
    room.run(secs(1));
    let bytes = room.peers[me].core.stats().payload_bytes - before;
    assert!(bytes < 20_000, "{bytes} B/s");
    assert_eq!(room.peers[me].events.iter().find(|it| matches!(it, Event::Refused { .. })), None);
    assert_whole(&room.peers[me].core);
    room.assert_in_step(me);

    // Both of these start from no baseline.
    let (other, back) = (room.join(Controller::idle()), room.reconnect(me));
    room.run(secs(1));
    assert_whole(&room.peers[back].core);
    room.assert_in_step(other);
    let seen = room.peers[other].core.view().unwrap().get(room.pawn(back).id).unwrap();
    assert!(seen.effects.contains(rules.effects().id("e999").unwrap()));
    assert!(seen.states.contains(rules.states().id("S999").unwrap()));
}

/// Characters of three bytes, and of four.
fn long_text(length: usize) -> String {
    "門は朝まで閉じている𠮷".chars().cycle().take(length).collect()
}

fn wordy_game(text: &str) -> String {
    let requires = format!("{{ condition = \"health < 1\", reason = {text:?}, badge = {text:?} }}");
    let node = |n| {
        format!(
            "dialogue.d.node.n{n} = {{ label = {text:?}, text = \"-\", requires = {requires} }}\n"
        )
    };
    let outcomes = |first: usize| each(16, |n| format!("{{ journal = \"j{}\" }},", first + n));
    [
        "class.hero.abilities = [\"read\", \"never\"]\n".to_owned(),
        "prop.guard = { at = [0, 0, -2], reach = 9, dialogue = \"d\" }\ndialogue.d.start = \"gate\"\n".to_owned(),
        format!(
            "dialogue.d.node.gate = {{ text = {text:?}, choice = [{}{{ text = {text:?}, id = \"bye\", end = true }}] }}\n",
            each(15, |n| format!("{{ to = \"n{n}\" }},"))
        ),
        each(15, node),
        each(32, |n| format!("journal.j{n} = {{ name = {text:?}, text = {:?} }}\n", [text; 4])),
        format!(
            "ability.read.step = [{{ target = \"self\", outcomes = [{}] }}, {{ target = \"self\", outcomes = [{}] }}]\n",
            outcomes(0),
            outcomes(16)
        ),
        format!("ability.never = {{ requires = {requires} }}\n"),
    ]
    .concat()
}

#[test]
fn texts_of_a_thousand_characters_arrive_whole_wherever_they_travel() {
    let text = long_text(1000);
    let is_whole = |it: &Text| it.text == text;
    let mut room = load(&wordy_game(&text)).unwrap_or_else(|error| panic!("{error}"));
    let me = room.connect_as(holder(1), Controller::idle(), Impairment::default());
    room.run_until(secs(5), |it| it.peers[me].is_alive());

    let casts = ["never", "read"].map(|name| cast(&room.peers[me].core, name));
    give(&mut room, me, &casts);
    room.run(secs(2));
    let refusals = room.peers[me].count(|it| {
        matches!(it, Event::Refused { refusal, .. } if refusal.blockers[0].reason.as_ref().is_some_and(is_whole))
    });
    assert_eq!(refusals, 1);

    give(&mut room, me, &[Verb::StartDialogue.intent()]);
    room.run(secs(1));
    let step = room.peers[me].core.story().unwrap().dialogue.clone().unwrap();
    assert!(is_whole(&step.text) && step.choices.iter().all(|it| is_whole(&it.text)));
    let locks = step.choices.iter().flat_map(|it| &it.blockers);
    let words = locks.flat_map(|it| it.reason.iter().chain(it.badge.as_deref()));
    assert_eq!((step.choices.len(), words.filter(|it| is_whole(it)).count()), (16, 30));

    // The journal is told again in one tick, and is longer than a client may fall behind by.
    let back = room.reconnect(me);
    room.run(secs(2));
    assert!(32 * 5 * text.len() > CoreConfig::default().max_backlog);
    let journal = room.peers[back].core.player_state().unwrap().journal().all();
    let pages = journal.iter().flat_map(|it| it.paragraphs.iter().chain([&it.title]));
    assert_eq!(pages.filter(|it| is_whole(it)).count(), 32 * 5);
    room.assert_in_step(back);
}

#[test]
fn one_character_more_is_refused() {
    let game = format!("class.hero.name = {:?}", long_text(1001));
    let error = load(&game).err().unwrap().to_string();
    assert!(error.contains("at most 1000 characters"), "{error}");
}
