//! What monitoring and tools ask.

use axum::{
    http::{Method, StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use turnlog::{Error, ProjectionStatus, StorageErrorKind};

use super::page::Page;
use crate::{
    access::Audience,
    http::{Call, Content, Problem, Reply, Route, json},
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/projections", Audience::HostOnly, projections)
            .named("list_projections", "Each read model's position, lag and health")
            .gives(Content::json::<Page<ProjectionStatus, ()>>()),
        Route::new(Method::GET, "/healthz", Audience::Open, health).named("get_health", "Whether the log can be read"),
        Route::new(Method::GET, "/metrics", Audience::Viewers, metrics)
            .named("get_metrics", "Metrics for Prometheus")
            .gives(Content::Text(OPEN_METRICS)),
        Route::new(Method::GET, "/openapi.json", Audience::AnyToken, openapi).named("get_openapi", "This document"),
    ]
}

async fn projections(call: Call) -> Reply {
    json(&Page { items: call.app.world.projections().await?, next: None::<()> })
}

async fn health(call: Call) -> Reply {
    call.app.world.head().await.map_err(|error| {
        tracing::warn!(%error, "the health check failed");
        // Anybody may ask, so the error's own message, which names paths and hosts, goes only to the server's log.
        let message = match error {
            Error::Storage(cause) if cause.kind() == StorageErrorKind::Displaced => {
                "the world's files were deleted, moved, linked or overwritten; the server's log says which"
            }
            _ => "the log cannot be read",
        };
        Problem::new(StatusCode::SERVICE_UNAVAILABLE, "unhealthy", message)
    })?;
    json(&serde_json::json!({ "status": "ok" }))
}

async fn metrics(call: Call) -> Reply {
    let app = &call.app;
    let text = app.metrics.scrape(&app.world, app.event_streams.in_use(), app.jobs.running()).await;
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], text.map_err(Problem::defect)?).into_response())
}

async fn openapi(call: Call) -> Reply {
    Ok(([(CONTENT_TYPE, "application/json")], call.app.openapi.shown_to(&call.bearer)).into_response())
}
