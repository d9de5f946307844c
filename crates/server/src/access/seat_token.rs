//! A seat token is stored nowhere: it names its seat, signed with the host token.
//!
//! It is `PREFIX.CLAIM.SIGNATURE`. The claim's parts stand on lines of their own, since none can hold a line end.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use hmac::Mac;
use turnlog::{Head, PlayerId, Position, Seat, Timestamp};

use super::Token;

/// The prefix of the tokens that version 0.1.0 made, which fit any match with their id and never expire.
const UNBOUND: &str = "seat1.";
const BOUND: &str = "seat2.";

/// What a seat token says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SeatClaim {
    pub(crate) seat: Seat,
    pub(crate) origin: Option<Origin>,
    pub(crate) expires: Option<Timestamp>,
    /// Who held the seat when the token was made. It counts only while they do.
    pub(crate) player: Option<PlayerId>,
}

/// The entry that began a match. After a restore the same id may be another match's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(super) position: Position,
    fingerprint: String,
}

impl Origin {
    /// Keeps a MAC of the entry's hash, since the hash itself would let a player test guesses at the entry's secrets.
    pub(crate) fn of(first: Head, host: &Token) -> Self {
        let fingerprint = host.mac("origin.").chain_update(first.hash().to_string()).finalize().into_bytes();
        Self { position: first.position(), fingerprint: URL_SAFE_NO_PAD.encode(fingerprint).chars().take(22).collect() }
    }
}

impl SeatClaim {
    pub(crate) fn sign(
        seat: &Seat,
        origin: &Origin,
        expires: Option<Timestamp>,
        player: Option<&PlayerId>,
        host: &Token,
    ) -> Token {
        let expires = expires.map(|time| time.unix_micros().to_string()).unwrap_or_default();
        let (Origin { position, fingerprint }, player) = (origin, player.map_or("", PlayerId::as_str));
        let claim = format!("{}\n{}\n{position}\n{fingerprint}\n{expires}\n{player}", seat.stream(), seat.name());
        let claim = URL_SAFE_NO_PAD.encode(claim);
        let signature = URL_SAFE_NO_PAD.encode(host.mac(BOUND).chain_update(&claim).finalize().into_bytes());
        Token(format!("{BOUND}{claim}.{signature}"))
    }

    pub(super) fn read(token: &str, host: &Token) -> Option<Self> {
        let prefix = [BOUND, UNBOUND].into_iter().find(|prefix| token.starts_with(prefix))?;
        let (claim, signature) = token.strip_prefix(prefix)?.split_once('.')?;
        // This compares in constant time.
        host.mac(prefix).chain_update(claim).verify_slice(&URL_SAFE_NO_PAD.decode(signature).ok()?).ok()?;
        let claim = String::from_utf8(URL_SAFE_NO_PAD.decode(claim).ok()?).ok()?;
        let mut parts = claim.splitn(6, '\n');
        let seat = Seat::new(parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        if prefix == UNBOUND {
            return Some(Self { seat, origin: None, expires: None, player: None });
        }
        let origin = Origin { position: parts.next()?.parse().ok()?, fingerprint: parts.next()?.to_owned() };
        let expires = match parts.next()? {
            "" => None,
            microseconds => Some(Timestamp::from_unix_micros(microseconds.parse().ok()?)),
        };
        let player = match parts.next()? {
            "" => None,
            player => Some(player.parse().ok()?),
        };
        Some(Self { seat, origin: Some(origin), expires, player })
    }
}
