use super::Bearer;
use crate::http::Problem;

/// Who may use a route. The host may use them all. Each handler still checks which streams and commands a bearer may
/// use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Open,
    AnyToken,
    Viewers,
    ViewersAndStaff,
    Staff,
    /// Those who can hold a seat: players too.
    Seats,
    Players,
    HostOnly,
}

impl Audience {
    pub(crate) fn admit(self, bearer: &Bearer) -> Result<(), Problem> {
        let is_admitted = match (self, bearer) {
            (Self::Open, _) | (_, Bearer::Host) => true,
            (_, Bearer::Stranger) | (Self::HostOnly, _) => false,
            (Self::AnyToken, _) => true,
            (Self::Viewers, _) => *bearer == Bearer::Viewer,
            (Self::ViewersAndStaff, _) => *bearer == Bearer::Viewer || !bearer.roles().is_empty(),
            (Self::Staff, _) => !bearer.roles().is_empty(),
            (Self::Players, _) => bearer.player().is_some(),
            (Self::Seats, _) => matches!(bearer, Bearer::Seat(_) | Bearer::Player(_)),
        };
        if is_admitted { Ok(()) } else { Err(Problem::forbidden(format!("this needs {}", self.token()))) }
    }

    pub(crate) fn token(self) -> &'static str {
        match self {
            Self::Open => "no token",
            Self::AnyToken => "the host token, the viewer token or a seat token, or a player's",
            Self::Viewers => "the host token or the viewer token",
            Self::ViewersAndStaff => "the host token or the viewer token, or a role that is granted it",
            Self::Staff => "the host token, or a role that is granted it",
            Self::Seats => "the host token or a seat token, or a player's",
            Self::Players => "the host token or a player's",
            Self::HostOnly => "the host token",
        }
    }
}
