//! A finished match as one seat saw it, signed by its host.

mod body;
mod comparison;
mod saved;

use std::{fmt, str::FromStr};

use serde::Serialize;
use turnlog_core::{CheckedDice, Invalid, MatchOutcome, Name, Position, StreamId, erased::check_dice};

pub use body::receipt_text;
pub use comparison::Contradiction;

use self::body::Body;
use crate::{Note, Trust, TrustedKey};

/// A finished match as one seat, or the public, saw it: a signed [`Note`] whose text is JSON. It displays as that note.
///
/// Parsing checks only its form. Until [`verify`](MatchReceipt::verify) has passed, anybody may have written it.
#[derive(Clone, PartialEq, Eq)]
pub struct MatchReceipt {
    note: Note,
    body: Body,
}

/// What a receipt says, once its signature and its dice have been checked.
///
/// That the match went by the rules is the signer's word, which only an audit of the log can test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct VerifiedReceipt {
    /// The key that signed it. If that is retired, whoever has stolen it since could have signed as well.
    #[serde(serialize_with = "as_text")]
    pub signer: TrustedKey,
    /// The match.
    pub stream: StreamId,
    /// Whose secrets it shows.
    pub seat: Option<Name>,
    /// How the match ended.
    pub outcome: MatchOutcome,
    /// How many events it lists.
    pub events: u64,
    /// Each seed of [`FairDice`](turnlog_core::FairDice) that was drawn from. Other chance is not checked.
    pub dice: Vec<CheckedDice>,
}

fn as_text<S: serde::Serializer>(key: &TrustedKey, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(key)
}

impl MatchReceipt {
    /// Reads a file as editors, shells and mail programs leave it: in UTF-8 or UTF-16, with any line ends, indented or
    /// quoted. It may also be a JSON object that has the receipt as its `note`.
    pub fn from_saved(bytes: impl AsRef<[u8]>) -> Result<Self, Invalid> {
        turnlog_input::decode(bytes.as_ref())?.parse()
    }

    /// The match.
    pub fn stream(&self) -> &StreamId {
        &self.body.stream
    }

    /// Whose secrets it shows.
    pub fn seat(&self) -> Option<&Name> {
        self.body.seat.as_ref()
    }

    /// The text and its signature.
    pub fn note(&self) -> &Note {
        &self.note
    }

    /// Checks that one of `keys` has signed it, and that its fair dice follow from their seeds and nonces. It needs neither
    /// the world nor the game's rules.
    pub fn verify(&self, keys: impl IntoIterator<Item = impl Into<TrustedKey>>) -> Result<VerifiedReceipt, Invalid> {
        let signer = self.signer(&Trust { keys: keys.into_iter().map(Into::into).collect(), ..Trust::default() })?;
        let Body { stream, seat, outcome, events, .. } = &self.body;
        let dice = check_dice(events.iter().map(|event| &event.data))?;
        let (stream, seat, events) = (stream.clone(), seat.clone(), events.len() as u64);
        Ok(VerifiedReceipt { signer, stream, seat, outcome: outcome.into(), events, dice })
    }

    /// A retired key counts only for a match that ended before it was retired.
    #[doc(hidden)]
    pub fn signer(&self, trust: &Trust) -> Result<TrustedKey, Invalid> {
        let end = self.body.events.iter().map(|event| event.position).max().unwrap_or(Position::ZERO);
        let (in_force, retired): (Vec<_>, Vec<_>) = trust.effective_keys().partition(|key| key.is_in_force_at(end));
        let (_, signer) = self.note.open(in_force.iter().chain(&retired).map(|key| key.public_key()))?;
        let trusted = in_force.iter().find(|key| key.public_key() == signer);
        Ok((*trusted.ok_or_else(|| Invalid::new("its key was retired before the match ended"))?).clone())
    }
}

/// A seal and a head are refused, though the same key signs them.
impl TryFrom<Note> for MatchReceipt {
    type Error = Invalid;

    fn try_from(note: Note) -> Result<Self, Invalid> {
        Ok(Self { body: Body::read(note.unverified_text())?, note })
    }
}

impl FromStr for MatchReceipt {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        saved::restore(text)?.try_into()
    }
}

impl fmt::Display for MatchReceipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.note.fmt(f)
    }
}

/// Leaves out the events, which hold a seat's secrets.
impl fmt::Debug for MatchReceipt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MatchReceipt")
            .field("stream", self.stream())
            .field("seat", &self.seat())
            .finish_non_exhaustive()
    }
}
