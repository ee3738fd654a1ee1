//! A node's extras, which Blender calls custom properties.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};
use serde_json::Value;

use super::{budget::Budget, document::Node, shortened};
use crate::scene::{Entity, Location};

/// As text, under keys in lower case.
#[derive(Default)]
pub(super) struct Properties(BTreeMap<String, String>);

impl Properties {
    /// Adds to them, or replaces them. Tables, such as add-ons leave, are passed over.
    pub fn add(&mut self, extras: &Value, budget: &mut Budget) -> Result<(), String> {
        for (key, value) in extras.as_object().into_iter().flatten() {
            let text = match value {
                Value::Array(list) if list.len() <= 4 => {
                    list.iter().map(text).collect::<Option<Vec<_>>>().map(|it| it.join(" "))
                }
                value => text(value),
            };
            budget.spend(1 + key.len() + text.as_ref().map_or(0, String::len))?;
            self.0.extend(text.map(|text| (key.trim().to_lowercase(), text)));
        }
        Ok(())
    }

    pub fn has_class(&self) -> bool {
        self.class().is_some()
    }

    fn class(&self) -> Option<&String> {
        ["class", "classname"].iter().find_map(|&key| self.0.get(key).filter(|it| !it.is_empty()))
    }

    fn angle(&self) -> Option<f32> {
        self.0.get("angle")?.parse().ok().filter(|it: &f32| it.is_finite())
    }

    /// A warning, if an entity will not face the way that its author meant.
    pub fn facing_warning(&self) -> Option<String> {
        self.class()?;
        if let Some(text) =
            self.0.get("angle").filter(|it| !it.is_empty() && self.angle().is_none())
        {
            return Some(format!("\"angle\" must be a number, not {:?}", shortened(text)));
        }
        self.0.get("angles").map(|_| "\"angles\" is not read: turn the object instead".into())
    }

    /// The entity that they make of a node, if they name a class.
    pub fn entity(
        &self,
        node: &Node,
        place: &Location,
        frame: Affine3A,
        budget: &mut Budget,
    ) -> Result<Option<Entity>, String> {
        let Some(class) = self.class().cloned() else { return Ok(None) };
        budget.spend(self.0.iter().map(|(key, text)| key.len() + text.len()).sum())?;
        let mut keys = self.0.clone();
        keys.retain(|key, _| key != "class" && key != "classname");
        let own = match keys.remove("angle").and_then(|_| self.angle()) {
            Some(-1.0) => Vec3::Y,
            Some(-2.0) => Vec3::NEG_Y,
            Some(degrees) => Quat::from_rotation_y(degrees.to_radians()) * Vec3::X,
            None => Vec3::NEG_Z,
        };
        Ok(Some(Entity {
            place: place.clone(),
            class,
            name: node.name.as_deref().filter(|it| !it.is_empty()).map(shortened),
            at: frame.translation.into(),
            direction: frame.transform_vector3(own).normalize_or(Vec3::NEG_Z),
            shapes: Vec::new(),
            keys,
            unit: 1.0,
        }))
    }
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        // A new property in Blender is a float, so flags and counts come as `1.0`.
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        Value::Bool(is) => Some(u8::from(*is).to_string()),
        _ => None,
    }
}
