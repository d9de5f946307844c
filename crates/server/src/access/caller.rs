use schemars::JsonSchema;
use serde::Serialize;
use turnlog::{Seat, StreamId, Viewer};

use crate::http::Problem;

/// Whose token a request carries.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Caller {
    Host,
    Viewer,
    Seat(Seat),
    /// On a route that needs no token.
    Stranger,
}

/// The kind of a token.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Host,
    Viewer,
    Seat,
    #[schemars(skip)]
    Stranger,
}

/// Who may use a route. The host may use them all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Open,
    AnyToken,
    Viewers,
    Seats,
    HostOnly,
}

impl Audience {
    pub(crate) fn admit(self, caller: &Caller) -> Result<(), Problem> {
        match (self, caller) {
            (Self::Open, _)
            | (_, Caller::Host)
            | (Self::AnyToken | Self::Viewers, Caller::Viewer)
            | (Self::AnyToken | Self::Seats, Caller::Seat(_)) => Ok(()),
            _ => Err(Problem::forbidden(format!("this needs {}", self.token()))),
        }
    }

    pub(crate) fn token(self) -> &'static str {
        match self {
            Self::Open => "no token",
            Self::AnyToken => "the host token, the viewer token or a seat token",
            Self::Viewers => "the host token or the viewer token",
            Self::Seats => "the host token or a seat token",
            Self::HostOnly => "the host token",
        }
    }
}

impl Caller {
    pub(crate) fn role(&self) -> Role {
        match self {
            Self::Host => Role::Host,
            Self::Viewer => Role::Viewer,
            Self::Seat(_) => Role::Seat,
            Self::Stranger => Role::Stranger,
        }
    }

    pub(crate) fn seat(&self) -> Option<&Seat> {
        if let Self::Seat(seat) = self { Some(seat) } else { None }
    }

    /// Even the host is shown no secrets unless it asks, so that it can pass on what it gets.
    pub(crate) fn viewer(&self) -> Viewer {
        self.seat().cloned().map_or(Viewer::Public, Viewer::Seat)
    }

    /// The answer does not depend on whether `stream` exists, so a seat learns nothing from it.
    pub(crate) fn ensure_may_watch(&self, stream: &StreamId) -> Result<(), Problem> {
        match self.seat() {
            Some(seat) if seat.stream() != stream => {
                Err(Problem::forbidden(format!("this seat may look at {} only", seat.stream())))
            }
            _ => Ok(()),
        }
    }
}
