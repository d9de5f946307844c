//! Players' tokens, which are JWTs: from the studio's own sign-in, or from the host.

mod claims;
mod crypto;
mod download;
mod key_set;

use std::{fmt, future::pending};

use hmac::Mac;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation, errors::ErrorKind};

use self::{claims::Claims, key_set::KeySet};
use super::{PlayerClaim, Token};
use crate::http::Problem;

/// The `kid` of the host's tokens.
const HOST_KEY: &str = "turnlog-host";
/// RFC 7518 asks for as many bytes as the hash has.
const SAFE_SECRET_BYTES: usize = 32;

/// Whose word a server takes for who a player is. The host's own tokens need none of this.
///
/// A player's token is a JWT whose `sub` is the player, and which has `exp` and `iat`. Its `roles` make them
/// [staff](crate::Staff).
///
/// ```
/// let sign_in = turnlog_server::SignIn::default()
///     .jwks("https://login.example/.well-known/jwks.json")
///     .issuer("https://login.example/")
///     .audience("liars-dice");
/// ```
///
/// Signatures are checked by the crate `jsonwebtoken`, which has one `CryptoProvider` for the whole process. If there is
/// none when a server is bound, it installs one that knows only the algorithms named here.
#[derive(Default)]
#[must_use = "give it to `Server::sign_in`"]
pub struct SignIn {
    secrets: Vec<Vec<u8>>,
    key_set: Option<KeySet>,
    issuer: Option<String>,
    audience: Option<String>,
}

impl SignIn {
    /// Takes tokens that are signed with `secret`, by HS256. Call it again with the old secret while you change it.
    ///
    /// One of fewer than 32 bytes is refused unless only this machine can reach the server.
    pub fn secret(mut self, secret: impl Into<Vec<u8>>) -> Self {
        self.secrets.push(secret.into());
        self
    }

    /// Takes tokens that are signed by RS256, ES256 or EdDSA with a key of the JWKS in this file or at this URL.
    ///
    /// It is read again every minute, and when a token names a key that it lacks. It needs an [audience](Self::audience).
    pub fn jwks(self, file_or_url: impl Into<String>) -> Self {
        Self { key_set: Some(KeySet::new(file_or_url.into())), ..self }
    }

    /// Takes only tokens with this `iss`.
    pub fn issuer(self, issuer: impl Into<String>) -> Self {
        Self { issuer: Some(issuer.into()), ..self }
    }

    /// Takes only tokens with this among their `aud`. Without it, only those that have no `aud` are taken.
    pub fn audience(self, audience: impl Into<String>) -> Self {
        Self { audience: Some(audience.into()), ..self }
    }

    pub(super) fn weakness(&self) -> Option<String> {
        let is_weak = self.secrets.iter().any(|secret| secret.len() < SAFE_SECRET_BYTES);
        is_weak.then(|| format!("the JWT secret can be guessed: give it {SAFE_SECRET_BYTES} random characters or more"))
    }

    /// Checks the settings, and reads the keys.
    pub(super) async fn prepare(&self) -> Result<(), String> {
        crypto::install();
        if self.secrets.iter().any(Vec::is_empty) {
            return Err("the JWT secret is empty".to_owned());
        }
        if [&self.issuer, &self.audience].into_iter().flatten().any(String::is_empty) {
            return Err("the issuer or the audience of JWTs is empty".to_owned());
        }
        match &self.key_set {
            Some(_) if self.audience.is_none() => {
                Err("a JWKS needs an audience, since a provider's keys sign tokens for other programs too".to_owned())
            }
            Some(key_set) => key_set.prepare().await,
            None if self.secrets.is_empty() && (self.issuer.is_some() || self.audience.is_some()) => {
                Err("an issuer or an audience of JWTs needs a secret or a JWKS to check them with".to_owned())
            }
            None => Ok(()),
        }
    }

    /// Never returns.
    pub(crate) async fn keep_keys_fresh(&self) {
        match &self.key_set {
            Some(key_set) => key_set.keep_fresh().await,
            None => pending().await,
        }
    }

    /// The header only picks among keys that are each pinned to one algorithm. Expiry is left to the caller.
    pub(super) async fn verify(&self, token: &str, host: &Token) -> Result<PlayerClaim, Problem> {
        let header = jsonwebtoken::decode_header(token).map_err(|_| unknown())?;
        let is_hosts = header.alg == Algorithm::HS256 && header.kid.as_deref() == Some(HOST_KEY);
        let mut validation = claims::validation(header.alg);
        if !is_hosts {
            self.demand_names(&mut validation);
        }
        let by_key = |key: &DecodingKey| match jsonwebtoken::decode::<Claims>(token, key, &validation) {
            // The host dates its tokens by the world's clock, which need not be this machine's.
            Ok(decoded) => Some(decoded.claims.check(!is_hosts).map_err(refused)),
            Err(error) if *error.kind() == ErrorKind::InvalidSignature => None,
            Err(error) => Some(Err(claims::explain(&error).map_or_else(unknown, refused))),
        };
        let by_secret = |secret: &Vec<u8>| by_key(&DecodingKey::from_secret(secret).ok()?);
        let verdict = match (header.alg, &self.key_set) {
            _ if is_hosts => by_secret(&secret_of(host)),
            (Algorithm::HS256, _) => self.secrets.iter().find_map(by_secret),
            (Algorithm::RS256 | Algorithm::ES256 | Algorithm::EdDSA, Some(key_set)) => {
                key_set.find_map(&header, by_key).await?
            }
            _ => None,
        };
        verdict.unwrap_or_else(|| Err(unknown()))
    }

    fn demand_names(&self, validation: &mut Validation) {
        if let Some(issuer) = &self.issuer {
            validation.set_issuer(&[issuer]);
            validation.required_spec_claims.insert("iss".to_owned());
        }
        if let Some(audience) = &self.audience {
            validation.set_audience(&[audience]);
            validation.required_spec_claims.insert("aud".to_owned());
        }
    }
}

pub(super) fn sign(claim: &PlayerClaim, host: &Token) -> jsonwebtoken::errors::Result<Token> {
    let header = Header { kid: Some(HOST_KEY.to_owned()), ..Header::new(Algorithm::HS256) };
    jsonwebtoken::encode(&header, &claims::write(claim), &EncodingKey::from_secret(&secret_of(host))?).map(Token)
}

fn secret_of(host: &Token) -> Vec<u8> {
    host.mac("players.").finalize().into_bytes().to_vec()
}

fn unknown() -> Problem {
    Problem::unauthorized("this server does not know that token")
}

fn refused(cause: String) -> Problem {
    Problem::unauthorized(format!("this token is refused: {cause}"))
}

/// Leaves out the secrets, and the URL, which may hold one.
impl fmt::Debug for SignIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignIn").field("issuer", &self.issuer).field("audience", &self.audience).finish_non_exhaustive()
    }
}
