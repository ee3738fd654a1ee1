//! Names the imported props.

use std::collections::BTreeSet;

use gavel_sim::Source;
use toml::Value;

use super::{Converter, map_entity::MapEntity};

/// A name has 64 bytes, and may gain a number and `_field`.
const MAX_BYTES: usize = 48;

#[derive(Default)]
pub(super) struct Names {
    taken: BTreeSet<String>,
    /// Each word in the game's keys and texts that could be a numbered prop, such as `door_12`.
    mentioned: BTreeSet<String>,
}

impl Names {
    pub fn beside(game: &Source) -> Self {
        let mut names = Self::default();
        // An imported level takes the place of these two.
        for (path, text) in
            game.files().filter(|(path, _)| !["level.toml", "props.toml"].contains(path))
        {
            let Ok(file) = text.trim_start_matches('\u{feff}').parse::<toml::Table>() else {
                continue;
            };
            if let Some(Value::Table(props)) =
                file.get("prop").filter(|_| !path.starts_with("scenarios/"))
            {
                names.taken.extend(props.keys().cloned());
            }
            names.note(&Value::Table(file));
        }
        names
    }

    fn note(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.note_words(text),
            Value::Array(list) => list.iter().for_each(|it| self.note(it)),
            Value::Table(table) => table.iter().for_each(|(key, it)| {
                self.note_words(key);
                self.note(it);
            }),
            _ => {}
        }
    }

    fn note_words(&mut self, text: &str) {
        let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        let words = words.map(|word| word.strip_suffix("_field").unwrap_or(word));
        let numbered = words.filter(|word| word.ends_with(|it: char| it.is_ascii_digit()));
        self.mentioned.extend(numbered.map(str::to_owned));
    }

    /// `wanted`, or if that is taken, the same with the first free number.
    pub(super) fn claim(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut all = std::iter::once(wanted.to_owned()).chain(numbered);
        all.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }
}

impl Converter<'_> {
    /// Each entity comes with a name from its role and number. It takes its author's name instead,
    /// unless the game's files use the numbered one.
    pub(super) fn name(&mut self, things: &mut [MapEntity]) {
        let given: Vec<Option<String>> = things.iter().map(given_name).collect();
        let all_given: BTreeSet<&String> = given.iter().flatten().collect();
        let mut wishes = Vec::new();
        for (ent, given) in things.iter().zip(&given) {
            let (numbered, place) = (&ent.name, &ent.entity.place);
            let is_used =
                self.names.mentioned.contains(numbered) && given.as_ref() != Some(numbered);
            let is_anothers = all_given.contains(numbered);
            if is_used && is_anothers {
                let message = format!(
                    "{numbered:?} in the game's files means the prop that is given that name, and not this one"
                );
                self.warn(place, message);
            }
            wishes.push(match given {
                Some(given) if is_used && !is_anothers => {
                    let message = format!(
                        "its prop is called {numbered:?}, as the game's files use that name. Write \
                         {given:?} there instead, which stays the same when entities are added"
                    );
                    self.warn(place, message);
                    (false, numbered.clone())
                }
                Some(given) => {
                    if self.names.taken.contains(given) {
                        let message = format!(
                            "the game has a prop {given:?}, so this one's name gains a number"
                        );
                        self.warn(place, message);
                    }
                    (true, given.clone())
                }
                None => (false, numbered.clone()),
            });
        }
        // A name as it was given comes before one that is made up.
        let mut claim =
            |(is_given, name): &(bool, String)| *is_given && self.names.taken.insert(name.clone());
        let has_claimed: Vec<bool> = wishes.iter().map(&mut claim).collect();
        let mut nodes = BTreeSet::new();
        for ((ent, (_, name)), has_claimed) in things.iter_mut().zip(wishes).zip(has_claimed) {
            ent.name = if has_claimed { name.clone() } else { self.names.claim(&name) };
            // Entities share a `targetname` on purpose, to be set off together.
            if ent.entity.name.is_some() && !nodes.insert(name.clone()) {
                let message = format!(
                    "an earlier node is called {name:?} too, so this one's prop is {:?}: rename one",
                    ent.name
                );
                self.warn(&ent.entity.place, message);
            }
        }
    }
}

/// The name of its node, or else its `targetname`, with `_` for what a name may not hold.
pub(super) fn given_name(ent: &MapEntity) -> Option<String> {
    let given = ent.entity.name.as_deref().or(ent.entity.text("targetname"))?.trim();
    let word = |word: &str| word.replace(|it: char| !it.is_alphanumeric() && it != '-', "_");
    let words =
        given[..given.floor_char_boundary(MAX_BYTES)].split('.').filter(|it| !it.is_empty());
    Some(Vec::from_iter(words.map(word)).join(".")).filter(|it| it.contains(char::is_alphanumeric))
}
