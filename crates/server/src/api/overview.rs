//! What is being played and what is due. Both name matches of every kind, so they are the host's alone.

use std::time::Duration;

use axum::http::Method;
use turnlog::{RecentPlay, Timer};

use super::page::{LIMIT, Page, PageSize};
use crate::{
    access::Audience,
    http::{Call, Content, Parameter, Reply, Route, json},
};

const DEFAULT_SECONDS: u32 = 300;

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/play", Audience::HostOnly, play)
            .named("get_recent_play", "How many commands were accepted lately, and the matches that are live")
            .query([Parameter::integer("seconds", "How far to look back. The default is 300."), LIMIT])
            .gives(Content::json::<RecentPlay>()),
        Route::new(Method::GET, "/v1/timers", Audience::HostOnly, timers)
            .named("list_timers", "Timers and bots' turns: first those that fail, then those that are due soonest")
            .query([LIMIT])
            .gives(Content::json::<Page<Timer, ()>>()),
    ]
}

async fn play(call: Call) -> Reply {
    let within = Duration::from_secs(call.parameter("seconds")?.unwrap_or(DEFAULT_SECONDS).into());
    json(&call.app.world.recent_play(within, PageSize::of(&call)?.get().into()).await?)
}

async fn timers(call: Call) -> Reply {
    json(&Page { items: call.app.world.timers(PageSize::of(&call)?.get().into()).await?, next: None::<()> })
}
