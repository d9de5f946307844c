use std::{any::Any, fmt, sync::Arc};

use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::value::RawValue;
use turnlog_json::Members;

use crate::{Command, Invalid, erased::AnyCommand};

/// One command that a seat may send. As JSON it is that command, and can be posted as it stands.
#[derive(Clone)]
#[must_use]
pub struct Move {
    command: Arc<dyn AnyCommand>,
    is_conceding: bool,
    nonce_field: Option<&'static str>,
}

impl Move {
    /// The move that sends `command`.
    pub fn new(command: impl Command) -> Self {
        Self { command: Arc::new(command), is_conceding: false, nonce_field: None }
    }

    /// Marks it as giving up, which the random bot and simulations never do.
    pub fn conceding(self) -> Self {
        Self { is_conceding: true, ..self }
    }

    /// Names a field that clients and bots fill with 32 random hex digits, as their share in the dice.
    ///
    /// The listed move leaves that field out, so give it a default.
    pub fn with_nonce_in(self, field: &'static str) -> Self {
        Self { nonce_field: Some(field), ..self }
    }

    /// Its command's `type`.
    pub fn command_type(&self) -> &'static str {
        self.command.command_type()
    }

    /// Its command, if that is a `C`.
    pub fn command<C: Command>(&self) -> Option<&C> {
        (&*self.command as &dyn Any).downcast_ref()
    }

    /// Whether it gives up.
    pub fn is_conceding(&self) -> bool {
        self.is_conceding
    }

    /// The field that takes a nonce.
    pub fn nonce_field(&self) -> Option<&'static str> {
        self.nonce_field
    }

    /// The command as JSON. If it has a field for one, `nonce` goes there.
    pub fn to_json(&self, nonce: Option<&str>) -> Result<String, Invalid> {
        let json = self.command.to_json()?;
        let Some(nonce_field) = self.nonce_field else { return Ok(json) };
        let Members(mut fields) = serde_json::from_str(&json).map_err(Invalid::new)?;
        fields.retain(|(name, _)| name != nonce_field);
        let nonce = nonce.map(serde_json::value::to_raw_value).transpose().map_err(Invalid::new)?;
        if let Some(nonce) = nonce.as_deref() {
            fields.push((nonce_field.into(), nonce));
        }
        let mut written = Vec::new();
        serde_json::Serializer::new(&mut written).collect_map(fields).map_err(Invalid::new)?;
        String::from_utf8(written).map_err(Invalid::new)
    }
}

impl<C: Command> From<C> for Move {
    fn from(command: C) -> Self {
        Self::new(command)
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = self.to_json(None).map_err(S::Error::custom)?;
        RawValue::from_string(json).map_err(S::Error::custom)?.serialize(serializer)
    }
}

/// Leaves out the fields, which may hold secrets.
impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move({})", self.command_type())
    }
}

/// What a seat may send now. Collect it from commands or [`Move`]s.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Moves {
    listed: Vec<Move>,
    is_incomplete: bool,
}

impl Moves {
    /// The seat has no move.
    pub fn none() -> Self {
        Self::default()
    }

    /// Adds more, such as commands of another type.
    pub fn and(mut self, more: impl IntoIterator<Item = impl Into<Move>>) -> Self {
        self.extend(more);
        self
    }

    /// Says that the seat has other moves too: too many to list, or ones that take free text.
    pub fn incomplete(self) -> Self {
        Self { is_incomplete: true, ..self }
    }

    /// Whether every legal move is listed.
    pub fn is_complete(&self) -> bool {
        !self.is_incomplete
    }

    /// The listed moves, in the rules' order.
    pub fn as_slice(&self) -> &[Move] {
        &self.listed
    }

    /// The listed moves that do not give up.
    pub fn playing_on(&self) -> impl Iterator<Item = &Move> {
        self.listed.iter().filter(|listed| !listed.is_conceding)
    }
}

impl<M: Into<Move>> Extend<M> for Moves {
    fn extend<I: IntoIterator<Item = M>>(&mut self, moves: I) {
        self.listed.extend(moves.into_iter().map(M::into));
    }
}

impl<M: Into<Move>> FromIterator<M> for Moves {
    fn from_iter<I: IntoIterator<Item = M>>(moves: I) -> Self {
        Self::none().and(moves)
    }
}
