//! How a program ends.

use std::{fmt::Display, io, process::ExitCode};

use turnlog::{Error, Invalid, StorageErrorKind, SubmitError};

use crate::{
    output::{self, Tone},
    signals::Signal,
};

/// An exit status. Of several, the highest wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    #[default]
    Success,
    /// Something was refused or not found, or a check found a fault.
    Refused,
    /// Bad usage or invalid input.
    Invalid,
    /// The storage failed, or holds something that this program cannot work with.
    Failed,
    /// A signal stopped the work before its end.
    Stopped(Signal),
}

impl Status {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Refused => 1,
            Self::Invalid => 2,
            Self::Failed => 3,
            Self::Stopped(Signal::Interrupt) => 130,
            Self::Stopped(Signal::Terminate) => 143,
        }
    }

    pub(crate) fn of_check(has_passed: bool) -> Self {
        if has_passed { Self::Success } else { Self::Refused }
    }

    pub(crate) fn of_command(error: &SubmitError) -> Self {
        match error {
            SubmitError::Invalid(_) => Self::Invalid,
            _ if error.refusal_code().is_some() => Self::Refused,
            _ => Self::Failed,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        status.code().into()
    }
}

/// What comes of a verb. With `Ok` it has said all there is to say.
pub(crate) type Outcome = Result<Status, Failure>;

/// Why a verb could not go on.
#[derive(Debug)]
pub(crate) struct Failure {
    status: Status,
    message: String,
    hint: Option<String>,
}

impl Failure {
    pub(crate) fn new(status: Status, message: impl Display) -> Self {
        Self { status, message: message.to_string(), hint: None }
    }

    pub(crate) fn cannot_write(cause: &io::Error) -> Self {
        Self::new(Status::Failed, format!("cannot write to standard output: {cause}"))
    }

    /// Adds what the user can do about it.
    pub(crate) fn hint(self, hint: impl Display) -> Self {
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

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match &error {
            Error::Invalid(_) => Status::Invalid,
            Error::NotFound(_) | Error::PastHead { .. } | Error::Occupied(_) => Status::Refused,
            Error::Storage(cause) if cause.kind() == StorageErrorKind::NoWorld => Status::Refused,
            _ => Status::Failed,
        };
        Self::new(status, error)
    }
}

impl From<Invalid> for Failure {
    fn from(invalid: Invalid) -> Self {
        Self::new(Status::Invalid, invalid)
    }
}

impl From<SubmitError> for Failure {
    fn from(error: SubmitError) -> Self {
        Self::new(Status::of_command(&error), error)
    }
}
