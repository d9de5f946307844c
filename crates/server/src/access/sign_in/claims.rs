//! What a player's token must say.

use std::time::{Duration, SystemTime};

use jsonwebtoken::{
    Algorithm, Validation,
    errors::{Error, ErrorKind},
};
use serde::Deserialize;
use serde_json::{Value, json};
use turnlog::{PlayerId, Role, Timestamp};

use crate::access::PlayerClaim;

/// How far the issuer's clock may be ahead.
const SKEW: Duration = Duration::from_secs(10);
const MICROSECONDS: i64 = 1_000_000;

#[derive(Deserialize)]
pub(super) struct Claims {
    sub: String,
    iat: f64,
    exp: f64,
    /// Any JSON, since providers differ in what they put here. Whatever is not a valid role's name is ignored.
    #[serde(default)]
    roles: Value,
}

pub(super) fn validation(algorithm: Algorithm) -> Validation {
    Validation { validate_exp: false, validate_nbf: true, leeway: SKEW.as_secs(), ..Validation::new(algorithm) }
}

impl Claims {
    pub(super) fn check(self, is_dated_by_real_time: bool) -> Result<PlayerClaim, String> {
        let id = PlayerId::new(&self.sub).map_err(|cause| format!("its `sub`: {cause}"))?;
        // `PlayerId::new` trims and normalises, which could merge two subjects whom the issuer tells apart into one
        // player.
        if id.as_str() != self.sub {
            return Err("its `sub` has space around it, or is not in Unicode's form NFC".to_owned());
        }
        let [issued, expires] =
            [self.iat, self.exp].map(|seconds| Timestamp::from_unix_micros((seconds * MICROSECONDS as f64) as i64));
        // A revocation ends only the tokens issued before it, so a token dated in the future would escape it.
        if is_dated_by_real_time && issued.since(SystemTime::now().into()) > SKEW {
            return Err("its `iat` is in the future; it counts seconds since 1970".to_owned());
        }
        let named = self.roles.as_array().map_or(std::slice::from_ref(&self.roles), Vec::as_slice);
        let exactly = |name: &str| Role::new(name).ok().filter(|role| role.as_str() == name);
        Ok(PlayerClaim {
            id,
            roles: named.iter().filter_map(|name| exactly(name.as_str()?)).collect(),
            issued,
            expires,
        })
    }
}

pub(super) fn write(PlayerClaim { id, roles, issued, expires }: &PlayerClaim) -> Value {
    let [issued, expires] = [issued, expires].map(|time| time.unix_micros() / MICROSECONDS);
    json!({ "sub": id, "iat": issued, "exp": expires, "roles": roles })
}

/// What is wrong with the claims of a token whose signature is good.
pub(super) fn explain(error: &Error) -> Option<String> {
    Some(match error.kind() {
        ErrorKind::InvalidIssuer => "its `iss` is not this server's issuer".to_owned(),
        ErrorKind::InvalidAudience => "its `aud` is not this server's audience".to_owned(),
        ErrorKind::ImmatureSignature => "its `nbf` is in the future".to_owned(),
        ErrorKind::MissingRequiredClaim(claim) => format!("it lacks `{claim}`"),
        ErrorKind::InvalidClaimFormat(claim) => format!("its `{claim}` has the wrong type"),
        ErrorKind::Json(cause) => format!("it needs a text `sub`, and numbers `iat` and `exp`: {cause}"),
        _ => return None,
    })
}
