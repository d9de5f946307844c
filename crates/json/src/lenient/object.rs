use std::{borrow::Cow, collections::HashSet};

use serde::{
    Deserializer,
    de::{DeserializeOwned, DeserializeSeed, Error as _, MapAccess, Visitor},
    forward_to_deserialize_any,
};
use serde_json::value::RawValue;

use super::{
    Source, Value,
    error::{Blank, Error},
    suggestion, unset,
};
use crate::{Invalid, Members};

type Member<'a> = (Cow<'a, str>, &'a RawValue);

/// A JSON object whose field names may be in any letter case. A field that is `null` counts as left out.
pub struct Object<'a> {
    members: Vec<Member<'a>>,
    source: Source<'a>,
    /// Fields that are allowed here too, and have been taken out.
    others: &'static [&'static str],
}

impl<'a> Object<'a> {
    pub fn parse(source: Source<'a>) -> Result<Self, Invalid> {
        Self::parse_part(source.text, source)
    }

    pub(super) fn parse_part(part: &'a str, source: Source<'a>) -> Result<Self, Invalid> {
        let Members(members) = source.parse(part)?;
        Ok(Self { members, source, others: &[] })
    }

    pub fn beside(self, others: &'static [&'static str]) -> Self {
        Self { others, ..self }
    }

    /// Removes the field `name` and reads it. `""` counts as left out, so this is not for a field that may hold that.
    pub fn take<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(Value<'a>) -> Result<T, Invalid>,
    ) -> Result<Option<T>, Invalid> {
        let source = self.source;
        let mut matches = self.members.extract_if(.., |(given, _)| given.trim().eq_ignore_ascii_case(name));
        let Some((_, raw)) = matches.next() else { return Ok(None) };
        if let Some((_, again)) = matches.next() {
            return Err(repeated(name, again, source));
        }
        let value = Some(Value::new(raw, source)).filter(|value| !value.is_null() && Blank::of(raw).is_none());
        value.map(read).transpose().map_err(|invalid| source.place(invalid.in_field(name), raw.get(), 0))
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T, Invalid> {
        // JSON that Rust wrote has `null` for what is not set.
        if self.source.first_line.is_none() {
            return T::deserialize(self).map_err(|error| error.invalid);
        }
        unset::read(|unset| {
            let source = Source { unset, ..self.source };
            T::deserialize(Object { members: self.members.clone(), source, others: self.others })
        })
    }

    fn visit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(Fields { members: self.members.into_iter(), current: None, source: self.source })
    }
}

fn repeated(name: &str, value: &RawValue, source: Source<'_>) -> Invalid {
    source.place(Invalid::new(format!("the field `{}` is repeated", name.escape_debug())), value.get(), 0)
}

/// The one of `names` that `given` spells, in any letter case.
pub(super) fn spelled(given: &str, names: &'static [&'static str]) -> Option<&'static str> {
    let loosely = || names.iter().find(|name| name.eq_ignore_ascii_case(given.trim()));
    names.iter().find(|name| **name == given).or_else(loosely).copied()
}

impl<'a> Deserializer<'a> for Object<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let mut seen = HashSet::new();
        if let Some((name, value)) = self.members.iter().find(|(name, _)| !seen.insert(name)) {
            return Err(repeated(name, value, self.source).into());
        }
        self.visit(visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        mut self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut known: Vec<Member<'a>> = Vec::with_capacity(fields.len());
        for (given, value) in &self.members {
            let Some(field) = spelled(given, fields) else {
                let hint = suggestion(given, &[fields, self.others].concat());
                let unknown = Invalid::new(format!("unknown field `{}`; {hint}", given.escape_debug()));
                return Err(self.source.place(unknown, value.get(), 0).into());
            };
            if known.iter().any(|(name, _)| name == field) {
                return Err(repeated(field, value, self.source).into());
            }
            known.push((field.into(), value));
        }
        let is_unset = |value| Blank::of(value).is_some_and(|blank| self.source.unset.contains(&blank));
        known.retain(|(_, value)| value.get() != "null" && !is_unset(value));
        self.members = known;
        self.visit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq
        tuple tuple_struct map enum identifier ignored_any
    }
}

struct Fields<'a> {
    members: std::vec::IntoIter<Member<'a>>,
    current: Option<Member<'a>>,
    source: Source<'a>,
}

impl<'a> MapAccess<'a> for Fields<'a> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        self.current = self.members.next();
        let Some((name, _)) = &self.current else { return Ok(None) };
        seed.deserialize(Value::of_name(name.clone(), self.source)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let (name, raw) = self.current.take().ok_or_else(|| Error::custom("a value was asked for before its name"))?;
        seed.deserialize(Value::new(raw, self.source)).map_err(|error| Error {
            invalid: self.source.place(error.invalid.in_field(&name.escape_debug().to_string()), raw.get(), 0),
            blank: error.blank.or(Blank::of(raw)),
        })
    }
}
