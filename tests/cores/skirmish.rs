//! A small game of short matches, whose mage fills the air with projectiles and areas.

use gavel_client_sim::ClientConfig;
use gavel_protocol::EntityKind;
use gavel_server::core::CoreConfig;
use gavel_sim::{Source, World, defs::Verb};
use gavel_testkit::{Controller, Harness, Impairment, load, ms};

const GAME: &str = r#"
version = 1
name = "skirmish"
mode = { kind = "team_deathmatch", teams = ["red", "blue"], class = "scout", time_limit = 6, results = 1, forfeit_after = 6 }
interest = { spectator_delay = 0 }
drops = { cap = 1 }
slot.hand = { count = 2 }
weapon.stick = { slot = "hand", refire = 1, step = [], on_death = "drop" }
weapon.stone = { slot = "hand", refire = 1, step = [], on_death = "drop" }
area.mist = { radius = 1, duration = 30, outcomes = [{ damage = 1 }] }
projectile.spark = { speed = 0.5, lifetime = 30, step = [{ target = "character", outcomes = [{ damage = 1 }] }] }

[ability.barrage]
channel = 4
interval = 0.25
step = [
    { target = "projectile", projectile = "spark" },
    { target = "point", range = 2, outcomes = [{ area = "mist" }] },
]

[class.scout]
attributes = { health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }

[class.mage]
abilities = ["barrage"]
weapons = ["stick", "stone"]
attributes = { health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }

[class.barrel]
object = true
attributes = { health = 9, max_health = 9 }
"#;

const LEVEL: &str = "
version = 1
bounds = { min = [-30, -1, -30], max = [30, 8, 30] }
box = [{ min = [-30, -1, -30], max = [30, 0, 30] }]
spawn = [{ at = [-20, 0, 0] }, { at = [-10, 0, 0] }, { at = [10, 0, 0] }, { at = [20, 0, 0] }]
";

/// `more` is TOML that follows the game's own.
pub fn skirmish(more: &str) -> Harness {
    skirmish_of([GAME, more].concat())
}

/// The same game, with a first match that outlasts any test.
pub fn long_skirmish() -> Harness {
    skirmish_of(GAME.replace("time_limit = 6,", "time_limit = 600,"))
}

fn skirmish_of(game: String) -> Harness {
    let source = Source::embedded("swarm").unwrap().with_file("level.toml", LEVEL);
    let source = source.with_file("game.toml", game);
    Harness::new(World::new(load(&source), 1), CoreConfig::default())
}

/// Connects an idle client with these choices, and gives it time to join.
pub fn choose(room: &mut Harness, class: Option<&str>, spectator: bool) -> usize {
    let mut config = ClientConfig::new("chooser");
    (config.class, config.spectator) = (class.map(str::to_owned), spectator);
    let index = room.connect_as(config, Controller::idle(), Impairment::default());
    room.run(ms(400));
    index
}

/// Has a mage begin its barrage, and plays until that is well under way.
pub fn cast_barrage(room: &mut Harness, mage: usize) {
    let core = &mut room.peers[mage].core;
    let barrage = core.rules().unwrap().abilities().id("barrage").unwrap();
    core.give_intent(Verb::UseAbility.intent().with_subject(barrage.0)).unwrap();
    room.run(ms(700));
}

/// How many entities of this kind the client shows.
pub fn seen(room: &Harness, index: usize, kind: EntityKind) -> usize {
    room.peers[index].core.entities().iter().filter(|entity| entity.kind == kind).count()
}
