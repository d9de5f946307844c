//! A request that has been let in and read, as handlers get it.

use std::{collections::BTreeMap, fmt::Display, str::FromStr, sync::Arc};

use axum::{
    body::{Body, Bytes},
    extract::{FromRequestParts, RawPathParams, Request},
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::{Serialize, de::DeserializeOwned};
use turnlog::Invalid;

use super::{Parameter, Problem, parameter::read_query};
use crate::{access::Bearer, app::App};

/// The longest command, with room for a byte order mark and a line end.
const MAX_BODY_BYTES: usize = 64 * 1024 + 8;

pub(crate) type Reply = Result<Response, Problem>;

pub(crate) fn json(body: &impl Serialize) -> Reply {
    let body = serde_json::to_string(body).map_err(Problem::defect)? + "\n";
    Ok(([(header::CONTENT_TYPE, "application/json")], body).into_response())
}

pub(crate) struct Call {
    pub(crate) app: Arc<App>,
    pub(crate) bearer: Bearer,
    pub(crate) query: BTreeMap<String, String>,
    pub(crate) body: Bytes,
    path: RawPathParams,
    uri: Uri,
    headers: HeaderMap,
}

impl Call {
    pub(super) async fn read(
        app: Arc<App>,
        bearer: Bearer,
        request: Request,
        parameters: &[Parameter],
        takes_body: bool,
    ) -> Result<Self, Problem> {
        let (mut parts, body) = request.into_parts();
        let path = RawPathParams::from_request_parts(&mut parts, &()).await.map_err(Problem::invalid)?;
        let query = read_query(parts.uri.query().unwrap_or_default(), parameters)?;
        let body = if takes_body { read_body(body, &app).await? } else { Bytes::new() };
        Ok(Self { app, bearer, query, body, path, uri: parts.uri, headers: parts.headers })
    }

    /// A part of the path, percent-decoded.
    pub(crate) fn segment(&self, name: &str) -> &str {
        self.path.iter().find(|(known, _)| *known == name).map_or("", |(_, value)| value)
    }

    pub(crate) fn parameter<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Problem> {
        let value = self.query.get(name).map(|text| text.parse()).transpose();
        value.map_err(|cause| Problem::invalid(format!("parameter `{name}`: {cause}")))
    }

    /// Each value of a [list](Parameter::list).
    pub(crate) fn list<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Vec<T>, Problem> {
        let pairs = form_urlencoded::parse(self.uri.query().unwrap_or_default().as_bytes());
        let values = pairs.filter(|(given, value)| given == name && !value.is_empty()).map(|(_, value)| value.parse());
        values.collect::<Result<_, _>>().map_err(|cause| Problem::invalid(format!("parameter `{name}`: {cause}")))
    }

    /// An empty header counts as left out, like an empty parameter.
    pub(crate) fn header<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Problem> {
        let invalid = |cause: &dyn Display| Problem::invalid(format!("header `{name}`: {cause}"));
        let mut values = self.headers.get_all(name).iter();
        let Some(value) = values.next() else { return Ok(None) };
        if values.next().is_some() {
            return Err(invalid(&"it is given twice"));
        }
        let text = str::from_utf8(value.as_bytes()).map_err(|_| invalid(&"it is not UTF-8"))?;
        if text.is_empty() {
            return Ok(None);
        }
        text.parse().map(Some).map_err(|cause| invalid(&cause))
    }

    /// Reads the body as a command's fields are read, so that a number may be a player's id.
    pub(crate) fn lenient_body<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        Ok(turnlog::from_json(&self.body)?)
    }

    pub(crate) fn json_body<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        let body = self.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.body);
        serde_json::from_slice(body).map_err(|cause| Problem::invalid(format!("the body: {cause}")))
    }
}

async fn read_body(body: Body, app: &App) -> Result<Bytes, Problem> {
    let too_large = || Invalid::too_large("the body is longer than 64 KiB").into();
    if hyper::body::Body::size_hint(&body).lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(app.limits.read_timeout, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(cause)) if cause.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(cause)) => Err(Problem::invalid(format!("the body could not be read: {cause}"))),
        Err(_) => Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "too_slow", "the body did not arrive in time")),
    }
}
