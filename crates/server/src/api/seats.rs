use axum::http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{Name, Seat, StreamId};

use crate::{
    access::Audience,
    http::{Call, Content, Problem, Reply, Route, json},
};

pub(super) fn route() -> Route {
    Route::new(Method::POST, "/v1/seats", Audience::HostOnly, issue)
        .named("issue_seat", "A token for one player at one match")
        .takes(Content::json::<SeatName>())
        .gives(Content::json::<SeatToken>())
}

/// One player's place at one match.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SeatName {
    /// The match, such as `duel/d1`.
    pub(super) stream: StreamId,
    /// What the rules call the seat: in a duel, `attacker` or `defender`.
    pub(super) seat: Name,
}

/// A seat with its token. Asking again gives the same token.
#[derive(Serialize, JsonSchema)]
struct SeatToken<'a> {
    stream: &'a StreamId,
    seat: &'a Name,
    /// The player's bearer token.
    token: &'a str,
    /// The path that opens the player's page in the console.
    link: String,
}

async fn issue(call: Call) -> Reply {
    let SeatName { stream, seat: wanted } = call.json_body()?;
    let roster = call.app.seating.roster(&call.app.world, stream.kind(), stream.id()).await?;
    let name = roster.iter().find(|name| **name == wanted).ok_or_else(|| {
        let names = roster.iter().map(Name::as_str).collect::<Vec<_>>().join(", ");
        Problem::not_found(format!("{stream} has no seat {wanted:?}; it has: {names}"))
    })?;
    let token = call.app.keyring.issue(&Seat::new(stream.clone(), name.clone()));
    json(&SeatToken { stream: &stream, seat: name, token: token.expose(), link: token.console_path() })
}
