//! A provider's public keys, which it changes from time to time. While they cannot be read, those read last stay good.

use std::time::{Duration, Instant};

use axum::http::{StatusCode, Uri};
use jsonwebtoken::{
    Algorithm, DecodingKey, Header,
    jwk::{AlgorithmParameters, EllipticCurve, Jwk, KeyOperations, PublicKeyUse},
};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::{
    task::spawn_blocking,
    time::{sleep, timeout},
};

use super::download;
use crate::http::Problem;

/// How often the keys are read again, and so how long a withdrawn key is still accepted.
const READ_EVERY: Duration = Duration::from_secs(60);
const TIME_TO_READ: Duration = Duration::from_secs(3);
/// How long to wait after a read that did not find a token's key. Otherwise made-up key names would flood the provider.
const PAUSE_AFTER_MISS: Duration = Duration::from_secs(3);

pub(super) struct KeySet {
    source: String,
    known: Mutex<Known>,
    /// Locked while the keys are read. It holds the time before which a token with an unknown key causes no new read.
    pause: tokio::sync::Mutex<Instant>,
}

#[derive(Default)]
struct Known {
    keys: Vec<PublicKey>,
    /// Whether the last read failed, or was dropped before its end.
    is_doubtful: bool,
}

struct PublicKey {
    name: Option<String>,
    algorithm: Algorithm,
    key: DecodingKey,
}

impl KeySet {
    pub(super) fn new(source: String) -> Self {
        Self { source, known: Mutex::default(), pause: Instant::now().into() }
    }

    /// A provider that is away must not keep a server from starting, but a file that cannot be read is a mistake.
    pub(super) async fn prepare(&self) -> Result<(), String> {
        match self.url()? {
            Some(url) => {
                download::warn_if_exposed(&url);
                self.refresh().await;
            }
            None => self.known.lock().keys = self.read().await.map_err(|cause| format!("{}: {cause}", self.source))?,
        }
        Ok(())
    }

    pub(super) async fn keep_fresh(&self) {
        loop {
            sleep(READ_EVERY).await;
            let _turn = self.pause.lock().await;
            self.refresh().await;
        }
    }

    /// What `check` makes of a token with `header`, by the first key that has signed it.
    ///
    /// A token whose key is known never waits for the provider. For any other the keys are read again.
    pub(super) async fn find_map<T>(
        &self,
        header: &Header,
        check: impl Fn(&DecodingKey) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let find = || self.fitting(header).iter().find_map(&check);
        if let Some(found) = find() {
            return Ok(Some(found));
        }
        if self.knows_by_name(header) {
            // The key may have arrived since the first look.
            return Ok(find());
        }
        let mut pause = self.pause.lock().await;
        let mut found = find();
        if found.is_none() && *pause <= Instant::now() {
            // Set first, since a client that hangs up drops this future.
            *pause = Instant::now() + PAUSE_AFTER_MISS;
            self.refresh().await;
            found = find();
            *pause = Instant::now() + if found.is_some() { Duration::ZERO } else { PAUSE_AFTER_MISS };
        }
        if found.is_none() && self.known.lock().is_doubtful {
            // 503 and not 401, on which a client would sign its player out.
            let message = "the keys that this token needs cannot be read now";
            return Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, "keys_unavailable", message));
        }
        Ok(found)
    }

    fn knows_by_name(&self, header: &Header) -> bool {
        let is_named = |key: &PublicKey| key.algorithm == header.alg && key.name == header.kid;
        header.kid.is_some() && self.known.lock().keys.iter().any(is_named)
    }

    fn fitting(&self, header: &Header) -> Vec<DecodingKey> {
        let fits = |key: &&PublicKey| {
            key.algorithm == header.alg && (key.name == header.kid || key.name.is_none() || header.kid.is_none())
        };
        self.known.lock().keys.iter().filter(fits).map(|key| key.key.clone()).collect()
    }

    async fn refresh(&self) {
        self.known.lock().is_doubtful = true;
        match self.read().await {
            Ok(keys) => *self.known.lock() = Known { keys, is_doubtful: false },
            Err(cause) => tracing::warn!(cause, "the JWKS could not be read, so its keys stay as they were"),
        }
    }

    fn url(&self) -> Result<Option<Uri>, String> {
        self.source.contains("://").then(|| download::parse(&self.source)).transpose()
    }

    async fn read(&self) -> Result<Vec<PublicKey>, String> {
        let read = async {
            let Some(url) = self.url()? else {
                let path = self.source.clone();
                let read = spawn_blocking(|| std::fs::read(path)).await.map_err(|cause| cause.to_string())?;
                return read.map_err(|cause| format!("the JWKS cannot be read: {cause}"));
            };
            download::get(&url).await.map_err(|cause| cause.to_string())
        };
        let late = |_| format!("there was no answer within {} seconds", TIME_TO_READ.as_secs());
        parse(&timeout(TIME_TO_READ, read).await.map_err(late)??)
    }
}

/// Passes over keys of other kinds, which a provider may list for other programs.
fn parse(json: &[u8]) -> Result<Vec<PublicKey>, String> {
    #[derive(Deserialize)]
    struct Listing {
        keys: Vec<serde_json::Value>,
    }

    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let Listing { keys } = serde_json::from_slice(json).map_err(|cause| format!("it is no JWKS: {cause}"))?;
    let usable: Vec<_> = keys.iter().filter_map(|key| PublicKey::of(Jwk::deserialize(key).ok()?)).collect();
    if usable.is_empty() {
        tracing::warn!("the JWKS has no key for RS256, ES256 or EdDSA");
    }
    Ok(usable)
}

impl PublicKey {
    fn of(jwk: Jwk) -> Option<Self> {
        let algorithm = match &jwk.algorithm {
            AlgorithmParameters::RSA(_) => Algorithm::RS256,
            AlgorithmParameters::EllipticCurve(key) if key.curve == EllipticCurve::P256 => Algorithm::ES256,
            AlgorithmParameters::OctetKeyPair(key) if key.curve == EllipticCurve::Ed25519 => Algorithm::EdDSA,
            _ => return None,
        };
        let (key, about) = (DecodingKey::from_jwk(&jwk).ok()?, jwk.common);
        let is_for_this = about.key_algorithm.is_none_or(|named| named == algorithm.into())
            && about.public_key_use.is_none_or(|purpose| purpose == PublicKeyUse::Signature)
            && about.key_operations.is_none_or(|operations| operations.contains(&KeyOperations::Verify));
        is_for_this.then_some(Self { name: about.key_id, algorithm, key })
    }
}
