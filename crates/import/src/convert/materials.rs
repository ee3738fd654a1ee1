//! What a shape is made of, by its textures or materials.

use gavel_sim::{Matter, defs::Material};

use super::Converter;
use crate::{
    Format,
    scene::{Purpose, Shape},
};

impl<'a> Converter<'a> {
    /// `None` is nothing at all.
    pub(super) fn matter_of(&mut self, shape: &'a Shape) -> Option<Matter> {
        match shape.purpose {
            Purpose::Whole => self.matter_of_faces(shape),
            Purpose::Collider => Some(Matter::Unseen),
            Purpose::Trigger => None,
            Purpose::Drawn => match self.matter_of_faces(shape)? {
                Matter::Clip | Matter::Unseen => None,
                Matter::Solid | Matter::Sky => Some(Matter::Decor),
                passable => Some(passable),
            },
        }
    }

    /// Of several materials, the one that does the most decides. Unseen faces decide only if there
    /// are no others, as editors put them on the hidden sides of anything.
    fn matter_of_faces(&mut self, shape: &'a Shape) -> Option<Matter> {
        let all = Vec::from_iter(shape.materials.iter().map(|it| (self.material(it, shape), it)));
        let (mut stopping, mut passable, mut otherwise) = (Vec::new(), Vec::new(), None);
        for (material, name) in all {
            match material {
                Material::Of(Matter::Unseen) => otherwise = Some(Matter::Unseen),
                Material::Of(it) if it.stops_bodies() => stopping.push((Some(it), name)),
                Material::Of(it) => passable.push((Some(it), name)),
                Material::Nothing => passable.push((None, name)),
                Material::Ignored => {}
            }
        }
        let is_passable = self.format != Format::Gltf && passable.len() > stopping.len();
        let [stopping, passable] = [stopping, passable]
            .map(|faces| faces.into_iter().min_by_key(|(it, _)| (it.is_none(), *it)));
        match (stopping, passable) {
            // Such a face changes only how a wall looks.
            (Some((matter, _)), Some((Some(Matter::Decor), _))) if !is_passable => matter,
            (Some(stopping), Some(passable)) => {
                let (matter, _) = if is_passable { passable } else { stopping };
                let (name, taken) = (passable.1, matter.map_or("nothing", Matter::name));
                let message =
                    format!("it mixes {name:?} with solid faces, and is taken as {taken}");
                self.warn(&shape.place, message);
                matter
            }
            (Some((matter, _)), None) | (None, Some((matter, _))) => matter,
            (None, None) => otherwise.or(shape.materials.is_empty().then_some(Matter::Solid)),
        }
    }

    fn material(&mut self, name: &'a str, shape: &Shape) -> Material {
        let (material, is_guess) = *self.materials.entry(name).or_insert_with(|| {
            // Blender numbers its copies.
            let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
            let stem = name.rsplit_once('.').filter(|(_, end)| is_number(end));
            self.table.material(stem.map_or(name, |(stem, _)| stem))
        });
        if is_guess {
            let taken = if let Material::Of(matter) = material { matter.name() } else { "nothing" };
            let message = format!(
                "{name:?} is taken as {taken}, which is a guess from its name; to settle it, name \
                 it in the game's [import.material]"
            );
            self.warn(&shape.place, message);
        }
        material
    }
}
