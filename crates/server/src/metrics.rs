//! What Prometheus scrapes. Every label's values come from the program, so clients cannot make them grow.

use std::{fmt, time::Duration};

use axum::http::StatusCode;
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::{ConstCounter, Counter},
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::Histogram,
    },
    registry::Registry,
};
use turnlog::{Health, Vitals, World};

const SECONDS: [f64; 11] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 30.0];

type Labels<const N: usize> = [(&'static str, String); N];

#[derive(Debug)]
pub(crate) struct Metrics {
    requests: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    commands: Family<Labels<2>, Counter>,
    connections: Gauge,
    live_connections: Gauge,
}

/// It counts until it is dropped.
pub(crate) struct LiveConnection(Gauge);

impl Drop for LiveConnection {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            commands: Family::default(),
            connections: Gauge::default(),
            live_connections: Gauge::default(),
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

    pub(crate) fn count_live_connection(&self) -> LiveConnection {
        self.live_connections.inc();
        LiveConnection(self.live_connections.clone())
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
        registry.register("live_connections", "Those that follow views", self.live_connections.clone());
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
    register_vitals(registry, &world.vitals().await?);
    let (active, known) = (Family::<Labels<1>, Gauge>::default(), Family::<Labels<1>, Gauge>::default());
    for rules in world.rules().await? {
        let labels = [("rules", rules.name)];
        active.get_or_create(&labels).set(rules.active.unwrap_or(0).into());
        known.get_or_create(&labels).set(rules.known.into());
    }
    registry.register("rules_active", "The version that the log is at, or 0 before its first entry", active);
    registry.register("rules_known", "The newest version that this server knows", known);
    Ok(())
}

/// A world without seals, or a server without a keeper of heads, lacks those metrics.
fn register_vitals(registry: &mut Registry, vitals: &Vitals) {
    registry.register("timers", "Timers that are running, and bots that are to move", gauge(vitals.timers));
    registry.register("timers_failing", "Those that failed at their last try", gauge(vitals.failing_timers));
    let lag = ConstGauge::new(vitals.timer_lag.as_secs_f64());
    registry.register("timer_lag_seconds", "How long the earliest of the other timers has been due", lag);
    if let Some(sealed) = vitals.sealed {
        registry.register("sealed_position", "The entry that has the last seal", gauge(sealed.get()));
        registry.register("unsealed_entries", "Entries after the last seal", gauge(vitals.position.since(sealed)));
    }
    if let Some(kept) = vitals.kept_head {
        registry.register("kept_head_position", "The last head that this server's keepers have", gauge(kept.get()));
        registry.register("kept_head_lag", "Entries after that head", gauge(vitals.position.since(kept)));
        let failures = ConstCounter::new(vitals.head_failures);
        registry.register("kept_head_failures", "Heads that could not be signed or kept", failures);
    }
}

fn gauge(value: impl TryInto<i64>) -> Gauge {
    let gauge = Gauge::default();
    gauge.set(saturated(value));
    gauge
}

fn saturated(value: impl TryInto<i64>) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}
