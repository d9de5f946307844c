//! Ctrl-C and SIGTERM, for the verbs that have something to finish first. Any other verb dies of the signal at once.

use std::{future, io, process};

use tokio::sync::watch;
use turnlog::Error;

use crate::{
    failure::Failure,
    status::{Signal, Status},
};

/// Records the first signal for the verb to act on. A second one ends the process at once.
#[derive(Debug, Clone)]
pub(crate) struct Signals(watch::Receiver<Option<Signal>>);

impl Signals {
    pub(crate) fn listen() -> Result<Self, Error> {
        let mut source = Source::new()?;
        let (announce, heard) = watch::channel(None);
        tokio::spawn(async move {
            announce.send_replace(Some(source.next().await));
            process::exit(Status::Stopped(source.next().await).conclude().into());
        });
        Ok(Self(heard))
    }

    /// The signal, if it has come.
    pub(crate) fn heard(&self) -> Option<Signal> {
        *self.0.borrow()
    }

    /// The signal, once it has come.
    pub(crate) async fn wait(&self) -> Signal {
        let signal = self.0.clone().wait_for(Option::is_some).await.ok().and_then(|signal| *signal);
        match signal {
            Some(signal) => signal,
            None => future::pending().await,
        }
    }

    /// Drops `work` on a signal, and then fails with `consequence` as its message.
    pub(crate) async fn stop<T>(&self, work: impl IntoFuture<Output = T>, consequence: &str) -> Result<T, Failure> {
        tokio::select! {
            biased;
            result = work.into_future() => Ok(result),
            signal = self.wait() => Err(Failure::new(Status::Stopped(signal), consequence)),
        }
    }
}

#[cfg(unix)]
struct Source([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Source {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) -> Signal {
        let Self([interrupt, terminate]) = self;
        tokio::select! {
            Some(()) = interrupt.recv() => Signal::Interrupt,
            Some(()) = terminate.recv() => Signal::Terminate,
            else => future::pending().await,
        }
    }
}

#[cfg(windows)]
struct Source(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Source {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) -> Signal {
        match self.0.recv().await {
            Some(()) => Signal::Interrupt,
            None => future::pending().await,
        }
    }
}
