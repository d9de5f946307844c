//! Lists of streams, and each one's state and history.

use axum::http::Method;
use turnlog::{HistoryLine, Mention, Moment, StreamId, StreamSummary, Version};

use super::{
    cursor::{SEEN, ensure_seen},
    page::{LIMIT, Page, PageSize},
    viewpoint,
};
use crate::{
    access::{Audience, Clearance},
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
};

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/streams/{kind}", Audience::ViewersAndStaff, list)
            .named("list_streams", "The streams of one kind, in the order of their ids")
            .query([
                Parameter::text("search", "Only ids that hold this text."),
                Parameter::text("after", "Only ids after this one."),
                LIMIT,
            ])
            .gives(Content::json::<Page<StreamSummary, String>>()),
        Route::new(Method::GET, "/v1/search/{kind}", Audience::ViewersAndStaff, search)
            .named("search_states", "Among the next 1,000 streams of one kind, those whose public state holds a text")
            .query([
                Parameter::text("text", "What to look for, in any letter case. It must be given."),
                Parameter::text("after", "Only ids after this one."),
                LIMIT,
            ])
            .gives(Content::json::<Page<Mention, String>>()),
        Route::new(Method::GET, "/v1/streams/{kind}/{id}", Audience::AnyToken, state)
            .named("get_state", "A stream's state, with its `version`")
            .query([Parameter::text("at", "As it was at this position or time.")])
            .query(viewpoint::PARAMETERS),
        Route::new(Method::GET, "/v1/streams/{kind}/{id}/history", Audience::AnyToken, history)
            .named("get_history", "A stream's events, each with a sentence and without its secrets")
            .query([Parameter::integer("after", "Only events after this version."), SEEN, LIMIT])
            .gives(Content::json::<Page<HistoryLine, Version>>()),
    ]
}

fn kind_of(call: &Call) -> Result<&'static str, Problem> {
    let (given, catalog) = (call.segment("kind"), &call.app.catalog);
    catalog.kinds().find(|kind| kind.eq_ignore_ascii_case(given)).ok_or_else(|| {
        let kinds = catalog.kinds().collect::<Vec<_>>().join(", ");
        Problem::not_found(format!("there is no kind {given:?}; there are: {kinds}"))
    })
}

pub(super) fn stream_of(call: &Call) -> Result<StreamId, Problem> {
    Ok(StreamId::new(kind_of(call)?, call.segment("id"))?)
}

async fn list(call: Call) -> Reply {
    let (limit, kind) = (PageSize::of(&call)?, kind_of(&call)?);
    Clearance::require_kind(&call.app, &call.bearer, kind)?;
    let streams = (call.app.world.list(kind))
        .containing(call.parameter::<String>("search")?.unwrap_or_default())
        .after(call.parameter::<String>("after")?.unwrap_or_default())
        .limit(limit.to_fetch());
    json(&limit.page(streams.await?, |last| last.id.clone()))
}

async fn search(call: Call) -> Reply {
    let (limit, kind) = (PageSize::of(&call)?, kind_of(&call)?);
    Clearance::require_kind(&call.app, &call.bearer, kind)?;
    let text = call.parameter::<String>("text")?.ok_or_else(|| Problem::invalid("give the `text` to look for"))?;
    let streams = call.app.world.list(kind).after(call.parameter::<String>("after")?.unwrap_or_default());
    let search = streams.limit(limit.get().into()).search_states(&text).await?;
    json(&Page { items: search.found, next: search.next })
}

async fn state(call: Call) -> Reply {
    let stream = stream_of(&call)?;
    let viewer = viewpoint::of(&call, Some(&stream)).await?;
    let mut state = call.app.world.state_json(stream.clone()).seen_by(viewer.clone());
    if let Some(moment) = call.parameter::<Moment>("at")? {
        state = state.at(moment);
    }
    let state = state.await?;
    viewpoint::ensure_still(&call, &stream, &viewer).await?;
    json(&state)
}

async fn history(call: Call) -> Reply {
    let (stream, limit, world) = (stream_of(&call)?, PageSize::of(&call)?, &call.app.world);
    Clearance::require(&call.app, &call.bearer, &stream).await?;
    let after: Version = call.parameter("after")?.unwrap_or_default();
    let lines = world.query(HistoryLine::of(stream.clone()).above("version", after).limit(limit.to_fetch())).await?;
    ensure_seen(&call).await?;
    if lines.is_empty() && world.query(HistoryLine::of(stream.clone()).limit(1)).await?.is_empty() {
        return Err(turnlog::Error::NotFound(stream).into());
    }
    json(&limit.page(lines, HistoryLine::version))
}
