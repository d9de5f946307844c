use serde::{Serialize, ser::SerializeMap};
use serde_json::{Map, Value};
use turnlog_core::{AnyRefusal, Invalid, Key, Position, StreamId, Unreadable, Version};
use turnlog_runtime::{Halt, store::StorageError};

/// Why a command was not accepted. `R` is its rule set's refusal.
///
/// Nothing was stored, and its key is not used up, unless the [outcome is unknown](SubmitError::OutcomeUnknown).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SubmitError<R = AnyRefusal> {
    /// The rules say no.
    #[error(transparent)]
    Refused(R),
    /// It names an aggregate that does not exist.
    #[error("there is no {} {}", .0.kind(), .0.id())]
    NotFound(StreamId),
    /// It would create an aggregate that exists.
    #[error("{} {} exists already", .0.kind(), .0.id())]
    AlreadyExists(StreamId),
    /// Its [caller](turnlog_core::Caller) may not send it.
    #[error("{reason}")]
    #[non_exhaustive]
    Forbidden {
        /// Why, in words that the caller may read.
        reason: String,
    },
    /// Its key belongs to another command.
    #[error("the key {:?} was used for another command, at position {position}", key.as_str())]
    #[non_exhaustive]
    KeyReused {
        /// The key.
        key: Key,
        /// The entry that has it.
        position: Position,
    },
    /// A stream is not at the version that the caller expects.
    #[error("{stream} is at version {actual}, not {expected}")]
    #[non_exhaustive]
    VersionConflict {
        /// The stream.
        stream: StreamId,
        /// What the caller expects.
        expected: Version,
        /// What it is.
        actual: Version,
    },
    /// It needs a version of its rules that is held back, and can be sent again once that is activated.
    #[error("{reason}")]
    #[non_exhaustive]
    NotActive {
        /// What the active version lacks.
        reason: String,
    },
    /// It is no valid command.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The queue is full, and the caller chose not to wait.
    #[error("too many commands are waiting; try again shortly")]
    Overloaded,
    /// The database failed.
    #[error(transparent)]
    Storage(StorageError),
    /// The commit may or may not have taken effect. Send the command again with its key to find out.
    #[error("it is unknown whether the command took effect; send it again with its key to find out ({0})")]
    OutcomeUnknown(StorageError),
    /// One of its streams holds an event that is damaged, or unknown to this program.
    #[error(transparent)]
    Unreadable(Unreadable),
    /// A newer program has written to this world, so this one no longer writes such commands.
    #[error("{0}")]
    Outdated(String),
    /// The rule panicked, or yielded an event that cannot be stored.
    #[error("{0}")]
    Defect(String),
    /// The world has been closed.
    #[error("the world is closed")]
    Closed,
}

impl<R> SubmitError<R> {
    /// Whether a valid command was turned down, by the rules or for what the log holds. Nothing has failed then.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Refused(_)) || self.engine_refusal_code().is_some()
    }

    fn engine_refusal_code(&self) -> Option<&'static str> {
        match self {
            Self::NotFound(_) => Some("not_found"),
            Self::AlreadyExists(_) => Some("already_exists"),
            Self::Forbidden { .. } => Some("forbidden"),
            Self::NotActive { .. } => Some("not_active"),
            Self::KeyReused { .. } => Some("key_reused"),
            Self::VersionConflict { .. } => Some("version_conflict"),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn map_refusal<T>(self, map: impl FnOnce(R) -> SubmitError<T>) -> SubmitError<T> {
        match self {
            Self::Refused(refusal) => map(refusal),
            Self::NotFound(stream) => SubmitError::NotFound(stream),
            Self::AlreadyExists(stream) => SubmitError::AlreadyExists(stream),
            Self::KeyReused { key, position } => SubmitError::KeyReused { key, position },
            Self::VersionConflict { stream, expected, actual } => {
                SubmitError::VersionConflict { stream, expected, actual }
            }
            Self::Forbidden { reason } => SubmitError::Forbidden { reason },
            Self::NotActive { reason } => SubmitError::NotActive { reason },
            Self::Invalid(invalid) => SubmitError::Invalid(invalid),
            Self::Overloaded => SubmitError::Overloaded,
            Self::Storage(cause) => SubmitError::Storage(cause),
            Self::OutcomeUnknown(cause) => SubmitError::OutcomeUnknown(cause),
            Self::Unreadable(cause) => SubmitError::Unreadable(cause),
            Self::Outdated(cause) => SubmitError::Outdated(cause),
            Self::Defect(cause) => SubmitError::Defect(cause),
            Self::Closed => SubmitError::Closed,
        }
    }
}

impl<R: std::error::Error + Serialize + Send + Sync + 'static> SubmitError<R> {
    /// Forgets the refusal's type, so that the errors of several rule sets can be handled alike.
    pub fn erase(self) -> SubmitError {
        self.map_refusal(|refusal| SubmitError::Refused(AnyRefusal::new(refusal)))
    }
}

impl SubmitError {
    /// The code of a refusal, such as `name_taken` or `version_conflict`. Invalid input and failures have none.
    pub fn refusal_code(&self) -> Option<&str> {
        match self {
            Self::Refused(refusal) => Some(refusal.code()),
            other => other.engine_refusal_code(),
        }
    }

    /// The fields of a refusal by the rules, if they [give them](turnlog_core::RuleSet::REFUSAL_DETAILS).
    pub fn details(&self) -> Option<&Map<String, Value>> {
        match self {
            Self::Refused(refusal) => refusal.details(),
            _ => None,
        }
    }

    /// The code of a refusal or of any other error, such as `invalid`, `storage` or `outcome_unknown`.
    pub fn code(&self) -> &str {
        match self {
            Self::Invalid(_) => "invalid",
            Self::Overloaded => "overloaded",
            Self::Storage(_) => "storage",
            Self::OutcomeUnknown(_) => "outcome_unknown",
            Self::Unreadable(_) => "unreadable",
            Self::Outdated(_) => "outdated",
            Self::Defect(_) => "defect",
            Self::Closed => "closed",
            refusal => refusal.refusal_code().unwrap_or("refused"),
        }
    }

    /// `invalid`, `refused`, `unknown` or `failed`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid",
            Self::OutcomeUnknown(_) => "unknown",
            _ if self.refusal_code().is_some() => "refused",
            _ => "failed",
        }
    }

    pub(crate) fn from_halt(halt: Halt, command_type: &str) -> Self {
        match halt {
            Halt::NotFound(stream) => Self::NotFound(stream),
            Halt::AlreadyExists(stream) => Self::AlreadyExists(stream),
            Halt::Forbidden(reason) => Self::Forbidden { reason },
            Halt::Refused(refusal) | Halt::RefusedAfterRoll(refusal) => Self::Refused(refusal),
            Halt::Unreadable(cause) => Self::Unreadable(cause),
            Halt::Missing(_) | Halt::Bug(_) => Self::Defect(format!("the rule for `{command_type}` failed: {halt}")),
        }
    }
}

/// The result of a command as JSON: `{"status":"refused","code":"name_taken","message":"…"}`, and any `details`.
impl Serialize for SubmitError {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(3 + usize::from(self.details().is_some())))?;
        map.serialize_entry("status", self.status())?;
        map.serialize_entry("code", self.code())?;
        map.serialize_entry("message", &self.to_string())?;
        if let Some(details) = self.details() {
            map.serialize_entry("details", details)?;
        }
        map.end()
    }
}
