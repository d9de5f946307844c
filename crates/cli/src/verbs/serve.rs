use std::env::{self, VarError};

use clap::Args;
use serde_json::json;
use turnlog::Error;
use turnlog_server::{BindError, Limits, Server, Token};

use crate::{
    failure::{Failure, Outcome},
    name::ProgramName,
    output::Tone,
    serving::Serving,
    session::Session,
    signals::Signals,
    status::Status,
    trace,
};

const HOST_TOKEN: &str = "TOKEN";
const VIEWER_TOKEN: &str = "VIEWER_TOKEN";

// Tokens come from the environment and not from options, since every user of a machine can read a process's arguments.
#[derive(Debug, Args)]
pub(crate) struct Serve {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878")]
    listen: String,
    /// Let pages of this origin call the API from a browser; repeat it for more
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// The most connections that may be open [default: 900]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    max_connections: Option<usize>,
    /// The most event streams for each kind of token [default: 256]
    #[arg(long, value_name = "N")]
    max_event_streams: Option<usize>,
}

impl Serve {
    /// The end of its help, which names `program`'s own variables.
    pub(crate) fn help_on_tokens(program: &ProgramName) -> String {
        let [host, viewer] = [HOST_TOKEN, VIEWER_TOKEN].map(|suffix| program.variable(suffix));
        format!(
            "The token in {host} may do anything; without it, one is made and printed. The one in {viewer} may only read."
        )
    }

    pub(super) async fn run(self, session: &Session, serving: &Serving) -> Outcome {
        trace::at_least_warnings();
        let (given, viewer) = (token_in(session, HOST_TOKEN)?, token_in(session, VIEWER_TOKEN)?);
        let host = match &given {
            Some(token) => token.clone(),
            None => Token::random().map_err(Error::from)?,
        };
        // The session does not hear of them, since a signal is a server's normal end, with status 0.
        let signals = Signals::listen()?;
        // Queries keep the program's timeout here, so that no request waits for ever.
        let world = session.keep(session.builder.open(&session.location).await)?;

        let mut server = Server::new(world.clone(), host.clone()).viewer_token(viewer).limits(self.limits());
        for origin in &self.allow_origin {
            server = server.allow_origin(origin);
        }
        let server = (serving.adjust)(server).bind(&self.listen).await.map_err(|error| self.cannot_listen(error))?;

        // A token that was given stays out of the output, which often ends up in a log.
        let made = given.is_none().then_some(&host);
        let console = made.map_or_else(|| server.url() + "/", |token| server.console_link(token));
        session.out.json(&json!({ "url": server.url(), "console": console, "token": made.map(Token::expose) }));
        session.out.line(format!("Serving {} at {}", session.location, server.url()));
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
        Ok(Status::Success)
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        if let Some(connections) = self.max_connections {
            limits = limits.connections(connections);
        }
        if let Some(event_streams) = self.max_event_streams {
            limits = limits.event_streams(event_streams);
        }
        limits
    }

    fn cannot_listen(&self, error: BindError) -> Failure {
        match error {
            BindError::Io(cause) => Failure::invalid(format!("cannot listen on {}: {cause}", self.listen))
                .hint("name another address with --listen HOST:PORT"),
            settings => Failure::invalid(settings),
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
