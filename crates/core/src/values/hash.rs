use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Invalid, Position};

/// A SHA-256 hash, written as 64 lower-case hex digits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash([u8; 32]);

impl Hash {
    /// The hash of `parts`, one after the other.
    pub fn of(parts: &[&[u8]]) -> Self {
        Self(parts.iter().fold(Sha256::new(), Digest::chain_update).finalize().into())
    }

    /// The 32 bytes.
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl From<[u8; 32]> for Hash {
    fn from(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }
}

/// Does not repeat `text` in its error, since seeds are read this way too.
pub(super) fn from_hex(text: &str, what: &str) -> Result<[u8; 32], Invalid> {
    let mut bytes = [0; 32];
    hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| Invalid::new(format!("{what} is 64 hex digits")))?;
    Ok(bytes)
}

impl FromStr for Hash {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        from_hex(text, "a hash").map(Self)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

json_as_text!(Hash, "a hash of 64 hex digits", { "type": "string", "pattern": "^[0-9a-f]{64}$" });

/// Where a log ends, and with which hash: `POSITION:HASH` as text. It vouches for the whole log up to there.
///
/// The default is the head of an empty log.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Head {
    position: Position,
    hash: Hash,
}

impl Head {
    /// The head of a log whose entry at `position` has `hash`.
    pub const fn new(position: Position, hash: Hash) -> Self {
        Self { position, hash }
    }

    /// The entry's position.
    pub const fn position(&self) -> Position {
        self.position
    }

    /// The entry's hash.
    pub const fn hash(&self) -> Hash {
        self.hash
    }
}

impl FromStr for Head {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (position, hash) = text.split_once(':').ok_or_else(|| Invalid::new("a head is written POSITION:HASH"))?;
        Ok(Self::new(position.parse()?, hash.parse()?))
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.position, self.hash)
    }
}
