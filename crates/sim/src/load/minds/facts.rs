//! A mind's facts, and the lists that name them.

use strum::VariantNames;

use crate::{
    data::Value,
    defs::{Claims, Condition, Mind, Sensed},
    load::Names,
};

/// In the order of their bits.
pub(super) struct FactNames<'a>(Vec<&'a str>);

impl<'a> FactNames<'a> {
    /// Gives the conditions of the mind's own facts too, and the bits of its notes.
    pub fn load(entries: &[Vec<Value<'a>>], names: &Names) -> (Self, Vec<(u128, Condition)>, u128) {
        let (mut facts, mut conditions, mut notes) = (Sensed::VARIANTS.to_vec(), Vec::new(), 0);
        for entry in entries.iter().map(|layers| layers[0]) {
            // No error, so that a new built-in fact never breaks a mind.
            if let Some(hidden) = facts.iter_mut().find(|it| **it == entry.key()) {
                entry.warn(format_args!(
                    "{:?} is a built-in fact, which this one hides",
                    entry.key()
                ));
                *hidden = "";
            }
            if facts.len() == Mind::CAPACITY {
                let most = Mind::CAPACITY - Sensed::VARIANTS.len();
                entry.error(format_args!("a mind may have at most {most} facts of its own"));
                break;
            }
            let bit: u128 = 1 << facts.len();
            facts.push(entry.key());
            if entry.is_false() {
                notes |= bit;
            } else {
                let condition = names.on_server().condition(entry);
                conditions.extend(condition.map(|it| (bit, it)));
            }
        }
        (Self(facts), conditions, notes)
    }

    /// A fact or a list of them, each with a `!` before it if it is to be false.
    pub fn claims(&self, list: Value) -> Claims {
        let mut claims = Claims::default();
        for item in list.one_or_many() {
            let Some(text) = item.text().map(str::trim) else { continue };
            let name = text.strip_prefix('!').map_or(text, str::trim_start);
            let Some(index) = item.position("fact", name, self.0.clone()) else { continue };
            *(if name == text { &mut claims.yes } else { &mut claims.no }) |= 1 << index;
            if claims.yes & claims.no & 1 << index != 0 {
                item.error(format_args!("{name:?} cannot be both true and false"));
            }
        }
        claims
    }

    /// The first of `claims`, as it would be written.
    pub fn first_of(&self, claims: Claims) -> String {
        let index = (claims.yes | claims.no).trailing_zeros() as usize;
        format!("{}{}", if claims.yes >> index & 1 == 1 { "" } else { "!" }, self.0[index])
    }
}
