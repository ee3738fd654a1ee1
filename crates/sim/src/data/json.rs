//! Free tables, which Gavel only hands on as JSON.

use serde_json::{Number, Value as Json};
use toml::de::DeValue;

use super::{Value, numbers::whole};

const MAX_DEPTH: usize = 16;

impl Value<'_> {
    /// A date becomes text. What JSON cannot hold is reported, and becomes null.
    pub fn json(self) -> Json {
        self.json_at(1)
    }

    fn json_at(self, depth: usize) -> Json {
        let key = self.key();
        let json = match self.raw {
            None => Ok(Json::Null),
            Some(DeValue::Array(_) | DeValue::Table(_)) if depth == MAX_DEPTH => {
                Err(format!("tables and lists may nest at most {MAX_DEPTH} deep"))
            }
            Some(DeValue::Array(_)) => Ok(self.list().map(|it| it.json_at(depth + 1)).collect()),
            Some(DeValue::Table(_)) => {
                Ok(self.entries().map(|it| (it.key(), it.json_at(depth + 1))).collect())
            }
            Some(DeValue::String(text)) => Ok(text.as_ref().into()),
            Some(DeValue::Boolean(flag)) => Ok((*flag).into()),
            Some(DeValue::Datetime(date)) => Ok(date.to_string().into()),
            Some(DeValue::Float(float)) => {
                let number = float.as_str().parse().ok().and_then(Number::from_f64);
                let why = || format!("{key:?} must be finite, as JSON has no `nan` or `inf`");
                number.map(Json::Number).ok_or_else(why)
            }
            Some(raw @ DeValue::Integer(_)) => {
                let why = || format!("{key:?} does not fit in 64 bits; write it in quotes");
                whole(raw).and_then(Number::from_i128).map(Json::Number).ok_or_else(why)
            }
        };
        json.map_err(|why| self.error(why)).unwrap_or_default()
    }
}
