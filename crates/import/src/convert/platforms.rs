//! Lifts and trains.

use gavel_sim::Aabb;
use glam::Vec3;

use super::{
    Converter,
    doors::{FIELD_PERIOD, there_and_back},
    map_entity::MapEntity,
    text,
};
use crate::{
    Format,
    scene::{Entity, Fault},
};

const LOW_TRIGGER: u32 = 1;
/// How far onto a lift one must step, and how far its field reaches above it, in Quake's units.
const INSET: f32 = 25.0;
const LIP: f32 = 8.0;
/// A prop has 64 states, and an action 64 keyframes.
const MAX_CORNERS: usize = 62;

impl<'a> Converter<'a> {
    /// It is drawn at the top. It waits at the bottom, rises under a rider, and stays up for it.
    pub(super) fn lift(&mut self, lift: &MapEntity<'a>) -> Result<(), Fault> {
        let (bounds, lip, name) = (lift.bounds(), self.metres(LIP), &lift.name);
        let travel = self.length(lift, "height").unwrap_or(bounds.size().y - lip).abs();
        let bottom = Vec3::NEG_Y * travel;
        let is_held = self.targeting.is_remote(lift.entity);
        let stops = if is_held { [Vec3::ZERO, bottom] } else { [bottom, Vec3::ZERO] };
        let speed = if self.format == Format::Quake3 { 200.0 } else { 150.0 };
        let mut prop = self.mover(lift, "Lift", speed, &stops);
        if is_held {
            prop.state("Held", Vec3::ZERO, "");
        }
        prop.state("Bottom", bottom, "");
        prop.state("Top", Vec3::ZERO, "");
        prop.add(format!("action.ride = {}", there_and_back("Top", 3.0, "Bottom")));
        prop.add(format!("action.stay = {}", there_and_back("Top", 1.0, "Bottom")));
        self.block(lift, &mut prop, false, 1.0);
        self.finish(lift, prop)?;

        let inset = (bounds.size() * 0.45).min(Vec3::splat(self.metres(INSET)));
        let (Aabb { min, max }, low) = (bounds.grown(-inset), bounds.max.y - travel);
        let high = if lift.entity.has_flag(LOW_TRIGGER) { low } else { bounds.max.y } + lip;
        let field = [Aabb { min: min.with_y(low), max: max.with_y(high) }.corners().into()];
        let touches = [("Bottom", "ride"), ("Top", "stay")].map(|(state, action)| {
            let when = format!("when = '?@{name}:={state}', ");
            text::touch(&when, FIELD_PERIOD, &text::play(name, action))
        });
        self.add_field(&format!("{name}_field"), &lift.entity.place, &field, &text::list(touches))
    }

    pub(super) fn train(&mut self, train: &MapEntity<'a>) -> Result<(), Fault> {
        let (corners, rejoins) = self.path(train.entity);
        let bounds = train.bounds();
        // Quake puts the corner with the least coordinates on the path.
        let is_quake = self.format != Format::Gltf;
        let anchor =
            if is_quake { bounds.min.with_z(bounds.max.z) } else { bounds.bottom_centre() };
        let mut stops: Vec<Vec3> = corners.iter().map(|corner| corner.at - anchor).collect();
        if stops.is_empty() {
            stops.push(Vec3::ZERO);
        }
        let mut prop = self.mover(train, "Train", 100.0, &stops);
        let keyframe = |index: usize| {
            let wait = text::seconds(corners.get(index).and_then(|it| wait_at(it)).unwrap_or(0.0));
            format!("{{ to = 'Corner{index}', wait = {wait} }}")
        };
        // A path may lead into its circuit by corners that it never sees again.
        let entry = rejoins.filter(|&index| index > 0);
        for (index, &stop) in stops.iter().enumerate() {
            let keys = if entry == Some(index) { "params = { action = 'circle' }" } else { "" };
            prop.state(&format!("Corner{index}"), stop, keys);
        }
        let circuit = |first: usize| {
            text::list(
                (first + 1..stops.len()).chain([first]).map(keyframe).chain(["'@Loop'".into()]),
            )
        };
        let start = match rejoins {
            Some(0) => circuit(0),
            _ => text::list((0..=entry.unwrap_or(stops.len() - 1)).map(keyframe)),
        };
        prop.add(format!("action.start = {start}"));
        if let Some(entry) = entry {
            prop.add(format!("action.circle = {}", circuit(entry)));
        }
        if !self.targeting.is_remote(train.entity) {
            prop.add("autoplay = 'start'");
        }
        self.block(train, &mut prop, true, 2.0);
        self.finish(train, prop)
    }

    /// Its corners, and the one that the last leads back to.
    fn path(&mut self, train: &'a Entity) -> (Vec<&'a Entity>, Option<usize>) {
        let mut corners: Vec<&Entity> = Vec::new();
        while let Some(next) = self.named_by(corners.last().unwrap_or(&train), "target") {
            // The wait of the corner where it starts counts only when it comes back.
            let is_last = !corners.is_empty() && wait_at(next).is_some_and(|wait| wait < 0.0);
            if let Some(again) = corners.iter().position(|&it| std::ptr::eq(it, next) && !is_last) {
                let circles = again + 1 < corners.len();
                return (corners, circles.then_some(again));
            }
            if corners.len() == MAX_CORNERS {
                self.warn(&train.place, format!("its path is cut after {MAX_CORNERS} corners"));
                break;
            }
            corners.push(next);
            if is_last {
                break;
            }
        }
        (corners, None)
    }
}

fn wait_at(corner: &Entity) -> Option<f32> {
    corner.text("wait")?.parse().ok().filter(|it: &f32| it.is_finite())
}
