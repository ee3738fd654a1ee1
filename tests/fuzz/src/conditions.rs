//! Conditions, one on each line. Those that load are then asked, and explained.

use gavel_protocol::{Command, Input, PlayerId, TickRate};
use gavel_sim::{Game, Join, Source, TickInput, World, defs::Verb};

const MAX_LINES: usize = 8;
pub(crate) const LEVEL: &str = "version = 1
bounds = { min = [-9, -1, -9], max = [9, 9, 9] }
box = [{ min = [-9, -1, -9], max = [9, 0, 9] }]
spawn = [{ at = [0, 0, 0] }]";
const GAME: &str = "version = 1
name = 'conditions'
mode = { kind = 'deathmatch', class = 'cleric' }
flag = { alarm = {}, met = { personal = true }, traitor = { secret = true } }
item.key = {}
prop.door = { at = [5, 0, 5], size = [1, 1, 1], state.Closed = {}, state.Open = { location = [0, 2, 0] } }
[class.cleric]
abilities = ['try']
attributes = { health = 9, max_health = 9, mana = 0, max_mana = 0, stamina = 9, max_stamina = 9 }
[ability.try]
step = [{ target = 'self', outcomes = [{ damage = 1 }] }]
";

pub(crate) fn run(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let lines = toml::Value::from(text.split('\n').take(MAX_LINES).collect::<Vec<_>>());
    let source = Source::embedded("swarm").expect("a shipped game").with_file("level.toml", LEVEL);
    let source = source.with_file("game.toml", format!("{GAME}requires = {lines}"));
    let loaded = Game::load(&source, TickRate::DEFAULT);
    loaded.diagnostics.iter().for_each(|it| drop(it.to_string()));
    let Some(game) = loaded.game else { return false };

    let (mut world, mut input, player) = (World::new(game, 1), TickInput::default(), PlayerId(1));
    input.joins.push(Join::new(player, "fuzz"));
    for _ in 0..4 {
        for notice in world.step(&input).to_vec() {
            drop(world.describe_notice(&notice));
        }
        input.clear();
        let life = world.life(player).unwrap_or_default();
        let mut command = Command::new(world.tick().next(), life, Input::default());
        command.intents.push(Verb::UseAbility.intent());
        command.intents[0].life = life;
        input.commands.push((player, command));
    }
    true
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "health < 40% && !(item.key || flag.alarm == 0)\n8 <= max.health",
        "?@door:Open || ?@door:!=Closed || ?@door:~Open\nflag.met != -0.5",
        "state.Crouching && class.cleric || !phase.InGame\nfalse || stamina >= 1",
    ];
    seeds.map(Into::into).into()
}
