use std::fmt;

/// The database could not do what was asked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct StorageError {
    kind: StorageErrorKind,
    message: String,
    is_damage: bool,
}

/// What is wrong with a database.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum StorageErrorKind {
    /// There is no world at that place.
    NoWorld,
    /// Something else is there: a file that is no database, or another program's.
    NotAWorld,
    /// A newer release has stored the world in a format that this one does not know.
    TooNew,
    /// Another program held the lock for too long.
    Busy,
    /// The disk is full.
    Full,
    /// The world cannot be written to.
    ReadOnly,
    /// The server cannot be reached just now.
    Unavailable,
    /// Another transaction got in the way, as when a read model is swapped while it is read. Trying again helps.
    Conflict,
    /// The files that are open are no longer, or not only, the world that the path names: they were deleted, moved,
    /// linked or overwritten. The message says what to do.
    Displaced,
    /// Anything else. The message says what.
    Other,
    /// The world is sealed, and this program has no key.
    Sealed,
    /// This program has a key, and the world has entries but no seals.
    Unsealed,
    /// The log lacks an entry that a kept head or a seal tells of.
    HeadLost,
}

impl StorageError {
    #[doc(hidden)]
    pub fn new(kind: StorageErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), is_damage: false }
    }

    /// Says that the database found what it stores to be corrupt, or not in the shape that turnlog gave it.
    #[doc(hidden)]
    #[must_use]
    pub fn into_damage(self) -> Self {
        Self { is_damage: true, ..self }
    }

    /// Whether the stored data was found corrupt. Other errors, such as a timeout or a missing right, say nothing about
    /// the data.
    #[doc(hidden)]
    pub fn is_damage(&self) -> bool {
        self.is_damage
    }

    /// What is wrong.
    pub fn kind(&self) -> StorageErrorKind {
        self.kind
    }
}

/// Why a commit was not confirmed.
#[derive(Debug)]
pub enum CommitError {
    /// It took no effect.
    Failed(StorageError),
    /// The answer was lost. Once the lock is had again, the log tells whether it took effect.
    Interrupted(StorageError),
    /// Not even the log can tell, as when a disk fails to sync what it may yet hold.
    Unknown(StorageError),
}

impl From<CommitError> for StorageError {
    fn from(error: CommitError) -> Self {
        let (CommitError::Failed(cause) | CommitError::Interrupted(cause) | CommitError::Unknown(cause)) = error;
        cause
    }
}
