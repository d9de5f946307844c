//! Asks serde's derived code for the names of a type's fields or variants, and for the type of a field.

use std::cell::Cell;

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, Error as _, IntoDeserializer, Visitor,
        value::{Error, MapDeserializer},
    },
    forward_to_deserialize_any,
};

type Names = &'static [&'static str];

#[derive(Default)]
struct Probe {
    fields: Option<Names>,
    variants: Option<Names>,
}

/// The fields of `T`, if it is a struct with named fields and none flattened.
pub fn fields<T: DeserializeOwned>() -> Option<Names> {
    probe::<T>().fields
}

/// The variants of `T`, if it is an enum that is tagged in serde's default way.
pub fn variants<T: DeserializeOwned>() -> Option<Names> {
    probe::<T>().variants
}

/// Whether the field `name` of the struct `T` holds an `F`, be it in an `Option` or a newtype.
///
/// It compares the `expecting` messages of the two types' serde visitors, so `F` must have a message that no other type
/// has.
pub fn has_field_of_type<T: DeserializeOwned, F: DeserializeOwned>(name: &str) -> bool {
    let (of_field, of_type) = (Cell::new(None), Cell::new(None));
    let _ = T::deserialize(MapDeserializer::new(std::iter::once((name, Expectation(&of_field)))));
    let _ = F::deserialize(Expectation(&of_type));
    of_field.take().is_some_and(|expected| Some(expected) == of_type.take())
}

/// Stands in for a value, and notes what its reader expects.
struct Expectation<'a>(&'a Cell<Option<String>>);

impl<'de> Deserializer<'de> for Expectation<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.0.set(Some((&visitor as &dyn serde::de::Expected).to_string()));
        Err(Error::custom("a probe holds no value"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Expectation<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn probe<T: DeserializeOwned>() -> Probe {
    let mut probe = Probe::default();
    let _ = T::deserialize(&mut probe);
    probe
}

impl<'de> Deserializer<'de> for &mut Probe {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("a probe holds no value"))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.fields = Some(fields);
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: Names, visitor: V) -> Result<V::Value, Error> {
        self.variants = Some(variants);
        self.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq
        tuple tuple_struct map identifier ignored_any
    }
}
