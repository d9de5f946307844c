//! How a program ends.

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
    /// Call it last, when all is tidied up: after Ctrl-C it does not return.
    pub(crate) fn conclude(self) -> u8 {
        #[cfg(unix)]
        if self == Self::Stopped(Signal::Interrupt) {
            die_of_interrupt();
        }
        self.code()
    }

    fn code(self) -> u8 {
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

/// Ends the process by SIGINT itself. A shell goes on with its script after a program that merely exits with 130.
#[cfg(unix)]
fn die_of_interrupt() {
    // The first process of a container cannot be ended by a signal, and this would abort it instead.
    if std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
}
