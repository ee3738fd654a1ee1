//! Encodes a value as `wire` would, with its ids changed on the way. Ids are known by the names
//! that serde gives their types, so whatever is saved with a world is covered as it is added.

use std::{collections::BTreeMap, fmt::Display};

use gavel_protocol::{DEF_KINDS, DefId, IdSet, TagId, wire};
use serde::{Serialize, Serializer, ser};

use super::Renames;

pub(super) fn transcribe(value: &impl Serialize, renames: &Renames) -> Option<Vec<u8>> {
    let mut transcriber =
        Transcriber { renames, out: Vec::new(), kind: None, latest: BTreeMap::new() };
    value.serialize(&mut transcriber).ok()?;
    Some(transcriber.out)
}

#[derive(Debug, thiserror::Error)]
#[error("it names a definition that is gone")]
struct Gone;

impl ser::Error for Gone {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

type Written = Result<(), Gone>;

struct Transcriber<'r> {
    renames: &'r Renames,
    out: Vec<u8>,
    /// Set while the number within an id, or a set of ids, is being written.
    kind: Option<&'static str>,
    latest: BTreeMap<&'static str, usize>,
}

impl Transcriber<'_> {
    fn put(&mut self, plain: impl Serialize) -> Written {
        wire::encode_into(&plain, &mut self.out);
        Ok(())
    }

    /// Writes all of it or none, and tells which.
    fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Written) -> bool {
        let start = self.out.len();
        write(self).inspect_err(|Gone| self.out.truncate(start)).is_ok()
    }
}

macro_rules! plain {
    ($($method:ident($kind:ty),)*) => {$(
        fn $method(self, value: $kind) -> Written {
            self.put(value)
        }
    )*};
}

impl<'s, 'r> Serializer for &'s mut Transcriber<'r> {
    type Ok = ();
    type Error = Gone;
    type SerializeSeq = List<'s, 'r>;
    type SerializeMap = List<'s, 'r>;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain! {
        serialize_bool(bool), serialize_char(char), serialize_str(&str), serialize_u128(u128),
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64),
        serialize_i128(i128), serialize_u8(u8), serialize_u32(u32), serialize_u64(u64),
        serialize_f32(f32), serialize_f64(f64),
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Written {
        self.kind = DEF_KINDS.contains(&name).then_some(name);
        value.serialize(self)
    }

    fn serialize_u16(self, value: u16) -> Written {
        let Some(kind) = self.kind.take() else { return self.put(value) };
        self.latest.insert(kind, value.into());
        let new = self.renames.index(kind, value.into(), &self.latest).ok_or(Gone)?;
        self.put(new)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        let Some(kind) = self.kind.take() else { return self.put(bytes) };
        // Sets of every kind are written alike.
        let members = IdSet::<TagId>::from_le_bytes(bytes).iter();
        let new = members.filter_map(|old| self.renames.index(kind, old.index(), &self.latest));
        self.put(new.map(TagId).collect::<IdSet<_>>())
    }

    fn serialize_none(self) -> Written {
        self.put(None::<()>)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        let is_kept = self.attempt(|it| it.put(Some(())).and_then(|()| value.serialize(it)));
        if is_kept { Ok(()) } else { self.serialize_none() }
    }

    fn serialize_unit(self) -> Written {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Written {
        self.put(variant)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Written {
        self.put(variant)?;
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List<'s, 'r>, Gone> {
        Ok(List { start: self.out.len(), transcriber: self, kept: 0, key_at: None })
    }

    fn serialize_map(self, length: Option<usize>) -> Result<List<'s, 'r>, Gone> {
        self.serialize_seq(length)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Gone> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Gone> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Gone> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, at: u32, _: &str, _: usize) -> Result<Self, Gone> {
        self.put(at).map(|()| self)
    }

    fn serialize_struct_variant(self, _: &str, at: u32, _: &str, _: usize) -> Result<Self, Gone> {
        self.put(at).map(|()| self)
    }
}

/// Values with a fixed number of parts, none of which can be left out.
macro_rules! fixed {
    ($($shape:ident::$method:ident($($name:ty)?),)*) => {$(
        impl ser::$shape for &mut Transcriber<'_> {
            type Ok = ();
            type Error = Gone;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? part: &T) -> Written {
                part.serialize(&mut **self)
            }

            fn end(self) -> Written {
                Ok(())
            }
        }
    )*};
}

fixed! {
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(&'static str),
    SerializeStructVariant::serialize_field(&'static str),
}

/// A sequence or a map. Its length goes first, but is known only at its end.
struct List<'s, 'r> {
    transcriber: &'s mut Transcriber<'r>,
    start: usize,
    kept: usize,
    /// Where the entry under way begins, unless its key is gone.
    key_at: Option<usize>,
}

impl ser::SerializeSeq for List<'_, '_> {
    type Ok = ();
    type Error = Gone;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, element: &T) -> Written {
        self.kept += usize::from(self.transcriber.attempt(|it| element.serialize(it)));
        Ok(())
    }

    fn end(self) -> Written {
        self.transcriber.out.splice(self.start..self.start, wire::encode(&self.kept));
        Ok(())
    }
}

impl ser::SerializeMap for List<'_, '_> {
    type Ok = ();
    type Error = Gone;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        let at = self.transcriber.out.len();
        self.key_at = self.transcriber.attempt(|it| key.serialize(it)).then_some(at);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        match self.key_at {
            Some(_) if self.transcriber.attempt(|it| value.serialize(it)) => self.kept += 1,
            Some(at) => self.transcriber.out.truncate(at),
            None => {}
        }
        Ok(())
    }

    fn end(self) -> Written {
        ser::SerializeSeq::end(self)
    }
}
