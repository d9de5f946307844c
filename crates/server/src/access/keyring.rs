//! Tells callers by their tokens. A seat token is stored nowhere: it names its seat, signed with the host token.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use turnlog::Seat;

use super::{Caller, Token};

const SEAT_PREFIX: &str = "seat1.";
const SAFE_LENGTH: usize = 16;

#[derive(Debug)]
pub(crate) struct Keyring {
    host: Token,
    pub(crate) viewer: Option<Token>,
}

impl Keyring {
    pub(crate) fn new(host: Token) -> Self {
        Self { host, viewer: None }
    }

    /// Whether these tokens are fit for use. `is_local` says that only this machine can connect.
    pub(crate) fn check(&self, is_local: bool) -> Result<(), String> {
        if self.viewer.as_ref().is_some_and(|viewer| self.host.matches(viewer.expose())) {
            return Err("the viewer token is the same as the host token, so viewers could do anything".to_owned());
        }
        for (role, token) in [("host", Some(&self.host)), ("viewer", self.viewer.as_ref())] {
            if token.is_some_and(|token| token.expose().len() < SAFE_LENGTH) {
                let weak = format!("the {role} token can be guessed: give it {SAFE_LENGTH} random characters or more");
                if !is_local {
                    return Err(weak);
                }
                tracing::warn!("{weak}");
            }
        }
        Ok(())
    }

    pub(crate) fn identify(&self, token: &str) -> Option<Caller> {
        if self.host.matches(token) {
            return Some(Caller::Host);
        }
        if self.viewer.as_ref().is_some_and(|viewer| viewer.matches(token)) {
            return Some(Caller::Viewer);
        }
        self.read_seat(token).map(Caller::Seat)
    }

    pub(crate) fn issue(&self, seat: &Seat) -> Token {
        // A line end keeps the two apart, since neither can hold one.
        let claim = URL_SAFE_NO_PAD.encode(format!("{}\n{}", seat.stream(), seat.name()));
        let signature = URL_SAFE_NO_PAD.encode(self.mac(&claim).finalize().into_bytes());
        Token(format!("{SEAT_PREFIX}{claim}.{signature}"))
    }

    fn read_seat(&self, token: &str) -> Option<Seat> {
        let (claim, signature) = token.strip_prefix(SEAT_PREFIX)?.split_once('.')?;
        // This compares in constant time.
        self.mac(claim).verify_slice(&URL_SAFE_NO_PAD.decode(signature).ok()?).ok()?;
        let claim = String::from_utf8(URL_SAFE_NO_PAD.decode(claim).ok()?).ok()?;
        let (stream, name) = claim.split_once('\n')?;
        Some(Seat::new(stream.parse().ok()?, name.parse().ok()?))
    }

    fn mac(&self, claim: &str) -> Hmac<Sha256> {
        // `Hmac::new` cannot fail, but needs a key of exactly 64 bytes, which is what SHA-512 gives.
        let key = sha2::Sha512::digest(self.host.expose());
        Hmac::<Sha256>::new(&key).chain_update(SEAT_PREFIX).chain_update(claim)
    }
}
