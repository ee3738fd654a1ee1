//! Finds cover from a threat, or somewhere to flee to.

use std::f32::consts::TAU;

use glam::Vec3;
use rand::Rng;

use super::locomotion::standing_point;
use crate::Senses;
use crate::motion::{ahead, any_heading, turned};

/// It looks for cover at each of these distances in turn, in metres.
const RINGS: [f32; 4] = [2.5, 5.0, 7.5, 10.0];
const SPOKES: u8 = 12;
/// How far it runs, in metres.
const FLEE_DISTANCE: f32 = 16.0;

/// The nearest place where all of its crouching body is hidden from an enemy at `threat`.
pub(super) fn cover(threat: Vec3, senses: &Senses, rng: &mut impl Rng) -> Option<Vec3> {
    let (at, class) = (senses.me.position(), senses.class());
    let eye = threat + Vec3::Y * class.height(false);
    let is_hidden = |feet: &Vec3| {
        let side = (*feet - threat).cross(Vec3::Y).normalize_or_zero() * class.half_width() * 2.0;
        let head = *feet + Vec3::Y * class.height(true);
        [head + side, head - side].into_iter().all(|it| !senses.space().is_clear(eye, it))
    };
    let is_safe = |feet: &Vec3| feet.distance(threat) > feet.distance(at);
    RINGS.into_iter().find_map(|radius| ring(radius, senses, rng).filter(is_safe).find(is_hidden))
}

/// The place within a short run that is farthest from `threat`.
pub(super) fn escape(threat: Vec3, senses: &Senses, rng: &mut impl Rng) -> Option<Vec3> {
    let gap = |feet: &Vec3| feet.distance(threat);
    let farther =
        ring(FLEE_DISTANCE, senses, rng).filter(|it| gap(it) > gap(&senses.me.position()));
    farther.max_by(|a, b| gap(a).total_cmp(&gap(b)))
}

/// Places to stand, about `radius` from it.
fn ring<'a, R: Rng>(
    radius: f32,
    senses: &'a Senses<'a>,
    rng: &mut R,
) -> impl Iterator<Item = Vec3> + use<'a, R> {
    let first = any_heading(rng);
    (0..SPOKES).filter_map(move |spoke| {
        let heading = turned(first, TAU * f32::from(spoke) / f32::from(SPOKES));
        standing_point(senses.me.position() + ahead(heading) * radius, senses)
    })
}
