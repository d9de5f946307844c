use std::ops::ControlFlow;

use serde::Serialize;

use crate::Error;

/// How far one part of a long job has come.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Progress {
    /// The part, such as a read model's name.
    pub task: String,
    /// The entries done.
    pub done: u64,
    /// The entries to do, where that is known.
    pub total: Option<u64>,
}

/// Hears of progress, and may stop the work. Once it has said so, it says so every time.
pub type Observer<'a> = dyn Fn(Progress) -> ControlFlow<()> + Sync + 'a;

/// Lets the work run to its end.
pub const UNOBSERVED: &Observer<'static> = &|_| ControlFlow::Continue(());

impl Progress {
    /// Fails as interrupted if the observer says so.
    #[doc(hidden)]
    pub fn report(observer: &Observer<'_>, task: &str, done: u64, total: Option<u64>) -> Result<(), Error> {
        observer(Self { task: task.to_owned(), done, total }).continue_value().ok_or(Error::Interrupted)
    }
}
