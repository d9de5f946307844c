//! Setting a server up, and its life from binding to shutdown.

use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    path::PathBuf,
    sync::Arc,
};

use tokio::net::{TcpListener, ToSocketAddrs, lookup_host};
use tokio_util::sync::CancellationToken;
use turnlog::{Aggregate, World};

use crate::{
    Limits, Seats, SignIn, Staff, Token, WebPage,
    access::{EventStreams, Grants, Keyring, RequestRates, Seating},
    app::App,
    http,
    jobs::Jobs,
    metrics::Metrics,
    openapi, web_page,
};

/// A server that is about to listen.
#[derive(Debug)]
#[must_use = "it does nothing until it is bound and run"]
pub struct Server {
    world: World,
    keyring: Keyring,
    seating: Seating,
    grants: Grants,
    takes_guests: bool,
    web_page: Option<WebPage>,
    origins: Vec<String>,
    limits: Limits,
    audit_progress: Option<PathBuf>,
}

/// Why a server could not begin to listen.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BindError {
    /// Its tokens, keys, grants, origins or page are not fit for use.
    #[error("{0}")]
    Settings(String),
    /// The address is in use, or is not this machine's.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Server {
    /// A server for `world`. Whoever holds `host_token` may do anything.
    ///
    /// The tokens that it gives seats and players are signed with it, so they are good on every server that has the same host token.
    pub fn new(world: World, host_token: Token) -> Self {
        Self {
            world,
            keyring: Keyring::new(host_token),
            seating: Seating::default(),
            grants: Grants::default(),
            takes_guests: false,
            web_page: None,
            origins: Vec::new(),
            limits: Limits::default(),
            audit_progress: None,
        }
    }

    /// Lets whoever holds `token` read states, histories, events and read models, without their secrets.
    pub fn viewer_token(mut self, token: impl Into<Option<Token>>) -> Self {
        self.keyring.viewer = token.into();
        self
    }

    /// Lets players in with the tokens of your own sign-in.
    pub fn sign_in(mut self, sign_in: SignIn) -> Self {
        self.keyring.sign_in = sign_in;
        self
    }

    /// Gives whoever asks `POST /v1/guests` the token of a new player. That is for trying a game out: one person can be
    /// any number of guests, each with what the rules give a newcomer.
    pub fn guests(self) -> Self {
        Self { takes_guests: true, ..self }
    }

    /// Serves your game's own page under `/play/`.
    pub fn web_page(self, page: WebPage) -> Self {
        Self { web_page: Some(page), ..self }
    }

    /// Grants a role the reading of streams. Grants add up.
    pub fn staff(mut self, staff: Staff) -> Self {
        self.grants.add(staff);
        self
    }

    /// Refuses the seat tokens that version 0.1.0 made, which never expire and fit any match with their id.
    pub fn bound_seats_only(mut self) -> Self {
        self.keyring.takes_unbound_seats = false;
        self
    }

    /// Lets the host hand out seats at aggregates of type `A`. A [`Match`](turnlog::Match) has seats without this.
    pub fn seats<A: Aggregate>(mut self, seats: Seats<A>) -> Self {
        self.seating.add(seats);
        self
    }

    /// Lets pages of `origin`, such as `https://game.example`, call the API from a browser. They still need a token.
    pub fn allow_origin(mut self, origin: impl AsRef<str>) -> Self {
        self.origins.push(http::as_browsers_write(origin.as_ref()));
        self
    }

    /// Replaces the default limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Lets audit jobs [resume](turnlog::Audit::resume), with their progress in `file`. A request cannot name a file.
    pub fn audit_progress(self, file: impl Into<PathBuf>) -> Self {
        Self { audit_progress: Some(file.into()), ..self }
    }

    /// Begins to listen. Port 0 takes any free one.
    ///
    /// A token of fewer than 16 characters is refused unless only this machine can reach the address.
    pub async fn bind(self, address: impl ToSocketAddrs) -> Result<Listening, BindError> {
        let addresses: Vec<_> = lookup_host(address).await?.collect();
        let is_local = addresses.iter().all(|address| address.ip().to_canonical().is_loopback());
        self.keyring.prepare(is_local).await.map_err(BindError::Settings)?;
        self.grants.check(&self.world.catalog()).map_err(BindError::Settings)?;
        if let Some(page) = &self.web_page {
            page.check().map_err(BindError::Settings)?;
        }
        for origin in &self.origins {
            http::check_origin(origin).map_err(BindError::Settings)?;
        }
        let listener = TcpListener::bind(addresses.as_slice()).await?;
        Ok(Listening { address: listener.local_addr()?, listener, app: Arc::new(self.into_app()) })
    }

    fn into_app(self) -> App {
        let Self { world, keyring, seating, grants, takes_guests, web_page, origins, limits, audit_progress } = self;
        let (catalog, stopping) = (world.catalog(), CancellationToken::new());
        App {
            openapi: openapi::Documents::new(catalog.clone(), takes_guests, openapi::document),
            event_streams: EventStreams::new(limits),
            request_rates: RequestRates::new(limits.requests_per_second),
            jobs: Jobs::new(limits.jobs, stopping.clone()),
            metrics: Metrics::new(),
            world,
            catalog,
            keyring,
            seating,
            grants,
            takes_guests,
            web_page,
            origins,
            limits,
            audit_progress,
            stopping,
        }
    }
}

/// A server that has its address. Clients can connect, and are answered once it [runs](Listening::run).
#[derive(Debug)]
#[must_use = "it answers nobody until it is run"]
pub struct Listening {
    listener: TcpListener,
    address: SocketAddr,
    app: Arc<App>,
}

impl Listening {
    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where a client on this machine finds it, such as `http://127.0.0.1:7878`.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        format!("http://{address}")
    }

    /// Where the game's own [page](Server::web_page) is, if it has one.
    pub fn web_page_link(&self) -> Option<String> {
        self.app.web_page.as_ref().map(|_| self.url() + web_page::PATH)
    }

    /// A link that opens the console with `token`. The token is in the fragment, which browsers send to no server.
    pub fn console_link(&self, token: &Token) -> String {
        format!("{}{}", self.url(), token.console_path())
    }

    /// Answers requests and [keeps the world's time](World::keep_time) until `shutdown` is ready.
    ///
    /// Then it ends the event streams and the jobs, and lets other requests finish. The world stays open.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { listener, app, .. } = self;
        // Jobs are tasks of their own, and must stop too if this future is dropped.
        let _stop_on_drop = app.stopping.clone().drop_guard();
        let until_shutdown = async {
            tokio::select! {
                () = shutdown => app.stopping.cancel(),
                () = app.keyring.sign_in.keep_keys_fresh() => {}
                () = keep_time(&app.world) => {}
            }
        };
        tokio::join!(http::serve(listener, app.clone()), until_shutdown);
    }
}

/// Never returns: a server whose world was closed still answers, and says so.
async fn keep_time(world: &World) {
    world.keep_time().await;
    std::future::pending().await
}
