//! Turns any view into Variants: a struct is a Dictionary, a list an Array, and `None` is null.

use godot::prelude::*;
use serde::{Serialize, ser};
use serde_json::{Error, Value};

type Made = Result<Variant, Error>;

pub fn to_variant(value: &impl Serialize) -> Variant {
    value.serialize(Serializer).unwrap_or_else(|error| {
        godot_error!("Gavel: {error}");
        Variant::nil()
    })
}

struct Serializer;

/// An enum's variant that holds data is a Dictionary with one key, as in JSON.
fn tagged(tag: Option<&str>, value: Variant) -> Variant {
    let Some(tag) = tag else { return value };
    let mut outer = VarDictionary::new();
    outer.set(&tag.to_variant(), &value);
    outer.to_variant()
}

macro_rules! scalars {
    ($($method:ident($from:ty) as $to:ty,)*) => {$(
        fn $method(self, value: $from) -> Made {
            Ok(<$to>::from(value).to_variant())
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Variant;
    type Error = Error;
    type SerializeSeq = List;
    type SerializeTuple = List;
    type SerializeTupleStruct = List;
    type SerializeTupleVariant = List;
    type SerializeMap = Table;
    type SerializeStruct = Table;
    type SerializeStructVariant = Table;

    scalars! {
        serialize_bool(bool) as bool,
        serialize_i8(i8) as i64,
        serialize_i16(i16) as i64,
        serialize_i32(i32) as i64,
        serialize_i64(i64) as i64,
        serialize_u8(u8) as i64,
        serialize_u16(u16) as i64,
        serialize_u32(u32) as i64,
        serialize_f32(f32) as f64,
        serialize_f64(f64) as f64,
        serialize_char(char) as String,
        serialize_str(&str) as GString,
        serialize_bytes(&[u8]) as PackedByteArray,
    }

    fn serialize_u64(self, value: u64) -> Made {
        Ok(i64::try_from(value).map_or_else(|_| (value as f64).to_variant(), |it| it.to_variant()))
    }

    fn serialize_none(self) -> Made {
        Ok(Variant::nil())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Made {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Made {
        Ok(Variant::nil())
    }

    fn serialize_unit_struct(self, _: &str) -> Made {
        Ok(Variant::nil())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, tag: &str) -> Made {
        Ok(tag.to_variant())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Made {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        tag: &str,
        value: &T,
    ) -> Made {
        Ok(tagged(Some(tag), value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List, Error> {
        Ok(List::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<List, Error> {
        Ok(List { is_tuple: true, ..List::default() })
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<List, Error> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        tag: &'static str,
        _: usize,
    ) -> Result<List, Error> {
        Ok(List { tag: Some(tag), ..List::default() })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Table, Error> {
        Ok(Table::default())
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Table, Error> {
        Ok(Table::default())
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        tag: &'static str,
        _: usize,
    ) -> Result<Table, Error> {
        Ok(Table { tag: Some(tag), ..Table::default() })
    }
}

#[derive(Default)]
struct List {
    items: Vec<Variant>,
    is_tuple: bool,
    tag: Option<&'static str>,
}

impl List {
    /// In the views, a tuple of three floats is always a vector, and one of four a rotation.
    fn finish(self) -> Variant {
        let is_float = |it: &Variant| it.get_type() == VariantType::FLOAT;
        let is_spatial = self.is_tuple && self.items.iter().all(is_float);
        let value = match &self.items[..] {
            [x, y, z] if is_spatial => Vector3::new(x.to(), y.to(), z.to()).to_variant(),
            [x, y, z, w] if is_spatial => {
                Quaternion::new(x.to(), y.to(), z.to(), w.to()).to_variant()
            }
            items => VarArray::from(items).to_variant(),
        };
        tagged(self.tag, value)
    }
}

macro_rules! lists {
    ($($kind:ident::$method:ident),*) => {$(
        impl ser::$kind for List {
            type Ok = Variant;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.items.push(value.serialize(Serializer)?);
                Ok(())
            }

            fn end(self) -> Made {
                Ok(self.finish())
            }
        }
    )*};
}

lists!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

#[derive(Default)]
struct Table {
    entries: VarDictionary,
    key: Variant,
    tag: Option<&'static str>,
}

impl ser::SerializeMap for Table {
    type Ok = Variant;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.key = key.serialize(Serializer)?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.entries.set(&self.key, &value.serialize(Serializer)?);
        Ok(())
    }

    fn end(self) -> Made {
        Ok(tagged(self.tag, self.entries.to_variant()))
    }
}

macro_rules! structs {
    ($($kind:ident),*) => {$(
        impl ser::$kind for Table {
            type Ok = Variant;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                key: &'static str,
                value: &T,
            ) -> Result<(), Error> {
                match key {
                    "meta" => ser::SerializeMap::serialize_entry(self, key, &meta(value)),
                    _ => ser::SerializeMap::serialize_entry(self, key, value),
                }
            }

            fn end(self) -> Made {
                ser::SerializeMap::end(self)
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

/// A definition holds it as JSON. Godot's own parser would make floats of its integers.
fn meta<T: Serialize + ?Sized>(json: &T) -> serde_json::Map<String, Value> {
    let json = serde_json::to_value(json).unwrap_or_default();
    json.as_str().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default()
}
