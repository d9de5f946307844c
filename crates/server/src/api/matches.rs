//! A player's matches, and a seat's legal moves.

use axum::http::Method;
use turnlog::{HeldSeat, MatchCursor, Moment, PlayerId, Situation, Viewer};

use super::{
    page::{LIMIT, Page, PageSize},
    streams::stream_of,
    viewpoint,
};
use crate::{
    access::{Audience, Bearer, Clearance},
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
};

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/matches", Audience::Players, list)
            .named("list_matches", "A player's seats: at running matches first, and then at the latest")
            .query([
                Parameter::text("player", "Whose. The host must name one, staff may, and a player gets their own."),
                Parameter::text("after", "The `next` of the page before."),
                LIMIT,
            ])
            .gives(Content::json::<Page<HeldSeat, MatchCursor>>()),
        Route::new(Method::GET, "/v1/streams/{kind}/{id}/moves", Audience::AnyToken, moves)
            .named("get_moves", "A match as a seat has it before it, with its legal moves")
            .query([viewpoint::SEAT, Parameter::text("at", "Host only: as it was at this position or time.")])
            .gives(Content::json::<Situation>()),
    ]
}

async fn list(call: Call) -> Reply {
    let (app, own) = (&call.app, call.bearer.player());
    let player = call.parameter::<PlayerId>("player")?.or_else(|| own.cloned());
    let player = player.ok_or_else(|| Problem::invalid("the host must name a `player`"))?;
    let may_list = |kind: &str| own == Some(&player) || Clearance::for_all(app, &call.bearer, Some(kind)).is_some();
    if own.is_some_and(|own| *own != player) && !app.catalog.matches().any(may_list) {
        return Err(Problem::forbidden("a player lists only their own matches"));
    }
    let (limit, mut after, mut seats) = (PageSize::of(&call)?, call.parameter("after")?, Vec::new());
    // A cursor names its match, so a page must end with one that the caller may know of.
    loop {
        let mut step = app.world.matches_of(&player).limit(limit.to_fetch());
        if let Some(after) = after {
            step = step.after(after);
        }
        let step = step.await?;
        let is_last = step.len() <= limit.get().into();
        after = step.last().map(HeldSeat::cursor);
        seats.extend(step.into_iter().filter(|held| may_list(held.stream.kind())));
        if is_last || seats.len() > limit.get().into() {
            return json(&limit.page(seats, HeldSeat::cursor));
        }
    }
}

async fn moves(call: Call) -> Reply {
    let stream = stream_of(&call)?;
    let viewer = viewpoint::of(&call, Some(&stream)).await?;
    let mut situation = call.app.world.situation(stream.clone());
    if let Viewer::Seat(seat) = &viewer {
        situation = situation.of(seat.name());
    }
    if let Some(moment) = call.parameter::<Moment>("at")? {
        if call.bearer != Bearer::Host {
            return Err(Problem::forbidden("`at` needs the host token here"));
        }
        situation = situation.at(moment);
    }
    let situation = situation.await?;
    viewpoint::ensure_still(&call, &stream, &viewer).await?;
    json(&situation)
}
