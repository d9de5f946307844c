//! What monitoring and tools ask.

use std::time::Duration;

use axum::{
    http::{Method, StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use tokio::time::timeout;
use turnlog::{Error, ProjectionStatus, RulesStatus, StorageErrorKind};

use super::page::Page;
use crate::{
    access::{Audience, Bearer},
    http::{Call, Content, Problem, Reply, Route, json},
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const TIME_TO_CHECK_HEALTH: Duration = Duration::from_secs(3);

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/projections", Audience::HostOnly, projections)
            .named("list_projections", "Each read model's position, lag and health")
            .gives(Content::json::<Page<ProjectionStatus, ()>>()),
        Route::new(Method::GET, "/v1/rules", Audience::HostOnly, rules)
            .named("list_rules", "Each rule set's active version, and the newest that this server knows")
            .gives(Content::json::<Page<RulesStatus, ()>>()),
        Route::new(Method::GET, "/healthz", Audience::Open, health).named("get_health", "Whether the log can be read"),
        Route::new(Method::GET, "/readyz", Audience::Open, readiness)
            .named("get_readiness", "Whether commands can be stored, timers run and no read model is stalled"),
        Route::new(Method::GET, "/metrics", Audience::Viewers, metrics)
            .named("get_metrics", "Metrics for Prometheus")
            .gives(Content::Text(OPEN_METRICS)),
        Route::new(Method::GET, "/openapi.json", Audience::AnyToken, openapi).named("get_openapi", "This document"),
    ]
}

async fn projections(call: Call) -> Reply {
    json(&Page { items: call.app.world.projections().await?, next: None::<()> })
}

async fn rules(call: Call) -> Reply {
    json(&Page { items: call.app.world.rules().await?, next: None::<()> })
}

async fn health(call: Call) -> Reply {
    let unhealthy = |message| Problem::new(StatusCode::SERVICE_UNAVAILABLE, "unhealthy", message);
    let head = timeout(TIME_TO_CHECK_HEALTH, call.app.world.head()).await;
    head.map_err(|_| unhealthy("the log cannot be read: the database did not answer in time"))?.map_err(|error| {
        tracing::warn!(%error, "the health check failed");
        // Anybody may ask, so the error's own message, which names paths and hosts, goes only to the server's log.
        let message = match error {
            Error::Storage(cause) if cause.kind() == StorageErrorKind::Displaced => {
                "the world's files were deleted, moved, linked or overwritten; the server's log says which"
            }
            _ => "the log cannot be read",
        };
        unhealthy(message)
    })?;
    json(&serde_json::json!({ "status": "ok" }))
}

async fn readiness(call: Call) -> Reply {
    call.app.world.ensure_ready().await.map_err(|cause| {
        let message = match call.bearer {
            Bearer::Host => cause.to_string(),
            _ => "this server is not ready; ask with the host token to learn why".to_owned(),
        };
        Problem::new(StatusCode::SERVICE_UNAVAILABLE, "not_ready", message)
    })?;
    json(&serde_json::json!({ "status": "ok" }))
}

async fn metrics(call: Call) -> Reply {
    let app = &call.app;
    let text = app.metrics.scrape(&app.world, app.event_streams.in_use(), app.jobs.running()).await;
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], text.map_err(Problem::defect)?).into_response())
}

async fn openapi(call: Call) -> Reply {
    let tables = super::tables::tables_known_to(&call.app.catalog, &call.bearer);
    Ok(([(CONTENT_TYPE, "application/json")], call.app.openapi.with(&tables)).into_response())
}
