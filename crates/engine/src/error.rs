use turnlog_core::{Invalid, Position, StreamId, Unreadable};
use turnlog_runtime::{SelectError, store::StorageError};

/// Why a world could not be opened, read, rebuilt or copied.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or the input is not valid.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The caller has not been granted this.
    #[error("{0}")]
    Forbidden(String),
    /// The aggregate does not exist, or did not exist yet.
    #[error("there is no {} {}", .0.kind(), .0.id())]
    NotFound(StreamId),
    /// The log has not come that far.
    #[error("there is no position {position}: the log ends at {head}")]
    #[non_exhaustive]
    PastHead {
        /// What was asked for.
        position: Position,
        /// The last entry.
        head: Position,
    },
    /// The log has lost an entry that a reader knew of, as in a restore or a failover. It may have another in its place.
    #[error("the log has gone back, as in a restore or a failover: it no longer has what was its entry {position}")]
    #[non_exhaustive]
    Rewound {
        /// That entry. Earlier ones may be lost too.
        position: Position,
    },
    /// The destination of an import, a fork or a backup is in use. Nothing was overwritten.
    #[error("{0}")]
    Occupied(String),
    /// The rule sets or projections have a mistake, such as a name that is registered twice.
    #[error("{0}")]
    Defect(String),
    /// An event that was needed is damaged, or unknown to this program.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    /// A newer program has taken over this read model.
    #[error("{0}")]
    Outdated(String),
    /// The read model cannot get past an entry. It tries again with every query.
    #[error("the read model `{projection}` is stalled at position {position}: {cause}")]
    #[non_exhaustive]
    Stalled {
        /// Its name.
        projection: String,
        /// The entry that it fails on.
        position: Position,
        /// Why.
        cause: String,
    },
    /// The read model did not catch up within the query's time. It goes on from where it is.
    #[error("the read model `{projection}` is still catching up: it has reached position {reached} of {head}")]
    #[non_exhaustive]
    Behind {
        /// Its name.
        projection: String,
        /// How far it has come.
        reached: Position,
        /// How far the query needs it.
        head: Position,
    },
    /// The database failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// Reading or writing something other than the database failed, such as an export.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Nothing was signed, since the key would have vouched for entries that no trusted seal covers.
    #[error("the key cannot vouch for position {position}: {cause}")]
    #[non_exhaustive]
    NotSealed {
        /// The first such entry.
        position: Position,
        /// Why.
        cause: String,
    },
    /// The match is still being played, so it has no receipt.
    #[error("{} {} has not ended, so it has no receipt yet", .0.kind(), .0.id())]
    NotEnded(StreamId),
    /// The program is to hold its rules, but a command or an event has changed in a way that the older release cannot follow.
    #[error("{0}")]
    CannotHold(String),
    /// The work was stopped before its end.
    #[error("the work was interrupted")]
    Interrupted,
    /// The world has been closed.
    #[error("the world is closed")]
    Closed,
}

#[doc(hidden)]
impl From<SelectError> for Error {
    fn from(error: SelectError) -> Self {
        match error {
            SelectError::Invalid(invalid) => Self::Invalid(invalid),
            SelectError::Forbidden(cause) => Self::Forbidden(cause),
        }
    }
}

impl Error {
    #[doc(hidden)]
    pub fn past_head(position: Position, head: Position) -> Self {
        Self::PastHead { position, head }
    }
}
