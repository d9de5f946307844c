//! What every stream of server-sent events has in common: its share, its keep-alives and its end.

use std::{convert::Infallible, task::Poll, time::Duration};

use axum::response::{IntoResponse, Sse, sse::Event};
use futures_util::{
    Stream, StreamExt,
    stream::{self, FuturesUnordered},
};
use tokio::time::{Instant, sleep};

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
        // In a `FuturesUnordered` it is polled only when it has been woken, and not for every event.
        let mut end = FuturesUnordered::from_iter([end]);
        let events = kept_alive(events).take_until(async move { end.next().await });
        Ok(([("x-accel-buffering", "no")], Sse::new(events.map(Ok::<_, Infallible>))).into_response())
    }
}

/// Fills each silence with a comment. One timer serves throughout, since putting it off costs less than making one.
fn kept_alive(events: impl Stream<Item = Event>) -> impl Stream<Item = Event> {
    let (mut events, mut silence) = (Box::pin(events), Box::pin(sleep(KEEP_ALIVE)));
    stream::poll_fn(move |context| {
        let next = match events.poll_next_unpin(context) {
            Poll::Pending => silence.as_mut().poll(context).map(|()| Some(Event::default().comment(""))),
            ready => ready,
        };
        if next.is_ready() {
            silence.as_mut().reset(Instant::now() + KEEP_ALIVE);
        }
        next
    })
}
