//! TypeScript's types for the view model's fields that the protocol and the simulation define.
//! Those crates know nothing of TypeScript, so each has a mirror here, which the tests hold to it.
#![allow(dead_code, reason = "only their declarations are used")]

use serde::{Deserialize, Serialize};
use tsify::{Tsify, declare};

macro_rules! mirrors {
    ($($item:item)*) => { $(#[derive(Debug, Serialize, Deserialize, Tsify)] $item)* };
}

mirrors! {
    /// X, Y and Z, with Y up.
    struct Vec3([f32; 3]);

    /// Words for a player, with the key to translate them by.
    struct Text { key: String, text: String }

    /// What a prompt or a menu offers. Pass it to `room.give` as it is.
    struct Intent { seq: u16, life: u8, action: u16, subject: u16, target: Option<u32>, detail: u32 }

    #[serde(rename_all = "snake_case")]
    enum EntityKind { Character, Pickup, Weapon, Projectile, Area, Object, Stack, Loose, Plain }

    #[serde(rename_all = "snake_case")]
    enum Stage { WindUp, Channel, Recovery }

    #[serde(rename_all = "snake_case")]
    enum SoundKind { Shot, Blast, Breath, Gasp }

    #[serde(rename_all = "snake_case")]
    enum Liquid { Water, Slime, Lava }

    enum Cover { Breathing, HoldingBreath, Peeking }

    /// What a prop's state asks a game to show or play. Times are seconds.
    struct PropCue { kind: PropCueKind, lasting: bool, part: Option<String>, offset: Vec3, fade: f32 }

    enum PropCueKind {
        Sound { name: String, volume: f32, pitch: f32, start: f32, end: Option<f32>, range: Option<f32> },
        Particles { name: String },
        Light { intensity: f32, colour: Vec3, temperature: Option<f32> },
        Material { name: String, slot: u8 },
        Animation { name: String, rate: f32 },
        Vibration { amplitude: f32, frequency: f32 },
    }
}

#[declare]
type AbilityId = u16;
#[declare]
type AttributeId = u16;
#[declare]
type EffectId = u16;
#[declare]
type TeamId = u16;
#[declare]
type VariableId = u16;
#[declare]
type WeaponId = u16;

#[cfg(test)]
mod tests {
    use gavel_protocol as protocol;
    use gavel_sim::{Matter, defs};
    use serde::de::DeserializeOwned;
    use serde_json::{Value, from_value, json};

    use super::*;

    /// Reading a variant that is unknown fails with the names of all that are known.
    fn same_variants<Mirror: DeserializeOwned, Real: DeserializeOwned>(unknown: Value) {
        let real = from_value::<Real>(unknown.clone()).err().unwrap().to_string();
        assert!(real.starts_with("unknown variant"), "{real}");
        assert_eq!(from_value::<Mirror>(unknown).err().unwrap().to_string(), real);
    }

    fn same_fields<Mirror, Real>(sample: Value)
    where
        Mirror: Serialize + DeserializeOwned,
        Real: Serialize + DeserializeOwned,
    {
        let real = json!(from_value::<Real>(sample.clone()).unwrap());
        assert_eq!(json!(from_value::<Mirror>(sample).unwrap()), real);
    }

    fn cue(kind: Value) -> Value {
        json!({ "kind": kind, "lasting": true, "offset": [1, 2, 3], "fade": 1 })
    }

    #[test]
    fn each_mirror_has_the_variants_of_its_type() {
        same_variants::<EntityKind, protocol::EntityKind>(json!("?"));
        same_variants::<Stage, protocol::Stage>(json!("?"));
        same_variants::<SoundKind, protocol::SoundKind>(json!("?"));
        same_variants::<Cover, gavel_sim::Cover>(json!("?"));
        same_variants::<PropCue, defs::PropCue>(cue(json!("?")));
        let liquids = [Matter::Water, Matter::Slime, Matter::Lava];
        assert_eq!(json!([Liquid::Water, Liquid::Slime, Liquid::Lava]), json!(liquids));
    }

    #[test]
    fn each_mirror_has_the_fields_of_its_type() {
        same_fields::<Text, protocol::Text>(json!(protocol::Text::new("a", "b")));
        same_fields::<Intent, protocol::Intent>(json!(defs::Verb::Reload.intent()));
        same_fields::<AbilityId, protocol::AbilityId>(json!(1));
        same_fields::<AttributeId, protocol::AttributeId>(json!(1));
        same_fields::<EffectId, protocol::EffectId>(json!(1));
        same_fields::<TeamId, protocol::TeamId>(json!(1));
        same_fields::<VariableId, protocol::VariableId>(json!(1));
        same_fields::<WeaponId, protocol::WeaponId>(json!(1));
        for kind in [
            json!({ "Sound": { "name": "a", "volume": 1, "pitch": 1, "start": 0 } }),
            json!({ "Particles": { "name": "a" } }),
            json!({ "Light": { "intensity": 1, "colour": [1, 1, 1] } }),
            json!({ "Material": { "name": "a", "slot": 1 } }),
            json!({ "Animation": { "name": "a", "rate": 1 } }),
            json!({ "Vibration": { "amplitude": 1, "frequency": 1 } }),
        ] {
            same_fields::<PropCue, defs::PropCue>(cue(kind));
        }
    }
}
