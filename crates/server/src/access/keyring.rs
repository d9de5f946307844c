//! Identifies bearers by their tokens alone, without reading the world.

use super::{Bearer, PlayerClaim, SeatClaim, SignIn, Token, sign_in};
use crate::http::Problem;

const SAFE_LENGTH: usize = 16;

#[derive(Debug)]
pub(crate) struct Keyring {
    pub(crate) host: Token,
    pub(crate) viewer: Option<Token>,
    pub(crate) sign_in: SignIn,
    pub(crate) takes_unbound_seats: bool,
}

impl Keyring {
    pub(crate) fn new(host: Token) -> Self {
        Self { host, viewer: None, sign_in: SignIn::default(), takes_unbound_seats: true }
    }

    /// Whether these tokens are fit for use. `is_local` says that only this machine can connect.
    pub(crate) async fn prepare(&self, is_local: bool) -> Result<(), String> {
        if self.viewer.as_ref().is_some_and(|viewer| self.host.matches(viewer.expose())) {
            return Err("the viewer token is the same as the host token, so viewers could do anything".to_owned());
        }
        let mut weaknesses = Vec::from_iter(self.sign_in.weakness());
        for (role, token) in [("host", Some(&self.host)), ("viewer", self.viewer.as_ref())] {
            if token.is_some_and(|token| token.expose().len() < SAFE_LENGTH) {
                weaknesses
                    .push(format!("the {role} token can be guessed: give it {SAFE_LENGTH} random characters or more"));
            }
        }
        for weakness in weaknesses {
            if !is_local {
                return Err(weakness);
            }
            tracing::warn!("{weakness}");
        }
        self.sign_in.prepare().await
    }

    pub(crate) async fn identify(&self, token: &str) -> Result<Bearer, Problem> {
        if self.host.matches(token) {
            return Ok(Bearer::Host);
        }
        if self.viewer.as_ref().is_some_and(|viewer| viewer.matches(token)) {
            return Ok(Bearer::Viewer);
        }
        if let Some(claim) = SeatClaim::read(token, &self.host) {
            if claim.origin.is_none() && !self.takes_unbound_seats {
                return Err(Problem::unauthorized("this seat token is of an older kind; ask for a new one"));
            }
            return Ok(Bearer::Seat(claim));
        }
        self.sign_in.verify(token, &self.host).await.map(Bearer::Player)
    }

    /// A token for a player, from the host.
    pub(crate) fn issue(&self, claim: &PlayerClaim) -> Result<Token, Problem> {
        sign_in::sign(claim, &self.host).map_err(Problem::defect)
    }
}
