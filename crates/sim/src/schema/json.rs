//! Writes what the loader asked for as a JSON Schema.

use serde_json::{Map, Value, json};

use super::{FileKind, trials::MADE_UP};
use crate::data::shapes::{Read, Shape, Shapes, Step};

pub(super) fn schema(shapes: &Shapes, root: usize, kind: FileKind) -> Value {
    let mut writer = Writer { shapes, definitions: Map::new() };
    let mut schema = writer.table(&shapes.all[root]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = format!("A Gavel {} file", kind.name()).into();
    schema["required"] = json!(["version"]);
    // The loader reads a kind only as part of a prop, whose keys it has.
    if let Some(props) = schema["properties"].get("prop").filter(|_| kind == FileKind::Game) {
        schema["properties"]["prop_kind"] = props.clone();
    }
    schema["definitions"] = writer.definitions.into();
    schema
}

struct Writer<'a> {
    shapes: &'a Shapes,
    definitions: Map<String, Value>,
}

impl Writer<'_> {
    /// Any form in which the value was ever read. One that was never read may be anything.
    fn value(&mut self, shape: &Shape) -> Value {
        let was = |reads: &[Read]| reads.iter().any(|read| shape.reads.contains(read));
        let mut forms = self.words(shape);
        if was(&[Read::Flag, Read::MayBeFlag]) {
            forms.push(json!({ "type": "boolean" }));
        }
        if was(&[Read::Number]) {
            forms.push(json!({ "type": "number" }));
        } else if was(&[Read::Seconds]) {
            forms.push(json!({ "type": "number", "minimum": 0, "description": "Seconds" }));
        } else if was(&[Read::Degrees]) {
            forms.push(json!({ "type": "number", "description": "Degrees" }));
        } else if was(&[Read::Integer]) {
            forms.push(json!({ "type": "integer" }));
        }
        if was(&[Read::Point]) {
            forms.push(json!({
                "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3,
                "description": "[x, y, z], with y up",
            }));
        }
        if was(&[Read::Fields, Read::Entries, Read::MayBeTable]) {
            let table = self.table(shape);
            forms.push(self.shared(&label(shape), table));
        }
        if was(&[Read::OneOrMany]) {
            let one = any_of(forms.clone());
            if !forms.is_empty() {
                forms.push(json!({ "type": "array", "items": one }));
            }
        } else if was(&[Read::List]) || (was(&[Read::MayBeList]) && !was(&[Read::Point])) {
            forms.push(json!({ "type": "array", "items": self.child(shape, &Step::Item) }));
        }
        any_of(forms)
    }

    /// A choice is closed. A name is only suggested, as the author may define more at any time.
    fn words(&mut self, shape: &Shape) -> Vec<Value> {
        let mut options: Vec<&String> = shape.options.iter().flatten().collect();
        let is_closed = !shape.reads.contains(&Read::Text)
            && shape.options.len() == 1
            && !options.is_empty()
            && options.iter().all(|option| !option.starts_with(MADE_UP));
        options.retain(|option| !option.starts_with(MADE_UP) && !option.contains(':'));
        options.sort();
        options.dedup();
        let mut forms = Vec::new();
        if !options.is_empty() {
            forms.push(json!({ "type": "string", "enum": options }));
        }
        for noun in shape.nouns.keys() {
            let names: Vec<&String> = names(self.shapes, noun).collect();
            if !names.is_empty() {
                let names = json!({ "type": "string", "enum": names });
                forms.push(self.shared(&format!("{noun} name"), names));
            }
        }
        if !is_closed && [Read::Text, Read::Choice].iter().any(|it| shape.reads.contains(it)) {
            forms.push(json!({ "type": "string" }));
        }
        forms
    }

    fn table(&mut self, shape: &Shape) -> Value {
        let mut properties = Map::new();
        for step in shape.children.keys() {
            if let Step::Key(key) = step {
                properties.insert(key.clone(), self.child(shape, step));
            }
        }
        let others = if properties.is_empty() && !shape.reads.contains(&Read::Fields) {
            let entry = self.child(shape, &Step::Entry);
            let entries = shape.children.get(&Step::Entry).map(|&id| &self.shapes.all[id]);
            let nouns = entries.iter().flat_map(|entries| entries.key_nouns.keys());
            let suggested = nouns.flat_map(|noun| names(self.shapes, noun));
            properties.extend(suggested.map(|name| (name.clone(), entry.clone())));
            entry
        } else {
            false.into()
        };
        json!({ "type": "object", "properties": properties, "additionalProperties": others })
    }

    fn child(&mut self, shape: &Shape, step: &Step) -> Value {
        shape.children.get(step).map_or(json!({}), |&child| self.value(&self.shapes.all[child]))
    }

    /// A reference to `schema`, which is written once however often it is used.
    fn shared(&mut self, label: &str, schema: Value) -> Value {
        let known = self.definitions.iter().find(|(_, known)| **known == schema);
        let name = known.map(|(name, _)| name.clone()).unwrap_or_else(|| {
            let mut name = label.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
            while self.definitions.contains_key(&name) {
                name.push('_');
            }
            self.definitions.insert(name.clone(), schema);
            name
        });
        json!({ "$ref": format!("#/definitions/{name}") })
    }
}

/// The names of a kind that an author may write. Those with a colon are the loader's own.
fn names<'a>(shapes: &'a Shapes, noun: &str) -> impl Iterator<Item = &'a String> + use<'a> {
    shapes.names.get(noun).into_iter().flatten().filter(|name| !name.contains(':'))
}

fn label(shape: &Shape) -> String {
    let words = shape.path.iter().map(|step| match step {
        Step::Key(key) => key.as_str(),
        Step::Entry => "entry",
        Step::Item => "item",
    });
    words.collect::<Vec<_>>().join(".")
}

fn any_of(mut forms: Vec<Value>) -> Value {
    match forms.len() {
        0 | 1 => forms.pop().unwrap_or_else(|| json!({})),
        _ => json!({ "anyOf": forms }),
    }
}
