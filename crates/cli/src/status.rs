//! How a program ends.

use std::process::ExitCode;

use turnlog::SubmitError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Interrupt,
    Terminate,
}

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

    pub(crate) fn of_command<R>(error: &SubmitError<R>) -> Self {
        match error {
            SubmitError::Invalid(_) => Self::Invalid,
            _ if error.is_refusal() => Self::Refused,
            _ => Self::Failed,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        status.code().into()
    }
}
