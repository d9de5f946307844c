//! What all requests share.

use axum::body::Bytes;
use tokio_util::sync::CancellationToken;
use turnlog::{Catalog, World};

use crate::{
    Limits, Server,
    access::{Keyring, Quota, Seating},
    jobs::Jobs,
    metrics::Metrics,
    openapi,
};

#[derive(Debug)]
pub(crate) struct App {
    pub(crate) world: World,
    pub(crate) catalog: Catalog,
    pub(crate) keyring: Keyring,
    pub(crate) seating: Seating,
    pub(crate) origins: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) event_streams: Quota,
    pub(crate) jobs: Jobs,
    pub(crate) metrics: Metrics,
    pub(crate) openapi: Bytes,
    pub(crate) stopping: CancellationToken,
}

impl App {
    pub(crate) fn new(server: Server) -> Self {
        let Server { world, keyring, seating, origins, limits } = server;
        let (catalog, stopping) = (world.catalog(), CancellationToken::new());
        Self {
            openapi: openapi::document(&catalog).to_string().into(),
            event_streams: Quota::new(limits.event_streams),
            jobs: Jobs::new(limits.jobs, stopping.clone()),
            metrics: Metrics::new(),
            world,
            catalog,
            keyring,
            seating,
            origins,
            limits,
            stopping,
        }
    }
}
