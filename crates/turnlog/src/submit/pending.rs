use std::{
    pin::Pin,
    task::{Context, Poll, ready},
};

use tokio::sync::oneshot;
use tracing::Span;
use turnlog_engine::Reply;

use crate::{Accepted, AnyRefusal, Catalog, Key, SubmitError, Viewer};

/// Gives a refusal back its type.
pub(super) type Typing<R> = fn(AnyRefusal) -> SubmitError<R>;

/// The result of a command that is in the queue. Dropping it does not take the command back.
#[derive(Debug)]
#[must_use = "await it to learn whether the command was accepted"]
pub struct Pending<R = AnyRefusal> {
    reply: oneshot::Receiver<Reply>,
    catalog: Catalog,
    viewer: Option<Viewer>,
    /// The key as its caller knows it, if it is stored under another name.
    given_key: Option<Key>,
    typing: Typing<R>,
    span: Span,
}

impl<R> Pending<R> {
    pub(super) fn new(
        reply: oneshot::Receiver<Reply>,
        catalog: Catalog,
        viewer: Option<Viewer>,
        given_key: Option<Key>,
        typing: Typing<R>,
        span: Span,
    ) -> Self {
        Self { reply, catalog, viewer, given_key, typing, span }
    }
}

impl<R> Future for Pending<R> {
    type Output = Result<Accepted, SubmitError<R>>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let Self { reply, catalog, viewer, given_key, typing, span } = self.get_mut();
        let _entered = span.enter();
        let result = ready!(Pin::new(reply).poll(context))
            .unwrap_or(Err(SubmitError::Closed))
            .and_then(|committed| Accepted::new(committed, catalog.clone(), viewer.clone()));
        match &result {
            Ok(accepted) => tracing::debug!(position = accepted.position().get(), "accepted"),
            Err(error) => tracing::debug!(code = error.code(), "not accepted"),
        }
        Poll::Ready(result.map_err(|error| as_its_caller_knows_it(error, given_key.take(), *typing)))
    }
}

/// Gives `error` the key that was given, and its refusal's type.
pub(super) fn as_its_caller_knows_it<R>(
    mut error: SubmitError,
    given_key: Option<Key>,
    typing: Typing<R>,
) -> SubmitError<R> {
    if let (SubmitError::KeyReused { key, .. }, Some(given)) = (&mut error, given_key) {
        *key = given;
    }
    error.map_refusal(typing)
}
