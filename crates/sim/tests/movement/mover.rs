//! A body on a small level, and the shorthand that the tests share.

use gavel_protocol::{TickRate, to_metres};
use gavel_sim::{Body, Geometry, Level, MoveParams, Moved, ShapeError, Wish};
use glam::{Vec3, vec3};

pub const RATES: [u32; 4] = [10, 30, 60, 240];
pub const HEIGHT: f32 = 1.8;
pub const EAST: Vec3 = vec3(5.0, 0.0, 0.0);

pub const PERSON: MoveParams = MoveParams {
    half_width: 0.4,
    step_height: 0.45,
    min_ground_normal_y: 0.6947,
    gravity: 20.0,
    acceleration: 10_000.0,
    air_acceleration: 15.0,
    jump_speed: 6.633,
    max_fall_speed: 100.0,
};

/// A floor at height 0, 100 m across, with whatever `build` adds.
pub fn yard(build: impl FnOnce(&mut Geometry) -> Result<(), ShapeError>) -> Level {
    let mut geometry = Geometry::default();
    geometry.add_box(vec3(-50.0, -1.0, -50.0), vec3(50.0, 0.0, 50.0)).unwrap();
    build(&mut geometry).unwrap();
    Level::new(geometry, vec3(-50.0, -1.0, -50.0), vec3(50.0, 200.0, 50.0)).unwrap()
}

/// The points of an upright prism, 5 m tall, over an outline of (x, z).
pub fn prism(outline: &[(f32, f32)]) -> Vec<Vec3> {
    outline.iter().flat_map(|&(x, z)| [vec3(x, 0.0, z), vec3(x, 5.0, z)]).collect()
}

/// Adds a sheet of triangles through `point(i, j)` for i and j from 0 to `cells`.
pub fn add_sheet(
    geometry: &mut Geometry,
    cells: u32,
    point: impl Fn(f32, f32) -> Vec3,
) -> Result<(), ShapeError> {
    let side = cells + 1;
    let vertices: Vec<_> =
        (0..side * side).map(|n| point((n % side) as f32, (n / side) as f32)).collect();
    let triangles: Vec<_> = (0..cells * cells)
        .map(|cell| cell / cells * side + cell % cells)
        .flat_map(|n| [[n, n + side, n + 1], [n + 1, n + side, n + side + 1]])
        .collect();
    geometry.add_mesh(&vertices, &triangles)
}

/// A body with no world around it.
pub struct Mover<'a> {
    pub level: &'a Level,
    pub move_params: MoveParams,
    pub height: f32,
    pub rate: TickRate,
    pub body: Body,
}

impl<'a> Mover<'a> {
    pub fn new(level: &'a Level, hz: u32, feet: Vec3) -> Self {
        let body = Body::place(level, &PERSON, HEIGHT, feet).expect("room to stand");
        Self { level, move_params: PERSON, height: HEIGHT, rate: hz.try_into().unwrap(), body }
    }

    pub fn at_each_rate(level: &'a Level, feet: Vec3) -> [Self; 4] {
        RATES.map(|hz| Self::new(level, hz, feet))
    }

    pub fn feet(&self) -> Vec3 {
        to_metres(self.body.position)
    }

    pub fn step(&mut self, velocity: Vec3, jump: bool) -> Moved {
        let wish = Wish { velocity, jump, height: self.height };
        self.body.step(&wish, &self.move_params, self.level, self.rate)
    }

    /// Returns the greatest height reached.
    pub fn run(&mut self, velocity: Vec3, jump: bool, seconds: f32) -> f32 {
        (0..self.rate.ticks(seconds)).fold(f32::MIN, |highest, _| {
            self.step(velocity, jump);
            highest.max(self.feet().y)
        })
    }

    /// Walks, and checks that the body never leaves the ground.
    #[track_caller]
    pub fn walk(&mut self, velocity: Vec3, seconds: f32) {
        for _ in 0..self.rate.ticks(seconds) {
            let moved = self.step(velocity, false);
            let stayed_down = self.body.grounded && moved == Moved::default();
            assert!(stayed_down, "left the ground at {}, {:?}", self.feet(), self.rate);
        }
    }
}
