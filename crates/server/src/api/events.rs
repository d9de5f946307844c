//! Events as they happen, as server-sent events.

use std::{convert::Infallible, time::Duration};

use axum::{
    http::Method,
    response::{IntoResponse, Sse, sse::Event},
};
use futures_util::{StreamExt, stream};
use tokio::time::timeout;
use turnlog::{Error, Position, Recorded, StreamId, Subscription};

use super::{cursor::Cursor, viewpoint};
use crate::{
    access::{Audience, Reservation},
    http::{Call, Content, Parameter, Problem, Reply, Route},
};

/// Proxies close a silent connection, and only a write finds out that a client has vanished.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
const RECONNECT_AFTER: Duration = Duration::from_secs(1);
const RESUME_HEADER: &str = "Last-Event-ID";

pub(super) fn route() -> Route {
    Route::new(Method::GET, "/v1/events", Audience::AnyToken, follow)
        .named("follow_events", "What is stored and then what happens, once each and in order")
        .query([
            Parameter::text("stream", "Only this stream's events, as in `duel/d1`. A seat gets its own."),
            Parameter::text("after", "Begin after this position or event id, or at `now`. By default, at the start."),
        ])
        .query(viewpoint::PARAMETERS)
        .header(Parameter::text(RESUME_HEADER, "The last id received for the same `stream`. It overrides `after`."))
        .gives(Content::Text("text/event-stream"))
}

async fn follow(call: Call) -> Reply {
    let stream = stream_of(&call)?;
    let (viewer, sent) = (viewpoint::of(&call, stream.as_ref())?, start_of(&call).await?);
    let reservation = call.app.event_streams.take(&call.caller);
    let reservation =
        reservation.ok_or_else(|| Problem::overloaded("too many event streams are open; close one, or try later"))?;

    let mut subscription = call.app.world.subscribe().after(sent.last_whole_entry()).seen_by(viewer);
    if let Some(stream) = stream {
        subscription = subscription.stream(stream);
    }
    let feed =
        Feed { subscription, read: Cursor::after_entry(sent.last_whole_entry()), sent, _reservation: reservation };
    // An id without data is no event, but a client that loses the connection before the first one resumes from it.
    let opening = Event::default().id(sent.to_string()).retry(RECONNECT_AFTER);
    let events = stream::unfold(feed, async |mut feed| Some((feed.next().await?, feed)));
    let events = stream::iter([opening]).chain(events).take_until(call.app.stopping.clone().cancelled_owned());
    Ok(([("x-accel-buffering", "no")], Sse::new(events.map(Ok::<_, Infallible>))).into_response())
}

fn stream_of(call: &Call) -> Result<Option<StreamId>, Problem> {
    let Some(stream) = call.parameter::<StreamId>("stream")? else {
        return Ok(call.caller.seat().map(|seat| seat.stream().clone()));
    };
    call.caller.ensure_may_watch(&stream)?;
    Ok(Some(call.app.catalog.stream(stream.kind(), stream.id())?))
}

async fn start_of(call: &Call) -> Result<Cursor, Problem> {
    let head = call.app.world.head().await?.position();
    let start = match call.header(RESUME_HEADER)? {
        Some(resumed) => resumed,
        None if call.query.get("after").is_some_and(|after| after == "now") => Cursor::after_entry(head),
        None => call.parameter("after")?.unwrap_or(Cursor::after_entry(Position::ZERO)),
    };
    // Such an id is from another log, as after a restore. Waiting for this one to get there would skip events.
    if start.position > head {
        return Err(Problem::not_found(format!("there is no position {}: the log ends before it", start.position)));
    }
    Ok(start)
}

struct Feed {
    subscription: Subscription,
    read: Cursor,
    /// What the client had before this connection.
    sent: Cursor,
    _reservation: Reservation,
}

impl Feed {
    /// Nothing once the world is closed or fails. The client then connects again, and gets the error.
    async fn next(&mut self) -> Option<Event> {
        loop {
            let Ok(item) = timeout(KEEP_ALIVE, self.subscription.next()).await else {
                return Some(Event::default().comment(""));
            };
            let (position, event) = encode(item?)?;
            self.read = self.read.advanced(position);
            if self.read > self.sent {
                return Some(event.id(self.read.to_string()));
            }
        }
    }
}

fn encode(item: Result<Recorded, Error>) -> Option<(Position, Event)> {
    match item {
        Ok(event) => Some((event.position(), Event::default().data(serde_json::to_string(&event).ok()?))),
        // The cause is left out, since it may quote a secret.
        Err(Error::Unreadable(event)) => {
            let data = serde_json::json!({
                "position": event.position(), "time": event.time(), "stream": event.stream(),
                "version": event.version(), "type": event.event_type(), "text": "This event cannot be read", "data": null,
            });
            Some((event.position(), Event::default().data(data.to_string())))
        }
        Err(error) => {
            tracing::warn!(%error, "an event stream ended");
            None
        }
    }
}
