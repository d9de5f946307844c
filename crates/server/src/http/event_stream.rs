//! What every stream of server-sent events has in common: its share, its keep-alives and its end.

use std::{convert::Infallible, task::Poll, time::Duration};

use axum::response::{IntoResponse, Sse, sse::Event};
use futures_util::{Stream, StreamExt, stream};
use tokio::time::sleep;

use super::{Call, Problem, Reply};
use crate::access::until_ended;

/// Proxies close a silent connection, and only a write finds out that a client has vanished.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

impl Call {
    /// Answers with `events`, until the token expires or is revoked, a newer stream replaces it, or the server stops.
    pub(crate) fn event_stream(&self, events: impl Stream<Item = Event> + Send + 'static) -> Reply {
        let (app, bearer) = (self.app.clone(), self.bearer.clone());
        let reservation = bearer.holder().and_then(|holder| app.event_streams.take(holder));
        let reservation = reservation
            .ok_or_else(|| Problem::overloaded("too many event streams are open; close one, or try later"))?;
        let end = async move {
            tokio::select! {
                () = until_ended(&app, &bearer) => {}
                () = reservation.until_replaced() => {}
                () = app.stopping.cancelled() => {}
            }
        };
        // Through `select_all` these are polled only when they have been woken, and not for every event.
        let mut upkeep = stream::select_all([keep_alives().take_until(end).boxed()]);
        let mut events = events.boxed();
        let both = stream::poll_fn(move |context| match upkeep.poll_next_unpin(context) {
            Poll::Pending => events.poll_next_unpin(context),
            ready => ready,
        });
        Ok(([("x-accel-buffering", "no")], Sse::new(both.map(Ok::<_, Infallible>))).into_response())
    }
}

fn keep_alives() -> impl Stream<Item = Event> {
    stream::repeat(()).then(async |()| {
        sleep(KEEP_ALIVE).await;
        Event::default().comment("")
    })
}
