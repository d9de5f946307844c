//! The host gives players tokens, and ends them.

use std::time::{Duration, SystemTime};

use axum::http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{Accepted, Error, Key, PlayerId, Role, StreamId, Timestamp, World};

use super::key;
use crate::{
    access::{Audience, PlayerClaim},
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
};

const DEFAULT_SECONDS: u32 = 3600;
pub(super) const MAX_SECONDS: u32 = 366 * 24 * 3600;
/// Keeps a token within the limit on headers.
const MAX_ROLES: usize = 16;
const SECOND: Duration = Duration::from_secs(1);

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::POST, "/v1/tokens", Audience::HostOnly, issue)
            .named("issue_token", "A token for a player, or for a member of staff")
            .takes(Content::json::<TokenRequest>())
            .gives(Content::json::<PlayerToken>()),
        Route::new(Method::POST, "/v1/revocations", Audience::HostOnly, revoke)
            .named("revoke_tokens", "End the tokens that a player has now, and their event streams")
            .header(Parameter::text(key::HEADER, "Makes it safe to send again: a repeat ends no newer token."))
            .takes(Content::json::<Revocation>())
            .gives(Content::json::<Accepted>()),
    ]
}

/// Whom a token is for.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    player: PlayerId,
    /// How long it is good. The default is an hour.
    #[schemars(range(min = 1, max = MAX_SECONDS))]
    seconds: Option<u32>,
    /// The roles of a member of staff.
    #[schemars(length(max = MAX_ROLES))]
    roles: Option<Vec<Role>>,
}

/// A player's bearer token, which is a JWT.
#[derive(Serialize, JsonSchema)]
struct PlayerToken<'a> {
    token: &'a str,
    expires: Timestamp,
}

/// Whose tokens to end.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Revocation {
    player: PlayerId,
}

async fn issue(call: Call) -> Reply {
    let TokenRequest { player, seconds, roles } = call.lenient_body()?;
    let (seconds, roles) = (seconds.unwrap_or(DEFAULT_SECONDS), roles.unwrap_or_default());
    if roles.len() > MAX_ROLES {
        return Err(Problem::invalid(format!("field `roles`: a token holds {MAX_ROLES} at most")));
    }
    let issued = time_of_issue(&call.app.world, &player).await?;
    let claim = PlayerClaim { id: player, roles, issued, expires: expiry_after(seconds)? };
    json(&PlayerToken { token: call.app.keyring.issue(&claim)?.expose(), expires: claim.expires })
}

/// A new token's `iat`, by the world's clock as revocations are. A revocation ends every token issued in the same
/// second, so after one this waits for the next second.
async fn time_of_issue(world: &World, player: &PlayerId) -> Result<Timestamp, Problem> {
    let now = world.now().await?;
    if last_revocation(world, player).await?.is_none_or(|revoked| revoked < whole_second(now)) {
        return Ok(now);
    }
    let next = whole_second(now).plus(SECOND);
    tokio::time::sleep(next.since(now)).await;
    Ok(next.max(world.now().await?))
}

/// Asks the database, since [`World::is_revoked`] may not have heard yet of what another server has just stored.
async fn last_revocation(world: &World, player: &PlayerId) -> Result<Option<Timestamp>, Problem> {
    #[derive(Deserialize)]
    struct Revocations {
        latest: Timestamp,
    }

    let state = match world.state_json(StreamId::new("_tokens", player.as_str())?).await {
        Err(Error::NotFound(_)) => return Ok(None),
        state => serde_json::to_value(state?).and_then(Revocations::deserialize),
    };
    Ok(Some(state.map_err(Problem::defect)?.latest))
}

/// The time `seconds` from now, rounded to the nearest second as a JWT needs. Rounding down could leave a token of one
/// second no time at all.
pub(super) fn expiry_after(seconds: u32) -> Result<Timestamp, Problem> {
    if !(1..=MAX_SECONDS).contains(&seconds) {
        return Err(Problem::invalid(format!("field `seconds`: expected 1 to {MAX_SECONDS}, which is 366 days")));
    }
    Ok(whole_second(Timestamp::from(SystemTime::now()).plus(SECOND / 2)).plus(SECOND * seconds))
}

fn whole_second(time: Timestamp) -> Timestamp {
    Timestamp::from_unix_micros(time.unix_micros() / 1_000_000 * 1_000_000)
}

async fn revoke(call: Call) -> Reply {
    let Revocation { player } = call.lenient_body()?;
    let mut revocation = call.app.world.revoke(&player).actor("host");
    if let Some(key) = call.header::<Key>(key::HEADER)? {
        revocation = revocation.key(key);
    }
    // Unlike other commands it waits if the queue is full, since a flood is when a revocation is needed most.
    json(&revocation.await?)
}
