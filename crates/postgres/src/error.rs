//! The client library's and the server's errors, in words that say what to do.

use std::{error::Error as _, io, time::Duration};

use rustls::CertificateError;
use tokio_postgres::error::{DbError, Severity, SqlState};
use turnlog_runtime::store::{StorageError, StorageErrorKind as Kind};

use crate::place::WorldSchema;

#[derive(Debug)]
pub(crate) enum Failure {
    Client(tokio_postgres::Error),
    /// Of this machine, as when a host's name cannot be looked up.
    Io(io::Error),
    Silence(Duration),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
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

    /// Whether libpq would fail with TLS too: the certificate is not to be trusted, or `pg_hba.conf` has no line for
    /// TLS. It is not so for a certificate or a cipher that only rustls lacks, with which libpq would encrypt.
    pub(crate) fn rules_out_tls(&self) -> bool {
        use CertificateError::{ExpiredContext, NotValidYetContext, UnknownIssuer};
        let Self::Client(error) = self else { return false };
        let Some(rustls::Error::InvalidCertificate(cause)) = tls_cause(error) else {
            return error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION);
        };
        matches!(cause, UnknownIssuer | ExpiredContext { .. } | NotValidYetContext { .. })
    }

    pub(crate) fn explain(&self, place: &WorldSchema) -> StorageError {
        let error = match self {
            Self::Client(error) => error,
            Self::Io(error) => return place.error(Kind::Unavailable, format!("cannot be reached: {error}")),
            Self::Silence(time) => {
                return place.error(Kind::Unavailable, format!("did not answer within {:.0?}", *time));
            }
        };
        if let Some(answer) = error.as_db_error() {
            return explain_answer(place, answer);
        }
        let cause = error.source().map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"));
        if let Some(refusal) = tls_cause(error) {
            let advice = if may_be_unsupported(refusal) { TLS_LIMITS } else { "" };
            return place.error(Kind::Other, format!("cannot be used: {cause}{advice}"));
        }
        if error.is_closed() || io_cause(error).is_some() {
            return place.error(Kind::Unavailable, format!("cannot be reached: {cause}"));
        }
        place.error(Kind::Other, format!("cannot be used: {cause}"))
    }
}

const TLS_LIMITS: &str = "; turnlog needs TLS 1.2 or 1.3 and a certificate with an RSA, P-256, P-384 or Ed25519 key, \
    and can check only one of X.509 version 3; sslmode=disable connects without encryption";

fn may_be_unsupported(error: &rustls::Error) -> bool {
    use rustls::{
        AlertDescription::{HandshakeFailure, ProtocolVersion},
        Error,
    };
    matches!(
        error,
        Error::AlertReceived(HandshakeFailure | ProtocolVersion)
            | Error::PeerIncompatible(_)
            | Error::InvalidCertificate(CertificateError::Other(_))
    )
}

fn io_cause(error: &tokio_postgres::Error) -> Option<&io::Error> {
    error.source()?.downcast_ref()
}

fn tls_cause(error: &tokio_postgres::Error) -> Option<&rustls::Error> {
    io_cause(error)?.get_ref()?.downcast_ref()
}

/// Leaves out the answer's detail, which may quote a row with its secrets.
fn explain_answer(place: &WorldSchema, answer: &DbError) -> StorageError {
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
        // Corrupt data or a lost file; a table or a column that is missing, or is of another type.
        "XX001" | "XX002" | "58P01" | "42P01" | "42703" | "42804" | "42809" | "42883" | "42P22" => {
            return place.error(Kind::Other, format!("failed: {}", answer.message())).into_damage();
        }
        _ => (Kind::Other, "failed"),
    };
    place.error(kind, format!("{what}: {}", answer.message()))
}
