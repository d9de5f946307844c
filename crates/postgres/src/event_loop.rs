//! Moves a connection's bytes on whichever thread waits for them, which spares each answer a change of threads.

use std::{
    future::poll_fn,
    io,
    pin::pin,
    task::{Context, Poll},
    time::Duration,
};

use futures_util::FutureExt;
use tokio::{
    runtime::{Builder, Runtime},
    task::coop::unconstrained,
};
use tokio_postgres::{AsyncMessage, Error, Socket, error::Severity, tls::MakeTlsConnect};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::error::Failure;

pub(crate) type Wire = tokio_postgres::Connection<Socket, <MakeRustlsConnect as MakeTlsConnect<Socket>>::Stream>;

pub(crate) struct EventLoop {
    /// `None` only while the event loop is being dropped.
    runtime: Option<Runtime>,
    pub(crate) link: Link,
}

#[derive(Default)]
pub(crate) struct Link {
    /// Nothing before the connection is made and after it has ended.
    pub(crate) wire: Option<Wire>,
    pub(crate) cause_of_end: Option<Error>,
    pub(crate) warning: Option<String>,
}

impl Link {
    fn poll(&mut self, context: &mut Context<'_>, wake: &dyn Fn()) {
        while let Some(Poll::Ready(message)) = self.wire.as_mut().map(|wire| wire.poll_message(context)) {
            match message {
                Some(Ok(AsyncMessage::Notification(_))) => wake(),
                Some(Ok(AsyncMessage::Notice(notice))) if notice.parsed_severity() == Some(Severity::Warning) => {
                    self.warning = Some(notice.message().to_owned());
                }
                Some(Ok(_)) => {}
                // Dropping the wire fails whatever still waits for an answer.
                end => (self.wire, self.cause_of_end) = (None, end.and_then(Result::err)),
            }
        }
    }
}

impl EventLoop {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self { runtime: Some(Builder::new_current_thread().enable_all().build()?), link: Link::default() })
    }

    pub(crate) fn run<T>(&mut self, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
        let Some(runtime) = &self.runtime else { return Err(Failure::Silence(Duration::ZERO)) };
        let mut work = pin!(work);
        runtime.block_on(poll_fn(|context| {
            let progress = work.as_mut().poll(context);
            if progress.is_pending() {
                self.link.poll(context, &|| ());
            }
            progress
        }))
    }

    /// Calls `wake` on each notification, until the connection ends or `stop` is ready.
    pub(crate) fn listen(&mut self, stop: impl Future, wake: &dyn Fn()) {
        let Some(runtime) = &self.runtime else { return };
        let mut stop = pin!(stop);
        runtime.block_on(poll_fn(|context| {
            self.link.poll(context, wake);
            if self.link.wire.is_none() { Poll::Ready(()) } else { stop.as_mut().poll(context).map(drop) }
        }));
    }

    /// Writes the little that is left to send. It does not block, so async code may call it.
    pub(crate) fn flush(&mut self) {
        let once = poll_fn(|context| {
            self.link.poll(context, &|| ());
            Poll::Ready(())
        });
        unconstrained(once).now_or_never();
    }
}

impl Drop for EventLoop {
    fn drop(&mut self) {
        self.flush();
        self.link.wire = None;
        // Dropping a runtime in the ordinary way panics in async code.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
