use schemars::JsonSchema;
use serde::Serialize;
use turnlog::{Caller, PlayerId, Role, Seat, Timestamp};

use super::SeatClaim;

/// Whose token a request carries.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Bearer {
    Host,
    Viewer,
    Seat(SeatClaim),
    /// Staff are players with roles.
    Player(PlayerClaim),
    /// On a route that needs no token.
    Stranger,
}

/// What a player's token says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct PlayerClaim {
    pub(crate) id: PlayerId,
    pub(crate) roles: Vec<Role>,
    pub(crate) issued: Timestamp,
    pub(crate) expires: Timestamp,
}

/// The kind of a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Role")]
pub(crate) enum BearerKind {
    Host,
    Viewer,
    Seat,
    Player,
    #[schemars(skip)]
    Stranger,
}

/// Whom requests, connections and event streams are counted against, however many tokens they have.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Holder {
    Host,
    Viewers,
    /// With the player that its token names, so that a former player cannot spend the share of the next.
    Seat(Seat, Option<PlayerId>),
    Player(PlayerId),
}

impl Holder {
    /// Whether the limits for a single caller apply. The host and the viewers are exempt: they are the studio's own
    /// programs, and act for many players.
    pub(crate) fn is_rationed(&self) -> bool {
        matches!(self, Self::Seat(..) | Self::Player(_))
    }
}

impl Bearer {
    pub(crate) fn kind(&self) -> BearerKind {
        match self {
            Self::Host => BearerKind::Host,
            Self::Viewer => BearerKind::Viewer,
            Self::Seat(_) => BearerKind::Seat,
            Self::Player(_) => BearerKind::Player,
            Self::Stranger => BearerKind::Stranger,
        }
    }

    pub(crate) fn seat(&self) -> Option<&Seat> {
        if let Self::Seat(claim) = self { Some(&claim.seat) } else { None }
    }

    pub(crate) fn player(&self) -> Option<&PlayerId> {
        if let Self::Player(claim) = self { Some(&claim.id) } else { None }
    }

    pub(crate) fn roles(&self) -> &[Role] {
        if let Self::Player(claim) = self { &claim.roles } else { &[] }
    }

    pub(crate) fn expires(&self) -> Option<Timestamp> {
        match self {
            Self::Seat(claim) => claim.expires,
            Self::Player(claim) => Some(claim.expires),
            Self::Host | Self::Viewer | Self::Stranger => None,
        }
    }

    /// Whose rights its commands have, if it can send any.
    pub(crate) fn caller(&self) -> Option<Caller> {
        match self {
            Self::Host => Some(Caller::host()),
            Self::Seat(SeatClaim { seat, player: Some(player), .. }) => {
                Some(Caller::seat_while_held_by(seat.clone(), player.clone()))
            }
            Self::Seat(claim) => Some(claim.seat.clone().into()),
            Self::Player(claim) => Some(Caller::staff(claim.id.clone(), claim.roles.clone())),
            Self::Viewer | Self::Stranger => None,
        }
    }

    pub(crate) fn holder(&self) -> Option<Holder> {
        match self {
            Self::Host => Some(Holder::Host),
            Self::Viewer => Some(Holder::Viewers),
            Self::Seat(claim) => Some(Holder::Seat(claim.seat.clone(), claim.player.clone())),
            Self::Player(claim) => Some(Holder::Player(claim.id.clone())),
            Self::Stranger => None,
        }
    }
}
