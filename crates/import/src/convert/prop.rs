//! A prop as it is being written.

use gavel_sim::{Aabb, defs::Role};
use glam::Vec3;

use super::{Converter, fault, text};
use crate::scene::{Fault, Location};

/// These two are the limits of a game.
pub(super) const MAX_PROPS: usize = 1000;
pub(super) const MAX_SOLIDS: usize = 256;
const MOVERS: [Role; 5] = [Role::Door, Role::SecretDoor, Role::Lift, Role::Train, Role::Button];

pub(super) struct Prop {
    name: String,
    place: Location,
    lines: Vec<String>,
    pieces: usize,
    points: usize,
}

impl Prop {
    pub fn solid(name: String, place: &Location, solids: &[Vec<Vec3>]) -> Self {
        let at = text::snapped(Aabb::of(solids.iter().flatten().copied()).bottom_centre());
        let solid = |points: &Vec<Vec3>| {
            let points = points.iter().map(|&point| text::point(text::snapped(point) - at));
            format!("{{ points = {} }}", text::list(points))
        };
        let lines = vec![
            format!("at = {}", text::point(at)),
            format!("solids = {}", text::list(solids.iter().map(solid))),
        ];
        let (pieces, points) = (solids.len(), solids.iter().map(Vec::len).sum());
        Self { name, place: place.clone(), lines, pieces, points }
    }

    /// One that bodies pass through.
    pub fn volume(name: String, place: &Location, solids: &[Vec<Vec3>]) -> Self {
        let mut prop = Self::solid(name, place, solids);
        prop.add("solid = false");
        prop
    }

    /// One that only passes signals on.
    pub fn logic(name: String, place: &Location) -> Self {
        let lines = ["at = [0, 0, 0]", "size = [0.01, 0.01, 0.01]", "solid = false"];
        let lines = lines.map(str::to_owned).into();
        Self { name, place: place.clone(), lines, pieces: 0, points: 0 }
    }

    pub fn add(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// `keys` may be empty.
    pub fn state(&mut self, name: &str, location: Vec3, keys: &str) {
        let location = text::point(location);
        self.add(format!("state.{name} = {{ location = {location}{}{keys} }}", comma(keys)));
    }

    pub fn unseen_state(&mut self, name: &str, keys: &str) {
        self.add(format!("state.{name} = {{ visible = false{}{keys} }}", comma(keys)));
    }
}

fn comma(keys: &str) -> &'static str {
    if keys.is_empty() { "" } else { ", " }
}

pub(super) fn too_many() -> Fault {
    fault(format!(
        "a level may have at most {MAX_PROPS} props: doors, lifts, buttons, triggers and the like"
    ))
}

impl Converter<'_> {
    /// Adds a volume that no entity stands for, and that only answers a `touch`.
    pub(super) fn add_field(
        &mut self,
        name: &str,
        place: &Location,
        solids: &[Vec<Vec3>],
        touch: &str,
    ) -> Result<(), Fault> {
        let mut prop = Prop::volume(self.names.claim(name), place, solids);
        prop.unseen_state("On", "");
        prop.add(format!("touch = {touch}"));
        self.add_prop(prop)
    }

    pub(super) fn add_prop(&mut self, mut prop: Prop) -> Result<(), Fault> {
        self.prop_count += 1;
        if self.prop_count > MAX_PROPS {
            return Err(too_many());
        }
        self.fixed.count(prop.pieces, prop.points)?;
        // Its title would otherwise have the key that all the movers of that role share.
        if MOVERS.iter().any(|it| it.name() == prop.name)
            && !prop.lines.iter().any(|it| it.starts_with("name"))
        {
            prop.add(format!("name = {{ key = 'prop.{0}.own_name', text = '{0}' }}", prop.name));
        }
        let text = format!("[prop.'{}']\n{}", prop.name, prop.lines.join("\n"));
        self.out.props.push(&text, prop.place.line, &prop.place.name);
        Ok(())
    }
}
