//! What is kept of a player, and forgetting it.

use axum::http::{Method, StatusCode};
use schemars::JsonSchema;
use serde::Serialize;
use turnlog::{Accepted, ForgetError, KeptValue, PlayerId};

use crate::{
    access::{Audience, Bearer},
    http::{Call, Content, Problem, Reply, Route, json},
};

const PATH: &str = "/v1/players/{id}";

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, PATH, Audience::Staff, list)
            .named("get_personal_data", "All the personal values that are kept of a player")
            .gives(Content::json::<PersonalData>()),
        Route::new(Method::DELETE, PATH, Audience::Staff, forget)
            .named("forget_player", "Erase a player's personal values, and end their tokens")
            .gives(Content::json::<Accepted>()),
    ]
}

/// What is kept of a player beside the log.
#[derive(Serialize, JsonSchema)]
struct PersonalData {
    player: PlayerId,
    /// Oldest first.
    items: Vec<KeptValue>,
}

/// The player whom the path names, if the bearer is the host or has the grant.
fn player_of(call: &Call, is_granted: bool) -> Result<PlayerId, Problem> {
    if call.bearer != Bearer::Host && !is_granted {
        return Err(Problem::forbidden("none of this token's roles is granted this"));
    }
    Ok(call.segment("id").parse()?)
}

async fn list(call: Call) -> Reply {
    let player = player_of(&call, call.app.grants.may_read_personal_data(call.bearer.roles()))?;
    json(&PersonalData { items: call.app.world.personal(&player).await?, player })
}

async fn forget(call: Call) -> Reply {
    let player = player_of(&call, call.app.grants.may_forget(call.bearer.roles()))?;
    let actor = call.bearer.player().map_or("host", PlayerId::as_str);
    match call.app.world.forget(&player).actor(actor).await {
        Ok(accepted) => json(&accepted),
        Err(ForgetError::NotAccepted(error)) => Err(error.into()),
        Err(unfinished) => {
            // The cause names a path.
            tracing::warn!(%unfinished, "a player is not yet wholly forgotten");
            let message = "the erasure is logged but unfinished, so repeat it; the server's log says why";
            Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "unfinished", message))
        }
    }
}
