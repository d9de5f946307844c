use std::borrow::Cow;

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, Error as _, IntoDeserializer, Unexpected, Visitor,
        value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer},
    },
    forward_to_deserialize_any,
};
use serde_json::value::RawValue;

use super::{
    Object, Source,
    error::{Error, quoted},
    number::{self, Number},
    object::spelled,
    unset,
};
use crate::{Invalid, Members, Text};

/// One JSON value, still as text.
pub struct Value<'a> {
    json: &'a str,
    /// A member's name, whose quotes and escapes are gone already.
    name: Option<Cow<'a, str>>,
    source: Source<'a>,
}

impl<'a> Value<'a> {
    pub(super) fn new(raw: &'a RawValue, source: Source<'a>) -> Self {
        Self { json: raw.get(), name: None, source }
    }

    pub(super) fn of_name(name: Cow<'a, str>, source: Source<'a>) -> Self {
        Self { json: "\"\"", name: Some(name), source }
    }

    pub fn text(&self) -> &'a str {
        self.json
    }

    pub(super) fn is_null(&self) -> bool {
        self.json == "null"
    }

    pub fn read<T: DeserializeOwned>(self) -> Result<T, Invalid> {
        unset::read(|unset| {
            T::deserialize(Value { json: self.json, name: self.name.clone(), source: Source { unset, ..self.source } })
        })
    }

    fn string(&self) -> Result<Option<Cow<'a, str>>, Error> {
        if self.name.is_some() || !self.json.starts_with('"') {
            return Ok(self.name.clone());
        }
        Ok(Some(self.source.parse::<Text<'a>>(self.json)?.0))
    }

    /// The value without its quotes, if it has any.
    fn bare(&self) -> Result<Cow<'a, str>, Error> {
        Ok(self.string()?.unwrap_or(self.json.into()))
    }

    fn whole_number<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        let text = self.bare()?;
        let shown: String = text.trim().chars().take(40).collect();
        let refuse =
            |what: &str| Error::invalid_type(Unexpected::Other(&format!("{shown}, which is {what}")), &visitor);
        match number::read(text.trim()) {
            Some(_) if self.json.starts_with('"') && number::is_ambiguous(text.trim()) => Err(refuse("ambiguous")),
            Some(Number::Whole(whole)) => match (u64::try_from(whole), i64::try_from(whole)) {
                (Ok(whole), _) => visitor.visit_u64(whole),
                (_, Ok(whole)) => visitor.visit_i64(whole),
                _ => Err(refuse("out of range")),
            },
            Some(Number::Huge) => Err(refuse("out of range")),
            Some(Number::Fraction) => Err(refuse("a fraction")),
            None => self.deserialize_any(visitor),
        }
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
            self.whole_number(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Value<'a> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if let Some(text) = self.string()? {
            return visitor.visit_str(&text);
        }
        match self.json.bytes().next() {
            Some(b'{') => Object::parse_part(self.json, self.source)?.deserialize_any(visitor),
            Some(b'[') => {
                let items: Vec<&RawValue> = self.source.parse(self.json)?;
                SeqDeserializer::new(items.into_iter().map(|raw| Self::new(raw, self.source))).deserialize_any(visitor)
            }
            Some(b'n') => visitor.visit_unit(),
            Some(first @ (b't' | b'f')) => visitor.visit_bool(first == b't'),
            _ => match number::read(self.json) {
                Some(Number::Whole(_)) => self.whole_number(visitor),
                _ => visitor.visit_f64(self.source.parse(self.json)?),
            },
        }
    }

    whole_numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.bare()?.trim().to_ascii_lowercase().parse() {
            Ok(value) => visitor.visit_bool(value),
            Err(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        // A number with an exponent is left out: the float that it was printed from has lost digits.
        let (digits, decimals) = self.json.split_once('.').unwrap_or((self.json, ""));
        let is_whole = digits.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
            && decimals.bytes().all(|byte| byte == b'0');
        if is_whole { visitor.visit_str(digits) } else { self.deserialize_any(visitor) }
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.json.bytes().next() {
            Some(b'{') => Object::parse_part(self.json, self.source)?.deserialize_struct(name, fields, visitor),
            // Serde would fill the fields from a list by their order.
            Some(b'[') => Err(Error::invalid_type(Unexpected::Seq, &visitor)),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let variant = |given: &str| spelled(given, variants).ok_or_else(|| Error::unknown_variant(given, variants));
        if let Some(given) = self.string()? {
            return visitor.visit_enum(variant(&given)?.into_deserializer());
        }
        match self.source.parse::<Members<'a>>(self.json).as_ref().map(|members| members.0.as_slice()) {
            Ok([(given, content)]) => {
                let tagged = std::iter::once((variant(given)?, Self::new(content, self.source)));
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(tagged)))
            }
            _ => Err(Error::custom(format!("expected one of {}", quoted(variants)))),
        }
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i128 u128 f32 f64 char bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Error> for Value<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
