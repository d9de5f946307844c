//! Lets a game that runs in a browser, on another origin, call the API.

use axum::{
    extract::Request,
    http::{HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

pub(crate) fn check_origin(origin: &str) -> Result<(), String> {
    match origin.split_once("://") {
        Some((scheme, host)) if !scheme.is_empty() && !host.is_empty() && !host.contains(['/', '*', ' ']) => Ok(()),
        _ => Err(format!("{origin:?} is no origin: write it as in `https://game.example` or `http://localhost:8060`")),
    }
}

pub(super) async fn around(allowed: &[String], request: Request, next: Next) -> Response {
    let origin = request.headers().get(header::ORIGIN).filter(|origin| allowed.iter().any(|known| *origin == known));
    let Some(origin) = origin.cloned() else { return next.run(request).await };
    let mut response = if request.method() == Method::OPTIONS { preflight() } else { next.run(request).await };
    response.headers_mut().extend([
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
        (header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after")),
        (header::VARY, HeaderValue::from_static("origin")),
    ]);
    response
}

fn preflight() -> Response {
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type, idempotency-key, last-event-id"),
        (header::ACCESS_CONTROL_MAX_AGE, "3600"),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}
