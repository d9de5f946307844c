//! Views as they change, as server-sent events.

use axum::{http::Method, response::sse::Event};
use futures_util::{StreamExt, stream};
use serde_json::json;
use turnlog::{Live, LiveRequest, LiveUpdate, StreamId};

use super::events::RECONNECT_AFTER;
use crate::{
    access::{Audience, Clearance, ensure_not_ended},
    http::{Call, Content, Parameter, Problem, Reply, Route},
};

const MAX_WATCHED: usize = 64;

pub(super) fn route() -> Route {
    Route::new(Method::GET, "/v1/live", Audience::AnyToken, follow)
        .named(
            "follow_views",
            "The caller's matches and own streams: each one's `Situation` now, and after each change",
        )
        .query([Parameter::list("watch", "Up to 64 more matches to look on at, as in `duel/d1`.")])
        .gives(Content::Text("text/event-stream"))
}

async fn follow(call: Call) -> Reply {
    let live = request_of(&call)?.await?;
    let reader = (live, call.app.clone(), call.bearer.clone(), call.app.metrics.count_live_connection());
    let updates = stream::unfold(reader, async |(mut live, app, bearer, counted)| {
        let update = next(&mut live).await?;
        // After a restore the seat's id may be another match's, and nothing else would end the stream.
        if bearer.seat().is_some() {
            // Boxed, since every open stream would otherwise keep room for it.
            Box::pin(ensure_not_ended(&app, &bearer)).await.ok()?;
        }
        Some((update, (live, app, bearer, counted)))
    });
    call.event_stream(stream::iter([Event::default().retry(RECONNECT_AFTER)]).chain(updates))
}

fn request_of(call: &Call) -> Result<LiveRequest, Problem> {
    let mut request = call.app.world.live();
    if let Some(player) = call.bearer.player() {
        request = request.player(player.clone());
    }
    let watched: Vec<StreamId> = call.list("watch")?;
    if watched.len() > MAX_WATCHED {
        return Err(Problem::invalid(format!("parameter `watch`: one connection takes {MAX_WATCHED} at most")));
    }
    if let Some(seat) = call.bearer.seat() {
        if watched.iter().any(|stream| stream != seat.stream()) {
            return Err(Problem::forbidden(format!("this seat may look at {} only", seat.stream())));
        }
        request = request.seat(seat.clone());
    }
    for stream in watched {
        // Each watched stream counts as a request, since it costs the server as much as a request for a state.
        if let Some(holder) = call.bearer.holder() {
            call.app.request_rates.spend(&holder)?;
        }
        request = match Clearance::for_all(&call.app, &call.bearer, Some(stream.kind())) {
            Some(_) => request.oversee(stream),
            None => request.watch(stream),
        };
    }
    Ok(request)
}

/// Nothing once the world is closed or fails. The client then connects again, and gets the error.
async fn next(live: &mut Live) -> Option<Event> {
    let update = live.next().await?;
    let named = |name, data: serde_json::Value| Event::default().event(name).data(data.to_string());
    Some(match update.inspect_err(|error| tracing::warn!(%error, "a stream of views ended")).ok()? {
        LiveUpdate::View(view) => Event::default().data(view.json()),
        LiveUpdate::Gone { stream, seat, .. } => named("gone", json!({ "stream": stream, "seat": seat })),
        // The cause is left out, since it may quote a secret.
        LiveUpdate::Failed { stream, .. } => named("failed", json!({ "stream": stream })),
        _ => Event::default().comment(""),
    })
}
