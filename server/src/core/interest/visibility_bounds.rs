//! The bounds used to test an entity's visibility: the space that it fills, and where it could soon
//! be.

use std::{cell::OnceCell, f32::consts::FRAC_1_SQRT_2};

use gavel_protocol::{AreaId, ClassId, EntityKind, EntityView, to_metres};
use gavel_sim::{World, defs::ClassDef};
use glam::Vec3;

use super::{obstacles::Obstacles, speed_boost::SpeedBoost};

/// The furthest ahead that anything is looked for, whatever round trip a client feigns.
pub(super) const MAX_LOOK_AHEAD_SECONDS: f32 = 0.4;
/// The most sweeps that it takes to find one entity's free space.
pub(super) const MAX_SWEEPS: usize = 2 * HEADINGS.len() + 2;
/// Makes up for a heading that lies between two of those tried.
const BETWEEN_HEADINGS: f32 = 1.08;
/// The share of a body, from the top, that is swept. The rest clears steps.
const SWEPT_SHARE: f32 = 0.6;
/// Keeps points off the surfaces that they stop at.
const SKIN: f32 = 0.01;
/// How much of a thing that lies on the ground stands above it.
const ITEM_HEIGHT: f32 = 0.4;

const HEADINGS: [Vec3; 8] = {
    let d = FRAC_1_SQRT_2;
    [
        Vec3::X,
        Vec3::NEG_X,
        Vec3::Z,
        Vec3::NEG_Z,
        Vec3::new(d, 0.0, d),
        Vec3::new(d, 0.0, -d),
        Vec3::new(-d, 0.0, d),
        Vec3::new(-d, 0.0, -d),
    ]
};

pub(super) struct VisibilityBounds<'a> {
    pub feet: Vec3,
    pub height: f32,
    pub half_width: f32,
    /// How far an area spreads.
    radius: f32,
    velocity: Vec3,
    /// The class of a living character, which could move in any direction.
    mover: Option<&'a ClassDef>,
    pub boost: SpeedBoost,
    /// Computed only if a quick check fails, and then once for all viewers.
    free_space: OnceCell<FreeSpace>,
}

struct FreeSpace {
    /// For each heading: the move until the level stops it, and then the slide along that surface.
    moves: [[Vec3; 2]; 8],
    /// How far those moves lead down, and up.
    slopes: [f32; 2],
    headroom: f32,
    /// The move along its velocity until something stops it.
    onward: Vec3,
}

/// How far an entity could move, as offsets. No wall is crossed.
pub(super) struct Reach {
    /// Furthest against a direction, and furthest along it.
    pub sideways: [Vec3; 2],
    /// By standing up and jumping.
    pub upward: Vec3,
    /// By going on as it goes: falling, dashing or flying.
    pub onward: Vec3,
}

impl<'a> VisibilityBounds<'a> {
    pub fn new(entity: &EntityView, world: &'a World) -> Self {
        let rules = world.game().rules();
        let area =
            rules.areas().get(AreaId(entity.def)).filter(|_| entity.kind == EntityKind::Area);
        let (height, half_width) = match rules.size_of(entity) {
            Some(size) => (size.y, size.x.min(size.z) / 2.0),
            None if entity.kind == EntityKind::Projectile => (0.0, 0.0),
            None => (ITEM_HEIGHT, 0.0),
        };
        let is_mover = entity.kind == EntityKind::Character && entity.health > 0;
        let character = entity.player.filter(|_| is_mover).and_then(|it| world.character(it));
        Self {
            feet: to_metres(entity.position),
            height,
            half_width,
            radius: area.map_or(0.0, |area| area.radius),
            velocity: to_metres(entity.velocity) * rules.tick_rate().hz() as f32,
            mover: rules.classes().get(ClassId(entity.def)).filter(|_| is_mover),
            boost: character.map(|it| SpeedBoost::of(it, rules)).unwrap_or_default(),
            free_space: OnceCell::new(),
        }
    }

    pub fn at_height(&self, share: f32) -> Vec3 {
        self.feet + Vec3::Y * (self.height * share)
    }

    pub fn is_mover(&self) -> bool {
        self.mover.is_some()
    }

    /// Whether it could be to either side of where it stands.
    pub fn spreads(&self) -> bool {
        self.is_mover() || self.radius > 0.0
    }

    pub fn reach(
        &self,
        obstacles: &Obstacles,
        side: Vec3,
        seconds: f32,
        boost: SpeedBoost,
    ) -> Reach {
        let free_space = self.free_space(obstacles);
        let mut sideways = [Vec3::ZERO; 2];
        for (&heading, [first, second]) in HEADINGS.iter().zip(free_space.moves) {
            let run = self.run(self.velocity.dot(heading), seconds, boost);
            let offset = first.clamp_length_max(run)
                + second.clamp_length_max((run - first.length()).max(0.0));
            if offset.dot(side) < sideways[0].dot(side) {
                sideways[0] = offset;
            } else if offset.dot(side) > sideways[1].dot(side) {
                sideways[1] = offset;
            }
        }
        Reach {
            sideways,
            upward: Vec3::Y * self.rise(seconds, boost).min(free_space.headroom),
            onward: free_space.onward.clamp_length_max(self.velocity.length() * seconds),
        }
    }

    /// The corners of a box that holds every offset of every [`Reach`] in so many seconds.
    pub fn reach_bounds(&self, obstacles: &Obstacles, seconds: f32) -> [Vec3; 2] {
        let (speed, fall) = (self.velocity.with_y(0.0).length(), self.velocity.y * seconds);
        let level = self.run(speed, seconds, self.boost).max(speed * seconds);
        let [down, up] = if self.is_mover() { self.free_space(obstacles).slopes } else { [0.0; 2] };
        let (down, up) = (down.min(fall), up.max(fall).max(self.rise(seconds, self.boost)));
        [Vec3::new(-level, down, -level), Vec3::new(level, up, level)]
    }

    /// The furthest that it could get within the longest look-ahead, if nothing were in the way.
    pub fn max_travel(&self) -> f32 {
        self.run(self.velocity.length(), MAX_LOOK_AHEAD_SECONDS, self.boost)
    }

    fn free_space(&self, obstacles: &Obstacles) -> &FreeSpace {
        self.free_space.get_or_init(|| self.find_free_space(obstacles))
    }

    fn rise(&self, seconds: f32, boost: SpeedBoost) -> f32 {
        self.mover.map_or(0.0, |class| {
            let climb = class.jump_rise(seconds).max(self.velocity.y * seconds);
            class.height(false) - self.height
                + climb
                + boost.rise(class.move_params().gravity, seconds)
        })
    }

    /// How far it could go, in a direction in which it has the speed `now`.
    fn run(&self, now: f32, seconds: f32, boost: SpeedBoost) -> f32 {
        self.mover.map_or(self.radius, |class| {
            let speed = class.gait.sprint_speed.max(class.gait.walk_speed);
            let speed = speed.max(now);
            (speed * seconds + boost.gain(speed, seconds)) * BETWEEN_HEADINGS
        })
    }

    fn find_free_space(&self, obstacles: &Obstacles) -> FreeSpace {
        let half = Vec3::new(self.half_width, self.height * SWEPT_SHARE / 2.0, self.half_width);
        let half = (half - SKIN / 2.0).max(Vec3::splat(SKIN));
        let centre = self.at_height(1.0 - SWEPT_SHARE / 2.0);
        let run = |speed| self.run(speed, MAX_LOOK_AHEAD_SECONDS, self.boost);
        let (far, rise) =
            (run(self.velocity.length()), self.rise(MAX_LOOK_AHEAD_SECONDS, self.boost));
        let spread = half + SKIN + Vec3::new(far, 0.0, far);
        let near = obstacles.solids_near(centre - spread, centre + spread + Vec3::Y * rise);
        let travel = |from, wish| obstacles.travel(&near, half, from, wish);
        let moves = HEADINGS.map(|heading| {
            let (first, slide) = travel(centre, heading * run(self.velocity.dot(heading)));
            let slide = if self.is_mover() { slide } else { Vec3::ZERO };
            [first, travel(centre + first, slide).0]
        });
        let heights = moves.iter().map(|[_, second]| second.y);
        FreeSpace {
            moves,
            slopes: [heights.clone().fold(0.0, f32::min), heights.fold(0.0, f32::max)],
            headroom: travel(centre, Vec3::Y * rise).0.y,
            onward: travel(centre, self.velocity * MAX_LOOK_AHEAD_SECONDS).0,
        }
    }
}
