//! What Prometheus scrapes. Every label's values come from the program, so clients cannot make them grow.

use std::{fmt, time::Duration};

use axum::http::StatusCode;
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::Registry,
};
use turnlog::{Health, World};

const SECONDS: [f64; 11] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

type Labels<const N: usize> = [(&'static str, String); N];

#[derive(Debug)]
pub(crate) struct Metrics {
    requests: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    commands: Family<Labels<2>, Counter>,
    connections: Gauge,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            commands: Family::default(),
            connections: Gauge::default(),
        }
    }

    pub(crate) fn count_request(&self, operation: &str, status: StatusCode, took: Duration) {
        let operation = ("operation", operation.to_owned());
        self.requests.get_or_create(&[operation.clone(), ("code", status.as_str().to_owned())]).inc();
        self.durations.get_or_create(&[operation]).observe(took.as_secs_f64());
    }

    pub(crate) fn count_command(&self, command_type: &str, status: &str) {
        self.commands.get_or_create(&[("type", command_type.to_owned()), ("status", status.to_owned())]).inc();
    }

    pub(crate) fn set_connections(&self, open: usize) {
        self.connections.set(saturated(open));
    }

    pub(crate) async fn scrape(
        &self,
        world: &World,
        event_streams: usize,
        running_jobs: usize,
    ) -> Result<String, fmt::Error> {
        let mut registry = Registry::with_prefix("turnlog");
        registry.register("http_requests", "Requests answered", self.requests.clone());
        registry.register("http_request_duration_seconds", "Time until the answer began", self.durations.clone());
        registry.register("commands", "Commands submitted through this server", self.commands.clone());
        registry.register("http_connections", "Open connections", self.connections.clone());
        registry.register("event_streams", "Open event streams", gauge(event_streams));
        registry.register("jobs_running", "Rebuilds and audits that are running", gauge(running_jobs));
        // A database that does not answer must not fail the scrape: that is when the other metrics are wanted most.
        let is_up = register_world(&mut registry, world).await.is_ok();
        registry.register("storage_up", "Whether the database answered", gauge(is_up));

        let mut text = String::new();
        encode(&mut text, &registry)?;
        Ok(text)
    }
}

async fn register_world(registry: &mut Registry, world: &World) -> Result<(), turnlog::Error> {
    registry.register("log_position", "The last entry's position", gauge(world.head().await?.position().get()));
    let lag = Family::<Labels<1>, Gauge>::default();
    let healthy = Family::<Labels<1>, Gauge>::default();
    for status in world.projections().await? {
        let labels = [("projection", status.name)];
        lag.get_or_create(&labels).set(saturated(status.lag));
        healthy.get_or_create(&labels).set((status.health == Health::Ok).into());
    }
    registry.register("projection_lag", "Entries that a read model has yet to handle", lag);
    registry.register("projection_healthy", "Whether a read model can answer queries", healthy);
    Ok(())
}

fn gauge(value: impl TryInto<i64>) -> Gauge {
    let gauge = Gauge::default();
    gauge.set(saturated(value));
    gauge
}

fn saturated(value: impl TryInto<i64>) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}
