//! Whether a bearer may read a stream, and with whose secrets. Every route that shows a stream asks here.

use turnlog::{Error, Seat, Sight, StreamId, Viewer};

use super::{Bearer, staff::Depth};
use crate::{app::App, http::Problem};

/// How a bearer may read one stream.
#[derive(Debug, Default)]
pub(crate) struct Clearance {
    /// The seats that the bearer holds in the stream.
    seats: Vec<Seat>,
    has_all_secrets: bool,
}

impl Clearance {
    /// The clearance that the bearer has for every stream of `kind`, or with `None` for every stream of the world.
    pub(crate) fn for_all(app: &App, bearer: &Bearer, kind: Option<&str>) -> Option<Self> {
        let depth = match bearer {
            Bearer::Host => Depth::Secrets,
            Bearer::Viewer => Depth::Public,
            _ => app.grants.depth(bearer.roles(), kind?)?,
        };
        Some(Self { seats: Vec::new(), has_all_secrets: depth == Depth::Secrets })
    }

    /// Like [`Clearance::for_all`], with 403 for a kind that is not granted.
    pub(crate) fn require_kind(app: &App, bearer: &Bearer, kind: &str) -> Result<Self, Problem> {
        let clearance = Self::for_all(app, bearer, Some(kind));
        clearance.ok_or_else(|| Problem::forbidden(format!("no role of this token is granted the kind `{kind}`")))
    }

    /// The bearer's clearance for `stream`, if any. Somebody else's stream and a missing one give the same answer, so
    /// it does not reveal which streams exist.
    pub(crate) async fn find(app: &App, bearer: &Bearer, stream: &StreamId) -> Result<Option<Self>, Error> {
        let granted = Self::for_all(app, bearer, Some(stream.kind()));
        let held = match bearer {
            Bearer::Seat(claim) => (claim.seat.stream() == stream).then(|| vec![claim.seat.clone()]),
            Bearer::Player(claim) => match app.world.sight(stream.clone(), &claim.id).await? {
                Sight::Seats(seats) => Some(seats),
                Sight::Owner => Some(Vec::new()),
                // Spectators look on through `/v1/live`, which has no history to search.
                _ => None,
            },
            Bearer::Host | Bearer::Viewer | Bearer::Stranger => None,
        };
        Ok(match held {
            Some(seats) => Some(Self { seats, ..granted.unwrap_or_default() }),
            None => granted,
        })
    }

    /// Like [`Clearance::find`], with 403 for a stream that is not the bearer's.
    pub(crate) async fn require(app: &App, bearer: &Bearer, stream: &StreamId) -> Result<Self, Problem> {
        Self::find(app, bearer, stream).await?.ok_or_else(|| match bearer.seat() {
            Some(seat) => Problem::forbidden(format!("this seat may look at {} only", seat.stream())),
            None => Problem::forbidden(format!("this player may not look at {stream}")),
        })
    }

    /// The default viewer: the bearer's first seat, or else the public. Even the host is shown no secrets unless it
    /// asks, so that it can pass on what it gets.
    pub(crate) fn viewer(&self) -> Viewer {
        self.seats.first().cloned().map_or(Viewer::Public, Viewer::Seat)
    }

    pub(crate) fn allows(&self, viewer: &Viewer) -> bool {
        match viewer {
            Viewer::Public => true,
            Viewer::Seat(seat) if self.seats.contains(seat) => true,
            _ => self.has_all_secrets,
        }
    }
}
