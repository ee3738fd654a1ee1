//! Reads of texts, choices and names.

use std::{collections::BTreeSet, fmt::Display, str::FromStr};

use gavel_protocol::{DefId, IdSet, Text};
use toml::de::DeValue;

use super::Value;
use crate::{defs::Table, schema::keys::Form};

const MAX_NAME_BYTES: usize = 64;
const MAX_TEXT_CHARACTERS: usize = 1000;

impl<'a> Value<'a> {
    /// One line of text.
    pub fn text(self) -> Option<&'a str> {
        let text = self.expect("text in quotes", DeValue::as_str)?;
        if text.chars().count() > MAX_TEXT_CHARACTERS || text.contains(char::is_control) {
            let key = self.key;
            self.error(format_args!(
                "{key:?} must be one line of at most {MAX_TEXT_CHARACTERS} characters"
            ));
            return None;
        }
        Some(text)
    }

    /// Words for players: text, whose key is then `key`, or `{ key, text }`.
    pub fn phrase(self, key: impl Display) -> Option<Text> {
        if !self.is_table() {
            return Some(self.keyed(Text::new(key.to_string(), self.text()?)));
        }
        let fields = self.fields();
        let (key, text) = (fields.get("key").text(), fields.get("text").text());
        Some(self.keyed(Text::new(key?, text?)))
    }

    /// Lists `text` among the game's. A translator sees each key once, so it has one meaning.
    pub fn keyed(self, text: Text) -> Text {
        if let Some(other) = self.document.report.note_text(&text) {
            self.warn(format_args!("the key {:?} already stands for {other:?}", text.key));
        }
        text
    }

    /// Every text read so far, from any file.
    pub fn texts_read(self) -> Vec<Text> {
        self.document.report.texts()
    }

    /// Reports a `name`, declared here, that could not be typed back or shown safely.
    pub fn check_name(self, name: &str) {
        let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        let is_word = |part: &str| !part.is_empty() && part.chars().all(is_allowed);
        if name.len() > MAX_NAME_BYTES || !name.split('.').all(is_word) {
            self.error(format_args!(
                "{name:.80?} is not a name: use up to {MAX_NAME_BYTES} letters, digits, _ and -, \
                 with dots between words"
            ));
        }
    }

    /// One of the words that are declared for it.
    pub fn keyword(self) -> Option<&'static str> {
        let words = self.declared_words().expect("it is declared with words");
        self.position(self.key, self.text()?, words.iter().copied()).map(|at| words[at])
    }

    /// The same, as the variant of that name.
    pub fn word<T: FromStr>(self) -> Option<T> {
        let mut words = self.declared_words().into_iter().flatten();
        debug_assert!(words.all(|it| it.parse::<T>().is_ok()), "{:?} has a stray word", self.key);
        self.keyword()?.parse().ok()
    }

    /// The same, for words that stand for something other than a variant.
    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Option<T> {
        let words = options.iter().map(|(word, _)| *word);
        let are_declared =
            |all: &[&str]| BTreeSet::from_iter(all.to_vec()) == words.clone().collect();
        debug_assert!(self.declared_words().is_none_or(are_declared), "{:?} has others", self.key);
        self.position(self.key, self.text()?, words).map(|at| options[at].1)
    }

    /// A list of symbols, or text with one in each character.
    pub fn symbols(self) -> Vec<String> {
        if self.is_list() {
            self.list().filter_map(Value::text).map(str::to_owned).collect()
        } else {
            self.text().unwrap_or_default().chars().map(String::from).collect()
        }
    }

    fn declared_words(self) -> Option<&'static [&'static str]> {
        self.forms.iter().find_map(|form| match form {
            Form::Choice(words) => Some(&words[..]),
            _ => None,
        })
    }

    /// The definition that this value names.
    pub fn id<I: DefId, D>(self, table: &Table<I, D>) -> Option<I> {
        self.look_up(self.text()?, table)
    }

    /// The definition that this value's key names, as `mana` in `{ mana = 30 }`.
    pub fn key_id<I: DefId, D>(self, table: &Table<I, D>) -> Option<I> {
        self.look_up(self.key, table)
    }

    pub fn look_up<I: DefId, D>(self, name: &str, table: &Table<I, D>) -> Option<I> {
        let id = table.id(name);
        if id.is_none() {
            self.unknown(table.noun(), name, table.names());
        }
        id
    }

    pub fn ids<I: DefId, D, C: FromIterator<I>>(self, table: &Table<I, D>) -> C {
        self.list().filter_map(|item| item.id(table)).collect()
    }

    pub fn set<I: DefId, D>(self, table: &Table<I, D>) -> IdSet<I> {
        self.ids(table)
    }
}
