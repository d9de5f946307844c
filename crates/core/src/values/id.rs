use std::{borrow::Cow, cmp::Ordering, fmt, hash, marker::PhantomData, str::FromStr, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::text;
use crate::{Aggregate, Invalid, Name, PlayerId};

/// The events of one aggregate, written `KIND/ID`, as in `game/g1`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreamId(Arc<str>);

impl StreamId {
    /// The stream of the aggregate of this kind and id.
    pub fn new(kind: &str, id: &str) -> Result<Self, Invalid> {
        // The engine's own kinds begin with `_`.
        if !text::is_identifier(kind.strip_prefix('_').unwrap_or(kind)) {
            return Err(Invalid::new(format!("{kind:?} is no kind of stream: use a-z, 0-9 and _, as in `game`")));
        }
        Ok(Self([kind, "/", &text::clean(id, "an id")?].concat().into()))
    }

    /// Takes a name from the log as it stands, since a damaged log must still be readable.
    #[doc(hidden)]
    pub fn from_stored(text: &str) -> Self {
        Self(text.into())
    }

    /// The aggregate's kind, such as `game`.
    pub fn kind(&self) -> &str {
        self.0.split_once('/').map_or(&self.0, |(kind, _)| kind)
    }

    /// The aggregate's id, such as `g1`.
    pub fn id(&self) -> &str {
        self.0.split_once('/').map_or("", |(_, id)| id)
    }

    /// The typed id, if this is a stream of an `A`.
    pub fn id_of<A: Aggregate>(&self) -> Option<Id<A>> {
        (self.kind() == A::KIND).then(|| Id(self.clone(), PhantomData))
    }

    /// The whole name, such as `game/g1`.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for StreamId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (kind, id) = text
            .split_once('/')
            .ok_or_else(|| Invalid::new(format!("{text:?} is no stream: write KIND/ID, as in `game/g1`")))?;
        Self::new(&kind.trim().to_ascii_lowercase(), id)
    }
}

impl fmt::Display for StreamId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

json_as_text!(StreamId, "a stream, as in `game/g1`", { "type": "string", "pattern": "^_?[a-z][a-z0-9_]*/.+$" });

/// The id of one aggregate of type `A`.
///
/// Ids are case-sensitive. They are trimmed and NFC-normalised, and hold 1 to 128 characters, none a control character.
pub struct Id<A>(StreamId, PhantomData<fn() -> A>);

impl<A: Aggregate> Id<A> {
    /// Checks and cleans `id`.
    pub fn new(id: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self(StreamId::new(A::KIND, id.as_ref())?, PhantomData))
    }

    /// The id that is spelled like `player`'s, for something that each player has one of, such as a wallet.
    pub fn of_player(player: &PlayerId) -> Self {
        Self(StreamId([A::KIND, "/", player.as_str()].concat().into()), PhantomData)
    }
}

impl<A> Id<A> {
    /// The id without its kind.
    pub fn as_str(&self) -> &str {
        self.0.id()
    }

    /// The stream that holds this aggregate's events.
    pub fn stream(&self) -> &StreamId {
        &self.0
    }
}

/// Text that can become an [`Id<A>`], or such an id itself. An id of another aggregate does not qualify.
pub trait IntoId<A> {
    /// Checks and cleans the text.
    fn into_id(self) -> Result<Id<A>, Invalid>;
}

impl<A: Aggregate> IntoId<A> for &str {
    fn into_id(self) -> Result<Id<A>, Invalid> {
        Id::new(self)
    }
}

impl<A: Aggregate> IntoId<A> for &String {
    fn into_id(self) -> Result<Id<A>, Invalid> {
        Id::new(self)
    }
}

impl<A: Aggregate> IntoId<A> for String {
    fn into_id(self) -> Result<Id<A>, Invalid> {
        Id::new(self)
    }
}

impl<A> IntoId<A> for Id<A> {
    fn into_id(self) -> Result<Id<A>, Invalid> {
        Ok(self)
    }
}

impl<A> IntoId<A> for &Id<A> {
    fn into_id(self) -> Result<Id<A>, Invalid> {
        Ok(self.clone())
    }
}

impl<A> From<Id<A>> for StreamId {
    fn from(id: Id<A>) -> Self {
        id.0
    }
}

// The derives would ask these traits of `A` too, which is only a marker here.
impl<A> Clone for Id<A> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<A> PartialEq for Id<A> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<A> Eq for Id<A> {}

impl<A> PartialOrd for Id<A> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<A> Ord for Id<A> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<A> hash::Hash for Id<A> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<A> fmt::Debug for Id<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Id({:?})", self.0.as_str())
    }
}

impl<A> fmt::Display for Id<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl<A: Aggregate> FromStr for Id<A> {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::new(text)
    }
}

impl<A> Serialize for Id<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de, A: Aggregate> Deserialize<'de> for Id<A> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        text::deserialize(deserializer, "an id: text or a whole number")
    }
}

impl<A> JsonSchema for Id<A> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Name::json_schema(generator)
    }
}
