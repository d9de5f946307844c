//! Lets a game that runs in a browser, on another origin, call the API.

use std::net::Ipv6Addr;

use axum::{
    extract::Request,
    http::{HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

/// `origin` as a browser writes it in the header `Origin`: in lower case, and without its scheme's default port.
pub(crate) fn as_browsers_write(origin: &str) -> String {
    let origin = origin.trim_end_matches('/').to_ascii_lowercase();
    let Some((scheme, authority)) = origin.split_once("://") else { return origin };
    let (host, port) = match authority.rsplit_once(':').map(|(host, port)| (host, port.parse::<u16>())) {
        Some((host, Ok(port))) => (host, Some(port)),
        _ => (authority.trim_end_matches(':'), None),
    };
    let address = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')?.parse::<Ipv6Addr>().ok());
    let host = match address {
        // Rust would write the end of a mapped address with dots, and browsers do not.
        Some(address) if address.to_ipv4_mapped().is_none() => format!("[{address}]"),
        _ => host.to_owned(),
    };
    match (scheme, port) {
        (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    }
}

pub(crate) fn check_origin(origin: &str) -> Result<(), String> {
    let (scheme, host) = origin.split_once("://").unwrap_or_default();
    if scheme.is_empty() || host.is_empty() || host.contains(['/', '*', ' ']) {
        return Err(format!(
            "{origin:?} is no origin: write it as in `https://game.example` or `http://localhost:8060`"
        ));
    }
    if !host.is_ascii() || host.contains(['@', '?', '#']) {
        tracing::warn!(
            "no browser sends the origin {origin:?}: give only a scheme, a host in ASCII (`xn--…`) and a port"
        );
    }
    Ok(())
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
