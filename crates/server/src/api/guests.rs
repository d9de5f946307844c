//! A sign-in that asks nothing, for trying a game out. A server has this route only if it is told to.

use axum::http::Method;
use schemars::JsonSchema;
use serde::Serialize;
use turnlog::{PlayerId, Timestamp};

use super::tokens::expiry_after;
use crate::{
    Token,
    access::{Audience, PlayerClaim},
    http::{Call, Content, Problem, Reply, Route, json},
};

/// A guest has no way to sign in again, so the token is all there is of their account.
const SECONDS: u32 = 30 * 24 * 3600;

pub(super) fn route() -> Route {
    Route::new(Method::POST, "/v1/guests", Audience::Open, admit)
        .named("admit_guest", "A new player with a token, for whoever asks")
        .gives(Content::json::<Guest>())
}

/// A new player, whose id begins with `guest-`.
#[derive(Serialize, JsonSchema)]
struct Guest<'a> {
    player: &'a PlayerId,
    token: &'a str,
    expires: Timestamp,
}

async fn admit(call: Call) -> Reply {
    call.app.request_rates.spend_on_guest()?;
    let digits: String = Token::random().map_err(Problem::defect)?.expose().chars().take(24).collect();
    let id = PlayerId::new(format!("guest-{digits}")).map_err(Problem::defect)?;
    let issued = call.app.world.now().await?;
    let claim = PlayerClaim { id, roles: Vec::new(), issued, expires: expiry_after(SECONDS)? };
    json(&Guest { player: &claim.id, token: call.app.keyring.issue(&claim)?.expose(), expires: claim.expires })
}
