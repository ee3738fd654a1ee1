use std::sync::Arc;

use gavel_client_sim::{Hands, Stance};
use gavel_protocol::{
    Actor, ClassId, Direction, EntityId, EntityKind, EntityView, Event, TickRate,
};
use gavel_sim::{Game, Rules, Source};
use glam::{IVec3, Vec3};

use super::{
    cues::Pulse,
    happenings::Happening,
    looks::{Flight, Form, Role},
    props::Purpose,
    tone::SceneTone,
    *,
};

fn load(source: Source) -> Arc<Rules> {
    Game::load(&source, TickRate::default()).into_game().unwrap().rules().clone()
}

fn game(name: &str) -> Arc<Rules> {
    load(Source::embedded(name).unwrap())
}

/// Without its modes, which need scripts.
fn heroes() -> Arc<Rules> {
    let manifest = "version = 1\nname = 'a'\nextends = 'heroes'\n\
        mode = { kind = 'team_deathmatch', teams = ['red', 'blue'] }";
    load(Source::embedded("field").unwrap().with_file("game.toml", manifest))
}

#[test]
fn looks_follow_from_what_things_do() {
    let rules = game("coop");
    let class = |name| ClassLook::of(rules.classes().id(name).unwrap(), &rules);
    assert_eq!(
        ["gunslinger", "cleric", "amazonian", "crate", "brute"].map(|it| class(it).role),
        [Role::Shooter, Role::Healer, Role::Fighter, Role::Object, Role::Fighter]
    );
    assert!(class("brute").monster && !class("amazonian").monster);

    for (name, form) in [
        ("rifle", Form::Rifle),
        ("carbine", Form::Carbine),
        ("shotgun", Form::Shotgun),
        ("launcher", Form::Launcher),
        ("revolver", Form::Pistol),
        ("glaive", Form::Polearm),
        ("mace", Form::Club),
        ("grenade", Form::Bomb),
        ("sling", Form::Wand),
    ] {
        assert_eq!(Form::of(rules.weapons().id(name).unwrap(), &rules), form, "{name}");
    }

    let pickup = |name| PickupLook::of(rules.pickups().id(name).unwrap(), &rules).tone;
    assert_eq!(
        ["health", "mana", "ammo", "vest", "might", "haste"].map(pickup),
        [
            SceneTone::Heal,
            SceneTone::Mana,
            SceneTone::Ammo,
            SceneTone::Guard,
            SceneTone::Power,
            SceneTone::Haste
        ]
    );
    let effect = |name| SceneTone::of_effect(rules.effects().id(name).unwrap(), &rules);
    assert_eq!(
        ["burning", "crippled", "silenced", "warded", "invulnerable"].map(effect),
        [SceneTone::Harm, SceneTone::Hinder, SceneTone::Hinder, SceneTone::Guard, SceneTone::Guard]
    );
    let flight = |name| ProjectileLook::of(rules.projectiles().id(name).unwrap(), &rules).flight;
    assert_eq!(
        ["rocket", "grenade", "spear"].map(flight),
        [Flight::Rocket, Flight::Bomb, Flight::Spear]
    );
}

#[test]
fn a_trigger_is_drawn_only_if_it_moves_a_body_or_shines() {
    let props = r#"
        version = 1
        [prop]
        pad = { at = [0, 0, 20], solid = false, touch.outcomes = [{ launch = [0, 9, 0] }] }
        gate = { at = [3, 0, 20], solid = false, touch.outcomes = [{ teleport = [0, 0, 17] }] }
        trap = { at = [-3, 0, 20], solid = false, touch.outcomes = [{ damage = 1 }] }
        lamp = { at = [0, 0, 0], solid = false, state.On.cues = [{ light = 9 }], touch.outcomes = [{ damage = 1 }] }
        relay = { at = [0, 0, 0], solid = false, size = [0.01, 0.01, 0.01] }
    "#;
    let rules = load(Source::embedded("arena").unwrap().with_file("triggers.toml", props));
    let purpose = |name| PropLook::of(rules.props().id(name).unwrap(), &rules).purpose;
    assert_eq!(
        ["pad", "gate", "trap", "lamp", "relay", "lift_button"].map(purpose),
        [
            Purpose::JumpPad,
            Purpose::Teleporter,
            Purpose::Unseen,
            Purpose::Beam,
            Purpose::Unseen,
            Purpose::Usable
        ]
    );
}

#[test]
fn only_visible_matter_is_drawn() {
    let level = r#"
        version = 1
        bounds = { min = [-9, -1, -9], max = [9, 9, 9] }
        spawn = [{ at = [0, 0, 0] }]
        mesh = [{ vertices = [[-6, 0, -6], [0, 0, -6], [-3, 4, -6]], triangles = [[0, 1, 2]] }]
        box = [
            { min = [-9, -1, -9], max = [9, 0, 9] },
            { min = [2, 0, 2], max = [3, 1, 3], matter = "clip" },
            { min = [4, 0, 2], max = [5, 1, 3], matter = "sky" },
            { min = [6, 0, 2], max = [7, 1, 3], matter = "unseen" },
            { min = [2, 0, 5], max = [3, 1, 6], matter = "water" },
        ]
    "#;
    let rules = load(Source::embedded("arena").unwrap().with_file("level.toml", level));
    let LevelLook { solids, sheets, water, .. } = LevelLook::of(rules.level());
    assert_eq!([solids, sheets, water].map(|it| it.len() / 9), [12, 1, 12]);
}

#[test]
fn states_give_the_stance_and_the_hands() {
    let rules = game("arena");
    let ClassId(class) = rules.classes().id("cleric").unwrap();
    let holding = |states: &[&str]| {
        let mut view = EntityView::new(EntityId(1), EntityKind::Character, class, IVec3::ZERO);
        view.states = states.iter().map(|it| rules.states().id(it).unwrap()).collect();
        (view.health, view.weapon) = (1, rules.weapons().id("carbine"));
        (Stance::of(&view, &rules), Hands::of(&view, false, &rules))
    };
    assert_eq!(holding(&[]), (Stance::Standing, Hands::Ready));
    assert_eq!(holding(&["Crouching", "Sliding", "Aiming"]), (Stance::Sliding, Hands::Aiming));
    assert_eq!(holding(&["Crawling", "Reloading"]), (Stance::Prone, Hands::Reloading));
    assert_eq!(holding(&["Airborne", "Casting"]), (Stance::Airborne, Hands::Casting));
    assert_eq!(holding(&["KnockedDown", "Blocking"]), (Stance::Stunned, Hands::Blocking));
}

#[test]
fn a_cue_is_as_big_as_the_blast_that_it_comes_with() {
    let rules = game("arena");
    let shown = |name| {
        let cue = rules.cues().id(name).unwrap();
        Happening::of(
            &Event::Cue {
                cue,
                at: IVec3::ZERO,
                on: None,
                by: None,
                direction: None,
                surface: None,
                size: None,
            },
            &rules,
        )
        .unwrap()
    };
    assert!(matches!(shown("explosion"), Happening::Exploded { radius: 4.0..=5.0, .. }));
    assert_eq!(shown("blessing"), Happening::Flared { at: [0.0; 3], tone: SceneTone::Heal });
}

#[test]
fn heroes_look_like_what_they_do_or_what_their_meta_says() {
    let rules = heroes();
    for (name, role) in [
        ("engineer", Role::Builder),
        ("shaman", Role::Summoner),
        ("phantom", Role::Rogue),
        ("trooper", Role::Flier),
        ("brute", Role::Bruiser),
        ("ranger", Role::Archer),
        ("gunslinger", Role::Shooter),
        ("turret", Role::Turret),
        ("wolf", Role::Beast),
    ] {
        assert_eq!(ClassLook::of(rules.classes().id(name).unwrap(), &rules).role, role, "{name}");
    }
    let flight = |name| ProjectileLook::of(rules.projectiles().id(name).unwrap(), &rules).flight;
    assert_eq!(
        ["arrow", "missile", "hook"].map(flight),
        [Flight::Arrow, Flight::Missile, Flight::Hook]
    );
}

#[test]
fn a_shape_that_the_page_does_not_know_is_ignored() {
    let walls = r#"
        version = 1
        entity.veil = { blocks = ["sight"], meta = { shape = "cloud" } }
        entity.wall = { blocks = ["sight"], meta = { shape = "wall.glb" } }
        entity.zone = { meta = { shape = 3 } }
    "#;
    let rules = load(Source::embedded("arena").unwrap().with_file("walls.toml", walls));
    let fixture = |name| Fixture::of(rules.entities().id(name).unwrap(), &rules);
    assert_eq!(
        ["veil", "wall", "zone"].map(fixture),
        [Fixture::Cloud, Fixture::Block, Fixture::Field]
    );
}

#[test]
fn a_cue_on_its_user_is_shown_by_its_size_and_its_steps() {
    let rules = heroes();
    let shown = |name, size, on| {
        let [on, by] = [on, 1].map(|it| Some(Actor { entity: EntityId(it), player: None }));
        let (cue, direction) = (rules.cues().id(name).unwrap(), Some(Direction::of(Vec3::X)));
        let event = Event::Cue { cue, at: IVec3::ZERO, on, by, direction, surface: None, size };
        Happening::of(&event, &rules).unwrap()
    };
    let pulse = |name| match shown(name, Some(12.0), 1) {
        Happening::Pulsed { radius: 12.0, pulse, .. } => pulse,
        other => panic!("{other:?}"),
    };
    assert_eq!(["sonar", "tempest"].map(pulse), [Pulse::Scan, Pulse::Storm]);
    assert!(matches!(shown("tempest", Some(12.0), 2), Happening::Flared { .. }));
    assert!(matches!(shown("explosion", Some(2.5), 1), Happening::Exploded { radius: 2.5, .. }));
    assert_eq!(shown("blink", None, 1), Happening::Warped { who: 1, size: None, back: false });
    assert_eq!(shown("rewind", None, 1), Happening::Warped { who: 1, size: None, back: true });
    let rope = Happening::Roped { who: 1, reach: Vec3::X * 11.0, seconds: 0.5 };
    assert_eq!(shown("rope", Some(11.0), 1), rope);
}
