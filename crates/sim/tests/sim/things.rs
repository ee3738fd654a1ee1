//! Players who grab, throw, discard, die and leave at random lose and copy no object.

use gavel_protocol::{Angle, Command, EntityKind, Event, Input, Life, PlayerId};
use gavel_sim::{
    Directive, Join, Source, TickInput, World,
    defs::{HEALTH, Verb},
};
use gavel_testkit::load;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

const LEVEL: &str = r#"version = 1
bounds = { min = [-3, -1, -3], max = [3, 9, 3] }
box = [{ min = [-3, -1, -3], max = [3, 0, 3] }]
spawn = [{ at = [2, 0, 2] }, { at = [-2, 0, 2] }, { at = [2, 0, -2] }, { at = [-2, 0, -2] }]
spawner = [{ loose = ["brick", "keg"], at = [0, 0, 0], cap = 3 }]
pickup = [{ kind = "first_aid", at = [1, 0, 1] }, { kind = "kit_bag", at = [0, 0, 1] }]
"#;
const GAME: &str = r#"version = 1
name = "yard"
extends = "arena"
mode = { kind = "deathmatch", min_players = 1, respawn_delay = 0.2, respawn_forced = 0.2 }
"#;
const VERBS: &[Verb] = &[
    Verb::Grab,
    Verb::Grab,
    Verb::Drop,
    Verb::AimThrowable,
    Verb::Throw,
    Verb::PickUp,
    Verb::OpenInventory,
    Verb::CloseInventory,
    Verb::CloseInventory,
    Verb::DiscardItem,
    Verb::EquipItem,
    Verb::UseItem,
];

#[test]
fn an_object_is_always_in_exactly_one_place() {
    let source = Source::embedded("swarm").unwrap();
    let game = load(&source.with_file("game.toml", GAME).with_file("level.toml", LEVEL));
    let (mut world, mut rng) = (World::new(game.clone(), 1), Pcg32::seed_from_u64(1));
    let (mut entities, mut grabs, mut throws) = (Vec::new(), 0, 0);
    for _ in 0..4000 {
        let mut input = TickInput::default();
        for player in (1..=4).map(PlayerId) {
            match rng.random_range(0..600) {
                0 => input.leaves.push(player),
                1 => input.directives.push(Directive::SetPool { player, pool: HEALTH, value: 0.0 }),
                _ => input.joins.push(Join::new(player, "porter")),
            }
            let look = Input::looking(Angle::from(rng.random::<u16>()), Angle::default());
            let life = world.life(player).unwrap_or(Life(0));
            let mut command = Command::new(world.tick().next(), life, look.moving(127, 0));
            while command.intents.len() < 4 && rng.random_ratio(1, 5) {
                let mut intent = VERBS.choose(&mut rng).unwrap().intent();
                (intent.life, intent.subject) = (life, rng.random_range(0..7));
                command.intents.push(intent);
            }
            input.commands.push((player, command));
        }
        for notice in world.step(&input) {
            grabs += u32::from(matches!(notice.event, Event::Grabbed { .. }));
            throws += u32::from(matches!(notice.event, Event::LetGo { thrown: true, .. }));
        }
        world.entities(&mut entities);
        let places = entities.iter().filter(|it| it.kind == EntityKind::Loose);
        assert_eq!(places.count(), 3, "at {:?}", world.tick());
        for own in (1..=4).filter_map(|player| world.player_state(PlayerId(player))) {
            assert!(own.equipment(game.rules()).all(|(item, _)| own.count(item) > 0));
        }
    }
    assert!(grabs > 20 && throws > 3, "{grabs} grabs and {throws} throws");
    assert_eq!(World::load(game, &world.save()).unwrap().hash(), world.hash());
}
