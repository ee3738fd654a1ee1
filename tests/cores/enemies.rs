//! Enemies that think in the server, around one player who only does as a test says.

use std::sync::Arc;

use gavel_ai::NavMesh;
use gavel_protocol::{Command, EntityId, Event, Input, Intent, PlayerId, TickRate};
use gavel_server::core::Brains;
use gavel_sim::{Audience, Directive, Game, Join, Reload, Source, TickInput, World, defs::Verb};
use gavel_testkit::{Rig, load};
use glam::Vec3;

const ANN: PlayerId = PlayerId(1);
const HZ: usize = 60;

/// A floor, a wall along z = 6, and a locker. The player begins behind the wall.
const LEVEL: &str = "version = 1
bounds = { min = [-12, -1, -12], max = [12, 6, 12] }
box = [{ min = [-12, -1, -12], max = [12, 0, 12] }, { min = [-12, 0, 6], max = [12, 6, 6.5] }]
spawn = [{ at = [0, 0, 9] }]
";
const GAME: &str = "version = 1
name = 'den'
extends = 'arena'
mode = { kind = 'coop', teams = ['party'], enemy_teams = ['pack'], class = 'gunslinger' }
flag = { alarm = {}, beaten = {} }
prop.locker = { at = [0, 0, -4], size = [1, 2, 1], hide = true }

[class.wolf]
playable = false
mind = 'hunter'
weapons = ['revolver']
attributes = { health = 30, max_health = 30, mana = 0, max_mana = 0, stamina = 99, max_stamina = 99 }

# It stands, sees all round, and only shoots or goes to look.
[mind.turret]
extends = 'hunter'
senses.field_of_view = 360
goal.patrol = false
";

fn source(spawners: &str, more: &str) -> Source {
    let coop = Source::embedded("coop").unwrap();
    let others = ["props.toml", "story.toml", "enemies.toml"];
    let blank = others.iter().fold(coop, |it, path| it.with_file(path, "version = 1"));
    blank
        .with_file("game.toml", format!("{GAME}{more}"))
        .with_file("level.toml", format!("{LEVEL}spawner = [{spawners}]"))
}

fn wolf(keys: &str) -> String {
    format!("{{ characters = ['wolf'], team = 'pack', at = [0, 0, 2], {keys} }}")
}

struct Den {
    rig: Rig,
    brains: Brains,
    inputs: Vec<TickInput>,
}

impl Den {
    fn new(keys: &str, more: &str) -> Self {
        Self::of(&source(&wolf(keys), more))
    }

    fn of(source: &Source) -> Self {
        let game = load(source);
        let nav = Arc::new(NavMesh::bake(game.rules(), |_, _| {}));
        let (rig, brains) = (Rig::empty(game, 1), Brains::new(1, Some(nav)));
        let mut den = Self { rig, brains, inputs: Vec::new() };
        den.rig.join(ANN);
        den.run(5);
        den
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.brains.think(&self.rig.world, &mut self.rig.next);
            self.rig.run(1);
            self.inputs.push(self.rig.last.clone());
        }
    }

    fn put(&mut self, x: f32, z: f32) {
        self.rig.put(ANN, x, z, 0.0);
        self.run(1);
    }

    fn ask(&mut self, intent: Intent) {
        self.rig.give(ANN, intent);
        self.run(1);
    }

    fn raise_the_alarm(&mut self) {
        self.rig.set_flag("alarm", 1);
        self.run(2);
    }

    fn shots(&self) -> usize {
        self.rig.count(|it| matches!(it, Event::Traced { who, .. } if who.player.is_none()))
    }

    fn enemies(&self) -> Vec<EntityId> {
        self.rig.world.enemies().map(|(entity, _)| entity).collect()
    }

    fn goal(&self) -> Option<String> {
        Some(self.brains.inspect(&self.rig.world, self.enemies()[0])?.intention?.goal)
    }
}

#[test]
fn an_enemy_fights_only_what_it_can_see_and_says_so_when_inspected() {
    let mut den = Den::new("mind = 'turret'", "");
    den.run(2 * HZ);
    assert_eq!((den.shots(), den.goal()), (0, None), "she is behind the wall");
    den.put(5.0, -5.0);
    den.run(5 * HZ / 4);
    assert!(
        den.rig.count(|it| matches!(it, Event::Damaged { victim, .. } if victim.player.is_some()))
            > 0
    );
    let inspection = den.brains.inspect(&den.rig.world, den.enemies()[0]).unwrap().to_string();
    assert!(inspection.contains("\n  goal: kill\n  plan: attack"), "{inspection}");
}

#[test]
fn one_who_hides_is_not_seen_but_may_be_heard_to_breathe() {
    for (earshot, is_heard) in [(0.1, false), (20.0, true)] {
        let stealth = format!("version = 1\nbreath = {{ earshot = {earshot} }}");
        let game = source(&wolf("mind = 'turret', when = 'flag.alarm'"), "");
        let mut den = Den::of(&game.with_file("stealth.toml", stealth));
        den.put(0.0, -5.0);
        let rules = Arc::clone(den.rig.world.game().rules());
        den.ask(Verb::Hide.intent().with_subject(rules.props().id("locker").unwrap().0));
        den.run(HZ);
        assert!(den.rig.world.character(ANN).unwrap().is_hidden());
        den.raise_the_alarm();
        let mut goals = Vec::new();
        for _ in 0..20 {
            den.run(HZ / 4);
            goals.extend(den.goal());
        }
        assert_eq!((den.shots(), goals.is_empty()), (0, !is_heard), "{goals:?}");
        assert!(goals.iter().all(|goal| goal == "investigate"), "{goals:?}");
    }
}

#[test]
fn an_enemy_passes_the_gates_that_a_player_does() {
    let mut den = Den::new("mind = 'hunter'", "");
    let phase = den.rig.world.game().rules().phases().id("Cutscene").unwrap();
    den.put(0.0, -3.0);
    den.rig.next.directives.push(Directive::SetPhase(phase));
    den.run(HZ / 2);
    let place = |den: &Den| den.rig.world.enemies().next().unwrap().1.character.position();
    let before = place(&den);
    for _ in 0..HZ {
        let (entity, tick) = (den.enemies()[0], den.rig.world.tick().next());
        let life = den.rig.world.enemies().next().unwrap().1.character.life();
        let mut forced = Command::new(tick, life, Input::default().moving(127, 0));
        forced.intents.push(Verb::Fire.intent());
        forced.intents[0].life = life;
        den.rig.next.enemy_commands.push((entity, forced));
        den.run(1);
        let mut told =
            den.rig.world.notices().iter().filter(|it| it.audience == Audience::Itself(entity));
        assert!(told.any(|it| matches!(it.event, Event::Refused { .. })));
    }
    assert_eq!((place(&den), den.shots()), (before, 0));
}

#[test]
fn a_match_replays_from_its_inputs_with_no_brain() {
    let mut den = Den::new("cap = 3, area = [8, 0, 4]", "");
    den.rig.next.joins.push(Join::bot(PlayerId(2)));
    den.put(5.0, -5.0);
    den.run(5 * HZ);
    assert!(den.shots() > 0);
    let replay = |inputs: &[TickInput]| {
        let mut world = World::new(Arc::clone(den.rig.world.game()), 1);
        inputs.iter().for_each(|input| _ = world.step(input));
        world.hash()
    };
    assert_eq!(replay(&den.inputs), den.rig.world.hash());
    let mut without = den.inputs.clone();
    without.iter_mut().for_each(|input| input.enemy_commands.clear());
    assert_ne!(replay(&without), den.rig.world.hash());
}

#[test]
fn a_wave_waits_for_its_flag_reuses_brains_and_is_cleared_by_its_last_death() {
    let keys = "when = 'flag.alarm', cap = 2, total = 5, interval = 0.1, area = [8, 0, 4], \
                cleared = [{ flag = 'beaten', add = 1 }]";
    let pit = "[prop.pit]\nat = [0, 0, -3]\nsize = [24, 1, 17]\nsolid = false
        touch = { when = 'class.wolf', outcomes = [{ damage = 100 }] }";
    let mut den = Den::new(keys, pit);
    den.run(HZ);
    assert_eq!((den.enemies().len(), den.brains.pooled()), (0, 0));
    den.raise_the_alarm();
    let deaths = |den: &Den| den.rig.count(|it| matches!(it, Event::Died { .. }));
    for _ in 0..12 * HZ {
        assert_eq!(den.rig.flag("beaten"), i32::from(deaths(&den) == 5));
        den.run(1);
    }
    assert_eq!((deaths(&den), den.rig.flag("beaten"), den.brains.pooled()), (5, 1, 2));
}

#[test]
fn a_reused_brain_has_forgotten_its_last_life() {
    let trap = "[prop.trap]\nat = [0, 0, -3]\nsize = [24, 1, 17]\nsolid = false
        touch = { repeat = 0.1, when = 'class.wolf && flag.alarm', outcomes = [{ flag = 'alarm', to = 0 }, { damage = 100 }] }";
    let mut den = Den::new("mind = 'turret', interval = 0.1", trap);
    den.put(5.0, -5.0);
    den.run(HZ / 3);
    den.put(0.0, 9.0);
    let first = den.enemies();
    assert_eq!(den.goal().as_deref(), Some("kill"));
    den.raise_the_alarm();
    den.run(4 * HZ);
    assert_ne!(den.enemies(), first);
    assert_eq!((den.brains.pooled(), den.goal()), (1, None));
}

#[test]
fn a_reload_gives_an_enemy_its_edited_mind() {
    let mut den = Den::new("mind = 'turret'", "");
    den.run(HZ);
    let before = (den.enemies(), den.goal());
    let edited = source(&wolf("mind = 'hunter'"), "");
    den.rig.next.reload = Some(Reload::new(&edited, load(&edited)));
    den.run(HZ / 2);
    assert_eq!((before.1, den.goal(), den.enemies()), (None, Some("patrol".into()), before.0));
}

#[test]
fn waves_and_teams_that_cannot_work_are_refused() {
    let cases = [
        ("characters = ['wolf'], total = 3", "makes only its first 1"),
        ("characters = ['wolf'], interval = 1, cleared = [{ flag = 'beaten' }]", "never cleared"),
        ("characters = ['wolf'], mind = 'huntr'", "hunter"),
        ("pickups = ['health'], mind = 'hunter'", "only `characters`"),
    ];
    let error =
        |it: &Source| Game::load(it, TickRate::DEFAULT).into_game().unwrap_err().to_string();
    for (keys, words) in cases {
        let error = error(&source(&format!("{{ at = [0, 0, 0], {keys} }}"), ""));
        assert!(error.contains(words), "{error}");
    }
    let level = LEVEL.replace("9] }", "9] }, { at = [1, 0, 9], team = 'pack' }");
    assert!(error(&source("", "").with_file("level.toml", level)).contains("an enemies' team"));
    let game = GAME.replace("['pack']", "['party']");
    assert!(error(&source("", "").with_file("game.toml", game)).contains("players' `teams`"));
}

#[test]
fn coops_sentries_patrol_past_one_who_keeps_her_distance_and_the_wave_finds_her() {
    let mut den = Den::of(&Source::embedded("coop").unwrap());
    den.run(HZ);
    let places = |den: &Den| -> Vec<Vec3> {
        den.rig.world.enemies().map(|(_, it)| it.character.position()).collect()
    };
    let (posts, mut furthest) = (places(&den), [0.0_f32; 2]);
    den.put(14.0, -12.0);
    for _ in 0..12 {
        den.run(HZ);
        for (index, at) in places(&den).into_iter().enumerate() {
            furthest[index] = furthest[index].max(at.distance(posts[index]));
        }
    }
    assert!(furthest.iter().all(|metres| (1.0..10.0).contains(metres)), "{furthest:?}");
    assert_eq!(den.shots(), 0);

    den.rig.set_flag("lift_unlocked", 1);
    den.run(8 * HZ);
    let is_a_blow = |it: &Event| matches!(it, Event::Damaged { instigator: Some(by), .. } if by.player.is_none());
    assert!(den.rig.count(is_a_blow) > 0);
}

#[test]
fn an_enemy_that_is_refused_plans_another_way_at_once() {
    let herald = "[mind.herald]
        fact.alarmed = 'flag.alarm'
        goal.warn = { priority = 1, wants = 'alarmed' }
        action.shout = { ask = 'Action.Shout', gives = 'alarmed', retry = 30 }
        action.ring = { ask = 'Action.Interact.Instant', prop = 'bell', gives = 'alarmed', cost = 5 }
        [prop.bell]\nat = [8, 0, 0]\nsize = [0.5, 1.5, 0.5]\nuse.outcomes = [{ flag = 'alarm' }]
        [[rule]]\naction = 'Action.Shout'
        [[action]]\nname = 'Action.Shout'\ncost = { mana = 10 }\noutcomes = [{ flag = 'alarm' }]";
    let mut den = Den::new("mind = 'herald'", herald);
    let refusals = |den: &Den| den.rig.count(|it| matches!(it, Event::Refused { .. }));
    let plan =
        |den: &Den| den.brains.inspect(&den.rig.world, den.enemies()[0]).unwrap().to_string();
    let refused = (0..HZ).find(|_| {
        den.run(1);
        refusals(&den) > 0
    });
    assert!(refused.is_some() && plan(&den).contains("plan: shout"), "{}", plan(&den));
    // Sooner than it would notice that the shout had no effect.
    den.run(3);
    assert!(plan(&den).contains("plan: ring"), "{}", plan(&den));
    den.run(4 * HZ);
    assert_eq!((den.rig.flag("alarm"), refusals(&den)), (1, 1));
}
