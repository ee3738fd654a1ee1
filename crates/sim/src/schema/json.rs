//! Writes the declarations as JSON Schemas.

use serde_json::{Map, Value, json};

use super::{
    Additions, FileKind,
    keys::{self, Absence, Form, Key},
};

pub(super) fn schema(kind: FileKind, additions: &Additions) -> Value {
    let mut writer = Writer { additions, definitions: Map::new() };
    let mut schema = writer.table(&kind.top());
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = format!("A Gavel {} file", kind.name()).into();
    // Any other required key may be inherited.
    schema["required"] = json!(["version"]);
    schema["definitions"] = writer.definitions.into();
    schema
}

struct Writer<'a> {
    additions: &'a Additions,
    definitions: Map<String, Value>,
}

impl<'a> Writer<'a> {
    fn table(&mut self, name: &str) -> Value {
        let (table, mut properties) = (keys::table(name), Map::new());
        let added = self.additions.mode_keys.iter().filter(|_| name == "mode");
        for key in added.chain(&table.keys).filter(|key| !key.name.starts_with('<')) {
            properties.insert(key.name.to_owned(), self.key(key));
        }
        for key in table.keys.iter().filter(|key| key.name.starts_with('<')) {
            for name in self.names(key.name.trim_matches(['<', '>'])) {
                properties.insert(name.clone(), self.key(key));
            }
        }
        json!({
            "type": "object", "description": table.help,
            "properties": properties, "additionalProperties": false,
        })
    }

    fn key(&mut self, key: &Key) -> Value {
        let mut schema = self.any_of(&key.forms);
        // Draft 7 ignores whatever stands beside a reference.
        if schema.get("$ref").is_some() {
            schema = json!({ "allOf": [schema] });
        }
        schema["description"] = format!("{} {}", key.help, super::reference::summary(key)).into();
        if let Absence::Default(_, written) = key.absence {
            schema["default"] = json!(written.parse::<toml::Value>().ok());
        }
        schema
    }

    fn any_of(&mut self, forms: &[Form]) -> Value {
        match forms {
            [only] => self.form(only),
            _ => json!({ "anyOf": forms.iter().map(|it| self.form(it)).collect::<Vec<_>>() }),
        }
    }

    fn form(&mut self, form: &Form) -> Value {
        match form {
            Form::Flag => json!({ "type": "boolean" }),
            Form::False => json!({ "const": false }),
            Form::Text(_) => json!({ "type": "string" }),
            Form::Number(_, range) => {
                json!({ "type": "number", "minimum": range.start(), "maximum": range.end() })
            }
            Form::Integer(range) => {
                json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
            }
            Form::Point(range) => {
                let part = range.clone().map(|range| self.form(&Form::Number("", range)));
                let part = part.unwrap_or(json!({ "type": "number" }));
                json!({ "type": "array", "items": part, "minItems": 3, "maxItems": 3 })
            }
            Form::Choice(words) => json!({ "type": "string", "enum": words }),
            // A name is only suggested, as the author may define more at any time.
            Form::Name(sections) => {
                let mut forms: Vec<Value> =
                    sections.iter().filter_map(|it| self.name(it)).collect();
                forms.push(json!({ "type": "string" }));
                json!({ "anyOf": forms })
            }
            Form::List { of, most, .. } => {
                let mut list = json!({ "type": "array", "items": self.any_of(of) });
                most.inspect(|&most| list["maxItems"] = most.into());
                list
            }
            Form::Map { keys, of } => {
                let (entry, names) = (self.any_of(of), keys.iter().flat_map(|it| self.names(it)));
                let suggested: Map<_, _> = names.map(|it| (it.clone(), entry.clone())).collect();
                json!({ "type": "object", "properties": suggested, "additionalProperties": entry })
            }
            Form::Table(name) => self.shared(name, |writer| writer.table(name)),
            Form::FreeTable => json!({ "type": "object" }),
        }
    }

    fn names(&self, section: &str) -> impl Iterator<Item = &'a String> + use<'a> {
        self.additions.names.get(section).into_iter().flatten()
    }

    fn name(&mut self, section: &str) -> Option<Value> {
        let names: Vec<&String> = self.names(section).collect();
        let write = |_: &mut Self| json!({ "type": "string", "enum": names });
        (!names.is_empty()).then(|| self.shared(&format!("{section}_name"), write))
    }

    /// A reference to a schema that is written once, however often it is used.
    fn shared(&mut self, name: &str, write: impl FnOnce(&mut Self) -> Value) -> Value {
        if !self.definitions.contains_key(name) {
            // A table may hold others of its kind.
            self.definitions.insert(name.to_owned(), Value::Null);
            let schema = write(self);
            self.definitions.insert(name.to_owned(), schema);
        }
        json!({ "$ref": format!("#/definitions/{name}") })
    }
}
