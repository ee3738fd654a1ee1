//! A mode that calls the whole game API at random, among monkeys.

use gavel_protocol::{
    AbilityId, Angle, AreaId, ClassId, EffectId, EntityDefId, EntityId, Event, GameEventId, Holder,
    ItemId, LooseId, PickupId, PlayerId, StateId, TeamId, Tick, TickRate, Value, VariableId,
    WeaponId,
};
use gavel_sim::{
    Death, Game, Match, Mode, Modes, Query, Reload, Settings, Spawn, World,
    defs::{HEALTH, Prefab, Verb},
};
use gavel_testkit::invariants::WorldInvariants;
use glam::Vec3;
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use crate::{
    game::edited,
    invariants::seeds,
    monkey::{BRAWL, Monkeys, brawl_source},
};

const MODEL: &str = "version = 1
item.coin.stack = 5
loose.stone.weight = 1
journal.note.text = 'Hi.'
rule = [{ action = 'Action.Meddle' }]
action = [{ name = 'Action.Meddle', handler = 'meddle', outcomes = [{ var = 'mine', add = 1 }, { spawn = 'smoke', attached = true }] }]
event.ping.fields = { who = 'entity' }
variable.mine = { type = 'integer', on = 'player' }
variable.its = { type = 'integer', on = 'entity' }
variable.ours = { type = 'entity', on = 'team', audience = 'team' }
entity.smoke = { size = [2, 2, 2], blocks = ['bodies', 'sight'], lifetime = 0.5 }

[entity.wall]
health = 9
blocks = ['bodies', 'shots']
on_destroyed = [
    { area = 'cloud' }, { spawn = 'smoke', attached = true }, { give = 'coin' }, { journal = 'note' },
    { emit = 'ping', with = { who = 'target' } }, { apply = 'rage' }, { revive = 1 },
]";

#[derive(Serialize, Deserialize)]
struct Meddler;

impl Mode for Meddler {
    fn new(_: &Settings) -> Self {
        Self
    }

    fn on_tick(&mut self, game: &mut Match) {
        meddle(game, None);
    }

    fn on_death(&mut self, game: &mut Match, death: &Death) {
        meddle(game, Some(death.victim));
    }
}

/// Makes one call, whose arguments are now and then unsound.
fn meddle(game: &mut Match, favourite: Option<PlayerId>) {
    let rng = &mut Pcg32::seed_from_u64(game.random().to_bits().into());
    let players: Vec<_> = game.players().map(|(it, _)| it.id).chain([PlayerId(0)]).collect();
    let player = favourite.filter(|_| rng.random()).unwrap_or(*players.choose(rng).unwrap());
    let all: Vec<_> = game.find(Query::default()).map(|it| it.id).chain([EntityId(7000)]).collect();
    let [entity, other] = [(); 2].map(|()| *all.choose(rng).unwrap());
    let mut number = || match rng.random_range(0..30) {
        0 => *[f32::NAN, f32::INFINITY, f32::MAX, -1e20].choose(rng).unwrap(),
        _ => rng.random_range(-8.0..8.0),
    };
    let (at, amount) = (Vec3::new(number(), number().abs() / 8.0, number()), number() * 9.0);
    let (few, many, yaw) =
        (rng.random_range(0..3), rng.random_range(0..40), Angle::from(rng.random::<u16>()));
    let prefabs = [
        Prefab::Plain(EntityDefId(few)),
        Prefab::Plain(EntityDefId(few)),
        Prefab::Character(ClassId(many / 4)),
        Prefab::Pickup(PickupId(few)),
        Prefab::Weapon(WeaponId(many / 4)),
        Prefab::Stack(ItemId(few), many),
        Prefab::Loose(LooseId(few)),
        Prefab::Area(AreaId(few)),
    ];
    let spawn = Spawn { owner: Some(player), ..Spawn::new(*prefabs.choose(rng).unwrap(), at) };
    let holder = *[Holder::Team(TeamId(few)), player.into(), entity.into()].choose(rng).unwrap();
    let value = *[Value::Integer(rng.random()), Value::Entity(other)].choose(rng).unwrap();
    let _refusal = match rng.random_range(0..30) {
        0..4 => game.spawn(&spawn).map(drop),
        4 => game.remove(entity),
        5..8 => game.attach(entity, other, at / 8.0),
        8 => game.detach(entity),
        9 => game.move_to(entity, at, yaw),
        10 => game.damage(entity, amount, Some(player)),
        11 => game.heal(entity, amount, None),
        12 => game.set_pool(entity, HEALTH, amount),
        13 => game.kill(entity),
        14 => game.revive(player, amount),
        15 => game.revive(entity, amount),
        16 => game.enter_state(entity, StateId(many)),
        17 => game.give_weapon(entity, WeaponId(many / 4)),
        18 => game.take_weapon(entity, WeaponId(many / 4)),
        19 => game.give_ability(entity, AbilityId(many)),
        20 => game.take_ability(entity, AbilityId(many)),
        21 => game.set_class(player, ClassId(many / 8)),
        22 => game.set_team(player, TeamId(few)),
        23 => game.respawn_at(player, at, yaw),
        24 => game.set_entity_team(entity, Some(TeamId(few))),
        25 => game.emit(GameEventId(few), holder, &[Some(value)]),
        26 => return game.apply_effect(entity, EffectId(many / 3)),
        _ => game.set_variable(VariableId(few), holder, Some(value)),
    };
}

#[test]
fn no_call_breaks_the_world_and_a_copy_that_is_saved_on_every_tick_stays_equal() {
    let modes = Modes::default().with::<Meddler>("meddler").with_handler("meddle", |game, it| {
        meddle(game, Some(it.player));
        Ok(())
    });
    let source = brawl_source(&edited(BRAWL, "team_deathmatch", "meddler"));
    let versions = [MODEL.to_owned(), MODEL.replace("smoke", "zone").replace("'mine'", "'its'")]
        .map(|it| {
            let source = source.clone().with_file("model.toml", it);
            let game = Game::load_with(&source, TickRate::DEFAULT, &modes).into_game();
            (game.unwrap_or_else(|error| panic!("{error}")), source)
        });
    let (mut destroyed, mut changed) = (0, 0);
    for seed in seeds() {
        println!("seed {seed}");
        let (first_tick, first_entity) = (Tick(u32::MAX - 200), EntityId(u32::MAX - 99));
        let mut world = World::starting_at(versions[0].0.clone(), seed, first_tick, first_entity);
        let (mut monkeys, mut invariants) = (Monkeys::new(seed, 4), WorldInvariants::of(&world));
        invariants.has_own_code = true;
        for tick in 1..600 {
            let mut input = monkeys.next_input(&world);
            let meddle = world.game().rules().actions().id("Action.Meddle").unwrap();
            for intent in input.commands.iter_mut().flat_map(|(_, it)| &mut it.intents) {
                let keen =
                    [meddle, meddle, Verb::Grab.id()].get(usize::from(intent.seq.0 % 8)).copied();
                intent.action = keen.unwrap_or(intent.action);
            }
            let (game, source) = &versions[tick / 200 % 2];
            input.reload = (tick % 200 == 0).then(|| Reload::new(source, game.clone()));
            let mut copy = World::load(world.game().clone(), &world.save()).unwrap();
            assert_eq!(world.step(&input), copy.step(&input));
            assert_eq!(world.hash(), copy.hash());
            invariants.check(&world, &input).unwrap();
            for notice in world.notices() {
                destroyed += usize::from(matches!(notice.event, Event::Destroyed { .. }));
                changed += usize::from(matches!(notice.event, Event::VariableChanged { .. }));
            }
        }
    }
    assert!(destroyed > 0 && changed > 0, "{destroyed} and {changed}");
}
