//! Whose secrets a state or an event is shown with.

use turnlog::{Seat, StreamId, Viewer};

use crate::{
    access::{Clearance, ensure_seat_kept},
    http::{Call, Parameter, Problem},
};

pub(super) const SEAT: Parameter =
    Parameter::text("seat", "Show the stream as this seat sees it. For the host, or a player who holds the seat.");

pub(super) const PARAMETERS: [Parameter; 2] = [
    SEAT,
    Parameter::flag("secrets", "Show it as the operator sees it. For the host, or staff who are granted its secrets."),
];

/// Fails unless the bearer may read `stream`, or with `None` every stream, in the way that the parameters ask.
pub(super) async fn of(call: &Call, stream: Option<&StreamId>) -> Result<Viewer, Problem> {
    let clearance = match stream {
        Some(stream) => Clearance::require(&call.app, &call.bearer, stream).await?,
        None => Clearance::for_all(&call.app, &call.bearer, None)
            .ok_or_else(|| Problem::forbidden("a player follows one stream here: name it with `stream`"))?,
    };
    let wanted = match (call.parameter("seat")?, call.parameter("secrets")?.unwrap_or(false), stream) {
        (None, false, _) => return Ok(clearance.viewer()),
        (None, true, _) => Ok(Viewer::Operator),
        (Some(name), false, Some(stream)) => Ok(Viewer::Seat(Seat::new(stream.clone(), name))),
        (Some(_), false, None) => Err(Problem::invalid("the parameter `seat` needs `stream`")),
        (Some(_), true, _) => Err(Problem::invalid("give `seat` or `secrets`, not both")),
    };
    // A seat token always sees as its own seat, so it may give neither `seat` nor `secrets`.
    if call.bearer.seat().is_some() || !clearance.allows(wanted.as_ref().unwrap_or(&Viewer::Operator)) {
        return Err(Problem::forbidden("`seat` and `secrets` need the host token, or a grant of these secrets"));
    }
    wanted
}

/// Checks again, after a read, that the bearer still sees as `viewer`. If the seat went to another player meanwhile, the
/// read may hold that player's secrets.
pub(super) async fn ensure_still(call: &Call, stream: &StreamId, viewer: &Viewer) -> Result<(), Problem> {
    if call.bearer.player().is_some() && of(call, Some(stream)).await? != *viewer {
        return Err(Problem::forbidden(format!("this player's seat at {stream} has just changed; ask again")));
    }
    ensure_seat_kept(&call.app, &call.bearer).await
}
