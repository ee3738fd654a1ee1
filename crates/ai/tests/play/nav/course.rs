//! A world in which navigators alone move the characters.

use std::sync::Arc;

use gavel_ai::{
    LinkKind, NavMesh, Senses,
    nav::{Navigator, Status},
};
use gavel_protocol::{Angle, Input, PlayerId};
use gavel_sim::{Character, Game, Join, Source, defs::HEALTH};
use gavel_testkit::{Rig, load};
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
    load(&source)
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
    pub rig: Rig,
    pub mesh: NavMesh,
    pub walkers: Vec<Walker>,
}

impl Course {
    pub fn new(level: &str, props: &str) -> Self {
        Self::of(game(level, props), 1)
    }

    pub fn of(game: Arc<Game>, walkers: u32) -> Self {
        let mut rig = Rig::empty(game, 1);
        rig.next.joins.extend((0..walkers).map(|it| Join::new(PlayerId(it), "walker")));
        rig.run(6);
        let walker = |_| Walker {
            navigator: Navigator::default(),
            status: Status::Arrived,
            path: Vec::new(),
        };
        let mesh = NavMesh::bake(&rig.rules, |_, _| {});
        Self { rig, mesh, walkers: (0..walkers).map(walker).collect() }
    }

    pub fn character(&self, walker: u32) -> Character {
        let mut bytes = Vec::new();
        self.rig.world.owner_state(PlayerId(walker), &mut bytes);
        Character::from_bytes(&bytes, &self.rig.rules).unwrap()
    }

    pub fn has(&self, kind: LinkKind) -> bool {
        self.mesh.links().any(|link| link.2 == kind)
    }

    pub fn put(&mut self, walker: u32, feet: impl Into<Vec3>) {
        let feet = feet.into();
        self.rig.controls.clear();
        self.rig.teleport(PlayerId(walker), feet, Angle::default());
        self.rig.run(1);
        assert!(self.character(walker).position().distance(feet) < 0.7, "no room at {feet}");
        self.walkers[walker as usize].path.clear();
    }

    /// The seconds that the first walker takes, which must arrive unhurt.
    #[track_caller]
    pub fn walk(&mut self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> f32 {
        let to = to.into();
        self.put(0, from);
        let health = self.character(0).attribute(HEALTH, &self.rig.rules);
        let seconds = self.run(&[to], 40.0);
        let (me, status) = (self.character(0), self.walkers[0].status);
        assert!(
            status == Status::Arrived && me.position().distance(to) < 0.6,
            "{status:?} at {}",
            me.position()
        );
        assert!(me.attribute(HEALTH, &self.rig.rules) >= health, "it was hurt");
        seconds
    }

    /// Until all have arrived or found no way, or the time is up. Gives the seconds taken.
    pub fn run(&mut self, goals: &[Vec3], seconds: f32) -> f32 {
        let rate = self.rig.rules.tick_rate();
        let ticks = (1..rate.ticks(seconds)).find(|_| {
            self.step(goals);
            self.walkers.iter().all(|it| matches!(it.status, Status::Arrived | Status::NoWay))
        });
        ticks.map_or(seconds, |it| rate.seconds(it))
    }

    /// The view spins all the while, as it must make no difference.
    pub fn step(&mut self, goals: &[Vec3]) {
        let (tick, entities) = (self.rig.world.tick().next(), self.rig.entities());
        for (player, &goal) in (0..).zip(goals) {
            let me = self.character(player);
            let senses = self.rig.senses(PlayerId(player), &entities);
            let senses = Senses {
                objectives: Default::default(),
                me: &me,
                lag: 0,
                info: None,
                player_state: None,
                nav: Some(&self.mesh),
                ..senses
            };
            let walker = &mut self.walkers[player as usize];
            if tick.0.is_multiple_of(6) {
                walker.navigator.look_around(&senses);
            }
            walker.navigator.go_to(goal, &senses);
            let steering = walker.navigator.steer(&senses);
            let view = Input::looking(Angle::from_radians(tick.0 as f32 * 0.03), Angle::default());
            self.rig.steer(PlayerId(player), steering.press(view), steering.intent);
            walker.status = steering.status;
            walker.path.push(me.position());
        }
        self.rig.run(1);
    }
}
