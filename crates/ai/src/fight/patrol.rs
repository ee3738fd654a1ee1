//! Patrolling: its guard post, and when it last visited each part of the level.

use glam::Vec3;
use rand::Rng;

use super::locomotion::standing_point;
use crate::Senses;
use crate::motion::{ahead, any_heading};

/// The size of a part of the level, in metres.
const PART: Vec3 = Vec3::new(6.0, 3.0, 6.0);
/// Parts share this many records. In a level with many more, a patrol is more a matter of chance.
const RECORDS: usize = 1024;
/// How many places it compares when it chooses where to patrol.
const CHOICES: usize = 8;
/// After this many seconds, a part is as good as never visited.
const FORGOTTEN: f32 = 300.0;
/// A place this many metres away is half as attractive as one at hand.
const NEARBY: f32 = 40.0;
/// It is at its post within this many metres.
const POST: f32 = 2.0;
/// It patrols within this share of its leash.
const PATROL_SHARE: f32 = 0.7;

#[derive(Debug, Default)]
pub(super) struct Patrol {
    pub post: Vec3,
    /// It has passed the end of its leash, and has not been back to its post since.
    pub has_strayed: bool,
    /// The second of the last visit.
    visits: Vec<f32>,
}

impl Patrol {
    pub fn take_post(&mut self, at: Vec3) {
        (self.post, self.has_strayed) = (at, false);
        self.visits.resize(RECORDS, -FORGOTTEN);
    }

    pub fn is_at_post(&self, at: Vec3) -> bool {
        at.distance(self.post) < POST
    }

    pub fn visit(&mut self, at: Vec3, leash: Option<f32>, now: f64) {
        self.mark_visited(at, now);
        self.has_strayed = leash.is_some_and(|leash| {
            at.distance(self.post) > leash || self.has_strayed && !self.is_at_post(at)
        });
    }

    /// Counts a place as visited.
    pub fn mark_visited(&mut self, at: Vec3, now: f64) {
        self.visits[record(at)] = now as f32;
    }

    /// Somewhere that it has not been for long.
    pub fn next_stop(
        &self,
        leash: Option<f32>,
        now: f64,
        senses: &Senses,
        rng: &mut impl Rng,
    ) -> Option<Vec3> {
        let (at, (min, max)) = (senses.me.position(), senses.rules.level().bounds());
        let mut any = || match (leash, senses.nav) {
            (Some(leash), _) => {
                let reach = leash * PATROL_SHARE * rng.random::<f32>().sqrt();
                let point = standing_point(self.post + ahead(any_heading(rng)) * reach, senses)?;
                (point.distance(self.post) < leash).then_some(point)
            }
            (None, Some(mesh)) => {
                mesh.random_point_from(at, rng).or_else(|| Some(mesh.random_point(rng)))
            }
            (None, None) => Some((min + (max - min) * Vec3::from_array(rng.random())).with_y(at.y)),
        };
        let appeal = |point: Vec3| {
            (now as f32 - self.visits[record(point)]).min(FORGOTTEN) / (NEARBY + point.distance(at))
        };
        let choices = (0..CHOICES).filter_map(|_| any()).map(|point| (appeal(point), point));
        choices.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point)
    }
}

fn record(at: Vec3) -> usize {
    // Floors are often at round heights, which must not be the borders of parts.
    let part = ((at + Vec3::Y * 0.7) / PART).floor().as_ivec3();
    (part.x + part.z * 23 + part.y * 277).rem_euclid(RECORDS as i32) as usize
}
