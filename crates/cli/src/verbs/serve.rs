use std::{
    env::{self, VarError},
    path::PathBuf,
    time::Duration,
};

use clap::Args;
use serde_json::json;
use turnlog::{Error, Location, SigningKey, WorldBuilder};
use turnlog_server::{BindError, Limits, Server, SignIn, Token};

use crate::{
    failure::{Failure, Outcome},
    keepers::Keepers,
    keys::OtherKeys,
    name::ProgramName,
    output::{self, Tone},
    serving::Serving,
    session::Session,
    signals::Signals,
    status::Status,
    trace,
};

const HOST_TOKEN: &str = "TOKEN";
const VIEWER_TOKEN: &str = "VIEWER_TOKEN";
const JWT_SECRETS: [&str; 2] = ["JWT_SECRET", "JWT_SECRET_PREVIOUS"];

// Tokens come from the environment and not from options, since every user of a machine can read a process's arguments.
#[derive(Debug, Args)]
pub(crate) struct Serve {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878")]
    listen: String,
    /// Let pages of this origin call the API from a browser; repeat it for more
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// Take players' tokens that are signed with a key of this JWKS
    #[arg(long, value_name = "FILE|URL", requires = "jwt_audience")]
    jwks: Option<String>,
    /// Take only players' tokens with this `iss`
    #[arg(long, value_name = "ISSUER")]
    jwt_issuer: Option<String>,
    /// Take only players' tokens with this `aud`
    #[arg(long, value_name = "AUDIENCE")]
    jwt_audience: Option<String>,
    /// For trying a game out: let anybody sign in as a new player, as often as they like
    #[arg(long)]
    guests: bool,
    /// Like --guests, in a world in memory and with a key of its own, so that nothing is kept
    #[arg(long, conflicts_with_all = ["keep_heads", "keep_heads_with"])]
    trial: bool,
    /// Refuse the seat tokens of version 0.1.0, which fit any match with their id
    #[arg(long)]
    bound_seats_only: bool,
    /// The most connections that may be open [default: 50000, or what the limit on open files allows]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    max_connections: Option<usize>,
    /// The most event streams for the host, for viewers, and for all players and seats
    /// [default: 256, 256, and 3/4 of the connections]
    #[arg(long, value_name = "N")]
    max_event_streams: Option<usize>,
    /// The most requests a second for each player and each seat [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_requests_per_second: Option<u32>,
    /// Close a connection that sends no request for this long [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    idle_timeout: Option<u64>,
    /// Let audit jobs resume, with their progress in this file
    #[arg(long, value_name = "FILE")]
    audit_progress: Option<PathBuf>,
    #[command(flatten)]
    keepers: Keepers,
    #[command(flatten)]
    other_keys: OtherKeys,
}

impl Serve {
    /// The end of its help, which names `program`'s own variables.
    pub(crate) fn help_on_tokens(program: &ProgramName) -> String {
        let [host, viewer, secret, previous] =
            [HOST_TOKEN, VIEWER_TOKEN, JWT_SECRETS[0], JWT_SECRETS[1]].map(|suffix| program.variable(suffix));
        format!(
            "The token in {host} may do anything; without it, one is made and printed. The one in {viewer} may only read. \
             Players' tokens may be signed by HS256 with {secret}, or with {previous} while you change it."
        )
    }

    pub(super) async fn run(self, session: &Session, serving: &Serving) -> Outcome {
        trace::at_least_warnings();
        allow_more_open_files();
        let (given, viewer) = (token_in(session, HOST_TOKEN)?, token_in(session, VIEWER_TOKEN)?);
        let host = match &given {
            Some(token) => token.clone(),
            None => Token::random().map_err(Error::from)?,
        };
        // Not `session.listen_for_signals`, which would report an interruption: a signal is a server's normal end, with
        // status 0.
        let signals = Signals::listen()?;
        // Queries keep the program's timeout here, so that no request waits for ever.
        let (builder, location) = self.world_to_open(session)?;
        let world = session.keep(self.other_keys.add_to(builder).open(&location).await)?;
        let keepers = self.keepers.start(&world).await?;

        let mut server = Server::new(world.clone(), host.clone()).viewer_token(viewer).limits(self.limits());
        server = server.sign_in(self.sign_in(session));
        if self.guests || self.trial {
            output::warn("anybody who reaches this server can sign in as a guest, which is for trying a game out");
            server = server.guests();
        }
        if self.bound_seats_only {
            server = server.bound_seats_only();
        }
        if let Some(file) = &self.audit_progress {
            server = server.audit_progress(file);
        }
        for origin in &self.allow_origin {
            server = server.allow_origin(origin);
        }
        let server = (serving.adjust)(server).bind(&self.listen).await.map_err(|error| self.cannot_listen(error))?;

        // A token that was given stays out of the output, which often ends up in a log.
        let made = given.is_none().then_some(&host);
        let console = made.map_or_else(|| server.url() + "/", |token| server.console_link(token));
        session.out.json(&json!({ "url": server.url(), "console": console, "token": made.map(Token::expose) }));
        session.out.line(format!("Serving {location} at {}", server.url()));
        if let Some(page) = server.web_page_link() {
            session.out.line(Tone::Plain.of("Play:       ") + Tone::Accent.of(page));
        }
        session.out.line(Tone::Plain.of("Console:    ") + Tone::Accent.of(console));
        if let Some(token) = made {
            let variable = session.name.variable(HOST_TOKEN);
            session.out.line(format!("Host token: {}", token.expose()));
            session.out.line(format!("Set {variable} to keep a token, and the seats made with it, across restarts."));
        }
        session.out.flush();

        let mut tasks = serving.start_tasks(&world);
        server.run(async { _ = signals.wait().await }).await;
        tasks.shutdown().await;
        for keeper in keepers {
            keeper.stop().await;
        }
        Ok(Status::Success)
    }

    fn world_to_open(&self, session: &Session) -> Result<(WorldBuilder, Location), Failure> {
        if !self.trial {
            return Ok((session.builder.clone(), session.location.clone()));
        }
        if session.options.names_db {
            return Err(Failure::invalid("--trial keeps nothing, and so takes no --db").hint("use --guests with --db"));
        }
        // A key from the environment stays unused, or receipts of this world would pass for those of the real one.
        let key = SigningKey::generate("trial").map_err(Error::from)?;
        Ok((session.builder.clone().key(key), Location::memory()))
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        if let Some(connections) = self.max_connections {
            limits = limits.connections(connections);
        }
        if let Some(event_streams) = self.max_event_streams {
            limits = limits.event_streams(event_streams);
        }
        if let Some(requests) = self.max_requests_per_second {
            limits = limits.requests_per_second(requests);
        }
        if let Some(seconds) = self.idle_timeout {
            limits = limits.idle_timeout(Duration::from_secs(seconds));
        }
        limits
    }

    fn sign_in(&self, session: &Session) -> SignIn {
        let mut sign_in = SignIn::default();
        for secret in JWT_SECRETS.into_iter().filter_map(|suffix| env::var_os(session.name.variable(suffix))) {
            sign_in = sign_in.secret(secret.into_encoded_bytes());
        }
        if let Some(jwks) = &self.jwks {
            sign_in = sign_in.jwks(jwks);
        }
        if let Some(issuer) = &self.jwt_issuer {
            sign_in = sign_in.issuer(issuer);
        }
        if let Some(audience) = &self.jwt_audience {
            sign_in = sign_in.audience(audience);
        }
        sign_in
    }

    fn cannot_listen(&self, error: BindError) -> Failure {
        match error {
            BindError::Io(cause) => Failure::invalid(format!("cannot listen on {}: {cause}", self.listen))
                .hint("name another address with --listen HOST:PORT"),
            settings => Failure::invalid(settings),
        }
    }
}

/// Each connection is an open file. Systems begin with a low limit, and leave it to a program to raise that.
fn allow_more_open_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        // macOS refuses more than a limit of its own, whatever it gives as the maximum.
        for wanted in [maximum.unwrap_or(65_536), 10_240] {
            let raised = Rlimit { current: Some(wanted), maximum };
            if current.is_none_or(|current| current >= wanted) || setrlimit(Resource::Nofile, raised).is_ok() {
                return;
            }
        }
    }
}

fn token_in(session: &Session, suffix: &str) -> Result<Option<Token>, Failure> {
    let variable = session.name.variable(suffix);
    let token = match env::var(&variable) {
        Err(VarError::NotPresent) => return Ok(None),
        text => Token::new(text.unwrap_or_default()),
    };
    token.map(Some).map_err(|cause| Failure::invalid(format!("{variable}: {cause}")))
}
