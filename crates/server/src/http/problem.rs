//! Every error of the API, in the shape that a command's result has.

use std::fmt::Display;

use axum::{
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use turnlog::{Error, Invalid, StorageError, StorageErrorKind, SubmitError};

/// Why a request did not succeed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Problem {
    #[serde(skip)]
    http: StatusCode,
    /// `unknown` means that a command may or may not have taken effect. With the others, nothing was written.
    #[schemars(extend("enum" = ["refused", "invalid", "failed", "unknown"]))]
    status: &'static str,
    /// What a program should tell errors apart by, such as `name_taken`, `forbidden` or `overloaded`.
    code: String,
    /// The cause, for people.
    message: String,
    /// The fields of a refusal, without secrets, if its rule set gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Box<Map<String, Value>>>,
    /// Whether the message may quote stored data, a panic or a path.
    #[serde(skip)]
    is_private: bool,
}

impl Problem {
    pub(crate) fn new(http: StatusCode, code: &str, message: impl Display) -> Self {
        let status = match http.as_u16() {
            401 | 403 | 404 | 409 => "refused",
            429 | 500.. => "failed",
            _ => "invalid",
        };
        Self { http, status, code: code.to_owned(), message: message.to_string(), details: None, is_private: false }
    }

    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid", message)
    }

    pub(crate) fn unauthorized(message: impl Display) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", message)
    }

    pub(crate) fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub(crate) fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub(crate) fn overloaded(message: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "overloaded", message)
    }

    pub(crate) fn past_share(message: impl Display) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, "too_many_requests", message)
    }

    pub(crate) fn defect(message: impl Display) -> Self {
        Self::private(StatusCode::INTERNAL_SERVER_ERROR, "defect", message)
    }

    fn private(http: StatusCode, code: &str, message: impl Display) -> Self {
        Self { is_private: true, ..Self::new(http, code, message) }
    }

    /// Logs a cause that is only for the host, and keeps it from everybody else.
    pub(crate) fn told(self, is_to_host: bool) -> Self {
        if self.is_private {
            tracing::error!(code = self.code, cause = ?self.message, "a request failed");
        }
        if !self.is_private || is_to_host {
            return self;
        }
        let message = match self.status {
            "unknown" => "it is unknown whether the command took effect; send it again with its key to find out",
            _ => "the server could not do this; its log says why",
        };
        Self { message: message.to_owned(), ..self }
    }
}

fn status_of(error: &StorageError) -> StatusCode {
    match error.kind() {
        StorageErrorKind::Busy | StorageErrorKind::Unavailable | StorageErrorKind::Displaced => {
            StatusCode::SERVICE_UNAVAILABLE
        }
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        if invalid.is_too_large() {
            return Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", invalid);
        }
        Self::invalid(invalid)
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let (later, broken) = (StatusCode::SERVICE_UNAVAILABLE, StatusCode::INTERNAL_SERVER_ERROR);
        match &error {
            Error::Invalid(invalid) => invalid.clone().into(),
            Error::NotFound(_) | Error::PastHead { .. } | Error::Rewound { .. } => Self::not_found(error),
            Error::NotEnded(_) => Self::new(StatusCode::CONFLICT, "not_ended", error),
            Error::NotSealed { .. } => Self::private(broken, "not_sealed", error),
            Error::Forbidden(cause) => Self::forbidden(cause),
            Error::Behind { .. } => Self::new(later, "behind", error),
            Error::Closed | Error::Interrupted => Self::new(later, "closed", error),
            Error::Storage(cause) => Self::private(status_of(cause), "storage", error),
            Error::Stalled { .. } => Self::private(broken, "stalled", error),
            Error::Unreadable(_) => Self::private(broken, "unreadable", error),
            Error::Outdated(_) => Self::private(broken, "outdated", error),
            _ => Self::defect(error),
        }
    }
}

impl From<SubmitError> for Problem {
    fn from(error: SubmitError) -> Self {
        let problem = match &error {
            SubmitError::Invalid(invalid) => return invalid.clone().into(),
            SubmitError::NotFound(_) => Self::not_found(&error),
            SubmitError::Forbidden { reason, .. } => return Self::forbidden(reason),
            SubmitError::Overloaded | SubmitError::Closed => {
                Self::new(StatusCode::SERVICE_UNAVAILABLE, error.code(), &error)
            }
            SubmitError::Storage(cause) => Self::private(status_of(cause), error.code(), &error),
            _ if error.refusal_code().is_some() => Self::new(StatusCode::CONFLICT, error.code(), &error),
            _ => Self::private(StatusCode::INTERNAL_SERVER_ERROR, error.code(), &error),
        };
        Self { status: error.status(), details: error.details().cloned().map(Box::new), ..problem }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let body = serde_json::to_string(&self).unwrap_or_default() + "\n";
        let mut response = (self.http, [(header::CONTENT_TYPE, "application/json")], body).into_response();
        let (name, value) = match self.http {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
