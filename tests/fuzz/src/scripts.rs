//! Any text as a mode's script.

use gavel_protocol::{PlayerId, TickRate};
use gavel_sim::{Game, Join, Source, TickInput, World};

const GAME: &str = "version = 1
name = 'scripts'
mode = { script = 'mode.luau', teams = ['red', 'blue'], min_players = 1, warmup = 0 }
class.only.attributes = { health = 9, max_health = 9 }
entity.crate = { size = [1, 1, 1], health = 5, touch = 2 }
variable.count = { type = 'integer' }
text.hello = 'Hello, {who}'";

pub(crate) fn run(bytes: &[u8]) -> bool {
    let source = (Source::embedded("swarm").expect("a shipped game"))
        .with_file("level.toml", crate::conditions::LEVEL)
        .with_file("game.toml", GAME)
        .with_file("mode.luau", String::from_utf8_lossy(bytes));
    let loaded = Game::load_with(&source, TickRate::DEFAULT, &gavel_script::modes());
    loaded.diagnostics.iter().for_each(|it| drop(it.to_string()));
    let Some(game) = loaded.game else { return false };

    let (mut world, mut input) = (World::new(game.clone(), 1), TickInput::default());
    input.joins.extend([1, 2].map(|it| Join::new(PlayerId(it), "fuzz")));
    for _ in 0..3 {
        world.step(&input);
        input.clear();
    }
    assert!(world.status().number > 0, "the script has not been played");
    let mut twin = World::load(game, &world.save()).expect("it was just saved");
    input.leaves.push(PlayerId(1));
    world.step(&input);
    twin.step(&input);
    assert_eq!(world.hash(), twin.hash());
    true
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "return { on_tick = function() game.vars.count += 1 state.all = game.players() end }",
        "return { on_spawn = function(player)
            local box = game.spawn('crate', player.position, { team = player.team })
            box:attach(player, vector.create(0, 1, 0))
            hud.marker('box', { on = box, to = player, label = { 'hello', who = player } })
            game.every('hurt', 0, player)
        end, on_timer = function(_, player) player:damage(math.random(9)) end }",
        "return { on_leave = function(player) for _, it in game.find({}) do it:remove() end
            print(string.rep(player.name, 3)) game.end_match(game.teams[1]) end }",
    ];
    seeds.map(Into::into).into()
}
