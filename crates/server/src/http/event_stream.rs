//! What every stream of server-sent events has in common: its share, and its end.

use std::convert::Infallible;

use axum::response::{IntoResponse, Sse, sse::Event};
use futures_util::{Stream, StreamExt};

use super::{Call, Problem, Reply};
use crate::access::until_ended;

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
        Ok(([("x-accel-buffering", "no")], Sse::new(events.take_until(end).map(Ok::<_, Infallible>))).into_response())
    }
}
