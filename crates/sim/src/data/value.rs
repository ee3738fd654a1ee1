//! Typed reads of TOML values. A read that fails reports the fault and gives `None`, and the
//! caller carries on with a placeholder.

use std::{cell::RefCell, collections::BTreeSet, fmt::Display, ops::Range, ops::RangeInclusive};

use gavel_protocol::{DefId, IdSet, Text, TickRate};
use glam::Vec3;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{Document, Severity, shapes::Read, suggest, trace::Trace};
use crate::defs::{Period, Table};

const MAX_SECONDS: f32 = 86_400.0;
const MAX_COORDINATE: f32 = 4096.0;
const MAX_NAME_BYTES: usize = 64;
const MAX_TEXT_CHARACTERS: usize = 1000;

/// A value in a file, or the place where an absent one would be.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    document: &'a Document<'a>,
    key: &'a str,
    pub(super) raw: Option<&'a DeValue<'a>>,
    span: (usize, usize),
    /// Where its key is, if the author chose that.
    key_span: Option<(usize, usize)>,
    trace: Trace<'a>,
    /// Added to every point read from it or from within it.
    shift: Vec3,
    may_have_meta: bool,
}

impl<'a> Value<'a> {
    pub(super) fn new(
        document: &'a Document,
        key: &'a str,
        raw: &'a Spanned<DeValue>,
        trace: Trace<'a>,
    ) -> Self {
        Self {
            document,
            key,
            raw: Some(raw.get_ref()),
            span: ends(raw),
            key_span: None,
            trace,
            shift: Vec3::ZERO,
            may_have_meta: false,
        }
    }

    pub fn key(self) -> &'a str {
        self.key
    }

    pub fn is_present(self) -> bool {
        self.raw.is_some()
    }

    /// No value, at this one's place.
    pub fn absent(self) -> Self {
        Self { raw: None, ..self }
    }

    #[must_use]
    pub fn shifted(self, shift: Vec3) -> Self {
        Self { shift, ..self }
    }

    /// Lets the table have the key `meta`, which is read elsewhere.
    #[must_use]
    pub fn with_meta(self, may_have_meta: bool) -> Self {
        Self { may_have_meta, ..self }
    }

    /// Whether its file is another game's or a library's, and so serves other games too.
    pub fn is_inherited(self) -> bool {
        self.document.is_inherited
    }

    pub fn is_table(self) -> bool {
        self.trace.read(Read::MayBeTable);
        self.raw.is_some_and(DeValue::is_table)
    }

    pub fn is_list(self) -> bool {
        self.trace.read(Read::MayBeList);
        self.raw.is_some_and(DeValue::is_array)
    }

    pub fn is_flag(self) -> bool {
        self.trace.read(Read::MayBeFlag);
        self.raw.is_some_and(DeValue::is_bool)
    }

    pub fn line(self) -> usize {
        self.document.line_at(self.span.0)
    }

    /// `file:line`, for a message about another place to point here.
    pub fn place(self) -> String {
        format!("{}:{}", self.document.path(), self.line())
    }

    /// Whether an error has been found so far, in any file.
    pub fn game_has_errors(self) -> bool {
        self.document.report.has_errors()
    }

    pub fn error(self, message: impl Display) {
        self.document.fault(Severity::Error, &self.span(), || (message.to_string(), None));
    }

    pub fn error_with_hint(self, message: String, hint: Option<String>) {
        self.document.fault(Severity::Error, &self.span(), || (message, hint));
    }

    pub fn warn(self, message: impl Display) {
        self.document.fault(Severity::Warning, &self.span(), || (message.to_string(), None));
    }

    /// Warns that this key, if it is given, does nothing.
    pub fn warn_unused(self, why: impl Display) {
        if self.is_present() {
            self.warn(format_args!("`{}` does nothing here: {why}", self.key));
        }
    }

    /// Reports this key, if it is given, as one that needs `what` beside it.
    pub fn needs(self, what: &str) {
        if self.is_present() {
            self.error(format_args!("`{}` needs {what}", self.key));
        }
    }

    /// A key of a table that is read and checked elsewhere.
    pub fn peek(self, key: &'static str) -> Self {
        let raw = self.raw.and_then(DeValue::as_table).and_then(|table| table.get(key));
        raw.map_or(self.untraced().absent(), |raw| self.child(key, raw, Trace::default()))
    }

    /// Reports that `name` is no `what`, and suggests one that is.
    pub fn unknown<'k>(self, what: &str, name: &str, known: impl Iterator<Item = &'k str>) {
        let known: Vec<&str> = known.collect();
        let text = self.raw.and_then(DeValue::as_str);
        let span = match self.key_span {
            // The key itself, and not a value that is spelt like it.
            Some((start, end)) if std::ptr::eq(name, self.key) => {
                self.trace.wrong_key(&known);
                start..end
            }
            _ if text.is_some_and(|text| text != name) => {
                self.document.find(name, self.span()).unwrap_or(self.span())
            }
            _ => self.span(),
        };
        let describe = || (format!("unknown {what} {name:.80?}"), suggest(name, known.into_iter()));
        self.document.fault(Severity::Error, &span, describe);
    }

    /// Has the schema suggest these words for text that is checked by hand.
    pub fn suggest<'k>(self, words: impl Iterator<Item = &'k str>) {
        self.trace.choice(words);
    }

    fn span(self) -> Range<usize> {
        self.span.0..self.span.1
    }

    /// Records how it is read, and gives a copy whose further reads are no part of the schema.
    fn read_as(self, read: Read) -> Self {
        self.trace.read(read);
        self.untraced()
    }

    fn untraced(self) -> Self {
        Self { trace: Trace::default(), ..self }
    }

    fn expect<T>(self, what: &str, read: impl FnOnce(&'a DeValue<'a>) -> Option<T>) -> Option<T> {
        let raw = self.raw?;
        let value = read(raw);
        if value.is_none() {
            let message = format!("{:?} must be {what}, found {}", self.key, raw.type_str());
            let is_quoted = raw.as_str().is_some_and(|text| match text {
                "true" | "false" => what.contains(text),
                _ => what.ends_with("number") && text.parse::<f32>().is_ok(),
            });
            let key = self.key;
            let hint = match (what, raw) {
                _ if is_quoted => Some("write it without the quotes".to_owned()),
                ("a list", DeValue::Table(_)) => {
                    Some(format!("write its header as [[{key}]], or the table within [ and ]"))
                }
                ("a list", _) => Some(format!("write `{key} = [...]`, even for one")),
                ("a table", DeValue::Array(_)) => {
                    Some("write its header with single brackets, or `{ ... }` with none".to_owned())
                }
                _ => None,
            };
            self.error_with_hint(message, hint);
        }
        value
    }

    fn within<T: PartialOrd + Display>(self, value: T, range: &RangeInclusive<T>) -> Option<T> {
        if range.contains(&value) {
            return Some(value);
        }
        let (key, low, high) = (self.key, range.start(), range.end());
        self.error(format_args!("{key:?} must be from {low} to {high}, not {value}"));
        None
    }

    pub fn flag(self) -> Option<bool> {
        self.read_as(Read::Flag).expect("true or false", DeValue::as_bool)
    }

    /// NaN and the infinities are outside every range.
    pub fn number(self, range: RangeInclusive<f32>) -> Option<f32> {
        let number = self.read_as(Read::Number).expect("a number", |raw| match raw {
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => whole(raw).map(|whole| whole as f32),
        })?;
        self.within(number, &range)
    }

    pub fn integer<T: Into<i128> + TryFrom<i128> + Copy>(
        self,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        let number = self.read_as(Read::Integer).expect("a whole number", whole)?;
        self.within(number, &((*range.start()).into()..=(*range.end()).into()))?.try_into().ok()
    }

    /// A duration written in seconds.
    pub fn ticks(self, rate: TickRate) -> Option<u32> {
        self.seconds().map(|seconds| rate.ticks(seconds))
    }

    /// The time between repeats, written in seconds.
    pub fn period(self, rate: TickRate) -> Option<Period> {
        self.seconds().map(|seconds| Period::new(seconds, rate))
    }

    /// The same, for what happens at most once a tick. With 0 it does not repeat.
    pub fn slow_period(self, rate: TickRate) -> Option<Period> {
        self.seconds().filter(|&it| it > 0.0).map(|it| Period::new(it, rate).max(Period::TICK))
    }

    pub fn seconds(self) -> Option<f32> {
        self.read_as(Read::Seconds).number(0.0..=MAX_SECONDS)
    }

    /// An angle written in degrees.
    pub fn radians(self, degrees: RangeInclusive<f32>) -> Option<f32> {
        self.read_as(Read::Degrees).number(degrees).map(f32::to_radians)
    }

    pub fn point(self) -> Option<Vec3> {
        let is_triple = |raw: &DeValue| raw.as_array().filter(|list| list.len() == 3).map(drop);
        let point = self.read_as(Read::Point);
        point.expect("three numbers, [x, y, z]", is_triple)?;
        let axes: Vec<f32> =
            point.list().filter_map(|axis| axis.number(-MAX_COORDINATE..=MAX_COORDINATE)).collect();
        <[f32; 3]>::try_from(axes).ok().map(|axes| Vec3::from(axes) + self.shift)
    }

    /// One line of text.
    pub fn text(self) -> Option<&'a str> {
        let text = self.read_as(Read::Text).expect("text in quotes", DeValue::as_str)?;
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
        let (key, text) = (fields.need("key").text(), fields.need("text").text());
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

    pub fn choice<T: Copy>(self, options: &[(&str, T)]) -> Option<T> {
        self.trace.choice(options.iter().map(|(option, _)| *option));
        let name = self.untraced().text()?;
        let found = options.iter().find(|(option, _)| *option == name);
        if found.is_none() {
            self.unknown(self.key, name, options.iter().map(|(option, _)| *option));
        }
        found.map(|(_, value)| *value)
    }

    /// The definition that this value names.
    pub fn id<I: DefId, D>(self, table: &Table<I, D>) -> Option<I> {
        self.trace.names(false, table);
        self.look_up(self.text()?, table)
    }

    /// The definition that this value's key names, as `mana` in `{ mana = 30 }`.
    pub fn key_id<I: DefId, D>(self, table: &Table<I, D>) -> Option<I> {
        self.trace.names(true, table);
        self.untraced().look_up(self.key, table)
    }

    pub fn look_up<I: DefId, D>(self, name: &str, table: &Table<I, D>) -> Option<I> {
        let id = table.id(name);
        if id.is_none() {
            self.unknown(table.noun(), name, table.names());
        }
        id
    }

    pub fn ids<I: DefId, D, C: FromIterator<I>>(self, table: &Table<I, D>) -> C {
        self.trace.item().names(false, table);
        self.list().filter_map(|item| item.id(table)).collect()
    }

    pub fn set<I: DefId, D>(self, table: &Table<I, D>) -> IdSet<I> {
        self.ids(table)
    }

    /// The items of a list; none if it is absent.
    pub fn list(self) -> impl Iterator<Item = Value<'a>> {
        let items = self.read_as(Read::List).expect("a list", DeValue::as_array);
        let (items, trace) = (items.into_iter().flat_map(|items| items.iter()), self.trace.item());
        items.map(move |raw| self.child(self.key, raw, trace))
    }

    /// The items of a list, or a value that stands alone.
    pub fn one_or_many(self) -> impl Iterator<Item = Value<'a>> {
        let all = self.read_as(Read::OneOrMany);
        let (one, many) = if all.is_list() { (all.absent(), all) } else { (all, all.absent()) };
        let each = one.is_present().then_some(one).into_iter().chain(many.list());
        each.map(move |item| Self { trace: self.trace, ..item })
    }

    /// Reports a list that is longer than `most`.
    #[must_use]
    pub fn at_most(self, most: usize) -> Self {
        let length = self.raw.and_then(DeValue::as_array).map_or(0, |list| list.len());
        if length > most {
            self.error(format_args!("{:?} may hold at most {most}, not {length}", self.key));
        }
        self
    }

    /// Reports a name that a list has twice.
    #[must_use]
    pub fn distinct(self) -> Self {
        let mut seen = BTreeSet::new();
        for item in self.list() {
            if let Some(name) = item.text().filter(|&name| !seen.insert(name)) {
                item.error(format_args!("{name:?} is listed twice"));
            }
        }
        self
    }

    /// Warns of a list that is there and empty.
    #[must_use]
    pub fn filled(self) -> Self {
        if self.raw.and_then(DeValue::as_array).is_some_and(|list| list.is_empty()) {
            self.warn(format_args!("{:?} is empty, so this does nothing", self.key));
        }
        self
    }

    /// The entries of a table whose keys the author chooses, in the order written.
    pub fn entries(self) -> impl Iterator<Item = Value<'a>> {
        let table = self.expect("a table", DeValue::as_table);
        self.trace.entries();
        table.into_iter().flatten().map(move |(key, raw)| Self {
            key_span: Some(ends(key)),
            ..self.child(key.get_ref(), raw, self.trace.entry(key.get_ref()))
        })
    }

    /// A table whose keys are fixed. An absent one reads as empty.
    pub fn fields(self) -> Fields<'a> {
        let table = self.read_as(Read::Fields).expect("a table", DeValue::as_table);
        let value = self.with_meta(false);
        let fields = Fields { value, table, asked: RefCell::default(), bases: Vec::new() };
        if self.may_have_meta {
            fields.get("meta");
        }
        fields
    }

    /// Like [`Self::fields`], for a table that means something by being there.
    pub fn present_fields(self) -> Option<Fields<'a>> {
        self.is_present().then(|| self.fields())
    }

    fn child(self, key: &'a str, raw: &'a Spanned<DeValue<'a>>, trace: Trace<'a>) -> Self {
        Self::new(self.document, key, raw, trace).shifted(self.shift)
    }
}

fn ends<T>(spanned: &Spanned<T>) -> (usize, usize) {
    (spanned.span().start, spanned.span().end)
}

pub(super) fn whole(raw: &DeValue) -> Option<i128> {
    let integer = raw.as_integer()?;
    i128::from_str_radix(integer.as_str(), integer.radix()).ok()
}

/// A table being read. Dropping it reports each key that nobody asked for.
pub(crate) struct Fields<'a> {
    value: Value<'a>,
    table: Option<&'a DeTable<'a>>,
    asked: RefCell<Vec<&'static str>>,
    /// Asked in turn for a key that it lacks.
    bases: Vec<Fields<'a>>,
}

impl<'a> Fields<'a> {
    #[must_use]
    pub fn inheriting(mut self, bases: Vec<Value<'a>>) -> Self {
        self.bases = bases.into_iter().map(Value::fields).collect();
        self
    }

    pub fn get(&self, key: &'static str) -> Value<'a> {
        let mut asked = self.asked.borrow_mut();
        if !asked.contains(&key) {
            asked.push(key);
        }
        // Every base is asked, so that none reports the key as unknown.
        let inherited = self.bases.iter().rev().map(|base| base.get(key));
        let inherited = inherited.fold(None, |far, near| near.raw.map(|_| near).or(far));
        let trace = self.value.trace.key(key);
        match self.table.and_then(|table| table.get(key)) {
            Some(raw) => self.value.child(key, raw, trace),
            None => {
                inherited.unwrap_or(Value { key, raw: None, key_span: None, trace, ..self.value })
            }
        }
    }

    /// Gives `key` the schema of `model`, for a value that is read only when another refers to it.
    pub fn is_written_like(&self, key: &str, model: &str) {
        self.value.trace.equate(key, model);
    }

    /// Like [`Self::get`], but absence is a fault.
    pub fn need(&self, key: &'static str) -> Value<'a> {
        let value = self.get(key);
        if !value.is_present() && self.table.is_some() {
            match self.value.key {
                Document::TOP => self.error(format_args!("the file lacks the key {key:?}")),
                table => self.error(format_args!("{table:?} lacks the key {key:?}")),
            }
        }
        value
    }

    /// What players call a definition in `section`: its `name`, or else its own key.
    pub fn title(&self, section: &str) -> Text {
        let key = format!("{section}.{}.name", self.value.key);
        let given = self.get("name").phrase(&key);
        given.unwrap_or_else(|| self.value.keyed(Text::new(key, self.value.key)))
    }

    pub fn error(&self, message: impl Display) {
        self.value.error(message);
    }

    pub fn value(&self) -> Value<'a> {
        self.value
    }

    /// Gives up on the table: its other keys cannot be judged.
    pub fn abandon(mut self) {
        self.table = None;
    }
}

impl Drop for Fields<'_> {
    fn drop(&mut self) {
        let asked = self.asked.get_mut();
        for key in self.table.into_iter().flat_map(|table| table.keys()) {
            if !asked.contains(&key.get_ref().as_ref()) {
                let at_key = Value { span: ends(key), key_span: None, ..self.value };
                match super::syntax::proper_place(key.get_ref(), self.value.key == Document::TOP) {
                    Some(hint) => at_key.document.fault(Severity::Error, &at_key.span(), || {
                        (format!("unknown key {:?}", key.get_ref()), Some(hint.to_owned()))
                    }),
                    None => at_key.unknown("key", key.get_ref(), asked.iter().copied()),
                }
            }
        }
    }
}
