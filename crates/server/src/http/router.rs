//! What happens to every request before and after its handler.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Instant};

use axum::{
    Extension, Router,
    body::Body,
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{MethodFilter, on},
};
use futures_util::FutureExt;
use http_body_util::BodyExt;

use super::{
    Call, Problem, Reply, Route, cors,
    occupancy::{InUse, Tenancy},
};
use crate::{
    access::{Audience, Bearer, admit, ensure_seat_kept},
    api,
    app::App,
    console,
};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";

const ALWAYS: [(HeaderName, &str); 3] = [
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
];

pub(super) fn router(app: Arc<App>) -> Router {
    let mut router = console::router();
    if let Some(page) = &app.web_page {
        router = router.merge(page.clone().router());
    }
    for route in api::routes(&app.catalog, app.takes_guests) {
        let Ok(method) = MethodFilter::try_from(route.method.clone()) else { continue };
        let (path, route) = (route.path, Arc::new(route));
        router = router.route(
            path,
            on(method, move |State(app), Extension(tenancy), request| answer(app, route, tenancy, request)),
        );
    }
    router
        .fallback(async || Problem::not_found("there is no such route; in an id, write `/` as `%2F`"))
        .method_not_allowed_fallback(async || {
            Problem::new(StatusCode::METHOD_NOT_ALLOWED, "wrong_method", "this route does not take that method")
        })
        .layer(middleware::from_fn_with_state(app.clone(), add_headers))
        .with_state(app)
}

async fn add_headers(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = cors::around(&app.origins, request, next).await;
    response.headers_mut().extend(ALWAYS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    // Only if there is none yet: a game's own page sets its own policy.
    response.headers_mut().entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    response
}

async fn answer(app: Arc<App>, route: Arc<Route>, tenancy: Arc<Tenancy>, request: Request) -> Response {
    let began = Instant::now();
    // A made-up token can wait here for a provider's keys, so until then its connection may be closed to make room.
    let named = identify(&app, route.audience, request.headers()).await;
    let in_use = tenancy.begin_use();
    let response = match async { admit(&app, named?).await }.await {
        Ok(bearer) => match bearer.holder() {
            Some(holder) if !in_use.give_to(holder.clone()) => one_connection_too_many(),
            Some(_) => until_sent(reply(&app, bearer, &route, request).await, in_use),
            None => {
                drop(in_use);
                reply(&app, bearer, &route, request).await
            }
        },
        Err(problem) => problem.told(false).into_response(),
    };
    // The route's pattern is logged, never the client's own text, in which a token may have gone astray.
    tracing::debug!(method = %route.method, route = route.path, status = response.status().as_u16(), "answered");
    app.metrics.count_request(route.name, response.status(), began.elapsed());
    response
}

fn one_connection_too_many() -> Response {
    let problem = Problem::past_share("this caller has too many requests in progress");
    ([(header::CONNECTION, "close")], problem).into_response()
}

/// Keeps the connection in use for as long as the body lives, which for an event stream is long.
fn until_sent(response: Response, in_use: InUse) -> Response {
    response.map(|body| {
        Body::new(body.map_err(move |error| {
            let _held = &in_use;
            error
        }))
    })
}

async fn reply(app: &Arc<App>, bearer: Bearer, route: &Route, request: Request) -> Response {
    let is_host = bearer == Bearer::Host;
    // Panics are caught, since a game's own code runs here too, such as its `Seats`.
    let reply = AssertUnwindSafe(handle(app.clone(), bearer, route, request)).catch_unwind().await;
    let reply = reply.unwrap_or_else(|_| Err(Problem::defect("the request's handler panicked")));
    reply.unwrap_or_else(|problem| problem.told(is_host).into_response())
}

async fn handle(app: Arc<App>, bearer: Bearer, route: &Route, request: Request) -> Reply {
    route.audience.admit(&bearer)?;
    if route.method == Method::GET {
        ensure_seat_kept(&app, &bearer).await?;
    }
    let call = Call::read(app, bearer, request, &route.query, route.request.is_some()).await?;
    let mut response = (route.handler)(call).await?;
    *response.status_mut() = route.status;
    Ok(response)
}

async fn identify(app: &App, audience: Audience, headers: &HeaderMap) -> Result<Bearer, Problem> {
    match (audience, bearer_token(headers)) {
        // An open route must answer while the database or a provider's keys are away, so only the host is told apart.
        (Audience::Open, Some(token)) if app.keyring.host.matches(token) => Ok(Bearer::Host),
        (Audience::Open, _) => Ok(Bearer::Stranger),
        (_, Some(token)) => app.keyring.identify(token).await,
        (_, None) => Err(Problem::unauthorized("send a token in the header `Authorization: Bearer TOKEN`")),
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}
