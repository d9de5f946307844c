//! What all requests share.

use std::path::PathBuf;

use tokio_util::sync::CancellationToken;
use turnlog::{Catalog, World};

use crate::{
    Limits, WebPage,
    access::{EventStreams, Grants, Keyring, RequestRates, Seating},
    jobs::Jobs,
    metrics::Metrics,
    openapi::Documents,
};

#[derive(Debug)]
pub(crate) struct App {
    pub(crate) world: World,
    pub(crate) catalog: Catalog,
    pub(crate) keyring: Keyring,
    pub(crate) seating: Seating,
    pub(crate) grants: Grants,
    pub(crate) takes_guests: bool,
    pub(crate) web_page: Option<WebPage>,
    pub(crate) origins: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) event_streams: EventStreams,
    pub(crate) request_rates: RequestRates,
    pub(crate) jobs: Jobs,
    pub(crate) audit_progress: Option<PathBuf>,
    pub(crate) metrics: Metrics,
    pub(crate) openapi: Documents,
    pub(crate) stopping: CancellationToken,
}
