//! Whose secrets a state or an event is shown with.

use turnlog::{Seat, StreamId, Viewer};

use crate::{
    access::Caller,
    http::{Call, Parameter, Problem},
};

pub(super) const PARAMETERS: [Parameter; 2] = [
    Parameter::text("seat", "Host only: show the stream as the player at this seat sees it."),
    Parameter::flag("secrets", "Host only: show it as the operator sees it, with its secrets."),
];

pub(super) fn of(call: &Call, stream: Option<&StreamId>) -> Result<Viewer, Problem> {
    match (call.parameter("seat")?, call.parameter("secrets")?.unwrap_or(false), stream) {
        (None, false, _) => Ok(call.caller.viewer()),
        _ if call.caller != Caller::Host => Err(Problem::forbidden("`seat` and `secrets` need the host token")),
        (None, true, _) => Ok(Viewer::Operator),
        (Some(name), false, Some(stream)) => Ok(Viewer::Seat(Seat::new(stream.clone(), name))),
        (Some(_), false, None) => Err(Problem::invalid("the parameter `seat` needs `stream`")),
        (Some(_), true, _) => Err(Problem::invalid("give `seat` or `secrets`, not both")),
    }
}
