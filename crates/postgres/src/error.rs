//! The client library's and the server's errors, in words that say what to do.

use std::{error::Error as _, io, time::Duration};

use tokio_postgres::error::{DbError, Severity, SqlState};
use turnlog_runtime::store::{StorageError, StorageErrorKind as Kind};

use crate::place::Place;

#[derive(Debug)]
pub(crate) enum Failure {
    Client(tokio_postgres::Error),
    Silence(Duration),
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Self {
        Self::Client(error)
    }
}

impl Failure {
    /// The server's answer, if it refused a statement and kept the connection.
    pub(crate) fn refusal(&self) -> Option<&DbError> {
        let Self::Client(error) = self else { return None };
        error.as_db_error().filter(|answer| answer.parsed_severity() == Some(Severity::Error))
    }

    pub(crate) fn is(&self, code: &SqlState) -> bool {
        self.refusal().is_some_and(|refusal| refusal.code() == code)
    }

    pub(crate) fn is_lost_connection(&self) -> bool {
        matches!(self, Self::Client(_)) && self.refusal().is_none()
    }

    pub(crate) fn explain(&self, place: &Place) -> StorageError {
        let error = match self {
            Self::Client(error) => error,
            Self::Silence(time) => {
                return place.error(Kind::Unavailable, format!("did not answer within {:.0?}", *time));
            }
        };
        if let Some(answer) = error.as_db_error() {
            return explain_answer(place, answer);
        }
        let cause = error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
        let is_network = io_cause(error).is_some() && !is_tls_refusal(error);
        match error.is_closed() || is_network {
            true => place.error(Kind::Unavailable, format!("cannot be reached: {cause}")),
            false => place.error(Kind::Other, format!("cannot be used: {cause}")),
        }
    }
}

fn io_cause(error: &tokio_postgres::Error) -> Option<&io::Error> {
    error.source()?.downcast_ref()
}

pub(crate) fn is_tls_refusal(error: &tokio_postgres::Error) -> bool {
    io_cause(error).and_then(io::Error::get_ref).is_some_and(|cause| cause.is::<rustls::Error>())
}

/// Leaves out the answer's detail, which may quote a row with its secrets.
fn explain_answer(place: &Place, answer: &DbError) -> StorageError {
    let (kind, what) = match answer.code().code() {
        "55P03" => return place.error(Kind::Busy, "is held by another program, which did not let go"),
        "3F000" => return place.no_world(),
        "53100" => (Kind::Full, "cannot grow"),
        "25006" => (Kind::ReadOnly, "is read-only"),
        "40001" | "40P01" => (Kind::Conflict, "met another transaction"),
        // Too many connections, a server that stops or starts, and a session that was timed out.
        "53300" | "57P01" | "57P02" | "57P03" | "57P05" | "25P03" | "25P04" => (Kind::Unavailable, "cannot be reached"),
        code if code.starts_with("08") => (Kind::Unavailable, "cannot be reached"),
        "3D000" | "28000" | "28P01" => (Kind::Other, "cannot be opened"),
        _ => (Kind::Other, "failed"),
    };
    place.error(kind, format!("{what}: {}", answer.message()))
}
