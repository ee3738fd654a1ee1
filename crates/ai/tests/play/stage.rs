//! One brain and some puppets. The brain is shown no more than it asks for.

use std::sync::Arc;

use gavel_ai::{Brain, NavMesh, Senses, Sound};
use gavel_protocol::{Angle, EntityKind, Event, Input, Intent, PlayerId, TeamId};
use gavel_sim::{Join, Source, defs::HEALTH};
use gavel_testkit::{Rig, load};
use glam::Vec3;

use crate::room::HZ;

pub const BOT: PlayerId = PlayerId(0);
pub const FOE: PlayerId = PlayerId(1);
pub const ALLY: PlayerId = PlayerId(2);
/// Out of sight and earshot, behind the yard's end wall.
pub const WINGS: [f32; 2] = [0.0, 95.0];

const MANIFEST: &str = "version = 1
    name = 'stage'
    mode = { kind = 'team_deathmatch', teams = ['red', 'blue'], respawn_delay = 1 }
    effect.spawn_protection = { duration = 1 }";
const CAST: &str = "version = 1
    [class.shooter]
    weapons = ['revolver']
    attributes = { health = 100, max_health = 100, mana = 0, max_mana = 0, stamina = 99, max_stamina = 99 }
    [class.bare]
    attributes = { health = 100, max_health = 100, mana = 0, max_mana = 0, stamina = 99, max_stamina = 99 }
    [class.dummy]
    weapons = ['revolver']
    attributes = { health = 9000, max_health = 9000, mana = 0, max_mana = 0, stamina = 99, max_stamina = 99 }";

/// A yard of 40 by 40 m with `things` in it, and `data` added to the game.
pub fn set(things: &str, data: &str) -> Source {
    let level = format!(
        "version = 1
        bounds = {{ min = [-20, 0, -20], max = [20, 9, 100] }}
        spawn = [{{ at = [-9, 0, 95] }}, {{ at = [-6, 0, 95] }}, {{ at = [9, 0, 95] }}]
        stairs = [{{ min = [-20, 0, 20], max = [20, 9, 90], rises = '+z', steps = 1 }}]
        {things}"
    );
    (Source::embedded("arena").unwrap().with_file("game.toml", MANIFEST))
        .with_file("cast.toml", CAST)
        .with_file("level.toml", level)
        .with_file("props.toml", format!("version = 1\n{data}"))
}

pub fn at([x, z]: [f32; 2]) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub struct Stage {
    pub rig: Rig,
    pub brain: Brain,
    /// Each step that it has begun, in order.
    pub steps: Vec<String>,
    pub path: Vec<Vec3>,
    pub looks: usize,
    mesh: NavMesh,
}

impl Stage {
    /// The bot stands in the middle and looks along -z. Its foe and its ally wait in the wings.
    pub fn new(source: &Source, class: &str, mind: &str, seed: u64) -> Self {
        let game = load(source);
        let mut rig = Rig::empty(Arc::clone(&game), seed);
        for (player, class, team) in [(BOT, class, 0), (FOE, "dummy", 1), (ALLY, "bare", 0)] {
            let mut join = Join::new(player, format!("player{player}"));
            (join.class, join.team) = (game.rules().classes().id(class), Some(TeamId(team)));
            rig.next.joins.push(join);
        }
        rig.run(5);
        let brain = Brain::of_mind(Arc::clone(game.mind(mind).unwrap()), seed);
        let mesh = NavMesh::bake(game.rules(), |_, _| {});
        let mut stage = Self { rig, brain, steps: Vec::new(), path: Vec::new(), looks: 0, mesh };
        stage.put(BOT, [0.0, 0.0]).put(FOE, WINGS).rig.run(1);
        stage.rig.events.clear();
        stage.rig.controls.insert(FOE, Input::default());
        stage
    }

    pub fn gap_to(&self, point: [f32; 2]) -> f32 {
        self.rig.of(BOT).position().distance(at(point))
    }

    pub fn has_begun(&self, step: &str) -> bool {
        self.steps.iter().any(|it| it == step)
    }

    pub fn shots(&self) -> usize {
        self.rig.count(|it| matches!(it, Event::Traced { who, .. } if who.player == Some(BOT)))
    }

    pub fn put(&mut self, player: PlayerId, point: [f32; 2]) -> &mut Self {
        self.lift(player, at(point))
    }

    pub fn lift(&mut self, player: PlayerId, feet: Vec3) -> &mut Self {
        self.rig.teleport(player, feet, Angle::default());
        self
    }

    pub fn wound(&mut self, player: PlayerId, value: f32) -> &mut Self {
        self.rig.set(player, HEALTH, value);
        self
    }

    pub fn ask(&mut self, player: PlayerId, intent: Intent) -> &mut Self {
        self.rig.give(player, intent);
        self
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        (0..(seconds * HZ as f32) as usize).for_each(|_| self.step());
        self
    }

    /// The seconds that it takes for `is_so`, which must come within `most`.
    #[track_caller]
    pub fn until(&mut self, most: usize, is_so: impl Fn(&Self) -> bool) -> f32 {
        let ticks = (1..=most * HZ).find(|_| {
            self.step();
            is_so(self)
        });
        let at = self.rig.of(BOT).position();
        assert!(ticks.is_some(), "it is at {at} after {:?}", self.steps);
        ticks.unwrap_or_default() as f32 / HZ as f32
    }

    fn step(&mut self) {
        let (world, rules, me) = (&self.rig.world, &self.rig.rules, self.rig.of(BOT));
        let mut entities = self.rig.entities();
        entities.retain(|it| {
            let is_hidden = it.kind == EntityKind::Character
                && it.player.is_some_and(|player| world.character(player).unwrap().is_hidden());
            !is_hidden && (self.brain.wants_view() || self.brain.watched().any(|id| id == it.id))
        });
        self.looks += usize::from(self.brain.wants_view());
        let noises = world.noises().iter().filter(|it| Some(it.source) != me.entity());
        let noises = noises.filter(|it| world.is_audible(it, me.eye(rules)));
        let heard: Vec<Sound> = noises.map(|it| Sound { kind: it.kind, near: it.near() }).collect();
        let senses =
            Senses { heard: &heard, nav: Some(&self.mesh), ..self.rig.senses(BOT, &entities) };
        let decision = self.brain.think(&senses);
        self.rig.steer(BOT, decision.input, decision.intents);
        self.rig.run(1);
        for notice in self.rig.world.notices() {
            if let Event::Refused { refusal, .. } = &notice.event
                && notice.audience.includes(BOT)
            {
                self.brain.refused(refusal);
            }
        }
        self.path.push(self.rig.of(BOT).position());
        let step = self.brain.intention().and_then(|it| it.plan.into_iter().next());
        if step.as_ref() != self.steps.last() {
            self.steps.extend(step);
        }
    }
}
