//! Why a verb could not go on.

use std::{
    fmt::{self, Display},
    io,
};

use turnlog::{Error, Invalid, StorageErrorKind, SubmitError};

use crate::{
    output::{self, Tone},
    status::Status,
};

/// How a verb ended. With `Ok` it has printed its own result, even a bad one; a `Failure` is yet to be printed.
pub(crate) type Outcome = Result<Status, Failure>;

/// Why a verb or a task could not go on: a message for standard error, and the exit status that goes with it.
///
/// `?` converts the library's errors into a `Failure`, with the status that the built-in verbs give them.
#[derive(Debug)]
pub struct Failure {
    status: Status,
    message: String,
    hint: Option<String>,
}

impl Failure {
    /// Something was refused or not found, or a check found a fault. The exit status is 1.
    pub fn refused(message: impl Display) -> Self {
        Self::new(Status::Refused, message)
    }

    /// The arguments or the input are wrong. The exit status is 2.
    pub fn invalid(message: impl Display) -> Self {
        Self::new(Status::Invalid, message)
    }

    /// The storage, or something else that the program relies on, has failed. The exit status is 3.
    pub fn failed(message: impl Display) -> Self {
        Self::new(Status::Failed, message)
    }

    pub(crate) fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string(), hint: None }
    }

    /// For arguments that passed clap's first parse, but could not be turned into the verb's own type.
    pub(crate) fn usage(error: clap::Error) -> Self {
        Self::invalid(error.to_string().trim_start_matches("error: ").trim_end())
    }

    pub(crate) fn cannot_write(cause: &io::Error) -> Self {
        Self::failed(format!("cannot write to standard output: {cause}"))
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub(crate) fn report(self) -> Status {
        let label = match self.status {
            Status::Stopped(_) => Tone::Warning.of("stopped: "),
            _ => Tone::Bad.of("error: "),
        };
        output::tell(label + self.message);
        if let Some(hint) = self.hint {
            output::tell(Tone::Accent.of("hint: ") + hint);
        }
        self.status
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match &error {
            Error::Invalid(_) | Error::CannotHold(_) => Status::Invalid,
            Error::NotEnded(_) | Error::Forbidden(_) => Status::Refused,
            Error::NotFound(_) | Error::PastHead { .. } | Error::Occupied(_) | Error::NotSealed { .. } => {
                Status::Refused
            }
            Error::Storage(cause) if cause.kind() == StorageErrorKind::NoWorld => Status::Refused,
            _ => Status::Failed,
        };
        Self::new(status, error)
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        Self::invalid(invalid)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::failed(cause)
    }
}

impl<R: std::error::Error> From<SubmitError<R>> for Failure {
    fn from(error: SubmitError<R>) -> Self {
        Self::new(Status::of_command(&error), error)
    }
}
