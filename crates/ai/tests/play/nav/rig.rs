//! A world in which navigators alone move the characters.

use std::sync::Arc;

use gavel_ai::nav::{Navigator, Status};
use gavel_ai::{LinkKind, NavMesh, Senses};
use gavel_protocol::{Angle, Command, Input, PlayerId, TickRate, to_units};
use gavel_sim::defs::HEALTH;
use gavel_sim::{Character, Directive, Game, Join, Rules, Source, TickInput, World};
use glam::Vec3;

const GAME: &str = r#"
version = 1
name = "course"
extends = "arena"
mode = { kind = "deathmatch", lobby = 0, min_players = 1, warmup = 0, time_limit = 3600 }
"#;

/// A level of 24 by 24 m, with a floor at 0 and a spawn in a corner.
pub fn yard(shapes: &str) -> String {
    format!(
        "version = 1\nbounds = {{ min = [-12, -1, -12], max = [12, 12, 12] }}\n\
         spawn = [{{ at = [-11, 0, -11] }}]\n{shapes}\n\
         [[solid]]\npoints = [[-12, -1, -12], [12, -1, -12], [-12, -1, 12], [12, -1, 12], \
         [-12, 0, -12], [12, 0, -12], [-12, 0, 12], [12, 0, 12]]\n"
    )
}

pub fn game(level: &str, props: &str) -> Arc<Game> {
    let source = Source::embedded("field").unwrap().with_file("game.toml", GAME);
    let props = format!("version = 1\n{props}");
    let source = source.with_file("level.toml", level).with_file("props.toml", props);
    Game::load(&source, TickRate::DEFAULT).into_game().unwrap()
}

pub fn bake(level: &str, props: &str) -> NavMesh {
    NavMesh::bake(game(level, props).rules(), |_, _| {})
}

pub struct Walker {
    pub navigator: Navigator,
    pub status: Status,
    pub path: Vec<Vec3>,
}

pub struct Course {
    pub world: World,
    pub rules: Arc<Rules>,
    pub mesh: NavMesh,
    pub walkers: Vec<Walker>,
}

impl Course {
    pub fn new(level: &str, props: &str) -> Self {
        Self::of(game(level, props), 1)
    }

    pub fn of(game: Arc<Game>, walkers: u32) -> Self {
        let (rules, mut world) = (game.rules().clone(), World::new(game, 1));
        let mut input = TickInput::default();
        input.joins.extend((0..walkers).map(|it| Join::new(PlayerId(it), format!("walker{it}"))));
        world.step(&input);
        for _ in 0..5 {
            world.step(&TickInput::default());
        }
        let walker = |_| Walker {
            navigator: Navigator::default(),
            status: Status::Arrived,
            path: Vec::new(),
        };
        Self {
            world,
            mesh: NavMesh::bake(&rules, |_, _| {}),
            rules,
            walkers: (0..walkers).map(walker).collect(),
        }
    }

    pub fn character(&self, walker: u32) -> Character {
        let mut bytes = Vec::new();
        self.world.owner_state(PlayerId(walker), &mut bytes);
        Character::from_bytes(&bytes, &self.rules).unwrap()
    }

    pub fn has(&self, kind: LinkKind) -> bool {
        self.mesh.links().any(|link| link.2 == kind)
    }

    pub fn put(&mut self, walker: u32, feet: impl Into<Vec3>) {
        let (player, feet, mut input) = (PlayerId(walker), feet.into(), TickInput::default());
        input.directives.push(Directive::Teleport {
            player,
            feet: to_units(feet),
            yaw: Angle::default(),
        });
        self.world.step(&input);
        assert!(self.character(walker).position().distance(feet) < 0.7, "no room at {feet}");
        self.walkers[walker as usize].path.clear();
    }

    /// The seconds that the first walker takes, which must arrive unhurt.
    #[track_caller]
    pub fn walk(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> f32 {
        let to = to.into();
        self.put(0, from);
        let health = self.character(0).attribute(HEALTH, &self.rules);
        let seconds = self.run(&[to], 40.0);
        let (me, status) = (self.character(0), self.walkers[0].status);
        assert!(
            status == Status::Arrived && me.position().distance(to) < 0.6,
            "{status:?} at {}",
            me.position()
        );
        assert!(me.attribute(HEALTH, &self.rules) >= health, "it was hurt");
        seconds
    }

    /// Until all have arrived or found no way, or the time is up. Gives the seconds taken.
    pub fn run(&mut self, goals: &[Vec3], seconds: f32) -> f32 {
        let rate = self.rules.tick_rate();
        let ticks = (1..rate.ticks(seconds)).find(|_| {
            self.step(goals);
            self.walkers.iter().all(|it| matches!(it.status, Status::Arrived | Status::NoWay))
        });
        ticks.map_or(seconds, |it| rate.seconds(it))
    }

    /// The view spins all the while, as it must make no difference.
    pub fn step(&mut self, goals: &[Vec3]) {
        let (tick, mut input, mut entities) =
            (self.world.tick().next(), TickInput::default(), Vec::new());
        self.world.entities(&mut entities);
        for (player, &goal) in (0..).zip(goals) {
            let me = self.character(player);
            let senses = Senses {
                rules: &self.rules,
                tick,
                me: &me,
                entities: &entities,
                lag: 0,
                room_state: self.world.room_state(),
                status: self.world.status(),
                info: None,
                player_state: None,
                heard: &[],
                nav: Some(&self.mesh),
            };
            let walker = &mut self.walkers[player as usize];
            if tick.0.is_multiple_of(6) {
                walker.navigator.look_around(&senses);
            }
            walker.navigator.go_to(goal, &senses);
            let steering = walker.navigator.steer(&senses);
            let view = Input::looking(Angle::from_radians(tick.0 as f32 * 0.03), Angle::default());
            let mut command = Command::new(tick, me.life(), steering.press(view));
            command.intents.extend(steering.intent);
            command.intents.iter_mut().for_each(|intent| intent.life = me.life());
            input.commands.push((PlayerId(player), command));
            walker.status = steering.status;
            walker.path.push(me.position());
        }
        self.world.step(&input);
    }
}
