//! All that a key signs. Each kind begins differently, so none can pass for another.

use turnlog_core::{Head, Invalid, Position};
use turnlog_runtime::{Seal, json};

use crate::{Note, SigningKey, note::is_fit_for_a_note};

pub(crate) const HEAD: &str = "turnlog head\n";

/// What a row of the seals says of the log.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Statement {
    /// The key's holder wrote the entries between two heads. It says nothing of those before.
    Commit {
        /// The head before them.
        after: Head,
        /// The last of them.
        through: Head,
    },
    /// The key's holder has taken the log up to this head as it stood.
    Adoption(Head),
}

impl Statement {
    pub(crate) fn text(self) -> String {
        match self {
            Self::Commit { after, through } => format!("turnlog seal\nafter {after}\nthrough {through}\n"),
            Self::Adoption(through) => format!("turnlog adoption\nthrough {through}\n"),
        }
    }

    /// The row to store.
    pub fn seal(self, key: &SigningKey) -> Seal {
        let (kind, after, through) = match self {
            Self::Commit { after, through } => (Seal::COMMIT, after.position(), through),
            Self::Adoption(through) => (Seal::ADOPTION, Position::ZERO, through),
        };
        Seal { position: through.position(), kind: kind.to_owned(), after, signature: key.sign(&self.text()) }
    }
}

impl Note {
    /// Only for a head up to which the seals have been checked.
    #[doc(hidden)]
    pub fn of_head(head: Head, key: &SigningKey) -> Self {
        Self::sign(format!("{HEAD}{head}\n"), key)
    }

    /// Only for what follows from entries whose seals have been checked.
    #[doc(hidden)]
    pub fn of_json(object: &str, key: &SigningKey) -> Result<Self, Invalid> {
        let object = object.trim();
        if !object.starts_with('{') || !json::is_object(object) || !is_fit_for_a_note(object) {
            return Err(Invalid::new("only one JSON object, without tabs or carriage returns, can be signed"));
        }
        Ok(Self::sign(format!("{object}\n"), key))
    }
}
