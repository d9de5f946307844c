//! Asks serde's derived code for the names of a type's fields or variants.

use serde::{
    Deserializer,
    de::{DeserializeOwned, Error as _, Visitor, value::Error},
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
