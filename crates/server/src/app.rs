//! What all requests share.

use axum::body::Bytes;
use tokio_util::sync::CancellationToken;
use turnlog::{Catalog, World};

use crate::{
    Limits,
    access::{Keyring, Quota, Seating},
    jobs::Jobs,
    metrics::Metrics,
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
