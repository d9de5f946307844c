use axum::http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{BotName, Head, Name, Place, PlayerId, Seat, StreamId, Timestamp};

use super::{
    page::Page,
    streams::stream_of,
    tokens::{MAX_SECONDS, expiry_after},
};
use crate::{
    access::{Audience, Clearance, Origin, SeatClaim},
    app::App,
    http::{Call, Content, Problem, Reply, Route, json},
};

pub(super) fn route() -> Route {
    Route::new(Method::POST, "/v1/seats", Audience::HostOnly, issue)
        .named("issue_seat", "A token for one player at one match")
        .takes(Content::json::<SeatName>())
        .gives(Content::json::<SeatToken>())
}

pub(super) fn listing() -> Route {
    Route::new(Method::GET, "/v1/streams/{kind}/{id}/seats", Audience::Staff, list)
        .named("list_seats", "A match's seats, and who plays each")
        .gives(Content::json::<Page<SeatHolder, ()>>())
}

/// A seat, and who plays it.
#[derive(Serialize, JsonSchema)]
struct SeatHolder {
    seat: Name,
    player: Option<PlayerId>,
    bot: Option<BotName>,
    /// Whether a bot or the rules play it.
    computer: bool,
}

async fn list(call: Call) -> Reply {
    let stream = stream_of(&call)?;
    Clearance::require_kind(&call.app, &call.bearer, stream.kind())?;
    let places = places_at(&call.app, &stream).await?;
    let holder = |place: &Place| SeatHolder {
        seat: place.name().clone(),
        player: place.player().cloned(),
        bot: place.bot().cloned(),
        computer: place.is_computer(),
    };
    json(&Page { items: places.iter().map(holder).collect(), next: None::<()> })
}

/// One player's place at one match.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SeatName {
    /// The match, such as `duel/d1`.
    pub(super) stream: StreamId,
    /// What the rules call the seat: in a duel, `attacker` or `defender`.
    pub(super) seat: Name,
    /// When asking for a token: how long it is good. By default it does not expire.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = MAX_SECONDS))]
    pub(super) seconds: Option<u32>,
}

/// A seat with its token. Asking again gives the same token, unless it expires or the seat has another player.
#[derive(Serialize, JsonSchema)]
struct SeatToken<'a> {
    stream: &'a StreamId,
    seat: &'a Name,
    /// The player's bearer token.
    token: &'a str,
    /// The path that opens the player's page in the console.
    link: String,
    /// Whether a bot or the rules play this seat, so that it needs no player.
    computer: bool,
    /// When the token expires, if it does.
    expires: Option<Timestamp>,
}

async fn issue(call: Call) -> Reply {
    let (SeatName { stream, seat: wanted, seconds }, app) = (call.lenient_body()?, &call.app);
    let (expires, places) = (seconds.map(expiry_after).transpose()?, places_at(app, &stream).await?);
    let place = places.iter().find(|place| *place.name() == wanted).ok_or_else(|| {
        let names = places.iter().map(|place| place.name().as_str()).collect::<Vec<_>>().join(", ");
        Problem::not_found(format!("{stream} has no seat {wanted:?}; it has: {names}"))
    })?;
    let first = app.world.log().stream(stream.clone()).first(1).await?.pop();
    let first = first.ok_or_else(|| turnlog::Error::NotFound(stream.clone()))?;
    let origin = Origin::of(Head::new(first.position(), first.hash()), &app.keyring.host);
    // The rules' players mean nothing to `Seats`, whose tokens stay good whatever becomes of the seat.
    let player = place.player().filter(|_| !app.seating.has(stream.kind()));
    let seat = Seat::new(stream.clone(), place.name().clone());
    let token = SeatClaim::sign(&seat, &origin, expires, player, &app.keyring.host);
    let (link, computer) = (token.console_path(), place.is_computer());
    json(&SeatToken { stream: &stream, seat: place.name(), token: token.expose(), link, computer, expires })
}

async fn places_at(app: &App, stream: &StreamId) -> Result<Vec<Place>, turnlog::Error> {
    let is_match = app.catalog.matches().any(|kind| kind == stream.kind());
    let places = if is_match { app.world.seats(stream.clone()).await? } else { Vec::new() };
    if is_match && !app.seating.has(stream.kind()) {
        return Ok(places);
    }
    let place_of = |name: Name| places.iter().find(|place| *place.name() == name).cloned().unwrap_or(name.into());
    Ok(app.seating.roster(&app.world, stream.kind(), stream.id()).await?.into_iter().map(place_of).collect())
}
