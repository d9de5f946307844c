//! Events as they happen, as server-sent events.

use std::{sync::Arc, time::Duration};

use axum::{http::Method, response::sse::Event};
use futures_util::{StreamExt, stream};
use turnlog::{Error, Mark, Position, Recorded, StreamId, Subscription, Viewer};

use super::{
    cursor::{EventId, ensure_in_log},
    viewpoint,
};
use crate::{
    access::{Audience, Bearer, Clearance, SeatClaim, ensure_seat_kept},
    app::App,
    http::{Call, Content, Parameter, Problem, Reply, Route},
};

pub(super) const RECONNECT_AFTER: Duration = Duration::from_secs(1);
const RESUME_HEADER: &str = "Last-Event-ID";

pub(super) fn route() -> Route {
    Route::new(Method::GET, "/v1/events", Audience::AnyToken, follow)
        .named("follow_events", "What is stored and then what happens, once each and in order")
        .query([
            Parameter::text(
                "stream",
                "Only this stream's events, as in `duel/d1`. A seat gets its own, and a player must name one.",
            ),
            Parameter::text("after", "Begin after this position or event id, or at `now`. By default, at the start."),
        ])
        .query(viewpoint::PARAMETERS)
        .header(Parameter::text(RESUME_HEADER, "The last id received for the same `stream`. It overrides `after`."))
        .gives(Content::Text("text/event-stream"))
}

async fn follow(call: Call) -> Reply {
    let stream = stream_of(&call)?;
    let (viewer, sent) = (viewpoint::of(&call, stream.as_ref()).await?, start_of(&call).await?);
    let can_lose_it = matches!(&call.bearer, Bearer::Player(_) | Bearer::Seat(SeatClaim { player: Some(_), .. }));
    let recheck = stream.clone().filter(|_| can_lose_it).map(|stream| Recheck {
        app: call.app.clone(),
        bearer: call.bearer.clone(),
        stream,
        viewer: viewer.clone(),
        cleared_through: Position::ZERO,
    });

    let mut subscription = call.app.world.subscribe().seen_by(viewer);
    subscription = if sent.is_whole() { subscription.resume(sent.entry) } else { subscription.resume_at(sent.entry) };
    if let Some(stream) = stream {
        subscription = subscription.stream(call.app.catalog.stream(stream.kind(), stream.id())?);
    }
    let feed = Feed { subscription, read: EventId::after_entry(Position::ZERO), sent, recheck };
    // An id without data is no event, but a client that loses the connection before the first one resumes from it.
    let opening = Event::default().id(sent.to_string()).retry(RECONNECT_AFTER);
    let events = stream::unfold(feed, async |mut feed| Some((feed.next().await?, feed)));
    call.event_stream(stream::iter([opening]).chain(events))
}

fn stream_of(call: &Call) -> Result<Option<StreamId>, Problem> {
    Ok(call.parameter("stream")?.or_else(|| call.bearer.seat().map(|seat| seat.stream().clone())))
}

async fn start_of(call: &Call) -> Result<EventId, Problem> {
    let mut start = match call.header(RESUME_HEADER)? {
        Some(resumed) => resumed,
        None if call.query.get("after").is_some_and(|after| after == "now") => {
            EventId::after_entry(call.app.world.head().await?.position())
        }
        None => call.parameter("after")?.unwrap_or(EventId::after_entry(Position::ZERO)),
    };
    // The subscription would find out too, but by then the answer's status has been sent.
    start.entry = ensure_in_log(call, start.entry).await?;
    Ok(start)
}

struct Feed {
    subscription: Subscription,
    read: EventId,
    /// What the client had before this connection.
    sent: EventId,
    recheck: Option<Recheck>,
}

/// Checks a player's clearance again before new events are sent, since they can lose a seat or a stream while
/// connected.
struct Recheck {
    app: Arc<App>,
    bearer: Bearer,
    stream: StreamId,
    viewer: Viewer,
    cleared_through: Position,
}

impl Recheck {
    async fn ensure_cleared(&mut self, position: Position) -> Option<()> {
        if position > self.cleared_through {
            let head = self.app.world.head().await.ok()?.position();
            let clearance = Clearance::find(&self.app, &self.bearer, &self.stream).await.ok()?;
            clearance.filter(|clearance| clearance.allows(&self.viewer))?;
            ensure_seat_kept(&self.app, &self.bearer).await.ok()?;
            self.cleared_through = head;
        }
        Some(())
    }
}

impl Feed {
    /// Nothing once the world is closed, fails or goes back. The client then connects again, and gets the error.
    async fn next(&mut self) -> Option<Event> {
        loop {
            let (entry, event) = encode(self.subscription.next().await?)?;
            self.read = self.read.advanced(entry);
            if self.read.is_past(self.sent) {
                if let Some(recheck) = &mut self.recheck {
                    recheck.ensure_cleared(entry.position()).await?;
                }
                return Some(event.id(self.read.to_string()));
            }
        }
    }
}

fn encode(item: Result<Recorded, Error>) -> Option<(Mark, Event)> {
    match item {
        Ok(event) => Some((Mark::new(event.position(), event.time()), Event::default().data(event.json()))),
        // The cause is left out, since it may quote a secret.
        Err(Error::Unreadable(event)) => {
            let data = serde_json::json!({
                "position": event.position(), "time": event.time(), "stream": event.stream(),
                "version": event.version(), "type": event.event_type(), "text": "This event cannot be read", "data": null,
            });
            Some((Mark::new(event.position(), event.time()), Event::default().data(data.to_string())))
        }
        Err(error) => {
            tracing::warn!(%error, "an event stream ended");
            None
        }
    }
}
