//! `World::inspect`.

use gavel_protocol::{ClassId, EntityId, Life, MatchStage, PlayerId, TickRate};
use gavel_sim::{Directive, Game, Join, Spawn, Stage, TickInput, World, defs::Prefab};
use glam::Vec3;

use crate::runner::{DUEL, fails, source};

#[test]
fn it_has_everything_about_a_character_by_name() {
    let failure = fails(
        DUEL,
        "{ who = 'ann', use = 'bolt', apply = ['plate', 'plate', 'poison'] },
        { time = 0.5, who = 'ann', do = 'fire' },
        { time = 1, who = 'ann', use = 'ward', place = { pickup = 'health', at = [0, 0, 0] } },
        { time = 1.5, who = 'ann', apply = 'protection', expect = { alive = false } },",
    );
    let ann = &failure.inspections[0];
    assert_eq!((ann.owner, ann.life, ann.alive), (Some(PlayerId(1)), Life(1), true));
    assert_eq!((&*ann.class, ann.team.as_deref()), ("mage", Some("red")));
    assert!(ann.states.contains(&"Casting".into()) && ann.tags.contains(&"Invincible".into()));
    let attribute = |name| ann.attributes.iter().find(|it| it.name == name).unwrap();
    let (mana, armour) = (attribute("mana"), attribute("armour"));
    assert_eq!((mana.base, mana.value, mana.maximum), (100.0, 70.0, Some(100.0)));
    assert_eq!((armour.base, armour.value, armour.maximum), (0.0, 200.0, None));
    assert_eq!((&*ann.under_way[0].ability, ann.under_way[0].stage), ("ward", Stage::Channel));
    let shown = ann.to_string();
    for part in [
        "armour 200 (base 0; add 100 from plate x2)",
        "effects: plate x2, poison x1 (1.48 s left)",
        "bolt (ready in 0.75 s)",
        "rifle 4+7 (in hand), pistol 2+0",
        "1.25 s ago: ability_committed who=ann ability=bolt",
        "damaged who=bob by=ann cause=rifle amount=20",
        "collected who=ann pickup=health",
    ] {
        assert!(shown.contains(part), "no {part:?} in:\n{shown}");
    }
}

#[test]
fn it_remembers_a_death_in_the_next_life() {
    let failure = fails(
        DUEL,
        "{ who = 'bob', set = { health = 1 } }, { who = 'ann', do = 'fire' },
        { time = 2, who = 'bob', do = 'respawn', expect = { alive = false } },",
    );
    let bob = &failure.inspections[0];
    assert_eq!(bob.life, Life(2));
    assert_eq!(bob.recent.last().unwrap().event, "died who=bob by=ann cause=rifle");
}

#[test]
fn it_finds_a_player_a_pawn_or_a_character_that_nobody_owns() {
    let game = Game::load(&source(), TickRate::DEFAULT).into_game().unwrap();
    let class: ClassId = game.rules().classes().id("crate").unwrap();
    let (mut world, mut input) = (World::new(game, 0), TickInput::default());
    let mut watcher = Join::new(PlayerId(8), "eve");
    watcher.spectator = true;
    input.joins = vec![Join::new(PlayerId(7), "ann"), watcher];
    input.directives = vec![
        Directive::SetStage(MatchStage::Play),
        Directive::Place(Spawn::new(Prefab::Character(class), Vec3::ZERO)),
    ];
    world.step(&input);

    let ann = world.inspect(PlayerId(7)).unwrap();
    assert_eq!(world.inspect(ann.pawn.unwrap()).as_ref(), Some(&ann));
    let object = world.inspect(EntityId(1)).unwrap();
    assert_eq!((&*object.name, object.owner), ("crate #1", None));
    assert_eq!(world.inspect(PlayerId(8)).unwrap().pawn, None);
    assert_eq!((world.inspect(PlayerId(9)), world.inspect(EntityId(99))), (None, None));
}
