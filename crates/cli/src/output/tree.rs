//! Any JSON, laid out for people.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, SeqAccess, Visitor},
};
use serde_json::value::RawValue;

use super::{Text, Tone};

/// A JSON value whose fields stay in the order of their struct, where `serde_json::Value` would sort them.
#[derive(Debug)]
pub(crate) enum Tree {
    Nothing,
    Number(String),
    Word(String),
    List(Vec<Tree>),
    Fields(Vec<(String, Tree)>),
}

impl Tree {
    pub(crate) fn of(json: &RawValue) -> Self {
        serde_json::from_str(json.get()).unwrap_or_else(|_| Self::Word(json.get().to_owned()))
    }

    pub(crate) fn fields(&self) -> &[(String, Tree)] {
        match self {
            Self::Fields(fields) => fields,
            _ => &[],
        }
    }

    /// All of it on one line.
    pub(crate) fn inline(&self) -> Text {
        let part =
            |tree: &Self| if tree.has_no_parts() { tree.inline() } else { Text::from("(") + tree.inline() + ")" };
        let parts: Vec<_> = match self {
            Self::Nothing => Vec::new(),
            Self::Number(text) | Self::Word(text) => return text.into(),
            Self::List(items) => items.iter().map(part).collect(),
            Self::Fields(fields) => fields.iter().map(|(name, tree)| Tone::Faint.of(name) + " " + part(tree)).collect(),
        };
        Text::joined(parts, ", ").unwrap_or_else(|| Tone::Faint.of("-"))
    }

    /// A line for each field, with what is nested indented below its name.
    pub(crate) fn outline(&self) -> Vec<Text> {
        match self {
            _ if self.fits_a_line() => vec![self.inline()],
            Self::List(items) => items.iter().flat_map(Self::bulleted).collect(),
            _ => {
                let width = self.fields().iter().map(|(name, _)| Text::from(name).width()).max().unwrap_or(0);
                self.fields().iter().flat_map(|(name, tree)| tree.labelled(name, width)).collect()
            }
        }
    }

    fn labelled(&self, name: &str, width: usize) -> Vec<Text> {
        let label = Tone::Accent.of(name);
        if self.fits_a_line() {
            return vec![label.left_in(width) + "  " + self.inline()];
        }
        let mut lines = vec![label];
        lines.extend(self.outline().into_iter().map(|line| Text::from("  ") + line));
        lines
    }

    fn bulleted(&self) -> impl Iterator<Item = Text> {
        self.outline().into_iter().enumerate().map(|(index, line)| match index {
            0 => Tone::Faint.of("• ") + line,
            _ => Text::from("  ") + line,
        })
    }

    fn has_no_parts(&self) -> bool {
        match self {
            Self::List(items) => items.is_empty(),
            Self::Fields(fields) => fields.is_empty(),
            _ => true,
        }
    }

    fn fits_a_line(&self) -> bool {
        self.has_no_parts() || matches!(self, Self::List(items) if items.iter().all(Self::has_no_parts))
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyJson)
    }
}

struct AnyJson;

impl<'de> Visitor<'de> for AnyJson {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree::Nothing)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Tree, E> {
        Ok(Tree::Word(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Tree, E> {
        Ok(Tree::Number(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Tree, E> {
        Ok(Tree::Number(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Tree, E> {
        Ok(Tree::Number(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Tree, E> {
        Ok(Tree::Word(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Tree, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            list.push(item);
        }
        Ok(Tree::List(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Tree, A::Error> {
        let mut list = Vec::new();
        while let Some(field) = fields.next_entry()? {
            list.push(field);
        }
        Ok(Tree::Fields(list))
    }
}
